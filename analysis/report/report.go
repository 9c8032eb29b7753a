// Package report writes the result of a check as text, JSON, Markdown, SARIF,
// OpenLineage events or stages.txt. The same result gives the same bytes.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Printable spells out control characters, so that a name from a file cannot
// move a terminal's cursor or turn a line round. Nor can it be taken for a command
// by GitHub Actions, which looks for :: at the start of a line, and for ##[ anywhere.
func Printable(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\::`, 1)
	}
	text = strings.ReplaceAll(text, "##[", `##\[`)
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// each maps a list, and never returns nil, which JSON would spell null.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// gravestFirst is the order in which verdicts are listed.
var gravestFirst = []lineage.Status{lineage.Broken, lineage.Changed, lineage.Unknown, lineage.OK}

func gravity(status lineage.Status) int { return slices.Index(gravestFirst, status) }

// summary is the result in one line: "2 of 5 pipelines broken, 1 changed, 2 ok".
func summary(result *analysis.Result) string {
	tally := map[lineage.Status]int{}
	for _, pipeline := range result.Graph.Pipelines {
		tally[pipeline.Status]++
	}
	var parts []string
	for _, status := range gravestFirst {
		switch {
		case tally[status] == 0:
		case parts == nil:
			parts = append(parts, fmt.Sprintf("%d of %s %s", tally[status], words.Count(len(result.Graph.Pipelines), "pipeline"), status))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", tally[status], status))
		}
	}
	if parts == nil {
		return "no pipeline was found"
	}
	line := strings.Join(parts, ", ")
	if spots := blindSpots(result); spots > 0 {
		line += "; " + words.Count(spots, "blind spot")
	}
	if refused := len(vetoes(result)); refused > 0 {
		line += "; the policy vetoes " + words.Count(refused, "change")
	}
	return line
}

func blindSpots(result *analysis.Result) (spots int) {
	for _, finding := range result.Graph.Findings {
		if finding.Rule == rule.BlindSpot && finding.Open() {
			spots++
		}
	}
	return spots
}

// changeText words a change for a reader.
func changeText(change schema.Change) string {
	change.Column, change.To = visible(change.Column), visible(change.To)
	subject := change.Column
	if subject == "" {
		subject = "the table"
	}
	switch change.Kind {
	case schema.Add:
		return fmt.Sprintf("add %s (%s)", subject, change.NewType)
	case schema.Rename:
		if change.Guessed {
			return fmt.Sprintf("rename %s to %s (a guess)", subject, change.To)
		}
		return fmt.Sprintf("rename %s to %s", subject, change.To)
	case schema.Retype:
		if !change.OldType.Known() {
			return fmt.Sprintf("retype %s to %s", subject, change.NewType)
		}
		return fmt.Sprintf("retype %s from %s to %s", subject, change.OldType, change.NewType)
	case schema.Conditions:
		return "change the conditions"
	case schema.Reorder:
		if change.To != "" {
			return fmt.Sprintf("move %s after %s", subject, change.To)
		}
		return fmt.Sprintf("move %s from position %d to %d", subject, change.OldIndex+1, change.NewIndex+1)
	}
	if change.Tentative {
		return "drop " + subject + ", if it has it"
	}
	return "drop " + subject
}

// pipelineNames names pipelines by their ids, and cuts a long list short.
func pipelineNames(g *lineage.Graph, ids []string) string {
	const most = 5
	var names []string
	for _, id := range ids[:min(len(ids), most)] {
		if pipeline := g.Pipeline(id); pipeline != nil {
			names = append(names, pipeline.Name)
		}
	}
	if len(ids) > most {
		names = append(names, fmt.Sprintf("and %d more", len(ids)-most))
	}
	return strings.Join(names, ", ")
}

// visible quotes a name that has a character which would not show, or a space at an end.
func visible(name string) string {
	if strings.TrimSpace(name) != name || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// bindingTexts says where each file went, in one line for all the tables of a script.
func bindingTexts(result *analysis.Result) (texts []string) {
	const most = 8
	for rest := result.Bindings; len(rest) > 0; {
		first := rest[0]
		var sources []string
		for ; len(rest) > 0 && rest[0].File == first.File && rest[0].Reason == first.Reason; rest = rest[1:] {
			sources = append(sources, rest[0].Source)
		}
		if len(sources) > most {
			sources = append(sources[:most-1], fmt.Sprintf("and %d more", len(sources)-most+1))
		}
		texts = append(texts, fmt.Sprintf("%s: applied to %s (%s)", first.File, strings.Join(sources, ", "), first.Reason))
	}
	return texts
}

// shortPlace names a line, in a form that is not taken for a finding's.
func shortPlace(at span.Span) string {
	switch {
	case at.Line == 0:
		return at.File
	case at.InCell:
		return fmt.Sprintf("%s, cell %d, line %d", at.File, at.Cell, at.Line)
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}
