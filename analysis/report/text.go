package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"faultline/analysis"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// TextOptions say how a text report looks.
type TextOptions struct {
	// Code returns the text of a place's file, or of its cell, to quote from.
	// If it is nil, nothing is quoted.
	Code func(span.Span) (string, error)
	// Color turns on the terminal's colours.
	Color bool
	// All is that of Options.
	All bool
}

// Terminal styles, as parameters of the escape sequence that selects them.
const (
	bold  = "1"
	faint = "2"
)

var (
	colors = map[lineage.Status]string{lineage.Broken: "1;31", lineage.Changed: "1;33", lineage.Unknown: "1;90", lineage.OK: "32"}
	marks  = map[lineage.Status]string{lineage.Broken: "✕", lineage.Changed: "!", lineage.Unknown: "?", lineage.OK: "✓"}
)

// page is a text report in the making. All text enters through styled.
type page struct {
	TextOptions
	out bytes.Buffer
	// lines caches each quoted file or cell.
	lines map[span.Span][]string
}

// Text writes a report for a person: the impact of any change, what changed, each finding
// with its line of code, and each pipeline's verdict.
func Text(w io.Writer, result *analysis.Result, options TextOptions) error {
	p := page{TextOptions: options, lines: map[span.Span][]string{}}
	l, headlineStyle := listing{result, Options{All: options.All}}, colors[result.Status]
	if result.Impact != "" {
		headlineStyle = colors[result.Impact.Status()]
		p.line(p.styled(headlineStyle, l.headline()))
		p.gap()
	}
	top := p.out.Len()
	if p.inFull(l); l.brief() && bytes.Count(p.out.Bytes(), []byte("\n"))+2 > mostLines {
		p.out.Truncate(top)
		p.compact(l)
	}
	if earlier := l.earlier(); earlier != "" {
		p.line(p.styled(faint, earlier))
	}
	// The first line of a long report has scrolled away by now.
	const screen = 24
	if result.Impact == "" || bytes.Count(p.out.Bytes(), []byte("\n")) > screen {
		p.line(p.styled(headlineStyle, l.headline()))
	}
	p.out.Truncate(len(bytes.TrimRight(p.out.Bytes(), "\n")) + 1)
	_, err := w.Write(p.out.Bytes())
	return err
}

func (p *page) inFull(l listing) {
	result := l.Result
	for _, cause := range result.Causes {
		p.line(p.styled(bold, shortPlace(cause.At)), " ", p.styled("", cause.Message))
	}
	p.gap()
	// What a branch breaks comes before the list of all that it changes.
	if result.Base == "" {
		p.changes(result)
	}
	for _, finding := range slices.DeleteFunc(l.findings(), l.statesCause) {
		p.finding(l, finding)
	}
	if result.Base != "" {
		p.changes(result)
	}
	p.policy(result)
	p.remarks(l)
	p.pipelines(l.pipelines())
}

func (p *page) styled(style, text string) string {
	if !p.Color || style == "" {
		return Printable(text)
	}
	return "\x1b[" + style + "m" + Printable(text) + "\x1b[0m"
}

