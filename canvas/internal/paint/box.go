package paint

import (
	"image"
	"image/color"
	"math"

	"faultline/canvas/internal/geom"
)

func (b Box) raster(r *Raster) {
	const speck = 3 // pixels: a box smaller than this has no room for corners or a border
	from, to := r.toPixels(b.Rect.Min()), r.toPixels(b.Rect.Max())
	area := geom.Span(from, to)
	if 2*b.Radius < b.Rect.W { // all but circles get crisp sides
		area = geom.Span(geom.Pt(math.Round(from.X), math.Round(from.Y)), geom.Pt(math.Round(to.X), math.Round(to.Y)))
		area.W, area.H = max(1, area.W), max(1, area.H)
		if min(area.W, area.H) < speck {
			r.fill(r.pixelsIn(area), r.Palette[b.speckInk()])
			return
		}
	}
	shape := roundRect{area, min(b.Radius*r.Scale, area.W/2, area.H/2)}
	if shape.radius < 2.1 && b.Fill != None && 2*b.Radius < b.Rect.W && b.Width*r.Scale < 1.5 {
		r.squareBox(wholePixels(area), b)
		return
	}
	if b.Fill != None {
		r.fillRound(shape, r.Palette[b.Fill])
	}
	switch {
	case b.Border == None:
	case b.Dashed:
		b.outline().raster(r)
	default:
		r.frameRound(shape, max(1, math.Round(b.Width*r.Scale)), r.Palette[b.Border])
	}
}

// squareBox is the fast way for the thousands of boxes of a distant view, whose corners would not show.
func (r *Raster) squareBox(area image.Rectangle, b Box) {
	if b.Border != None {
		r.fill(area, r.Palette[b.Border])
		area = area.Inset(1)
	}
	r.fill(area, r.Palette[b.Fill])
}

func (b Box) speckInk() Ink {
	if b.Border != None {
		return b.Border
	}
	return b.Fill
}

// outline is a dashed box's border.
func (b Box) outline() Stroke {
	in := b.Rect.Grow(-b.Width / 2)
	corners := []geom.Point{in.Min(), {X: in.Right(), Y: in.Y}, {X: in.Right(), Y: in.Bottom()}, {X: in.X, Y: in.Bottom()}}
	towards := func(a, c geom.Point) geom.Point { return a.Add(c.Sub(a).Mul(b.Radius / c.Sub(a).Len())) }
	var path geom.Path
	for i, c := range corners {
		next := corners[(i+1)%4]
		path = append(path, geom.Corner(towards(c, corners[(i+3)%4]), c, towards(c, next))).LineTo(towards(next, c))
	}
	return Stroke{Path: path, Ink: b.Border, Width: b.Width, Dash: 3}
}

// roundRect is a box in pixels.
type roundRect struct {
	geom.Rect
	radius float64
}

// depth is how far the middle of a pixel lies inside.
func (s roundRect) depth(x, y int) float64 {
	dx := math.Abs(float64(x)+0.5-s.X-s.W/2) - s.W/2 + s.radius
	dy := math.Abs(float64(y)+0.5-s.Y-s.H/2) - s.H/2 + s.radius
	if dx > 0 && dy > 0 {
		return s.radius - math.Sqrt(dx*dx+dy*dy)
	}
	return s.radius - max(dx, dy)
}

// corners calls visit for each pixel within reach of a corner, and returns the
// box's pixels and those between the corners.
func (r *Raster) corners(s roundRect, reach float64, visit func(x, y int)) (outer, inner image.Rectangle) {
	outer = wholePixels(s.Rect)
	inner = outer.Inset(int(math.Ceil(reach)))
	for _, rows := range [2][2]int{{outer.Min.Y, inner.Min.Y}, {inner.Max.Y, outer.Max.Y}} {
		for _, columns := range [2][2]int{{outer.Min.X, inner.Min.X}, {inner.Max.X, outer.Max.X}} {
			corner := image.Rect(columns[0], rows[0], columns[1], rows[1]).Intersect(r.Image.Rect)
			for y := corner.Min.Y; y < corner.Max.Y; y++ {
				for x := corner.Min.X; x < corner.Max.X; x++ {
					visit(x, y)
				}
			}
		}
	}
	return outer, inner
}

func (r *Raster) fillRound(s roundRect, c color.RGBA) {
	outer, inner := r.corners(s, s.radius+1, func(x, y int) {
		r.blend(r.Image.PixOffset(x, y), c, coverage(s.depth(x, y)))
	})
	r.fill(image.Rect(inner.Min.X, outer.Min.Y, inner.Max.X, inner.Min.Y), c)
	r.fill(image.Rect(outer.Min.X, inner.Min.Y, outer.Max.X, inner.Max.Y), c)
	r.fill(image.Rect(inner.Min.X, inner.Max.Y, inner.Max.X, outer.Max.Y), c)
}

func (r *Raster) frameRound(s roundRect, width float64, c color.RGBA) {
	outer, inner := r.corners(s, max(s.radius+1, width), func(x, y int) {
		depth := s.depth(x, y)
		r.blend(r.Image.PixOffset(x, y), c, coverage(depth)-coverage(depth-width))
	})
	w := int(width)
	r.fill(image.Rect(inner.Min.X, outer.Min.Y, inner.Max.X, outer.Min.Y+w), c)
	r.fill(image.Rect(inner.Min.X, outer.Max.Y-w, inner.Max.X, outer.Max.Y), c)
	r.fill(image.Rect(outer.Min.X, inner.Min.Y, outer.Min.X+w, inner.Max.Y), c)
	r.fill(image.Rect(outer.Max.X-w, inner.Min.Y, outer.Max.X, inner.Max.Y), c)
}
