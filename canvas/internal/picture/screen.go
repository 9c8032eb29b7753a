package picture

import (
	"image"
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

// ToWindow converts a point of the picture.
func (v View) ToWindow(at geom.Point) geom.Point { return at.Sub(v.Origin).Mul(v.Zoom) }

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

// textZoom is the least zoom at which text can be read. Below it, captions name the larger things.
const textZoom = 0.42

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

// fullDetail lists the layers from the bottom up.
func (p *Picture) fullDetail() []*paint.Layer {
	return []*paint.Layer{&p.lanes, &p.innerWires, &p.outerWires, &p.modules, &p.boxes, &p.trim, &p.text}
}

// layers returns what a view shows. Far out, a kind of shape is left out when there
// would be so many that they only blur, and that bounds the cost of a frame. It goes
// by the picture's mean density, so nothing comes and goes during a pan.
func (p *Picture) layers(v View) []*paint.Layer {
	const mostWires, mostBoxes, smallestBoxes = 900, 1000, 0.07
	if v.Zoom >= textZoom {
		return p.fullDetail()
	}
	inView := func(l *paint.Layer) float64 { return p.expected(l, v) }
	outerWires, boxes := inView(&p.outerWires) <= mostWires, v.Zoom >= smallestBoxes && inView(&p.boxes) <= mostBoxes
	switch {
	case boxes && inView(&p.outerWires)+inView(&p.innerWires) <= mostWires:
		return []*paint.Layer{&p.lanes, &p.innerWires, &p.outerWires, &p.modules, &p.boxes}
	case boxes:
		return []*paint.Layer{&p.lanes, &p.modules, &p.boxes}
	case outerWires:
		return []*paint.Layer{&p.blocks, &p.outerWires, &p.modules, &p.alerts}
	}
	return []*paint.Layer{&p.blocks, &p.modules, &p.alerts}
}

// expected is how many of a layer's shapes a view would show if they were spread evenly.
func (p *Picture) expected(l *paint.Layer, v View) float64 {
	visible := v.Visible()
	return float64(len(l.Shapes())) * min(1, visible.W/p.Bounds.W) * min(1, visible.H/p.Bounds.H)
}

func (p *Picture) drawLit(r *paint.Raster, f Frame) {
	bright := r.Palette
	if f.Highlight != nil {
		r.Palette = bright.Faded()
	}
	for _, layer := range p.layers(f.View) {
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
	const mostCaptions = 260
	for _, layer := range []*paint.Layer{&p.captions, &p.alertCaptions} {
		if f.Zoom < textZoom && p.expected(layer, f.View) <= mostCaptions {
			r.DrawLayer(layer)
		}
	}
}

// ring draws a line round each rectangle, as wide on the screen at any zoom.
func ring(r *paint.Raster, rects []geom.Rect, ink paint.Ink, width, zoom float64) {
	for _, rect := range rects {
		gap := (width + 1) / zoom
		r.Draw(paint.Box{Rect: rect.Grow(gap), Radius: min(boxRadius, rect.H/5) + gap, Border: ink, Width: width / zoom})
	}
}
