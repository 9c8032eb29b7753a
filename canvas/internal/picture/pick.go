package picture

import (
	"math"
	"slices"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
)

// Hit is what lies at a point.
type Hit struct {
	Ref diagram.Ref
	// Toggles is what a click there opens or closes, if the point is on a control.
	Toggles diagram.Ref
	// Blank says that the point is on a lane's background.
	Blank bool
}

// At returns the innermost thing at a point: a column, a step, a pipeline, a job or a source.
func (p *Picture) At(at geom.Point) Hit {
	for _, it := range p.outer {
		if it.rect.Contains(at) {
			return p.within(it, at)
		}
	}
	return Hit{}
}

func (p *Picture) within(it *item, at geom.Point) Hit {
	for _, c := range it.controls {
		if c.rect.Contains(at) {
			return Hit{Ref: it.Ref, Toggles: c.toggles}
		}
	}
	for i, row := range it.Rows {
		if it.rowRect(i).Contains(at) {
			return Hit{Ref: rowRef(it.Node, row)}
		}
	}
	for _, child := range it.Children {
		if box := p.items[child]; box.rect.Contains(at) {
			return p.within(box, at)
		}
	}
	for _, e := range it.labelled {
		for i, line := range e.label {
			if line.Port.Node != "" && e.lineRect(i).Contains(at) {
				return Hit{Ref: p.RefOf(line.Port)}
			}
		}
	}
	return Hit{Ref: it.Ref, Blank: it.Form == diagram.Lane && at.Y > it.rect.Y+laneHeader}
}

// Locate returns the rectangle of a thing, or of what it is folded into.
func (p *Picture) Locate(ref diagram.Ref) (rect geom.Rect, found bool) {
	it := p.items[p.Home(ref)]
	switch {
	case it == nil:
		return geom.Rect{}, false
	case it.Form == diagram.Card && ref.Column != "":
		return it.rowRect(it.RowOf(ref.Column)), true
	}
	if row := slices.IndexFunc(it.Rows, func(r diagram.Row) bool { return r.Dataset == ref }); row >= 0 {
		return it.rowRect(row), true
	}
	return it.rect, true
}

// Shift returns how far things have moved since an earlier picture, so that a
// view can move with them. It goes by the first of the anchors that both have,
// or else by the pipeline nearest to a point of the earlier picture.
func (p *Picture) Shift(earlier *Picture, near geom.Point, anchors ...diagram.Ref) geom.Point {
	var nearest diagram.Ref
	least := math.Inf(1)
	for _, it := range earlier.outer {
		distance := gapBetween(it.rect, geom.Span(near, near)).Len()
		if it.Form == diagram.Card {
			distance += 400 // cards grow with a new schema, so they make worse anchors
		}
		if distance < least && p.Home(it.Ref) != nil {
			nearest, least = it.Ref, distance
		}
	}
	for _, ref := range append(anchors, nearest) {
		before, was := earlier.Locate(ref)
		if now, is := p.Locate(ref); was && is {
			return now.Min().Sub(before.Min())
		}
	}
	return geom.Point{}
}

// gapBetween is the clear space between two rectangles along each axis.
func gapBetween(a, b geom.Rect) geom.Point {
	return geom.Pt(max(0, a.X-b.Right(), b.X-a.Right()), max(0, a.Y-b.Bottom(), b.Y-a.Bottom()))
}

// stop is a place that the keyboard can reach.
type stop struct {
	ref  diagram.Ref
	rect geom.Rect
}

func (it *item) stop() stop {
	switch it.Form {
	case diagram.Lane:
		return stop{it.Ref, geom.Rect{X: it.rect.X, Y: it.rect.Y, W: titleIndent + headingWidth(it.Node), H: laneHeader}}
	case diagram.Card:
		return stop{it.Ref, it.rowRect(diagram.Header)}
	}
	return stop{it.Ref, it.rect}
}

