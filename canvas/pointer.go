package canvas

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/picture"
	"faultline/canvas/scene"
)

var _ interface {
	fyne.Tappable
	fyne.SecondaryTappable
	fyne.Draggable
	fyne.Scrollable
	desktop.Hoverable
	desktop.Cursorable
} = (*Graph)(nil)

// pointer is the state of the mouse.
type pointer struct {
	hovered picture.Hit
	// dragging says that a drag is under way, and steering that it began on the minimap.
	dragging, steering bool
	lastTap            time.Time
	lastTapAt          geom.Point
}

// doubled notes a tap, and reports whether it is the second of two. Fyne could
// tell, but it would then hold back every single tap to see if another follows.
func (p *pointer) doubled(at geom.Point) bool {
	const within, near = 400 * time.Millisecond, 4
	second := time.Since(p.lastTap) < within && at.Sub(p.lastTapAt).Len() < near
	if p.lastTap, p.lastTapAt = time.Now(), at; second {
		p.lastTap = time.Time{}
	}
	return second
}

// onMinimap returns the picture's point that the minimap shows at a point of the widget.
func (g *Graph) onMinimap(at geom.Point) (geom.Point, bool) {
	if g.picture == nil {
		return geom.Point{}, false
	}
	minimap, shown := g.picture.Minimap(g.frame)
	return minimap.ToPicture(at), shown && minimap.Panel.Contains(at)
}

func (g *Graph) steer(to geom.Point) {
	g.look(to, g.frame.Zoom)
	g.pan(geom.Point{})
}

// Tapped implements fyne.Tappable: it selects, or works a control.
func (g *Graph) Tapped(event *fyne.PointEvent) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(g); c != nil {
		c.Focus(g)
	}
	g.showFocus(false)
	at := point(event.Position)
	hit, second := g.hit(at), g.pointer.doubled(at)
	switch to, steering := g.onMinimap(at); {
	case steering:
		g.steer(to)
	case !hit.Toggles.IsZero():
		g.pointer.lastTap = time.Time{}
		g.toggle(hit.Toggles, hit.Ref)
	case second && hit.Ref.IsZero():
		g.Fit()
	case second:
		g.activate(hit.Ref)
	case hit.Blank:
		g.pick(scene.Ref{})
	default:
		g.pick(hit.Ref)
	}
}

// pick selects on the user's behalf.
func (g *Graph) pick(ref scene.Ref) {
	if ref == g.selected {
		return
	}
	g.Select(ref)
	if g.OnSelected != nil {
		g.OnSelected(ref)
	}
}

// activate opens a closed thing, and hands any other to the window.
func (g *Graph) activate(ref scene.Ref) {
	node := g.picture.Home(ref)
	switch {
	case node == nil:
	case ref == node.Opens && !g.picture.IsOpen(ref):
		g.toggle(ref, ref)
	case g.OnActivated != nil:
		g.OnActivated(ref)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (g *Graph) TappedSecondary(event *fyne.PointEvent) {
	g.frame.Tip = nil
	g.raster.Refresh()
	if g.OnMenu != nil {
		g.OnMenu(g.hit(point(event.Position)).Ref, event.AbsolutePosition)
	}
}

// Dragged implements fyne.Draggable: it pans.
func (g *Graph) Dragged(event *fyne.DragEvent) {
	at, by := point(event.Position), geom.Pt(float64(event.Dragged.DX), float64(event.Dragged.DY))
	if !g.pointer.dragging {
		g.pointer.dragging = true
		_, g.pointer.steering = g.onMinimap(at.Sub(by))
	}
	if to, inside := g.onMinimap(at); !g.pointer.steering {
		g.pan(by)
	} else if inside {
		g.steer(to)
	}
}

// DragEnd implements fyne.Draggable.
func (g *Graph) DragEnd() { g.pointer.dragging = false }

// Scrolled implements fyne.Scrollable: the wheel zooms at the pointer, and a sideways swipe pans.
func (g *Graph) Scrolled(event *fyne.ScrollEvent) {
	const rate, fastest = 0.007, 0.5
	dx, dy := float64(event.Scrolled.DX), float64(event.Scrolled.DY)
	if math.Abs(dx) > math.Abs(dy) {
		g.pan(geom.Pt(dx, 0))
		return
	}
	g.zoomAt(point(event.Position), math.Exp(min(fastest, max(-fastest, dy*rate))))
}

// MouseIn implements desktop.Hoverable.
func (g *Graph) MouseIn(event *desktop.MouseEvent) { g.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable: a column under the pointer shows its path.
func (g *Graph) MouseMoved(event *desktop.MouseEvent) {
	if at := point(event.Position); !g.pointer.dragging {
		g.hover(g.hit(at), at)
	}
}

// MouseOut implements desktop.Hoverable.
func (g *Graph) MouseOut() { g.hover(picture.Hit{}, geom.Point{}) }

func (g *Graph) hover(hit picture.Hit, at geom.Point) {
	if hit.Blank {
		hit = picture.Hit{}
	}
	if hit == g.pointer.hovered {
		return
	}
	g.pointer.hovered = hit
	g.frame.Highlight, g.frame.Hovered, g.frame.Tip = g.lit, nil, nil
	switch {
	case hit.Ref.IsZero():
	case hit.Ref.Column != "":
		g.frame.Highlight = g.picture.Highlight(hit.Ref)
		if g.picture.Abbreviates(hit.Ref) {
			g.frame.Tip, g.frame.TipAt = g.picture.Describe(hit.Ref), at
		}
	default:
		g.frame.Hovered = g.picture.Outlines(hit.Ref)
		if hit.Toggles.IsZero() {
			g.frame.Tip, g.frame.TipAt = g.picture.Describe(hit.Ref), g.under(hit.Ref, at)
		}
	}
	// The toolkit reports a dragged file as plain pointer moves, so this is also the hint of where it will go.
	if hit.Ref.Kind == scene.Source && g.picture.Result.Graph.Source(hit.Ref.ID) != nil {
		g.frame.Hovered = g.picture.Outlines(scene.Ref{Kind: scene.Source, ID: hit.Ref.ID})
		if g.frame.Tip != nil && hit.Ref.Column == "" {
			g.frame.Tip = append(g.frame.Tip, "Drop a schema here to apply it to this source")
		}
	}
	g.raster.Refresh()
}

// under moves a tip down from the pointer until it clears the small node that it is about.
func (g *Graph) under(ref scene.Ref, at geom.Point) geom.Point {
	const farthest, gap = 140, 12 // the tip keeps more than this gap of its own
	if rect, ok := g.picture.Locate(ref); ok && rect.H*g.frame.Zoom < farthest {
		at.Y = max(at.Y, g.frame.ToWindow(rect.Max()).Y-gap)
	}
	return at
}

// Cursor implements desktop.Cursorable.
func (g *Graph) Cursor() desktop.Cursor {
	if g.pointer.hovered.Ref.IsZero() {
		return desktop.DefaultCursor
	}
	return desktop.PointerCursor
}
