package fix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// place names a step in a way that survives edits, which ids do not: a call
// that is inserted renumbers those after it.
type place struct {
	part
	// end is where the step's code ends in the unedited text.
	end  int
	kind string
}

// A fact is one thing that a step does with a source's column.
type fact struct {
	use    lineage.Use
	origin lineage.Port
	// maker is the step that made the column as read, or zero for the source.
	maker place
}

// delivered is the use of a column that leaves through an output.
const delivered lineage.Use = "output"

// fault is one way in which a program is worse than before the change: a
// finding, a fact gained or lost, or facts in another order.
type fault struct {
	at           place
	rule, column string
	status       lineage.Status
	fact         fact
}

// faults maps each to its description.
type faults map[fault]string

// beyond describes the first fault that others lacks, or is empty.
func (f faults) beyond(others faults) string {
	var findings, differences []string
	for key, description := range f {
		if _, known := others[key]; !known && key.rule != "" {
			findings = append(findings, description)
		} else if !known {
			differences = append(differences, description)
		}
	}
	slices.Sort(findings)
	slices.Sort(differences)
	return slices.Concat(findings, differences, []string{""})[0]
}

// involve reports whether a step, or the column anywhere, is still used otherwise.
func (f faults) involve(at place, column string) bool {
	for key := range f {
		if key.at == at || key.rule == "" && words.Same(key.fact.origin.Column, column) && column != "" {
			return true
		}
	}
	return false
}

func (f faults) anyBroken() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(f)), func(key fault) bool { return key.status == lineage.Broken })
}

// judge measures a program against what it did before the change.
type judge struct {
	before *lineage.Graph
	// dropped are names in lower case. A feature that one source loses goes for all, as for a model's test data.
	dropped map[string]bool
	// now gives a renamed column as it is after the change.
	now map[lineage.Port]lineage.Port
	// tables gives a renamed table's old id, by its new one.
	tables map[string]string
	// names are those of the changed columns, old and new, in lower case.
	names    map[string]bool
	was      conduct
	findings map[fault]bool
}

// conduct is what a program does with its sources' columns.
type conduct struct {
	facts map[place][]fact
	// kinds are the types in which stages, outputs and conditions get them.
	kinds map[fault]schema.Kind
	// written are the types of the columns that outputs hold, by their names, as far as the change leaves them alone.
	written map[fault]schema.Type
}

func newJudge(before *lineage.Graph, changes []schema.Change) *judge {
	j := &judge{
		before: before, now: map[lineage.Port]lineage.Port{}, tables: map[string]string{}, names: map[string]bool{},
		dropped: map[string]bool{}, findings: map[fault]bool{},
	}
	for _, change := range changes {
		j.names[words.Fold(change.Column)], j.names[words.Fold(change.To)] = true, true
		switch port := folded(lineage.Port{Node: change.Source, Column: change.Column}); change.Kind {
		case schema.Rename:
			if change.Column == "" {
				for _, id := range catalog.RenamedIDs(change) {
					j.tables[id] = change.Source
				}
			}
			j.now[port] = folded(lineage.Port{Node: change.Source, Column: change.To})
		case schema.Drop:
			j.dropped[port.Column] = true
		}
	}
	places := placesOf(before, nil)
	j.was = j.conductOf(before, places, true)
	for _, finding := range before.Findings {
		j.findings[faultOf(finding, places)] = true
	}
	return j
}

func folded(port lineage.Port) lineage.Port {
	return lineage.Port{Node: port.Node, Column: words.Fold(port.Column)}
}

// placesOf names the steps of a graph whose code has these edits. A step that an
// edit inserted is left out, and so stands for the source that it follows.
func placesOf(g *lineage.Graph, edits []edit) map[string]place {
	byPart := sortedByPart(edits)
	places := make(map[string]place, len(g.Steps))
	for _, step := range g.Steps {
		at := place{part: partOf(step.At), kind: step.Kind}
		var inserted bool
		if at.end, inserted = unedited(byPart[at.part], step.At.End); !inserted {
			places[step.ID] = at
		}
	}
	return places
}

func faultOf(finding lineage.Finding, places map[string]place) fault {
	key := fault{at: places[finding.Step], rule: finding.Rule, column: words.Fold(finding.Column), status: finding.Status}
	key.at.file = finding.At.File
	return key
}

// conductOf lists what the steps at each place do, in order. The turns of a loop
// count as one step, since a change may add or remove some.
func (j *judge) conductOf(g *lineage.Graph, places map[string]place, old bool) conduct {
	c := conduct{facts: map[place][]fact{}, kinds: map[fault]schema.Kind{}, written: map[fault]schema.Type{}}
	for _, step := range g.Steps {
		at, original := places[step.ID]
		if !original {
			continue
		}
		j.noteWritten(c, at, step)
		for _, read := range consumed(step) {
			for _, origin := range read.Origins {
				if origin = j.current(origin, old); origin.Node == "" {
					continue
				}
				done := fact{read.Use, origin, places[j.maker(g, read.From)]}
				c.facts[at] = append(c.facts[at], done)
				// A value that is computed with is left out, or a cast would call for another.
				if step.Stage || step.Target != "" || read.Use != lineage.UseValue && !read.AnyType {
					c.kinds[fault{at: at, fact: done, column: "as text"}] = read.Type.Kind
				}
			}
		}
	}
	return c
}

