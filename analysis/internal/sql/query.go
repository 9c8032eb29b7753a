package sql

import (
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/span"
)

var (
	queryStarts  = setOf("select with values from table")
	setOperators = setOf("union intersect except minus")
	// clauseWords end an expression or a table's name, and so are no alias.
	clauseWords = setOf(`from where group having order limit offset fetch union intersect except minus window qualify
		join inner left right full cross natural semi anti outer on using lateral pivot unpivot tablesample
		cluster distribute sort select insert create into set when then else end for with returning values straight_join`)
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
	q := &query{at: p.place(p.peek())}
	q.with, q.recursive = p.withClause()
	q.body = p.setOperations(p.intersections, "union", "except", "minus")
	p.queryTail(q)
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
	left := operand()
	var current *setOperation
	for {
		kind, start := p.key(), p.at
		if !p.acceptAny(kinds...) {
			return left
		}
		p.acceptAny("all", "distinct")
		byName := p.accept("by", "name")
		if current == nil || current.kind != kind || current.byName != byName {
			p.steps++
			current = &setOperation{part: part{p.steps, p.place(p.tokens[start])}, kind: kind, byName: byName, sides: []rows{left}}
			left = current
		}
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
		return p.values()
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
	return asValue(p.argument())
}

func (p *parser) queryTail(q *query) {
	for {
		q.holes = append(q.holes, p.strayHoles()...)
		switch {
		case p.accept("order", "by", "all"):
			p.acceptAny("asc", "desc")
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

// selectBlock parses a SELECT, whose FROM clause may have come before it.
func (p *parser) selectBlock(from relation) *selectBlock {
	b := &selectBlock{part: p.newPart(), from: from}
	outerWindows, aggregates := p.namedWindows, p.aggregates
	p.namedWindows = nil
	var summing []bool
	if from != nil && !p.sees("select") {
		b.items, summing = []frame.Expr{&frame.Star{}}, []bool{true}
	} else {
		summing = p.selectList(b)
	}
	b.grouped = p.aggregates > aggregates
	if from == nil && p.accept("from") {
		b.from = p.fromList()
	}
	p.selectClauses(b, summing)
	p.namedWindows = outerWindows
	return b
}

// selectList returns for each item whether it aggregates.
func (p *parser) selectList(b *selectBlock) (summing []bool) {
	p.expect("select")
	if p.accept("distinct", "on") {
		b.distinctOn = enclosed(p, p.expr)
	}
	p.acceptAny("distinct", "all")
	if p.sees("top") && (p.ahead(1).kind == numberToken || p.ahead(1).key == "(") {
		p.next()
		p.skip()
		p.accept("percent")
	}
	b.items = list(p, func() frame.Expr {
		before := p.aggregates
		item := p.selectItem()
		summing = append(summing, p.aggregates > before)
		return item
	})
	return summing
}

func (p *parser) selectClauses(b *selectBlock, summing []bool) {
	for {
		b.holes = append(b.holes, p.strayHoles()...)
		switch {
		case b.where == nil && p.accept("where"):
			b.where = p.expr()
		case b.keys == nil && p.accept("group", "by"):
			b.grouped, b.keys = true, p.groupKeys(b.items, summing)
		case b.having == nil && p.accept("having"):
			b.grouped, b.having = true, p.expr()
		case b.qualify == nil && p.accept("qualify"):
			b.qualify = p.expr()
		case p.accept("window"):
			p.windowClause()
		default:
			return
		}
	}
}

func (p *parser) selectItem() frame.Expr {
	x := p.expr()
	explicit := p.accept("as")
	var names []string
	switch t := p.peek(); {
	case explicit && t.key == "(":
		names = enclosed(p, p.nameText)
	case explicit && t.kind == stringToken:
		names = []string{p.stringValue()}
	case explicit || isName(t) && !clauseWords[t.key]:
		names = []string{p.nameText()}
	}
	for _, name := range names {
		if hasHole(name) {
			return &frame.Unknown{Reason: nameReason, At: p.place(p.tokens[p.at-1]), Args: []frame.Expr{x}}
		}
	}
	if len(names) == 0 {
		return x
	}
	return &frame.Alias{X: x, Names: names}
}

// groupKeys flattens ROLLUP, CUBE and GROUPING SETS into the keys they mention.
func (p *parser) groupKeys(items []frame.Expr, summing []bool) (keys []frame.Expr) {
	if p.ahead(1).key != "." && p.accept("all") {
		for i, item := range items {
			if !summing[i] {
				keys = append(keys, unaliased(item))
			}
		}
		return keys
	}
	for more := true; more; more = p.accept(",") || p.sees("grouping", "sets") {
		keys = append(keys, p.groupElement()...)
		_ = p.accept("with", "rollup") || p.accept("with", "cube")
	}
	for i, key := range keys {
		if literal, ok := key.(*frame.Literal); ok && literal.Type.Numeric() {
			if n, err := strconv.Atoi(literal.Text); err == nil && n >= 1 && n <= len(items) {
				keys[i] = unaliased(items[n-1])
			}
		}
	}
	return keys
}

func (p *parser) groupElement() (keys []frame.Expr) {
	p.descend()
	defer p.ascend()
	if p.accept("grouping", "sets") || p.ahead(1).key == "(" && p.acceptAny("rollup", "cube") {
		for _, element := range enclosed(p, p.groupElement) {
			keys = append(keys, element...)
		}
		return keys
	}
	key := p.expr()
	p.acceptAny("asc", "desc")
	return []frame.Expr{key}
}

func unaliased(x frame.Expr) frame.Expr {
	if alias, ok := x.(*frame.Alias); ok {
		return alias.X
	}
	return x
}

// windowClause hands each definition's keys to the windows that name it.
func (p *parser) windowClause() {
	users := p.namedWindows
	defined := map[string]*frame.Window{}
	inherit := func(user namedWindow) {
		if base := defined[user.name]; base != nil {
			if user.window.PartitionBy == nil {
				user.window.PartitionBy = base.PartitionBy
			}
			if user.window.OrderBy == nil {
				user.window.OrderBy = base.OrderBy
			}
		}
	}
	for more := true; more; more = p.accept(",") {
		name, window := strings.ToLower(p.nameText()), &frame.Window{}
		p.expect("as")
		p.namedWindows = nil
		p.windowSpec(window)
		if last := len(p.namedWindows) - 1; last >= 0 && p.namedWindows[last].window == window {
			inherit(p.namedWindows[last])
		}
		defined[name] = window
	}
	for _, user := range users {
		inherit(user)
	}
	p.namedWindows = nil
}
