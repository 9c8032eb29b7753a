package diagram

import (
	"cmp"
	"slices"

	"faultline/analysis/lineage"
)

// linker gathers one link for each pair of nodes.
type linker struct {
	*Diagram
	byEnds map[[2]*Node]*Link
	// drawn are the steps that belong to a group; fed and feeding those with an edge in or out.
	drawn, fed, feeding map[string]bool
	// turns give each step's place in the order of execution.
	turns map[string]int
}

func (d *Diagram) addLinks(groups []*group) {
	k := &linker{d, map[[2]*Node]*Link{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]int{}}
	for turn, step := range d.Result.Graph.Steps {
		k.turns[step.ID] = turn
	}
	var steps []*lineage.Step
	for _, g := range groups {
		steps = append(steps, g.steps...)
	}
	for _, step := range steps {
		k.drawn[step.ID] = true
	}
	for _, edge := range d.edges {
		if k.drawn[edge.To] {
			k.addColumns(edge)
		}
	}
	for _, step := range steps {
		k.addRows(step)
	}
	for _, step := range steps {
		k.adoptOrphans(step)
	}
	for _, g := range groups {
		if len(g.steps) == 0 {
			k.linkTwin(g)
		}
	}
}

// link returns the link between the homes of two sources or steps. It is nil if
// one is not in the picture, or if both are folded into the same node.
func (k *linker) link(from, to string) *Link {
	if k.isBeside(from, to) {
		return nil
	}
	link := k.between(k.end(from), k.end(to))
	if link != nil {
		k.feeding[from], k.fed[to] = true, true
	}
	return link
}

// isBeside reports whether, in the overview of one dataset, a source is just another input of one of its readers.
func (k *linker) isBeside(source, reader string) bool {
	only, graph := k.Options.Only, k.Result.Graph
	if only.Kind != Source || k.Detail != Overview || graph.Source(source) == nil || cmp.Or(k.spellings[source], source) == only.ID {
		return false
	}
	focus := graph.Source(only.ID)
	return focus != nil && !slices.ContainsFunc(focus.Writers, func(writer string) bool { return k.drawn[writer] && k.end(writer) == k.end(reader) })
}

// staged reports whether a closed job reads what it has itself just written. That
// is its own affair, and the edge would only loop round the output's card.
func (k *linker) staged(source, reader string) bool {
	written, home := k.Result.Graph.Source(source), k.end(reader)
	return written != nil && home != nil && home.Form == Module && slices.ContainsFunc(written.Writers, func(writer string) bool {
		return k.drawn[writer] && k.end(writer) == home && k.turns[writer] < k.turns[reader]
	})
}

func (k *linker) between(from, to *Node) *Link {
	if from == nil || to == nil || from == to {
		return nil
	}
	ends := [2]*Node{from, to}
	if k.byEnds[ends] == nil {
		k.byEnds[ends] = &Link{From: from, To: to}
		k.Links = append(k.Links, k.byEnds[ends])
	}
	return k.byEnds[ends]
}

// leadsTo reports whether the links so far lead from one outermost node to another.
func (d *Diagram) leadsTo(from, to *Node) bool {
	reached := map[*Node]bool{from: true}
	for size := 0; size < len(reached) && !reached[to]; {
		size = len(reached)
		for _, link := range d.Links {
			if reached[link.From.Outermost()] {
				reached[link.To.Outermost()] = true
			}
		}
	}
	return reached[to]
}

func (k *linker) end(id string) *Node {
	switch {
	case k.drawn[id]:
		return k.homes[Ref{Kind: Step, ID: id}]
	case k.Result.Graph.Step(id) != nil:
		return nil
	}
	return k.card(id)
}

func (k *linker) addColumns(edge lineage.Edge) {
	missing := slices.ContainsFunc(edge.Columns, func(c lineage.EdgeColumn) bool { return c.Missing })
	if !missing && k.staged(edge.From, edge.To) {
		return
	}
	link := k.link(edge.From, edge.To)
	if link == nil {
		return
	}
	for _, c := range edge.Columns {
		hop := lineage.Hop{From: lineage.Port{Node: edge.From, Column: c.Name}, To: edge.To}
		link.Columns = append(link.Columns, Column{Hop: hop, Missing: c.Missing, Uses: rowUses(k.Result.Graph.Step(edge.To), c.Uses), Row: Header})
	}
}

// addRows links a step to its output, and to where its rows come from if no column says so.
func (k *linker) addRows(step *lineage.Step) {
	if step.Target != "" {
		k.link(step.ID, step.Target)
	}
	if !k.fed[step.ID] {
		for _, id := range k.ancestors(step) {
			k.link(id, step.ID)
		}
	}
}

// adoptOrphans links the nearest ancestors that still have no edge at all, such
// as a frame made of literals.
func (k *linker) adoptOrphans(step *lineage.Step) {
	for _, id := range k.ancestors(step) {
		if !k.feeding[id] && !k.fed[id] {
			k.link(id, step.ID)
		}
	}
}

// ancestors returns the nearest sources and drawn steps whose rows reach a step.
func (k *linker) ancestors(step *lineage.Step) []string {
	var found []string
	queue := slices.Clone(step.Parents)
	for i := 0; i < len(queue); i++ {
		parent := k.Result.Graph.Step(queue[i])
		if parent == nil || k.drawn[parent.ID] {
			if !k.staged(queue[i], step.ID) {
				found = append(found, queue[i])
			}
			continue
		}
		for _, id := range parent.Parents {
			if !slices.Contains(queue, id) {
				queue = append(queue, id)
			}
		}
	}
	return found
}

// linkTwin hangs a pipeline whose steps are all drawn in other lanes from the last of them.
func (k *linker) linkTwin(g *group) {
	for _, step := range slices.Backward(g.owner.Steps) {
		if k.drawn[step.ID] {
			k.between(k.end(step.ID), g.node)
			return
		}
	}
}
