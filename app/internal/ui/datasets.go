//go:build !nogui

package ui

import (
	"slices"

	"faultline/analysis/schema"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

// datasetRows list the datasets that the filter finds, by their names or by their columns. Those that have changed come first.
func (w *Window) datasetRows(state session.State) (rows []widgets.Row, found int) {
	d, filter := state.Digest, state.View.Filter
	changed := map[string]int{}
	for _, difference := range d.Sources {
		changed[difference.Source.ID] = difference.Changed
	}
	datasets := slices.Clone(d.Datasets)
	slices.SortStableFunc(datasets, func(a, b *viewmodel.Dataset) int { return changed[b.ID] - changed[a.ID] })
	for _, dataset := range datasets {
		columns := slices.DeleteFunc(slices.Clone(dataset.Columns), func(c schema.Column) bool { return filter == "" || !viewmodel.Holds(c.Name, filter) })
		if len(columns) == 0 && !viewmodel.Holds(dataset.Within+"."+dataset.Name, filter) {
			continue
		}
		row := w.inspecting(state, sourceRef(dataset.ID, ""), func() widgets.Object {
			return across(widgets.Icon(theme.Table, theme.Muted), widgets.Grow(widgets.Pad(0, 3, widgets.Column(0, widgets.Text(dataset.Name).Ends(), widgets.Note(dataset.Use()).Sized(theme.Tiny)))),
				countBadge(changed[dataset.ID], theme.Accent, theme.AccentTint))
		})
		row.Height, found = 40, found+1
		rows = append(rows, row)
		for _, column := range columns {
			rows = append(rows, w.inspecting(state, sourceRef(dataset.ID, column.Name), func() widgets.Object {
				return widgets.Inset(0, margin, 0, indent, columnName(column.Name))
			}))
		}
	}
	return rows, found
}
