package lineage

// Hop is one column's way into one step. It lies on the Edge from From.Node to To.
type Hop struct {
	From Port
	To   string
}

// Upstream returns the hops by which a column is computed, nearest first.
func (g *Graph) Upstream(column Port) []Hop {
	flow := g.index.flow()
	return walk(column, func(port Port) (hops []Hop, next []Port) {
		for _, from := range flow.madeFrom[port] {
			hops = append(hops, Hop{From: from, To: port.Node})
		}
		return hops, flow.madeFrom[port]
	})
}

// Downstream returns the hops into every step that reads a column, or a column
// computed from it, nearest first.
func (g *Graph) Downstream(column Port) []Hop {
	flow := g.index.flow()
	return walk(column, func(port Port) (hops []Hop, next []Port) {
		for _, reader := range flow.readers[port] {
			hops = append(hops, Hop{From: port, To: reader})
		}
		return hops, flow.feeds[port]
	})
}

// flow links columns, where edges link nodes.
type flow struct {
	madeFrom, feeds map[Port][]Port
	readers         map[Port][]string
}

func newFlow(steps []*Step) *flow {
	f := &flow{madeFrom: map[Port][]Port{}, feeds: map[Port][]Port{}, readers: map[Port][]string{}}
	for _, step := range steps {
		for i := range step.Reads {
			from := step.Reads[i].From
			f.readers[from] = append(f.readers[from], step.ID)
		}
		for _, write := range step.Writes {
			made := Port{Node: step.ID, Column: write.Name}
			f.madeFrom[made] = append(f.madeFrom[made], write.From...)
			for _, from := range write.From {
				f.feeds[from] = append(f.feeds[from], made)
				f.readers[from] = append(f.readers[from], step.ID)
			}
		}
	}
	return f
}

// walk visits columns breadth first, and collects each hop once.
func walk(start Port, visit func(Port) ([]Hop, []Port)) []Hop {
	var path []Hop
	taken, queued := map[Hop]bool{}, map[Port]bool{start: true}
	for queue := []Port{start}; len(queue) > 0; queue = queue[1:] {
		hops, next := visit(queue[0])
		for _, hop := range hops {
			if !taken[hop] {
				taken[hop] = true
				path = append(path, hop)
			}
		}
		for _, port := range next {
			if !queued[port] {
				queued[port] = true
				queue = append(queue, port)
			}
		}
	}
	return path
}
