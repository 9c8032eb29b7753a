package catalog

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// Assumed is a column that a source has before a change, or lacks, although no schema says so.
type Assumed struct {
	Source string
	// Path is the column's name, and those of any fields within it.
	Path  []string
	Lacks bool
	// Changing says that the change is about this very column.
	Changing bool
}

func (v *resolvedSource) assume(column Assumed) {
	name, fields := column.Path[0], column.Path[1:]
	at := Index(v.own, name)
	if v.edited = true; column.Changing && v.open {
		v.changing = append(v.changing, name)
	}
	switch {
	case at < 0 && (!v.open || slices.ContainsFunc(v.absent, func(lost string) bool { return words.Same(lost, name) })):
		return
	case at < 0 && column.Lacks && len(fields) == 0:
		v.absent = append(v.absent, name)
		return
	case at < 0:
		at = len(v.data())
		v.own = slices.Insert(slices.Clone(v.own), at, schema.Column{Name: name})
	}
	var field schema.Type
	if column.Lacks {
		field.Kind = evidence.Absent
	}
	v.setField(at, fields, field)
}

// setField changes what is known of a field, in a column whose type is not known.
func (v *resolvedSource) setField(at int, path []string, field schema.Type) {
	if len(path) > 0 && !v.own[at].Type.Known() {
		v.own = slices.Clone(v.own)
		v.own[at].Type = evidence.WithField(v.own[at].Type, path, field)
	}
}

// editField makes a change to a field, such as payload.user.id, in a column whose type is not known.
func (v *resolvedSource) editField(at int, path []string, change schema.Change) {
	switch change.Kind {
	case schema.Add, schema.Retype:
		v.setField(at, path, change.NewType)
	case schema.Rename:
		v.setField(at, append(slices.Clone(path[:len(path)-1]), change.To), schema.Type{})
		fallthrough
	case schema.Drop:
		v.setField(at, path, schema.Of(evidence.Absent))
	}
}

// edit makes a what-if change, if it is to this source. It writes to the list of columns.
func (v *resolvedSource) edit(change schema.Change) {
	switch {
	case change.Source != v.id:
		return
	case change.Column == "":
		v.gone = true
		return
	}
	at, data := Index(v.own, change.Column), len(v.data())
	if path := strings.Split(change.Column, "."); at < 0 && len(path) > 1 {
		if head := Index(v.own, path[0]); head >= 0 && !v.own[head].Type.Known() {
			v.editField(head, path[1:], change)
			return
		}
	}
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
	case schema.Reorder:
		if moved := v.own[at]; Index(v.own, change.To) >= 0 {
			v.own = slices.Delete(v.own, at, at+1)
			v.own = slices.Insert(v.own, Index(v.own, change.To)+1, moved)
		}
	}
	v.absent = slices.DeleteFunc(v.absent, func(name string) bool {
		return (words.Same(name, change.Column) || words.Same(name, change.To)) && Index(v.own, name) >= 0
	})
}

// RenamedIDs are the ids under which code may ask for a renamed table: its new
// name as it was given, and within the database that the table is in.
func RenamedIDs(change schema.Change) []string {
	id := TableID(change.To)
	return []string{id, change.Source[:strings.LastIndexByte(change.Source, '.')+1] + id}
}
