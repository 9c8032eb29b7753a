package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// mostRows keeps a report within the size of a comment on a pull request.
const mostRows = 50

// document is a Markdown report in the making.
type document struct{ bytes.Buffer }

// markup escapes what Markdown, HTML and GitHub's mentions would act on.
var markup = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "`", "\\`", "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "&#64;")

func escape(text string) string { return markup.Replace(Printable(text)) }

func (d *document) heading(level int, text string) {
	if d.Len() > 0 {
		d.WriteString("\n")
	}
	fmt.Fprintf(d, "%s %s\n", strings.Repeat("#", level), escape(text))
}

func (d *document) paragraph(text string) { fmt.Fprintf(d, "\n%s\n", escape(text)) }

func (d *document) table(header []string, rows [][]string) {
	fmt.Fprintf(d, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		fmt.Fprintf(d, "| %s |\n", strings.Join(each(row, escape), " | "))
	}
}

// section writes a titled table of limited length, or nothing if it has no rows.
func (d *document) section(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	d.heading(3, title)
	d.table(header, rows[:min(len(rows), mostRows)])
	if len(rows) > mostRows {
		d.paragraph(fmt.Sprintf("And %d more, which the text and JSON reports list.", len(rows)-mostRows))
	}
}

// Markdown writes a report for a pull request or a ticket.
func Markdown(w io.Writer, result *analysis.Result) error { return Options{}.Markdown(w, result) }

// Markdown is the function of that name, with options.
func (o Options) Markdown(w io.Writer, result *analysis.Result) error {
	var d document
	l := listing{result, o}
	d.heading(2, result.Name+": "+l.headline())
	for _, binding := range bindingTexts(result) {
		d.paragraph(binding + ".")
	}
	d.section("Changes", []string{"Source", "Change"}, each(result.Changes, func(change schema.Change) []string {
		return []string{change.Source, changeText(change)}
	}))
	d.section("Findings", []string{"Verdict", "Place", "Finding", "Way out"}, each(l.findings(), func(f lineage.Finding) []string {
		status := marks[f.Status] + " " + string(f.Status)
		if f.Question != "" {
			f.Hint = strings.TrimSpace(f.Question + " " + f.Hint)
		}
		if l.predates(f) {
			status += " (already)"
		}
		if f.Condition != "" {
			f.Message += ", only when " + f.Condition
		}
		return []string{status, shortPlace(f.At), f.Message, f.Hint}
	}))
	d.policy(result)
	d.section("Pipelines", []string{"Verdict", "Pipeline", "Place"}, each(l.pipelines(), func(v verdict) []string {
		return []string{marks[v.gravity] + " " + v.word, v.Name, shortPlace(v.At)}
	}))
	d.section("Notes", []string{"Place", "Note"}, each(l.remarks(), func(r lineage.Problem) []string {
		return []string{shortPlace(r.At), r.Message}
	}))
	if earlier := l.earlier(); earlier != "" {
		d.paragraph(earlier)
	}
	_, err := d.WriteTo(w)
	return err
}
