package python

import (
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) number(n *syntax.Node) ir.Node {
	// Python 2 writes 10L, and 0777 for octal, as Go does.
	at, text := l.pos(n), strings.TrimRight(l.text(n), "lL")
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return &ir.Int{Pos: at, Value: whole}
	}
	if real, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil {
		return &ir.Float{Pos: at, Value: real}
	}
	return &ir.Opaque{Pos: at, Reason: "a number that is complex or too large"}
}

// stringLiteral keeps adjacent literals apart, so that each has its own place.
func (l *lowerer) stringLiteral(n *syntax.Node) ir.Node {
	literals := n.Children
	if n.Is("string") {
		literals = []*syntax.Node{n}
	}
	var parts []ir.Node
	for _, literal := range literals {
		parts = append(parts, l.stringParts(literal)...)
	}
	if len(parts) == 1 {
		if only, ok := parts[0].(*ir.String); ok {
			return only
		}
	}
	return &ir.Template{Pos: l.pos(n), Parts: parts}
}

func (l *lowerer) stringParts(n *syntax.Node) []ir.Node {
	open, end := n.Child(0), n.Child(-1)
	prefix := strings.ToLower(l.text(open))
	if strings.Contains(prefix, "`") {
		return []ir.Node{&ir.Opaque{Pos: l.pos(n), Reason: "an expression in backticks"}}
	}
	decode := func(text string) string {
		if strings.Contains(prefix, "f") {
			text = doubledBraces.Replace(text)
		}
		if strings.Contains(prefix, "r") {
			return strings.ReplaceAll(text, "\r\n", "\n")
		}
		return Unescape(text)
	}
	// The quotes are counted, since the grammar puts a raw string's last backslashes among them.
	quotes := len(prefix) - strings.IndexAny(prefix, `"'`)
	return l.interpolate(n, open.End, max(open.End, end.End-quotes), decode)
}

var doubledBraces = strings.NewReplacer("{{", "{", "}}", "}")

// interpolate lowers the text from start to end, and the fields of n in it.
func (l *lowerer) interpolate(n *syntax.Node, start, end int, decode func(string) string) []ir.Node {
	var parts []ir.Node
	literal := func(to int) {
		parts = append(parts, &ir.String{Pos: l.between(start, to), Value: decode(l.code[start:to])})
	}
	for _, field := range n.Children {
		if field.Is("interpolation") || field.Is("format_expression") {
			if field.Start > start {
				literal(field.Start)
			}
			parts, start = append(parts, l.field(field)...), field.End
		}
	}
	if start < end || start == end && len(parts) == 0 {
		literal(end)
	}
	return parts
}

// field lowers {value=!conversion:specification}.
func (l *lowerer) field(n *syntax.Node) []ir.Node {
	at, value, spec := l.pos(n), n.Field("expression"), n.Field("format_specifier")
	conversion := strings.TrimPrefix(l.text(n.Field("type_conversion")), "!")
	var parts []ir.Node
	if n.Has("=") {
		parts = append(parts, &ir.String{Pos: l.pos(value), Value: l.text(value) + "="})
		if conversion == "" && spec == nil {
			conversion = "r"
		}
	}
	if conversion == "" && spec == nil {
		return append(parts, l.expr(value))
	}
	specification := &ir.Template{Pos: at}
	if spec != nil {
		specification.Parts = l.interpolate(spec, spec.Start+1, spec.End, Unescape)
	}
	return append(parts, op(at, OpFormat, l.expr(value), &ir.String{Pos: at, Value: conversion}, specification))
}

// Unescape decodes the text of a string literal. An escape that Python does not
// know, such as \d, keeps its backslash.
func Unescape(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found || after == "" {
			if out.Len() == 0 {
				return text
			}
			return out.String() + text
		}
		decoded, length := escape(after)
		out.WriteString(before + decoded)
		text = after[length:]
	}
}

var (
	simpleEscapes = map[byte]string{'\n': "", '\\': `\`, '\'': "'", '"': `"`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v"}
	hexDigits     = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

// escape decodes what follows a backslash, and says how many bytes that took.
func escape(text string) (string, int) {
	if decoded, ok := simpleEscapes[text[0]]; ok {
		return decoded, 1
	}
	if digits := hexDigits[text[0]]; digits > 0 && len(text) > digits {
		if code, err := strconv.ParseUint(text[1:1+digits], 16, 31); err == nil {
			return string(rune(code)), 1 + digits
		}
	}
	if digits := min(3, len(text)-len(strings.TrimLeft(text, "01234567"))); digits > 0 {
		code, _ := strconv.ParseUint(text[:digits], 8, 31) // Three octal digits always fit.
		return string(rune(code)), digits
	}
	return `\`, 0
}
