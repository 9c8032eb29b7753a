//go:build !nogui

package ui

import (
	"fmt"

	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
	"faultline/canvas/scene"
)

// search opens the box that finds columns, steps, pipelines and files.
func (w *Window) search() {
	field, list := kit.NewField("Search columns, stages, pipelines and files"), kit.NewList()
	field.Steers = list
	graph := w.workspace.graph.widget
	show := func(query string, hits []scene.Ref) {
		graph.SetHits(hits)
		list.SetRows(w.hitRows(query, hits))
		list.Restart()
	}
	field.OnChanged = func(query string) { w.session.Search(query, func(hits []scene.Ref) { show(query, hits) }) }
	show("", nil)
	content := kit.Column(0, kit.Pad(12, 12, field), kit.Rule(), kit.Grow(kit.Pad(1, 6, list)))
	w.openModal(600, 400, content, field, w.endSearch)
}

func (w *Window) endSearch() {
	w.session.Search("", func([]scene.Ref) {}) // overtakes a search still under way
	w.workspace.graph.widget.SetHits(nil)
}

func (w *Window) hitRows(query string, hits []scene.Ref) []kit.Row {
	if len(hits) == 0 {
		title := either(query == "", "Type part of a name", fmt.Sprintf("Nothing matches “%s”", query))
		return []kit.Row{kit.Static(emptyState(look.Search, look.Faint, title, "Up and Down choose a result, and Enter shows it in the graph."))}
	}
	d := w.state().Digest
	rows := make([]kit.Row, len(hits))
	for i, ref := range hits {
		rows[i] = kit.Row{Key: keyOf(ref), Height: 32, Open: func() {
			w.dismissModal()
			w.session.Look(func(v *session.View) { v.Middle = session.Graph })
			w.session.Inspect(ref)
		}, Build: func() kit.Object {
			thing, _ := d.Thing(ref)
			name := either(ref.Column != "", columnName(thing.Name), kit.Text(thing.Name))
			return across(kit.Icon(glyphOf(ref), look.Muted), name, kit.Grow(kit.Note(thing.Within).Tail()), kit.Note(digest.Where(thing.At)))
		}}
	}
	return rows
}
