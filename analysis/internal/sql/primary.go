package sql

import (
	"math"
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

// reserved are the words that cannot name a column without quotes. Spark lets
// nearly all pass; these would hide a syntax error as a missing column.
var reserved = words.Of("select from where having union intersect and or then else when on as join")

var constants = map[string]*frame.Literal{
	"null": frame.Lit("NULL", schema.Null), "true": frame.Lit("true", schema.Boolean), "false": frame.Lit("false", schema.Boolean),
}

var additive = words.Of("+ -")

var typedLiterals = map[string]schema.Kind{
	"date": schema.Date, "timestamp": schema.Timestamp, "timestamp_ltz": schema.Timestamp,
	"timestamp_ntz": schema.TimestampNTZ, "time": schema.Unknown,
}

func (p *parser) primary() frame.Expr {
	switch t := p.peek(); {
	case t.kind == numberToken && timeUnits[p.ahead(1).key] && p.at > 0 && additive[p.tokens[p.at-1].key] && p.ahead(2).key == ")":
		p.at += 2
		return frame.Lit("INTERVAL "+p.raw(t), schema.Interval) // Hive's (day + 30 days)
	case t.kind == numberToken:
		return p.number()
	case t.kind == paramToken:
		p.next()
		return parameter
	case t.kind == stringToken:
		return p.stringLiteral()
	case t.kind == doubleToken && p.ahead(1).key != ".":
		return p.doubleQuoted()
	case t.key == "(":
		return p.parenthesized()
	case t.key == "*":
		p.next()
		return p.star(nil)
	case t.kind == wordToken && (!reserved[t.key] || p.sees("when", "(")):
		return p.wordExpr()
	case t.kind != wordToken && isName(t):
		return p.reference()
	}
	p.expected("an expression")
	return parameter
}

func (p *parser) wordExpr() frame.Expr {
	word, next := p.key(), p.ahead(1)
	if constant := constants[word]; constant != nil {
		p.next()
		return constant
	}
	if kind, typed := typedLiterals[word]; typed && isString(next) {
		p.next()
		return frame.Lit(strings.ToUpper(word)+" '"+p.stringValue()+"'", kind)
	}
	switch {
	case word == "case" && next.key != "," && next.key != "from" && next.kind != endToken:
		return p.caseExpr()
	case word == "interval":
		if interval := p.interval(); interval != nil {
			return interval
		}
	case word == "array" && next.key == "[":
		p.at += 2
		var elements []frame.Expr
		if !p.sees("]") {
			elements = list(p, p.value)
		}
		p.expect("]")
		return frame.Fn("array", elements...)
	}
	return p.reference()
}

var suffixKinds = map[string]schema.Kind{"l": schema.Long, "s": schema.Short, "y": schema.Byte, "d": schema.Double, "f": schema.Float}

func (p *parser) number() *frame.Literal {
	raw := p.raw(p.next())
	digits := strings.TrimRight(raw, "lsydfbLSYDFB")
	suffix := strings.ToLower(raw[len(digits):])
	if kind, suffixed := suffixKinds[suffix]; suffixed {
		return frame.Lit(digits, kind)
	}
	whole, fraction, pointed := strings.Cut(digits, ".")
	if !pointed && suffix == "" {
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil && n <= math.MaxInt32 {
			return frame.Lit(digits, schema.Int)
		} else if err == nil {
			return frame.Lit(digits, schema.Long)
		}
	}
	if strings.ContainsAny(digits, "eExX") {
		if x, err := strconv.ParseFloat(digits, 64); err == nil && x == math.Trunc(x) && x < 1e7 {
			digits = strconv.FormatFloat(x, 'f', 1, 64)
		}
		return frame.Lit(digits, schema.Double)
	}
	precision := max(len(strings.TrimLeft(whole, "0"))+len(fraction), 1)
	return &frame.Literal{Text: digits, Type: schema.Type{Kind: schema.Decimal, Precision: precision, Scale: len(fraction)}}
}

func (p *parser) stringLiteral() frame.Expr {
	kind := schema.String
	if first := p.raw(p.peek())[0]; first == 'x' || first == 'X' {
		kind = schema.Binary
	}
	value := p.stringValue()
	for p.peek().kind == stringToken || p.peek().kind == doubleToken && p.dialect == (dialect{}) {
		value += p.stringValue()
	}
	return frame.Lit(value, kind)
}

func (p *parser) doubleQuoted() frame.Expr {
	switch p.dialect.doubleQuotes {
	case quoteNames:
		return p.reference()
	case quoteEither:
		t := p.next()
		return &frame.Ref{Parts: []frame.Name{p.nameOf(t)}, Fallback: frame.Lit(p.unquote(t), schema.String)}
	}
	return p.stringLiteral()
}

// interval parses INTERVAL 1 DAY and its kin. It returns nil if the word is a
// column's name.
func (p *parser) interval() frame.Expr {
	start := p.at
	p.next()
	var amounts []frame.Expr
	for {
		amountAt := p.at
		p.acceptAny("-", "+")
		t := p.peek()
		p.skip()
		if t.kind == symbolToken && t.key != "(" || t.kind == endToken || !p.intervalUnits() && (!isString(t) || amountAt > start+1) {
			p.at = amountAt
			break
		}
		if t.key == "(" || t.kind == wordToken {
			// MySQL takes an expression for the amount.
			end := p.at
			p.at = amountAt
			amounts = append(amounts, p.binary(multiplyLevel+1))
			p.at = max(p.at, end)
		}
	}
	if p.at == start+1 {
		p.at = start
		return nil
	}
	if len(amounts) > 0 {
		return frame.Fn("make_interval", amounts...)
	}
	return frame.Lit(strings.ToUpper(p.text.Value[p.tokens[start].start:p.tokens[p.at-1].end]), schema.Interval)
}

func (p *parser) caseExpr() frame.Expr {
	p.next()
	var subject frame.Expr
	if !p.sees("when") {
		subject = p.expr()
	}
	x := &frame.Case{}
	for p.accept("when") {
		condition := p.expr()
		if subject != nil {
			condition = frame.Fn("=", subject, asValue(condition))
			// Repeating all but a plain name would multiply the work at each nesting.
			if _, plain := subject.(*frame.Ref); !plain {
				subject = parameter
			}
		}
		p.expect("then")
		x.Branches = append(x.Branches, frame.When{If: condition, Then: p.value()})
	}
	if len(x.Branches) == 0 {
		p.expect("when")
	}
	if p.accept("else") {
		x.Else = p.value()
	}
	p.expect("end")
	return x
}

// parenthesized parses a subquery, a row or an expression in parentheses.
func (p *parser) parenthesized() frame.Expr {
	if p.startsQuery() {
		return p.subquery(false)
	}
	items := enclosed(p, p.argument)
	if len(items) == 1 {
		return items[0]
	}
	return frame.Fn("struct", items...)
}

func (p *parser) subquery(exists bool) frame.Expr {
	p.subqueries++
	number, aggregates := p.subqueries, p.aggregates
	p.expect("(")
	q := p.query()
	p.expect(")")
	p.aggregates = aggregates
	return &frame.Subquery{Query: &subquery{query: q, number: number, exists: exists}, Exists: exists, Width: 1}
}

// reference parses a dotted name: a column, a star, or a function to call.
func (p *parser) reference() frame.Expr {
	first := p.peek()
	if first.kind != holeToken && p.atCall() {
		return p.call()
	}
	parts := []frame.Name{p.name()}
	for p.accept(".") {
		if p.accept("*") {
			return p.star(parts)
		}
		if p.atCall() {
			return p.call()
		}
		parts = append(parts, p.name())
	}
	if first.kind == holeToken && p.sees("(") {
		return &frame.UDF{Name: parts[0].Text, Args: enclosed(p, p.argument), Body: frame.NotFollowed}
	}
	if last := parts[len(parts)-1].Text; strings.HasPrefix(last, "(") && allBut().MatchString(last) {
		return &frame.Star{Qualifier: parts[:len(parts)-1], Without: strings.Split(allBut().FindStringSubmatch(last)[1], "|")}
	}
	for _, part := range parts {
		if hasHole(part.Text) {
			return holeIn(parts, part)
		}
	}
	return &frame.Ref{Parts: parts}
}

// allBut is Hive's way to leave columns out, `(a|b)?+.+`: a regular expression for a name.
var allBut = lazy.Pattern(`^\(([\w|]+)\)\?\+\.\+$`)

// atCall tells f(…) from x(+), Oracle's mark of an outer join.
func (p *parser) atCall() bool {
	return p.ahead(1).key == "(" && (p.ahead(2).key != "+" || p.ahead(3).key != ")")
}

// holeIn tells a hole that stands alone, and so may be a value, from one that is
// plainly part of a name.
func holeIn(parts []frame.Name, part frame.Name) frame.Expr {
	rest := strings.Trim(part.Text, string(Hole)+"0123456789.")
	if len(parts) == 1 && (rest == "" || strings.ContainsAny(rest[:1], "${") && strings.HasSuffix(rest, "}")) {
		return &frame.Unknown{Reason: holeReason, At: part.At}
	}
	return &frame.Unknown{Reason: nameReason, At: part.At}
}

func (p *parser) star(qualifier []frame.Name) frame.Expr {
	star := &frame.Star{Qualifier: qualifier}
	if !p.sees("except", "(") && !p.sees("exclude", "(") || p.ahead(2).key == "select" {
		return star
	}
	p.next()
	for _, x := range enclosed(p, p.reference) {
		ref, ok := x.(*frame.Ref)
		if !ok {
			return x
		}
		star.Except = append(star.Except, ref)
	}
	return star
}
