// Package sql reads Spark SQL, and the common spellings of other databases, and
// evaluates it on frames.
//
// Parsing gives expressions in the tree that the DataFrame API uses too. A
// Session runs statements in order, as spark.sql does; a Project holds .sql
// files, whose statements may stand in any order.
package sql

import (
	"slices"
	"strings"
	"unicode/utf8"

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
}

// FileText is the text of a whole file.
func FileText(file, content string) Text {
	starts := []int{0}
	ascii := true
	for i := range len(content) {
		if ascii = ascii && content[i] < utf8.RuneSelf; content[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	position := func(offset int) (line, col int) {
		line, atStart := slices.BinarySearch(starts, offset)
		if atStart {
			return line + 1, 1
		}
		if ascii {
			return line, offset - starts[line-1] + 1
		}
		return line, utf8.RuneCountInString(content[starts[line-1]:offset]) + 1
	}
	return Text{Value: content, Place: func(start, end int) (span.Span, bool) {
		at := span.Span{File: file, Start: start, End: end}
		at.Line, at.Col = position(start)
		if text := content[start:end]; !strings.Contains(text, "\n") {
			at.EndLine, at.EndCol = at.Line, at.Col+utf8.RuneCountInString(text)
		} else {
			at.EndLine, at.EndCol = position(end)
		}
		return at, true
	}}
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

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
