package consumer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/branch"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// judge adds the consumers' jobs to a graph.
type judge struct {
	*lineage.Graph
	*Contract
	changes []branch.Change
	// steps are those that stand for a job's read of a dataset, by their ids.
	steps map[string]*lineage.Step
}

// Add returns today's graph with a pipeline for each job of the contracts that reads one of the project's datasets,
// and with the findings on those. The notes tell of contracts that concern none.
func Add(sides branch.Sides, changes []branch.Change, contracts []*Contract) (g *lineage.Graph, notes []string) {
	datasets := branch.Datasets(sides.Was)
	maps.Copy(datasets, branch.Datasets(sides.Now))
	maps.DeleteFunc(datasets, func(id string, d *branch.Dataset) bool {
		isChanged := slices.ContainsFunc(changes, func(c branch.Change) bool { return c.Source == id })
		return len(d.Writers) == 0 && d.Source.Open && !isChanged // The project only reads it too.
	})
	g = sides.Now.Clone()
	for _, contract := range contracts {
		j, concerned := judge{g, contract, changes, map[string]*lineage.Step{}}, false
		for _, needs := range contract.Sources {
			for _, d := range meantBy(needs.ID, datasets) {
				concerned = true
				j.hold(d, needs)
			}
		}
		if !concerned {
			notes = append(notes, contract.file+" names no dataset that this project writes or defines, so nothing was held to it")
		}
	}
	lineage.Link(g)
	return g, notes
}

// meantBy finds the dataset with an id, or else all of that name that are not known to be another.
func meantBy(id string, datasets map[string]*branch.Dataset) (found []*branch.Dataset) {
	name := dataset.Written(id)
	if name.Short() == "" {
		return nil
	}
	if d := datasets[id]; d != nil {
		return []*branch.Dataset{d}
	}
	for _, other := range slices.Sorted(maps.Keys(datasets)) {
		if own := datasets[other].Name(); own.Short() == name.Short() && !own.Differs(name) {
			found = append(found, datasets[other])
		}
	}
	return found
}

// hold checks one dataset against what is needed of it.
func (j judge) hold(d *branch.Dataset, needs source) {
	for _, t := range slices.Concat(needs.Columns, needs.Undecided) {
		for _, u := range t.Users {
			step := j.stepOf(u, d)
			finding, found := j.breach(d, t)
			if t.Standing == "needed" {
				missing := found && finding.Status == lineage.Broken
				step.Reads = append(step.Reads, lineage.Read{Name: t.Name, From: lineage.Port{Node: d.ID, Column: t.Name}, Use: lineage.UseValue, At: step.At, Missing: missing})
			}
			if found {
				finding.Message = fmt.Sprintf("%s of %s %s", u.Name, j.Project, finding.Message)
				j.report(step, j.place(u), finding)
			}
		}
	}
	for _, change := range j.changes {
		name := cmp.Or(change.To, change.Column)
		if change.Source != d.ID || change.Kind != schema.Add && change.Kind != schema.Rename {
			continue
		}
		for _, o := range slices.Concat(needs.Reserved, needs.Additions) {
			if words.Same(o.Name, name) || o.Name == "" && change.Kind == schema.Add {
				at := user{o.File, o.File, o.Line}
				j.report(j.stepOf(at, d), j.place(at), lineage.Finding{
					Status: lineage.Worst(lineage.Unknown, lineage.Status(o.Status)), Change: &change.Change, Column: name, State: lineage.New,
					Message: fmt.Sprintf("%s must not gain %q for %s: %s", d.ID, name, j.Project, o.Message),
				})
				break
			}
		}
	}
}

// losses give what the loss of a column does, by its standing. One that is undecided has none.
var losses = map[string]struct {
	status lineage.Status
	verb   string
}{
	"needed": {lineage.Broken, "needs"}, "passed": {lineage.Changed, "passes on"}, "unknown": {lineage.Unknown, "may need"}, "": {lineage.Unknown, "may need"},
}

