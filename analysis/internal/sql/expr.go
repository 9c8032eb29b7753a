package sql

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
)

// ParseExpr reads what expr, selectExpr and filter take: an expression, perhaps
// with an alias. One that cannot be read comes back as a frame.Unknown.
func ParseExpr(text Text) frame.Expr {
	p := newParser(text)
	x := p.selectItem()
	if p.expectEnd(); p.err != nil {
		return &frame.Unknown{Reason: "its expression cannot be read: " + p.err.Message, At: p.err.At}
	}
	return x
}

// The levels at which operators bind, from the loosest.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	compareLevel
	bitOrLevel
	xorLevel
	bitAndLevel
	shiftLevel
	addLevel
	multiplyLevel
)

type operator struct {
	level    int
	function string
}

var operators = map[string]operator{
	"or": {orLevel, "or"}, "and": {andLevel, "and"}, "&&": {andLevel, "and"},
	"=": {compareLevel, "="}, "==": {compareLevel, "="}, "<=>": {compareLevel, "<=>"},
	"<>": {compareLevel, "!="}, "!=": {compareLevel, "!="},
	"<": {compareLevel, "<"}, "<=": {compareLevel, "<="}, "!>": {compareLevel, "<="},
	">": {compareLevel, ">"}, ">=": {compareLevel, ">="}, "!<": {compareLevel, ">="},
	"~": {compareLevel, "rlike"}, "@>": {compareLevel, "contains all"}, "<@": {compareLevel, "is contained in"},
	"|": {bitOrLevel, "|"}, "^": {xorLevel, "^"}, "&": {bitAndLevel, "&"}, "<<": {shiftLevel, "shiftleft"},
	"+": {addLevel, "+"}, "-": {addLevel, "-"}, "||": {addLevel, "concat"},
	"*": {multiplyLevel, "*"}, "/": {multiplyLevel, "/"}, "%": {multiplyLevel, "%"}, "div": {multiplyLevel, "div"},
	"->": {multiplyLevel, "get_json_object"}, "->>": {multiplyLevel, "get_json_object"},
}

func (p *parser) expr() frame.Expr { return p.binary(orLevel) }

// binary parses operands joined by operators of at least this level.
func (p *parser) binary(level int) frame.Expr {
	p.descend()
	defer p.ascend()
	var left frame.Expr
	if level <= notLevel && p.acceptAny("not", "!") {
		left = frame.Fn("not", p.binary(notLevel))
	} else {
		left = p.unary()
	}
	for {
		op, width := p.operator()
		if op.level >= level {
			p.at += width
			right := p.binary(op.level + 1)
			if op.level >= compareLevel {
				right = asValue(right)
			}
			left = frame.Fn(op.function, left, right)
		} else if tested := p.predicate(left, level); tested != nil {
			left = tested
		} else {
			return left
		}
	}
}

// operator returns the operator that comes next, and its number of tokens.
func (p *parser) operator() (operator, int) {
	switch key := p.key(); {
	case key == "," || key == ")" || key == "":
		return operator{}, 1
	case p.sees(">", ">", ">"):
		return operator{shiftLevel, "shiftrightunsigned"}, 3
	case p.sees(">", ">"):
		return operator{shiftLevel, "shiftright"}, 2
	}
	return operators[p.key()], 1
}

var patternOperators = map[string]string{"like": "like", "ilike": "ilike", "rlike": "rlike", "regexp": "rlike"}

// predicate parses IS, IN, BETWEEN or LIKE after x, or returns nil.
func (p *parser) predicate(x frame.Expr, level int) frame.Expr {
	if key := p.key(); level > compareLevel || key == "," || key == ")" || key == "and" {
		return nil
	}
	if p.accept("is") {
		return p.isTest(x)
	}
	start := p.at
	negated := p.acceptAny("not", "!")
	var test frame.Expr
	switch function, isPattern := patternOperators[p.key()]; {
	case p.accept("between"):
		low := asValue(p.binary(bitOrLevel))
		p.expect("and")
		test = frame.Fn("between", x, low, asValue(p.binary(bitOrLevel)))
	case p.accept("in"):
		test = frame.Fn("in", slices.Insert(p.candidates(x), 0, x)...)
	case isPattern:
		p.next()
		test = frame.Fn(function, slices.Insert(p.patterns(), 0, x)...)
	case p.accept("similar", "to"):
		test = frame.Fn("rlike", slices.Insert(p.patterns(), 0, x)...)
	default:
		p.at = start
		return nil
	}
	if negated {
		return frame.Fn("not", test)
	}
	return test
}

