//go:build !nogui

package widgets

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"faultline/app/internal/theme"
)

// Tips is a layer in front of a window's content. When the pointer rests on a
// button or a row, it spells out an icon, or text that had to be cut. It is no
// overlay, since one of those would take the pointer away.
type Tips struct {
	*fyne.Container
	// Keys, if set, returns the shortcut of the button with this name, or "".
	Keys func(name string) string

	waiting *fyne.Animation
	// under is the bottom middle of what the tip is about, and over its top.
	under fyne.Position
	over  float32
}

// NewTips returns the layer. Put its Container last in the window's content.
func NewTips() *Tips {
	t := &Tips{}
	t.Container = container.New(tipLayout{t})
	return t
}

type tipLayout struct{ tips *Tips }

func (tipLayout) MinSize([]Object) fyne.Size { return fyne.Size{} }

func (l tipLayout) Layout(objects []Object, size fyne.Size) {
	const widest, margin = 460, 4
	for _, tip := range objects {
		width := min(naturalWidth(tip), widest, size.Width-2*margin)
		height, at := heightAt(tip, width), l.tips.under.AddXY(-width/2, margin)
		if at.Y+height > size.Height {
			at.Y = l.tips.over - margin - height
		}
		place(tip, max(margin, min(at.X, size.Width-width-margin)), at.Y, width, height)
	}
}

// tipsFor returns the layer of an object's window, unless a sheet or a menu covers it.
func tipsFor(o Object) *Tips {
	if c := canvasOf(o); c != nil && c.Overlays().Top() == nil {
		if root, ok := c.Content().(*fyne.Container); ok && len(root.Objects) > 0 {
			if last, ok := root.Objects[len(root.Objects)-1].(*fyne.Container); ok {
				layout, _ := last.Layout.(tipLayout)
				return layout.tips
			}
		}
	}
	return nil
}

// rest shows an object's tip after a moment, unless Dismiss comes first.
func rest(o Object) {
	const moment = 450 * time.Millisecond
	if t := tipsFor(o); t != nil {
		t.Dismiss()
		// An animation is a timer that ticks on the window's own thread.
		var waiting *fyne.Animation
		waiting = fyne.NewAnimation(moment, func(done float32) {
			if done == 1 && t.waiting == waiting {
				t.show(o)
			}
		})
		t.waiting = waiting
		waiting.Start()
	}
}

func leave(o Object) {
	if t := tipsFor(o); t != nil {
		t.Dismiss()
	}
}

// Dismiss takes the tip away, and forgets one that was about to show.
func (t *Tips) Dismiss() {
	if t.waiting = nil; len(t.Objects) > 0 {
		Fill(t.Container)
	}
}

func (t *Tips) show(o Object) {
	text, keys := hiddenText(o), ""
	if text == "" || tipsFor(o) != t {
		return
	}
	if t.Keys != nil {
		keys = t.Keys(text)
	}
	driver := fyne.CurrentApp().Driver()
	corner := driver.AbsolutePositionForObject(o).Subtract(driver.AbsolutePositionForObject(t.Container))
	t.under, t.over = corner.AddXY(o.Size().Width/2, o.Size().Height), corner.Y
	line := Line(8, Note(text).In(theme.Ink).Wrapped())
	if keys != "" {
		line.Add(Note(keys).Rigid())
	}
	Fill(t.Container, Surface{Fill: theme.Card, Stroke: theme.Border, Radius: 5}.Under(Pad(8, 4, line)))
}

// hiddenText is what an object does not show: its cut labels, or an icon's name.
func hiddenText(o Object) string {
	var cut []string
	labelled := false
	for part := range All(o) {
		if label, ok := part.(*Label); ok {
			if labelled = true; !label.wraps && label.broken(label.Size().Width)[0] != label.Text {
				cut = append(cut, label.Text)
			}
		}
	}
	if button, ok := o.(*Button); ok && !labelled {
		return button.Name
	}
	return strings.Join(cut, "  ·  ")
}
