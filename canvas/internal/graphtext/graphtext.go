// Package graphtext writes a diagram for other tools to lay out: Graphviz and Mermaid.
//
// Nodes get made-up ids, and the user's names appear only in labels, escaped.
package graphtext

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/paint"
	"faultline/canvas/internal/picture"
)

// labelLines is the most columns that an edge's label names.
const labelLines = 12

// writer is buffered output, whose first error shows when it is flushed.
type writer struct {
	*bufio.Writer
	ids map[*diagram.Node]string
}

func newWriter(w io.Writer, d *diagram.Diagram) writer {
	ids := map[*diagram.Node]string{}
	for _, node := range d.Nodes {
		ids[node] = fmt.Sprint("n", len(ids))
		for _, child := range node.Children {
			ids[child] = fmt.Sprint("n", len(ids))
		}
	}
	return writer{bufio.NewWriter(w), ids}
}

func (w writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func hex(ink paint.Ink) string { return paint.Theme(false).Hex(ink) }

// colours returns a node's inks, as the picture has them.
func colours(node *diagram.Node) (fill, border, text string) {
	tone := picture.ToneOf(node.Status)
	switch {
	case node.Form == diagram.Card:
		return hex(paint.Surface), hex(paint.Border), hex(paint.Strong)
	case node.Form == diagram.Lane:
		return hex(tone.Wash()), hex(tone.Line()), hex(paint.Strong)
	case node.Fault != "":
		solid := hex(picture.ToneOf(node.Fault).Solid())
		return solid, solid, hex(picture.ToneOf(node.Fault).On())
	}
	return hex(tone.Tint()), hex(tone.Line()), hex(tone.Text())
}

var signs = map[lineage.Status]string{lineage.OK: "✓ ", lineage.Unknown: "? ", lineage.Changed: "! ", lineage.Broken: "✕ "} // NoSchema has none.

// caption returns the lines of a node's text, with its verdict as a sign.
func caption(node *diagram.Node) []string {
	title := signs[node.Status] + node.Title
	if node.Form == diagram.Box {
		title = signs[node.Fault] + node.Title
	}
	if node.Mark != "" {
		title += " [" + string(node.Mark) + "]"
	}
	if details := strings.Join(node.Details, " "); details != "" {
		return []string{title, details}
	}
	return []string{title}
}

func label(link *diagram.Link) []string {
	var lines []string
	for _, line := range link.Label(labelLines) {
		if line.Missing {
			line.Text = signs[lineage.Broken] + line.Text
		}
		if line.Uses != "" {
			line.Text += " (" + line.Uses + ")"
		}
		lines = append(lines, line.Text)
	}
	return lines
}

func linkColour(link *diagram.Link) string {
	switch {
	case link.Missing():
		return hex(paint.Red.Solid())
	case link.From.Form == diagram.Card:
		return hex(paint.SourceWire)
	}
	return hex(paint.Wire)
}
