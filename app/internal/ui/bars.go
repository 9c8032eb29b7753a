//go:build !nogui

package ui

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"faultline/analysis"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

// toolbar shows the scenario being tried, and the ways to add to it.
type toolbar struct {
	*Window
	slot  *fyne.Container
	drawn memo[*session.Scenario]
}

func (t *toolbar) draw(state session.State) {
	if !t.drawn.changed(state.Scenario) {
		return
	}
	widgets.Fill(t.slot, widgets.Sized(0, 44, widgets.Inset(0, 10, 0, margin, widgets.Line(6,
		widgets.AtMost(200, widgets.Text(state.Digest.Name).Sized(theme.Large).Bold().Ends()), widgets.Sized(6, 0),
		widgets.Line(0, widgets.Quiet.IconButton(theme.Undo, "Undo", when(state.CanUndo, t.session.Undo)),
			widgets.Quiet.IconButton(theme.Redo, "Redo", when(state.CanRedo, t.session.Redo))),
		t.scenario(state), widgets.Grow(),
		widgets.Plain.Button(theme.Search, "Search or Ask", t.search),
		only(len(state.Branches) > 0, t.menuButton(widgets.Plain, theme.Branch, "Compare", func() menuItems { return t.items(t.compareCommands()) })),
		widgets.Plain.Button(theme.Paste, "Paste Schema", t.pasteSchema),
		widgets.Primary.Button(theme.Drop, "Load Schema…", t.loadSchema)))))
}

// part is one thing in the scenario.
type part struct {
	glyph  theme.Glyph
	label  string
	remove func()
}

func (t *toolbar) parts(state session.State) []part {
	var parts []part
	if base := state.Scenario.Base; base != "" {
		parts = append(parts, part{theme.Branch, "since " + either(base == session.LastCommit, "the last commit", base), func() { t.session.Compare("") }})
	}
	for i, input := range state.Scenario.Schemas {
		label := filepath.Base(input.Path)
		namesake := func(other analysis.Input) bool { return filepath.Base(other.Path) == label }
		if input.Source != "" && slices.ContainsFunc(slices.Delete(slices.Clone(state.Scenario.Schemas), i, i+1), namesake) {
			label += " for " + path.Base(input.Source)
		}
		parts = append(parts, part{either(input.Data == nil, theme.File, theme.Paste), label, func() { t.session.RemoveSchema(input) }})
	}
	for _, change := range state.Scenario.Changes {
		parts = append(parts, part{theme.Flask, viewmodel.Brief(change), func() { t.session.RemoveChange(change) }})
	}
	if state.Scenario.ColumnsOnly {
		parts = append(parts, part{theme.Column, "columns only", func() { t.session.CompareColumnsOnly(false) }})
	}
	return parts
}

func (t *toolbar) scenario(state session.State) widgets.Object {
	const shown = 3
	parts := t.parts(state)
	if len(parts) == 0 {
		return widgets.Text("Drop a new schema anywhere, or ask what if").In(theme.Muted)
	}
	line, earlier := widgets.Line(6), parts[:max(len(parts)-shown, 0)]
	if len(earlier) > 0 {
		line.Add(t.menuButton(widgets.Chosen, "", fmt.Sprintf("%d more", len(earlier)), func() menuItems {
			var items menuItems
			for _, p := range earlier {
				items = append(items, fyne.NewMenuItem("Remove "+p.label, p.remove))
			}
			return items
		}))
	}
	for _, p := range parts[len(earlier):] {
		remove := widgets.Clickable("Remove "+p.label, widgets.Surface{Radius: 4}, widgets.Sized(20, 20, widgets.Icon(theme.Close, theme.Accent)), p.remove)
		line.Add(widgets.Chosen.Under(widgets.Inset(4, 4, 4, 8,
			widgets.Line(5, widgets.Icon(p.glyph, theme.Accent), widgets.Text(p.label).In(theme.Accent).Ends(), remove))))
	}
	line.Add(widgets.Quiet.Button("", "Back to baseline", t.session.Reset))
	return line
}

// statusBar shows what is going on, and what the result rests on.
type statusBar struct {
	*Window
	slot  *fyne.Container
	drawn memo[statusKey]
}

type statusKey struct {
	digest    *viewmodel.Digest
	work      session.Work
	unwatched string
}

func (b *statusBar) draw(state session.State) {
	if !b.drawn.changed(statusKey{state.Digest, state.Work, state.Unwatched}) {
		return
	}
	graph := state.Digest.Graph
	size := fmt.Sprintf("%s  ·  %s  ·  %s", viewmodel.Count(len(state.Digest.Datasets), "dataset"),
		viewmodel.Count(len(graph.Pipelines), "pipeline"), viewmodel.Count(len(graph.Steps), "step"))
	var problems widgets.Object
	if n := len(state.Digest.Problems); n > 0 {
		problems = widgets.Line(5, widgets.BigIcon(theme.MarkChanged, theme.Amber, 13), widgets.Link(widgets.Note(viewmodel.Count(n, "reading problem")), func() {
			b.session.Fold(problemsFold, true)
			b.showSide(session.Findings)
		}))
	}
	widgets.Fill(b.slot, widgets.Sized(0, 24, widgets.Pad(margin, 0, widgets.Line(16, b.activity(state), widgets.Grow(), problems, widgets.Note(size).Rigid()))))
}

func (b *statusBar) activity(state session.State) widgets.Object {
	switch {
	case state.Work.Label != "":
		return widgets.Line(10, widgets.Note(cmp.Or(state.Work.Phase, state.Work.Label)+"…"), only(state.Work.Total > 0, widgets.Sized(120, 0, meter(state.Work))),
			widgets.Link(widgets.Note("Cancel"), b.session.Cancel))
	case state.Unwatched != "":
		return widgets.Note("Live recheck is off (F5 rechecks): " + state.Unwatched).In(theme.Amber)
	}
	dot := widgets.Sized(6, 6, widgets.Surface{Fill: theme.Green, Radius: 3}.Under(nil))
	return widgets.Line(7, dot, widgets.Note("Rechecks when you save a file"))
}

// noticeBar floats a message over the foot of the window.
type noticeBar struct {
	*Window
	slot  *fyne.Container
	drawn memo[*session.Notice]
}

func (b *noticeBar) draw(state session.State) {
	notice := state.Notice
	if !b.drawn.changed(notice) {
		return
	}
	if notice == nil {
		widgets.Fill(b.slot)
		return
	}
	surface, icon := widgets.Surface{Fill: theme.Card, Stroke: theme.Border, Radius: 8}, widgets.Icon(theme.Info, theme.Accent)
	if notice.Failed {
		surface.Fill, surface.Stroke, icon = theme.RedTint, theme.Red, widgets.Icon(theme.MarkBroken, theme.Red)
	}
	text := widgets.Column(0, widgets.Text(notice.Text).Wrapped(),
		only(notice.Failed && state.Digest != nil, widgets.Note("The last good result is still shown.")))
	widgets.Fill(b.slot, widgets.Sized(600, 0, surface.Under(widgets.Inset(8, 8, 8, margin, widgets.Line(10, icon, widgets.Grow(text),
		only(notice.Act != nil, widgets.Plain.Button("", notice.Action, notice.Act)),
		widgets.Quiet.IconButton(theme.Close, "Dismiss", b.session.Dismiss))))))
}
