//go:build !nogui

package ui

import (
	"fmt"
	"slices"

	"faultline/analysis"
	"faultline/analysis/schema"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

const askRow = 32

func (w *Window) search() { w.askBox("") }

// whatIf opens the box on a change, to the selected column if there is one.
func (w *Window) whatIf() {
	text := "drop "
	if ref := w.state().Selection.Ref; ref.Kind == scene.Source && ref.Column != "" {
		text = analysis.ChangeText(schema.Change{Source: ref.ID, Kind: schema.Drop, Column: ref.Column})
	}
	w.askBox(text)
}

// askBox opens the one box that takes a what-if change, or finds columns, steps, jobs and datasets.
func (w *Window) askBox(text string) {
	field, list := widgets.NewField("Search, or ask what if: drop age, rename age to years, retype age string, add city string"), widgets.NewList()
	field.Steers = list
	show := func(hits []scene.Ref, rows []widgets.Row) {
		w.workspace.graph.widget.SetHits(hits)
		list.SetRows(rows)
		list.Restart()
	}
	field.OnChanged = func(query string) {
		if viewmodel.IsChange(query) {
			w.endSearch()
			show(nil, w.completionRows(field, w.state().Digest.Complete(query)))
			return
		}
		w.session.Search(query, func(hits []scene.Ref) { show(hits, w.hitRows(field, query, hits)) })
	}
	content := widgets.Column(0, widgets.Pad(12, 12, field), widgets.Rule(), widgets.Grow(widgets.Pad(1, 6, list)))
	w.openModal(680, 420, content, field, w.endSearch)
	show(nil, w.hitRows(field, "", nil))
	field.Continue(text)
}

func (w *Window) endSearch() {
	w.session.Search("", func([]scene.Ref) {}) // overtakes a search still under way
	w.workspace.graph.widget.SetHits(nil)
}

func (w *Window) completionRows(field *widgets.Field, completions []viewmodel.Completion) []widgets.Row {
	rows := make([]widgets.Row, len(completions))
	for i, c := range completions {
		rows[i] = widgets.Row{Key: c.Text, Height: askRow, Open: func() {
			if !c.Whole {
				field.Continue(c.Text)
				w.focus(field)
				return
			}
			w.dismissModal()
			w.session.WhatIf(c.Text)
		}, Build: func() widgets.Object {
			return across(widgets.Icon(theme.Flask, theme.Accent), widgets.Mono(c.Label).Ends(), widgets.Grow(widgets.Note(c.Aside).Tail()))
		}}
	}
	return rows
}

// hitRows lists what a search has found and, after the first few, offers to drop the first column among them.
func (w *Window) hitRows(field *widgets.Field, query string, hits []scene.Ref) []widgets.Row {
	const beforeOffer = 8
	if len(hits) == 0 {
		title := either(query == "", "Type part of a name, or a change", fmt.Sprintf("Nothing matches “%s”", query))
		return []widgets.Row{widgets.Static(emptyState(theme.Search, theme.Faint, title,
			"A change begins with drop, rename, retype, add or move. Up and Down choose a line, and Enter takes it. No file is changed."))}
	}
	d := w.state().Digest
	rows := make([]widgets.Row, len(hits))
	for i, ref := range hits {
		rows[i] = widgets.Row{Key: keyOf(ref), Height: askRow, Open: func() {
			w.dismissModal()
			w.session.Look(func(v *session.View) { v.Middle = session.Graph })
			w.session.Inspect(ref)
		}, Build: func() widgets.Object {
			thing, _ := d.Thing(ref)
			name := either(ref.Column != "", columnName(thing.Name), widgets.Text(thing.Name))
			return across(widgets.Icon(glyphOf(ref), theme.Muted), name, widgets.Grow(widgets.Note(thing.Within).Tail()), widgets.Note(viewmodel.Where(thing.At)))
		}}
	}
	if offers := d.Complete("drop " + query); len(offers) > 1 {
		return slices.Insert(rows, min(len(rows), beforeOffer), w.completionRows(field, offers[:1])...)
	}
	return rows
}
