// Package layout places boxes in layers from left to right and routes the edges
// between their ports. It knows nothing of pipelines, and it is deterministic.
//
// The phases are Sugiyama's: rank, split long edges, order, place, route. Labels
// and passing edges take room in a layer as boxes do, and edges bend only in the
// empty gaps between layers. So nothing overlaps, and no edge runs through a box.
package layout

import "faultline/canvas/internal/geom"

// Side pins a node to one end of the picture.
type Side uint8

// The sides. A Left node has no incoming edges, and a Right node no outgoing ones.
// Left nodes are taken to be fed from outside in the order in which they are
// listed, and keep that order where it costs no crossing inside.
const (
	Anywhere Side = iota
	Left
	Right
)

// Node is a box to place.
type Node struct {
	W, H float64
	Side Side
	// Stretch is how much wider it may get to match the widest box of its layer.
	Stretch float64
	// Hint, unless nil, is where an earlier layout put it.
	Hint *Hint
}

// Hint is what a layout remembers of a node, so that the next keeps its order.
type Hint struct {
	Y float64
	// Column is the column that Pack chose for its component.
	Column int
	// Shelf is where it stood if it was one of many leaves, from 1.
	Shelf int
}

// Spread, as an edge's ToY, leaves the choice of the port to the layout. The
// node may grow taller to fit its edges.
const Spread = -1

// Edge leads from the right side of one node to the left side of another. Edges
// that leave the same port run together until they must part.
type Edge struct {
	// From and To are indexes into Graph.Nodes.
	From, To int
	// FromY is measured from the middle of its node, and ToY from the top.
	FromY, ToY float64
	// Label is the size of the room to keep on the edge, just before its end.
	Label geom.Point
	// Apart keeps it off the bus of its node's other edges.
	Apart bool
	// Bundled lets it pass other layers together with the like edges from its node's other ports.
	Bundled bool
}

// Graph is what to lay out. It may have cycles.
type Graph struct {
	Nodes []Node
	Edges []Edge
	// NodeGap is the least room between two boxes of a layer, and LayerGap that
	// between two layers.
	NodeGap, LayerGap float64
	// Buses lets the edges that leave one node share an upright line where
	// there are too many or too steep to follow one by one, and lets a long
	// column of leaves be dealt into shelves. It suits graphs with no Left or Right nodes.
	Buses bool
	// LargestFirst has Pack put the connected parts in the order of their sizes.
	LargestFirst bool
}

// Route is the course of an edge.
type Route struct {
	Path  geom.Path
	Label geom.Rect
	// Approach orders the edges into one node by where they come from, from the top down.
	Approach float64
}

// Result holds a rectangle for each node and a route for each edge, all between
// the origin and Size.
type Result struct {
	Nodes  []geom.Rect
	Routes []Route
	Hints  []Hint
	Size   geom.Point
	// Crossings tells the better of two layouts of one graph.
	Crossings int
}

// Arrange lays out a graph as one piece.
func Arrange(g Graph) Result {
	l, crossings := ordered(g, true)
	// Edges that run together cannot pass a box on both sides. A few may part for that.
	const fewEdges = 32
	if crossings > 0 && len(g.Edges) <= fewEdges && !g.Buses {
		if parted, left := ordered(g, false); parted.drawnCrossings() < l.drawnCrossings() {
			l, crossings = parted, left
		}
	}
	l.spreadPorts()
	l.place()
	l.stockShelves()
	l.levelPorts()
	result := l.route()
	result.Crossings = crossings
	for i, c := range l.courses {
		result.Routes[i].Approach = c.segments[len(c.segments)-1].startY()
	}
	return result
}

func ordered(g Graph, shared bool) (l *layered, crossings int) {
	l = split(g, rank(g), shared)
	l.order()
	return l, l.crossings()
}
