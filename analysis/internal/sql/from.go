package sql

import (
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
)

// fromList parses a FROM clause. Commas bind as tightly as JOIN, as in Spark.
func (p *parser) fromList() relation {
	p.descend()
	defer p.ascend()
	p.accept("lateral")
	return p.joins(p.relation())
}

// joins parses what is joined to, or made of, a FROM clause's first relation.
func (p *parser) joins(left relation) relation {
	for {
		switch {
		case p.accept(","):
			left = &joinRelation{left: left, lateral: p.accept("lateral"), right: p.relation()}
		case p.accept("lateral", "view"):
			left = p.lateralView(left)
		case p.accept("pivot"):
			left = p.aliased(p.pivot(left))
		case p.accept("unpivot"):
			left = p.aliased(p.unpivot(left))
		default:
			joined := p.join(left)
			if joined == nil {
				return left
			}
			left = joined
		}
	}
}

var joinWords = words.Of("inner cross left right full outer semi anti")

// join parses one JOIN after left, or returns nil.
func (p *parser) join(left relation) *joinRelation {
	start := p.at
	j := &joinRelation{left: left}
	j.join.Natural = p.accept("natural")
	words := ""
	for joinWords[p.key()] {
		words += p.next().key
	}
	switch {
	case p.accept("apply"):
		j.lateral = true
	case p.acceptAny("join", "straight_join"):
		j.lateral = p.accept("lateral")
	default:
		p.at = start
		return nil
	}
	j.join.Kind, _ = frame.ParseJoinKind(words)
	j.right = p.relation()
	if p.accept("on") {
		j.join.On = p.expr()
	} else if p.accept("using") {
		for _, name := range enclosed(p, p.name) {
			if hasHole(name.Text) {
				j.join.On = &frame.Unknown{Reason: nameReason, At: name.At}
			} else {
				j.join.Using = append(j.join.Using, name)
			}
		}
	}
	return j
}

var fileFormats = words.Of("csv json parquet orc delta text avro xml binaryfile")

func (p *parser) relation() relation {
	p.descend()
	defer p.ascend()
	if p.sees("stream") {
		if inner := p.streamed(); inner != nil {
			return inner
		}
	}
	switch {
	case p.ahead(1).key == "(" && loaderOptions[p.key()] != nil:
		return p.loader()
	case p.sees("table_changes", "("):
		return p.tableChanges()
	case p.startsQuery():
		p.next()
		q := p.query()
		p.expect(")")
		return &derivedRelation{query: q, alias: p.alias()}
	case p.accept("("):
		inner := p.fromList()
		p.expect(")")
		return p.aliased(inner)
	case p.sees("values") && p.ahead(1).kind != endToken:
		v := p.values()
		return &derivedRelation{query: &query{body: v, at: v.at}, alias: p.alias()}
	case p.ahead(1).key == "(" && p.key() != "identifier" && p.peek().kind == wordToken:
		return &functionRelation{call: p.call(), alias: p.alias()}
	case p.ahead(1).key == "." && p.ahead(3).key == "(" && p.ahead(2).kind == wordToken && !p.dialect.foreign && !queryStarts[p.ahead(4).key]:
		return &functionRelation{call: p.reference(), alias: p.alias()}
	case fileFormats[p.key()] && p.ahead(1).key == "." && p.ahead(2).kind == quotedToken && strings.ContainsAny(p.raw(p.ahead(2)), "/.:$\uFFFC"):
		file := &fileRelation{part: p.newPart(), table: Table{Format: p.key()}}
		p.at += 2
		file.table.Path, file.table.At, file.alias = p.spelt(p.nameText), file.at, p.alias()
		return file
	}
	if reserved[p.key()] {
		p.expected("a table")
	}
	return &tableRelation{name: p.tableName(), alias: p.alias()}
}

func (p *parser) aliased(inner relation) relation {
	if alias := p.alias(); alias.name != "" {
		return &groupRelation{inner: inner, alias: alias}
	}
	return inner
}

// alias parses what may follow a relation: samples and versions, which leave
// the columns alone, and a name.
func (p *parser) alias() alias {
	p.relationOptions()
	var a alias
	if t := p.peek(); p.accept("as") || isName(t) && t.kind != holeToken && !clauseWords[t.key] && !p.atMapReduce() {
		if a.name = p.nameText(); p.sees("(") && !p.startsQuery() {
			a.columns = enclosed(p, p.nameText)
		}
	}
	p.relationOptions()
	return a
}

func (p *parser) relationOptions() {
	for {
		switch {
		case p.accept("for", "system_version", "as", "of"), p.accept("for", "system_time", "as", "of"),
			p.accept("version", "as", "of"), p.accept("timestamp", "as", "of"):
			p.expr()
		case p.peek().kind == paramToken && p.raw(p.peek())[0] == '@':
			p.next() // Delta's t@v3
		case p.accept("with", "ordinality"):
		case p.accept("watermark"):
			for !p.done() && !p.accept("delay", "of") {
				p.skip()
			}
			p.primary()
		case p.ahead(1).key == "(" && p.acceptAny("tablesample", "repeatable", "with"),
			p.accept("force", "index"), p.accept("use", "index"), p.accept("ignore", "index"):
			p.skip()
		default:
			return
		}
	}
}

func (p *parser) lateralView(input relation) relation {
	p.accept("outer")
	view := &lateralView{input: input}
	view.call = p.reference()
	if !p.sees("as") {
		view.alias.name = p.nameText()
	}
	if p.accept("as") || isName(p.peek()) && !clauseWords[p.key()] {
		view.alias.columns = list(p, p.nameText)
	}
	return view
}

func (p *parser) pivot(input relation) relation {
	defer func(aggregates int) { p.aggregates = aggregates }(p.aggregates)
	pivot := &pivotRelation{input: input}
	p.expect("(")
	pivot.aggregates = list(p, p.selectItem)
	p.expect("for")
	pivot.column = p.primary()
	p.expect("in")
	known := true
	for _, value := range enclosed(p, p.selectItem) {
		name := pivotName(value)
		pivot.values = append(pivot.values, name)
		_, aliased := value.(*frame.Alias)
		pivot.aliased = pivot.aliased || aliased
		_, unknown := value.(*frame.Unknown)
		known = known && !unknown && !hasHole(name)
	}
	if p.expect(")"); !known {
		pivot.values = nil
	}
	return pivot
}

// pivotName spells a row of values as Spark does: {1, a}.
func pivotName(value frame.Expr) string {
	row, ok := value.(*frame.Call)
	if !ok || row.Name != "struct" {
		return frame.AutoName(value)
	}
	names := make([]string, len(row.Args))
	for i, arg := range row.Args {
		names[i] = frame.AutoName(arg)
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func (p *parser) unpivot(input relation) relation {
	_ = p.accept("include", "nulls") || p.accept("exclude", "nulls")
	unpivot := &unpivotRelation{input: input}
	p.expect("(")
	unpivot.valueColumns = oneOrEnclosed(p, p.nameText)
	unpivot.columns = make([][]frame.Expr, len(unpivot.valueColumns))
	p.expect("for")
	unpivot.nameColumn = p.nameText()
	p.expect("in")
	enclosed(p, func() bool {
		for i, column := range oneOrEnclosed(p, p.reference) {
			if i < len(unpivot.columns) {
				unpivot.columns[i] = append(unpivot.columns[i], column)
			}
		}
		p.skipItem()
		return true
	})
	if len(unpivot.columns) == 0 {
		p.expected("a column")
	}
	p.expect(")")
	return unpivot
}
