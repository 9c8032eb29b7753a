package eval

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/span"
)

// Hole stands in a string for a part that is not known.
const Hole = "\uFFFC"

// Str is a string that remembers which literals it was put together from. It
// may have holes.
type Str struct {
	S    string
	from *origin
}

type origin struct{ parts []part }

// originOf makes the origin of a string of one part, as most are, in one allocation.
func originOf(only part) *origin {
	both := &struct {
		origin
		only [1]part
	}{only: [1]part{only}}
	both.parts = both.only[:]
	return &both.origin
}

// part says where the bytes from start to end come from.
type part struct {
	start, end int
	at         ir.Pos
	// exact says that those bytes stand at the place just as they are.
	exact, carried bool
	hole           *Unknown
}

func (Str) TypeName() string { return "String" }

// Plain returns a string that no literal is behind.
func Plain(s string) Str { return Str{S: s} }

// Literal returns a string that is written at a place, without its quotes.
func Literal(s string, at ir.Pos) Str {
	return Str{s, originOf(part{end: len(s), at: at, exact: at.Text() == s})}
}

// literal is Literal for the machine's own use.
func (m *Machine) literal(n *ir.String) Value {
	if known, ok := n.Evaluated.Load().(Value); ok {
		return known
	}
	if !utf8.ValidString(n.Value) && !utf8.ValidString(n.Text()) {
		return HoleFor(&Unknown{Reason: "its file is not saved as UTF-8", At: n.Pos})
	}
	v := Value(Literal(n.Value, n.Pos))
	n.Evaluated.Store(v)
	return v
}

// Carried returns a name that comes from a schema and not from the code.
func Carried(s string) Str { return Str{s, originOf(part{end: len(s), carried: true})} }

// HoleFor returns a string of which nothing is known.
func HoleFor(u *Unknown) Str {
	return Str{Hole, originOf(part{end: len(Hole), at: u.At, hole: u})}
}

func (s Str) parts() []part {
	if s.from == nil {
		return nil
	}
	return s.from.parts
}

// Known reports whether the string has no holes.
func (s Str) Known() bool { return s.Hole() == nil }

// Hole returns the first unknown part, or nil.
func (s Str) Hole() *Unknown {
	for _, p := range s.parts() {
		if p.hole != nil {
			return p.hole
		}
	}
	return nil
}

// Same reports whether two strings have the same text, and the very same unknowns in their holes.
func (s Str) Same(other Str) bool {
	holes := func(s Str) (all []*Unknown) {
		for _, p := range s.parts() {
			if p.hole != nil {
				all = append(all, p.hole)
			}
		}
		return all
	}
	return s.S == other.S && slices.Equal(holes(s), holes(other))
}

// Concat joins strings, and keeps the origin of each piece.
func Concat(pieces ...Str) Str {
	size, count := 0, 0
	for _, piece := range pieces {
		size, count = size+len(piece.S), count+len(piece.parts())
	}
	if size > MaxString {
		return HoleFor(&Unknown{Reason: "the string grows too long"})
	}
	var text strings.Builder
	text.Grow(size)
	parts := make([]part, 0, min(count, maxParts))
	for _, piece := range pieces {
		for _, p := range piece.parts() {
			if p.start == p.end || len(parts) >= maxParts && p.hole == nil {
				continue
			}
			p.start += text.Len()
			p.end += text.Len()
			parts = append(parts, p)
		}
		text.WriteString(piece.S)
	}
	if len(parts) > 2*maxParts {
		return HoleFor(&Unknown{Reason: "the string has too many unknown parts"})
	}
	return Str{text.String(), &origin{parts}}
}

// Slice returns the bytes from start to end, with their origins.
func (s Str) Slice(start, end int) Str {
	var parts []part
	for _, p := range s.parts() {
		if p.start >= end {
			break
		}
		if p, overlaps := p.within(start, end); overlaps {
			parts = append(parts, p)
		}
	}
	return Str{s.S[start:end], &origin{parts}}
}

// within cuts a part down to a range, from whose start it then counts.
func (p part) within(start, end int) (cut part, overlaps bool) {
	from, to := max(p.start, start), min(p.end, end)
	if p.exact {
		p.at.Start += int32(from - p.start)
		p.at.End = p.at.Start + int32(to-from)
	}
	p.start, p.end = from-start, to-start
	return p, from < to
}

