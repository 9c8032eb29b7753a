package layout

import (
	"math"
	"slices"

	"faultline/canvas/internal/geom"
)

const (
	rowGap    = 24 // between components, one above the other
	columnGap = 64
	// screenAspect is the width, for each unit of height, that a picture should tend to.
	screenAspect = 1.3
)

// component is a connected part of a graph, and where its nodes and edges stand in the whole.
type component struct {
	Graph
	nodes, edges []int
	result       Result
	column       int
}

// Pack lays out each connected part of a graph by itself, and stacks the parts in
// as many columns as suit a screen. They keep the order of their first nodes.
func Pack(g Graph) Result {
	parts := components(g)
	if g.LargestFirst {
		slices.SortStableFunc(parts, func(a, b *component) int { return len(b.nodes) - len(a.nodes) })
	}
	for _, c := range parts {
		c.result = Arrange(c.Graph)
	}
	if !keepColumns(parts) {
		chooseColumns(parts)
	}
	whole := Result{
		Nodes:  make([]geom.Rect, len(g.Nodes)),
		Hints:  make([]Hint, len(g.Nodes)),
		Routes: make([]Route, len(g.Edges)),
	}
	var origins []geom.Point
	origins, whole.Size = stack(parts)
	for k, c := range parts {
		whole.Crossings += c.result.Crossings
		for i, n := range c.nodes {
			whole.Nodes[n] = c.result.Nodes[i].Move(origins[k])
			whole.Hints[n] = Hint{Y: whole.Nodes[n].Center().Y, Column: c.column, Shelf: c.result.Hints[i].Shelf}
		}
		for i, e := range c.edges {
			route := c.result.Routes[i]
			whole.Routes[e] = Route{route.Path.Move(origins[k]), route.Label.Move(origins[k]), route.Approach}
		}
	}
	return whole
}

func components(g Graph) []*component {
	leader := make([]int, len(g.Nodes))
	for i := range leader {
		leader[i] = i
	}
	find := func(v int) int {
		for leader[v] != v {
			leader[v] = leader[leader[v]]
			v = leader[v]
		}
		return v
	}
	for _, e := range g.Edges {
		leader[find(e.From)] = find(e.To)
	}
	var parts []*component
	byLeader, local := map[int]*component{}, make([]int, len(g.Nodes))
	for i, n := range g.Nodes {
		c := byLeader[find(i)]
		if c == nil {
			c = &component{Graph: Graph{NodeGap: g.NodeGap, LayerGap: g.LayerGap, Buses: g.Buses}}
			byLeader[find(i)], parts = c, append(parts, c)
		}
		local[i] = len(c.Nodes)
		c.Nodes, c.nodes = append(c.Nodes, n), append(c.nodes, i)
	}
	for i, e := range g.Edges {
		c := byLeader[find(e.From)]
		e.From, e.To = local[e.From], local[e.To]
		c.Edges, c.edges = append(c.Edges, e), append(c.edges, i)
	}
	return parts
}

// keepColumns leaves each part in the column where it was, if most have been
// placed before. A new part joins the one before it.
func keepColumns(parts []*component) bool {
	column, known := 0, 0
	for _, c := range parts {
		if i := slices.IndexFunc(c.Nodes, func(n Node) bool { return n.Hint != nil }); i >= 0 {
			column = c.Nodes[i].Hint.Column
			known++
		}
		c.column = column
	}
	return 2*known > len(parts)
}

// chooseColumns finds the number of columns at which the whole fits a screen best.
func chooseColumns(parts []*component) {
	const worthwhile = 0.85
	total := 0.0
	for _, c := range parts {
		total += c.result.Size.Y + rowGap
	}
	deal := func(columns int) float64 {
		filled := 0.0
		for _, c := range parts {
			height := c.result.Size.Y + rowGap
			c.column = int((filled + height/2) / total * float64(columns))
			filled += height
		}
		_, size := stack(parts)
		return max(size.X, size.Y*screenAspect)
	}
	best, least := 1, math.Inf(1)
	for columns := 1; columns <= min(len(parts), 32); columns++ {
		if need := deal(columns); need < least*worthwhile {
			best, least = columns, need
		}
	}
	deal(best)
}

// stack returns the top left corner of each part, and the size of all.
func stack(parts []*component) (origins []geom.Point, size geom.Point) {
	var columns [][]int
	for i, c := range parts {
		for len(columns) <= c.column {
			columns = append(columns, nil)
		}
		columns[c.column] = append(columns[c.column], i)
	}
	origins = make([]geom.Point, len(parts))
	var at geom.Point
	for _, column := range columns {
		for _, i := range column {
			origins[i] = at
			end := at.Add(parts[i].result.Size)
			size = geom.Pt(max(size.X, end.X), max(size.Y, end.Y))
			at.Y = end.Y + rowGap
		}
		if len(column) > 0 {
			at = geom.Pt(size.X+columnGap, 0)
		}
	}
	return origins, size
}
