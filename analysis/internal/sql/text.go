// Package sql reads Spark SQL, and the common spellings of other databases, and
// evaluates it on frames.
//
// Parsing gives expressions in the tree that the DataFrame API uses too. A
// Session runs statements in order, as spark.sql does; a Project holds .sql
// files, whose statements may stand in any order.
package sql

import (
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/span"
)

// Hole stands in a text for an interpolated part whose value is not known.
// Where a value belongs it is harmless; where a name does it is a blind spot.
const Hole = '\uFFFC'

// Text is SQL with the way back to where it is written.
type Text struct {
	Value string
	// Place maps the bytes Value[start:end] to the source, and says whether that
	// span holds this very text. It may be nil.
	Place func(start, end int) (at span.Span, literal bool)
	// Spell, unless nil, gives those bytes with each Hole as ${name}. A table that one names is then
	// a source, whose id Table makes of its whole name.
	Spell func(start, end int) string
	Table func(name string) string
}

// FileText is the text of a whole file.
func FileText(file, content string) Text {
	source := ir.NewSource(file, content)
	return Text{Value: content, Place: func(start, end int) (span.Span, bool) { return source.Pos(start, end).Span(), true }}
}

// name is that of the text's file.
func (t Text) name() string {
	at, _ := t.place(0, 0)
	return at.File
}

func (t Text) place(start, end int) (span.Span, bool) {
	if t.Place == nil {
		return span.Span{}, false
	}
	return t.Place(start, end)
}
