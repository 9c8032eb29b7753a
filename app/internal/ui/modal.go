//go:build !nogui

package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
)

// modal is the card that is open in front of the window.
type modal struct {
	card *kit.Modal
	// dismissed, if set, runs when the user closes it without an answer.
	dismissed func()
}

func (w *Window) openModal(width, height float32, content kit.Object, first fyne.Focusable, dismissed func()) {
	w.closeModal()
	w.modal = &modal{card: kit.NewModal(width, height, content, w.dismissModal), dismissed: dismissed}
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

// sheet is the usual content of a modal: a title, a line about it, a body and buttons.
func sheet(title, about string, body kit.Object, buttons ...kit.Object) kit.Object {
	top := kit.Column(4, kit.Text(title).Sized(look.Heading).Bold().Wrapped(), only(about != "", kit.Text(about).In(look.Muted).Wrapped()))
	return kit.Pad(20, 18, kit.Column(14, top, kit.Grow(body), kit.Line(8, append([]kit.Object{kit.Grow()}, buttons...)...)))
}

func (w *Window) cancelButton() *kit.Button { return kit.Plain.Button("", "Cancel", w.dismissModal) }

// well is a bordered area in a sheet, for a list.
func well(content kit.Object) kit.Object {
	return kit.Surface{Fill: look.Paper, Stroke: look.Rule, Radius: 6}.Under(kit.Pad(1, 6, content))
}

// question is one line of a form.
type question struct {
	label, example, value string
	optional              bool
}

// ask shows a small form, and hands on the answers once the needed ones are given.
func (w *Window) ask(title, about, verb string, answered func([]string), questions ...question) {
	fields, form := make([]*kit.Field, len(questions)), kit.Column(10)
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
		fields[i] = kit.NewField(q.example)
		fields[i].SetText(q.value)
		fields[i].OnSubmitted = func(string) { submit() }
		form.Add(kit.Column(3, kit.Note(q.label), fields[i]))
	}
	w.openModal(460, 0, sheet(title, about, form, w.cancelButton(), kit.Primary.Button("", verb, submit)), fields[0], nil)
	fields[0].TypedShortcut(&fyne.ShortcutSelectAll{})
}

// chooser asks which source a schema or a change is for.
type chooser struct {
	*Window
	drawn memo[*session.Question]
	shown *modal
}

func (c *chooser) draw(state session.State) {
	question := state.Question
	if !c.drawn.changed(question) {
		return
	}
	if c.modal == c.shown {
		c.closeModal()
	}
	if question == nil {
		return
	}
	const height, shown = 50, 6
	var rows []kit.Row
	for _, candidate := range digest.Choices(question.Candidates) {
		name := strings.Join(candidate.Sources, ", ")
		if len(candidate.Sources) > 1 {
			name = either(len(candidate.Sources) == 2, "Both", fmt.Sprint("All ", len(candidate.Sources))) + ": " + name
		}
		rows = append(rows, kit.Row{Key: name, Height: height, Open: func() { c.session.Answer(candidate.Sources) }, Build: func() kit.Object {
			return across(kit.Icon(look.Table, look.Accent), kit.Grow(kit.Column(0, kit.Text(name).Ends(), kit.Note(candidate.Reason))), kit.Icon(look.Collapsed, look.Muted))
		}})
	}
	list := kit.NewList()
	list.SetRows(rows)
	body := well(kit.Sized(0, float32(min(len(rows), shown)*height), list))
	about := "It is not clear where " + digest.Base(question.Subject) + " belongs. The likeliest source comes first."
	c.openModal(540, 0, sheet("Which source is this for?", about, body, c.cancelButton()), list, c.session.Cancel)
	c.shown = c.modal
}
