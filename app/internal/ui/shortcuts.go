//go:build !nogui

package ui

import (
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

func key(name fyne.KeyName, modifier fyne.KeyModifier) fyne.KeyboardShortcut {
	return &desktop.CustomShortcut{KeyName: name, Modifier: modifier}
}

func ctrl(name fyne.KeyName) fyne.KeyboardShortcut { return key(name, fyne.KeyModifierShortcutDefault) }

func ctrlShift(name fyne.KeyName) fyne.KeyboardShortcut {
	return key(name, fyne.KeyModifierShortcutDefault|fyne.KeyModifierShift)
}

// shortcuts lists the commands that have keys.
func (w *Window) shortcuts() []command {
	var commands []command
	for _, menu := range w.menus() {
		commands = append(commands, menu.sub...)
	}
	return slices.DeleteFunc(commands, func(c command) bool { return c.keys == nil })
}

func (w *Window) shortcutSheet() {
	line := func(label, keys string) widgets.Object {
		return widgets.Line(8, widgets.Grow(widgets.Text(strings.TrimSuffix(label, "…"))), widgets.Tag(keys, theme.Muted, theme.GreyTint))
	}
	var lines []widgets.Object
	for _, c := range w.shortcuts() {
		lines = append(lines, line(c.label, spell(c.keys)))
	}
	lines = append(lines, line("Move in a list or the graph", "Arrows"), line("Pan the graph", "Shift+Arrows"),
		line("Open in the editor", "Enter"), line("A row's menu; expand a node", "Space"), line("Back out", "Esc"))
	third := (len(lines) + 2) / 3
	body := widgets.Even(28, widgets.Column(7, lines[:third]...), widgets.Column(7, lines[third:2*third]...), widgets.Column(7, lines[2*third:]...))
	done := widgets.Plain.Button("", "Close", w.dismissModal)
	w.openModal(940, 0, sheet("Keyboard shortcuts", "", body, done), done, nil)
}

func spell(keys fyne.KeyboardShortcut) string {
	text := string(keys.Key())
	if keys.Mod()&fyne.KeyModifierShift != 0 {
		text = "Shift+" + text
	}
	if keys.Mod()&fyne.KeyModifierShortcutDefault != 0 {
		text = either(runtime.GOOS == "darwin", "Cmd+", "Ctrl+") + text
	}
	return text
}

// typedKey takes the keys that no widget wanted.
func (w *Window) typedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		w.escape()
		return
	}
	for _, c := range w.shortcuts() {
		if c.keys.Mod() == 0 && c.keys.Key() == event.Name {
			w.perform(c)
		}
	}
}

// keysOf spells the shortcut of the command with this label, if it has one.
func (w *Window) keysOf(label string) string {
	for _, c := range w.shortcuts() {
		if strings.TrimSuffix(c.label, "…") == label {
			return spell(c.keys)
		}
	}
	return ""
}

// escape backs out of one thing at a time, the most pressing first.
func (w *Window) escape() {
	switch state := w.state(); {
	case w.modal != nil:
		w.dismissModal()
	case state.Work.Label != "":
		w.session.Cancel()
	case state.Notice != nil:
		w.session.Dismiss()
	case state.Digest != nil:
		w.session.Pick(scene.Ref{})
	}
}
