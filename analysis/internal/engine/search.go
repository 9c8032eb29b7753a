package engine

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// byFrequency are the commonest bytes of source code, the commonest last.
const byFrequency = "kxwvyhbgfm(dupcl.sonirate "

// index is strings.Index for a word and a whole file. That starts from the word's first
// byte, and is several times slower where this is a space or a common letter.
func index(text, word string) int {
	rare := 0
	for i := range len(word) {
		if strings.IndexByte(byFrequency, word[i]) < strings.IndexByte(byFrequency, word[rare]) {
			rare = i
		}
	}
	for from := rare; from < len(text); {
		ahead := strings.Index(text[from:], word[rare:])
		if ahead < 0 {
			break
		}
		if start := from + ahead - rare; strings.HasPrefix(text[start:], word) {
			return start
		}
		from += ahead + 1
	}
	return -1
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return index(text, word) >= 0 })
}

func linesWith(text, word string) (lines []string) {
	for at := index(text, word); at >= 0; at = index(text, word) {
		start, end := strings.LastIndexByte(text[:at], '\n')+1, len(text)
		if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
			end = at + length
		}
		lines, text = append(lines, text[start:end]), text[end:]
	}
	return lines
}

// namedUnits finds files by their names. It tells most words from those by their first byte and their length alone.
type namedUnits struct {
	all     map[string][]*unit
	lengths [256]uint64
}

func byName(units []*unit) *namedUnits {
	n := &namedUnits{all: make(map[string][]*unit, len(units))}
	for _, u := range units {
		for _, name := range u.names() {
			if name != "" && u.isProgram() {
				n.all[name] = append(n.all[name], u)
				n.lengths[name[0]] |= 1 << (len(name) % 64)
			}
		}
	}
	return n
}

func (n *namedUnits) find(word string) []*unit {
	if n.lengths[word[0]]&(1<<(len(word)%64)) == 0 {
		return nil
	}
	return n.all[word]
}

// wordsOf gives the runs of letters, digits and underscores in a text.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isWordByte(text[end]) {
				end++
			}
			if end > start && !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

func isWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b >= utf8.RuneSelf
}
