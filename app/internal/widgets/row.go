//go:build !nogui

package widgets

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"faultline/app/internal/theme"
)

// rowView is a Row on the screen.
type rowView struct {
	widget.BaseWidget
	list    *List
	index   int
	row     Row
	content Object
	hovered bool
}

func newRowView(list *List, index int) *rowView {
	v := &rowView{list: list, index: index, row: list.rows[index], content: list.rows[index].Build()}
	v.ExtendBaseWidget(v)
	return v
}

func (v *rowView) CreateRenderer() fyne.WidgetRenderer {
	return &holder{renderer{widget: v, minSize: func() fyne.Size { return fyne.Size{} }, draw: v.draw}, v.content}
}

func (v *rowView) draw(size fyne.Size) []Object {
	surface := Surface{Radius: 6}
	switch {
	case v.row.Selected:
		surface.Fill = theme.AccentTint
	case v.hovered && v.row.active():
		surface.Fill = theme.Hover
	}
	if v.list.focused && v.list.cursor == v.index {
		surface.Stroke = theme.Accent
	}
	const margin = 6
	back := surface.Rectangle(size.SubtractWidthHeight(2*margin, 0))
	back.Move(fyne.NewPos(margin, 0))
	place(v.content, 0, 0, size.Width, size.Height)
	return []Object{back, v.content}
}

func (v *rowView) Tapped(*fyne.PointEvent) {
	if !v.row.active() {
		return
	}
	v.list.cursor = v.index
	if c := canvasOf(v.list); c != nil {
		c.Focus(v.list)
	}
	// Fyne's own double tap would hold every single one back, to wait for a second.
	double := v.list.tapped == v.row.Key && time.Since(v.list.tappedAt) < fyne.CurrentApp().Driver().DoubleTapDelay()
	v.list.tapped, v.list.tappedAt = v.row.Key, time.Now()
	if double {
		runFirst(v.row.Open, v.row.Select)
	} else {
		runFirst(v.row.Select, v.row.Open)
	}
}

func (v *rowView) TappedSecondary(event *fyne.PointEvent) {
	if leave(v); v.row.Menu != nil {
		v.row.Menu(event.AbsolutePosition)
	}
}

func (v *rowView) MouseIn(*desktop.MouseEvent)    { v.hover(true); rest(v) }
func (v *rowView) MouseMoved(*desktop.MouseEvent) {}
func (v *rowView) MouseOut()                      { v.hover(false); leave(v.list) }

func (v *rowView) hover(over bool) {
	if v.row.active() {
		v.hovered = over
		v.Refresh()
	}
}
