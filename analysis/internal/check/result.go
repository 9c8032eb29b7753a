package check

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/input/savedmodel"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/branch"
	"faultline/analysis/internal/verdict/consumer"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/internal/verdict/suppress"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Result is what analysis.Result says, but for the policy.
type Result struct {
	Status        lineage.Status
	Impact        lineage.Impact
	Graph, Before *lineage.Graph
	Bindings      []bind.Binding
	Changes       []schema.Change
	Causes        []Cause
	Problems      []lineage.Problem
	LeftOut       []lineage.LeftOut
	Notes         []string
}

// Cause is what analysis.Cause says.
type Cause struct {
	At      span.Span
	Message string
	Changes []schema.Change
}

// Result compares the project before and after.
func (c *Check) Result() *Result {
	p, after := c.project, c.after
	r := &Result{Status: lineage.OK, Bindings: c.scenario.Bindings, LeftOut: p.leftOut()}
	was := c.before.withMisreads(c.request.ColumnsOnly)
	if after == c.before {
		if r.Graph = impact.Compare(was, was, nil, impact.Context{}); c.request.givesChange() {
			r.Graph = r.Graph.Clone() // Its pipelines get an impact.
		}
		r.Before = r.Graph
	} else {
		r.Changes = c.changesUnder(after.catalog)
		now := impact.Adding(after.withMisreads(c.request.ColumnsOnly), c.scenario.ChangedConditions(after.graph))
		r.Before, r.Graph = was, impact.Compare(was, now, r.Changes, p.contextOf(c.before, after))
		adviseOnModels(r.Graph, r.Changes)
	}
	if c.branch != nil {
		c.addBranch(r)
		c.addBranchHistory(r)
	} else if c.request.Against != "" {
		c.addHistory(r)
	}
	c.addOtherReaders(r)
	faulty := suppress.Apply(r.Graph, p.settings.Suppress, p.Text)
	for _, pipeline := range r.Graph.Pipelines {
		r.Status = lineage.Worst(r.Status, pipeline.Status)
	}
	if c.request.givesChange() || len(r.Changes) > 0 {
		r.Impact = impact.Judge(r.Graph)
	}
	if len(r.Graph.Pipelines) == 0 {
		r.doubtAll()
	}
	r.Problems = slices.Concat(p.Files.Problems, p.program.Problems, unreadable(after), faulty)
	r.Notes = slices.Concat(c.scenario.Notes, c.qualify(after, r.Changes), c.unreadColumns(r), r.Notes, p.unmatched(p.opened))
	if p.Files.Recovered != "" {
		r.Notes = append(r.Notes, p.Files.Recovered)
	}
	r.dropIdleGuesses()
	return r
}

// addOtherReaders takes the changes, with all that follow from them, to the readers that the graph does not tie to a
// dataset: those of another spelling, SQL that no job runs, and the jobs of other projects by their contracts.
func (c *Check) addOtherReaders(r *Result) {
	if len(c.consumers)+len(r.Changes) == 0 && c.branch == nil {
		return
	}
	sides := branch.Sides{Was: r.Before, Now: r.Graph, Shown: c.before.evidence(), IsDefined: func(id string) bool { return len(r.Graph.Source(id).Writers) == 0 }}
	changes := sides.Changes()
	if c.branch != nil {
		sides.Was, changes = c.branch.sides.Was, slices.Concat(c.branch.changes, changes)
	}
	all := slices.Clone(r.Changes)
	for _, change := range changes {
		if !change.LeavesNulls() && (change.Now != nil || change.OldWriter == nil) {
			all = append(all, change.Change)
		}
	}
	if sides.Now = c.project.embedded(c.before).Add(impact.WithNamesakes(r.Graph, all), all); len(c.consumers) == 0 {
		r.Graph = sides.Now
		return
	}
	var notes []string
	r.Graph, notes = consumer.Add(sides, changes, c.consumers)
	r.Notes = append(r.Notes, notes...)
}

// doubtAll keeps a check that has looked at nothing from passing.
func (r *Result) doubtAll() {
	if r.Status = lineage.Unknown; r.Impact == lineage.ImpactNone {
		r.Impact = lineage.ImpactUnknown
	}
}

// dropIdleGuesses shortens the changes that went to every source that may have a column, where no job
// names it, to those that have an effect.
func (r *Result) dropIdleGuesses() {
	blamed, named := map[string]bool{}, false
	for _, finding := range r.Graph.Findings {
		if finding.Change != nil && finding.Change.Tentative {
			blamed[finding.Change.Source], named = true, named || finding.Status == lineage.Broken
		}
	}
	idle := map[string]bool{}
	for _, binding := range r.Bindings {
		idle[binding.Source] = binding.Reason == bind.Whichever && !named && !blamed[binding.Source]
	}
	r.Changes = slices.DeleteFunc(r.Changes, func(change schema.Change) bool { return change.Tentative && idle[change.Source] })
	r.Bindings = slices.DeleteFunc(slices.Clone(r.Bindings), func(b bind.Binding) bool { return b.Reason == bind.Whichever && idle[b.Source] })
}

// adviseOnModels says, of each new failure in a fitted stage that was read from
// disk, whether the input can be put right or the model must be trained again.
func adviseOnModels(g *lineage.Graph, changes []schema.Change) {
	for i := range g.Findings {
		finding := &g.Findings[i]
		if finding.State != lineage.New || finding.Status != lineage.Broken || !isSavedModel(g.Step(finding.Step)) {
			continue
		}
		renamed := slices.IndexFunc(changes, func(c schema.Change) bool {
			return c.Kind == schema.Rename && words.Same(c.Column, finding.Column)
		})
		switch {
		case finding.Rule == rule.MissingColumn && renamed >= 0:
			finding.Hint = fmt.Sprintf("a rename will do, with no retraining, if %q holds the same values: withColumnRenamed(%[1]q, %q) before scoring",
				changes[renamed].To, changes[renamed].Column)
		case finding.Rule == rule.MissingColumn:
			finding.Hint = "the model was trained with this column: restore it, or retrain the model without it"
		case finding.Rule == rule.WrongType:
			finding.Hint = "a cast before scoring will do if the values mean the same; if not, retrain the model"
		case finding.Rule == rule.OutputExists:
			finding.Hint = "drop or rename the column before scoring; the model needs no retraining"
		}
	}
}

func isSavedModel(step *lineage.Step) bool {
	return step != nil && slices.ContainsFunc(step.Params, func(p lineage.Param) bool { return p.Name == savedmodel.SavedIn })
}