func (p *page) line(parts ...string) {
	p.out.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

func (p *page) plain(text string) { p.line(p.styled("", text)) }

// gap ends a section, if there was one.
func (p *page) gap() {
	if p.out.Len() > 0 && !bytes.HasSuffix(p.out.Bytes(), []byte("\n\n")) {
		p.line()
	}
}

func (p *page) changes(result *analysis.Result) {
	for _, binding := range bindingTexts(result) {
		p.plain(binding)
	}
	const most = 12
	for i, change := range result.Changes {
		if change.Tentative && len(result.Changes) > most {
			continue // The binding has named them.
		}
		if i == 0 || result.Changes[i-1].Source != change.Source {
			p.line(p.styled(bold, "Changes to "+change.Source), p.styled(faint, baselineOf(result, change.Source)))
		}
		p.plain("  " + changeText(change))
	}
	if len(result.Bindings) > 0 && len(result.Changes) == 0 {
		p.plain("No column changed.")
	}
	p.gap()
}

// baselineOf says where a source's columns before the change came from.
func baselineOf(result *analysis.Result, id string) string {
	if result.Base != "" {
		return ""
	}
	if source := result.Before.Source(id); source != nil && source.Open && len(source.Writers) == 0 {
		return " (before: no schema)"
	} else if source != nil && source.Origin != "" {
		return " (before: " + source.Origin + ")"
	}
	return ""
}

// located begins a line in the form that editors jump to.
func (p *page) located(at span.Span) string {
	if at.IsZero() {
		return ""
	}
	return p.styled(bold, at.String()+":") + " "
}

func (p *page) finding(l listing, f lineage.Finding) {
	p.line(p.located(f.At), p.styled(colors[f.Status], string(f.Status)+":"), " ", p.styled("", f.Message), p.styled(faint, " ["+f.Rule+"]"))
	p.quote(f.At, colors[f.Status])
	for _, detail := range []struct{ lead, text string }{
		{"only when ", f.Condition},
		{cmp.Or(f.Library, "Spark") + " raises ", f.Raises},
		{"affects ", pipelineNames(l.Graph, f.Pipelines)},
		{"to settle it: ", f.Question},
		{"", f.Hint},
	} {
		if detail.text != "" {
			p.plain("   " + detail.lead + detail.text)
		}
	}
	if f.Rule == rule.Misread {
		p.plain("   --columns-only sets this aside, and compares the columns alone")
	}
	if l.predates(f) {
		p.line(p.styled(faint, "   it was there before the change"))
	}
	p.gap()
}

// quote shows a place's first line, with carets under the place.
func (p *page) quote(at span.Span, style string) {
	line := []rune(p.sourceLine(at))
	if at.Col < 1 || at.Col > len(line) {
		return
	}
	const margin, widest = 60, 80
	start, end := at.Col-1, len(line)
	if at.EndLine == at.Line {
		end = min(end, max(at.EndCol-1, start+1))
	}
	end = min(end, start+widest)
	show := func(part []rune) string { return Printable(strings.ReplaceAll(string(part), "\t", "    ")) }
	before, marked, after := show(line[max(0, start-margin):start]), show(line[start:end]), show(line[end:min(len(line), end+margin)])
	if start > margin {
		before = "…" + strings.TrimLeft(before, " ")
	}
	if end+margin < len(line) {
		after += "…"
	}
	// A fixed condition keeps the bytes the same in every locale.
	widths := runewidth.Condition{}
	number := strconv.Itoa(at.Line)
	gutter := max(5, len(number)+1)
	p.line(p.styled(faint, fmt.Sprintf("%*s | ", gutter, number)), before, marked, after)
	p.line(p.styled(faint, strings.Repeat(" ", gutter)+" | "), strings.Repeat(" ", widths.StringWidth(before)),
		p.styled(style, strings.Repeat("^", max(1, widths.StringWidth(marked)))))
}

func (p *page) sourceLine(at span.Span) string {
	if p.Code == nil || at.Line < 1 {
		return ""
	}
	whole := span.Span{File: at.File, InCell: at.InCell, Cell: at.Cell}
	if _, cached := p.lines[whole]; !cached {
		text, _ := p.Code(at) // A file that has gone is only not quoted.
		p.lines[whole] = strings.Split(text, "\n")
	}
	if at.Line > len(p.lines[whole]) {
		return ""
	}
	return strings.TrimRight(p.lines[whole][at.Line-1], "\r")
}

func (p *page) remarks(l listing) {
	for _, remark := range l.remarks() {
		p.line(p.located(remark.At), p.styled("", remark.Message))
	}
	p.gap()
}

func (p *page) pipelines(verdicts []verdict) {
	width := len(lineage.Unknown)
	for _, v := range verdicts {
		width = max(width, len(v.word))
	}
	for _, v := range verdicts {
		word := fmt.Sprintf("%s %-*s ", marks[v.gravity], width, v.word)
		p.line(p.styled(colors[v.gravity], word), p.styled("", v.Name), p.styled(faint, "  "+shortPlace(v.At)))
	}
	p.gap()
}
