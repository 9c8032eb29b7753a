package layout

import (
	"math"
	"slices"

	"faultline/canvas/internal/geom"
)

// Wrap sets a long, flat layout in rows of about some width, as text is set in lines. It breaks only
// where a few edges cross, and leads those back to the left between the rows.
func Wrap(g Graph, r *Result, width float64) {
	const flat = 1.6 // widths to a height
	row := make([]int, len(g.Nodes))
	for i := range row {
		row[i] = i
	}
	for len(row) > 1 {
		bounds := boundsOf(r, row)
		if bounds.Right() < 1.2*width || bounds.Right() < flat*r.Size.Y {
			return
		}
		wanted, cut := bounds.Right()/math.Ceil(bounds.Right()/width), 0.0
		for _, n := range row {
			if x := r.Nodes[n].X; math.Abs(x-wanted) < math.Abs(cut-wanted) && x < 0.8*bounds.Right() && canBreak(g, r, row, x) {
				cut = x
			}
		}
		if cut < width/3 {
			return
		}
		row = breakAt(g, r, row, cut)
		trim(r)
	}
}

func boundsOf(r *Result, nodes []int) (bounds geom.Rect) {
	for _, n := range nodes {
		bounds = bounds.Union(r.Nodes[n])
	}
	return bounds
}

// canBreak reports whether no node of a row lies across x, and the edges that do come from few ports and have a free way out and in.
func canBreak(g Graph, r *Result, row []int, x float64) bool {
	const mostPorts = 3
	blocked := func(y, from, to float64) bool {
		return slices.ContainsFunc(row, func(n int) bool { return r.Nodes[n].Overlaps(geom.Rect{X: from + 1, Y: y - 2, W: to - from - 2, H: 4}) })
	}
	if slices.ContainsFunc(row, func(n int) bool { return r.Nodes[n].X < x && r.Nodes[n].Right() > x }) {
		return false
	}
	ports := map[geom.Point]bool{}
	for i, e := range g.Edges {
		start, end := r.Routes[i].Path[0].A, r.Routes[i].Path.End()
		switch leaves, arrives := r.Nodes[e.From].X < x, r.Nodes[e.To].X >= x; {
		case !slices.Contains(row, e.To):
		case !slices.Contains(row, e.From) && arrives, !leaves && !arrives:
			return false
		case leaves && arrives:
			if ports[start] = true; blocked(start.Y, start.X, x) || end.X > x+2 && blocked(end.Y, x, end.X) {
				return false
			}
		}
	}
	return len(ports) <= mostPorts
}

// breakAt moves the part of a row that lies beyond x to a new row below, and returns that.
func breakAt(g Graph, r *Result, row []int, x float64) []int {
	const indent, gap = 56, 22
	next := slices.DeleteFunc(slices.Clone(row), func(n int) bool { return r.Nodes[n].X < x })
	stays := slices.DeleteFunc(slices.Clone(row), func(n int) bool { return r.Nodes[n].X >= x })
	above, below := boundsOf(r, stays), boundsOf(r, next)
	var ports []geom.Point
	for i, e := range g.Edges {
		switch path := r.Routes[i].Path; {
		case slices.Contains(stays, e.To):
			above = above.Union(path.Bounds())
		case slices.Contains(next, e.From):
			below = below.Union(path.Bounds())
		case slices.Contains(next, e.To) && !slices.Contains(ports, path[0].A):
			ports = append(ports, path[0].A)
		}
	}
	shift := geom.Pt(indent-x, above.Bottom()+2*gap+float64(len(ports)-1)*busPitch-below.Y)
	for _, n := range next {
		r.Nodes[n] = r.Nodes[n].Move(shift)
	}
	for i, e := range g.Edges {
		switch path := &r.Routes[i].Path; {
		case slices.Contains(next, e.From):
			*path = path.Move(shift)
		case slices.Contains(next, e.To):
			start, end, aside := (*path)[0].A, path.End().Add(shift), float64(slices.Index(ports, (*path)[0].A))*busPitch
			right, channel := above.Right()+2*busRadius+aside, above.Bottom()+gap+aside
			*path = rounded(start, geom.Pt(right, start.Y), geom.Pt(right, channel), geom.Pt(aside+2, channel), geom.Pt(aside+2, end.Y), end)
		}
	}
	return next
}

// trim takes away the room above everything, and measures what is left.
func trim(r *Result) {
	var all geom.Rect
	for _, node := range r.Nodes {
		all = all.Union(node)
	}
	for _, route := range r.Routes {
		all = all.Union(route.Path.Bounds())
	}
	up := geom.Pt(0, -all.Y)
	for i := range r.Nodes {
		r.Nodes[i] = r.Nodes[i].Move(up)
	}
	for i := range r.Routes {
		r.Routes[i].Path = r.Routes[i].Path.Move(up)
	}
	r.Size = all.Max().Add(up)
}

// rounded is the path through some points, with its right angles cut.
func rounded(points ...geom.Point) geom.Path {
	towards := func(from, to geom.Point) geom.Point {
		return from.Add(to.Sub(from).Mul(busRadius / to.Sub(from).Len()))
	}
	var path geom.Path
	at := points[0]
	for i := 1; i < len(points)-1; i++ {
		corner := geom.Corner(towards(points[i], points[i-1]), points[i], towards(points[i], points[i+1]))
		path, at = append(path, geom.Line(at, corner.A), corner), corner.B
	}
	return append(path, geom.Line(at, points[len(points)-1]))
}
