// Package paint is a small display list with two back ends: a rasteriser, for the
// screen and PNG, and an SVG writer. Shapes are in the scene's units.
package paint

import (
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/typeset"
)

// Shape is something to draw.
type Shape interface {
	// Bounds is a rectangle around the shape, not counting the width of its line.
	Bounds() geom.Rect
	raster(*Raster)
	svg(*SVG)
}

// Box is a rectangle with round corners. Its border lies inside it.
type Box struct {
	Rect         geom.Rect
	Radius       float64
	Fill, Border Ink
	// Width is the border's.
	Width  float64
	Dashed bool
}

// Bounds implements Shape.
func (b Box) Bounds() geom.Rect { return b.Rect }

// Disc returns a filled circle.
func Disc(center geom.Point, radius float64, fill Ink) Box {
	return Box{Rect: geom.Span(center, center).Grow(radius), Radius: radius, Fill: fill}
}

// Stroke is a line with round ends.
type Stroke struct {
	Path  geom.Path
	Ink   Ink
	Width float64
	// Dash is the length of its dashes, or zero for a solid line.
	Dash float64
}

// Bounds implements Shape.
func (s Stroke) Bounds() geom.Rect { return s.Path.Bounds() }

// dashes returns the lengths of a dash and of a gap, before the round ends are added.
func (s Stroke) dashes() (on, off float64) { return s.Dash, s.Dash/2 + s.Width + 1 }

// Polygon is a filled convex shape, with its corners in clockwise order.
type Polygon struct {
	Corners []geom.Point
	Fill    Ink
}

// Bounds implements Shape.
func (p Polygon) Bounds() geom.Rect { return geom.Polyline(p.Corners...).Bounds() }

// Text is one line of text.
type Text struct {
	// At is the left end of the line, half way up its capitals.
	At   geom.Point
	Text string
	Font typeset.Font
	Ink  Ink
}

// Bounds implements Shape.
func (t Text) Bounds() geom.Rect {
	return geom.Rect{X: t.At.X, Y: t.At.Y - 0.55*t.Font.Size, W: t.Font.Width(t.Text), H: 1.1 * t.Font.Size}
}

func (t Text) baseline() float64 { return t.At.Y + 0.35*t.Font.Size }

// Caption names a box when the view is too far out to read what is in it. Its
// size does not follow the zoom, and it is left out where it does not fit.
type Caption struct {
	Rect geom.Rect
	Text string
	Ink  Ink
	// Plate, unless None, is painted under it in the box's top left corner, to hide what is there.
	Plate Ink
	// Sign, unless nil, gives a round mark to put before the text.
	Sign func(center geom.Point, radius float64) []Shape
}

// Bounds implements Shape.
func (c Caption) Bounds() geom.Rect { return c.Rect }

// Layer is a list of shapes that can skip those out of view. Shapes that are
// added one after the other tend to be close, so runs of them share a rectangle.
type Layer struct {
	shapes []Shape
	bounds []geom.Rect
	runs   []geom.Rect
}

const runLength = 32

// Add puts shapes on top of the layer.
func (l *Layer) Add(shapes ...Shape) {
	const widestLine = 4
	for _, s := range shapes {
		if len(l.shapes)%runLength == 0 {
			l.runs = append(l.runs, geom.Rect{})
		}
		bounds := s.Bounds().Grow(widestLine)
		l.shapes, l.bounds = append(l.shapes, s), append(l.bounds, bounds)
		l.runs[len(l.runs)-1] = l.runs[len(l.runs)-1].Union(bounds)
	}
}

// Shapes lists the layer from the bottom up.
func (l *Layer) Shapes() []Shape { return l.shapes }
