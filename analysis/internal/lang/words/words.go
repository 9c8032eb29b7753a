// Package words holds what all packages do with names and nouns.
package words

import (
	"fmt"
	"strings"
)

// Set is a set of words.
type Set map[string]bool

// Of gives the words of a text, which white space separates.
func Of(text string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// Count gives "1 column" or "2 columns".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Last is the last segment of a dotted name.
func Last(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Capitalised reports whether a name is written as that of a class.
func Capitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }
