// Package suppress marks the findings that a project accepts, in a comment or in faultline.toml.
package suppress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"faultline/analysis/internal/input/settings"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// ignoreComment is a suppression in the code: the rules, then the reason.
//
//	df.select("age")  # faultline:ignore missing-column added by the loader
var ignoreComment = lazy.Pattern(`^(.*?)(?:#|//|--|/\*)\s*faultline:\s*ignore\b\s*([\w,-]*)[\s:–—-]*(.*?)\s*(?:\*/.*)?$`)

// suppressor marks the findings that a project accepts.
type suppressor struct {
	entries []settings.Suppression
	text    func(span.Span) (string, error)
	// lines are those of each file or cell that has a suppression, and nil for the others.
	lines    map[span.Span][]string
	problems []lineage.Problem
}

// Apply marks the accepted findings, in a graph whose findings no one else holds yet. text gives
// the file or the cell of a place. It returns the suppressions that are written wrongly.
func Apply(g *lineage.Graph, entries []settings.Suppression, text func(span.Span) (string, error)) []lineage.Problem {
	s := suppressor{entries: entries, text: text, lines: map[span.Span][]string{}}
	for _, entry := range entries {
		if entry.Rule != "" {
			s.knows(span.Span{File: settings.Name}, entry.Rule)
		}
	}
	accepted := false
	for i := range g.Findings {
		if finding := &g.Findings[i]; finding.Open() {
			finding.Suppressed = cmp.Or(s.byComment(finding), s.bySettings(finding))
			accepted = accepted || finding.Suppressed != ""
		}
	}
	if accepted {
		*g = *g.Clone()
		lineage.Link(g)
		acceptStaleInputs(g)
	}
	return s.problems
}

// acceptStaleInputs suppresses what only follows from a break that is suppressed.
func acceptStaleInputs(g *lineage.Graph) {
	for i := range g.Findings {
		finding := &g.Findings[i]
		if upstream := g.Pipeline(finding.Upstream); upstream != nil && finding.Open() && upstream.Status != lineage.Broken {
			finding.Suppressed = "its cause is suppressed"
		}
	}
	lineage.Link(g)
}

func (s *suppressor) bySettings(finding *lineage.Finding) string {
	for _, entry := range s.entries {
		inFile, _ := doublestar.Match(entry.File, finding.At.File) // A bad pattern matches nothing.
		if (entry.Rule == "" || entry.Rule == finding.Rule) &&
			(entry.File == "" || entry.File == finding.At.File || inFile) &&
			(entry.Source == "" || entry.Source == finding.Source) &&
			(entry.Column == "" || words.Same(entry.Column, finding.Column)) {
			return entry.Reason
		}
	}
	return ""
}

// byComment looks at the end of a finding's line, and at a line of its own above.
func (s *suppressor) byComment(finding *lineage.Finding) string {
	lines := s.linesAt(finding.At)
	for _, number := range []int{finding.At.Line, finding.At.Line - 1} {
		if number < 1 || number > len(lines) {
			continue
		}
		match := ignoreComment().FindStringSubmatch(lines[number-1])
		if match == nil || number != finding.At.Line && strings.TrimSpace(match[1]) != "" {
			continue
		}
		at := span.Span{File: finding.At.File, InCell: finding.At.InCell, Cell: finding.At.Cell, Line: number, Col: len([]rune(match[1])) + 1}
		rules, reason := strings.Split(match[2], ","), match[3]
		if match[2] == "" || reason == "" {
			s.complain(at, "a suppression names a rule and gives a reason: faultline:ignore "+finding.Rule+" REASON")
		} else if s.knows(at, rules...) && slices.Contains(rules, finding.Rule) {
			return reason
		}
	}
	return ""
}

func (s *suppressor) linesAt(at span.Span) []string {
	whole := span.Span{File: at.File, InCell: at.InCell, Cell: at.Cell}
	if _, seen := s.lines[whole]; !seen {
		s.lines[whole] = nil
		if text, err := s.text(at); err == nil && strings.Contains(text, "faultline:") {
			s.lines[whole] = strings.Split(text, "\n")
		}
	}
	return s.lines[whole]
}

// knows reports whether all the ids are those of rules, and complains if not.
func (s *suppressor) knows(at span.Span, ids ...string) bool {
	for _, id := range ids {
		if !slices.ContainsFunc(rule.All(), func(r rule.Rule) bool { return r.ID == id }) {
			s.complain(at, fmt.Sprintf("a suppression names the rule %q, and there is none of that name", id))
			return false
		}
	}
	return true
}

func (s *suppressor) complain(at span.Span, message string) {
	if !slices.ContainsFunc(s.problems, func(p lineage.Problem) bool { return p.At == at }) {
		s.problems = append(s.problems, lineage.Problem{At: at, Message: message})
	}
}
