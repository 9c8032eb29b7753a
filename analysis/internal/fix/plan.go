// Package fix turns the findings that a change brings into edits of the code,
// tries each in memory, and writes those that hold.
//
// The edits are guesses made from the text, and the recheck is what makes them
// safe: one is kept only if the program then does more nearly what it did
// before the change, and nothing that it did not.
package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Task is a checked change, and the means to check it again.
type Task struct {
	// Root is the project's folder, as an absolute path.
	Root string
	// Before and After are the project on each side of Changes.
	Before, After *lineage.Graph
	Changes       []schema.Change
	// Wanted says which of the changes to repair.
	Wanted func(schema.Change) bool
	// AtRead asks for a rename at the read even where literals would do.
	AtRead bool
	// Remove asks to take a dropped column out of the projections that carry it, and Fill, an SQL expression, to supply it at the read.
	Remove bool
	Fill   string
	// Checked reports an error if a file is not as it was when it was checked.
	Checked func(path string) error
	// Mentioning lists the files of code that have a word.
	Mentioning func(word string) []string
	Recheck    Recheck
	SQL        SQLTask
}

// Recheck evaluates the changed project with other texts for some files.
type Recheck func(ctx context.Context, texts map[string]string) (*lineage.Graph, error)

// Repair is the answer to one change.
type Repair struct {
	Change schema.Change
	// Summary says what the edits do, and Warning what they leave to the user.
	Summary, Warning string
	edits            []edit
}

// Leftover is a new finding that the plan does not mend.
type Leftover struct {
	Finding lineage.Finding
	Reason  string
}

// Plan is a set of repairs that hold together.
type Plan struct {
	Repairs   []Repair
	Leftovers []Leftover
	// Files are those that the repairs change, by path.
	Files []File
}

// A remedy proposes one way to answer a change, or says why it has none.
type remedy func(*planner, schema.Change) (Repair, error)

// remedies are tried in order, and the first that mends most is taken.
var remedies = map[schema.ChangeKind][]remedy{
	schema.Rename: {(*planner).renameLiterals, (*planner).renameThroughViews, (*planner).renameAtRead, (*planner).renameInSubqueries, (*planner).renameField},
	schema.Retype: {(*planner).renameField, (*planner).castAtRead},
	schema.Drop: {
		(*planner).removeFromDrops, (*planner).removeFeature, (*planner).removeEncodedFeature, (*planner).alignDeclared,
		withField((*planner).removeFeature), withField((*planner).removeEncodedFeature),
	},
	schema.Add:     {(*planner).dropAtRead, (*planner).alignDeclared, (*planner).declareAll},
	schema.Reorder: {(*planner).alignDeclared, (*planner).reorderAtRead},
}

// errNoUse is a remedy's word for a change that it has nothing to do with.
var errNoUse = errors.New("no edit is known that would mend it")

type planner struct {
	Task
	texts  *texts
	judge  *judge
	edits  []edit
	faults faults
	// served are the sources that each expression reads, once they are needed.
	served map[span.Span][]*lineage.Source
	// reasons say why a change is not repaired in full, by its cause.
	reasons map[impact.Cause]string
}

// adapted reports whether the code asks for a renamed column by its new name
// already. What it did before the change is then no guide, since it failed.
func (p *planner) adapted(why impact.Cause) bool {
	return slices.ContainsFunc(p.Changes, func(change schema.Change) bool {
		mended := func(f lineage.Finding) bool {
			return f.State == lineage.Resolved && f.Status == lineage.Broken && words.Same(f.Column, change.To)
		}
		// With no schema, the new name was taken to be there.
		needs := func(pipeline *lineage.Pipeline) bool {
			return slices.Contains(pipeline.Needs, lineage.Port{Node: change.Source, Column: change.To})
		}
		return impact.CauseOf(&change) == why && change.Kind == schema.Rename &&
			(slices.ContainsFunc(p.After.Findings, mended) || slices.ContainsFunc(p.Before.PipelinesOf(change.Source), needs))
	})
}

// Make plans the repairs for a task. It writes nothing.
func Make(ctx context.Context, task Task) (*Plan, error) {
	if task.SQL.Veto != "" {
		return vetoed(task), nil
	}
	p := planner{Task: task, texts: newTexts(task.Root, task.Checked), judge: newJudge(task.Before, task.Changes), reasons: map[impact.Cause]string{}}
	p.faults = p.judge.faultsOf(task.After, nil)
	atStart, pending := p.faults, map[impact.Cause]bool{}
	for _, finding := range task.After.Findings {
		if why := impact.CauseOf(finding.Change); finding.State == lineage.New && finding.Open() && (!impact.Derived(finding) || !p.adapted(why)) {
			pending[why] = true
		}
	}
	rewritten, refusals := p.rewriteSQL(ctx)
	plan := &Plan{Repairs: rewritten}
	for _, change := range task.Changes {
		why := impact.CauseOf(&change)
		if !task.Wanted(change) || !pending[why] || p.reasons[why] != "" {
			continue
		}
		repair, err := p.repair(ctx, change)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			p.reasons[why] = cmp.Or(refusals[why], err.Error())
			continue
		}
		p.reasons[why] = cmp.Or(refusals[why], "the edit that was made does not reach it")
		plan.Repairs = append(plan.Repairs, p.completed(ctx, repair))
	}
	plan.Leftovers = p.leftovers(plan, atStart)
	edited, err := p.texts.files(p.edits)
	if err == nil {
		plan.Files, err = p.texts.withoutLinks(edited)
	}
	return plan, err
}

