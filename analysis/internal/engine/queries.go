package engine

import (
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// tableInSQL matches a table's name after a keyword, and what follows it if that shows one of Python's imports.
var tableInSQL = lazy.Pattern("(?i)\\b(?:from|join|into|update)\\s+(?:[\\w${}\"`]+\\.)*[\"`]?(\\w+)( import\\b)?")

// Querying lists the files of code, tests aside, whose text has SQL on a table of some name, and a word for one of its columns.
func (p *Program) Querying(table, column string) (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(p.units)) {
		u := p.units[path]
		if !u.isProgram() || p.isTest(u) || !words.AnyIn(u.text, table, strings.ToUpper(table)) ||
			!u.mentions(func(word string) bool { return words.Same(word, column) }) {
			continue
		}
		if slices.ContainsFunc(tableInSQL().FindAllStringSubmatch(u.text, -1), func(match []string) bool { return words.Same(match[1], table) && match[2] == "" }) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Mentioning lists the files of code that have a word.
func (p *Program) Mentioning(word string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.units)), func(path string) bool {
		u := p.units[path]
		return !u.isProgram() || !u.mentions(func(other string) bool { return other == word })
	})
}
