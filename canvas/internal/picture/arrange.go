package picture

import (
	"cmp"
	"slices"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/layout"
)

// The layout has two levels. Each lane is laid out by itself, with a pin on its
// border for each edge that comes or goes. Then cards, lanes and modules are laid
// out as boxes whose ports are those pins, and the pieces of each edge are joined.

// interior is the layout inside one lane.
type interior struct {
	graph  layout.Graph
	result layout.Result
	// boxes and exits give the index of each box, and of the pin by which its edges leave.
	boxes, exits map[*diagram.Node]int
	// exitEdges give the index of the edge from a box to its pin.
	exitEdges map[*diagram.Node]int
	// entering are the edges from outside, from the top down.
	entering []*edge
	// entries give the pin by which an edge enters, and edges the index of its part in here.
	entries, edges map[*edge]int
	// origin is where the layout's own lies, from the lane's corner.
	origin geom.Point
}

type arranger struct {
	*Picture
	// previous is the picture whose order to keep, or nil.
	previous  *Picture
	interiors map[*diagram.Node]*interior
	index     map[*diagram.Node]int
	// found and crossings are what came of it.
	found     approaches
	crossings int
}

func (p *Picture) arrangeOnce(previous *Picture) *arranger {
	a := &arranger{Picture: p, previous: previous, interiors: map[*diagram.Node]*interior{}, index: map[*diagram.Node]int{}, found: approaches{}}
	for i, it := range p.outer {
		a.index[it.Node] = i
	}
	entering, leaving := map[*diagram.Node][]*edge{}, map[*diagram.Node][]*edge{}
	for _, e := range p.edges {
		entering[e.To.Lane] = append(entering[e.To.Lane], e)
		if e.From.Lane != e.To.Lane {
			leaving[e.From.Lane] = append(leaving[e.From.Lane], e)
		}
	}
	for _, it := range p.outer {
		if it.Form == diagram.Lane {
			a.arrangeLane(it, entering[it.Node], leaving[it.Node])
		}
	}
	a.arrangeOuter()
	return a
}

func (a *arranger) layoutNode(it *item, stretch float64) layout.Node {
	node := layout.Node{W: it.rect.W, H: it.rect.H, Stretch: stretch}
	if a.previous == nil {
		return node
	}
	// What was just opened or closed takes the place of what it replaces.
	if was := a.previous.items[a.previous.Home(it.Ref)]; was != nil && (was.Lane == nil) == (it.Lane == nil) {
		node.Hint = &was.hint
	}
	return node
}

func (in *interior) add(node layout.Node) int {
	in.graph.Nodes = append(in.graph.Nodes, node)
	return len(in.graph.Nodes) - 1
}

func (in *interior) connect(from, to int, label geom.Point) int {
	in.graph.Edges = append(in.graph.Edges, layout.Edge{From: from, To: to, ToY: layout.Spread, Label: label})
	return len(in.graph.Edges) - 1
}

func (a *arranger) arrangeLane(lane *item, entering, leaving []*edge) {
	in := &interior{
		graph: layout.Graph{NodeGap: 12, LayerGap: 8},
		boxes: map[*diagram.Node]int{}, exits: map[*diagram.Node]int{}, exitEdges: map[*diagram.Node]int{},
		entries: map[*edge]int{}, edges: map[*edge]int{},
		origin: geom.Pt(padding, laneHeader),
	}
	for _, box := range lane.Children {
		in.boxes[box] = in.add(a.layoutNode(a.items[box], 30))
	}
	a.addEntries(in, slices.DeleteFunc(slices.Clone(entering), func(e *edge) bool { return e.From.Lane == lane.Node }))
	for _, e := range entering {
		from, enters := in.entries[e]
		if !enters {
			from = in.boxes[e.From]
		}
		in.edges[e] = in.connect(from, in.boxes[e.To], e.labelSize())
	}
	for _, e := range leaving {
		if _, ok := in.exits[e.From]; !ok {
			in.exits[e.From] = in.add(layout.Node{Side: layout.Right})
			in.exitEdges[e.From] = in.connect(in.boxes[e.From], in.exits[e.From], geom.Point{})
		}
	}
	in.result = layout.Arrange(in.graph)
	a.crossings += in.result.Crossings
	lane.rect.W = max(lane.rect.W, in.origin.X+in.result.Size.X+padding+2)
	lane.rect.H = in.origin.Y + in.result.Size.Y + laneFoot
	lane.labelled = entering
	a.interiors[lane.Node] = in
}

