package frame

import (
	"fmt"

	"faultline/analysis/schema"
)

// A loop can double a frame's columns, or a struct's fields, at every turn.
const (
	maxColumns = 50_000
	maxFields  = 20_000
)

var (
	tooWide  = fmt.Sprintf("its result has more than %d columns", maxColumns)
	tooLarge = fmt.Sprintf("a type has more than %d fields", maxFields)
)

// Work counts the columns that have been read, made or passed on one by one.
func (r *Recorder) Work() int { return r.work }

// bounded gives up a type that is too large to compare or to spell.
func (op *Op) bounded(typ schema.Type) schema.Type {
	left := maxFields
	fits := countFields(&typ, &left)
	op.rec.work += 1 + (maxFields-left)/8
	if !fits {
		op.BlindSpot(tooLarge, op.Step.At)
		return schema.Type{}
	}
	return typ
}

func countFields(typ *schema.Type, left *int) (fits bool) {
	if typ == nil {
		return true
	}
	if *left--; *left < 0 {
		return false
	}
	for i := range typ.Fields {
		if !countFields(&typ.Fields[i].Type, left) {
			return false
		}
	}
	return countFields(typ.Key, left) && countFields(typ.Elem, left)
}
