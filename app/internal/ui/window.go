//go:build !nogui

// Package ui is the window's panels. Each draws the session's State, and sends
// what the user does back to it as an intent.
package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"faultline/app/internal/prefs"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

// Dialogs asks the user for a path. The answer comes later, or never.
type Dialogs interface {
	Folder(answer func(path string, err error))
	Open(title, folder string, answer func(path string, err error))
	Save(title, folder, name string, answer func(path string, err error))
}

// panel is a part of the window.
type panel interface {
	draw(session.State)
}

// Window joins a Fyne window to a session.
type Window struct {
	app      fyne.App
	window   fyne.Window
	session  *session.Session
	dialogs  Dialogs
	showMenu func(*fyne.Menu, fyne.Canvas, fyne.Position)

	root, page *fyne.Container
	welcome    *welcome
	workspace  *workspace
	panels     []panel
	modal      *modal
	tips       *widgets.Tips

	theme         memo[prefs.Theme]
	title, folder memo[string]
}

// New fills a window and keeps it in step with a session.
func New(app fyne.App, window fyne.Window, s *session.Session, dialogs Dialogs) *Window {
	w := &Window{app: app, window: window, session: s, dialogs: dialogs, showMenu: widget.ShowPopUpMenuAtPosition, page: widgets.Stack(), tips: widgets.NewTips()}
	w.wear(s.State().Prefs.Theme)
	w.welcome, w.workspace = newWelcome(w), newWorkspace(w)
	notice := &noticeBar{Window: w, slot: widgets.Stack()}
	w.panels = []panel{&menuBar{Window: w}, notice, &chooser{Window: w}, &fixSheet{Window: w}}
	w.page.Objects = []widgets.Object{w.welcome.slot, w.workspace.root}
	w.tips.Keys = w.keysOf
	w.root = widgets.Stack(w.page, widgets.Inset(0, 16, 64, 16, widgets.Anchor(0.5, 1, notice.slot)), w.tips.Container)

	window.SetPadded(false)
	window.SetContent(w.root)
	window.SetOnDropped(w.dropped)
	window.SetCloseIntercept(w.close)
	window.Canvas().SetOnTypedKey(w.typedKey)
	s.OnChange = w.draw
	w.draw(s.State())
	window.Resize(fyne.NewSize(s.State().Prefs.Width, s.State().Prefs.Height))
	return w
}

func (w *Window) draw(state session.State) {
	w.wear(state.Prefs.Theme)
	w.tips.Dismiss()
	widgets.KeepFocus(w.window.Canvas(), func() {
		widgets.SetShown(w.welcome.slot, state.Digest == nil)
		widgets.SetShown(w.workspace.root, state.Digest != nil)
		if w.folder.changed(state.Folder) {
			w.startAfresh()
		}
		if state.Digest == nil {
			w.welcome.draw(state)
		} else {
			w.workspace.draw(state)
		}
		for _, panel := range w.panels {
			panel.draw(state)
		}
		widgets.Arrange(w.root)
	})
	if w.title.changed(state.Title()) {
		w.window.SetTitle(state.Title())
	}
}

// startAfresh closes the menus and sheets of the project before, whose commands
// would act on one that is gone.
func (w *Window) startAfresh() {
	w.closeModal()
	c := w.window.Canvas()
	for c.Overlays().Top() != nil {
		c.Overlays().Remove(c.Overlays().Top())
	}
	c.Unfocus()
	widgets.Arrange(w.root)
}

func (w *Window) wear(chosen prefs.Theme) {
	if w.theme.changed(chosen) {
		w.app.Settings().SetTheme(theme.Theme{Light: chosen == prefs.Light, Dark: chosen == prefs.Dark})
	}
}

func (w *Window) state() session.State { return w.session.State() }

func (w *Window) dropped(at fyne.Position, items []fyne.URI) {
	var paths []string
	for _, item := range items {
		paths = append(paths, item.Path())
	}
	var source string
	if state := w.state(); state.Digest != nil && state.View.Middle == session.Graph {
		if ref := w.workspace.graph.widget.At(at); ref.Kind == scene.Source {
			source = ref.ID
		}
	}
	w.dismissModal()
	w.session.Drop(paths, source)
}

func (w *Window) close() {
	w.session.UnlessUnsaved(func() {
		size := w.window.Canvas().Size()
		w.session.Prefer(func(p *prefs.Prefs) { p.Width, p.Height = size.Width, size.Height })
		w.session.Quit()
		w.window.Close()
	})
}

// memo remembers what a panel last drew from.
type memo[T comparable] struct {
	last T
	set  bool
}

func (m *memo[T]) changed(now T) bool {
	same := m.set && m.last == now
	m.last, m.set = now, true
	return !same
}

// when returns an action if it is possible, and else nil, which disables its control.
func when(possible bool, act func()) func() {
	if !possible {
		return nil
	}
	return act
}

// only returns an object if it is wanted, and else nil, which layouts leave out.
func only(wanted bool, o widgets.Object) widgets.Object {
	if !wanted {
		return nil
	}
	return o
}

// either chooses between two values.
func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
