package geom

import "math"

// Curve is a cubic Bézier from A to B that stays inside the rectangle of its ends
// and control points.
type Curve struct{ A, C1, C2, B Point }

// Line returns the straight curve from a to b.
func Line(a, b Point) Curve { return Curve{a, a, b, b} }

// Ease returns an S that leaves a and enters b level.
func Ease(a, b Point) Curve {
	if math.Abs(a.Y-b.Y) < 1e-6 {
		return Line(a, b)
	}
	mid := (a.X + b.X) / 2
	return Curve{a, Point{mid, a.Y}, Point{mid, b.Y}, b}
}

// Corner returns a quarter turn from a to b that cuts the corner at via.
func Corner(a, via, b Point) Curve {
	const circle = 0.5523 // how far the control points of a circular arc reach
	return Curve{a, a.Add(via.Sub(a).Mul(circle)), b.Add(via.Sub(b).Mul(circle)), b}
}

// Straight reports whether the curve was made by Line.
func (c Curve) Straight() bool { return c.A == c.C1 && c.B == c.C2 }

// Reverse returns the curve run from B to A.
func (c Curve) Reverse() Curve { return Curve{c.B, c.C2, c.C1, c.A} }

// Move returns the curve moved by d.
func (c Curve) Move(d Point) Curve { return Curve{c.A.Add(d), c.C1.Add(d), c.C2.Add(d), c.B.Add(d)} }

// Bounds returns a rectangle around the curve.
func (c Curve) Bounds() Rect {
	return Span(
		Point{min(c.A.X, c.C1.X, c.C2.X, c.B.X), min(c.A.Y, c.C1.Y, c.C2.Y, c.B.Y)},
		Point{max(c.A.X, c.C1.X, c.C2.X, c.B.X), max(c.A.Y, c.C1.Y, c.C2.Y, c.B.Y)})
}

// At returns the point at t, from 0 to 1.
func (c Curve) At(t float64) Point {
	u := 1 - t
	return c.A.Mul(u * u * u).Add(c.C1.Mul(3 * u * u * t)).Add(c.C2.Mul(3 * u * t * t)).Add(c.B.Mul(t * t * t))
}

// Path is a run of curves, each starting where the last one ends.
type Path []Curve

// Polyline returns the path through some points.
func Polyline(points ...Point) Path {
	var path Path
	for i := 1; i < len(points); i++ {
		path = append(path, Line(points[i-1], points[i]))
	}
	return path
}

// End is where a path that is not empty stops.
func (p Path) End() Point { return p[len(p)-1].B }

// LineTo extends a path that is not empty, unless it already ends at b.
func (p Path) LineTo(b Point) Path {
	if p.End().Sub(b).Len() < 1e-6 {
		return p
	}
	return append(p, Line(p.End(), b))
}

// Move returns a copy of the path moved by d.
func (p Path) Move(d Point) Path {
	moved := make(Path, len(p))
	for i, c := range p {
		moved[i] = c.Move(d)
	}
	return moved
}

// Bounds returns a rectangle around the path.
func (p Path) Bounds() Rect {
	var bounds Rect
	for _, c := range p {
		bounds = bounds.Union(c.Bounds())
	}
	return bounds
}

// Flatten appends points along the path, close enough that straight lines between
// them look smooth when magnified by scale.
func (p Path) Flatten(points []Point, scale float64) []Point {
	for i, c := range p {
		if i == 0 {
			points = append(points, c.A)
		}
		if !c.Straight() {
			steps := min(64, 1+int(1.5*math.Sqrt(c.B.Sub(c.A).Len()*scale)))
			for k := 1; k < steps; k++ {
				points = append(points, c.At(float64(k)/float64(steps)))
			}
		}
		points = append(points, c.B)
	}
	return points
}
