// Package canvas is the Fyne widget that shows a project's lineage: pan, zoom and pick.
package canvas

import (
	"image"
	"maps"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"faultline/analysis"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/picture"
	"faultline/canvas/scene"
)

// Graph shows a project's lineage. Call its methods on the UI thread. They never
// fire its callbacks; only the user does.
type Graph struct {
	widget.BaseWidget

	// OnSelected is told what the user picked; the zero Ref clears the selection.
	OnSelected func(scene.Ref)
	// OnActivated is told of a double click or Enter on something that does not open.
	OnActivated func(scene.Ref)
	// OnMenu is told of a right click, with its position in the window.
	OnMenu func(scene.Ref, fyne.Position)
	// OnKey is told of the keys that the graph has no use for.
	OnKey func(*fyne.KeyEvent)

	// What is asked for. The picture follows, at once or when it has been laid out.
	result  *analysis.Result
	options scene.Options
	open    map[scene.Ref]bool
	// builds counts the layouts begun, so that a late one can tell that it is stale.
	builds   int
	building bool
	// onUIThread is fyne.Do, which under Fyne's test driver stays on the caller's goroutine.
	onUIThread func(func())
	// anchor is to stay where it is on screen in the next picture, and pending is to be revealed in it.
	anchor, pending scene.Ref

	picture  *picture.Picture
	frame    picture.Frame
	selected scene.Ref
	hits     []scene.Ref
	// lit is the selection's path, kept while a hovered column shows its own.
	lit *picture.Highlight
	// automatic says that the view is still the one that the graph chose.
	automatic bool

	pointer pointer
	shifted bool

	screen picture.Screen
	image  *image.RGBA
	raster *fynecanvas.Raster
}

// New returns an empty Graph.
func New() *Graph {
	g := &Graph{automatic: true, onUIThread: fyne.Do}
	g.frame = picture.Frame{View: picture.View{Zoom: 1}, Legend: true, Minimap: true}
	g.raster = fynecanvas.NewRaster(g.draw)
	g.raster.SetMinSize(fyne.NewSize(120, 90))
	g.ExtendBaseWidget(g)
	return g
}

// CreateRenderer implements fyne.Widget.
func (g *Graph) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(g.raster) }

// draw paints one frame. A single raster is far cheaper than an object for each shape.
func (g *Graph) draw(width, height int) image.Image {
	if area := image.Rect(0, 0, width, height); g.image == nil || g.image.Rect != area {
		g.image = image.NewRGBA(area)
	}
	r, green, b, _ := theme.ColorForWidget(theme.ColorNameBackground, g).RGBA()
	g.frame.Dark = r+green+b < 3*0x8000
	g.screen.Draw(g.image, g.picture, g.frame)
	return g.image
}

// SetResult draws a result, or nothing if it is nil. The view, the selection and what
// the user has opened are kept while the project and the options stay the same.
// A large project is laid out in the background.
func (g *Graph) SetResult(result *analysis.Result, options scene.Options) {
	if result == g.result && reflect.DeepEqual(options, g.options) {
		return
	}
	if result == nil || g.result == nil || result.Root != g.result.Root || result.Name != g.result.Name {
		g.open, g.selected, g.pending, g.hits = nil, scene.Ref{}, scene.Ref{}, nil
	} else if options.Detail != g.options.Detail || options.Unfolded != g.options.Unfolded {
		g.open = nil
	}
	g.result, g.options = result, options
	g.rebuild()
}

// inlineReads is the size of project that is laid out within a frame or two.
const inlineReads = 1500

func (g *Graph) rebuild() {
	g.builds++
	if g.result == nil {
		g.adopt(nil)
		return
	}
	build, result, options, open, previous := g.builds, g.result, diagram.Options(g.options), maps.Clone(g.open), g.picture
	layOut := func() *picture.Picture { return picture.New(diagram.New(result, options, open), previous) }
	reads := 0
	for _, step := range result.Graph.Steps {
		reads += 1 + len(step.Reads)
	}
	if reads <= inlineReads {
		g.adopt(layOut())
		return
	}
	g.building = true
	go func() {
		p := layOut()
		g.onUIThread(func() {
			if build == g.builds {
				g.adopt(p)
			}
		})
	}()
}

