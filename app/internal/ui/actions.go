//go:build !nogui

package ui

import (
	"errors"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
	"faultline/app/internal/editor"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/prefs"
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
	save := kit.Primary.Button("", "Save Snapshot", func() { w.closeModal(); w.session.Snapshot() })
	w.openModal(480, 0, sheet("Save a snapshot", about, kit.Stack(), w.cancelButton(), save), save, nil)
}

func (w *Window) findingMenu(finding *lineage.Finding, at fyne.Position) {
	w.popUp(w.items([]command{
		{label: "Open in Editor", run: when(!finding.At.IsZero(), func() { w.edit(finding.At) })},
		{label: "Copy", run: func() { w.app.Clipboard().SetContent(finding.At.String() + ": " + finding.Message) }},
		{label: "Copy All Findings as Markdown", run: w.copyFindings},
	}), at)
}

// thingMenu is the right-click menu of anything in the graph.
func (w *Window) thingMenu(ref scene.Ref, at fyne.Position) {
	thing, ok := w.state().Digest.Thing(ref)
	if !ok {
		w.popUp(w.items([]command{
			{label: "Fit", run: w.workspace.graph.widget.Fit},
			{label: "Paste Schema", run: w.pasteSchema},
			{label: "Export As…", run: w.exportSheet},
		}), at)
		return
	}
	groups := [][]command{w.whatIfs(ref), nil, w.policyCommands(ref), {
		{label: "Open in Editor", run: when(!thing.At.IsZero(), func() { w.edit(thing.At) })},
		{label: "Copy Name", run: func() { w.app.Clipboard().SetContent(thing.Name) }},
		{label: "Export This Part…", run: func() { w.session.Pick(ref); w.exportSheetFor(picture{format: scene.PNG, part: selection}) }},
	}}
	if ref.Kind == scene.Source && ref.Column == "" {
		groups[1] = []command{
			{label: "Load Schema for This Source…", run: func() { w.loadSchemaFor(ref.ID) }},
			{label: "Paste Schema for This Source", run: func() { w.session.Paste(w.app.Clipboard().Content(), ref.ID) }},
		}
	}
	var commands []command
	for _, group := range groups {
		if len(group) > 0 {
			commands = append(append(commands, command{}), group...)
		}
	}
	w.popUp(w.items(commands[1:]), at)
}

func (w *Window) shortcutSheet() {
	line := func(label, keys string) kit.Object {
		return kit.Line(8, kit.Grow(kit.Text(strings.TrimSuffix(label, "…"))), kit.Tag(keys, look.Muted, look.GreyTint))
	}
	var lines []kit.Object
	for _, menu := range w.menus() {
		for _, c := range menu.sub {
			if c.keys != nil {
				lines = append(lines, line(c.label, spell(c.keys)))
			}
		}
	}
	lines = append(lines, line("Move in a list or the graph", "Arrows"), line("Pan the graph", "Shift+Arrows"),
		line("Open in the editor", "Enter"), line("A row's menu; expand a node", "Space"), line("Back out", "Esc"))
	third := (len(lines) + 2) / 3
	body := kit.Even(28, kit.Column(7, lines[:third]...), kit.Column(7, lines[third:2*third]...), kit.Column(7, lines[2*third:]...))
	done := kit.Plain.Button("", "Close", w.dismissModal)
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