// repair tries a change's remedies on top of the repairs so far, and keeps the best.
func (p *planner) repair(ctx context.Context, change schema.Change) (Repair, error) {
	candidates := remedies[change.Kind]
	switch {
	case change.Column == "" && change.Kind == schema.Rename:
		candidates = []remedy{(*planner).renameTable}
	case change.Column == "" && change.Kind != schema.Reorder:
		return Repair{}, errors.New("the code cannot do without what is gone")
	case change.Kind == schema.Drop && p.Fill != "":
		candidates = []remedy{(*planner).fillAtRead}
	case change.Kind == schema.Drop && p.Remove:
		candidates = slices.Concat([]remedy{(*planner).removeCarried}, candidates)
	case change.Guessed && !words.Same(change.Column, change.To):
		return Repair{}, fmt.Errorf("the rename of %q to %q is a guess, and needs to be confirmed", change.Column, change.To)
	case change.Kind == schema.Rename && p.escapes(change):
		candidates = slices.Concat([]remedy{(*planner).renameAtRead}, candidates)
	}
	var best Repair
	var refusals []string
	least := p.faults
	for _, propose := range candidates {
		repair, left, err := p.try(ctx, propose, change)
		if err == nil && len(left) < len(least) {
			best, least = repair, left
		} else if err != nil && !errors.Is(err, errNoUse) && !slices.Contains(refusals, err.Error()) {
			refusals = append(refusals, err.Error())
		}
		if len(least) == 0 {
			break
		}
	}
	if best.edits == nil && change.Kind == schema.Rename && p.onlyNamesDiffer(change) {
		if repair, left, err := p.try(ctx, (*planner).renameAtRead, change); err == nil {
			best, least = repair, left
		}
	}
	if best.edits == nil {
		return best, errors.New(cmp.Or(strings.Join(refusals[:min(len(refusals), 2)], "; and "), errNoUse.Error()))
	}
	best.Change, p.edits, p.faults = change, append(p.edits, best.edits...), least
	return best, nil
}

// completed adds a rename at the read to another repair, where that mends more. It reaches those
// who read what a job passes on, and not the jobs that read a view.
func (p *planner) completed(ctx context.Context, repair Repair) Repair {
	if repair.Change.Kind != schema.Rename || repair.Change.Column == "" || len(p.faults) == 0 {
		return repair
	}
	if more, left, err := p.try(ctx, (*planner).renameAtRead, repair.Change); err == nil && len(left) < len(p.faults) {
		repair.Summary, repair.Warning, repair.edits = repair.Summary+", and "+more.Summary, more.Warning, append(repair.edits, more.edits...)
		p.edits, p.faults = append(p.edits, more.edits...), left
	}
	return repair
}

// onlyNamesDiffer reports whether programs do with a renamed column all that they
// did, and pass its new name on to a model or an output.
func (p *planner) onlyNamesDiffer(change schema.Change) bool {
	return change.Column != "" && !slices.ContainsFunc(p.readers(change.Source), isQuery) && !slices.ContainsFunc(p.After.Findings, func(f lineage.Finding) bool {
		return f.State == lineage.New && impact.CauseOf(f.Change) == impact.CauseOf(&change) && !impact.Derived(f)
	})
}

// try returns a remedy's repair and the faults that it leaves, unless it brings a new one.
func (p *planner) try(ctx context.Context, propose remedy, change schema.Change) (Repair, faults, error) {
	repair, err := propose(p, change)
	if err != nil {
		return repair, nil, err
	}
	if err := p.verifyIdentifiers(repair.edits); err != nil {
		return repair, nil, err
	}
	edits := slices.Concat(p.edits, repair.edits)
	g, err := p.evaluate(ctx, p.Recheck, edits)
	if err != nil {
		return repair, nil, err
	}
	left := p.judge.faultsOf(g, edits)
	if worse := left.beyond(p.faults); worse != "" {
		return repair, nil, fmt.Errorf("the edit would make matters worse: %s", worse)
	}
	repair.Warning = cmp.Or(repair.Warning, renamedOutput(g, change))
	return repair, left, nil
}

// evaluate gives the graph of the project with some edits made in memory.
func (p *planner) evaluate(ctx context.Context, recheck Recheck, edits []edit) (*lineage.Graph, error) {
	files, err := p.texts.files(edits)
	if err == nil {
		err = p.texts.verifySyntax(edits)
	}
	if err != nil {
		return nil, err
	}
	overlay := make(map[string]string, len(files))
	for _, file := range files {
		overlay[file.Path] = file.text
	}
	return recheck(ctx, overlay)
}

// leftovers lists the new findings that still stand after the plan.
func (p *planner) leftovers(plan *Plan, atStart faults) []Leftover {
	repaired := map[impact.Cause]bool{}
	for _, repair := range plan.Repairs {
		repaired[impact.CauseOf(&repair.Change)] = true
	}
	places := placesOf(p.After, nil)
	var leftovers []Leftover
	for _, finding := range p.After.Findings {
		if finding.State != lineage.New || !finding.Open() {
			continue
		}
		why := impact.CauseOf(finding.Change)
		reason, tried := p.reasons[why]
		own := faultOf(finding, places)
		_, stands := p.faults[own]
		if _, evaluated := atStart[own]; !evaluated {
			stands = !repaired[why] || p.faults.involve(places[finding.Step], finding.Column)
		}
		if finding.Rule == rule.StaleInput {
			stands, reason = p.faults.anyBroken(), "it goes when the job that writes its input is mended"
		} else if !tried && why != (impact.Cause{}) {
			continue // It was not asked for.
		}
		if stands {
			leftovers = append(leftovers, Leftover{finding, cmp.Or(reason, finding.Hint, "it cannot be tied to one change")})
		}
	}
	return leftovers
}
