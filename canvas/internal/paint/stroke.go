package paint

import (
	"image"
	"image/color"
	"math"

	"faultline/canvas/internal/geom"
)

// A stroke's pieces are gathered as coverage and blended once, so that their joints do not show.
func (s Stroke) raster(r *Raster) {
	const thinnest, shortestDash = 0.6, 1.5 // pixels
	if size := len(r.Image.Pix) / 4; len(r.cover) < size {
		r.cover = make([]uint8, size)
	}
	r.points = s.Path.Flatten(r.points[:0], r.Scale)
	half := max(thinnest*r.Density, s.Width*r.Scale) / 2
	on, off := s.dashes()
	run := 0.0
	for i := 1; i < len(r.points); i++ {
		a, b := r.toPixels(r.points[i-1]), r.toPixels(r.points[i])
		if s.Dash > 0 && (on+off)*r.Scale >= 2*shortestDash {
			run = r.coverDashed(a, b, half, on*r.Scale, off*r.Scale, run)
		} else if s.Width*r.Scale < thinnest*r.Density && half <= 0.5 {
			r.hairline(a, b, 2*half, r.Palette[s.Ink])
		} else {
			r.coverPiece(a, b, half)
		}
	}
	ink := r.Palette[s.Ink]
	for _, i := range r.touched {
		r.blend(4*int(i), ink, r.cover[i])
		r.cover[i] = 0
	}
	r.touched = r.touched[:0]
}

// hairline is the fast way for the wires of a distant view. It shares a width of
// at most one pixel between the two pixels that the line runs between.
func (r *Raster) hairline(a, b geom.Point, width float64, ink color.RGBA) {
	area, along, across := r.Image.Rect, 4, r.Image.Stride
	if math.Abs(b.Y-a.Y) > math.Abs(b.X-a.X) {
		a, b, along, across = geom.Pt(a.Y, a.X), geom.Pt(b.Y, b.X), across, along
		area = image.Rect(area.Min.Y, area.Min.X, area.Max.Y, area.Max.X)
	}
	if a.X > b.X {
		a, b = b, a
	}
	slope := (b.Y - a.Y) / (b.X - a.X)
	for x, end := max(area.Min.X, int(math.Round(a.X))), min(area.Max.X, int(math.Round(b.X))); x < end; x++ {
		y := a.Y + (float64(x)+0.5-a.X)*slope + 0.5
		row := int(math.Floor(y))
		share, at := y-float64(row), (x-area.Min.X)*along+(row-area.Min.Y)*across
		if row > area.Min.Y && row <= area.Max.Y {
			r.blend(at-across, ink, uint8((1-share)*width*255))
		}
		if row >= area.Min.Y && row < area.Max.Y {
			r.blend(at, ink, uint8(share*width*255))
		}
	}
}

// coverDashed covers the dashes of a piece that starts run pixels into its
// stroke, and returns where the next piece starts.
func (r *Raster) coverDashed(a, b geom.Point, half, on, off, run float64) float64 {
	length := b.Sub(a).Len()
	at := func(distance float64) geom.Point { return a.Add(b.Sub(a).Mul(min(1, max(0, distance/length)))) }
	for start := -math.Mod(run, on+off); start < length && length > 0; start += on + off {
		if start+on > 0 {
			r.coverPiece(at(start), at(start+on), half)
		}
	}
	return run + length
}

// coverPiece covers the pixels within half a width of the line from a to b.
func (r *Raster) coverPiece(a, b geom.Point, half float64) {
	reach := half + 0.5
	area := r.pixelsIn(geom.Span(a, b).Grow(half))
	d := b.Sub(a)
	inverse := 1 / (d.X*d.X + d.Y*d.Y + 1e-12)
	slanted := math.Abs(d.Y) > 1 && area.Dx() > 4
	var slope, spread float64
	if slanted {
		slope, spread = d.X/d.Y, reach*d.Len()/math.Abs(d.Y)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		py := float64(y) + 0.5 - a.Y
		left, right := area.Min.X, area.Max.X
		if slanted {
			middle := a.X + py*slope
			left, right = max(left, int(middle-spread)), min(right, int(middle+spread)+1)
		}
		row := r.Image.PixOffset(0, y) / 4
		for x := left; x < right; x++ {
			px := float64(x) + 0.5 - a.X
			t := (px*d.X + py*d.Y) * inverse
			if t < 0 {
				t = 0
			} else if t > 1 {
				t = 1
			}
			dx, dy := px-t*d.X, py-t*d.Y
			alpha := coverage(half - math.Sqrt(dx*dx+dy*dy))
			if old := r.cover[row+x]; alpha > old {
				if old == 0 {
					r.touched = append(r.touched, int32(row+x))
				}
				r.cover[row+x] = alpha
			}
		}
	}
}
