//go:build !nogui

package ui

import (
	"fmt"
	"strings"

	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

// chooser asks which source a schema or a change is for.
type chooser struct {
	*Window
	prompt[session.Question]
}

func (c *chooser) draw(state session.State) { c.follow(c.Window, state.Question, c.open) }

func (c *chooser) open(question *session.Question) {
	const height, shown = 50, 6
	var rows []widgets.Row
	for _, candidate := range viewmodel.Choices(question.Candidates) {
		name := strings.Join(candidate.Sources, ", ")
		if len(candidate.Sources) > 1 {
			name = either(len(candidate.Sources) == 2, "Both", fmt.Sprint("All ", len(candidate.Sources))) + ": " + name
		}
		rows = append(rows, widgets.Row{Key: name, Height: height, Open: func() { c.session.Answer(candidate.Sources) }, Build: func() widgets.Object {
			return across(widgets.Icon(theme.Table, theme.Accent), widgets.Grow(widgets.Column(0, widgets.Text(name).Ends(), widgets.Note(candidate.Reason))), widgets.Icon(theme.Collapsed, theme.Muted))
		}})
	}
	list := widgets.NewList()
	list.SetRows(rows)
	body := well(widgets.Sized(0, float32(min(len(rows), shown)*height), list))
	about := "It is not clear where " + viewmodel.Base(question.Subject) + " belongs. The likeliest source comes first."
	c.openModal(540, 0, sheet("Which source is this for?", about, body, c.cancelButton()), list, c.session.Cancel)
}