// Derive returns text that was computed from s, as by changing its case. It
// keeps the place of s, and its holes.
func (s Str) Derive(text string) Str {
	if text == s.S {
		return s
	}
	if hole := s.Hole(); hole != nil {
		var pieces []Str
		for i, known := range strings.Split(text, Hole) {
			if i > 0 {
				pieces = append(pieces, HoleFor(hole))
			}
			pieces = append(pieces, Plain(known))
		}
		if len(pieces) == 1 {
			return HoleFor(hole)
		}
		return Concat(pieces...)
	}
	at, _ := s.Locate(0, len(s.S))
	return Str{text, originOf(part{end: len(text), at: at, carried: s.IsCarried(0, len(s.S))})}
}

// Locate finds where the bytes from start to end are written. exact says that
// they stand there as they are, so that editing the place edits them.
func (s Str) Locate(start, end int) (at ir.Pos, exact bool) {
	for _, p := range s.parts() {
		if p, overlaps := p.within(start, end); overlaps && p.at.Src != nil {
			if !p.exact && p.hole == nil {
				return s.narrow(p.at, start, end)
			}
			return p.at, p.exact && p.end-p.start == end-start
		}
	}
	return ir.Pos{}, false
}

// Places are those of the literals that the string is made of.
func (s Str) Places() (places []span.Span) {
	for _, p := range s.parts() {
		if p.hole == nil && p.at.Src != nil {
			places = append(places, p.at.Span())
		}
	}
	return places
}

// narrow points into a literal whose offsets are shifted by escapes or a margin.
// A word that the value holds as often as the literal does is found by its turn.
func (s Str) narrow(at ir.Pos, start, end int) (ir.Pos, bool) {
	text := s.S[start:end]
	for _, p := range s.parts() {
		if p.start <= start && end <= p.end && !p.carried && text != "" {
			inValue, inCode := wordsAt(s.S[p.start:p.end], text), wordsAt(at.Text(), text)
			if turn := slices.Index(inValue, start-p.start); turn >= 0 && len(inValue) == len(inCode) {
				return at.Src.Pos(int(at.Start)+inCode[turn], int(at.Start)+inCode[turn]+len(text)), true
			}
		}
	}
	return at, false
}

// wordsAt lists where a word stands alone in a text. An escape such as \n parts words.
func wordsAt(text, word string) (offsets []int) {
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	for at := 0; ; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			return offsets
		}
		at += next
		escaped := func(n int) bool { return at >= n && text[at-n] == '\\' }
		if !joins(at+len(word)) && !escaped(1) && (!joins(at-1) || escaped(2)) {
			offsets = append(offsets, at)
		}
	}
}

// IsCarried reports whether any of the bytes from start to end come from a schema.
func (s Str) IsCarried(start, end int) bool {
	for _, p := range s.parts() {
		if p.carried && p.start < end && start < p.end {
			return true
		}
	}
	return false
}

// Symbolic spells the string with its holes named, as in "${dir}/day/*". A
// string that is one hole is spelt as that hole's label.
func (s Str) Symbolic() string {
	if s.Known() {
		return s.S
	}
	var text strings.Builder
	done := 0
	for _, p := range s.parts() {
		if p.hole == nil {
			continue
		}
		label := p.hole.Label
		if label == "" {
			label = p.hole.At.Brief()
		}
		if s.S == Hole {
			return label
		}
		text.WriteString(s.S[done:p.start] + "${" + label + "}")
		done = p.end
	}
	return text.String() + s.S[done:]
}

// Text converts a value to a string as the current language does. What is not
// known becomes a hole.
func (m *Machine) Text(v Value, at ir.Pos) Str {
	v = m.Decide(v)
	if s, ok := v.(Str); ok {
		return s
	}
	if !IsUnknown(v) {
		if s, ok := m.Language().Text(m, v, at); ok {
			return s
		}
	}
	switch v := v.(type) {
	case Int:
		return Plain(strconv.FormatInt(int64(v), 10))
	case Float:
		text := strconv.FormatFloat(float64(v), 'f', -1, 64)
		if !strings.ContainsAny(text, ".IN") {
			text += ".0"
		}
		return Plain(text)
	case Bool:
		return Plain(strconv.FormatBool(bool(v)))
	case Null:
		return Plain("null")
	}
	return HoleFor(m.Why(v, at))
}

// KnownString returns the text of a string that has no holes.
func KnownString(v Value) (string, bool) {
	s, ok := v.(Str)
	return s.S, ok && s.Known()
}
