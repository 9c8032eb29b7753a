package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/settings"
)

// base is the project as it was where the branch began.
type base struct {
	*Project
	key   baselineKey
	state *evaluation
	notes []string
}

// openBase opens the project at the merge base of a revision and HEAD. It shares all that is the same with today's.
func (p *Project) openBase(ctx context.Context, name, spark string) (*base, error) {
	commits, err := p.listed.Resolve(ctx, name, true)
	if err != nil {
		return nil, err
	}
	key := baselineKey{spark, name, fmt.Sprint(commits)}
	p.mutex.Lock()
	b := p.base
	p.mutex.Unlock()
	if b != nil && b.key == key {
		return b, nil
	}
	set, err := p.listed.At(ctx, commits)
	if err != nil {
		return nil, fmt.Errorf("git cannot list %s: %w", name, err)
	}
	b = &base{key: key, notes: untold(set, name), Project: &Project{listed: set, options: p.options}}
	if b.settings, err = settingsAt(set, name); err != nil {
		b.settings, b.notes = p.settings, append(b.notes, err.Error()+"; today's is used for both sides")
	}
	// A file that the branch excludes, or no longer does, has not changed.
	if b.Files, b.excluded, err = set.Without(slices.Concat(p.settings.Exclude, p.options.Exclude)); err != nil {
		return nil, err
	}
	b.options.Progress = func(string, int, int) {}
	stored := storedSchemas(b.settings, " at "+name)
	stored.Then = catalog.NewRevision(name, set, p.listed)
	if err := b.follow(ctx, stored, p); err != nil {
		return nil, err
	}
	if b.state, err = b.present(ctx, spark); err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.base = b
	return b, nil
}

func settingsAt(set *files.Set, name string) (*settings.Settings, error) {
	text, err := set.Read(settings.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s at %s: %w", settings.Name, name, err)
	}
	then, err := settings.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("at %s, %w", name, err)
	}
	return then, nil
}

// untold tells of the clones and submodules that are compared with themselves.
func untold(then *files.Set, name string) (notes []string) {
	for _, clone := range then.Untold() {
		notes = append(notes, fmt.Sprintf("git has no version of the repository %s at %s, so it is taken as it is today: fetch it there", clone, name))
	}
	return notes
}

// present evaluates the project under the schemas that its files have, whatever it remembers of them.
func (p *Project) present(ctx context.Context, spark string) (*evaluation, error) {
	if spark == "" && len(p.data.Snapshot)+len(p.data.Pinned) == 0 {
		return p.opened, nil
	}
	return p.evaluateBaseline(ctx, catalog.Present(p.data), spark)
}