// breach finds how a dataset falls short of one term. The message lacks its subject.
func (j judge) breach(d *branch.Dataset, t term) (lineage.Finding, bool) {
	loss, matters := losses[t.Standing]
	f := lineage.Finding{Status: loss.status, State: lineage.New, Column: t.Name, Source: d.ID}
	for _, change := range j.changes {
		if change.Source != d.ID || !matters {
			continue
		}
		switch own := words.Same(change.Column, t.Name); {
		case change.Column == "" && change.OldWriter != nil && !change.Was.IsView:
			f.Status, f.Column, f.Message = lineage.Changed, "", fmt.Sprintf("reads %s, which is no longer written", d.ID)
		case change.Column == "":
			f.Status, f.Column, f.Message = lineage.Broken, "", fmt.Sprintf("reads %s, which is no longer there", d.ID)
		case own && change.IsLoss() && change.Tentative:
			f.Status, f.Message = lineage.Unknown, fmt.Sprintf("%s %q, which %s may no longer have", loss.verb, t.Name, d.ID)
		case own && change.IsLoss():
			f.Message = fmt.Sprintf("%s %q, which %s no longer has", loss.verb, t.Name, d.ID)
		case own && change.Kind == schema.Retype:
			f.Status, f.Message = lineage.Unknown, fmt.Sprintf("%s %q, which is now %s and not %s", loss.verb, t.Name, change.NewType, change.OldType)
			f.Question = fmt.Sprintf("does %s pass `faultline check --change 'retype %s %s'`?", j.Project, t.Name, change.NewType)
		case t.Position > 0 && shifts(change.Change, t.Position-1):
			f.Status, f.Message = lineage.Changed, fmt.Sprintf("takes %q from position %d of %s, where another column may now stand", t.Name, t.Position, d.ID)
		default:
			continue
		}
		f.Change = &change.Change
		return f, true
	}
	f.State, f.Message = lineage.Existing, fmt.Sprintf("needs %q, which %s does not have", t.Name, d.ID)
	return f, t.Standing == "needed" && t.Position == 0 && lacks(d, t.Name)
}

// shifts reports whether a change may put another column at a position.
func shifts(change schema.Change, position int) bool {
	before := func(index int) bool { return index >= 0 && index <= position }
	return change.Kind != schema.Rename && change.Kind != schema.Retype && (before(change.OldIndex) || before(change.NewIndex))
}

// lacks reports whether a dataset is known to have no such column.
func lacks(d *branch.Dataset, name string) bool {
	if d.Source != nil && !d.Source.Open {
		return catalog.Index(d.Source.Columns, name) < 0
	}
	isName := func(other string) bool { return words.Same(other, name) }
	return len(d.Writers) > 0 && !slices.ContainsFunc(d.Writers, func(writer *lineage.Step) bool {
		return slices.ContainsFunc(writer.Result.Columns(), func(c lineage.Column) bool { return isName(c.Name) }) ||
			writer.Result.Open() && !slices.ContainsFunc(frame.Lacking(writer.Result), isName)
	})
}

func (j judge) place(u user) span.Span {
	return span.Span{File: j.Project + ":" + u.File, Line: u.Line, Col: 1}
}

// stepOf gives the step that stands for a job's read of a dataset, and adds it with its pipeline at first.
func (j judge) stepOf(u user, d *branch.Dataset) *lineage.Step {
	job := j.Project + ": " + u.Name
	id := "contract " + j.file + " " + job + "<" + d.ID
	if j.steps[id] != nil {
		return j.steps[id]
	}
	if !slices.ContainsFunc(j.Graph.Sources, func(s *lineage.Source) bool { return s.ID == d.ID }) {
		j.Graph.Sources = append(j.Graph.Sources, j.sourceFor(d))
	}
	step := &lineage.Step{ID: id, Kind: "contract", Role: lineage.Input, At: j.place(u), Parents: []string{d.ID}}
	j.steps[id], j.Steps = step, append(j.Steps, step)
	j.Pipelines = append(j.Pipelines, &lineage.Pipeline{ID: id, Name: job, Kind: lineage.DataFrame, Job: job, At: step.At, Steps: []*lineage.Step{step}})
	return step
}

// sourceFor describes a dataset that nothing in the project reads.
func (j judge) sourceFor(d *branch.Dataset) *lineage.Source {
	s := &lineage.Source{ID: d.ID, Origin: "written by the project", Open: len(d.Writers) == 0}
	for _, writer := range d.Writers {
		if now := j.Step(writer.ID); now != nil && now.Result == writer.Result {
			s.Writers, s.At, s.Open = append(s.Writers, writer.ID), writer.At, s.Open || writer.Result.Open()
		}
		for _, column := range writer.Result.Columns() {
			if catalog.Index(s.Columns, column.Name) < 0 {
				s.Columns = append(s.Columns, schema.Column{Name: column.Name, Type: column.Type})
			}
		}
	}
	return s
}

func (j judge) report(step *lineage.Step, at span.Span, f lineage.Finding) {
	f.Rule, f.Step, f.At, f.Cause = rule.ContractBroken, step.ID, at, rule.Cause(f.Change)
	f.Hint = "keep it until " + j.Project + " has changed, and has published its needs again"
	if !slices.ContainsFunc(j.Findings, func(other lineage.Finding) bool { return other.Step == f.Step && other.Column == f.Column }) {
		j.Findings = append(j.Findings, f)
	}
}
