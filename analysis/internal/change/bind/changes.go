package bind

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/change/match"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/schema"
)

// listedChanges are the changes that lead to a catalog.
type listedChanges struct {
	catalog *catalog.Catalog
	changes []schema.Change
}

// FirstSchemas gives the columns of the sources that had no schema, and have one under a catalog.
func (s *Scenario) FirstSchemas(after *catalog.Catalog) map[string][]schema.Column {
	headers, unedited := map[string][]schema.Column{}, after.After(catalog.Change{Schemas: s.Change.Schemas})
	for _, source := range s.base.Graph.Sources {
		if !source.Open {
			continue
		}
		if now := s.base.Catalog.Under(unedited, source.ID); now.Described() && !now.Open {
			headers[source.ID] = now.Columns
		}
	}
	return headers
}

// Changes lists the net effect, on each source, of its new version and of the
// what-if changes on top of it.
func (s *Scenario) Changes(after *catalog.Catalog) []schema.Change {
	if s.listed.catalog == after {
		return s.listed.changes
	}
	unedited := after
	if len(s.Change.Edits) > 0 {
		unedited = after.After(catalog.Change{Schemas: s.Change.Schemas})
	}
	states := s.base.Catalog.States()
	changes := make([][]schema.Change, len(states))
	parallel.Each(len(states), func(i int) { changes[i] = s.changesOf(states[i], s.base.Catalog.Under(unedited, states[i].ID)) })
	return slices.Concat(append(changes, s.ViewChanges)...)
}

// Keep makes these the changes that lead to a catalog. They stay the same when only its baseline is refined.
func (s *Scenario) Keep(after *catalog.Catalog, changes []schema.Change) {
	s.listed = listedChanges{after, changes}
}

func (s *Scenario) changesOf(was, now catalog.State) []schema.Change {
	if len(s.Change.Edits)+len(s.renames) == 0 && was.Version == now.Version && !now.Gone && (!now.Described() || !was.Fixed && schema.StructOf(was.Columns).Equal(schema.StructOf(now.Columns))) {
		return nil
	}
	columns := s.match(was, now)
	whole := schema.Change{Source: was.ID, OldIndex: -1, NewIndex: -1}
	if now.Gone {
		whole.Kind = schema.Drop
	}
	var moves []schema.Change
	for _, edit := range s.Change.Edits {
		switch {
		case edit.Source != was.ID:
		case edit.Kind == schema.Reorder && was.Open:
			moves = append(moves, edit) // Its columns have no order to compare.
		case edit.Column == "":
			whole = edit
		default:
			columns.Apply(edit, catalog.Index(columns.After(), edit.Column))
		}
	}
	if whole.Kind != "" {
		return []schema.Change{whole}
	}
	if !was.Open {
		return columns.Changes(was.ID)
	}
	return append(s.inLightOfEvidence(columns.Changes(was.ID), was.ID, now), moves...)
}

// inLightOfEvidence completes the changes to a source that had no schema. A first schema's column is
// new if the jobs show that the source had none of its name. One that it lacks is surely dropped only if they show that it had.
func (s *Scenario) inLightOfEvidence(changes []schema.Change, source string, now catalog.State) []schema.Change {
	shown := s.base.Evidence
	for i := range changes {
		change := &changes[i]
		stated := slices.IndexFunc(s.Change.Edits, func(edit schema.Change) bool {
			return edit.Source == source && words.Same(edit.Column, change.Column)
		})
		if stated >= 0 {
			change.Tentative = s.Change.Edits[stated].Tentative
		} else {
			change.Tentative = shown != nil && change.Kind == schema.Drop && !shown.Has(source, change.Column)
		}
	}
	for i, column := range now.Columns {
		if now.Described() && shown.Lacks(source, column.Name) && !slices.ContainsFunc(changes, func(change schema.Change) bool { return change.To == column.Name }) {
			changes = append(changes, schema.Change{Source: source, Kind: schema.Add, Column: column.Name, NewType: column.Type, OldIndex: -1, NewIndex: i})
		}
	}
	return changes
}

// match pairs a source's columns before and after.
func (s *Scenario) match(was, now catalog.State) *match.Diff {
	if !now.Described() {
		now.Columns = was.Columns
	}
	if was.Fixed && now.Described() {
		was.Columns, was.Open = nil, true
	}
	hints := match.Hints{Partial: was.Open, Unordered: was.Format == schemafile.JSON}
	for _, rename := range s.renames {
		pair := match.Pair{From: rename.From, To: rename.To}
		switch {
		case rename.Source != was.ID:
		case rename.Rejected:
			hints.Rejected = append(hints.Rejected, pair)
		default:
			hints.Confirmed = append(hints.Confirmed, pair)
		}
	}
	if was.Described() && now.Described() {
		hints.Confirmed = append(hints.Confirmed, sameIdentities(was.Version.File, now.Version.File)...)
	}
	return match.Match(was.Columns, now.Columns, hints)
}

// sameIdentities finds the renames that a Delta table has itself recorded.
func sameIdentities(was, now *schemafile.File) (renames []match.Pair) {
	former := map[string]string{}
	for name, identity := range was.Identities {
		former[identity] = name
	}
	for _, column := range now.All() {
		if name := former[now.Identities[column.Name]]; name != "" && name != column.Name {
			renames = append(renames, match.Pair{From: name, To: column.Name})
		}
	}
	return renames
}
