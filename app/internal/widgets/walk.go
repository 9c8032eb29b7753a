//go:build !nogui

package widgets

import (
	"iter"

	"fyne.io/fyne/v2"
)

// All yields an object and everything that is shown inside it.
func All(root Object) iter.Seq[Object] {
	return func(yield func(Object) bool) { walk(root, yield) }
}

func walk(o Object, yield func(Object) bool) bool {
	if !o.Visible() {
		return true
	}
	if !yield(o) {
		return false
	}
	for _, child := range children(o) {
		if !walk(child, yield) {
			return false
		}
	}
	return true
}

func children(o Object) []Object {
	switch o := o.(type) {
	case *fyne.Container:
		return o.Objects
	case *Button:
		return []Object{o.content}
	case *List:
		return o.sheet.Objects
	case *rowView:
		return []Object{o.content}
	case *Modal:
		return []Object{o.card}
	}
	return nil
}

// KeepFocus runs redraw, and if that replaces the button that has the focus,
// hands the focus to the new button of the same name.
func KeepFocus(c fyne.Canvas, redraw func()) {
	old, onButton := c.Focused().(*Button)
	redraw()
	if !onButton || c.Focused() != fyne.Focusable(old) || c.Overlays().Top() != nil {
		return
	}
	var heir fyne.Focusable
	for o := range All(c.Content()) {
		if button, ok := o.(*Button); button == old {
			return
		} else if ok && heir == nil && button.Name == old.Name {
			heir = button
		}
	}
	if c.Unfocus(); heir != nil {
		c.Focus(heir)
	}
}