// noteWritten notes what a step leaves for other jobs. Names that Spark makes up, such as max(age), follow the column.
func (j *judge) noteWritten(c conduct, at place, step *lineage.Step) {
	if step.Target == "" || step.Result == nil {
		return
	}
	for _, column := range step.Result.Columns() {
		lost := slices.ContainsFunc(column.Origins, func(origin lineage.Port) bool { return j.dropped[words.Fold(origin.Column)] })
		if !lost && !j.names[words.Fold(column.Name)] && !strings.Contains(column.Name, "(") {
			c.written[fault{at: at, column: "written " + column.Name}] = column.Type
		}
	}
}

// maker finds the step that makes a column, looking through those that only give
// a changed one another name.
func (j *judge) maker(g *lineage.Graph, column lineage.Port) string {
	for range g.Steps {
		column = impact.Unrenamed(g, column)
		step := g.Step(column.Node)
		if step == nil || !isQuery(step) || !j.names[words.Fold(column.Column)] {
			break
		}
		at := slices.IndexFunc(step.Writes, func(w lineage.Write) bool { return w.Name == column.Column && len(w.From) == 1 })
		if at < 0 {
			break
		}
		column = step.Writes[at].From[0]
	}
	return column.Node
}

// consumed lists the reads that decide what a step does, and the columns that it delivers.
func consumed(step *lineage.Step) []lineage.Read {
	// Which of an open frame's columns are known depends on what the code has named.
	closed := step.Result != nil && !step.Result.Open()
	reads := slices.DeleteFunc(slices.Clone(step.Reads), func(r lineage.Read) bool {
		return r.Optional || r.Carried && (r.Use != lineage.UseFeature || step.Result != nil && !closed)
	})
	if (step.Role == lineage.Output || step.Role == lineage.Escape) && closed {
		for _, column := range step.Result.Columns() {
			reads = append(reads, lineage.Read{Use: delivered, From: column.From, Origins: column.Origins, Type: column.Type})
		}
	}
	return reads
}

// current gives an old column its new name. A dropped one is zero on both sides,
// since no edit can bring it back.
func (j *judge) current(column lineage.Port, old bool) lineage.Port {
	column.Node = cmp.Or(j.tables[column.Node], column.Node)
	if j.dropped[words.Fold(column.Column)] {
		return lineage.Port{}
	}
	if now, changed := j.now[folded(column)]; changed && old {
		return now
	}
	return folded(column)
}

// faultsOf judges a graph whose code has these edits.
func (j *judge) faultsOf(g *lineage.Graph, edits []edit) faults {
	found := faults{}
	places := placesOf(g, edits)
	for _, finding := range g.Findings {
		if key := faultOf(finding, places); !j.findings[key] && finding.State != lineage.Resolved && !impact.Derived(finding) {
			found[key] = fmt.Sprintf("%s: %s", finding.At, finding.Message)
		}
	}
	for _, step := range g.Steps {
		if at := places[step.ID]; encodes(step) && !paired(step) {
			found[fault{at: at, column: "unpaired"}] = fmt.Sprintf("%s in %s would not have one output for each input", at.kind, at.file)
		}
	}
	is := j.conductOf(g, places, false)
	for at, facts := range is.facts {
		// A step that takes whole rows of a source with no schema shows only the columns named so far.
		is.facts[at] = slices.DeleteFunc(facts, func(f fact) bool {
			source := j.before.Source(f.origin.Node)
			return source != nil && source.Open && j.names[f.origin.Column] && !slices.Contains(j.was.facts[at], f)
		})
	}
	for at, facts := range j.was.facts {
		found.compare(at, facts, is.facts[at])
	}
	for at, facts := range is.facts {
		if j.was.facts[at] == nil {
			found.compare(at, nil, facts)
		}
	}
	for key, was := range j.was.written {
		if now, kept := is.written[key]; !kept || was.Known() && now.Known() && !was.Equal(now) {
			found[key] = fmt.Sprintf("%s in %s would not write %q as it did", key.at.kind, key.at.file, strings.TrimPrefix(key.column, "written "))
		}
	}
	for key, kind := range is.kinds {
		if was := j.was.kinds[key]; kind == schema.String && was != schema.String && was != schema.Unknown {
			found[key] = fmt.Sprintf("%s in %s would get %q as text", key.at.kind, key.at.file, key.fact.origin.Column)
		}
	}
	return found
}

// paired reports whether a stage has as many outputs as features.
func paired(step *lineage.Step) bool {
	inputs, outputs := map[string]bool{}, map[string]bool{}
	for _, read := range step.Reads {
		if read.Use == lineage.UseFeature {
			inputs[read.Name] = true
		}
	}
	for _, write := range step.Writes {
		outputs[write.Name] = true
	}
	return len(inputs) == len(outputs)
}

func (f faults) compare(at place, was, is []fact) {
	shared := func(facts, others []fact) []fact {
		unseen := make(map[fact]bool, len(others))
		for _, other := range others {
			unseen[other] = true
		}
		var kept []fact
		for _, fact := range facts {
			first, both := unseen[fact]
			if !both {
				f[fault{at: at, fact: fact}] = fmt.Sprintf("%s in %s would not use %q as it did", at.kind, at.file, fact.origin.Column)
			} else if first {
				kept, unseen[fact] = append(kept, fact), false
			}
		}
		return kept
	}
	if !slices.Equal(was, is) && !slices.Equal(shared(was, is), shared(is, was)) {
		f[fault{at: at}] = fmt.Sprintf("%s in %s would get its columns in another order", at.kind, at.file)
	}
}
