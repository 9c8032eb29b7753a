package syntax

import (
	"strings"

	"faultline/analysis/internal/lang/words"
)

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
	if p.links++; !p.token(".") || p.skip(false) == 0 || !p.identifier() {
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
	if p.seesLambda() {
		return p.lambda(p)
	}
	if !p.expression() {
		return false
	}
	return p.next() != '=' || p.keyword != nil && p.stack[from].Is("identifier") && p.spaced("=") && p.expression() && p.wrap(from, p.keyword...)
}

func (p *quickParser) expression() bool {
	from := len(p.stack)
	if !p.operation(1) {
		return false
	}
	if operator := p.operator(); p.endsAtLine && comparisons[operator] {
		p.token(operator)
		p.stack[from+1].Role = "operators"
		p.nextOnLine()
		return p.operation(1) && p.wrap(from, "comparison_operator")
	}
	return true
}

// comparisons are Python's, which are no binary operators since they may be chained.
var comparisons = words.Of("== != < > <= >=")

// operation takes operands, and the operators between them of a level or above.
func (p *quickParser) operation(least int) bool {
	from := len(p.stack)
	for ok := p.operand(); ok && p.links < maxLinks; {
		if c := p.nextOnLine(); c == ',' || c == ')' {
			return true
		}
		operator := p.operator()
		level := p.operators[operator]
		if level < least {
			return true
		}
		if p.links++; p.operatorKind != "" {
			p.leaf(p.operatorKind, len(operator), true)
		} else if p.token(operator) {
			p.stack[from+1].Role = "operator"
		}
		p.nextOnLine()
		ok = p.operation(level+1) && p.wrap(from, p.binary...)
	}
	return false
}

func (p *quickParser) seesLambda() bool {
	if p.endsAtLine {
		return p.sees("lambda ")
	}
	return p.lambda != nil && strings.HasPrefix(p.text[wordEnd(p.text, p.at):], " =>")
}

// scalaLambda takes one whose parameter is a name alone.
func (p *quickParser) scalaLambda() bool {
	from := len(p.stack)
	if !p.identifier() || !p.spaced("=>") || strings.Contains(p.text[p.stack[from].Start:p.at], "\n") {
		return false
	}
	return p.expression() && p.wrap(from, "lambda_expression", "parameters")
}

func (p *quickParser) operand() bool {
	from := len(p.stack)
	var ok bool
	switch c := p.peek(); {
	case c >= '0' && c <= '9':
		return p.number()
	case c == '-':
		return p.negative()
	case p.operatorKind != "" && p.sees("_."):
		ok = p.token("_") && p.wrap(from, "wildcard")
	case p.endsAtLine && (c == '"' || c == '\'' || p.sees(`f"`) || p.sees("f'")):
		ok = p.pythonString()
	case wordBytes[c]:
		if p.constant() {
			return true
		}
		ok = p.head()
	case c == '{':
		ok = p.endsAtLine && p.items("{", "}", (*quickParser).pair) && p.wrap(from, "dictionary")
	case c == '[':
		ok = p.list != nil && p.items("[", "]", (*quickParser).expression) && p.wrap(from, p.list...)
	case c == '(':
		ok = p.group()
	default:
		ok = c == '"' && p.stringLiteral()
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
