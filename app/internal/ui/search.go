//go:build !nogui

package ui

import (
	"fmt"

	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

// search opens the box that finds columns, steps, pipelines and files.
func (w *Window) search() {
	field, list := widgets.NewField("Search columns, stages, pipelines and files"), widgets.NewList()
	field.Steers = list
	graph := w.workspace.graph.widget
	show := func(query string, hits []scene.Ref) {
		graph.SetHits(hits)
		list.SetRows(w.hitRows(query, hits))
		list.Restart()
	}
	field.OnChanged = func(query string) { w.session.Search(query, func(hits []scene.Ref) { show(query, hits) }) }
	show("", nil)
	content := widgets.Column(0, widgets.Pad(12, 12, field), widgets.Rule(), widgets.Grow(widgets.Pad(1, 6, list)))
	w.openModal(600, 400, content, field, w.endSearch)
}

func (w *Window) endSearch() {
	w.session.Search("", func([]scene.Ref) {}) // overtakes a search still under way
	w.workspace.graph.widget.SetHits(nil)
}

func (w *Window) hitRows(query string, hits []scene.Ref) []widgets.Row {
	if len(hits) == 0 {
		title := either(query == "", "Type part of a name", fmt.Sprintf("Nothing matches “%s”", query))
		return []widgets.Row{widgets.Static(emptyState(theme.Search, theme.Faint, title, "Up and Down choose a result, and Enter shows it in the graph."))}
	}
	d := w.state().Digest
	rows := make([]widgets.Row, len(hits))
	for i, ref := range hits {
		rows[i] = widgets.Row{Key: keyOf(ref), Height: 32, Open: func() {
			w.dismissModal()
			w.session.Look(func(v *session.View) { v.Middle = session.Graph })
			w.session.Inspect(ref)
		}, Build: func() widgets.Object {
			thing, _ := d.Thing(ref)
			name := either(ref.Column != "", columnName(thing.Name), widgets.Text(thing.Name))
			return across(widgets.Icon(glyphOf(ref), theme.Muted), name, widgets.Grow(widgets.Note(thing.Within).Tail()), widgets.Note(viewmodel.Where(thing.At)))
		}}
	}
	return rows
}
