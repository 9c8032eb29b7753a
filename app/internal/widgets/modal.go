//go:build !nogui

package widgets

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"faultline/app/internal/theme"
)

// Modal is a card in front of the window, which takes the keys until it goes.
type Modal struct {
	widget.BaseWidget
	card          Object
	width, height float32
	dismiss       func()
}

// NewModal returns a card of the given size, or smaller in a small window. A
// height of zero fits the content. A click beside the card calls dismiss.
func NewModal(width, height float32, content Object, dismiss func()) *Modal {
	card := Surface{Fill: theme.Card, Stroke: theme.Border, Radius: 10}.Under(content)
	m := &Modal{card: card, width: width, height: height, dismiss: dismiss}
	m.ExtendBaseWidget(m)
	return m
}

// CreateRenderer implements fyne.Widget.
func (m *Modal) CreateRenderer() fyne.WidgetRenderer {
	return &holder{renderer{widget: m, minSize: func() fyne.Size { return fyne.Size{} }, draw: m.draw}, m.card}
}

func (m *Modal) draw(size fyne.Size) []Object {
	const margin = 48
	width := min(m.width, size.Width-margin)
	height := min(cmp.Or(m.height, heightAt(m.card, width)), size.Height-margin)
	place(m.card, (size.Width-width)/2, (size.Height-height)*0.35, width, height)
	return []Object{Surface{Fill: theme.Scrim}.Rectangle(size), m.card}
}

// Tapped implements fyne.Tappable.
func (m *Modal) Tapped(event *fyne.PointEvent) {
	at, size := event.Position.Subtract(m.card.Position()), m.card.Size()
	if at.X < 0 || at.Y < 0 || at.X > size.Width || at.Y > size.Height {
		m.dismiss()
	}
}
