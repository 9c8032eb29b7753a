//go:build !nogui

package ui

import (
	"fmt"
	"strings"

	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
)

// chooser asks which source a schema or a change is for.
type chooser struct {
	*Window
	prompt[session.Question]
}

func (c *chooser) draw(state session.State) { c.follow(c.Window, state.Question, c.open) }

func (c *chooser) open(question *session.Question) {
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
}
