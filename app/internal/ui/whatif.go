//go:build !nogui

package ui

import (
	"cmp"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/app/internal/viewmodel"
	"faultline/canvas/scene"
)

const longestMenu = 12

var commonTypes = []schema.Kind{schema.String, schema.Int, schema.Long, schema.Double, schema.Boolean, schema.Date, schema.Timestamp}

// whatIfs returns the changes that can be tried on a thing.
func (w *Window) whatIfs(ref scene.Ref) []command {
	d := w.state().Digest
	now, origins := d.Column(lineage.Port{Node: ref.ID, Column: ref.Column})
	switch view := d.ViewOf(ref); {
	case ref.Kind == scene.Source && ref.Column != "":
		return append(w.columnWhatIfs(ref.ID, ref.Column, now), w.addColumn(ref.ID))
	case ref.Kind == scene.Source:
		return append(w.dropOrRename(ref.ID, ""), w.addColumn(ref.ID))
	case view != nil && ref.Column != "":
		return w.columnWhatIfs(view.Name, ref.Column, now)
	case view != nil:
		return append(w.dropOrRename(view.Name, ""), w.viewWhatIfs(view)...)
	}
	// A computed column changes only with the columns that it comes from.
	var commands []command
	for _, origin := range origins[:min(len(origins), longestMenu)] {
		now, _ := d.Column(origin)
		commands = append(commands, command{label: "Its Input " + viewmodel.Visible(origin.Column), sub: w.columnWhatIfs(origin.Node, origin.Column, now)})
	}
	return commands
}

func (w *Window) viewWhatIfs(view *lineage.Pipeline) []command {
	var columns []command
	if shape := view.Steps[len(view.Steps)-1].Result; shape != nil {
		for _, column := range shape.Columns() {
			columns = append(columns, command{label: viewmodel.Visible(column.Name), sub: w.columnWhatIfs(view.Name, column.Name, column.Type)})
		}
	}
	return []command{
		{label: "Its Columns", sub: columns},
		{label: "What If Its Conditions Change", run: func() { w.try(schema.Change{Source: view.Name, Kind: schema.Conditions}) }},
		w.addColumn(view.Name),
	}
}

func (w *Window) try(change schema.Change) { w.session.WhatIf(analysis.ChangeText(change)) }

func (w *Window) columnWhatIfs(source, column string, now schema.Type) []command {
	name := viewmodel.Visible(column)
	var types []command
	for _, kind := range commonTypes {
		types = append(types, command{label: string(kind), checked: kind == now.Kind, run: when(kind != now.Kind, func() {
			w.try(schema.Change{Source: source, Kind: schema.Retype, Column: column, NewType: schema.Of(kind)})
		})})
	}
	types = append(types, command{label: "Another Type…", run: func() {
		w.ask("What if "+name+" changed its type?", "", "Check", func(answers []string) {
			w.session.WhatIf(viewmodel.Typed(schema.Change{Source: source, Kind: schema.Retype, Column: column}, answers[0]))
		}, question{label: "New type", example: "decimal(10,2)"})
	}})
	return append(w.dropOrRename(source, column), command{label: "What If Its Type Becomes", sub: types})
}

// dropOrRename offers both for a column or, if that is empty, for its whole source.
func (w *Window) dropOrRename(source, column string) []command {
	name := either(column == "", source, viewmodel.Visible(column))
	return []command{
		{label: "What If " + viewmodel.Clipped(name) + " Is Dropped", run: func() { w.try(schema.Change{Source: source, Kind: schema.Drop, Column: column}) }},
		{label: "What If It Is Renamed…", run: func() {
			w.ask("What if "+name+" were renamed?", "", "Check", func(answers []string) {
				w.try(schema.Change{Source: source, Kind: schema.Rename, Column: column, To: answers[0]})
			}, question{label: "New name", value: cmp.Or(column, source)})
		}},
	}
}

func (w *Window) addColumn(source string) command {
	return command{label: "What If a Column Is Added…", run: func() {
		w.ask("What if "+source+" had another column?", "", "Check", func(answers []string) {
			w.session.WhatIf(viewmodel.Typed(schema.Change{Source: source, Kind: schema.Add, Column: answers[0]}, answers[1]))
		}, question{label: "Name"}, question{label: "Type", value: "string"})
	}}
}
