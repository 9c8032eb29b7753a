package graphtext

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"faultline/canvas/internal/diagram"
)

// mermaidString quotes lines of text. Mermaid reads HTML, Markdown and its own
// directives inside a label, so all but harmless punctuation becomes an entity.
func mermaidString(lines ...string) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteString("<br>")
		}
		runes := []rune(line)
		inWord := func(k int) bool {
			return k >= 0 && k < len(runes) && (unicode.IsLetter(runes[k]) || unicode.IsDigit(runes[k]))
		}
		for k, r := range runes {
			harmless := r > unicode.MaxASCII || inWord(k) || strings.ContainsRune(" ,/?!=", r) ||
				strings.ContainsRune("_.-", r) && inWord(k-1) && inWord(k+1)
			if harmless {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, "#%d;", r)
			}
		}
	}
	if b.Len() == 0 {
		return `" "`
	}
	return `"` + b.String() + `"`
}

// WriteMermaid writes a diagram as a Mermaid flowchart, with a subgraph for each lane.
func WriteMermaid(out io.Writer, d *diagram.Diagram) error {
	w := newWriter(out, d)
	w.line("flowchart LR")
	w.line("  %%%% %s", mermaidString(d.Title()))
	for _, node := range d.Nodes {
		w.mermaidNode(node, "  ")
	}
	var styles []string
	byStyle := map[string][]string{}
	for i, link := range d.Links {
		arrow, style := "-->", "stroke:"+linkColour(link)
		if link.Missing() {
			arrow, style = "-.->", style+",stroke-width:3px,color:"+linkColour(link)
		}
		if lines := label(link); len(lines) > 0 {
			arrow += "|" + mermaidString(lines...) + "|"
		}
		w.line("  %s %s %s", w.ids[link.From], arrow, w.ids[link.To])
		if byStyle[style] == nil {
			styles = append(styles, style)
		}
		byStyle[style] = append(byStyle[style], strconv.Itoa(i))
	}
	for _, style := range styles {
		w.line("  linkStyle %s %s", strings.Join(byStyle[style], ","), style)
	}
	return w.Flush()
}

func (w writer) mermaidNode(node *diagram.Node, indent string) {
	id := w.ids[node]
	switch node.Form {
	case diagram.Card:
		w.line("  %s[(%s)]", id, mermaidString(caption(node)...))
	case diagram.Lane:
		w.line("  subgraph %s[%s]", id, mermaidString(caption(node)[0]))
		for _, child := range node.Children {
			w.mermaidNode(child, "    ")
		}
		w.line("  end")
	default:
		w.line("%s%s(%s)", indent, id, mermaidString(caption(node)...))
	}
	fill, border, text := colours(node)
	dashes := ""
	if node.Blind {
		dashes = ",stroke-dasharray:4 3"
	}
	w.line("%sstyle %s fill:%s,stroke:%s,color:%s%s", indent, id, fill, border, text, dashes)
}
