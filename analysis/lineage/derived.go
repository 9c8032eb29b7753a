package lineage

import (
	"cmp"
	"slices"
	"strings"
)

// derived is what Link works out from a step's reads. It goes with every copy of
// the step, and holds until the reads are replaced.
type derived struct {
	id    string
	edges []Edge
	// first and count say which reads it was made of.
	first *Read
	count int32
	// edgeless says that some read makes no edge.
	edgeless bool
	// originless are the makers of reads whose needs depend on whether those are sources.
	originless []string
}

func (d *derived) fits(step *Step) bool {
	if len(step.Reads) == 0 {
		return d == readless
	}
	return d != nil && d.first == &step.Reads[0] && int(d.count) == len(step.Reads) && d.id == step.ID
}

// readless serves all steps that read nothing.
var readless = &derived{}

func derive(step *Step) *derived {
	if step.derived.fits(step) {
		return step.derived
	}
	if len(step.Reads) == 0 {
		return readless
	}
	d := &derived{id: step.ID, first: &step.Reads[0], count: int32(len(step.Reads))}
	edges := edgeList{edgeFrom: map[string]int{}, columnAt: map[Port]int{}}
	for i := range step.Reads {
		read := &step.Reads[i]
		from := read.From.Node
		if from == "" {
			continue
		}
		if len(read.Origins) == 0 && !read.Optional && (d.originless == nil || d.originless[len(d.originless)-1] != from) {
			d.originless = append(d.originless, from)
		}
		if from == step.ID || read.Optional && read.Missing {
			d.edgeless = true
		} else {
			edges.add(step.ID, read)
		}
	}
	d.edges = edges.all
	return d
}

// edgeList gathers one step's edges: one for each maker, in the order of the reads.
type edgeList struct {
	all []Edge
	// edgeFrom indexes them, and columnAt the columns within each.
	edgeFrom map[string]int
	columnAt map[Port]int
}

func (l *edgeList) add(step string, read *Read) {
	column := Port{read.From.Node, cmp.Or(read.From.Column, read.Name)}
	if _, seen := l.edgeFrom[column.Node]; !seen {
		l.edgeFrom[column.Node], l.all = len(l.all), append(l.all, Edge{From: column.Node, To: step})
	}
	edge := &l.all[l.edgeFrom[column.Node]]
	if _, seen := l.columnAt[column]; !seen {
		l.columnAt[column], edge.Columns = len(edge.Columns), append(edge.Columns, EdgeColumn{Name: column.Column})
	}
	edge.Columns[l.columnAt[column]].add(read)
}

func (c *EdgeColumn) add(read *Read) {
	c.Missing = c.Missing || read.Missing
	if read.Use != "" && !slices.Contains(c.Uses, read.Use) {
		c.Uses = append(c.Uses, read.Use)
	}
}

// edgesOf gives one edge for each pair of maker and reader, in the order of the reads.
func edgesOf(steps []*Step) []Edge {
	all := make([]*derived, len(steps))
	for i, step := range steps {
		all[i] = derive(step)
	}
	return joinEdges(all)
}

func joinEdges(all []*derived) []Edge {
	count := 0
	for _, d := range all {
		count += len(d.edges)
	}
	edges := slices.Grow([]Edge(nil), count)
	for _, d := range all {
		edges = append(edges, d.edges...)
	}
	return edges
}

// linkNeeds lists the sources' columns behind a pipeline's reads, as they are
// first mentioned, unless the reads are those that it last listed them for.
func (g *Graph) linkNeeds(pipeline *Pipeline) {
	independent := func(d *derived) bool {
		return !slices.ContainsFunc(d.originless, func(node string) bool { return g.Source(node) != nil })
	}
	unchanged := func(d *derived, step *Step) bool { return d.fits(step) && independent(d) }
	if len(pipeline.Steps) > 0 && slices.EqualFunc(pipeline.basis, pipeline.Steps, unchanged) {
		return
	}
	pipeline.basis, pipeline.Needs, pipeline.UndecidedNeeds = make([]*derived, len(pipeline.Steps)), nil, nil
	listed := map[Port]bool{}
	var last []Port
	for at, step := range pipeline.Steps {
		if d := derive(step); independent(d) {
			pipeline.basis[at] = d
		}
		for i := range step.Reads {
			pipeline.noteUndecided(&step.Reads[i])
			needed := g.Needed(&step.Reads[i])
			// Reads of one column share their origins.
			if len(needed) == 0 || len(needed) == len(last) && &needed[0] == &last[0] {
				continue
			}
			last = needed
			for _, origin := range needed {
				// The first few are searched, which is quicker than the map.
				if !slices.Contains(pipeline.Needs[:min(len(pipeline.Needs), 4)], origin) && !listed[origin] {
					listed[origin], pipeline.Needs = true, append(pipeline.Needs, origin)
				}
			}
		}
	}
}

func (p *Pipeline) noteUndecided(read *Read) {
	if read.Undecided != nil && read.named() && !slices.ContainsFunc(p.UndecidedNeeds, func(have UndecidedNeed) bool {
		return strings.EqualFold(have.Column, read.Undecided.Column) && slices.Equal(have.Sources, read.Undecided.Sources)
	}) {
		p.UndecidedNeeds = append(p.UndecidedNeeds, *read.Undecided)
	}
}
