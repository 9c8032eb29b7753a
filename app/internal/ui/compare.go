//go:build !nogui

package ui

import (
	"fyne.io/fyne/v2"

	"faultline/app/internal/session"
	"faultline/app/internal/viewmodel"
)

// compareCommands offer the revisions that the project can be compared with.
func (w *Window) compareCommands() []command {
	state := w.state()
	if state.Digest == nil {
		return nil
	}
	with := func(label, revision string) command {
		return command{label: label, checked: state.Scenario.Base == revision, run: func() { w.session.Compare(revision) }}
	}
	commands := []command{with("The Last Commit", session.LastCommit), {}}
	commands[0].keys = ctrl(fyne.KeyD)
	for _, branch := range state.Branches[:min(len(state.Branches), longestMenu)] {
		commands = append(commands, with(viewmodel.Clipped(branch), branch))
	}
	return append(commands, command{label: "Another Branch or Commit…", keys: ctrlShift(fyne.KeyD), run: w.compareSheet})
}

func (w *Window) compareSheet() {
	const about = "Shows what has been done since the project branched off from there, in code, configuration and schemas. Nothing is checked out or fetched."
	w.ask("Compare with…", about, "Compare", func(answers []string) { w.session.Compare(answers[0]) },
		question{label: "Branch, tag or commit", example: "origin/main", value: w.state().Scenario.Base})
}
