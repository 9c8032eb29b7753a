package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

// selectBlock parses a SELECT, whose FROM clause may have come before it.
func (p *parser) selectBlock(from relation) *selectBlock {
	b := &selectBlock{part: p.newPart(), from: from}
	outerWindows, aggregates := p.namedWindows, p.aggregates
	p.namedWindows = nil
	var summing []bool
	if from != nil && p.atMapReduce() {
		p.next()
		b.items = list(p, p.expr)
		b.script = p.script()
	} else if from != nil && !p.sees("select") {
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
	b.partitionKeys = p.partitionHints()
	if p.accept("distinct", "on") {
		b.distinctOn = enclosed(p, p.expr)
	}
	if p.sees("transform", "(") && scriptWords[p.ahead(p.closing(p.at+1)-p.at+1).key] {
		p.next()
		b.items = enclosed(p, p.argument)
		b.script = p.script()
		return nil
	}
	if next := p.ahead(1).key; next != "," && next != "from" {
		b.distinct = !p.accept("all") && p.accept("distinct")
	}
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

var partitionHint = lazy.Pattern(`(?i)(?:repartition|rebalance)\w*\s*(\([^()]*\))`)

// partitionHints finds the columns in the /*+ hints */ between the last token and the next.
func (p *parser) partitionHints() (keys []frame.Expr) {
	if p.done() {
		return nil
	}
	start := p.tokens[p.at-1].end
	between := p.text.Value[start:p.peek().start]
	if !strings.HasPrefix(strings.TrimSpace(between), "/*+") {
		return nil
	}
	between, _, _ = strings.Cut(between, "*/")
	for _, match := range partitionHint().FindAllStringSubmatchIndex(between, -1) {
		hint := &parser{text: p.text, tokens: lex(between[match[2]:match[3]]), context: p.context}
		for i := range hint.tokens {
			hint.tokens[i].start += start + int32(match[2])
			hint.tokens[i].end += start + int32(match[2])
		}
		for _, x := range enclosed(hint, hint.value) {
			if _, isColumn := x.(*frame.Ref); isColumn && hint.err == nil {
				keys = append(keys, x)
			}
		}
	}
	return keys
}

// atMapReduce tells Hive's other words for SELECT TRANSFORM from an alias.
func (p *parser) atMapReduce() bool {
	return (p.sees("map") || p.sees("reduce")) && isName(p.ahead(1)) && !clauseWords[p.ahead(1).key]
}

var scriptWords = words.Of("using row recordwriter")

// script parses USING 'program' AS (columns), with the formats around it.
func (p *parser) script() *script {
	for !p.done() && !p.accept("using") {
		p.next()
	}
	p.stringValue()
	s := &script{columns: []schema.Column{{Name: "key"}, {Name: "value"}}}
	if p.accept("as") {
		s.columns = listOrEnclosed(p, func() schema.Column {
			if next := p.ahead(1).key; clauseWords[next] || scriptWords[next] {
				return schema.Column{Name: p.nameText()}
			}
			return p.columnDefinition()
		})
	}
	for i, column := range s.columns {
		if !column.Type.Known() {
			s.columns[i].Type = schema.Of(schema.String)
		}
	}
	for !p.done() && !p.sees(")") && (!clauseWords[p.key()] || p.sees("with") || p.sees("keys")) {
		p.skip()
	}
	return s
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
	if next := p.ahead(1).key; next != "." && next != "," && p.accept("all") {
		for i, item := range items {
			if i >= len(summing) || !summing[i] {
				keys = append(keys, asKey(item))
			}
		}
		return keys
	}
	for more := true; more; more = p.accept(",") || p.sees("grouping", "sets") {
		keys = append(keys, p.groupElement()...)
		_ = p.accept("with", "rollup") || p.accept("with", "cube")
	}
	for i, key := range keys {
		// Behind a star only the evaluation can tell which column a position means.
		if n, ok := frame.Position(key); ok && n >= 1 && n <= len(items) && !slices.ContainsFunc(items[:n], isStar) {
			keys[i] = asKey(items[n-1])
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

func isStar(x frame.Expr) bool {
	_, star := x.(*frame.Star)
	return star
}

// asKey gives the key that a selected item stands for. A number is then no position.
func asKey(item frame.Expr) frame.Expr {
	if _, number := frame.Position(unaliased(item)); number {
		return parameter
	}
	return unaliased(item)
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
