// Package trail picks out of a graph the way that a column or a change takes across jobs.
package trail

import (
	"slices"

	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// Leg is what analysis.Leg says.
type Leg struct {
	From, To string
	Column   string
	Missing  bool
}

// link leads from a column to one that a step makes of it, or writes it out as.
type link struct {
	from, to lineage.Port
	step     *lineage.Step
}

// flow links columns, also through the datasets between jobs. Its keys are in lower case.
type flow struct {
	*lineage.Graph
	next, previous map[lineage.Port][]link
	// takers are the steps that read a column or hand it over.
	takers map[lineage.Port][]*lineage.Step
}

func key(port lineage.Port) lineage.Port {
	return lineage.Port{Node: port.Node, Column: words.Fold(port.Column)}
}

func newFlow(g *lineage.Graph) *flow {
	f := &flow{g, map[lineage.Port][]link{}, map[lineage.Port][]link{}, map[lineage.Port][]*lineage.Step{}}
	add := func(l link) {
		f.next[key(l.from)], f.previous[key(l.to)] = append(f.next[key(l.from)], l), append(f.previous[key(l.to)], l)
	}
	targets := targetsOf(g)
	for _, step := range g.Steps {
		for i := range step.Reads {
			from := key(step.Reads[i].From)
			f.takers[from] = append(f.takers[from], step)
		}
		for _, write := range step.Writes {
			for _, from := range write.From {
				add(link{from, lineage.Port{Node: step.ID, Column: write.Name}, step})
			}
		}
		if step.Result == nil || step.Role != lineage.Output && step.Role != lineage.Escape {
			continue
		}
		for _, column := range step.Result.Columns() {
			f.takers[key(column.From)] = append(f.takers[key(column.From)], step)
			for _, target := range targets[step.ID] {
				add(link{column.From, lineage.Port{Node: target, Column: column.Name}, step})
			}
		}
	}
	return f
}

// targetsOf gives the datasets that each step writes, under all the ids that they are read by.
func targetsOf(g *lineage.Graph) map[string][]string {
	targets := map[string][]string{}
	for _, source := range g.Sources {
		for _, writer := range source.Writers {
			targets[writer] = append(targets[writer], source.ID)
		}
	}
	for _, step := range g.Steps {
		if step.Target != "" && targets[step.ID] == nil {
			targets[step.ID] = []string{step.Target}
		}
	}
	return targets
}

func (f *flow) isDataset(node string) bool { return node != "" && f.Step(node) == nil }

// into lists the links that lead to a column. One that no job names is taken to be copied, if its writer passes on just one source.
func (f *flow) into(port lineage.Port) []link {
	links, source := f.previous[key(port)], f.Source(port.Node)
	if len(links) > 0 || source == nil {
		return links
	}
	for _, id := range source.Writers {
		if writer := f.Step(id); writer != nil && writer.Result != nil && !slices.ContainsFunc(frame.Lacking(writer.Result), func(name string) bool { return words.Same(name, port.Column) }) {
			if from := frame.PassedOn(writer.Result); len(from) == 1 && from[0] != source.ID {
				links = append(links, link{lineage.Port{Node: from[0], Column: port.Column}, port, writer})
			}
		}
	}
	return links
}

// search is the columns that one leads to, or comes from, the nearest first, each with the link by which it was found.
type search struct {
	order []lineage.Port
	by    map[lineage.Port]link
}

func (f *flow) search(start lineage.Port, upstream bool) search {
	s := search{[]lineage.Port{start}, map[lineage.Port]link{key(start): {}}}
	for i := 0; i < len(s.order); i++ {
		links := f.next[key(s.order[i])]
		if upstream {
			links = f.into(s.order[i])
		}
		for _, l := range links {
			far := l.to
			if upstream {
				far = l.from
			}
			if _, seen := s.by[key(far)]; !seen && far.Node != "" {
				s.by[key(far)], s.order = l, append(s.order, far)
			}
		}
	}
	return s
}

// way lists the links between the start and a column, in the direction of the flow.
func (s search) way(end lineage.Port, upstream bool) (links []link) {
	for l := s.by[key(end)]; l.step != nil; {
		if links = append(links, l); upstream {
			l = s.by[key(l.to)]
		} else {
			l = s.by[key(l.from)]
		}
	}
	if !upstream {
		slices.Reverse(links)
	}
	return links
}

// legs gathers a trail. Each dataset stands in it under one id.
type legs struct {
	graph *lineage.Graph
	all   []Leg
	has   map[Leg]bool
	// spelt holds the first ids of the datasets, by their names.
	spelt map[string][]string
}

func newLegs(g *lineage.Graph) *legs {
	return &legs{graph: g, has: map[Leg]bool{}, spelt: map[string][]string{}}
}

// Spellings gives, for each source that is another's under a different spelling, the id of the first.
func Spellings(g *lineage.Graph) map[string]string {
	t, first := newLegs(g), map[string]string{}
	for _, source := range g.Sources {
		if id := t.canonical(source.ID); id != source.ID {
			first[source.ID] = id
		}
	}
	return first
}

func (t *legs) canonical(id string) string {
	name := dataset.Written(id)
	if t.graph.Step(id) != nil || t.graph.Pipeline(id) != nil || name.Short() == "" {
		return id
	}
	for _, first := range t.spelt[name.Short()] {
		if first == id || t.areOne(first, id) {
			return first
		}
	}
	t.spelt[name.Short()] = append(t.spelt[name.Short()], id)
	return id
}

// areOne reports whether two sources of one name have the same writers, or have none and are not known to differ.
func (t *legs) areOne(a, b string) bool {
	one, other := t.graph.Source(a), t.graph.Source(b)
	return one != nil && other != nil && slices.Equal(one.Writers, other.Writers) &&
		(len(one.Writers) > 0 || one.Open && other.Open && !dataset.Written(a).Differs(dataset.Written(b)))
}

func (t *legs) add(leg Leg) {
	if leg.From, leg.To = t.canonical(leg.From), t.canonical(leg.To); !t.has[leg] && leg.From != leg.To {
		t.has[leg], t.all = true, append(t.all, leg)
	}
}

// follow adds a way from a column, without the steps that only pass it on under its name.
// It returns the last node that it has kept, and the column's name there.
func (t *legs) follow(f *flow, at lineage.Port, way []link) lineage.Port {
	for _, l := range way {
		if !f.isDataset(l.to.Node) && words.Same(l.from.Column, l.to.Column) {
			continue
		}
		if at.Node != l.step.ID {
			t.add(Leg{From: at.Node, To: l.step.ID, Column: at.Column})
		}
		if at = l.to; f.isDataset(at.Node) {
			t.add(Leg{From: l.step.ID, To: at.Node, Column: at.Column})
		}
	}
	return at
}
