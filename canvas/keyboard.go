package canvas

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"faultline/canvas/internal/geom"
	"faultline/canvas/scene"
)

var _ desktop.Keyable = (*Graph)(nil)

const zoomStep = 1.25

var arrows = map[fyne.KeyName]geom.Point{
	fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1},
}

// FocusGained implements fyne.Focusable.
func (g *Graph) FocusGained() { g.showFocus(true) }

// FocusLost implements fyne.Focusable.
func (g *Graph) FocusLost() {
	g.shifted = false
	g.showFocus(false)
}

// showFocus frames the graph. Someone who clicks in it needs no frame to know where the keys go.
func (g *Graph) showFocus(shown bool) {
	g.frame.Focused = shown
	g.raster.Refresh()
}

// KeyDown implements desktop.Keyable.
func (g *Graph) KeyDown(event *fyne.KeyEvent) { g.shifted = g.shifted || isShift(event) }

// KeyUp implements desktop.Keyable.
func (g *Graph) KeyUp(event *fyne.KeyEvent) { g.shifted = g.shifted && !isShift(event) }

func isShift(event *fyne.KeyEvent) bool {
	return event.Name == desktop.KeyShiftLeft || event.Name == desktop.KeyShiftRight
}

// TypedRune implements fyne.Focusable: + and - zoom, and 0 fits.
func (g *Graph) TypedRune(r rune) {
	switch r {
	case '+', '=':
		g.Zoom(zoomStep)
	case '-':
		g.Zoom(1 / zoomStep)
	case '0':
		g.Fit()
	}
}

// TypedKey implements fyne.Focusable. Arrows move the selection, and with Shift
// pan. Space opens or closes, Backspace closes what the selection is in, Enter
// activates, Shift+F10 asks for the menu, and Escape clears.
func (g *Graph) TypedKey(event *fyne.KeyEvent) {
	if (g.picture == nil || !g.useKey(event.Name)) && g.OnKey != nil {
		g.OnKey(event)
	}
}

func (g *Graph) useKey(key fyne.KeyName) (used bool) {
	const panStep, page = 80, 0.8
	direction, isArrow := arrows[key]
	switch {
	case isArrow && g.shifted:
		g.pan(direction.Mul(-panStep))
	case isArrow:
		g.pick(g.picture.Next(g.selected, direction))
		if rect, ok := g.picture.Locate(g.selected); ok {
			g.scrollTo(rect)
		}
	case key == fyne.KeyPageUp:
		g.pan(geom.Pt(0, page*g.frame.Size.Y))
	case key == fyne.KeyPageDown:
		g.pan(geom.Pt(0, -page*g.frame.Size.Y))
	case key == fyne.KeyHome:
		g.Fit()
	default:
		return g.useKeyOnSelection(key)
	}
	return true
}

func (g *Graph) useKeyOnSelection(key fyne.KeyName) (used bool) {
	node := g.picture.Home(g.selected)
	switch {
	case node == nil:
		return false
	case key == fyne.KeyEscape:
		g.pick(scene.Ref{})
	case key == fyne.KeyReturn || key == fyne.KeyEnter:
		g.activate(g.selected)
	case key == fyne.KeySpace && !node.Opens.IsZero():
		g.toggle(node.Opens, node.Ref)
	case key == fyne.KeyBackspace && !node.Outermost().Job.IsZero():
		g.toggle(node.Outermost().Job, node.Ref)
	case key == fyne.KeyBackspace && node.Lane != nil:
		g.toggle(node.Lane.Opens, node.Lane.Ref)
	case key == fyne.KeyF10 && g.shifted && g.OnMenu != nil:
		rect, _ := g.picture.Locate(g.selected)
		g.OnMenu(g.selected, fyne.CurrentApp().Driver().AbsolutePositionForObject(g).Add(g.onScreen(rect.Center())))
	default:
		return false
	}
	return true
}