func (p *Picture) stops() []stop {
	var stops []stop
	for _, it := range p.outer {
		stops = append(stops, it.stop())
		for i, row := range it.Rows {
			stops = append(stops, stop{rowRef(it.Node, row), it.rowRect(i)})
		}
		for _, child := range it.Children {
			stops = append(stops, p.items[child].stop())
		}
	}
	return stops
}

// linkedStops lists the other ends of the edges of a node, or of one of its columns.
func (p *Picture) linkedStops(node *diagram.Node, column string) []stop {
	var stops []stop
	row := node.RowOf(column)
	for _, e := range p.edges {
		for _, s := range e.strands {
			switch from := p.items[e.From]; {
			case e.From == node && (row < 0 || s.row == row):
				stops = append(stops, p.items[e.To].stop())
			case e.To == node && s.row >= 0:
				stops = append(stops, stop{rowRef(e.From, from.Rows[s.row]), from.rowRect(s.row)})
			case e.To == node:
				stops = append(stops, from.stop())
			}
		}
	}
	return stops
}

// Next returns the thing that an arrow key leads to. Left and right follow an
// edge where there is one. From nothing, it starts at the first thing.
func (p *Picture) Next(from diagram.Ref, direction geom.Point) diagram.Ref {
	it := p.items[p.Home(from)]
	if it == nil {
		if len(p.outer) == 0 {
			return diagram.Ref{}
		}
		return p.outer[0].Ref
	}
	here := it.stop()
	if it.Form == diagram.Card {
		here.rect, _ = p.Locate(from)
	}
	if direction.X != 0 {
		if next, ok := here.nearest(p.linkedStops(it.Node, from.Column), direction); ok {
			return next
		}
	}
	if next, ok := here.nearest(p.stops(), direction); ok {
		return next
	}
	return from
}

func (s stop) nearest(stops []stop, direction geom.Point) (ref diagram.Ref, found bool) {
	const sideways = 3 // how much worse a step aside is than a step ahead
	least := math.Inf(1)
	for _, other := range stops {
		offset, gap := other.rect.Center().Sub(s.rect.Center()), gapBetween(s.rect, other.rect)
		ahead, aside := offset.Y*direction.Y, gap.X
		if direction.X != 0 {
			ahead, aside = math.Copysign(gap.X, offset.X*direction.X), math.Abs(offset.Y)
		}
		if cost := ahead + sideways*aside; ahead > 1 && cost < least {
			ref, least, found = other.ref, cost, true
		}
	}
	return ref, found
}

// Abbreviates reports whether a column's name is too long to be drawn in full.
func (p *Picture) Abbreviates(ref diagram.Ref) bool { return nameFont.Width(ref.Column) > longestName }

func (p *Picture) isMap() bool { return p.Detail == diagram.Overview || p.Detail == diagram.Folders }

// hub is the node whose outputs have the most readers, or nil if none has any.
func (p *Picture) hub() (hub *diagram.Node) {
	readers, fed := map[*diagram.Node]int{}, map[*diagram.Node]int{}
	for _, e := range p.edges {
		readers[e.From]++
	}
	for _, e := range p.edges {
		if e.To.Form == diagram.Card {
			if fed[e.From] += readers[e.To]; fed[e.From] > fed[hub] {
				hub = e.From
			}
		}
	}
	return hub
}

// Start returns where to begin reading a picture that is too large to take in:
// at the title of the first thing with the worst verdict, or if none is broken or
// changed, at the first card. A map of folders begins at its corner, and an overview at the job that feeds most datasets of others.
func (p *Picture) Start() geom.Rect {
	if p.Detail == diagram.Folders && p.Result.Impact == "" {
		return geom.Rect{W: 1, H: 1}
	}
	if hub := p.hub(); hub != nil && p.Detail == diagram.Overview && p.Result.Impact == "" {
		return p.items[hub].rect
	}
	for _, wanted := range []lineage.Status{lineage.Broken, lineage.Changed, ""} {
		for _, it := range p.outer {
			if it.Status == wanted {
				return it.stop().rect
			}
		}
	}
	return geom.Rect{}
}
