package analysis

import (
	"context"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang/words"

	"faultline/analysis/internal/check"
	"faultline/analysis/internal/fix"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// FixOptions say what to repair, and how. The zero value repairs all that it can.
type FixOptions struct {
	// Source and Column, if set, choose the changes to repair. Column is a name
	// before or after the change.
	Source, Column string
	// Cause, if set, chooses the change behind the findings with this Cause.
	Cause string
	// AtRead renames a column once at the read, even where its literals could change.
	AtRead bool
	// AcceptGuesses takes the renames that were guessed as confirmed.
	AcceptGuesses bool
	// Remove takes a dropped column out of the projections that only carry it.
	Remove bool
	// Fill, unless empty, supplies a dropped column at the read instead. It is an SQL expression, such as NULL or 0.
	Fill string
}

// FixPlan is a set of edits that were checked together in memory.
type FixPlan struct {
	Fixes []Fix
	// Unfixed are the new findings that would still stand.
	Unfixed []Unfixed

	root  string
	files []fix.File
}

// Fix is the answer to one change.
type Fix struct {
	Change schema.Change
	// Summary says what the edits do. Warning, if set, is what they leave to the user.
	Summary, Warning string
}

// Unfixed is a finding that no edit mends, and the reason.
type Unfixed struct {
	Finding lineage.Finding
	Reason  string
}

// PlanFixes works out the edits that make the code fit a request's changes. An
// edit is offered only if a recheck finds that nothing gets worse. Nothing is written.
func (p *Project) PlanFixes(ctx context.Context, request Request, options FixOptions) (*FixPlan, error) {
	c, rules, err := p.run(ctx, request)
	if err != nil {
		return nil, err
	}
	planned, err := c.PlanFixes(ctx, check.FixOptions{
		Wanted: options.wants, AtRead: options.AtRead, AcceptGuesses: options.AcceptGuesses,
		Remove: options.Remove, Fill: options.Fill, Policy: rules, PassesOn: request.Policy != nil,
	})
	if err != nil {
		return nil, err
	}
	plan := &FixPlan{root: p.Root(), files: planned.Files}
	for _, repair := range planned.Repairs {
		plan.Fixes = append(plan.Fixes, Fix{repair.Change, repair.Summary, repair.Warning})
	}
	for _, leftover := range planned.Leftovers {
		plan.Unfixed = append(plan.Unfixed, Unfixed(leftover))
	}
	return plan, nil
}

func (o FixOptions) wants(change schema.Change) bool {
	return (o.Source == "" || o.Source == change.Source) &&
		(o.Column == "" || words.Same(o.Column, change.Column) || words.Same(o.Column, change.To)) &&
		(o.Cause == "" || o.Cause == rule.Cause(&change))
}

// Files lists the files that the plan changes, relative to the project's folder.
func (p *FixPlan) Files() []string {
	paths := make([]string, len(p.files))
	for i, file := range p.files {
		paths[i] = file.Path
	}
	return paths
}

// Diff gives the edits as a unified diff. It is empty if there are none.
func (p *FixPlan) Diff() string { return fix.Diff(p.files) }

// Preview is the diff for a person to read, with a notebook's cells as code. It cannot be applied.
func (p *FixPlan) Preview() string { return fix.Preview(p.files) }

// Apply writes all the files or none. It refuses one that is read-only, has
// changed since it was read, or lies outside the project's folder.
func (p *FixPlan) Apply() error { return files.Replace(p.root, fix.Edits(p.files)) }

// Undo takes back what Apply wrote, as safely.
func (p *FixPlan) Undo() error { return files.Replace(p.root, files.Reversed(fix.Edits(p.files))) }
