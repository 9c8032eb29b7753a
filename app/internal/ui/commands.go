//go:build !nogui

package ui

import (
	"strconv"

	"fyne.io/fyne/v2"

	"faultline/app/internal/prefs"
	"faultline/app/internal/sample"
	"faultline/app/internal/session"
	"faultline/canvas/scene"
)

func (w *Window) menus() []command {
	return []command{
		{label: "File", sub: w.fileCommands()},
		{label: "Edit", sub: w.editCommands()},
		{label: "View", sub: w.viewCommands()},
		{label: "Go", sub: w.goCommands()},
		{label: "Help", sub: []command{{label: "Keyboard Shortcuts", keys: key(fyne.KeyF1, 0), run: w.shortcutSheet}}},
	}
}

// withProject returns an action that is possible only while a project is open.
func (w *Window) withProject(act func()) func() { return when(w.state().Digest != nil, act) }

func (w *Window) fileCommands() []command {
	var recent, samples []command
	for _, folder := range w.state().Prefs.Recent {
		recent = append(recent, command{label: folder, run: func() { w.session.Open(folder) }})
	}
	for _, example := range sample.All() {
		samples = append(samples, command{label: example.Title, run: func() { w.session.OpenSample(example.Name) }})
	}
	return []command{
		{label: "Open Folder…", keys: ctrl(fyne.KeyO), run: w.openFolder},
		{label: "Open File…", keys: ctrlShift(fyne.KeyO), run: w.openFile},
		{label: "Open Recent", sub: recent},
		{label: "Open Sample", sub: samples},
		{},
		{label: "Load Schema…", keys: ctrl(fyne.KeyL), run: w.withProject(w.loadSchema)},
		{label: "Recheck", keys: key(fyne.KeyF5, 0), run: w.withProject(w.session.Reload)},
		{label: "Save Snapshot…", run: w.withProject(w.snapshotSheet)},
		{},
		{label: "Load Policy…", run: w.withProject(w.loadPolicy)},
		{label: "Save Policy…", keys: ctrl(fyne.KeyS), run: when(w.state().Digest != nil && w.state().Scenario.Policy != nil, w.savePolicy)},
		{},
		{label: "Export PNG…", keys: ctrl(fyne.KeyE), run: w.withProject(func() { w.export(w.onShow()) })},
		{label: "Export As…", keys: ctrlShift(fyne.KeyE), run: w.withProject(w.exportSheet)},
		{label: "Export stages.txt…", run: w.withProject(w.exportStages)},
		{},
		{label: "Close Project", keys: ctrl(fyne.KeyW), run: w.withProject(w.session.CloseProject)},
		{label: "Quit", keys: ctrl(fyne.KeyQ), run: w.close},
	}
}

func (w *Window) editCommands() []command {
	state := w.state()
	return []command{
		{label: "Undo", keys: &fyne.ShortcutUndo{}, run: when(state.CanUndo, w.session.Undo)},
		{label: "Redo", keys: &fyne.ShortcutRedo{}, run: when(state.CanRedo, w.session.Redo)},
		{label: "Back to Baseline", keys: ctrl(fyne.KeyR), run: when(state.Digest != nil && !state.Scenario.Empty(), w.session.Reset)},
		{},
		{label: "Paste Schema", keys: &fyne.ShortcutPaste{Clipboard: w.app.Clipboard()}, run: w.pasteSchema},
		{label: "What If…", keys: ctrl(fyne.KeyI), run: w.withProject(w.whatIf)},
		{label: "Compare With", sub: w.compareCommands()},
		{label: "Copy Findings as Markdown", keys: ctrlShift(fyne.KeyC), run: w.withProject(w.copyFindings)},
		{},
		{label: "Fix All…", keys: ctrl(fyne.KeyPeriod), run: when(state.Digest != nil && state.Digest.Fixable(), w.fixAll)},
		{label: "Undo Last Fix", run: when(state.CanUndoFix, w.session.UndoFix)},
		{},
		{label: "Choose Editor…", run: func() { w.editorSheet(func() {}) }},
	}
}

