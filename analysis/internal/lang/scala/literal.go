package scala

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
	"faultline/analysis/internal/lazy"
)

func (l *lowerer) integer(n *syntax.Node) ir.Node {
	text := l.text(n)
	// A leading zero does not make a number octal.
	for len(text) > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9' {
		text = text[1:]
	}
	return jvm.IntLiteral(l.at(n), text)
}

func (l *lowerer) float(n *syntax.Node) ir.Node { return jvm.FloatLiteral(l.at(n), l.text(n)) }
func (l *lowerer) null(n *syntax.Node) ir.Node  { return &ir.Null{Pos: l.at(n)} }

func (l *lowerer) boolean(n *syntax.Node) ir.Node {
	return &ir.Bool{Pos: l.at(n), Value: l.text(n) == "true"}
}

// inside gives the range between a literal's quotes.
func (l *lowerer) inside(n *syntax.Node) (start, end int, triple bool) {
	text := l.text(n)
	if len(text) >= 6 && strings.HasPrefix(text, `"""`) {
		return n.Start + 3, n.Start + len(text) - 3, true
	}
	if len(text) < 2 {
		return 0, 0, false
	}
	return n.Start + 1, n.Start + len(text) - 1, false
}

// quoted lowers a string or a character, which is a string of one.
func (l *lowerer) quoted(n *syntax.Node) ir.Node {
	start, end, raw := l.inside(n)
	return l.piece(start, end, raw)
}

func (l *lowerer) piece(start, end int, raw bool) *ir.String {
	value := l.code[start:end]
	if !raw {
		value = jvm.Unescape(value)
	}
	return &ir.String{Pos: l.span(start, end), Value: value}
}

func (l *lowerer) symbol(n *syntax.Node) ir.Node {
	if name := n.Child(0); name != nil && name.Kind != "identifier" || len(l.text(n)) < 2 {
		return &ir.Opaque{Pos: l.at(n), Reason: "a macro's quotation"}
	}
	return jvm.Call(l.at(n), &ir.Name{Pos: l.at(n), Name: "Symbol"}, l.piece(n.Start+1, n.Start+len(l.text(n)), true))
}

func (l *lowerer) interpolated(n *syntax.Node) ir.Node {
	at, interpolator := l.at(n), l.text(n.Child(0))
	if n.HasError || n.Child(1) == nil {
		return &ir.Opaque{Pos: at, Reason: jvm.SyntaxError}
	}
	text := l.template(n.Child(1), interpolator)
	switch interpolator {
	case "s", "f", "raw":
		return text
	case "$":
		return jvm.Call(at, &ir.Name{Pos: l.at(n.Child(0)), Name: "$"}, text)
	}
	return &ir.Opaque{Pos: at, Reason: "the interpolator " + interpolator, Parts: []ir.Node{text}}
}

// template finds the $names itself: the grammar takes "$a$b" for one.
func (l *lowerer) template(n *syntax.Node, interpolator string) ir.Node {
	blocks := map[int]*syntax.Node{}
	for _, hole := range n.Children {
		if hole.Child(0).Is("block") {
			blocks[hole.Child(0).Start] = hole.Child(0)
		}
	}
	start, end, _ := l.inside(n)
	joined := &ir.Template{Pos: l.span(start, end)}
	for start < end {
		plain, _, found := strings.Cut(l.code[start:end], "$")
		if plain != "" {
			piece := l.piece(start, start+len(plain), interpolator == "raw")
			if interpolator == "f" {
				piece.Value = percents.Replace(piece.Value)
			}
			if joined.Parts = append(joined.Parts, piece); !found && len(joined.Parts) == 1 {
				return piece
			}
		}
		if start += len(plain) + 1; found {
			var value ir.Node
			value, start = l.hole(start, end, blocks[start])
			if spec := formatSpec().FindString(l.code[min(start, end):end]); interpolator == "f" && spec != "" {
				value = jvm.Method(value.Where(), l.piece(start, start+len(spec), true), "format", value)
				start += len(spec)
			}
			joined.Parts = append(joined.Parts, value)
		}
	}
	return joined
}

var (
	percents   = strings.NewReplacer("%%", "%", "%n", "\n")
	formatSpec = lazy.Pattern(`^%[-#+ 0,(]*\d*(?:\.\d+)?[a-mo-zA-Z]`)
)

// hole lowers what follows a $, and says where that ends.
func (l *lowerer) hole(start, end int, block *syntax.Node) (ir.Node, int) {
	if block != nil {
		return l.lower(block), block.End
	}
	size := strings.IndexFunc(l.code[start:end], func(r rune) bool { return !isLetter(r) || r == '$' })
	switch {
	case size < 0:
		size = end - start
	case size == 0:
		return l.piece(start, start+1, true), start + 1
	}
	return reference(l.span(start, start+size), l.code[start:start+size]), start + size
}
