package analysis

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/diff"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/internal/schemafile"
	"faultline/analysis/internal/whatif"
	"faultline/analysis/schema"
)

// ChangeText words a change as an entry of Request.Changes. One with no Column
// is a change to the whole source.
func ChangeText(change schema.Change) string { return whatif.Format(change) }

// changeFor binds the text of a change to a source.
func changeFor(text, source string) string {
	change, err := whatif.Parse(text)
	if err != nil {
		return text
	}
	change.Source = source
	return whatif.Format(change)
}

// changes lists the net effect, on each source, of its new version and of the
// what-if changes on top of it.
func (c *check) changes(after *catalog.Catalog) []schema.Change {
	unedited := after
	if len(c.change.Edits) > 0 {
		unedited = after.After(catalog.Change{Schemas: c.change.Schemas})
	}
	states := c.before.catalog.States()
	changes := make([][]schema.Change, len(states))
	parallel.Each(len(states), func(i int) { changes[i] = c.changesOf(states[i], c.before.catalog.Under(unedited, states[i].ID)) })
	return slices.Concat(append(changes, c.viewChanges)...)
}

func (c *check) changesOf(was, now catalog.State) []schema.Change {
	if len(c.change.Edits)+len(c.renames) == 0 && was.Version == now.Version && !now.Gone && (!now.Described() || !was.Fixed && schema.StructOf(was.Columns).Equal(schema.StructOf(now.Columns))) {
		return nil
	}
	columns := c.match(was, now)
	whole := schema.Change{Source: was.ID, OldIndex: -1, NewIndex: -1}
	if now.Gone {
		whole.Kind = schema.Drop
	}
	for _, edit := range c.change.Edits {
		switch {
		case edit.Source != was.ID:
		case edit.Column == "":
			whole = edit
		default:
			columns.Apply(edit, catalog.Index(columns.After(), edit.Column))
		}
	}
	if whole.Kind != "" {
		return []schema.Change{whole}
	}
	return columns.Changes(was.ID)
}

// match pairs a source's columns before and after.
func (c *check) match(was, now catalog.State) *diff.Diff {
	if !now.Described() {
		now.Columns = was.Columns
	}
	if was.Fixed && now.Described() {
		was.Columns, was.Open = nil, true
	}
	hints := diff.Hints{Partial: was.Open, Unordered: was.Format == schemafile.JSON}
	for _, rename := range c.renames {
		pair := diff.Pair{From: rename.From, To: rename.To}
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
	return diff.Match(was.Columns, now.Columns, hints)
}

// sameIdentities finds the renames that a Delta table has itself recorded.
func sameIdentities(was, now *schemafile.File) (renames []diff.Pair) {
	former := map[string]string{}
	for name, identity := range was.Identities {
		former[identity] = name
	}
	for _, column := range now.All() {
		if name := former[now.Identities[column.Name]]; name != "" && name != column.Name {
			renames = append(renames, diff.Pair{From: name, To: column.Name})
		}
	}
	return renames
}
