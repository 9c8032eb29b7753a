package branch

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"faultline/analysis/span"
)

// Texts gives the lines of one revision's files and cells. It serves one goroutine.
type Texts struct {
	// Read fails for a file that the revision lacks.
	Read  func(span.Span) (string, error)
	lines map[span.Span][]string
}

func (t *Texts) linesOf(whole span.Span) []string {
	if _, read := t.lines[whole]; !read {
		if t.lines == nil {
			t.lines = map[span.Span][]string{}
		}
		t.lines[whole] = nil
		if text, err := t.Read(whole); err == nil {
			t.lines[whole] = strings.SplitAfter(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
		}
	}
	return t.lines[whole]
}

func (t *Texts) line(at span.Span) string {
	if lines := t.linesOf(span.Span{File: at.File, InCell: at.InCell, Cell: at.Cell}); at.Line >= 1 && at.Line <= len(lines) {
		return lines[at.Line-1]
	}
	return ""
}

// Edits are the lines that differ between two revisions. A notebook counts as the file that it is.
type Edits struct {
	// Files are those that differ, sorted.
	Files     []string
	Then, Now *Texts
	hunks     map[string][]hunk
}

// hunk is a run of lines that was replaced. Its lines count from 1.
type hunk struct {
	file           string
	oldLine, line  int
	removed, added []string
	// whole are all the lines of the file, now.
	whole []string
}

// in lists the hunks of a file. One that is gone has none.
func (e *Edits) in(file string) []hunk {
	if _, edited := slices.BinarySearch(e.Files, file); !edited {
		return nil
	}
	if _, done := e.hunks[file]; !done {
		if e.hunks == nil {
			e.hunks = map[string][]hunk{}
		}
		e.hunks[file] = hunksOf(file, e.Then.linesOf(span.Span{File: file}), e.Now.linesOf(span.Span{File: file}))
	}
	return e.hunks[file]
}

func hunksOf(file string, old, now []string) (hunks []hunk) {
	if now == nil {
		return nil
	}
	before := strings.Join(old, "")
	if len(now) > 1 && now[len(now)-1] == "" {
		now = now[:len(now)-1]
	}
	line, offset, shift := 1, 0, 0
	for _, edit := range udiff.Lines(before, strings.Join(now, "")) {
		line, offset = line+strings.Count(before[offset:edit.Start], "\n"), edit.Start
		h := hunk{file, line, line + shift, slices.Collect(strings.Lines(before[edit.Start:edit.End])), slices.Collect(strings.Lines(edit.New)), now}
		shift += len(h.added) - len(h.removed)
		if n := len(hunks) - 1; n >= 0 && hunks[n].oldLine+len(hunks[n].removed) == h.oldLine {
			hunks[n].removed, hunks[n].added = append(hunks[n].removed, h.removed...), append(hunks[n].added, h.added...)
		} else {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// wordPattern finds any of some names as a whole word. With none it finds nothing.
func wordPattern(names ...string) *regexp.Regexp {
	quoted := []string{`[^\s\S]`}
	for _, name := range names {
		if name != "" {
			quoted = append(quoted, regexp.QuoteMeta(strings.ToValidUTF8(name, "")))
		}
	}
	return regexp.MustCompile(`(?i)(?:^|[^\pL\pN_])(?:` + strings.Join(quoted, "|") + `)(?:$|[^\pL\pN_])`)
}

// mentions counts a word in the removed lines, and in the added ones.
func (h hunk) mentions(word *regexp.Regexp) (removed, added int) {
	return len(word.FindAllString(strings.Join(h.removed, ""), -1)), len(word.FindAllString(strings.Join(h.added, ""), -1))
}

// covers reports whether a place at the base, or else one of today, has a line in the hunk.
func (h hunk) covers(at span.Span, atBase bool) bool {
	first, count := h.line, len(h.added)
	if atBase {
		first, count = h.oldLine, len(h.removed)
	}
	return at.File == h.file && !at.InCell && count > 0 && at.Line < first+count && max(at.Line, at.EndLine) >= first
}

// place is today's line that has a word, or that stands where one with the word stood.
func (h hunk) place(word *regexp.Regexp) span.Span {
	offset := slices.IndexFunc(h.added, word.MatchString)
	if offset < 0 {
		offset = min(slices.IndexFunc(h.removed, word.MatchString), len(h.added)-1)
	}
	line := min(h.line+max(offset, 0), len(h.whole))
	text := strings.TrimRight(h.whole[line-1], " \t\n")
	indent := len(text) - len(strings.TrimLeft(text, " \t"))
	return span.Span{File: h.file, Line: line, Col: indent + 1, EndLine: line, EndCol: utf8.RuneCountInString(text) + 1}
}
