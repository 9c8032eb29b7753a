//go:build !nogui

package ui

import (
	"errors"

	"faultline/analysis"
	"faultline/analysis/span"
	"faultline/app/internal/editor"
	"faultline/app/internal/prefs"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

// chosen adapts an action to a dialog's answer.
func (w *Window) chosen(act func(path string)) func(string, error) {
	return func(path string, err error) {
		if err != nil {
			w.session.Fail(err)
			return
		}
		act(path)
	}
}

func (w *Window) openFolder() {
	w.dialogs.Folder(w.chosen(func(path string) { w.session.Open(path) }))
}

func (w *Window) openFile() {
	w.dialogs.Open("Open a Source File or stages.txt", "", w.chosen(func(path string) { w.session.Open(path) }))
}

func (w *Window) loadSchema() { w.loadSchemaFor("") }

func (w *Window) loadSchemaFor(source string) {
	w.dialogs.Open("Load Schema", w.state().Digest.Root, w.chosen(func(path string) {
		w.session.AddSchemas(analysis.Input{Source: source, Path: path})
	}))
}

func (w *Window) pasteSchema() { w.session.Paste(w.app.Clipboard().Content(), "") }

func (w *Window) copyFindings() {
	w.session.CopyFindings(w.app.Clipboard().SetContent)
}

func (w *Window) editThing(ref scene.Ref) {
	thing, _ := w.state().Digest.Thing(ref)
	w.edit(thing.At)
}

func (w *Window) edit(at span.Span) {
	if at.IsZero() {
		return
	}
	switch err := w.session.Edit(at); {
	case errors.Is(err, editor.ErrNone):
		w.editorSheet(func() { w.edit(at) })
	case err != nil:
		w.session.Fail(err)
	}
}

// editorSheet asks for the editor's command, and goes on if one is given.
func (w *Window) editorSheet(then func()) {
	const about = "The command that opens a file. {file}, {line} and {column} are filled in. " +
		"Left empty, Faultline looks for VS Code, IntelliJ and other common editors."
	w.ask("Choose your editor", about, "Save", func(answers []string) {
		w.session.Prefer(func(p *prefs.Prefs) { p.Editor = answers[0] })
		if answers[0] != "" {
			then()
		}
	}, question{label: "Command", example: "code --goto {file}:{line}:{column}", value: w.state().Prefs.Editor, optional: true})
}

func (w *Window) snapshotSheet() {
	about := "This writes the sources' column names and types to faultline.toml in the project, so that CI has a baseline " +
		"when the data is absent or overwritten. No rows are saved."
	if !w.state().Scenario.Empty() {
		about += " The new schemas that you have loaded become that baseline; what-if changes do not."
	}
	save := widgets.Primary.Button("", "Save Snapshot", func() { w.closeModal(); w.session.Snapshot() })
	w.openModal(480, 0, sheet("Save a snapshot", about, widgets.Stack(), w.cancelButton(), save), save, nil)
}
