//go:build !nogui

package ui

import (
	"fmt"
	"strings"

	"faultline/analysis/schema"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

func schemaBadge(d *viewmodel.Digest) widgets.Object {
	return countBadge(len(d.Changes), theme.Accent, theme.AccentTint)
}

func differenceRows(w *Window, state session.State) []widgets.Row {
	sources := state.Digest.Sources
	if len(sources) == 0 {
		return []widgets.Row{widgets.Static(emptyState(theme.Table, theme.Faint, "No sources", "The files and tables that the project reads appear here."))}
	}
	rows := []widgets.Row{gap(8)}
	for i, d := range sources {
		key := "source/" + d.Source.ID
		open := state.View.Folds.Open(key, i == 0 || d.Changed > 0 || d.Whole != nil)
		rows = append(rows, w.foldRow(key, open, func() widgets.Object {
			size := either(d.Changed > 0, fmt.Sprintf("%d of %d differ", d.Changed, len(d.Pairs)), viewmodel.Count(len(d.Pairs), "column"))
			return across(widgets.Icon(theme.Table, theme.Muted), widgets.Grow(widgets.Text(state.Digest.Short(d.Source.ID)).Bold().Tail()), widgets.Note(size).Rigid(), chevron(open))
		}))
		if open {
			rows = append(append(rows, w.pairRows(state, d)...), gap(10))
		}
	}
	return rows
}

func (w *Window) pairRows(state session.State, d viewmodel.Difference) []widgets.Row {
	const wide = 24 // columns, beyond which those that did not change are folded away
	if d.Whole != nil {
		what := map[schema.ChangeKind]string{
			schema.Rename: "Renamed to " + d.Whole.To, schema.Drop: "Dropped, with all its columns", schema.Conditions: "Selects other rows",
		}
		return []widgets.Row{block(callout(theme.MarkChanged, theme.Amber, theme.AmberTint, widgets.Text(what[d.Whole.Kind]).Wrapped()))}
	}
	compared := d.Compared()
	rows := []widgets.Row{provenance(d, compared)}
	key := "unchanged/" + d.Source.ID
	all := state.View.Folds.Open(key, len(d.Pairs) <= wide || d.Changed == 0)
	for _, pair := range d.Pairs {
		if len(pair.Changes) == 0 && !all {
			continue
		}
		row := w.thingRow(state, sourceRef(d.Source.ID, pair.Name()), func() widgets.Object {
			if !compared {
				return across(widgets.Grow(columnName(pair.After.Name)), typeName(pair.After.Type))
			}
			return pairView(pair)
		})
		row.Height = either[float32](len(pair.Changes) > 0, 46, 24)
		rows = append(rows, row)
		for _, change := range pair.Changes {
			if change.Guessed {
				rows = append(rows, widgets.Static(widgets.Inset(2, margin, 6, margin, w.guess(change))))
			}
		}
	}
	if !all {
		rows = append(rows, w.foldRow(key, false, func() widgets.Object {
			return across(widgets.Text("Show " + viewmodel.Count(len(d.Pairs)-d.Changed, "unchanged column")).In(theme.Accent))
		}))
	}
	return rows
}

// provenance says where each side's columns come from.
func provenance(d viewmodel.Difference, compared bool) widgets.Row {
	origin := widgets.Note(viewmodel.Sentence(d.Origin)).Wrapped()
	if !compared {
		return block(origin, only(d.Source.Open, note("No schema is known, so these are the columns that the code asks for.")))
	}
	after := widgets.Column(1, caption("After"), only(len(d.Bindings) == 0, widgets.Note(viewmodel.Sentence(d.Source.Origin)).Wrapped()))
	for _, binding := range d.Bindings {
		after.Add(widgets.Note(fmt.Sprintf("%s (%s)", viewmodel.Brief(viewmodel.Base(binding.File)), binding.Reason)).Wrapped())
	}
	return block(widgets.Even(12, widgets.Column(1, caption("Before"), origin), after), widgets.Rule())
}

func pairView(pair viewmodel.Pair) widgets.Object {
	if len(pair.Changes) == 0 {
		side := func() widgets.Object {
			return widgets.Line(6, widgets.Grow(columnName(pair.After.Name).In(theme.Muted)), typeName(pair.After.Type).Sized(theme.Tiny))
		}
		return widgets.Pad(margin, 0, widgets.Even(12, side(), side()))
	}
	var words []string
	for _, change := range pair.Changes {
		words = append(words, changeWord(change))
	}
	verb := strings.Join(words, ", ")
	return widgets.Pad(margin-5, 2, widgets.Even(2, pairSide(pair.Before, either(pair.After == nil, verb, ""), theme.Red, theme.RedTint),
		pairSide(pair.After, verb, theme.Green, theme.GreenTint)))
}

func pairSide(column *schema.Column, verb string, color, tint theme.Color) widgets.Object {
	if column == nil {
		return widgets.Surface{Fill: theme.GreyTint, Radius: 4}.Under(nil)
	}
	return widgets.Surface{Fill: tint, Radius: 4}.Under(widgets.Pad(5, 4, widgets.Column(1, columnName(column.Name),
		widgets.Line(6, widgets.Grow(widgets.Note(verb).In(color)), typeName(column.Type).Sized(theme.Tiny)))))
}

func changeWord(change schema.Change) string {
	if change.Kind == schema.Reorder {
		return fmt.Sprintf("moved %d to %d", change.OldIndex+1, change.NewIndex+1)
	}
	words := map[schema.ChangeKind]string{schema.Add: "added", schema.Drop: "dropped", schema.Rename: "renamed", schema.Retype: "retyped"}
	return words[change.Kind] + either(change.Guessed, "?", "")
}
