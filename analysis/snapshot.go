package analysis

import (
	"context"
)

// Saved says what a snapshot recorded.
type Saved struct {
	// Path is the project's faultline.toml, as an absolute path.
	Path string
	// Sources are the ids of the sources whose schemas it now holds.
	Sources []string
	// Skipped are the ids of those for which there was none to save.
	Skipped []string
}

// Snapshot saves today's schemas in the project's faultline.toml, as the baseline
// of later checks: those that the project holds, and in their place those of the
// request. What-if changes are not saved, and neither is any row. Reload the
// project to check against the snapshot.
func (p *Project) Snapshot(ctx context.Context, request Request) (*Saved, error) {
	request.Changes = nil
	c, _, err := p.run(ctx, request)
	if err != nil {
		return nil, err
	}
	saved, err := c.Snapshot()
	return (*Saved)(saved), err
}
