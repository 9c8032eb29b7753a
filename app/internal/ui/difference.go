//go:build !nogui

package ui

import (
	"fmt"
	"strings"

	"faultline/analysis/schema"
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
)

func schemaBadge(d *digest.Digest) kit.Object {
	return countBadge(len(d.Changes), look.Accent, look.AccentTint)
}

func differenceRows(w *Window, state session.State) []kit.Row {
	sources := state.Digest.Sources
	if len(sources) == 0 {
		return []kit.Row{kit.Static(emptyState(look.Table, look.Faint, "No sources", "The files and tables that the project reads appear here."))}
	}
	rows := []kit.Row{gap(8)}
	for i, d := range sources {
		key := "source/" + d.Source.ID
		open := state.View.Folds.Open(key, i == 0 || d.Changed > 0 || d.Whole != nil)
		rows = append(rows, w.foldRow(key, open, func() kit.Object {
			size := either(d.Changed > 0, fmt.Sprintf("%d of %d differ", d.Changed, len(d.Pairs)), digest.Count(len(d.Pairs), "column"))
			return across(kit.Icon(look.Table, look.Muted), kit.Grow(kit.Text(d.Source.ID).Bold().Tail()), kit.Note(size).Rigid(), chevron(open))
		}))
		if open {
			rows = append(append(rows, w.pairRows(state, d)...), gap(10))
		}
	}
	return rows
}

func (w *Window) pairRows(state session.State, d digest.Difference) []kit.Row {
	const wide = 24 // columns, beyond which those that did not change are folded away
	if d.Whole != nil {
		what := map[schema.ChangeKind]string{
			schema.Rename: "Renamed to " + d.Whole.To, schema.Drop: "Dropped, with all its columns", schema.Conditions: "Selects other rows",
		}
		return []kit.Row{block(callout(look.MarkChanged, look.Amber, look.AmberTint, kit.Text(what[d.Whole.Kind]).Wrapped()))}
	}
	compared := d.Compared()
	rows := []kit.Row{provenance(d, compared)}
	key := "unchanged/" + d.Source.ID
	all := state.View.Folds.Open(key, len(d.Pairs) <= wide || d.Changed == 0)
	for _, pair := range d.Pairs {
		if len(pair.Changes) == 0 && !all {
			continue
		}
		row := w.thingRow(state, sourceRef(d.Source.ID, pair.Name()), func() kit.Object {
			if !compared {
				return across(kit.Grow(columnName(pair.After.Name)), typeName(pair.After.Type))
			}
			return pairView(pair)
		})
		row.Height = either[float32](len(pair.Changes) > 0, 46, 24)
		rows = append(rows, row)
		for _, change := range pair.Changes {
			if change.Guessed {
				rows = append(rows, kit.Static(kit.Inset(2, margin, 6, margin, w.guess(change))))
			}
		}
	}
	if !all {
		rows = append(rows, w.foldRow(key, false, func() kit.Object {
			return across(kit.Text("Show " + digest.Count(len(d.Pairs)-d.Changed, "unchanged column")).In(look.Accent))
		}))
	}
	return rows
}

// provenance says where each side's columns come from.
func provenance(d digest.Difference, compared bool) kit.Row {
	origin := kit.Note(digest.Sentence(d.Origin)).Wrapped()
	if !compared {
		return block(origin, only(d.Source.Open, note("No schema is known, so these are the columns that the code asks for.")))
	}
	after := kit.Column(1, caption("After"), only(len(d.Bindings) == 0, kit.Note(digest.Sentence(d.Source.Origin)).Wrapped()))
	for _, binding := range d.Bindings {
		after.Add(kit.Note(fmt.Sprintf("%s (%s)", digest.Brief(digest.Base(binding.File)), binding.Reason)).Wrapped())
	}
	return block(kit.Even(12, kit.Column(1, caption("Before"), origin), after), kit.Rule())
}

func pairView(pair digest.Pair) kit.Object {
	if len(pair.Changes) == 0 {
		side := func() kit.Object {
			return kit.Line(6, kit.Grow(columnName(pair.After.Name).In(look.Muted)), typeName(pair.After.Type).Sized(look.Tiny))
		}
		return kit.Pad(margin, 0, kit.Even(12, side(), side()))
	}
	var words []string
	for _, change := range pair.Changes {
		words = append(words, changeWord(change))
	}
	verb := strings.Join(words, ", ")
	return kit.Pad(margin-5, 2, kit.Even(2, pairSide(pair.Before, either(pair.After == nil, verb, ""), look.Red, look.RedTint),
		pairSide(pair.After, verb, look.Green, look.GreenTint)))
}

func pairSide(column *schema.Column, verb string, color, tint look.Color) kit.Object {
	if column == nil {
		return kit.Surface{Fill: look.GreyTint, Radius: 4}.Under(nil)
	}
	return kit.Surface{Fill: tint, Radius: 4}.Under(kit.Pad(5, 4, kit.Column(1, columnName(column.Name),
		kit.Line(6, kit.Grow(kit.Note(verb).In(color)), typeName(column.Type).Sized(look.Tiny)))))
}

func changeWord(change schema.Change) string {
	if change.Kind == schema.Reorder {
		return fmt.Sprintf("moved %d to %d", change.OldIndex+1, change.NewIndex+1)
	}
	words := map[schema.ChangeKind]string{schema.Add: "added", schema.Drop: "dropped", schema.Rename: "renamed", schema.Retype: "retyped"}
	return words[change.Kind] + either(change.Guessed, "?", "")
}
