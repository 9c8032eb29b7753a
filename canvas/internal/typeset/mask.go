package typeset

import (
	"image"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// Mask is a glyph's coverage. Its bounds count from the glyph's origin.
type Mask = image.Alpha

// Sizes and positions are rounded to this part of a pixel, so that masks can be reused.
const subpixels = 4

type maskKey struct {
	face        *font.Face
	id          font.GID
	size, shift int
}

// Draw hands stamp each glyph of a line whose baseline starts at x, y. Size is in pixels.
func (f Font) Draw(text string, x float64, y int, stamp func(mask *Mask, origin image.Point)) {
	family := f.family()
	family.mutex.Lock()
	defer family.mutex.Unlock()
	for _, g := range family.shape(text).glyphs {
		left := math.Round((x+g.x*f.Size)*subpixels) / subpixels
		whole := math.Floor(left)
		key := maskKey{g.face, g.id, int(math.Round(f.Size * subpixels)), int((left - whole) * subpixels)}
		mask, ok := family.masks[key]
		if !ok {
			if len(family.masks) >= cacheLimit {
				clear(family.masks)
			}
			mask = key.render()
			family.masks[key] = mask
		}
		stamp(mask, image.Pt(int(whole), y+int(math.Round(g.y*f.Size))))
	}
}

func (k maskKey) render() *Mask {
	segments := outline(k.face.GlyphData(k.id))
	scale := float32(k.size) / subpixels / float32(k.face.Upem())
	shift := float32(k.shift) / subpixels
	var bounds image.Rectangle
	for _, s := range segments {
		for _, p := range s.ArgsSlice() {
			x, y := int(p.X*scale+shift), int(-p.Y*scale)
			bounds = bounds.Union(image.Rect(x-1, y-1, x+1, y+1))
		}
	}
	mask := image.NewAlpha(bounds)
	if bounds.Empty() {
		return mask
	}
	r := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for _, s := range segments {
		var x, y [3]float32
		for i, p := range s.ArgsSlice() {
			x[i], y[i] = p.X*scale+shift-float32(bounds.Min.X), -p.Y*scale-float32(bounds.Min.Y)
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			r.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			r.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			r.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	r.ClosePath()
	r.Draw(mask, bounds, image.Opaque, image.Point{})
	// Unhinted strokes thinner than a pixel look washed out; lift the middle tones.
	for i, a := range mask.Pix {
		mask.Pix[i] = a + uint8(int(a)*int(255-a)/640)
	}
	return mask
}

// outline returns a glyph's contours. Coloured glyphs may carry some as a fallback.
func outline(data font.GlyphData) []font.Segment {
	switch data := data.(type) {
	case font.GlyphOutline:
		return data.Segments
	case font.GlyphSVG:
		return data.Outline.Segments
	case font.GlyphBitmap:
		if data.Outline != nil {
			return data.Outline.Segments
		}
	}
	return nil
}
