package analysis

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"faultline/analysis/internal/fix"
	"faultline/analysis/internal/input/files"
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
	c, after, err := p.evaluateRequest(ctx, request)
	if err != nil {
		return nil, err
	}
	result := c.result(after)
	for i := range result.Changes {
		result.Changes[i].Guessed = result.Changes[i].Guessed && !options.AcceptGuesses
	}
	planned, err := fix.Make(ctx, fix.Task{
		Root: p.Root(), Before: result.Before, After: result.Graph, Changes: result.Changes,
		Wanted: options.wants, AtRead: options.AtRead, Checked: p.unchanged, SQL: c.sqlTask(result, after),
		Recheck: func(ctx context.Context, texts map[string]string) (*lineage.Graph, error) {
			return c.recheck(ctx, after, texts)
		},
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
		(o.Column == "" || strings.EqualFold(o.Column, change.Column) || strings.EqualFold(o.Column, change.To)) &&
		(o.Cause == "" || o.Cause == rule.Cause(&change))
}

// recheck evaluates edited code under the schemas of an earlier evaluation.
func (c *check) recheck(ctx context.Context, under *evaluation, texts map[string]string) (*lineage.Graph, error) {
	edited, err := c.project.edited(ctx, texts)
	if err != nil {
		return nil, err
	}
	if problems := edited.program.problems(); len(problems) > len(c.project.program.problems()) {
		return nil, errors.New("the edited code would not parse")
	}
	again, err := edited.evaluate(ctx, under.catalog.After(c.change), c.request.Spark, c.before, edited.opened)
	if err != nil {
		return nil, err
	}
	again.misreads = under.misreads
	return again.withMisreads(c.request.ColumnsOnly), nil
}

// unchanged reports an error if a file on disk is not the one that was parsed.
func (p *Project) unchanged(path string) error {
	listed, _ := p.tree.Find(path)
	info, err := os.Stat(p.tree.Abs(path))
	if err != nil || !listed.Same(files.File{Path: path, Size: info.Size(), ModTime: info.ModTime()}) {
		return fmt.Errorf("%s %w", path, fix.ErrChanged)
	}
	return nil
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

// Apply writes all the files or none. It refuses one that is read-only, has
// changed since it was read, or lies outside the project's folder.
func (p *FixPlan) Apply() error { return fix.Write(p.root, p.files) }

// Undo takes back what Apply wrote, as safely.
func (p *FixPlan) Undo() error { return fix.Write(p.root, fix.Reversed(p.files)) }
