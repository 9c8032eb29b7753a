//go:build !nogui

package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"faultline/app/internal/session"
	"faultline/app/internal/widgets"
)

// command is one thing that the user can ask for. The menus, the shortcuts and
// the list of shortcuts are all made from commands. The zero command is a rule
// between groups.
type command struct {
	label string
	keys  fyne.KeyboardShortcut
	// run is nil while the command is not possible.
	run     func()
	checked bool
	sub     []command
}

type menuItems = []*fyne.MenuItem

func (w *Window) items(commands []command) menuItems {
	var items menuItems
	for _, c := range commands {
		item := &fyne.MenuItem{Label: c.label, Checked: c.checked, IsSeparator: c.label == "", IsQuit: c.label == "Quit"}
		item.Disabled = c.run == nil && len(c.sub) == 0
		if len(c.sub) > 0 {
			item.ChildMenu = fyne.NewMenu("", w.items(c.sub)...)
		} else {
			item.Action = func() { w.perform(c) }
		}
		if c.keys != nil {
			item.Shortcut = c.keys
		}
		items = append(items, item)
	}
	return items
}

// perform runs a command. Fyne gives the menus a shortcut before the widget with
// the focus, so those that edit text are handed to a field here.
func (w *Window) perform(c command) {
	if field, typing := w.window.Canvas().Focused().(*widgets.Field); typing {
		switch c.keys.(type) {
		case *fyne.ShortcutPaste, *fyne.ShortcutUndo, *fyne.ShortcutRedo:
			field.TypedShortcut(c.keys)
			return
		}
	}
	if c.run != nil {
		w.dismissModal()
		c.run()
	}
}

// menuBar keeps the window's menus in step with what is possible.
type menuBar struct {
	*Window
	drawn memo[string]
}

func (m *menuBar) draw(session.State) {
	menus := m.menus()
	if !m.drawn.changed(outline(menus)) {
		return
	}
	bar := fyne.NewMainMenu()
	for _, menu := range menus {
		bar.Items = append(bar.Items, fyne.NewMenu(menu.label, m.items(menu.sub)...))
	}
	m.window.SetMainMenu(bar)
}

// outline is all that can be seen of some commands. A command must therefore
// read the state when it runs, and not hold on to the one that it was made in.
func outline(commands []command) string {
	var text strings.Builder
	for _, c := range commands {
		text.WriteString(c.label + either(c.run == nil, "-", "+") + either(c.checked, "*", "") + "(" + outline(c.sub) + ")")
	}
	return text.String()
}
