//go:build !nogui

package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"faultline/app/internal/theme"
)

// Button is any content that acts when it is clicked, or on Space or Enter.
type Button struct {
	widget.BaseWidget
	// Name says what it does, also where only an icon is shown.
	Name string

	content          Object
	surface          Surface
	act              func()
	hovered, focused bool
}

// Clickable makes a button of any content. With no action it is inert.
func Clickable(name string, surface Surface, content Object, act func()) *Button {
	b := &Button{Name: name, content: content, surface: surface, act: act}
	b.ExtendBaseWidget(b)
	return b
}

// Style is the look of a labelled button.
type Style struct {
	Surface
	Ink theme.Color
}

// The styles, from loudest to quietest.
var (
	Primary = Style{Surface{Fill: theme.Accent, Radius: 6}, theme.OnAccent}
	Plain   = Style{Surface{Fill: theme.Card, Stroke: theme.Border, Radius: 6}, theme.Ink}
	Chosen  = Style{Surface{Fill: theme.AccentTint, Radius: 6}, theme.Accent}
	Quiet   = Style{Surface{Radius: 6}, theme.Muted}
)

// Button returns a button with a label and, unless it is empty, an icon.
func (s Style) Button(glyph theme.Glyph, label string, act func()) *Button {
	return s.labelled(glyph, label, nil, act)
}

// MenuButton is a Button with a sign that it opens a menu.
func (s Style) MenuButton(glyph theme.Glyph, label string, act func()) *Button {
	return s.labelled(glyph, label, BigIcon(theme.Expanded, s.Ink, 12), act)
}

func (s Style) labelled(glyph theme.Glyph, label string, after Object, act func()) *Button {
	var icon Object
	if glyph != "" {
		icon = Icon(glyph, s.ink(act))
	}
	face := Line(6, icon, Text(label).In(s.ink(act)).Rigid(), after)
	return Clickable(label, s.Surface, Sized(0, 28, Pad(10, 0, Anchor(0.5, 0.5, face))), act)
}

// IconButton returns a square button that shows only its icon.
func (s Style) IconButton(glyph theme.Glyph, name string, act func()) *Button {
	return Clickable(name, s.Surface, Sized(28, 28, Icon(glyph, s.ink(act))), act)
}

func (s Style) ink(act func()) theme.Color {
	if act == nil {
		return theme.Faint
	}
	return s.Ink
}

// Link returns a label that acts like a button.
func Link(label *Label, act func()) *Button {
	return Clickable(label.Text, Surface{Radius: 3}, label.In(theme.Accent), act)
}

// Tab returns one of a row of tabs, with an optional count or mark after its name.
func Tab(name string, badge Object, current bool, act func()) *Button {
	label, underline := Text(name).In(theme.Muted).Rigid(), Surface{}
	if current {
		label, underline = label.In(theme.Ink), Surface{Fill: theme.Accent}
	}
	face := Column(0, Sized(0, 34, Pad(8, 0, Line(5, label, badge))), Sized(0, 2, underline.Under(nil)))
	return Clickable(name, Surface{}, face, act)
}

func (b *Button) naturalWidth() float32          { return naturalWidth(b.content) }
func (b *Button) heightAt(width float32) float32 { return heightAt(b.content, width) }

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	return &holder{renderer{widget: b, minSize: b.content.MinSize, draw: b.draw}, b.content}
}

// holder is a renderer that passes a change of theme on to its content.
type holder struct {
	renderer
	content Object
}

func (h *holder) Refresh() {
	h.content.Refresh()
	h.renderer.Refresh()
}

func (b *Button) draw(size fyne.Size) []Object {
	veil := Surface{Radius: b.surface.Radius}
	if b.hovered && b.act != nil {
		veil.Fill = theme.Hover
	}
	if b.focused {
		veil.Stroke = theme.Accent
		if b.surface.Fill == theme.Accent {
			veil.Stroke = theme.Ink
		}
	}
	place(b.content, 0, 0, size.Width, size.Height)
	return []Object{b.surface.Rectangle(size), veil.Rectangle(size), b.content}
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	if leave(b); b.act != nil {
		b.act()
	}
}

// Cursor implements desktop.Cursorable.
func (b *Button) Cursor() desktop.Cursor {
	if b.act == nil {
		return desktop.DefaultCursor
	}
	return desktop.PointerCursor
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(*desktop.MouseEvent) { b.hovered = true; b.Refresh(); rest(b) }

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() { b.hovered = false; b.Refresh(); leave(b) }

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() { b.focused = true; b.Refresh() }

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() { b.focused = false; b.Refresh() }

// TypedRune implements fyne.Focusable.
func (b *Button) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		b.Tapped(nil)
	default:
		passOn(b, key)
	}
}

// passOn gives a key that a widget has no use for to its window.
func passOn(from Object, key *fyne.KeyEvent) {
	if c := canvasOf(from); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(key)
	}
}

func canvasOf(o Object) fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(o) }

// Below returns the place in the window just under an object, for a menu.
func Below(o Object) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(o).AddXY(0, o.Size().Height+2)
}
