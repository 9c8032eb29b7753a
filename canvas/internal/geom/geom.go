// Package geom is the plane geometry that layout and drawing share. Y grows downwards.
package geom

import "math"

// Point is a place, or the distance between two.
type Point struct{ X, Y float64 }

// Pt is short for Point{x, y}.
func Pt(x, y float64) Point { return Point{x, y} }

// Add returns p moved by q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns the way from q to p.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Mul returns p scaled about the origin.
func (p Point) Mul(k float64) Point { return Point{p.X * k, p.Y * k} }

// Len is the distance from the origin.
func (p Point) Len() float64 { return math.Sqrt(p.X*p.X + p.Y*p.Y) }

// Rect is an upright rectangle, given by its top left corner and its size.
type Rect struct{ X, Y, W, H float64 }

// Span returns the rectangle that has a and b as opposite corners.
func Span(a, b Point) Rect {
	return Rect{min(a.X, b.X), min(a.Y, b.Y), math.Abs(a.X - b.X), math.Abs(a.Y - b.Y)}
}

// Min is the top left corner.
func (r Rect) Min() Point { return Point{r.X, r.Y} }

// Max is the bottom right corner.
func (r Rect) Max() Point { return Point{r.Right(), r.Bottom()} }

// Right is the x of the right side.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom is the y of the lower side.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Center is the middle.
func (r Rect) Center() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Move returns r moved by d.
func (r Rect) Move(d Point) Rect { return Rect{r.X + d.X, r.Y + d.Y, r.W, r.H} }

// Grow returns r with a margin of d on every side.
func (r Rect) Grow(d float64) Rect { return Rect{r.X - d, r.Y - d, r.W + 2*d, r.H + 2*d} }

// Contains reports whether p lies in r or on its border.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X <= r.Right() && p.Y >= r.Y && p.Y <= r.Bottom()
}

// Encloses reports whether all of s lies in r.
func (r Rect) Encloses(s Rect) bool { return r.Contains(s.Min()) && r.Contains(s.Max()) }

// Overlaps reports whether two rectangles share more than a border.
func (r Rect) Overlaps(s Rect) bool {
	return r.X < s.Right() && s.X < r.Right() && r.Y < s.Bottom() && s.Y < r.Bottom()
}

// Union returns the least rectangle around both. The zero Rect adds nothing.
func (r Rect) Union(s Rect) Rect {
	switch {
	case r == Rect{}:
		return s
	case s == Rect{}:
		return r
	}
	return Span(Point{min(r.X, s.X), min(r.Y, s.Y)}, Point{max(r.Right(), s.Right()), max(r.Bottom(), s.Bottom())})
}
