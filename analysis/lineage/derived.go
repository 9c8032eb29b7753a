package lineage

import (
	"cmp"
	"slices"
	"strings"
	"sync"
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
	edges := edgeLists.Get().(*edgeList)
	defer edges.release()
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
			edges.add(step.ID, read, len(step.Reads))
		}
	}
	d.edges = packed(edges.all)
	return d
}

// packed copies edges into as little room as they take.
func packed(edges []Edge) []Edge {
	count := 0
	for _, edge := range edges {
		count += len(edge.Columns)
	}
	kept, columns := make([]Edge, len(edges)), make([]EdgeColumn, 0, count)
	for i, edge := range edges {
		start := len(columns)
		columns = append(columns, edge.Columns...)
		kept[i] = Edge{edge.From, edge.To, columns[start:len(columns):len(columns)]}
	}
	return kept
}

// edgeList gathers one step's edges: one for each maker, in the order of the reads.
type edgeList struct {
	all []Edge
	// edgeFrom and slotOf are nil for a step with few reads, where a search is quicker.
	edgeFrom map[string]int
	slotOf   map[Port]int
}

var edgeLists = sync.Pool{New: func() any { return &edgeList{} }}

// release keeps the room of the edges, and of their columns, for the next step.
func (l *edgeList) release() {
	for i := range l.all {
		clear(l.all[i].Columns)
		l.all[i] = Edge{Columns: l.all[i].Columns[:0]}
	}
	*l = edgeList{all: l.all[:0]}
	edgeLists.Put(l)
}

func (l *edgeList) add(step string, read *Read, reads int) {
	const few = 32
	if reads > few && l.slotOf == nil {
		l.edgeFrom, l.slotOf = map[string]int{}, make(map[Port]int, reads)
	}
	column := Port{read.From.Node, cmp.Or(read.From.Column, read.Name)}
	at := place(l.edgeFrom, column.Node, l.all, func(e Edge) bool { return e.From == column.Node })
	if at == len(l.all) {
		l.all = slices.Grow(l.all, 1)[:at+1]
		l.all[at].From, l.all[at].To = column.Node, step
	}
	edge := &l.all[at]
	slot := place(l.slotOf, column, edge.Columns, func(c EdgeColumn) bool { return c.Name == column.Column })
	if slot == len(edge.Columns) {
		edge.Columns = append(edge.Columns, EdgeColumn{Name: column.Column})
	}
	edge.Columns[slot].add(read)
}

// place finds an item by its key, or by a search if places is nil. One that is
// new gets the place after the last.
func place[K comparable, T any](places map[K]int, key K, items []T, is func(T) bool) int {
	if places == nil {
		if at := slices.IndexFunc(items, is); at >= 0 {
			return at
		}
		return len(items)
	}
	at, seen := places[key]
	if !seen {
		at, places[key] = len(items), len(items)
	}
	return at
}

func (c *EdgeColumn) add(read *Read) {
	c.Missing = c.Missing || read.Missing
	if read.Use == "" || slices.Contains(c.Uses, read.Use) {
		return
	}
	if at := slices.Index(allUses, read.Use); at >= 0 && c.Uses == nil {
		c.Uses = allUses[at : at+1 : at+1] // Most columns have one use, which so takes no room.
	} else {
		c.Uses = append(c.Uses, read.Use)
	}
}

var allUses = []Use{UseValue, UseFeature, UseLabel, UseFilter, UseJoin, UseGroup, UseSort, UseWindow}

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
	pipeline.basis, pipeline.UndecidedNeeds = make([]*derived, len(pipeline.Steps)), nil
	needs := portSets.Get().(*portSet)
	defer func() { pipeline.Needs = needs.release() }()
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
				if !needs.has[origin] {
					needs.has[origin], needs.all = true, append(needs.all, origin)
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

// portSet keeps the order of its ports.
type portSet struct {
	all []Port
	has map[Port]bool
}

var portSets = sync.Pool{New: func() any { return &portSet{has: map[Port]bool{}} }}

// release gives the ports, and keeps the room for the next set.
func (s *portSet) release() []Port {
	ports := append([]Port(nil), s.all...)
	// Clearing a map costs its largest size ever, so the keys go one by one.
	for _, port := range ports {
		delete(s.has, port)
	}
	clear(s.all)
	s.all = s.all[:0]
	portSets.Put(s)
	return ports
}
