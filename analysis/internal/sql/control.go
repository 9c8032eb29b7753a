package sql

import (
	"maps"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// A script's blocks are not followed: the head of an IF or a loop is a statement
// of its own, and the statements of every branch are checked in turn.

// control is the head of a block, or a statement about variables.
type control struct {
	// query holds the subqueries among its expressions, or a loop's rows. It may be nil.
	query    *query
	declares []schema.Column
	// loops says that the query's columns become variables.
	loops bool
	// opens says that a statement follows with no semicolon between.
	opens bool
}

// control parses such a statement, or returns nil.
func (p *parser) control() command {
	if isName(p.peek()) && p.ahead(1).key == ":" {
		p.at += 2 // A label.
	}
	switch {
	case p.sees("begin") && !transactionWords[p.ahead(1).key]:
		p.next()
		p.accept("not")
		p.accept("atomic")
		return &control{opens: true}
	case p.acceptAny("else", "loop", "repeat"):
		return &control{opens: true}
	case p.accept("case", "when"), p.acceptAny("if", "elseif", "elsif", "when", "while", "case"):
		c := p.computed(func() []frame.Expr { return []frame.Expr{p.expr()} })
		if c.opens = true; !p.acceptAny("then", "do", "loop") && !p.sees("when") && !p.sees("begin") && !statementStarts[p.key()] && !inertWords[p.key()] {
			p.expect("then")
		}
		return c
	case p.accept("until"):
		c := p.computed(func() []frame.Expr { return []frame.Expr{p.expr()} })
		p.ignoreRest()
		return c
	case p.accept("for"):
		return p.forLoop()
	case p.accept("declare"):
		return p.declare()
	case p.accept("execute", "immediate"):
		return p.executeImmediate()
	}
	return nil
}

var transactionWords = words.Of("transaction tran work isolation deferred immediate exclusive")

// computed parses expressions whose values go to variables or conditions.
func (p *parser) computed(parse func() []frame.Expr) *control {
	before, block := p.subqueries, &selectBlock{part: p.newPart()}
	if block.items = parse(); p.subqueries == before {
		return &control{}
	}
	return &control{query: &query{body: block, at: block.at}}
}

func (p *parser) forLoop() command {
	c := &control{loops: true, opens: true}
	if p.ahead(1).key == "as" {
		c.declares = []schema.Column{{Name: p.nameText()}}
		p.next()
	}
	c.query = p.query()
	p.expect("do")
	return c
}

func (p *parser) declare() command {
	p.accept("or", "replace")
	if isName(p.ahead(1)) {
		p.acceptAny("variable", "var")
	}
	if p.ahead(1).key == "handler" {
		for !p.done() && !p.sees("begin") && !p.sees("set") && !queryStarts[p.key()] && !statementStarts[p.key()] {
			p.next()
		}
		return &control{opens: true}
	}
	if p.peek().kind == paramToken || p.ahead(1).key == "condition" {
		return p.ignoreRest()
	}
	declared := list(p, p.columnDefinition)
	if p.accept("for") {
		return &control{query: p.query()} // A cursor.
	}
	c := &control{}
	if p.acceptAny("default", "=") {
		c = p.computed(func() []frame.Expr { return []frame.Expr{p.value()} })
	}
	c.declares, p.at = declared, len(p.tokens)
	return c
}

// setting parses SET, which configures Spark or gives variables their values.
func (p *parser) setting() command {
	start := p.at
	for !p.done() && !p.sees("=") {
		p.next()
	}
	if p.at == start || !p.accept("=") || p.done() {
		return p.ignoreRest()
	}
	s := &setting{key: settingKey(p.text.Value[p.tokens[start].start:p.tokens[p.at-2].end])}
	s.value = p.expand(p.text.Value[p.peek().start:p.tokens[len(p.tokens)-1].end], anyValue())
	for at := p.at + 1; at < len(p.tokens); at++ {
		if p.tokens[at-1].key == "(" && p.tokens[at].key == "select" {
			return p.computed(func() []frame.Expr { return list(p, p.assignedValue) })
		}
	}
	if p.at = len(p.tokens); p.settings != nil {
		p.settings[s.key] = s.value
	}
	return s
}

// assignedValue parses what SET gives to one variable, or to a row of them.
func (p *parser) assignedValue() frame.Expr {
	if p.tokens[p.at-1].key == "," {
		p.at = min(p.at+2, len(p.tokens))
	}
	value := p.value()
	if row, ok := value.(*frame.Subquery); ok {
		row.Width = 0
	}
	return value
}

// executeImmediate reads the statement in a string, if no escape alters its text.
func (p *parser) executeImmediate() command {
	t, after := p.peek(), p.ahead(1)
	if !isString(t) || after.kind != endToken && after.key != "using" && after.key != "into" || p.unquote(t) != p.text.Value[t.start+1:t.end-1] {
		p.fail("its text is only put together at run time")
		return nil
	}
	outer, inner := p.tokens, lex(p.unquote(t))
	for i := range inner {
		inner[i].start, inner[i].end = inner[i].start+t.start+1, inner[i].end+t.start+1
	}
	p.tokens, p.at = inner, 0
	c := p.command()
	p.accept(";")
	p.expectEnd()
	p.tokens, p.at = outer, len(outer)
	return c
}

// variables are those of one program or file, by lower-case name.
type variables map[string]schema.Type

func (v variables) declare(columns []schema.Column) {
	for _, column := range columns {
		v[strings.ToLower(column.Name)] = column.Type
	}
}

func (v variables) with(columns []schema.Column) variables {
	more := maps.Clone(v)
	more.declare(columns)
	return more
}

func (c *control) execute(r *run) *frame.Frame {
	defer r.variables.declare(c.declares)
	if c.query == nil {
		return nil
	}
	_, result := c.query.evaluate(r)
	if c.loops {
		r.variables.declare(result.Schema())
	}
	return result
}
