package graphtext

import (
	"fmt"
	"html"
	"io"
	"strings"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/paint"
)

// Graphviz expands entities and backslash sequences even in a quoted string.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotString(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = dotEscaper.Replace(line)
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}

// dotHTML is text for a table cell, where \N and \G would name the node and the graph.
func dotHTML(text string) string { return strings.ReplaceAll(html.EscapeString(text), `\`, `\\`) }

// WriteDOT writes a diagram for Graphviz: a cluster for each lane, and a table with ports for each card.
func WriteDOT(out io.Writer, d *diagram.Diagram) error {
	w := newWriter(out, d)
	heading := []string{d.Title()}
	for _, difference := range d.Differences() {
		heading = append(heading, difference.Text)
	}
	w.line("digraph faultline {")
	w.line(`  graph [rankdir=LR, fontname="Helvetica", labelloc=t, labeljust=l, label=%s];`, dotString(heading...))
	w.line(`  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=12];`)
	w.line(`  edge [fontname="Helvetica", fontsize=11, arrowsize=0.7];`)
	for _, node := range d.Nodes {
		w.dotNode(node, "  ")
	}
	for _, link := range d.Links {
		w.dotEdge(link)
	}
	w.line("}")
	return w.Flush()
}

func (w writer) dotNode(node *diagram.Node, indent string) {
	fill, border, text := colours(node)
	attributes := fmt.Sprintf("label=%s, fillcolor=%q, color=%q, fontcolor=%q", dotString(caption(node)...), fill, border, text)
	switch {
	case node.Form == diagram.Card:
		w.dotCard(node)
	case node.Form == diagram.Lane:
		w.line("  subgraph cluster_%s {", w.ids[node])
		w.line(`    graph [style="rounded,filled", %s];`, attributes)
		for _, child := range node.Children {
			w.dotNode(child, "    ")
		}
		w.line("  }")
	case node.Blind:
		w.line(`%s%s [style="rounded,filled,dashed", %s];`, indent, w.ids[node], attributes)
	default:
		w.line("%s%s [%s];", indent, w.ids[node], attributes)
	}
}

func (w writer) dotCard(card *diagram.Node) {
	w.line(`  %s [shape=plain, style="", label=<<table border="1" cellborder="0" cellspacing="0" cellpadding="3" color=%q>`,
		w.ids[card], hex(paint.Border))
	w.line(`    <tr><td bgcolor=%q port="header"><b>%s </b></td></tr>`, hex(paint.Band), dotHTML(strings.Join(caption(card), " · ")))
	for i, row := range card.Rows {
		text := dotHTML(row.Name) + " "
		if row.Gone {
			text = fmt.Sprintf("<font color=%q><s>%s</s></font>", hex(paint.Red.Solid()), text)
		}
		w.line(`    <tr><td align="left" port="r%d">%s <font color=%q>%s </font></td></tr>`, i, text, hex(paint.Muted), dotHTML(row.Note))
	}
	if card.Footer != "" {
		w.line(`    <tr><td align="left" port="footer"><i>%s</i></td></tr>`, card.Footer)
	}
	w.line("  </table>>];")
}

func (w writer) dotEdge(link *diagram.Link) {
	from := w.ids[link.From]
	if link.From.Form == diagram.Card {
		from += ":" + dotPort(link) + ":e"
	}
	attributes := fmt.Sprintf("color=%q", linkColour(link))
	if lines := label(link); len(lines) > 0 {
		attributes += ", label=" + dotString(lines...)
	}
	if link.Missing() {
		attributes += fmt.Sprintf(", style=dashed, penwidth=2.5, fontcolor=%q", linkColour(link))
	}
	w.line("  %s -> %s [%s];", from, w.ids[link.To], attributes)
}

// dotPort is the row that a link starts at, or the header if it has several.
func dotPort(link *diagram.Link) string {
	row := diagram.Header
	for i, c := range link.Columns {
		if i > 0 && c.Row != row {
			return "header"
		}
		row = c.Row
	}
	switch row {
	case diagram.Header:
		return "header"
	case diagram.Footer:
		return "footer"
	}
	return fmt.Sprint("r", row)
}
