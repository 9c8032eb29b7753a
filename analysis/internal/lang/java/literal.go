package java

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) integer(n *syntax.Node) ir.Node { return jvm.IntLiteral(l.at(n), l.text(n)) }
func (l *lowerer) float(n *syntax.Node) ir.Node   { return jvm.FloatLiteral(l.at(n), l.text(n)) }
func (l *lowerer) null(n *syntax.Node) ir.Node    { return &ir.Null{Pos: l.at(n)} }

func (l *lowerer) boolean(n *syntax.Node) ir.Node {
	return &ir.Bool{Pos: l.at(n), Value: n.Kind == "true"}
}

// quoted lowers a string or a character, which is a string of one.
func (l *lowerer) quoted(n *syntax.Node) ir.Node {
	text := l.text(n)
	switch {
	case n.HasError || len(text) < 2:
		return l.salvage(n)
	case len(text) >= 6 && strings.HasPrefix(text, `"""`):
		return l.textBlock(n.Start+3, n.End-3)
	}
	at := l.source.Pos(n.Start+1, n.End-1)
	return &ir.String{Pos: at, Value: jvm.Unescape(at.Text())}
}

// textBlock makes each line a string of its own, so that a column in a query
// keeps its place although the indentation is dropped.
func (l *lowerer) textBlock(start, end int) ir.Node {
	const space = " \t\f\r\n"
	block := &ir.Template{Pos: l.source.Pos(start, end)}
	opening, body, _ := strings.Cut(block.Text(), "\n")
	lines := strings.SplitAfter(body, "\n")
	indent := len(body)
	for i, line := range lines {
		if rest := strings.TrimLeft(line, space); rest != "" || i == len(lines)-1 {
			indent = min(indent, len(line)-len(rest))
		}
	}
	start += len(opening) + 1
	for i, line := range lines {
		content := strings.TrimRight(line[min(indent, len(line)):], space)
		joined := (len(content)-len(strings.TrimRight(content, `\`)))%2 == 1
		if joined {
			content = content[:len(content)-1]
		}
		at := l.source.Pos(start+indent, start+indent+len(content))
		if content != "" {
			block.Parts = append(block.Parts, &ir.String{Pos: at, Value: jvm.Unescape(content)})
		}
		if start += len(line); !joined && i < len(lines)-1 {
			block.Parts = append(block.Parts, &ir.String{Pos: l.source.Pos(start-1, start), Value: "\n"})
		}
	}
	return block
}
