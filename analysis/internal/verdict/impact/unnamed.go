package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// A change may also reach a job that the graph does not tie to its source: through a source
// whose name only run time knows, or through code that was not read.

// NameOf takes a source's id apart.
func NameOf(source *lineage.Source) dataset.Name {
	if source.Format == "table" {
		return dataset.Table(source.ID)
	}
	return dataset.Path(source.ID)
}

// reach is the search for such jobs. Each step is reported once.
type reach struct {
	*comparison
	reported map[string]bool
}

func (c *comparison) addUnnamedReaders() {
	r := reach{c, map[string]bool{}}
	var exposing []*lineage.Step
	for _, step := range c.after.Steps {
		if e := step.Exposure; e != nil && (e.Job || e.AnyTable || len(e.Tables) > 0) {
			exposing = append(exposing, step)
		}
	}
	for i := range c.causes.all {
		change := &c.causes.all[i]
		changed := c.before.Source(change.Source)
		if changed == nil {
			changed = &lineage.Source{ID: change.Source, Format: "table"} // a view
		}
		for _, step := range exposing {
			r.unreadCode(step, change, changed)
		}
		if altersColumn(change) {
			r.lookalikes(change, changed, c.after.Sources)
		}
	}
}

func altersColumn(change *schema.Change) bool {
	return change.Column != "" && change.Kind != schema.Add && change.Kind != schema.Reorder && !change.Tentative
}

// WithNamesakes doubts the readers of a source that nothing is seen to write, where a job writes a dataset of that name
// under another spelling, and a change has reached it: ${db}.orders or orders, beside sales.orders.
func WithNamesakes(g *lineage.Graph, changes []schema.Change) *lineage.Graph {
	unwritten, writers := map[string][]*lineage.Source{}, map[string][]string{}
	for _, source := range g.Sources {
		if source.Open && len(source.Writers) == 0 {
			name := NameOf(source).Short()
			unwritten[name] = append(unwritten[name], source)
		}
	}
	for _, step := range g.Steps {
		if step.Target != "" {
			writers[step.Target] = append(writers[step.Target], step.ID)
		}
	}
	r := reach{&comparison{before: g, after: new(*g), causes: indexCauses(changes, nil)}, map[string]bool{}}
	r.after.Findings = nil
	for _, finding := range g.Findings {
		r.reported[finding.Step] = r.reported[finding.Step] || finding.Brought()
	}
	for i := range r.causes.all {
		change := &r.causes.all[i]
		written := &lineage.Source{ID: change.Source, Writers: writers[change.Source]}
		if dataset.Written(written.ID).IsTable() {
			written.Format = "table"
		}
		if name := NameOf(written).Short(); name != "" && written.Writers != nil && altersColumn(change) {
			r.lookalikes(change, written, unwritten[name])
		}
	}
	return Adding(g, r.after.Findings)
}

func (r reach) add(step *lineage.Step, change *schema.Change, finding lineage.Finding) {
	if r.reported[step.ID] {
		return
	}
	r.reported[step.ID] = true
	finding.Status, finding.State, finding.Step, finding.At = lineage.Unknown, lineage.New, step.ID, cmp.Or(finding.At, step.At)
	blame(&finding, change)
	r.after.Findings = append(r.after.Findings, finding)
}

