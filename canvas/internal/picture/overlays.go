package picture

import (
	"image"
	"image/draw"
	"math"

	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
)

const overlayMargin = 12

func (p *Picture) legendBar(size geom.Point) (shapes []paint.Shape, height float64) {
	const inset = 4
	width := size.X - 2*overlayMargin
	_, height = p.legend(geom.Point{}, width)
	shapes, _ = p.legend(geom.Pt(overlayMargin, size.Y-height-inset), width)
	return shapes, height + 2*inset
}

// Clear returns the part of a frame's window that the legend leaves free.
func (p *Picture) Clear(f Frame) geom.Rect {
	area := geom.Span(geom.Point{}, f.Size)
	if f.Legend {
		_, height := p.legendBar(f.Size)
		area.H = max(1, area.H-height)
	}
	return area
}

// Minimap is a small copy of the whole picture, in a corner of the window.
type Minimap struct {
	Panel geom.Rect
	view  View
}

// ToPicture returns the picture's point that is shown at a point of the window.
func (m Minimap) ToPicture(at geom.Point) geom.Point { return m.view.ToPicture(at.Sub(m.Panel.Min())) }

// Minimap returns a frame's minimap. It shows only when some of the picture is out of view.
func (p *Picture) Minimap(f Frame) (m Minimap, shown bool) {
	const largestW, largestH, smallest, inset = 160, 130, 48, 6
	visible, area := f.Visible().Grow(1), p.Clear(f)
	if !f.Minimap || len(p.outer) == 0 || visible.Encloses(p.Bounds) {
		return Minimap{}, false
	}
	zoom := min(min(largestW, area.W/5)/p.Bounds.W, min(largestH, area.H/4)/p.Bounds.H)
	size := geom.Pt(math.Ceil(max(smallest, p.Bounds.W*zoom))+2*inset, math.Ceil(max(smallest, p.Bounds.H*zoom))+2*inset)
	m.Panel = geom.Rect{X: area.Right() - overlayMargin - size.X, Y: area.Bottom() - overlayMargin - size.Y, W: size.X, H: size.Y}
	m.view = View{Origin: p.Bounds.Center().Sub(size.Mul(0.5 / zoom)), Zoom: zoom, Size: size}
	return m, area.W > 2*size.X && area.H > 2*size.Y
}

func (s *Screen) drawMinimap(p *Picture, f Frame, m Minimap) {
	r := &s.raster
	pixels := func(x float64) int { return int(math.Round(x * r.Density)) }
	area := image.Rect(pixels(m.Panel.X), pixels(m.Panel.Y), pixels(m.Panel.Right()), pixels(m.Panel.Bottom()))
	if key := (thumbKey{p, f.Dark, area}); key != s.thumbOf {
		s.thumb, s.thumbOf = image.NewRGBA(image.Rectangle{Max: area.Size()}), key
		small := paint.Raster{Image: s.thumb, Palette: r.Palette, Origin: m.view.Origin, Scale: m.view.Zoom * r.Density, Density: r.Density / 2}
		small.Clear()
		for _, layer := range []*paint.Layer{&p.blocks, &p.modules, &p.alerts} {
			small.DrawLayer(layer)
		}
	}
	r.Draw(paint.Box{Rect: m.Panel.Grow(3), Radius: boxRadius, Fill: paint.Paper, Border: paint.Border, Width: 1})
	draw.Draw(r.Image, area, s.thumb, image.Point{}, draw.Src)
	onPanel := func(at geom.Point) geom.Point {
		at = m.view.ToWindow(at)
		return m.Panel.Min().Add(geom.Pt(min(max(at.X, 1), m.Panel.W-1), min(max(at.Y, 1), m.Panel.H-1)))
	}
	window := geom.Span(onPanel(f.Origin), onPanel(f.ToPicture(f.Size))).Grow(1.5)
	r.Draw(paint.Box{Rect: window, Radius: 2, Border: paint.Blue.Solid(), Width: 1.4})
}

// tooltip is a panel of text near a point, inside a window.
func tooltip(lines []string, near, window geom.Point) []paint.Shape {
	const lineHeight, inset = 16, 8
	if len(lines) == 0 {
		return nil
	}
	room := window.X - 4*inset
	r := geom.Rect{W: max(widest(titleFont, lines[:1], room), widest(nameFont, lines[1:], room)) + 2*inset, H: float64(len(lines))*lineHeight + 12}
	r.X, r.Y = max(0, min(near.X+12, window.X-r.W-inset)), near.Y+20
	if r.Bottom() > window.Y {
		r.Y = max(0, near.Y-r.H-12)
	}
	shapes := []paint.Shape{paint.Box{Rect: r, Radius: boxRadius, Fill: paint.Surface, Border: paint.Border, Width: 1}}
	font, ink := titleFont, paint.Strong
	for i, line := range lines {
		shapes = append(shapes, textAt(geom.Pt(r.X+inset, r.Y+6+(float64(i)+0.5)*lineHeight), line, font, ink, room))
		font, ink = nameFont, paint.Muted
	}
	return shapes
}
