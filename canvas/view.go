package canvas

import (
	"fyne.io/fyne/v2"

	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/picture"
	"faultline/canvas/scene"
)

const (
	margin = 14 // points around a fitted picture
	// A fitted picture is not blown up beyond largestFit, nor shown at first below smallestStart.
	largestFit    = 1.25
	smallestStart = 0.45
	readableZoom  = 0.85
	largestZoom   = 6
)

// Resize implements fyne.Widget. A view that the user has not moved stays fitted.
// With a selection it holds still instead, since selecting may open a pane beside it.
func (g *Graph) Resize(size fyne.Size) {
	before, selection := g.frame.Size, g.frame.Selected
	wasInView := len(selection) > 0 && selection[0].Overlaps(g.frame.Visible())
	g.frame.Size = geom.Pt(float64(size.Width), float64(size.Height))
	switch automatic := g.automatic; {
	case g.frame.Size == before:
	case wasInView:
		g.scrollTo(selection[0])
		g.automatic = automatic
	case automatic:
		g.frameStart()
	}
	g.BaseWidget.Resize(size)
}

// room is the part of the widget that a picture may fill.
func (g *Graph) room() geom.Rect {
	room := g.picture.Clear(g.frame).Grow(-margin)
	room.W, room.H = max(1, room.W), max(1, room.H)
	return room
}

func (g *Graph) fitZoom() float64 {
	room, bounds := g.room(), g.picture.Bounds
	return min(largestFit, room.W/max(1, bounds.W), room.H/max(1, bounds.H))
}

// look puts a point of the picture in the middle.
func (g *Graph) look(at geom.Point, zoom float64) {
	g.frame.Zoom, g.frame.Origin = zoom, at.Sub(g.room().Center().Mul(1/zoom))
	g.MouseOut() // what was under the pointer has moved away
	g.raster.Refresh()
}

// frameStart shows the whole picture if that can be read, and otherwise where to start reading.
func (g *Graph) frameStart() {
	if g.picture == nil {
		return
	}
	if zoom := g.fitZoom(); zoom >= smallestStart {
		g.look(g.picture.Bounds.Center(), zoom)
		return
	}
	zoom := min(1, max(0.72, g.room().W/max(1, g.picture.Bounds.W)))
	g.look(g.withinBounds(g.picture.Start().Center(), zoom), zoom)
}

// withinBounds moves a point to look at so that the view shows little but picture.
func (g *Graph) withinBounds(at geom.Point, zoom float64) geom.Point {
	bounds, room := g.picture.Bounds, g.room()
	clamp := func(x, middle, spare float64) float64 {
		return min(max(x, middle-max(0, spare)/2), middle+max(0, spare)/2)
	}
	return geom.Pt(clamp(at.X, bounds.Center().X, bounds.W-room.W/zoom), clamp(at.Y, bounds.Center().Y, bounds.H-room.H/zoom))
}

// Fit shows the whole scene.
func (g *Graph) Fit() {
	if g.picture != nil {
		zoom := g.fitZoom()
		g.automatic = zoom >= smallestStart
		g.look(g.picture.Bounds.Center(), zoom)
	}
}

// Zoom magnifies the view about its middle, or with a factor below 1 shrinks it.
func (g *Graph) Zoom(factor float64) { g.zoomAt(g.frame.Size.Mul(0.5), factor) }

// zoomAt keeps the picture still under a point of the widget.
func (g *Graph) zoomAt(at geom.Point, factor float64) {
	if g.picture == nil || !(factor > 0) {
		return
	}
	fixed := g.frame.ToPicture(at)
	g.frame.Zoom = min(largestZoom, max(min(0.2, g.fitZoom()/2), g.frame.Zoom*factor))
	g.frame.Origin = fixed.Sub(at.Mul(1 / g.frame.Zoom))
	g.pan(geom.Point{})
}

// pan moves the picture by some points, but never wholly out of sight.
func (g *Graph) pan(by geom.Point) {
	const kept = 48 // points
	if g.picture == nil {
		return
	}
	origin, bounds := g.frame.Origin.Sub(by.Mul(1/g.frame.Zoom)), g.picture.Bounds
	visible, keep := g.frame.Visible(), kept/g.frame.Zoom
	g.frame.Origin = geom.Pt(
		min(max(origin.X, bounds.X+keep-visible.W), bounds.Right()-keep),
		min(max(origin.Y, bounds.Y+keep-visible.H), bounds.Bottom()-keep))
	g.automatic, g.frame.Tip = false, nil
	g.raster.Refresh()
}

// centre brings a rectangle to the middle, large enough to read.
func (g *Graph) centre(rect geom.Rect) {
	const legible = 0.6 // as far as it zooms out to show all of something large
	room := g.room()
	zoom := min(max(g.frame.Zoom, readableZoom), max(legible, min(room.W/rect.W, room.H/rect.H)))
	// Of something larger than the view, show the corner that has its title.
	rect.W, rect.H = min(rect.W, room.W/zoom), min(rect.H, room.H/zoom)
	g.automatic = false
	g.look(rect.Center(), zoom)
}

func (g *Graph) inView(rect geom.Rect) bool {
	area := g.picture.Clear(g.frame)
	return geom.Span(g.frame.Origin, g.frame.ToPicture(area.Max())).Encloses(rect)
}

// scrollTo pans just far enough to show a rectangle, or its top left part.
func (g *Graph) scrollTo(rect geom.Rect) {
	if g.inView(rect) {
		return
	}
	room := g.room()
	rect = geom.Span(g.frame.ToWindow(rect.Min()), g.frame.ToWindow(rect.Max()))
	g.pan(geom.Pt(max(room.X-rect.X, min(0, room.Right()-rect.Right())), max(room.Y-rect.Y, min(0, room.Bottom()-rect.Bottom()))))
}

// follow moves the view along with the things in it, from the last picture to this one.
func (g *Graph) follow(previous *picture.Picture, toggled scene.Ref) {
	visible, anchors := g.frame.Visible(), []scene.Ref{toggled}
	if rect, ok := previous.Locate(g.selected); ok && rect.Overlaps(visible) && g.selected.Kind != scene.Source {
		anchors = append(anchors, g.selected)
	}
	g.frame.Origin = g.frame.Origin.Add(g.picture.Shift(previous, visible.Center(), anchors...))
	switch rect, opened := g.picture.Locate(toggled); {
	case g.automatic && !g.inView(g.picture.Bounds) && g.fitZoom() >= min(readableZoom, 0.85*g.frame.Zoom):
		g.look(g.picture.Bounds.Center(), g.fitZoom())
	case opened && rect.H*g.frame.Zoom < g.room().H:
		g.scrollTo(rect)
	case g.automatic && g.selected.IsZero() && toggled.IsZero() && !g.picture.Start().Overlaps(g.frame.Visible()):
		g.frameStart() // A change has broken something out of sight.
	case !g.picture.Bounds.Overlaps(g.frame.Visible()):
		g.frameStart()
	}
}
