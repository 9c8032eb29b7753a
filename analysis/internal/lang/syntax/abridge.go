package syntax

import (
	"slices"
	"strings"
	"sync"
)

// lexicon is what it takes to abridge a language.
type lexicon struct {
	// comment starts one that ends with its line. If it is empty, neither comments nor strings are looked for.
	comment string
	// indents says that indentation has a meaning.
	indents bool
	// literals are the reserved words that the grammar has no token of that name for.
	literals string
	// paths are the words after which a dotted name is taken as one identifier.
	paths []string
}

// abridged is a text without what costs the parser time and tells it nothing: comments,
// runs of blanks, and the spelling of names and strings. A literal stands in for what
// the quick parser can read. With that grafted on, it has the same tree.
//
//	import a.b.Row;  /* … */  if (name == "age") { rows = df.select(name); }
//	import x; if (x == "x") { x = null ; }
type abridged struct {
	text []byte
	// places holds, for each byte, the stretch of the whole text that it stands for.
	places []stretch

	lexicon *lexicon
	whole   string
	at      int

	quick  quickParser
	grafts []graft
	// read holds the nodes of all grafts.
	read   []*Node
	misses map[int]miss
	// open are the brackets that are. inPattern holds from a `case` to its arrow or the end of its line.
	open      []byte
	inPattern bool
}

type stretch struct{ start, end int32 }

var abridgements = sync.Pool{New: func() any { return &abridged{} }}

// abridge keeps the grafts in store. It reports false for a text whose strings it cannot tell from its code.
func (a *abridged) abridge(whole string, g *Grammar, store *nodeStore) bool {
	store.rewind(storeMark{})
	*a = abridged{
		text: slices.Grow(a.text[:0], len(whole)/2), places: slices.Grow(a.places[:0], len(whole)/2),
		lexicon: &g.lexicon, whole: whole, grafts: a.grafts[:0], read: a.read[:0], misses: a.misses, open: a.open[:0],
		quick: quickParser{shapes: g.shapes, comment: g.comment, keywords: g.keywords(), text: whole, stack: a.quick.stack, store: store},
	}
	for a.at < len(whole) {
		switch c := whole[a.at]; {
		case wordBytes[c]:
			a.word()
		case c == ' ' || c == '\t':
			a.blanks()
		case c == '\\':
			a.keep(wordEnd(a.whole, min(a.at+2, len(whole))))
		case g.comment != "" && (c == '"' || c == '\''):
			if !a.quoted() {
				return false
			}
		case g.comment != "" && c == g.comment[0] && a.skipComment():
		default:
			a.symbol(c)
		}
	}
	return true
}

func (a *abridged) symbol(c byte) {
	switch c {
	case '(', '[', '{':
		a.open = append(a.open, c)
	case ')', ']', '}':
		a.open = a.open[:max(len(a.open)-1, 0)]
	case '>', '\n':
		a.inPattern = false
	}
	a.keep(a.at + 1)
}

// keep takes the text up to end as it is.
func (a *abridged) keep(end int) {
	for ; a.at < end; a.at++ {
		a.text, a.places = append(a.text, a.whole[a.at]), append(a.places, stretch{int32(a.at), int32(a.at + 1)})
	}
}

// replace lets one byte stand for the text up to end.
func (a *abridged) replace(end int, by byte) {
	a.text, a.places, a.at = append(a.text, by), append(a.places, stretch{int32(a.at), int32(end)}), end
}

// insert adds a text of which each byte stands for one stretch.
func (a *abridged) insert(text string, start, end int) {
	for _, c := range []byte(text) {
		a.text, a.places = append(a.text, c), append(a.places, stretch{int32(start), int32(end)})
	}
}

var wordBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
	}
	return is
}()

func wordEnd(text string, at int) int {
	for at < len(text) && wordBytes[text[at]] {
		at++
	}
	return at
}

// isName is false for a number, a string's prefix, and the start of Scala's unary_!.
func (a *abridged) isName(word string) bool {
	return len(word) > 2 && word[0] > '9' && word[len(word)-1] != '_' && !a.quick.keywords.has(word)
}

