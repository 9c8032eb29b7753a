package layout

import "slices"

// role says why a vertex takes room in its layer.
type role uint8

const (
	box   role = iota // a node of the graph
	label             // the label of one edge
	wire              // edges that pass through
	turn              // where an edge that leads back turns round
)

// turnSize is the diameter of the half circle at each end of an edge that leads back.
const turnSize = 12

// edgeWeight makes a crossing in the graph count for more than several outside it.
const edgeWeight = 5

type vertex struct {
	role role
	// node is the index of a box, or else of the node that its edge leaves.
	node       int
	x, y, w, h float64
	layer, pos int
	shelf      int
	in, out    []*segment
	// key is what the ordering phase sorts by.
	key float64
	// block and offset tie it to the vertices that it is aligned with.
	block  *block
	offset float64
}

// segment joins vertices of adjacent layers. Its ports count from their middles.
type segment struct {
	from, to      *vertex
	fromY, toY    float64
	spread, apart bool
	// toShelves marks the way from a port to the line that runs along the top of the shelves.
	toShelves bool
	// weight is edgeWeight for each edge that runs along it.
	weight int
	// channel is the x of its upright part if it is on a bus, or else zero.
	channel float64
}

// course lists the segments of an edge in the order in which it runs along them.
type course struct {
	segments []*segment
	// segments[backFrom:backTo] are run from right to left.
	backFrom, backTo int
	label            *vertex
}

// layered is a graph whose segments all join adjacent layers.
type layered struct {
	Graph
	boxes   []*vertex
	layers  [][]*vertex
	courses []course
	// trunks hold the segments that all edges from one port share.
	// It is nil where each edge runs alone.
	trunks map[port][]*segment
	// feeds lead from the ports of a box to its bundles. They wait with the shelves.
	feeds []*segment
	// shelved are the nodes that stand on shelves, from the top down.
	shelved []int
}

type port struct {
	node int
	y    float64
	// bundled stands for all of the node's ports at once.
	bundled, apart bool
}

// split puts the nodes into layers, with a layer for labels between each two
// ranks, and cuts the edges into segments. If shared, the edges from one port run together.
func split(g Graph, ranks []int, shared bool) *layered {
	const margin = 2 // layers for the label and the turn of an edge back into rank 0
	l := &layered{Graph: g}
	if shared {
		l.trunks = map[port][]*segment{}
	}
	stride := 1
	for _, e := range g.Edges {
		if e.Label.X > 0 {
			stride = 2
		}
	}
	shelves, order := shelve(g, ranks)
	l.shelved = order
	for i, n := range g.Nodes {
		v := l.add(box, i, margin+ranks[i]*stride, n.W, n.H)
		if v.shelf = shelves[i]; v.shelf > 0 {
			l.layers[v.layer] = l.layers[v.layer][:v.pos]
		}
		l.boxes = append(l.boxes, v)
	}
	for _, e := range g.Edges {
		l.courses = append(l.courses, l.cut(e))
	}
	return l
}

func (l *layered) add(r role, node, layer int, w, h float64) *vertex {
	for len(l.layers) <= layer {
		l.layers = append(l.layers, nil)
	}
	v := &vertex{role: r, node: node, layer: layer, pos: len(l.layers[layer]), w: w, h: h}
	l.layers[layer] = append(l.layers[layer], v)
	return v
}

func join(from *vertex, fromY float64, to *vertex, toY float64) *segment {
	s := &segment{from: from, to: to, fromY: fromY, toY: toY, weight: edgeWeight}
	if to.in = append(to.in, s); to.shelf == 0 {
		from.out = append(from.out, s)
	}
	return s
}

func (l *layered) cut(e Edge) course {
	var c course
	from, to := l.boxes[e.From], l.boxes[e.To]
	end := to.layer
	if e.Label.X > 0 {
		end--
		c.label = l.add(label, e.From, end, e.Label.X, e.Label.Y)
	}
	last, lastY := from, e.FromY
	if to.layer <= from.layer {
		last, lastY = l.leadBack(&c, e, end-1), turnSize/2
	} else if c.segments = l.trunk(e, end-from.layer-1); len(c.segments) > 0 {
		last, lastY = c.segments[len(c.segments)-1].to, 0
	}
	if c.label != nil {
		c.segments = append(c.segments, join(last, lastY, c.label, 0))
		last, lastY = c.label, 0
	}
	final := join(last, lastY, to, e.ToY-to.h/2)
	if e.ToY == Spread {
		final.spread, final.toY = true, 0
	}
	c.segments = append(c.segments, final)
	for _, s := range c.segments {
		s.apart = e.Apart
	}
	return c
}

// trunk returns the first segments of the line that leaves an edge's port.
func (l *layered) trunk(e Edge, length int) []*segment {
	key := port{node: e.From, y: e.FromY, apart: e.Apart}
	if e.Bundled || l.boxes[e.To].shelf > 0 {
		key.y, key.bundled = 0, true
	}
	trunk := l.trunks[key]
	for _, s := range trunk[:min(length, len(trunk))] {
		s.weight += edgeWeight
	}
	for len(trunk) < length {
		last, lastY := l.boxes[e.From], e.FromY
		if len(trunk) > 0 {
			last, lastY = trunk[len(trunk)-1].to, 0
		}
		trunk = append(trunk, join(last, lastY, l.add(wire, e.From, last.layer+1, 0, 0), 0))
		trunk[len(trunk)-1].apart = e.Apart
	}
	if l.trunks != nil {
		l.trunks[key] = trunk
	}
	trunk = slices.Clone(trunk[:length])
	if length > 0 && key.bundled {
		trunk[0] = l.feed(trunk[0], e)
	}
	return trunk
}

// leadBack runs an edge out of its node, round, and back to a turn in an earlier
// layer, which it returns. Its segments still point right, so the other phases
// need not know.
func (l *layered) leadBack(c *course, e Edge, layer int) *vertex {
	from := l.boxes[e.From]
	next := l.add(turn, e.From, from.layer+1, turnSize, turnSize)
	c.segments = append(c.segments, join(from, e.FromY, next, turnSize/2))
	c.backFrom = len(c.segments)
	nextY := -turnSize / 2.0
	for next.layer > layer+1 {
		v := l.add(wire, e.From, next.layer-1, 0, 0)
		c.segments = append(c.segments, join(v, 0, next, nextY))
		next, nextY = v, 0
	}
	end := l.add(turn, e.From, layer, turnSize, turnSize)
	c.segments = append(c.segments, join(end, -turnSize/2, next, nextY))
	c.backTo = len(c.segments)
	return end
}
