package syntax

import "strings"

// chain reads as much at an offset as ends with a call, or returns nil.
func (p *quickParser) chain(at int, bracketed bool) (longest *Node) {
	p.start(at, bracketed)
	end := p.store.mark()
	for ok := p.head(); ok; ok = p.link() {
		if p.text[p.at-1] == ')' {
			longest, end = p.stack[0].Node, p.store.mark()
		}
	}
	p.store.rewind(end)
	return longest
}

// head takes what starts with a word, up to the first link.
func (p *quickParser) head() bool {
	from := len(p.stack)
	switch {
	case p.creation != nil && p.sees("new "):
		return p.instance()
	case !p.identifier():
		return false
	case p.peek() == '"' && p.interpolated != nil:
		return p.interpolatedString() && p.wrap(from, p.interpolated...)
	case p.peek() == '(' && p.callsByName:
		return p.argumentList() && p.wrap(from, p.call[0], "name", "arguments")
	}
	return true
}

func (p *quickParser) instance() bool {
	from := len(p.stack)
	if !p.spaced("new") || !p.typeName() {
		return false
	}
	if p.arrayCreation != nil && p.token("[") {
		return p.token("]") && p.wrap(from+2, "dimensions") && p.next() == '{' &&
			p.items("{", "}", (*quickParser).expression) && p.wrap(from+3, "array_initializer") && p.wrap(from, p.arrayCreation...)
	}
	if !p.argumentList() {
		return false
	}
	// A body, a parent or more arguments may follow.
	end := p.at
	follows := p.next()
	plain := strings.IndexByte(".,;)}", follows) >= 0 || p.word() != "" && p.word() != "with" && strings.Contains(p.text[end:p.at], "\n")
	p.at = end
	return plain && p.wrap(from, p.creation...)
}

func (p *quickParser) typeName() bool {
	from := len(p.stack)
	if !p.name("type_identifier") {
		return false
	}
	return !p.sees(p.typeBrackets[0]) || p.typeArguments() && p.wrap(from, p.generic...)
}

// typeArguments may be none only in Java.
func (p *quickParser) typeArguments() bool {
	from := len(p.stack)
	return !p.sees("[]") && p.items(p.typeBrackets[0], p.typeBrackets[1], (*quickParser).typeName) && p.wrap(from, "type_arguments")
}

// link puts the last node into a call, a member or a subscript, if one follows.
func (p *quickParser) link() bool {
	from, end := len(p.stack)-1, p.at
	switch c := p.peek(); {
	case p.links >= maxLinks:
		return false
	case c == '(':
		p.links++
		return !p.callsByName && p.argumentList() && p.wrap(from, p.call...)
	case c == '[' && p.subscript == nil:
		p.links++
		return p.typeArguments() && p.wrap(from, "generic_function", "function", "type_arguments")
	case c == '[':
		p.links++
		return p.items("[", "]", (*quickParser).expression) && len(p.stack) == from+4 && p.wrap(from, p.subscript...)
	case p.next() != '.':
		p.at = end
		return false
	}
	if p.links++; !p.token(".") || !p.identifier() {
		return false
	}
	if p.peek() == '(' && p.callsByName {
		return p.argumentList() && p.wrap(from, p.call...)
	}
	return p.wrap(from, p.member...)
}

func (p *quickParser) argumentList() bool {
	from := len(p.stack)
	return p.items("(", ")", (*quickParser).argument) && p.wrap(from, p.arguments...)
}

func (p *quickParser) argument() bool {
	from := len(p.stack)
	if !p.expression() {
		return false
	}
	return p.next() != '=' || p.keyword != nil && p.stack[from].Is("identifier") && p.spaced("=") && p.expression() && p.wrap(from, p.keyword...)
}

func (p *quickParser) expression() bool {
	from := len(p.stack)
	for ok := p.operand(); ok && p.links < maxLinks; ok = p.operand() && p.wrap(from, p.binary...) {
		if c := p.nextOnLine(); c == ',' || c == ')' || !p.operators[p.operator()] {
			return true
		}
		if p.links++; p.operatorKind != "" {
			p.leaf(p.operatorKind, len(p.operator()), true)
		} else if p.token(p.operator()) {
			p.stack[from+1].Role = "operator"
		}
		p.nextOnLine()
	}
	return false
}

func (p *quickParser) operand() bool {
	from := len(p.stack)
	var ok bool
	switch c := p.peek(); {
	case c >= '0' && c <= '9':
		return p.number()
	case wordBytes[c]:
		if p.constant() {
			return true
		}
		ok = p.head()
	case c == '[':
		ok = p.list != nil && p.items("[", "]", (*quickParser).expression) && p.wrap(from, p.list...)
	case c == '(':
		ok = p.group()
	default:
		ok = strings.IndexByte(p.quotes, c) >= 0 && p.stringLiteral()
	}
	for more := ok; more; {
		more = p.link()
	}
	// A link that has failed halfway has left its nodes behind.
	return ok && len(p.stack) == from+1
}

// group takes an expression in brackets, or a tuple. Java's may be a cast.
func (p *quickParser) group() bool {
	from := len(p.stack)
	switch {
	case p.tuple == nil || !p.items("(", ")", (*quickParser).expression) || len(p.stack) < from+3:
		return false
	case len(p.stack) == from+3:
		return p.wrap(from, "parenthesized_expression")
	}
	return p.wrap(from, p.tuple...)
}
