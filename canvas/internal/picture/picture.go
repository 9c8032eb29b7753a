// Package picture gives a diagram its geometry and its shapes. It draws them on
// an image or as SVG, and finds what lies at a point.
package picture

import (
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/layout"
	"faultline/canvas/internal/paint"
)

// Picture is a laid-out diagram. It never changes, so goroutines may share it.
type Picture struct {
	*diagram.Diagram
	// Bounds is the rectangle around everything.
	Bounds geom.Rect

	// outer are the cards, lanes and modules; items has the boxes in the lanes too.
	outer []*item
	items map[*diagram.Node]*item
	edges []*edge
	// entries decided the order in which edges enter their lanes.
	entries approaches
	// low and high are the ends of the shading's scale.
	low, high float64
	keys      []key

	lanes, outerWires, innerWires, modules, boxes, trim, text paint.Layer
	// blocks stand in for lanes, and captions for text, when the view is far out.
	blocks, captions paint.Layer
	// alerts keep a broken pipeline in sight when it is no more than a speck.
	alerts, alertCaptions paint.Layer
	// chevrons invite a click, so exports leave them out.
	chevrons paint.Layer
}

// item is a node with its place and its shapes.
type item struct {
	*diagram.Node
	rect geom.Rect
	hint layout.Hint
	// title is the node's, broken into lines.
	title []string
	// labelled are the edges whose labels lie in this lane.
	labelled []*edge
	controls []control
	// body and text are kept to be drawn again over a dimmed picture, as are a card's rows.
	body, text []paint.Shape
	rows       [][]paint.Shape
}

// control is a part of a node that opens or closes something when clicked.
type control struct {
	rect    geom.Rect
	toggles diagram.Ref
}

// edge is a link with its course and its label.
type edge struct {
	*diagram.Link
	// strands has one entry for each row of a card that the link starts at, or else just one.
	strands   []strand
	label     []diagram.LabelLine
	labelRect geom.Rect
}

type strand struct {
	row     int
	missing bool
	path    geom.Path
}

// New lays out a diagram. What it shares with previous, which may be nil, keeps its order.
func New(d *diagram.Diagram, previous *Picture) *Picture {
	p := &Picture{Diagram: d, items: map[*diagram.Node]*item{}}
	if d.Options.Shading != nil {
		p.low, p.high = diagram.Range(d.Options.Shading)
	}
	for _, node := range d.Nodes {
		p.outer = append(p.outer, p.measure(node))
		for _, child := range node.Children {
			p.measure(child)
		}
	}
	p.evenWidths()
	for _, link := range d.Links {
		p.edges = append(p.edges, newEdge(link))
	}
	p.arrange(previous)
	p.drawItems()
	p.drawEdges()
	p.keys = p.chooseKeys()
	return p
}

func newEdge(link *diagram.Link) *edge {
	const labelLines = 4
	e := &edge{Link: link}
	if link.To.Form == diagram.Box {
		e.label = link.Label(labelLines)
	}
	// A closed pipeline that misses a column is tied to that column alone.
	missing := link.Missing()
	onlyMissing := missing && link.To.Form != diagram.Box
	byRow := map[int]int{}
	for _, c := range link.Columns {
		if onlyMissing && !c.Missing {
			continue
		}
		if _, ok := byRow[c.Row]; !ok {
			byRow[c.Row] = len(e.strands)
			e.strands = append(e.strands, strand{row: c.Row})
		}
		if c.Missing {
			e.strands[byRow[c.Row]].missing = true
		}
	}
	if len(e.strands) == 0 {
		e.strands = []strand{{row: diagram.Header}}
	}
	return e
}

// Continues reports whether a picture shows the same part of the same project as
// an earlier one, at the same detail, so that the view should stay put.
func (p *Picture) Continues(earlier *Picture) bool {
	return earlier != nil && len(earlier.outer) > 0 &&
		p.Result.Root == earlier.Result.Root && p.Result.Name == earlier.Result.Name && p.Detail == earlier.Detail &&
		p.Options.Only == earlier.Options.Only && p.Options.AffectedOnly == earlier.Options.AffectedOnly &&
		(p.Trail == nil) == (earlier.Trail == nil) && (p.Trail == nil || p.Trail.Title == earlier.Trail.Title)
}
