package schema

// ChangeKind says what happened to a column.
type ChangeKind string

// The kinds of change.
const (
	Add     ChangeKind = "add"
	Drop    ChangeKind = "drop"
	Rename  ChangeKind = "rename"
	Retype  ChangeKind = "retype"
	Reorder ChangeKind = "reorder"
	// Conditions is a change of the rows that a view selects. It has no Column.
	Conditions ChangeKind = "conditions"
)

// Change is one difference between a source's columns before and after.
type Change struct {
	Source string
	Kind   ChangeKind
	// Column is the name before the change; for Add, the new column's.
	Column string
	// To is the new name of a renamed column. In a what-if that reorders, it is the
	// column after which Column is put.
	To string
	// OldType and NewType are the column's types before and after.
	OldType, NewType Type
	// OldIndex and NewIndex are its positions from 0, or -1 where it is absent.
	OldIndex, NewIndex int
	// Guessed marks a rename that was inferred and that nobody has confirmed.
	Guessed bool
	// Tentative says that the source, which has no schema, may never have had the column.
	Tentative bool
}