func (w *Window) viewCommands() []command {
	state, graph := w.state(), w.workspace.graph.widget
	pane := func(label string, keys fyne.KeyboardShortcut, of func(*prefs.Prefs) *prefs.Pane) command {
		return command{label: label, keys: keys, checked: !of(&state.Prefs).Hidden,
			run: w.preferring(func(p *prefs.Prefs) { of(p).Hidden = !of(p).Hidden })}
	}
	theme := func(label string, theme prefs.Theme) command {
		return command{label: label, checked: state.Prefs.Theme == theme, run: w.preferring(func(p *prefs.Prefs) { p.Theme = theme })}
	}
	return []command{
		{label: "Zoom In", keys: ctrl(fyne.KeyEqual), run: w.withProject(func() { graph.Zoom(zoomStep) })},
		{label: "Zoom Out", keys: ctrl(fyne.KeyMinus), run: w.withProject(func() { graph.Zoom(1 / zoomStep) })},
		{label: "Fit", keys: ctrl(fyne.Key0), run: w.withProject(graph.Fit)},
		{},
		{label: "Affected Only", keys: ctrlShift(fyne.KeyA), checked: state.View.AffectedOnly, run: w.withProject(w.toggleAffected)},
		{label: "The Whole Project", keys: ctrl(fyne.KeyM), run: w.looking(func(v *session.View) { v.AffectedOnly, v.Story, v.Around = false, nil, scene.Ref{} })},
		{label: "The Column's Story", keys: ctrl(fyne.KeyT), checked: state.View.Story != nil, run: when(state.View.Story != nil || state.Story != nil, func() {
			w.session.ShowStory(either(w.state().View.Story == nil, w.state().Story, nil))
		})},
		{label: "Detail", sub: w.detailCommands()},
		{label: "Shade By", sub: w.shadeCommands()},
		{label: "Legend", checked: state.Prefs.Legend, run: w.preferring(func(p *prefs.Prefs) { p.Legend = !p.Legend })},
		{label: "Minimap", checked: state.Prefs.Minimap, run: w.preferring(func(p *prefs.Prefs) { p.Minimap = !p.Minimap })},
		{},
		pane("Pipelines Pane", ctrl(fyne.KeyB), func(p *prefs.Prefs) *prefs.Pane { return &p.Pipelines }),
		pane("Side Pane", ctrlShift(fyne.KeyB), func(p *prefs.Prefs) *prefs.Pane { return &p.Side }),
		pane("Source Pane", ctrl(fyne.KeyJ), func(p *prefs.Prefs) *prefs.Pane { return &p.Code }),
		{},
		{label: "Theme", sub: []command{theme("Follow the System", prefs.System), theme("Light", prefs.Light), theme("Dark", prefs.Dark)}},
	}
}

func (w *Window) preferring(change func(*prefs.Prefs)) func() {
	return func() { w.session.Prefer(change) }
}

func (w *Window) looking(change func(*session.View)) func() {
	return w.withProject(func() { w.session.Look(change) })
}

func (w *Window) detailCommands() []command {
	view := w.state().View
	var commands []command
	for _, detail := range allDetails {
		commands = append(commands, command{label: detailNames[detail], checked: view.Detail == detail,
			run: w.looking(func(v *session.View) { v.Detail = detail })})
	}
	return append(commands, command{}, command{label: "Unfold Every Column and Step", checked: view.Unfolded,
		run: w.looking(func(v *session.View) { v.Unfolded = !v.Unfolded })})
}

func (w *Window) goCommands() []command {
	commands := []command{
		{label: "Search…", keys: ctrl(fyne.KeyF), run: w.withProject(w.search)},
		{label: "Next Finding", keys: key(fyne.KeyF8, 0), run: w.withProject(func() { w.session.NextFinding(1) })},
		{label: "Previous Finding", keys: key(fyne.KeyF7, 0), run: w.withProject(func() { w.session.NextFinding(-1) })},
		{label: "Open in Editor", keys: key(fyne.KeyF4, 0), run: when(w.state().Code != nil, func() { w.edit(w.state().Code.At) })},
		{},
		{label: "Filter Datasets and Jobs", keys: ctrlShift(fyne.KeyF), run: w.withProject(func() { w.showPipelines(); w.focus(w.workspace.pipelines.filter) })},
		{label: "Pipelines", keys: ctrl(fyne.Key1), run: w.withProject(w.showPipelines)},
	}
	digit := func(n int) fyne.KeyboardShortcut { return ctrl(fyne.KeyName(strconv.Itoa(n))) }
	n := 1
	for _, page := range w.workspace.middle.all {
		n++
		commands = append(commands, command{label: string(page.tab), keys: digit(n), run: w.withProject(func() { w.workspace.middle.open(page.tab) })})
	}
	for _, page := range w.workspace.side.all {
		n++
		commands = append(commands, command{label: string(page.tab), keys: digit(n), run: w.withProject(func() { w.showSide(page.tab) })})
	}
	return commands
}

func (w *Window) showPipelines() {
	if w.state().Prefs.Pipelines.Hidden {
		w.session.Prefer(func(p *prefs.Prefs) { p.Pipelines.Hidden = false })
	}
	w.focus(w.workspace.pipelines.list)
}

func (w *Window) showSide(tab session.Tab) {
	if w.state().Prefs.Side.Hidden {
		w.session.Prefer(func(p *prefs.Prefs) { p.Side.Hidden = false })
	}
	w.workspace.side.open(tab)
}
