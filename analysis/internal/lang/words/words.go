// Package words holds what all packages do with names and nouns.
package words

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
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

// In gives the runs of letters, digits and underscores in a text.
func In(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && IsWordByte(text[end]) {
				end++
			}
			if end > start && !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// IsWordByte reports whether a byte may be part of a name.
func IsWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b >= utf8.RuneSelf
}

// AnyIn reports whether a text holds one of some strings.
func AnyIn(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool {
		// A search stops at each byte that is like its first, so one that starts at a rare letter goes ahead.
		rare := max(0, strings.IndexAny(part, "bfghjkqvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		return strings.Contains(text, part[rare:]) && strings.Contains(text, part)
	})
}

// Nearness counts the leading folders that two paths share, and one more if they share all.
func Nearness(a, b string) (count int) {
	same := 0
	for ; same < min(len(a), len(b)) && a[same] == b[same]; same++ {
		if a[same] == '/' {
			count++
		}
	}
	if !strings.Contains(a[same:], "/") && !strings.Contains(b[same:], "/") {
		count++
	}
	return count
}

// Fold is the key under which the names of a source's columns are one. A source serves jobs with
// any settings, so outside package frame, which heeds spark.sql.caseSensitive, letter case never counts.
func Fold(name string) string { return strings.ToLower(name) }

// Same reports whether two names have one Fold.
func Same(a, b string) bool { return strings.EqualFold(a, b) }

// Has reports whether a name stands in a text on its own, in any letter case.
func Has(text, name string) bool {
	text, name = Fold(text), Fold(name)
	for at := 0; name != ""; at++ {
		next := strings.Index(text[at:], name)
		if next < 0 {
			break
		}
		at += next
		if end := at + len(name); (at == 0 || !IsWordByte(text[at-1])) && (end == len(text) || !IsWordByte(text[end])) {
			return true
		}
	}
	return false
}
