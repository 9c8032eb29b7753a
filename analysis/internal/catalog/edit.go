package catalog

import (
	"slices"
	"strings"

	"faultline/analysis/schema"
)

// edit makes a what-if change, if it is to this source.
func (v *view) edit(change schema.Change) {
	switch {
	case change.Source != v.id:
		return
	case change.Column == "":
		v.gone = true
		return
	}
	at, data := Index(v.own, change.Column), len(v.data())
	v.own = slices.Clone(v.own)
	if at < 0 && (v.open || change.Kind == schema.Add) {
		at, v.own = data, slices.Insert(v.own, data, schema.Column{Name: change.Column})
		data++
	}
	if at < 0 {
		return
	}
	switch change.Kind {
	case schema.Drop:
		v.own, v.absent = slices.Delete(v.own, at, at+1), append(v.absent, change.Column)
		if at >= data {
			v.partitions--
		}
	case schema.Rename:
		v.own[at].Name, v.absent = change.To, append(v.absent, change.Column)
	case schema.Add, schema.Retype:
		v.own[at].Type = change.NewType
	}
	v.absent = slices.DeleteFunc(v.absent, func(name string) bool {
		return slices.ContainsFunc(v.own, func(c schema.Column) bool { return strings.EqualFold(c.Name, name) })
	})
}

// RenamedIDs are the ids under which code may ask for a renamed table: its new
// name as it was given, and within the database that the table is in.
func RenamedIDs(change schema.Change) []string {
	id := TableID(change.To)
	return []string{id, change.Source[:strings.LastIndexByte(change.Source, '.')+1] + id}
}
