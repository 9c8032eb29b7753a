// Package match says which column became which between two schemas, and lists
// the changes.
package match

import (
	"slices"
	"sort"

	"faultline/analysis/schema"
)

// Diff is a source's columns before and after, with their correspondence.
type Diff struct {
	before, after []schema.Column
	links         []link
	hints         Hints
	// absent are the indexes of before that a what-if change shows not to have been there.
	absent []int
}

// link says what a column of after was before.
type link struct {
	// from is an index of before, or -1 for a new column.
	from    int
	guessed bool
	// stated says that a what-if change names it.
	stated bool
}

// Pair is a column's name before and after.
type Pair struct{ From, To string }

// Hints are what is known beside the columns.
type Hints struct {
	// Confirmed are renames for certain, and Rejected are certainly not.
	Confirmed, Rejected []Pair
	// Partial says that before has only some of the columns, in no order, so that
	// nothing is known to be new.
	Partial bool
	// Unordered says that positions mean nothing, as in JSON.
	Unordered bool
}

// After returns the columns after the change. They must not be changed.
func (d *Diff) After() []schema.Column { return d.after }

// Apply makes a what-if change to the column at an index of After, or with -1
// to one that is not listed.
func (d *Diff) Apply(change schema.Change, at int) {
	if change.Kind == schema.Add && at >= 0 && d.hints.Partial {
		// The code asks for it already, and so it is listed although it was not there.
		d.absent = append(d.absent, d.links[at].from)
		d.links[at].from = -1
	}
	if at < 0 {
		from := -1
		if change.Kind != schema.Add {
			from, d.before = len(d.before), append(slices.Clip(d.before), schema.Column{Name: change.Column})
		}
		at = len(d.after)
		d.after, d.links = append(d.after, schema.Column{Name: change.Column}), append(d.links, link{from: from})
	}
	switch change.Kind {
	case schema.Drop:
		d.after, d.links = slices.Delete(d.after, at, at+1), slices.Delete(d.links, at, at+1)
	case schema.Rename:
		d.after[at].Name = change.To
	case schema.Add, schema.Retype:
		d.after[at].Type = change.NewType
	}
	if change.Kind == schema.Reorder {
		d.move(at, change.To)
	} else if change.Kind != schema.Drop {
		d.links[at].stated = true
	}
}

// move puts the column at an index right after the one of a name.
func (d *Diff) move(at int, after string) {
	column, moved := d.after[at], d.links[at]
	d.after, d.links = slices.Delete(d.after, at, at+1), slices.Delete(d.links, at, at+1)
	at = 1 + slices.IndexFunc(d.after, func(c schema.Column) bool { return c.Name == after })
	d.after, d.links = slices.Insert(d.after, at, column), slices.Insert(d.links, at, moved)
}

// Changes lists the changes in the order of the old columns, then what is new.
func (d *Diff) Changes(source string) []schema.Change {
	became := d.became()
	steady := d.steady()
	var changes []schema.Change
	for from, old := range d.before {
		change := schema.Change{Source: source, Column: old.Name, OldType: old.Type, OldIndex: from, NewIndex: became[from]}
		note := func(kind schema.ChangeKind, to string, guessed bool) {
			change.Kind, change.To, change.Guessed = kind, to, guessed
			changes = append(changes, change)
		}
		if slices.Contains(d.absent, from) {
			continue
		}
		if change.NewIndex < 0 {
			note(schema.Drop, "", false)
			continue
		}
		now, link := d.after[change.NewIndex], d.links[change.NewIndex]
		change.NewType = now.Type
		if now.Name != old.Name {
			note(schema.Rename, now.Name, link.guessed)
		}
		if now.Type.Known() && (old.Type.Known() || link.stated && now.Name == old.Name) && !now.Type.Equal(old.Type) {
			note(schema.Retype, "", false)
		}
		if !steady[change.NewIndex] && !d.hints.Partial && !d.hints.Unordered {
			note(schema.Reorder, "", false)
		}
	}
	for to, link := range d.links {
		if now := d.after[to]; link.from < 0 && (!d.hints.Partial || link.stated) {
			changes = append(changes, schema.Change{Source: source, Kind: schema.Add, Column: now.Name, NewType: now.Type, OldIndex: -1, NewIndex: to})
		}
	}
	return changes
}

// became gives each column of before its index in after, or -1.
func (d *Diff) became() []int {
	became := slices.Repeat([]int{-1}, len(d.before))
	for to, link := range d.links {
		if link.from >= 0 {
			became[link.from] = to
		}
	}
	return became
}

// steady marks the most columns of after that keep their order, which is a
// longest increasing subsequence. The rest have moved; these were only shifted.
func (d *Diff) steady() []bool {
	var tails []int
	previous := make([]int, len(d.links))
	for to, link := range d.links {
		if link.from < 0 {
			continue
		}
		length := sort.Search(len(tails), func(i int) bool { return d.links[tails[i]].from > link.from })
		previous[to] = -1
		if length > 0 {
			previous[to] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, to)
		}
		tails[length] = to
	}
	steady := make([]bool, len(d.links))
	if len(tails) > 0 {
		for to := tails[len(tails)-1]; to >= 0; to = previous[to] {
			steady[to] = true
		}
	}
	return steady
}
