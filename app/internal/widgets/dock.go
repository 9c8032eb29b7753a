//go:build !nogui

package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"faultline/app/internal/theme"
)

// Edge is a side of the window.
type Edge int

// The edges at which a pane can be docked.
const (
	Left Edge = iota
	Right
	Bottom
)

const (
	leastPane = 120
	gripWidth = 7
)

// Dock keeps a pane of a fixed extent beside content that takes the rest. The
// line between them can be dragged.
type Dock struct {
	*fyne.Container
	// OnDragged is told the pane's extent when the user lets go.
	OnDragged func(extent float32)

	edge          Edge
	extent        float32
	pane, content Object
	grip          *grip
}

// NewDock returns a dock whose pane is hidden until SetExtent shows it.
func NewDock(edge Edge, pane, content Object) *Dock {
	d := &Dock{edge: edge, pane: pane, content: content}
	d.grip = &grip{dock: d}
	d.grip.ExtendBaseWidget(d.grip)
	d.Container = container.New(docking{d}, content, pane, d.grip)
	d.SetExtent(0)
	return d
}

// SetExtent sets the pane's width or height. Zero hides it.
func (d *Dock) SetExtent(extent float32) {
	if d.grip.dragged {
		return
	}
	d.extent = extent
	SetShown(d.pane, extent > 0)
	SetShown(d.grip, extent > 0)
	Arrange(d.Container)
}

// SetShown shows or hides an object.
func SetShown(o Object, shown bool) {
	switch {
	case shown && !o.Visible():
		o.Show()
	case !shown && o.Visible():
		o.Hide()
	}
}

// bounded keeps both the pane and the content usable.
func (d *Dock) bounded(size fyne.Size) float32 {
	if d.edge == Bottom {
		return round(min(max(d.extent, leastPane), size.Height-leastPane))
	}
	return round(min(max(d.extent, leastPane, minWidth(d.pane)), size.Width-minWidth(d.content)))
}

type docking struct{ *Dock }

func (d docking) Layout(_ []Object, size fyne.Size) {
	w, h, extent := size.Width, size.Height, d.bounded(size)
	switch {
	case !d.pane.Visible():
		place(d.content, 0, 0, w, h)
	case d.edge == Left:
		place(d.pane, 0, 0, extent, h)
		place(d.content, extent+1, 0, w-extent-1, h)
		place(d.grip, extent-gripWidth/2, 0, gripWidth, h)
	case d.edge == Right:
		place(d.pane, w-extent, 0, extent, h)
		place(d.content, 0, 0, w-extent-1, h)
		place(d.grip, w-extent-1-gripWidth/2, 0, gripWidth, h)
	default:
		place(d.pane, 0, h-extent, w, extent)
		place(d.content, 0, 0, w, h-extent-1)
		place(d.grip, 0, h-extent-1-gripWidth/2, w, gripWidth)
	}
}

func (d docking) MinSize([]Object) fyne.Size {
	size := d.content.MinSize()
	if d.edge != Bottom && d.pane.Visible() {
		size.Width += max(leastPane, minWidth(d.pane))
	}
	return size
}

// grip is the line between a dock's parts. It is wider than it looks.
type grip struct {
	widget.BaseWidget
	dock    *Dock
	dragged bool
}

func (g *grip) CreateRenderer() fyne.WidgetRenderer {
	return &renderer{widget: g, minSize: func() fyne.Size { return fyne.Size{} }, draw: func(size fyne.Size) []Object {
		line := Surface{Fill: theme.Rule}.Rectangle(size)
		if g.dock.edge == Bottom {
			place(line, 0, gripWidth/2, size.Width, 1)
		} else {
			place(line, gripWidth/2, 0, 1, size.Height)
		}
		return []Object{line}
	}}
}

func (g *grip) Cursor() desktop.Cursor {
	if g.dock.edge == Bottom {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (g *grip) Dragged(event *fyne.DragEvent) {
	d := g.dock
	if !g.dragged {
		g.dragged, d.extent = true, d.bounded(d.Size())
	}
	d.extent += map[Edge]float32{Left: event.Dragged.DX, Right: -event.Dragged.DX, Bottom: -event.Dragged.DY}[d.edge]
	Arrange(d.Container)
}

func (g *grip) DragEnd() {
	g.dragged = false
	if g.dock.OnDragged != nil {
		g.dock.OnDragged(g.dock.bounded(g.dock.Size()))
	}
}
