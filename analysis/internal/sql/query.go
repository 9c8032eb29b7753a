package sql

import (
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/span"
)

var (
	queryStarts  = words.Of("select with values from table")
	setOperators = words.Of("union intersect except minus")
	// clauseWords end an expression or a table's name, and so are no alias.
	clauseWords = words.Of(`from where group having order limit offset fetch union intersect except minus window qualify
		join inner left right full cross natural semi anti outer on using lateral pivot unpivot tablesample
		cluster distribute sort select insert create into set when then else end for with returning values straight_join
		do keys watermark describe show`)
)

// startsQuery reports whether a query in parentheses comes next, as opposed to
// an expression or a join that begins with one.
func (p *parser) startsQuery() bool {
	n := 0
	for p.ahead(n).key == "(" && n <= maxDepth {
		n++
	}
	if first, second := p.ahead(n).key, p.ahead(n+1).key; n == 0 || !queryStarts[first] || first != "select" && (second == ")" || second == ",") {
		return false
	}
	for inner := n - 1; inner > 0; inner-- {
		after := p.ahead(p.closing(p.at+inner) - p.at + 1).key
		if after != ")" && after != "order" && after != "limit" && !setOperators[after] {
			return false
		}
	}
	return true
}

func (p *parser) query() *query {
	p.descend()
	defer p.ascend()
	at := p.place(p.peek())
	with, recursive := p.withClause()
	return p.queryAfter(with, recursive, at)
}

// queryAfter parses a query from after its WITH clause.
func (p *parser) queryAfter(with []cte, recursive bool, at span.Span) *query {
	q := &query{at: at, body: p.setOperations(p.intersections, "union", "except", "minus")}
	p.queryTail(q)
	for operators := 1; p.accept("|>"); operators++ {
		if operators > maxDepth {
			p.fail("it has too many pipe operators")
		}
		q = &query{at: at, body: p.pipeOperator(q)}
		p.queryTail(q)
	}
	q.with, q.recursive = with, recursive
	return q
}

func (p *parser) withClause() (ctes []cte, recursive bool) {
	if !p.accept("with") {
		return nil, false
	}
	recursive = p.accept("recursive")
	return list(p, p.cte), recursive
}

func (p *parser) cte() cte {
	c := cte{name: strings.ToLower(p.nameText())}
	if p.sees("(") && !p.startsQuery() {
		c.columns = enclosed(p, p.nameText)
	}
	if p.accept("max", "recursion", "level") {
		p.next()
	}
	p.accept("as")
	p.accept("not")
	p.accept("materialized")
	p.expect("(")
	c.query = p.query()
	p.expect(")")
	return c
}

func (p *parser) intersections() rows { return p.setOperations(p.queryTerm, "intersect") }

// setOperations parses operands joined by the operators. A run of one operator
// is one step.
func (p *parser) setOperations(operand func() rows, kinds ...string) rows {
	return p.setOperationsAfter(operand(), operand, kinds...)
}

func (p *parser) setOperationsAfter(left rows, operand func() rows, kinds ...string) rows {
	var current *setOperation
	for {
		kind, start := p.key(), p.at
		if !p.acceptAny(kinds...) {
			return left
		}
		all := !p.accept("distinct") && p.accept("all")
		byName := p.accept("by", "name")
		if current == nil || current.kind != kind || current.byName != byName {
			p.steps++
			current = &setOperation{part: part{p.steps, p.place(p.tokens[start])}, kind: kind, byName: byName, sides: []rows{left}}
			left = current
		}
		current.all = all && (current.all || len(current.sides) == 1)
		current.sides = append(current.sides, operand())
	}
}

func (p *parser) queryTerm() rows {
	switch {
	case p.accept("("):
		q := p.query()
		p.expect(")")
		return q
	case p.sees("values"):
		v := p.values()
		if named := p.alias(); named.name != "" {
			from := &derivedRelation{query: &query{body: v, at: v.at}, alias: named}
			return &selectBlock{part: p.newPart(), items: []frame.Expr{&frame.Star{}}, from: from}
		}
		return v
	case p.sees("table"):
		block := &selectBlock{part: p.newPart(), items: []frame.Expr{&frame.Star{}}}
		p.next()
		block.from = &tableRelation{name: p.tableName()}
		return block
	case p.accept("from"):
		return p.selectBlock(p.fromList())
	}
	return p.selectBlock(nil)
}

func (p *parser) values() *values {
	v := &values{part: p.newPart()}
	p.next()
	v.rows = list(p, func() []frame.Expr {
		if p.accept("row"); p.sees("(") && !p.startsQuery() {
			return enclosed(p, p.valueOrDefault)
		}
		return []frame.Expr{p.value()}
	})
	return v
}

func (p *parser) valueOrDefault() frame.Expr {
	if p.accept("default") {
		return parameter
	}
	return p.bareAlias(asValue(p.argument()))
}

// bareAlias parses the name that an entry of a row may have without AS.
func (p *parser) bareAlias(x frame.Expr) frame.Expr {
	if t, next := p.peek(), p.ahead(1).key; isName(t) && !clauseWords[t.key] && (next == "," || next == ")") {
		return frame.As(x, p.nameText())
	}
	return x
}

func (p *parser) queryTail(q *query) {
	for {
		q.holes = append(q.holes, p.strayHoles()...)
		switch {
		case p.accept("order", "by", "all"):
			p.direction()
		case p.accept("order", "by"), p.accept("sort", "by"), p.accept("cluster", "by"), p.accept("distribute", "by"):
			q.order = append(q.order, list(p, p.sortKey)...)
		case p.accept("limit", "all"), p.accept("for", "update"), p.accept("for", "share"):
		case p.acceptAny("limit", "offset"):
			list(p, p.expr)
			p.acceptAny("rows", "row")
		case p.accept("fetch"):
			for !p.done() && !p.acceptAny("only", "ties") {
				p.next()
			}
		default:
			return
		}
	}
}

// strayHoles takes the holes that stand where a clause could.
func (p *parser) strayHoles() (holes []span.Span) {
	for p.peek().kind == holeToken {
		holes = append(holes, p.place(p.next()))
	}
	return holes
}