// adopt puts a new picture on show, and moves the view so that little seems to move.
func (g *Graph) adopt(p *picture.Picture) {
	previous, anchor, pending := g.picture, g.anchor, g.pending
	g.picture, g.building, g.anchor, g.pending = p, false, scene.Ref{}, scene.Ref{}
	g.pointer.hovered, g.frame.Hovered, g.frame.Tip = picture.Hit{}, nil, nil
	switch {
	case p == nil:
	case p.Continues(previous):
		g.follow(previous, anchor)
	default:
		g.automatic = true
		g.frameStart()
	}
	g.SetHits(g.hits)
	g.Select(g.selected)
	if !pending.IsZero() {
		g.Reveal(pending)
	}
}

// Select rings a thing, lights its path and dims the rest.
func (g *Graph) Select(ref scene.Ref) {
	g.selected, g.lit, g.frame.Selected, g.frame.Tip = ref, nil, nil, nil
	if g.picture != nil {
		g.lit, g.frame.Selected = g.picture.Highlight(ref), g.picture.Outlines(ref)
	}
	g.frame.Highlight = g.lit
	g.raster.Refresh()
}

// Selected returns the selection.
func (g *Graph) Selected() scene.Ref { return g.selected }

// Reveal selects a thing, opens what it is folded into, and centres the view on it.
func (g *Graph) Reveal(ref scene.Ref) {
	g.Select(ref)
	if g.building {
		g.pending = ref
		return
	}
	if g.picture == nil {
		return
	}
	// Opening one thing may bring another closed one to light; then this is called again.
	if closed := slices.DeleteFunc(g.picture.Hiding(ref), func(r scene.Ref) bool { return g.open[r] }); len(closed) > 0 {
		for _, r := range closed {
			g.setOpen(r, true)
		}
		g.pending = ref
		g.rebuild()
	} else if rect, ok := g.picture.Locate(ref); ok {
		g.centre(rect)
		if ref.Kind == scene.Source { // what reads it lies to the right, and to the left is often nothing
			g.look(g.withinBounds(g.frame.ToPicture(g.room().Center()), g.frame.Zoom), g.frame.Zoom)
		}
	}
}

func (g *Graph) setOpen(ref scene.Ref, open bool) {
	if g.open == nil {
		g.open = map[scene.Ref]bool{}
	}
	g.open[ref] = open
}

// toggle opens or closes a thing, keeping the anchor where it is on screen.
func (g *Graph) toggle(ref, anchor scene.Ref) {
	g.setOpen(ref, !g.picture.IsOpen(ref))
	g.anchor = anchor
	g.rebuild()
}

// SetHits rings the results of a search.
func (g *Graph) SetHits(hits []scene.Ref) {
	g.hits, g.frame.Hits = hits, nil
	if g.picture != nil {
		g.frame.Hits = g.picture.Outlines(hits...)
	}
	g.raster.Refresh()
}

// SetOverlays shows or hides the legend and the minimap. Both are on at first.
func (g *Graph) SetOverlays(legend, minimap bool) {
	if legend != g.frame.Legend || minimap != g.frame.Minimap {
		g.frame.Legend, g.frame.Minimap = legend, minimap
		g.raster.Refresh()
	}
}

// At returns the thing at a position in the window, or the zero Ref.
func (g *Graph) At(absolute fyne.Position) scene.Ref {
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(g)
	return g.hit(point(absolute.Subtract(corner))).Ref
}

// hit returns what lies at a point of the widget, unless an overlay covers it.
func (g *Graph) hit(at geom.Point) picture.Hit {
	if _, onMinimap := g.onMinimap(at); g.picture == nil || onMinimap || !g.picture.Clear(g.frame).Contains(at) {
		return picture.Hit{}
	}
	return g.picture.At(g.frame.ToPicture(at))
}

// onScreen returns where in the widget a point of the picture is.
func (g *Graph) onScreen(at geom.Point) fyne.Position {
	at = g.frame.ToWindow(at)
	return fyne.NewPos(float32(at.X), float32(at.Y))
}

func point(p fyne.Position) geom.Point { return geom.Pt(float64(p.X), float64(p.Y)) }
