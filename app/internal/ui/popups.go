//go:build !nogui

package ui

import (
	"fyne.io/fyne/v2"

	"faultline/analysis/lineage"
	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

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

func (w *Window) popUp(items menuItems, at fyne.Position) {
	if len(items) > 0 {
		w.showMenu(fyne.NewMenu("", items...), w.window.Canvas(), at)
	}
}

func (w *Window) menuButton(style widgets.Style, glyph theme.Glyph, label string, items func() menuItems) *widgets.Button {
	var button *widgets.Button
	button = style.MenuButton(glyph, label, func() { w.popUp(items(), widgets.Below(button)) })
	return button
}
