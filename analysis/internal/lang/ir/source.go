// Package ir is the small language that every front end produces. It is
// untyped and expression-based, but keeps declared types, enums and
// inheritance. A finished File never changes, so evaluations share it.
package ir

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/span"
)

// Source is the text of a file, or of one cell of a Jupyter notebook.
type Source struct {
	File   string
	InCell bool
	Cell   int
	Text   string
	lines  []int32
	// extra counts, for each block, the bytes before it that start no character. It is nil for ASCII.
	extra []int32
}

// NewSource indexes a file's text.
func NewSource(file, text string) *Source {
	s := &Source{File: file, Text: text, lines: lineStarts(text)}
	if !isASCII(text) {
		s.extra = make([]int32, 1, len(text)/block+1)
		for end := block; end <= len(text); end += block {
			s.extra = append(s.extra, s.extra[len(s.extra)-1]+continuations(text[end-block:end]))
		}
	}
	return s
}

func lineStarts(text string) []int32 {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	if strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		text = bareReturns.Replace(text)
	}
	for at := 0; ; {
		length := strings.IndexByte(text[at:], '\n')
		if length < 0 {
			return starts
		}
		at += length + 1
		starts = append(starts, int32(at))
	}
}

// bareReturns makes line feeds of the carriage returns that none follows.
var bareReturns = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

func isASCII(text string) bool {
	var high byte
	for ; len(text) >= 4; text = text[4:] {
		high |= text[0] | text[1] | text[2] | text[3]
	}
	for i := range len(text) {
		high |= text[i]
	}
	return high < utf8.RuneSelf
}

// block bounds the bytes that are looked at to find a column, however long its line is.
const block = 64

func continuations(text string) (count int32) {
	for i := range len(text) {
		if !utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

// characters counts those before an offset.
func (s *Source) characters(offset int32) int {
	if s.extra == nil {
		return int(offset)
	}
	return int(offset - s.extra[offset/block] - continuations(s.Text[offset/block*block:offset]))
}

// NewCell indexes the text of a notebook's cell.
func NewCell(file string, cell int, text string) *Source {
	source := NewSource(file, text)
	source.InCell, source.Cell = true, cell
	return source
}

// Pos returns the place of a range of bytes.
func (s *Source) Pos(start, end int) Pos { return Pos{Src: s, Start: int32(start), End: int32(end)} }

func (s *Source) locate(offset int32) (line, col int) {
	line, _ = slices.BinarySearch(s.lines, offset+1)
	return line, s.characters(offset) - s.characters(s.lines[line-1]) + 1
}

// Pos is a range of bytes in a Source. It is small, since every node has one.
type Pos struct {
	Src        *Source
	Start, End int32
}

// Where makes every node that embeds a Pos a Node.
func (p Pos) Where() Pos { return p }

func (p Pos) bounds() (start, end int32) {
	end = min(max(p.End, 0), int32(len(p.Src.Text)))
	return min(max(p.Start, 0), end), end
}

// Text is the source text at the place.
func (p Pos) Text() string {
	if p.Src == nil {
		return ""
	}
	start, end := p.bounds()
	return p.Src.Text[start:end]
}

// Brief is the source text on one short line, for messages.
func (p Pos) Brief() string {
	const most = 60
	text := p.Text()
	text = text[:min(len(text), 16*most)]
	if len(text) <= most && isPlain(text) {
		return text
	}
	brief, spaced := make([]rune, 0, most+2), false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			spaced = len(brief) > 0
		case r == utf8.RuneError:
		case spaced:
			brief, spaced = append(brief, ' ', r), false
		default:
			brief = append(brief, r)
		}
		if len(brief) > most {
			return string(brief[:most-1]) + "…"
		}
	}
	return string(brief)
}

// isPlain reports whether a text is words of ASCII with one space between them.
func isPlain(text string) bool {
	for i := range len(text) {
		if b := text[i]; b < ' ' || b > '~' || b == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}

// Span works out the place's lines and columns.
func (p Pos) Span() span.Span {
	if p.Src == nil {
		return span.Span{}
	}
	start, end := p.bounds()
	at := span.Span{File: p.Src.File, InCell: p.Src.InCell, Cell: p.Src.Cell, Start: int(start), End: int(end)}
	at.Line, at.Col = p.Src.locate(start)
	if at.Line < len(p.Src.lines) && end < p.Src.lines[at.Line] {
		at.EndLine, at.EndCol = at.Line, at.Col+p.Src.characters(end)-p.Src.characters(start)
	} else {
		at.EndLine, at.EndCol = p.Src.locate(end)
	}
	return at
}
