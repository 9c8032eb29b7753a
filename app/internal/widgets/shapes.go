//go:build !nogui

package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"faultline/app/internal/theme"
)

// renderer draws a widget afresh whenever its size, its state or the theme
// changes, so that no widget has to patch what it drew before.
type renderer struct {
	widget  fyne.Widget
	minSize func() fyne.Size
	draw    func(fyne.Size) []Object
	objects []Object
	size    fyne.Size
}

func (r *renderer) Destroy()           {}
func (r *renderer) MinSize() fyne.Size { return r.minSize() }

// Layout draws only for a new size. Fyne lays a widget out again when it meets
// new objects in it, so drawing each time would never let the window rest.
func (r *renderer) Layout(size fyne.Size) {
	if r.objects == nil || size != r.size {
		r.objects, r.size = r.draw(size), size
	}
}

func (r *renderer) Objects() []Object {
	if r.objects == nil { // Fyne drops the renderer of a widget that has long been out of sight
		r.Layout(r.widget.Size())
	}
	return r.objects
}

func (r *renderer) Refresh() {
	r.size = r.widget.Size()
	r.objects = r.draw(r.size)
	canvas.Refresh(r.widget)
}

// Drawing is a widget made of what a function draws in the current theme.
type Drawing struct {
	widget.BaseWidget
	least fyne.Size
	draw  func(fyne.Size) []Object
}

// Draw returns a Drawing that needs at least the given size.
func Draw(least fyne.Size, draw func(fyne.Size) []Object) *Drawing {
	d := &Drawing{least: least, draw: draw}
	d.ExtendBaseWidget(d)
	return d
}

// CreateRenderer implements fyne.Widget.
func (d *Drawing) CreateRenderer() fyne.WidgetRenderer {
	return &renderer{widget: d, minSize: func() fyne.Size { return d.least }, draw: d.draw}
}

// Surface is the look of a rectangle.
type Surface struct {
	Fill, Stroke theme.Color
	Radius       float32
}

// Rectangle draws the surface once, in the current theme.
func (s Surface) Rectangle(size fyne.Size) Object {
	r := &canvas.Rectangle{FillColor: theme.Value(s.Fill), CornerRadius: s.Radius}
	if s.Stroke != theme.None {
		r.StrokeColor, r.StrokeWidth = theme.Value(s.Stroke), 1
	}
	r.Resize(size)
	return r
}

// Under returns the content on this surface.
func (s Surface) Under(content Object) Object {
	return Stack(Draw(fyne.Size{}, func(size fyne.Size) []Object { return []Object{s.Rectangle(size)} }), content)
}

// Card is the surface of things that stand out from a panel.
var Card = Surface{Fill: theme.Card, Stroke: theme.Rule, Radius: 8}

// Rule returns a hairline, along whichever way it is stretched.
func Rule() Object { return Sized(1, 1, Surface{Fill: theme.Rule}.Under(nil)) }

// Icon returns a glyph at the size that suits body text.
func Icon(glyph theme.Glyph, color theme.Color) Object { return BigIcon(glyph, color, 16) }

// BigIcon returns a glyph of any size.
func BigIcon(glyph theme.Glyph, color theme.Color, side float32) Object {
	return Draw(fyne.NewSquareSize(side), func(size fyne.Size) []Object {
		image := canvas.NewRaster(glyph.Painter(color))
		place(image, (size.Width-side)/2, (size.Height-side)/2, side, side)
		return []Object{image}
	})
}

// Tag returns a word or two on a tinted pill.
func Tag(text string, color, tint theme.Color) Object {
	return Surface{Fill: tint, Radius: 4}.Under(Pad(6, 1, Note(text).In(color).Rigid()))
}

// Meter returns a bar that is filled to a fraction between 0 and 1.
func Meter(fraction float64, color theme.Color) Object {
	return Draw(fyne.NewSize(24, 4), func(size fyne.Size) []Object {
		filled := fyne.NewSize(size.Width*float32(min(fraction, 1)), size.Height)
		bars := []Object{Surface{Fill: theme.Rule, Radius: 2}.Rectangle(size)}
		if fraction > 0 {
			bars = append(bars, Surface{Fill: color, Radius: 2}.Rectangle(filled))
		}
		return bars
	})
}
