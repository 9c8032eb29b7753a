package diagram

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
	"faultline/canvas/internal/typeset"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" +%d", n)
}

func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Tally sums up some pipelines by their worst verdict: "2 of 5 pipelines broken".
func Tally(pipelines []*lineage.Pipeline) string {
	worst, counts := lineage.OK, map[lineage.Status]int{}
	for _, p := range pipelines {
		worst = lineage.Worst(worst, p.Status)
		counts[p.Status]++
	}
	all := count(len(pipelines), "pipeline")
	switch {
	case len(pipelines) == 0:
		return "no pipelines"
	case worst == lineage.NoSchema:
		return all
	case pipelines[0].Impact != "" && worst == lineage.OK:
		return all + ", not affected"
	case pipelines[0].Impact != "":
		return fmt.Sprintf("%d of %s affected", len(pipelines)-counts[lineage.OK], all)
	case counts[worst] == len(pipelines):
		return all + " " + string(worst)
	}
	return fmt.Sprintf("%d of %s %s", counts[worst], all, worst)
}

// shortName is the end of a path: its last part, and more if that is only a pattern.
// A variable that has its file before it, as in Job.scala:${path}, needs no more.
func shortName(id string) string {
	parts := strings.Split(strings.TrimRight(id, "/"), "/")
	start := len(parts) - 1
	for start > 0 && strings.ContainsAny(parts[start], "*${=") && !strings.Contains(parts[start], ":") {
		start--
	}
	return typeset.OneLine(cmp.Or(strings.Join(parts[start:], "/"), id))
}

// spelt quotes a name that has a space at an end, or a character with no ink, so
// that a rename to or from it shows a difference.
func spelt(name string) string {
	if name != strings.TrimSpace(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return typeset.OneLine(name)
}

func typeName(t schema.Type) string {
	if t.Kind == schema.Struct || t.Kind == schema.Map || t.Element().Kind == schema.Struct {
		return string(t.Kind)
	}
	return typeset.OneLine(t.String())
}

func line(at span.Span) string {
	if at.InCell {
		return fmt.Sprintf("cell %d, line %d", at.Cell, at.Line)
	}
	return fmt.Sprintf("line %d", at.Line)
}

// place says where something is, but does not repeat a file's name that its title already gives.
func place(at span.Span, title string) string {
	if at.IsZero() {
		return ""
	}
	file := typeset.OneLine(path.Base(at.File))
	stem := strings.TrimSuffix(file, path.Ext(file))
	switch {
	case at.Line > 0 && (title == stem || strings.HasPrefix(title, stem+":")):
		return line(at)
	case at.InCell:
		return fmt.Sprintf("%s, cell %d", file, at.Cell)
	case at.Line > 0:
		return fmt.Sprintf("%s:%d", file, at.Line)
	}
	return file
}

// wrap breaks a sentence into a few short lines, for a node's small print.
func wrap(text string) []string { return wrapAt(text, 28, 3) }

func wrapAt(text string, width, most int) []string {
	var lines []string
	for _, word := range strings.Fields(typeset.OneLine(text)) {
		last := len(lines) - 1
		switch {
		case last >= 0 && len(lines[last])+len(word) < width:
			lines[last] += " " + word
		case len(lines) == most:
			lines[last] += "…"
			return lines
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

// tellApart retitles what would look alike. Files and jobs get their folder, and
// a closed pipeline, such as the Q1 of each file, changes places with its file's name.
func (d *Diagram) tellApart() {
	type look struct {
		kind  Kind
		title string
	}
	alike := map[look]int{}
	for _, node := range d.Nodes {
		alike[look{node.Ref.Kind, node.Title}]++
	}
	for _, node := range d.Nodes {
		folder, inFolder := strings.CutSuffix(strings.TrimRight(node.Ref.ID, "/"), "/"+node.Title)
		switch {
		case alike[look{node.Ref.Kind, node.Title}] == 1 || node.Form == Card && strings.Contains(node.Ref.ID, "${"):
		case inFolder && (node.Ref.Kind == Source || node.Ref.Kind == Job):
			node.Title = shortName(folder) + "/" + node.Title
		case node.Ref.Kind == Pipeline && node.Form == Module && node.Job.IsZero() && node.Pipelines[0].Job != "":
			node.Title, node.Details = shortName(node.Pipelines[0].Job), []string{node.Title}
		}
	}
}
