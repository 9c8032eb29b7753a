package layout

import (
	"math"
	"slices"

	"faultline/canvas/internal/geom"
)

// lead is the level stretch before a box, where an arrowhead goes.
const lead = 7

// extent is the stretch of x that a layer takes.
type extent struct{ left, right float64 }

// route gives each vertex its x, and each edge its path.
func (l *layered) route() Result {
	extents := l.spaceLayers()
	var result Result
	for i, layer := range l.layers {
		for _, v := range layer {
			l.fitInLayer(v, extents[i])
			result.Size = geom.Pt(extents[i].right, max(result.Size.Y, v.y+v.h/2))
		}
	}
	for _, v := range l.boxes {
		result.Nodes = append(result.Nodes, v.rect())
		result.Hints = append(result.Hints, Hint{Y: v.y, Shelf: v.shelf})
	}
	for _, c := range l.courses {
		route := Route{Path: c.path(extents)}
		if c.label != nil {
			route.Label = c.label.rect()
		}
		result.Routes = append(result.Routes, route)
	}
	return result
}

func (v *vertex) rect() geom.Rect { return geom.Rect{X: v.x, Y: v.y - v.h/2, W: v.w, H: v.h} }

func (s *segment) startY() float64 { return s.from.y + s.fromY }
func (s *segment) endY() float64   { return s.to.y + s.toY }

// spaceLayers makes each layer as wide as its widest vertex, and each gap as
// wide as its steepest segment needs.
func (l *layered) spaceLayers() []extent {
	extents := make([]extent, len(l.layers))
	x := 0.0
	for i, layer := range l.layers {
		width, indent := 0.0, 0.0
		var leaving []*segment
		for _, v := range layer {
			width = max(width, v.w)
			leaving = append(leaving, v.out...)
			if v.role == box && v.w > 0 && len(v.in) > 0 {
				indent = lead
			}
		}
		extents[i] = extent{x, x + indent + width}
		for _, v := range layer {
			v.x = x + indent
		}
		x = extents[i].right
		switch {
		case len(layer) == 0:
		case l.Buses && crowded(leaving):
			x += max(l.LayerGap, layBuses(leaving, x))
		default:
			x += max(l.LayerGap, bendRoom(steepest(leaving)))
		}
	}
	return extents
}

// bendRoom is the width in which an S of some height still looks smooth.
func bendRoom(rise float64) float64 { return min(170, 3*math.Sqrt(rise)+rise/7) }

func steepest(segments []*segment) float64 {
	rise := 0.0
	for _, s := range segments {
		rise = max(rise, math.Abs(s.endY()-s.startY()))
	}
	return rise
}

// fitInLayer moves a vertex that is narrower than its layer to the side that its edges are on.
func (l *layered) fitInLayer(v *vertex, layer extent) {
	spare := layer.right - v.x - v.w
	switch {
	case v.role == box && spare <= l.Nodes[v.node].Stretch:
		v.w += spare
	case v.role == label:
		v.x += spare / 2
	case len(v.in) == 0:
		v.x += spare
	}
}

func (c course) path(extents []extent) geom.Path {
	first := c.segments[0]
	start := geom.Pt(first.from.x+first.from.w, first.startY())
	path := geom.Path{geom.Line(start, start)}
	for i, s := range c.segments {
		curves := s.curves(extents[s.from.layer].right, extents[s.to.layer].left)
		if i >= c.backFrom && i < c.backTo {
			slices.Reverse(curves)
			for k := range curves {
				curves[k] = curves[k].Reverse()
			}
		}
		switch {
		case c.backTo > 0 && i == c.backFrom:
			path = uTurn(path, curves[0].A, turnSize/2)
		case c.backTo > 0 && i == c.backTo:
			path = uTurn(path, curves[0].A, -turnSize/2)
		}
		path = append(path.LineTo(curves[0].A), curves...)
	}
	last := c.segments[len(c.segments)-1]
	return path.LineTo(geom.Pt(last.to.x, last.endY()))[1:]
}

// uTurn extends a path by a half circle that bulges sideways and ends at to.
func uTurn(path geom.Path, to geom.Point, bulge float64) geom.Path {
	from := path.End()
	apex := geom.Pt(from.X+bulge, (from.Y+to.Y)/2)
	return append(path, geom.Corner(from, geom.Pt(apex.X, from.Y), apex), geom.Corner(apex, geom.Pt(apex.X, to.Y), to))
}

// curves takes a segment across its gap.
func (s *segment) curves(left, right float64) geom.Path {
	a, b := geom.Pt(left, s.startY()), geom.Pt(right, s.endY())
	if s.channel == 0 || math.Abs(a.Y-b.Y) < 2*busRadius {
		return geom.Path{geom.Ease(a, b)}
	}
	return viaBus(a, b, s.channel)
}