// lookalikes finds the other sources that may be the changed one, and of which the changed column is needed.
func (r reach) lookalikes(change *schema.Change, changed *lineage.Source, among []*lineage.Source) {
	column, _, _ := strings.Cut(change.Column, ".")
	for _, source := range among {
		if !source.Open || len(source.Writers) > 0 || len(r.causes.bySource[source.ID]) > 0 {
			continue
		}
		step, read := firstRead(r.after.PipelinesOf(source.ID), source.ID, column)
		makesIt := func(p *lineage.Pipeline) bool {
			return slices.ContainsFunc(p.Steps, func(s *lineage.Step) bool { return slices.Contains(changed.Writers, s.ID) })
		}
		if step == nil || !NameOf(source).MayBe(NameOf(changed)) || NameOf(source).Short() != "" && slices.ContainsFunc(r.after.PipelinesOf(source.ID), makesIt) {
			continue
		}
		finding := lineage.Finding{
			Rule: rule.SameDataset, Column: read.Name, At: read.At, Question: fmt.Sprintf("is %s the same as %s?", source.ID, change.Source),
			Message: fmt.Sprintf("%s reads %q from %s, which may be %s", step.Kind, read.Name, source.ID, change.Source),
			Hint:    "if it is, name it in the change too",
		}
		for _, pipeline := range r.after.PipelinesOf(source.ID) {
			if reader, _ := firstRead([]*lineage.Pipeline{pipeline}, source.ID, column); reader != nil {
				finding.Pipelines = append(finding.Pipelines, pipeline.ID)
			}
		}
		r.add(step, change, finding)
	}
}

// firstRead finds a read that asks a source for a column, or may.
func firstRead(pipelines []*lineage.Pipeline, source, column string) (*lineage.Step, *lineage.Read) {
	for _, pipeline := range pipelines {
		for _, step := range pipeline.Steps {
			for i := range step.Reads {
				read := &step.Reads[i]
				if words.Same(read.Name, column) && (read.From.Node == source || read.Undecided != nil && slices.Contains(read.Undecided.Sources, source)) {
					return step, read
				}
			}
		}
	}
	return nil, nil
}

// unreadCode finds out whether SQL that was not read may name the changed table, or whether a
// part of a program that was not read may use the changed source.
func (r reach) unreadCode(step *lineage.Step, change *schema.Change, changed *lineage.Source) {
	finding := lineage.Finding{
		Rule: rule.Escaped, Column: change.Column, Hint: "check that code by hand",
		Message:  fmt.Sprintf("the code here cannot be followed, and may use %s", change.Source),
		Question: fmt.Sprintf("does the code at %s use %s?", step.At, strings.TrimPrefix(change.Column+" of "+change.Source, " of ")),
	}
	column, _, _ := strings.Cut(change.Column, ".")
	name := NameOf(changed)
	if changed.Format == "jdbc" {
		name = dataset.Table(strings.TrimPrefix(changed.ID, "jdbc:"))
	}
	switch exposure := step.Exposure; {
	case exposure.Job:
		if finding.Pipelines = r.reading(step); len(finding.Pipelines) == 0 && !r.mentions(step, cmp.Or(column, name.Short())) {
			return
		}
	case changed.Format != "table" && changed.Format != "jdbc", !frame.QueryMayUse(step.Result, column):
		return
	case exposure.AnyTable:
	case !slices.ContainsFunc(exposure.Tables, func(table string) bool {
		written := dataset.Table(table)
		asks := slices.ContainsFunc(step.Writes, func(w lineage.Write) bool { return words.Same(w.Name, column) })
		return written.MayBe(name) && (written.Short() != "" || asks)
	}):
		return
	}
	r.add(step, change, finding)
}

// reading lists the pipelines of a step that read a source whose columns have changed, or what is written from one.
func (r reach) reading(step *lineage.Step) (ids []string) {
	for _, pipeline := range r.after.PipelinesOf(step.ID) {
		if slices.ContainsFunc(pipeline.Steps, func(s *lineage.Step) bool { return slices.ContainsFunc(s.Parents, r.differs) }) {
			ids = append(ids, pipeline.ID)
		}
	}
	return ids
}

func (r reach) differs(id string) bool {
	was, is := r.before.Source(id), r.after.Source(id)
	return was != nil && is != nil && (len(r.causes.bySource[id]) > 0 || !schema.StructOf(was.Columns).Equal(schema.StructOf(is.Columns)))
}

func (r reach) mentions(step *lineage.Step, word string) bool {
	return r.Mentions == nil || r.Mentions(step.At.File, word)
}
