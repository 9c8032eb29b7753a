package picture

import (
	"image"
	"image/draw"
	"math"

	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
)

// View is a window on a picture.
type View struct {
	// Origin is the picture's point at the top left, and Zoom is points for each of its units.
	Origin geom.Point
	Zoom   float64
	// Size is the window's, in points.
	Size geom.Point
}

// ToPicture converts a point of the window.
func (v View) ToPicture(at geom.Point) geom.Point { return v.Origin.Add(at.Mul(1 / v.Zoom)) }

// Visible is the part of the picture in view.
func (v View) Visible() geom.Rect { return geom.Span(v.Origin, v.ToPicture(v.Size)) }

// Frame is everything that decides one image on the screen.
type Frame struct {
	View
	Dark      bool
	Highlight *Highlight
	// Selected, Hovered and Hits are ringed.
	Selected, Hovered, Hits []geom.Rect
	Legend, Minimap         bool
	// Focused shows that the keyboard is here.
	Focused bool
	// Tip is shown beside TipAt, a point of the window.
	Tip   []string
	TipAt geom.Point
}

// Screen draws frames, and keeps what one can hand to the next.
type Screen struct {
	raster  paint.Raster
	thumb   *image.RGBA
	thumbOf thumbKey
}

type thumbKey struct {
	picture *Picture
	dark    bool
	area    image.Rectangle
}

// The zooms below which detail is left out: it could not be read, and costs the most.
const (
	textZoom  = 0.42
	wiresZoom = 0.12
	boxesZoom = 0.04
)

// Draw fills an image with one frame of a picture, which may be nil.
func (s *Screen) Draw(img *image.RGBA, p *Picture, f Frame) {
	r := &s.raster
	r.Image, r.Palette = img, paint.Theme(f.Dark)
	r.Clear()
	if p == nil || f.Size.X <= 0 || f.Zoom <= 0 {
		return
	}
	r.Density = float64(img.Rect.Dx()) / f.Size.X
	r.Origin, r.Scale = f.Origin, f.Zoom*r.Density
	// Text keeps its look only if a pan moves it by whole pixels.
	r.Origin = geom.Pt(math.Round(r.Origin.X*r.Scale), math.Round(r.Origin.Y*r.Scale)).Mul(1 / r.Scale)
	p.drawLit(r, f)
	ring(r, f.Hits, paint.Amber.Line(), 2.5, f.Zoom)
	ring(r, f.Hovered, paint.Blue.Line(), 1.5, f.Zoom)
	ring(r, f.Selected, paint.Blue.Solid(), 2, f.Zoom)

	r.Origin, r.Scale = geom.Point{}, r.Density
	if len(p.outer) == 0 {
		r.Draw(centred(textAt(f.Size.Mul(0.5), p.emptyText(), titleFont, paint.Muted, f.Size.X)))
		return
	}
	if f.Legend {
		shapes, height := p.legendBar(f.Size)
		top := f.Size.Y - height
		r.Draw(paint.Box{Rect: geom.Rect{Y: top, W: f.Size.X, H: height}, Fill: paint.Paper})
		r.Draw(paint.Box{Rect: geom.Rect{Y: top, W: f.Size.X, H: 1}, Fill: paint.Hairline})
		r.Draw(shapes...)
	}
	if m, shown := p.Minimap(f); shown {
		s.drawMinimap(p, f, m)
	}
	if f.Focused {
		r.Draw(paint.Box{Rect: geom.Span(geom.Point{}, f.Size), Border: paint.Blue.Line(), Width: 1})
	}
	r.Draw(tooltip(f.Tip, f.TipAt, f.Size)...)
}

func (p *Picture) emptyText() string {
	if p.Options.AffectedOnly && len(p.Result.Graph.Pipelines) > 0 {
		return "No pipeline is affected"
	}
	return "No pipelines to show"
}

// layers returns what is drawn at a zoom, from the bottom up.
func (p *Picture) layers(zoom float64) []*paint.Layer {
	switch {
	case zoom >= textZoom:
		return []*paint.Layer{&p.lanes, &p.innerWires, &p.outerWires, &p.modules, &p.boxes, &p.trim, &p.text}
	case zoom >= wiresZoom:
		return []*paint.Layer{&p.lanes, &p.innerWires, &p.outerWires, &p.modules, &p.boxes}
	case zoom >= boxesZoom:
		return []*paint.Layer{&p.blocks, &p.outerWires, &p.modules, &p.boxes}
	}
	return []*paint.Layer{&p.blocks, &p.modules, &p.alerts}
}

func (p *Picture) drawLit(r *paint.Raster, f Frame) {
	bright := r.Palette
	if f.Highlight != nil {
		r.Palette = bright.Faded()
	}
	for _, layer := range p.layers(f.Zoom) {
		r.DrawLayer(layer)
	}
	if f.Zoom >= textZoom {
		r.DrawLayer(&p.chevrons)
	}
	r.Palette = bright
	if h := f.Highlight; h != nil {
		r.DrawLayer(&h.wires)
		r.DrawLayer(&h.bodies)
		if f.Zoom >= textZoom {
			r.DrawLayer(&h.text)
		}
	}
	if f.Zoom < textZoom {
		r.DrawLayer(&p.captions)
	}
}

// ring draws a line round each rectangle, as wide on the screen at any zoom.
func ring(r *paint.Raster, rects []geom.Rect, ink paint.Ink, width, zoom float64) {
	for _, rect := range rects {
		gap := (width + 1) / zoom
		r.Draw(paint.Box{Rect: rect.Grow(gap), Radius: min(boxRadius, rect.H/5) + gap, Border: ink, Width: width / zoom})
	}
}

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
	if !f.Minimap || len(p.outer) == 0 || visible.Contains(p.Bounds.Min()) && visible.Contains(geom.Pt(p.Bounds.Right(), p.Bounds.Bottom())) {
		return Minimap{}, false
	}
	zoom := min(largestW/p.Bounds.W, largestH/p.Bounds.H)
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
		for _, layer := range p.layers(min(m.view.Zoom, boxesZoom)) {
			small.DrawLayer(layer)
		}
	}
	r.Draw(paint.Box{Rect: m.Panel.Grow(3), Radius: boxRadius, Fill: paint.Paper, Border: paint.Border, Width: 1})
	draw.Draw(r.Image, area, s.thumb, image.Point{}, draw.Src)
	onPanel := func(at geom.Point) geom.Point {
		at = at.Sub(m.view.Origin).Mul(m.view.Zoom)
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