// addEntries adds the pins for edges from outside, in the order in which they
// approach or, if that is not known, start. Edges from one port share a pin.
func (a *arranger) addEntries(in *interior, edges []*edge) {
	type start struct {
		node   *diagram.Node
		row    int
		bundle *edge
	}
	slices.SortStableFunc(edges, func(e, f *edge) int {
		return cmp.Or(a.index[e.From.Outermost()]-a.index[f.From.Outermost()],
			cmp.Compare(a.startY(e.From, e.strands[0].row), a.startY(f.From, f.strands[0].row)))
	})
	a.entries.sort(edges)
	in.entering = edges
	pins := map[start]int{}
	for _, e := range edges {
		key := start{node: e.From, row: e.strands[0].row}
		if len(e.strands) > 1 {
			key.bundle = e
		}
		if _, ok := pins[key]; !ok {
			pins[key] = in.add(layout.Node{Side: layout.Left})
		}
		in.entries[e] = pins[key]
	}
}

// startY is how far below the top of its outermost node an edge leaves it.
func (a *arranger) startY(from *diagram.Node, row int) float64 {
	if from.Lane == nil {
		it := a.items[from]
		return it.rowRect(row).Center().Y - it.rect.Y
	}
	if in := a.interiors[from.Lane]; in != nil {
		return in.origin.Y + in.result.Nodes[in.exits[from]].Y
	}
	return 0
}

// endY is how far below the top of its outermost node an edge enters it.
func (a *arranger) endY(e *edge) float64 {
	if in := a.interiors[e.To.Lane]; in != nil {
		return in.origin.Y + in.result.Nodes[in.entries[e]].Y
	}
	return a.startY(e.To, diagram.Header)
}

var stretch = map[diagram.Form]float64{diagram.Card: 80, diagram.Lane: 640, diagram.Module: 200}

func (a *arranger) arrangeOuter() {
	graph := layout.Graph{NodeGap: 14, LayerGap: 28, Buses: true, LargestFirst: a.isMap()}
	if a.Detail != diagram.Columns && a.Detail != diagram.Folders {
		graph.LayerGap = 64 // wide enough for most fans, so that the boxes of separate parts line up
	}
	for _, it := range a.outer {
		graph.Nodes = append(graph.Nodes, a.layoutNode(it, stretch[it.Form]))
	}
	index, routes := map[layout.Edge]int{}, map[*strand]int{}
	for _, e := range a.edges {
		from, to := e.From.Outermost(), e.To.Outermost()
		if from == to {
			e.strands[0].path = nil // from an earlier try
			continue
		}
		for i := range e.strands {
			fromY := a.startY(e.From, e.strands[i].row) - a.items[from].rect.H/2
			outer := layout.Edge{From: a.index[from], To: a.index[to], FromY: fromY, ToY: a.endY(e), Apart: e.strands[i].missing, Bundled: len(e.strands) > 1}
			if _, ok := index[outer]; !ok {
				index[outer], graph.Edges = len(graph.Edges), append(graph.Edges, outer)
			}
			routes[&e.strands[i]] = index[outer]
		}
	}
	result := layout.Pack(graph)
	if a.Trail != nil {
		const readable = 760 // in a window's middle, or in a chat
		layout.Wrap(graph, &result, readable)
	}
	a.crossings += result.Crossings
	a.Bounds = geom.Span(geom.Point{}, result.Size)
	for i, it := range a.outer {
		it.rect, it.hint = result.Nodes[i], result.Hints[i]
		a.placeBoxes(it)
	}
	for s, route := range routes {
		s.path = result.Routes[route].Path
	}
	for _, e := range a.edges {
		if route, ok := routes[&e.strands[0]]; ok {
			a.found[entryOf(e)] = result.Routes[route].Approach
		}
		a.joinPieces(e)
	}
}

func (a *arranger) placeBoxes(lane *item) {
	in := a.interiors[lane.Node]
	if in == nil {
		return
	}
	in.origin = in.origin.Add(lane.rect.Min())
	for i, box := range lane.Children {
		a.items[box].rect, a.items[box].hint = in.result.Nodes[i].Move(in.origin), in.result.Hints[i]
	}
}

// joinPieces adds to an edge's strands their parts inside the lanes at either end.
func (a *arranger) joinPieces(e *edge) {
	var head, tail geom.Path
	if in := a.interiors[e.From.Lane]; in != nil && e.From.Lane != e.To.Lane {
		head = in.result.Routes[in.exitEdges[e.From]].Path.Move(in.origin)
	}
	if in := a.interiors[e.To.Lane]; in != nil {
		route := in.result.Routes[in.edges[e]]
		tail, e.labelRect = route.Path.Move(in.origin), route.Label.Move(in.origin)
	}
	for i := range e.strands {
		var whole geom.Path
		for _, piece := range []geom.Path{head, e.strands[i].path, tail} {
			if len(whole) > 0 && len(piece) > 0 {
				whole = whole.LineTo(piece[0].A)
			}
			whole = append(whole, piece...)
		}
		e.strands[i].path = whole
	}
}