func (p *parser) isTest(x frame.Expr) frame.Expr {
	negated := p.acceptAny("not", "!")
	var test frame.Expr
	switch {
	case p.acceptAny("null", "unknown"):
		if negated {
			return frame.Fn("isnotnull", x)
		}
		return frame.Fn("isnull", x)
	case p.accept("distinct", "from"):
		test, negated = frame.Fn("<=>", x, asValue(p.binary(bitOrLevel))), !negated
	case p.sees("true") || p.sees("false"):
		test = frame.Fn("<=>", x, p.primary())
	default:
		p.expected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	if negated {
		return frame.Fn("not", test)
	}
	return test
}

// candidates parses what follows x IN.
func (p *parser) candidates(x frame.Expr) []frame.Expr {
	if p.startsQuery() || !p.sees("(") {
		candidate := asValue(p.primary())
		if rows, ok := candidate.(*frame.Subquery); ok {
			if row, ok := x.(*frame.Call); ok && row.Name == "struct" {
				rows.Width = len(row.Args)
			} else if ok && row.Name == "named_struct" {
				rows.Width = 0
			}
		}
		return []frame.Expr{candidate}
	}
	return enclosed(p, p.value)
}

func (p *parser) patterns() []frame.Expr {
	if p.ahead(1).key == "(" && p.acceptAny("any", "all", "some") {
		return enclosed(p, p.value)
	}
	pattern := asValue(p.binary(bitOrLevel))
	if p.accept("escape") {
		p.stringValue()
	}
	return []frame.Expr{pattern}
}

// value parses an expression in a place where a hole would be a constant.
func (p *parser) value() frame.Expr { return asValue(p.expr()) }

const (
	holeReason = "a part of its text is only known at run time"
	nameReason = "a name in its text is only known at run time"
)

func asValue(x frame.Expr) frame.Expr {
	if hole, ok := x.(*frame.Unknown); ok && hole.Reason == holeReason {
		return parameter
	}
	return x
}

var parameter = frame.Lit("?", schema.Unknown)

var prefixOperators = map[string]string{"-": "negative", "+": "positive", "~": "~"}

func (p *parser) unary() frame.Expr {
	function, isPrefix := prefixOperators[p.key()]
	if !isPrefix {
		return p.postfix(p.primary())
	}
	p.next()
	if function == "negative" && p.peek().kind == numberToken {
		number := p.number()
		number.Text = "-" + number.Text
		return p.postfix(number)
	}
	return frame.Fn(function, asValue(p.binary(multiplyLevel+1)))
}

func (p *parser) postfix(x frame.Expr) frame.Expr {
	for range maxDepth {
		switch {
		case p.accept("["):
			x = &frame.Index{X: x, Key: p.value()}
			p.expect("]")
		case p.accept("."):
			x = &frame.Field{X: x, Name: p.name()}
		case p.sees("::"):
			x = p.casts(x)
		case p.sees(":"), p.peek().kind == paramToken && p.raw(p.peek())[0] == ':':
			x = p.jsonPath(x)
		case p.accept("collate"):
			p.next()
		case p.accept("at", "time", "zone"):
			x = frame.Fn("from_utc_timestamp", x, asValue(p.primary()))
		case p.accept("(", "+", ")"): // Oracle's mark of an outer join
		default:
			return x
		}
	}
	return x
}

// jsonPath parses x:a.b[0], a path into JSON text, which no schema describes.
func (p *parser) jsonPath(x frame.Expr) frame.Expr {
	name := strings.TrimPrefix(p.raw(p.next()), ":")
	if name == "" && !p.sees("[") {
		name = p.nameText()
	}
	for {
		switch {
		case p.accept("."):
			name = p.nameText()
		case p.accept("["):
			if t := p.next(); isString(t) {
				name = p.unquote(t)
			}
			p.expect("]")
		default:
			return frame.As(p.casts(&frame.UDF{Args: []frame.Expr{x}}), cmp.Or(name, "value"))
		}
	}
}

func (p *parser) casts(x frame.Expr) frame.Expr {
	if p.accept("::") {
		return &frame.Cast{X: x, To: p.dataType(false)}
	}
	return x
}

// sortKey parses an entry of ORDER BY.
func (p *parser) sortKey() frame.Expr {
	return &frame.Order{X: p.expr(), Descending: p.direction()}
}

// direction parses ASC or DESC, and NULLS FIRST or LAST.
func (p *parser) direction() (descending bool) {
	descending = p.accept("desc")
	if p.accept("asc"); p.accept("nulls") {
		p.next()
	}
	return descending
}