func (a *abridged) word() {
	if a.takeQuickly() {
		return
	}
	end := wordEnd(a.whole, a.at)
	word := a.whole[a.at:end]
	if a.isName(word) {
		a.replace(end, 'x')
		return
	}
	startsLine := len(a.text) == 0 || a.text[len(a.text)-1] <= ' '
	a.keep(end)
	a.inPattern = a.inPattern || word == "case"
	for _, opener := range a.lexicon.paths {
		if word == opener && startsLine && strings.HasPrefix(a.whole[end:], " ") {
			a.keep(end + 1)
			if end := pathEnd(a.whole, a.at, a.quick.keywords); end > a.at {
				a.replace(end, 'x')
			}
		}
	}
}

// pathEnd goes past as many segments of a dotted name as are plain.
func pathEnd(text string, end int, keywords *wordSet) int {
	for next := end; ; next = end + 1 {
		segment := text[next:wordEnd(text, next)]
		after := text[next+len(segment):]
		if segment == "" || segment[0] <= '9' || strings.HasSuffix(segment, "_") || keywords.has(segment) || after == "" || !strings.Contains(". ;\r\n", after[:1]) {
			return end
		}
		if end = next + len(segment); after[0] != '.' {
			return end
		}
	}
}

func (a *abridged) blanks() {
	end := a.at
	for end < len(a.whole) && (a.whole[end] == ' ' || a.whole[end] == '\t') {
		end++
	}
	switch startsLine := a.at == 0 || a.whole[a.at-1] == '\n' || a.whole[a.at-1] == '\f'; {
	case end < len(a.whole) && (a.whole[end] == '\n' || a.whole[end] == '\r') && (startsLine || a.whole[a.at-1] != '\\'), startsLine && !a.lexicon.indents:
		a.at = end
	case startsLine:
		a.keep(end)
	default:
		a.replace(end, a.whole[a.at])
	}
}

// skipComment reports whether one starts here.
func (a *abridged) skipComment() bool {
	rest := a.whole[a.at:]
	if strings.HasPrefix(rest, a.lexicon.comment) {
		line, _, _ := strings.Cut(rest, "\n")
		a.at += len(line)
		return true
	}
	if inside, opened := strings.CutPrefix(rest, "/*"); opened {
		if length := strings.Index(inside, "*/"); length >= 0 {
			a.replace(a.at+length+len("/**/"), ' ')
			return true
		}
	}
	return false
}

// quoted takes a string, and reports whether it surely ends where it seems to. In
// Python's f"{row["a"]}" it does not.
func (a *abridged) quoted() bool {
	quote := a.whole[a.at : a.at+1]
	if triple := a.whole[a.at:min(a.at+3, len(a.whole))]; strings.Count(triple, quote) == 3 {
		quote = triple
	}
	prefixed := a.at > 0 && wordBytes[a.whole[a.at-1]]
	a.keep(a.at + len(quote))
	plain, open := true, 0
	for end := a.at; end < len(a.whole); end++ {
		switch c := a.whole[end]; {
		case c == '\\':
			plain = false
			end++
		case c == '{' && prefixed:
			plain, open = false, open+1
		case c == '}' && prefixed:
			plain, open = false, open-1
		case c == '\n' && len(quote) == 1:
			return false
		case c == quote[0] && strings.HasPrefix(a.whole[end:], quote):
			if plain && end > a.at {
				a.replace(end, 'x')
			}
			a.keep(end + len(quote))
			return open == 0
		}
	}
	return false
}

// locate gives the stretch of the whole text that one of this stands for.
func (a *abridged) locate(start, end int) (int, int) {
	if start == len(a.places) {
		return len(a.whole), len(a.whole)
	}
	if end == start {
		return int(a.places[start].start), int(a.places[start].start)
	}
	return int(a.places[start].start), int(a.places[end-1].end)
}

// wordSet tells most words from its own by their first byte and their length alone.
type wordSet struct {
	all     map[string]bool
	lengths [256]uint64
}

func (s *wordSet) has(word string) bool {
	return s.lengths[word[0]]&(1<<(len(word)%64)) != 0 && s.all[word]
}

// wordsIn gives the words in some texts.
func wordsIn(texts []string) *wordSet {
	s := &wordSet{all: map[string]bool{}}
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > 'z' || !wordBytes[r] }) {
			s.all[word] = true
			s.lengths[word[0]] |= 1 << (len(word) % 64)
		}
	}
	return s
}
