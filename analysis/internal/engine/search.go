package engine

import (
	"slices"
	"strings"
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

// nameSet tells most words from its names by their first byte and their length alone.
type nameSet struct {
	all     map[string]bool
	lengths [256]uint64
}

func (s *nameSet) add(name string) {
	if name != "" {
		s.all[name] = true
		s.lengths[name[0]] |= 1 << (len(name) % 64)
	}
}

func (s *nameSet) has(word string) bool {
	return word != "" && s.lengths[word[0]]&(1<<(len(word)%64)) != 0 && s.all[word]
}
