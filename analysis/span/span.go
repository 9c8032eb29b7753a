// Package span names a place in a file or in a notebook's cell.
package span

import (
	"cmp"
	"fmt"
)

// Span is a range of source text. The zero Span is no place at all.
type Span struct {
	// File is relative to the project's folder, with forward slashes.
	File string
	// InCell says that the place is in a Jupyter notebook. Cell is then the
	// cell's index in the file, from 0, and the fields below count within it.
	InCell bool
	Cell   int
	// Lines and columns start at 1. Columns count code points, and EndCol is
	// just past the last one.
	Line, Col       int
	EndLine, EndCol int
	// Start and End are byte offsets into the text, decoded as UTF-8.
	Start, End int
}

// IsZero reports whether the span names no file.
func (s Span) IsZero() bool { return s.File == "" }

// String gives "path:line:column", or as much of it as is known. The cell of
// a notebook follows, so that editors can still read the start.
func (s Span) String() string {
	switch {
	case s.Line == 0:
		return s.File
	case s.InCell:
		return fmt.Sprintf("%s:%d:%d: cell %d", s.File, s.Line, s.Col, s.Cell)
	}
	return fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Col)
}

// Compare orders spans by file, then by position.
func Compare(a, b Span) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Cell, b.Cell),
		cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
}
