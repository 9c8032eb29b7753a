//go:build !nogui

package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
)

// modal is the card that is open in front of the window.
type modal struct {
	card *widgets.Modal
	// dismissed, if set, runs when the user closes it without an answer.
	dismissed func()
}

func (w *Window) openModal(width, height float32, content widgets.Object, first fyne.Focusable, dismissed func()) {
	w.closeModal()
	w.modal = &modal{card: widgets.NewModal(width, height, content, w.dismissModal), dismissed: dismissed}
	w.window.Canvas().Overlays().Add(w.modal.card)
	w.modal.card.Resize(w.window.Canvas().Size())
	w.focus(first)
}

func (w *Window) closeModal() {
	if w.modal != nil {
		w.window.Canvas().Overlays().Remove(w.modal.card)
		w.modal = nil
	}
}

func (w *Window) dismissModal() {
	open := w.modal
	if w.closeModal(); open != nil && open.dismissed != nil {
		open.dismissed()
	}
}

// prompt is a modal that is open for as long as a part of the state asks for it.
type prompt[T any] struct {
	drawn memo[*T]
	shown *modal
}

// follow closes the modal of the last subject, and opens one for this unless it is nil.
func (p *prompt[T]) follow(w *Window, subject *T, open func(*T)) {
	if !p.drawn.changed(subject) {
		return
	}
	if w.modal == p.shown {
		w.closeModal()
	}
	if subject != nil {
		open(subject)
		p.shown = w.modal
	}
}

// sheet is the usual content of a modal: a title, a line about it, a body and buttons.
func sheet(title, about string, body widgets.Object, buttons ...widgets.Object) widgets.Object {
	top := widgets.Column(4, widgets.Text(title).Sized(theme.Heading).Bold().Wrapped(), only(about != "", widgets.Text(about).In(theme.Muted).Wrapped()))
	return widgets.Pad(20, 18, widgets.Column(14, top, widgets.Grow(body), widgets.Line(8, append([]widgets.Object{widgets.Grow()}, buttons...)...)))
}

func (w *Window) cancelButton() *widgets.Button {
	return widgets.Plain.Button("", "Cancel", w.dismissModal)
}

// well is a bordered area in a sheet, for a list.
func well(content widgets.Object) widgets.Object {
	return widgets.Surface{Fill: theme.Paper, Stroke: theme.Rule, Radius: 6}.Under(widgets.Pad(1, 6, content))
}

// question is one line of a form.
type question struct {
	label, example, value string
	optional              bool
}

// ask shows a small form, and hands on the answers once the needed ones are given.
func (w *Window) ask(title, about, verb string, answered func([]string), questions ...question) {
	fields, form := make([]*widgets.Field, len(questions)), widgets.Column(10)
	submit := func() {
		answers := make([]string, len(fields))
		for i, field := range fields {
			if answers[i] = strings.TrimSpace(field.Text); answers[i] == "" && !questions[i].optional {
				w.focus(field)
				return
			}
		}
		w.closeModal()
		answered(answers)
	}
	for i, q := range questions {
		fields[i] = widgets.NewField(q.example)
		fields[i].SetText(q.value)
		fields[i].OnSubmitted = func(string) { submit() }
		form.Add(widgets.Column(3, widgets.Note(q.label), fields[i]))
	}
	w.openModal(460, 0, sheet(title, about, form, w.cancelButton(), widgets.Primary.Button("", verb, submit)), fields[0], nil)
	fields[0].TypedShortcut(&fyne.ShortcutSelectAll{})
}
