package paint

import (
	"image"
	"image/color"
	"math"

	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/typeset"
)

// Raster draws anti-aliased shapes on an opaque image. It is made for thin lines
// and small boxes, where a general path filler is several times slower.
type Raster struct {
	Image   *image.RGBA
	Palette *Palette
	// Origin is the point of the scene at the image's 0, 0, and Scale is pixels
	// for each of the scene's units.
	Origin geom.Point
	Scale  float64
	// Density is pixels for each of the screen's points.
	Density float64

	points []geom.Point
	// cover holds the coverage of the stroke being drawn, at the pixels in touched.
	cover   []uint8
	touched []int32
}

// Clear fills the image with the paper's colour.
func (r *Raster) Clear() { r.fill(r.Image.Rect, r.Palette[Paper]) }

// Draw draws shapes.
func (r *Raster) Draw(shapes ...Shape) {
	view := r.Visible().Grow(4)
	for _, s := range shapes {
		if s.Bounds().Grow(1).Overlaps(view) {
			s.raster(r)
		}
	}
}

// DrawLayer draws what is in view of a layer.
func (r *Raster) DrawLayer(l *Layer) {
	view := r.Visible()
	for run, bounds := range l.runs {
		if !bounds.Overlaps(view) {
			continue
		}
		for i := run * runLength; i < min(len(l.shapes), (run+1)*runLength); i++ {
			if l.bounds[i].Overlaps(view) {
				l.shapes[i].raster(r)
			}
		}
	}
}

// Visible is the part of the scene that the image shows.
func (r *Raster) Visible() geom.Rect {
	at := func(p image.Point) geom.Point {
		return geom.Pt(float64(p.X), float64(p.Y)).Mul(1 / r.Scale).Add(r.Origin)
	}
	return geom.Span(at(r.Image.Rect.Min), at(r.Image.Rect.Max))
}

func (r *Raster) toPixels(p geom.Point) geom.Point { return p.Sub(r.Origin).Mul(r.Scale) }

// pixelsIn returns the image's pixels that a rectangle, given in pixels, touches.
func (r *Raster) pixelsIn(area geom.Rect) image.Rectangle {
	return wholePixels(area).Intersect(r.Image.Rect)
}

func wholePixels(area geom.Rect) image.Rectangle {
	return image.Rect(int(math.Floor(area.X)), int(math.Floor(area.Y)), int(math.Ceil(area.Right())), int(math.Ceil(area.Bottom())))
}

func (r *Raster) fill(area image.Rectangle, c color.RGBA) {
	if area = area.Intersect(r.Image.Rect); area.Empty() {
		return
	}
	first := r.Image.Pix[r.Image.PixOffset(area.Min.X, area.Min.Y):][:4*area.Dx()]
	first[0], first[1], first[2], first[3] = c.R, c.G, c.B, c.A
	for done := 4; done < len(first); done *= 2 {
		copy(first[done:], first[:done])
	}
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		copy(r.Image.Pix[r.Image.PixOffset(area.Min.X, y):], first)
	}
}

func (r *Raster) blend(offset int, c color.RGBA, alpha uint8) {
	p := r.Image.Pix[offset : offset+3 : offset+3]
	p[0], p[1], p[2] = mix(p[0], c.R, alpha), mix(p[1], c.G, alpha), mix(p[2], c.B, alpha)
}

// coverage turns how deep a pixel's middle lies inside a shape into its alpha.
func coverage(depth float64) uint8 {
	switch {
	case depth <= -0.5:
		return 0
	case depth >= 0.5:
		return 255
	}
	return uint8((depth + 0.5) * 255)
}

func (p Polygon) raster(r *Raster) {
	r.points = r.points[:0]
	for _, corner := range p.Corners {
		r.points = append(r.points, r.toPixels(corner))
	}
	area := r.pixelsIn(geom.Polyline(r.points...).Bounds().Grow(1))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			depth, a := math.Inf(1), r.points[len(r.points)-1]
			for _, b := range r.points {
				side := b.Sub(a)
				depth = min(depth, (side.X*(float64(y)+0.5-a.Y)-side.Y*(float64(x)+0.5-a.X))/side.Len())
				a = b
			}
			r.blend(r.Image.PixOffset(x, y), r.Palette[p.Fill], coverage(depth))
		}
	}
}

func (t Text) raster(r *Raster) {
	at := r.toPixels(geom.Pt(t.At.X, t.baseline()))
	font, ink := typeset.Font{Size: t.Font.Size * r.Scale, Bold: t.Font.Bold}, r.Palette[t.Ink]
	font.Draw(t.Text, at.X, int(math.Round(at.Y)), func(mask *typeset.Mask, origin image.Point) {
		area := mask.Rect.Add(origin).Intersect(r.Image.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			offset := r.Image.PixOffset(area.Min.X, y)
			for i, alpha := range mask.Pix[mask.PixOffset(area.Min.X-origin.X, y-origin.Y):][:area.Dx()] {
				if alpha != 0 {
					r.blend(offset+4*i, ink, alpha)
				}
			}
		}
	})
}

func (c Caption) raster(r *Raster) {
	const largest, smallest, fewestEms = 12, 8, 4 // sizes in points
	point := r.Density / r.Scale
	room := c.Rect.W - 8*point
	font := typeset.Font{Size: min(largest*point, 0.75*c.Rect.H, room/fewestEms), Bold: true}
	if font.Size < smallest*point {
		return
	}
	indent := 0.0
	if c.Sign != nil {
		indent = 1.3
	}
	ems := indent + font.Width(c.Text)/font.Size
	font.Size = max(smallest*point, min(font.Size, 0.99*room/ems))
	plate := geom.Rect{X: c.Rect.X, Y: c.Rect.Y, W: min(c.Rect.W, ems*font.Size+8*point), H: min(c.Rect.H, 1.6*font.Size)}
	if c.Plate != None {
		Box{Rect: plate.Grow(-point), Fill: c.Plate}.raster(r)
	} else {
		plate.H = c.Rect.H
	}
	at := geom.Pt(plate.X+4*point, plate.Center().Y)
	if c.Sign != nil {
		r.Draw(c.Sign(at.Add(geom.Pt(font.Size/2, 0)), font.Size/2)...)
	}
	at.X += indent * font.Size
	Text{At: at, Text: font.Elide(c.Text, room-indent*font.Size), Font: font, Ink: c.Ink}.raster(r)
}
