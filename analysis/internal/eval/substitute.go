package eval

import "regexp"

// Groups gives those of a match by its offsets. One that took no part is empty.
func (s Str) Groups(match []int) []Str {
	found := make([]Str, len(match)/2)
	for i := range found {
		if match[2*i] >= 0 {
			found[i] = s.Slice(match[2*i], match[2*i+1])
		}
	}
	return found
}

// Substitute replaces the first limit matches of a pattern, or all if it is negative.
func (s Str) Substitute(pattern *regexp.Regexp, limit int, with func(groups []Str) Str) Str {
	return s.Splice(pattern.FindAllStringSubmatchIndex(s.S, limit), with)
}

// Splice replaces some matches, given by their offsets. What lies between them keeps its origin.
func (s Str) Splice(matches [][]int, with func(groups []Str) Str) Str {
	if len(matches) == 0 {
		return s
	}
	pieces := make([]Str, 0, 2*len(matches)+1)
	done := 0
	for _, match := range matches {
		pieces, done = append(pieces, s.Slice(done, match[0]), with(s.Groups(match))), match[1]
	}
	return Concat(append(pieces, s.Slice(done, len(s.S)))...)
}
