package viewmodel

import (
	"strings"
	"unicode"
)

// Edited parts a changed line of a diff, without its sign, into what comes before
// the edit, the edited words, and what comes after. If the line has no counterpart
// of the other sign, all of it comes before.
func Edited(lines []string, i int) (before, edited, after string) {
	own := []rune(strings.TrimRight(lines[i][1:], "\r\n"))
	twin, ok := counterpart(lines, i)
	if !ok {
		return string(own), "", ""
	}
	other := []rune(strings.TrimRight(twin[1:], "\r\n"))
	start, tail := 0, 0
	for start < min(len(own), len(other)) && own[start] == other[start] {
		start++
	}
	for tail < min(len(own), len(other))-start && own[len(own)-1-tail] == other[len(other)-1-tail] {
		tail++
	}
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	end := len(own) - tail
	for start > 0 && inWord(own[start-1]) {
		start--
	}
	for end < len(own) && inWord(own[end]) {
		end++
	}
	return string(own[:start]), string(own[start:end]), string(own[end:])
}

// counterpart pairs the lines of a run of removals with those of as many additions after it.
func counterpart(lines []string, i int) (string, bool) {
	run := func(from, step int, sign string) (n int) {
		for ; from >= 0 && from < len(lines) && strings.HasPrefix(lines[from], sign); from += step {
			n++
		}
		return n
	}
	firstAdded, direction := i+run(i, 1, "-"), 1
	if strings.HasPrefix(lines[i], "+") {
		firstAdded, direction = i+1-run(i, -1, "+"), -1
	}
	n := run(firstAdded, 1, "+")
	if n == 0 || n != run(firstAdded-1, -1, "-") {
		return "", false
	}
	return lines[i+direction*n], true
}
