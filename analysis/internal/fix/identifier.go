package fix

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/span"
)

// verifyIdentifiers refuses edits that rename what the code declares, such as a
// record's field or an enum's member, and leave the old name in use. The recheck
// follows only what bears on frames, so it would not see the program fail.
func (p *planner) verifyIdentifiers(proposed []edit) error {
	all, verified := slices.Concat(p.edits, proposed), words.Set{}
	for _, e := range proposed {
		if e.text == "" {
			continue
		}
		name := p.texts.declaredAt(span.Span{File: e.file, InCell: e.inCell, Cell: e.cell, Start: e.start, End: e.end})
		if name == "" || verified[name] {
			continue
		}
		verified[name] = true
		for _, path := range p.Mentioning(name) {
			if p.texts.stillUses(path, name, all) {
				return fmt.Errorf("%s declares %q, and %s may use it by that name", e.file, name, path)
			}
		}
	}
	return nil
}

// declaredAt gives the identifier at a place, unless that is in a string, an attribute as in df.age, or a symbol as in 'age.
func (t *texts) declaredAt(at span.Span) string {
	text, err := t.at(at)
	if err != nil || !identifier().MatchString(text[at.Start:at.End]) || strings.ContainsAny(text[max(0, at.Start-1):at.Start], ".'") || !t.isBare(text, at) {
		return ""
	}
	return text[at.Start:at.End]
}

// stillUses reports whether a file has an identifier that no edit replaces, or cannot be read to tell.
func (t *texts) stillUses(path, name string, edits []edit) bool {
	file, err := t.original(path)
	if err != nil {
		return true
	}
	parts := []span.Span{{File: path}}
	if json.Valid([]byte(file.text)) {
		parts = parts[:0]
		for cell := range storedCells(file.text) {
			parts = append(parts, span.Span{File: path, InCell: true, Cell: cell})
		}
	}
	word := regexp.MustCompile(`\b` + name + `\b`)
	return slices.ContainsFunc(parts, func(at span.Span) bool {
		text, _ := t.at(at)
		return slices.ContainsFunc(word.FindAllStringIndex(text, -1), func(match []int) bool {
			at.Start, at.End = match[0], match[1]
			replaced := func(e edit) bool { return e.part == partOf(at) && e.start <= at.Start && at.End <= e.end }
			return !slices.ContainsFunc(edits, replaced) && t.isBare(text, at)
		})
	})
}
