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
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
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
	kit.Fill(t.slot, kit.Sized(0, 44, kit.Inset(0, 10, 0, margin, kit.Line(6,
		kit.AtMost(200, kit.Text(state.Digest.Name).Sized(look.Large).Bold().Ends()), kit.Sized(6, 0),
		kit.Line(0, kit.Quiet.IconButton(look.Undo, "Undo", when(state.CanUndo, t.session.Undo)),
			kit.Quiet.IconButton(look.Redo, "Redo", when(state.CanRedo, t.session.Redo))),
		t.scenario(state), kit.Grow(),
		kit.Quiet.Button(look.Search, "Search", t.search),
		kit.Plain.Button(look.Paste, "Paste Schema", t.pasteSchema),
		kit.Primary.Button(look.Drop, "Load Schema…", t.loadSchema)))))
}

// part is one thing in the scenario.
type part struct {
	glyph  look.Glyph
	label  string
	remove func()
}

func (t *toolbar) parts(state session.State) []part {
	var parts []part
	for i, input := range state.Scenario.Schemas {
		label := filepath.Base(input.Path)
		namesake := func(other analysis.Input) bool { return filepath.Base(other.Path) == label }
		if input.Source != "" && slices.ContainsFunc(slices.Delete(slices.Clone(state.Scenario.Schemas), i, i+1), namesake) {
			label += " for " + path.Base(input.Source)
		}
		parts = append(parts, part{either(input.Data == nil, look.File, look.Paste), label, func() { t.session.RemoveSchema(input) }})
	}
	for _, change := range state.Scenario.Changes {
		parts = append(parts, part{look.Flask, digest.Brief(change), func() { t.session.RemoveChange(change) }})
	}
	if state.Scenario.ColumnsOnly {
		parts = append(parts, part{look.Column, "columns only", func() { t.session.CompareColumnsOnly(false) }})
	}
	return parts
}

func (t *toolbar) scenario(state session.State) kit.Object {
	const shown = 3
	parts := t.parts(state)
	if len(parts) == 0 {
		return kit.Text("Drop a new schema anywhere, or right-click a column to ask what if").In(look.Muted)
	}
	line, earlier := kit.Line(6), parts[:max(len(parts)-shown, 0)]
	if len(earlier) > 0 {
		line.Add(t.menuButton(kit.Chosen, "", fmt.Sprintf("%d more", len(earlier)), func() menuItems {
			var items menuItems
			for _, p := range earlier {
				items = append(items, fyne.NewMenuItem("Remove "+p.label, p.remove))
			}
			return items
		}))
	}
	for _, p := range parts[len(earlier):] {
		remove := kit.Clickable("Remove "+p.label, kit.Surface{Radius: 4}, kit.Sized(20, 20, kit.Icon(look.Close, look.Accent)), p.remove)
		line.Add(kit.Chosen.Under(kit.Inset(4, 4, 4, 8,
			kit.Line(5, kit.Icon(p.glyph, look.Accent), kit.Text(p.label).In(look.Accent).Ends(), remove))))
	}
	line.Add(kit.Quiet.Button("", "Back to baseline", t.session.Reset))
	return line
}

// statusBar shows what is going on, and what the result rests on.
type statusBar struct {
	*Window
	slot  *fyne.Container
	drawn memo[statusKey]
}

type statusKey struct {
	digest    *digest.Digest
	work      session.Work
	unwatched string
}

func (b *statusBar) draw(state session.State) {
	if !b.drawn.changed(statusKey{state.Digest, state.Work, state.Unwatched}) {
		return
	}
	graph := state.Digest.Graph
	size := fmt.Sprintf("%s  ·  %s  ·  %s", digest.Count(len(graph.Sources), "source"),
		digest.Count(len(graph.Pipelines), "pipeline"), digest.Count(len(graph.Steps), "step"))
	var problems kit.Object
	if n := len(state.Digest.Problems); n > 0 {
		problems = kit.Line(5, kit.BigIcon(look.MarkChanged, look.Amber, 13), kit.Link(kit.Note(digest.Count(n, "reading problem")), func() {
			b.session.Fold(problemsFold, true)
			b.showSide(session.Findings)
		}))
	}
	kit.Fill(b.slot, kit.Sized(0, 24, kit.Pad(margin, 0, kit.Line(16, b.activity(state), kit.Grow(), problems, kit.Note(size).Rigid()))))
}

func (b *statusBar) activity(state session.State) kit.Object {
	switch {
	case state.Work.Label != "":
		return kit.Line(10, kit.Note(cmp.Or(state.Work.Phase, state.Work.Label)+"…"), only(state.Work.Total > 0, kit.Sized(120, 0, meter(state.Work))),
			kit.Link(kit.Note("Cancel"), b.session.Cancel))
	case state.Unwatched != "":
		return kit.Note("Live recheck is off (F5 rechecks): " + state.Unwatched).In(look.Amber)
	}
	dot := kit.Sized(6, 6, kit.Surface{Fill: look.Green, Radius: 3}.Under(nil))
	return kit.Line(7, dot, kit.Note("Rechecks when you save a file"))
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
		kit.Fill(b.slot)
		return
	}
	surface, icon := kit.Surface{Fill: look.Card, Stroke: look.Border, Radius: 8}, kit.Icon(look.Info, look.Accent)
	if notice.Failed {
		surface.Fill, surface.Stroke, icon = look.RedTint, look.Red, kit.Icon(look.MarkBroken, look.Red)
	}
	text := kit.Column(0, kit.Text(notice.Text).Wrapped(),
		only(notice.Failed && state.Digest != nil, kit.Note("The last good result is still shown.")))
	kit.Fill(b.slot, kit.Sized(600, 0, surface.Under(kit.Inset(8, 8, 8, margin, kit.Line(10, icon, kit.Grow(text),
		only(notice.Act != nil, kit.Plain.Button("", notice.Action, notice.Act)),
		kit.Quiet.IconButton(look.Close, "Dismiss", b.session.Dismiss))))))
}
