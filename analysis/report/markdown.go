package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// These keep a report within the 65,536 characters of a comment on a pull request.
const (
	mostRows     = 50
	largestTable = 12_000
)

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

// folded writes a table that a click opens, or nothing if it has no rows.
func (d *document) folded(title string, header []string, rows [][]string) {
	if len(rows) > 0 {
		fmt.Fprintf(d, "\n<details><summary>%s</summary>\n", title)
		d.limited(header, rows)
		d.WriteString("\n</details>\n")
	}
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
	d.limited(header, rows)
}

// limited writes as many of a table's rows as fit.
func (d *document) limited(header []string, rows [][]string) {
	fitting := 0
	for size := 0; fitting < min(len(rows), mostRows); fitting++ {
		if size += len(escape(strings.Join(rows[fitting], "   "))); size > largestTable {
			break
		}
	}
	d.table(header, rows[:fitting])
	if len(rows) > fitting {
		d.paragraph(fmt.Sprintf("And %d more, which the text and JSON reports list.", len(rows)-fitting))
	}
}

// causes lists the first edits.
func (d *document) causes(causes []analysis.Cause) {
	const most, longest = 8, 400
	for i, cause := range causes[:min(len(causes), most)] {
		if i == 0 {
			d.WriteString("\n")
		}
		fmt.Fprintf(d, "- %s\n", escape(fmt.Sprintf("%.*s", longest, causeText(cause))))
	}
	if len(causes) > most {
		fmt.Fprintf(d, "- and %d more\n", len(causes)-most)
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
	d.causes(result.Causes)
	changes := each(result.Changes, func(change schema.Change) []string { return []string{change.Source, changeText(change)} })
	// On a pull request, all but the answer is folded away.
	rest := d.folded
	if result.Base == "" {
		rest = d.section
		rest("Changes", []string{"Source", "Change"}, changes)
	}
	d.section("Findings", []string{"Verdict", "Place", "Finding", "Way out"}, each(slices.DeleteFunc(l.findings(), l.statesCause), func(f lineage.Finding) []string {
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
	if chart := l.affectedPath(l.findings()); chart != "" {
		d.WriteString("\n" + chart)
	}
	d.policy(result)
	if result.Base != "" {
		rest("Changes", []string{"Source", "Change"}, changes)
	}
	rest("Pipelines", []string{"Verdict", "Pipeline", "Place"}, each(l.pipelines(), func(v verdict) []string {
		return []string{marks[v.gravity] + " " + v.word, v.Name, shortPlace(v.At)}
	}))
	rest("Notes", []string{"Place", "Note"}, each(l.remarks(), func(r lineage.Problem) []string {
		return []string{shortPlace(r.At), r.Message}
	}))
	if earlier := l.earlier(); earlier != "" {
		d.paragraph(earlier)
	}
	_, err := d.WriteTo(w)
	return err
}
