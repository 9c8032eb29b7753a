package syntax

import (
	"slices"
	"strings"
)

// statements reads those that follow each other from an offset on, each at the start
// of a line, and all as far indented. It adds them to a list.
func (p *quickParser) statements(at int, all []*Node) []*Node {
	indent, indented := p.indentAt(at)
	for {
		p.start(at, false)
		mark := p.store.mark()
		if !p.statement(p) {
			p.store.rewind(mark)
			return all
		}
		all = append(all, p.stack[0].Node)
		p.skip(true)
		next, startsLine := p.indentAt(p.at)
		if !startsLine || indented && next != indent {
			return all
		}
		at, indent, indented = p.at, next, true
	}
}

// indentAt gives the blanks before an offset, and whether they start their line.
func (p *quickParser) indentAt(at int) (indent string, startsLine bool) {
	start := at
	for start > 0 && (p.text[start-1] == ' ' || p.text[start-1] == '\t') {
		start--
	}
	return p.text[start:at], start == 0 || p.text[start-1] == '\n'
}

// path takes the plain segments of a dotted name as one identifier, as abridging does.
func (p *quickParser) path() bool {
	end := pathEnd(p.text, p.at, p.keywords)
	p.leaf("identifier", end-p.at, true)
	return p.stack[len(p.stack)-1].Start < end
}

func (p *quickParser) javaStatement() bool {
	end := func(s ...string) bool { return p.next() == ';' && p.token(";") && p.wrap(0, s...) }
	if p.spaced("import") {
		return p.path() && end("import_declaration")
	}
	if p.spaced("return") {
		return p.expression() && end("return_statement")
	}
	start := p.at
	if p.typeName() && p.next() != 0 && p.identifier() {
		return p.spaced("=") && p.expression() && p.wrap(1, "variable_declarator", "name", "value") && end("local_variable_declaration", "type", "declarator")
	}
	if p.start(start, false); !p.operand() {
		return false
	}
	if p.spaced("=") {
		p.stack[1].Role = "operator"
		return p.assignable() && p.expression() && p.wrap(0, "assignment_expression", "left", "right") && end("expression_statement")
	}
	return end("expression_statement")
}

// assignable reports whether the statement starts with a name, a member or a subscript.
func (p *quickParser) assignable() bool {
	kind := p.stack[0].Kind
	return kind == "identifier" || kind == p.member[0] || p.subscript != nil && kind == p.subscript[0]
}

// continuations are the words with which a line of Scala goes on with the one before.
var continuations = strings.Fields("else catch finally yield with extends match then do derives forSome")

func (p *quickParser) scalaStatement() bool {
	var ok bool
	switch p.word() {
	case "import":
		ok = p.spaced("import") && p.path() && (!p.token(".") || p.selectors()) && p.wrap(0, "import_declaration", "path")
	case "val", "var":
		ok = p.definition()
	default:
		ok = p.expression() && (!p.spaced("=") || p.assignable() && p.expression() && p.wrap(0, p.keyword...))
	}
	// A word alone may be a line of a string.
	if ok && p.nextOnLine() == ';' {
		p.at++
	}
	if !ok || p.stack[0].Is("identifier") || p.nextOnLine() != '\n' {
		return false
	}
	follows := p.next()
	return follows == '}' || follows == 0 || p.word() != "" && !slices.Contains(continuations, p.word())
}

func (p *quickParser) selectors() bool {
	from := len(p.stack)
	if p.token("_") {
		return p.wrap(from, "namespace_wildcard")
	}
	return !p.sees("{}") && p.items("{", "}", (*quickParser).identifier) && p.wrap(from, "namespace_selectors")
}

func (p *quickParser) definition() bool {
	keyword, kind := "val", "val_definition"
	if p.sees("var") {
		keyword, kind = "var", "var_definition"
	}
	if !p.spaced(keyword) || !p.identifier() {
		return false
	}
	if p.spaced(":") {
		return p.typeName() && p.spaced("=") && p.expression() && p.wrap(0, kind, "pattern", "type", "value")
	}
	return p.spaced("=") && p.expression() && p.wrap(0, kind, "pattern", "value")
}
