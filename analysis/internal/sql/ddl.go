package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

type createTable struct {
	part
	name tableName
	// table holds the columns, and the files behind them.
	table       Table
	like        *tableName
	query       *query
	temporary   bool
	ifNotExists bool
	replace     bool
	// declarative says that it belongs to a pipeline, where the query's columns go by name.
	declarative bool
	// flow says that it only fills a table, and gives columns to one that was created without.
	flow bool
	// rules are the expressions of its expectations, and the columns that it is partitioned, clustered or sorted by.
	rules []frame.Expr
	// partitions are the columns that PARTITIONED BY names without a type.
	partitions []string
}

type createView struct {
	name      tableName
	columns   []string
	query     *query
	temporary bool
	global    bool
	// rules are the expressions of its expectations.
	rules []frame.Expr
	// stored says how a model of dbt's must fit the table of its earlier runs, if it must.
	stored lineage.Match
	// parameters are set if it is the body of a function.
	parameters []schema.Column
}

type dropRelation struct{ names []tableName }

var (
	createModifiers = words.Of(`or replace refresh alter global local temporary temp external materialized unlogged transient
		transactional streaming live force recursive unique clustered nonclustered virtual foreign secure private incremental`)

	routines = words.Of("function procedure proc trigger package")
)

func (p *parser) create() command {
	var temporary, global, declarative bool
	replace := p.sees("or", "replace") || p.sees("replace")
	for createModifiers[p.key()] {
		word := p.next().key
		temporary, global = temporary || word == "temporary" || word == "temp", global || word == "global"
		declarative = declarative || word == "live" || word == "streaming"
	}
	if p.sees("algorithm") || p.sees("definer") {
		for !p.done() && !p.sees("view") && !routines[p.key()] {
			p.next()
		}
	}
	switch {
	case p.accept("table"):
		c := p.createTable(temporary, replace)
		c.declarative = declarative
		return c
	case p.accept("view"):
		return p.createView(temporary, global)
	case routines[p.key()]:
		return p.routine()
	case p.accept("flow"):
		return p.createFlow()
	}
	return p.ignoreRest()
}

func (p *parser) createTable(temporary, replace bool) *createTable {
	c := &createTable{part: p.newPart(), temporary: temporary, replace: replace, ifNotExists: p.accept("if", "not", "exists")}
	c.name = p.tableName()
	c.table = Table{Name: c.name.id(), DefinedAt: c.name.at, replaceable: replace}
	if p.sees("(") && !p.startsQuery() {
		p.tableElements(c)
	}
	p.tableClauses(c)
	return c
}

var constraintWords = words.Of("constraint primary foreign unique check exclude fulltext spatial key index")

// atConstraint tells KEY name (a, b) from a column named key.
func (p *parser) atConstraint() bool {
	if !constraintWords[p.key()] {
		return false
	}
	next := p.ahead(1)
	_, isType := sparkTypes[next.key]
	if _, foreign := foreignTypes[next.key]; !isType && !foreign {
		return next.key != "," && next.key != ")"
	}
	return p.ahead(2).key == "(" && isName(p.ahead(3)) && p.ahead(3).key != "max"
}

func (p *parser) tableElements(c *createTable) {
	p.expect("(")
	for !p.sees(")") && !p.done() {
		if p.accept("like") {
			like := p.tableName()
			c.like = &like
		} else if rule := p.expectation(); rule != nil {
			c.rules = append(c.rules, rule)
		} else if !p.atConstraint() {
			c.table.define(p.columnDefinition())
		}
		if p.skipItem(); !p.accept(",") {
			break
		}
	}
	p.expect(")")
}

// expectation parses CONSTRAINT name EXPECT (condition), or returns nil.
func (p *parser) expectation() frame.Expr {
	if !p.sees("constraint") || p.ahead(2).key != "expect" {
		return nil
	}
	p.at += 3
	return p.primary()
}

var columnOptions = words.Of("not null default primary references generated as unique check comment first after")

// columnDefinition parses a name and a type. SQLite lets the type be left out.
func (p *parser) columnDefinition() schema.Column {
	column := schema.Column{Name: p.nameText()}
	if p.accept(":"); isName(p.peek()) && !columnOptions[p.key()] {
		column.Type = p.dataType(false)
	}
	return column
}

func (p *parser) tableClauses(c *createTable) {
	for !p.done() && !p.sees("create") {
		switch {
		case p.accept("using"), p.accept("stored", "as"):
			c.table.hive = p.tokens[p.at-1].key == "as"
			for c.table.Format = p.next().key; p.accept("."); {
				c.table.Format = p.next().key
			}
		case p.accept("location"):
			c.table.Path = p.optionText()
		case p.accept("options"):
			p.options(&c.table)
		case p.accept("partitioned", "by"):
			p.partitionColumns(c)
		case p.ahead(2).key == "(" && (p.accept("cluster", "by") || p.accept("clustered", "by") || p.accept("sorted", "by")):
			c.rules = append(c.rules, p.leadingNames()...)
		case p.accept("like"):
			c.like = new(p.tableName())
		case p.accept("clone"):
			all := &selectBlock{part: p.newPart(), items: []frame.Expr{&frame.Star{}}}
			c.like = new(p.tableName())
			all.from, c.query = &tableRelation{name: *c.like}, &query{body: all, at: all.at}
		case p.sees("as") && (queryStarts[p.ahead(1).key] || p.ahead(1).key == "("), p.sees("select"), p.startsQuery():
			if !p.accept("as") && len(c.table.Columns) > 0 {
				return // The semicolon is missing.
			}
			c.query = p.query()
			_ = p.accept("with", "data") || p.accept("with", "no", "data")
			return
		default:
			p.skip()
		}
	}
}

func (p *parser) options(table *Table) {
	table.Options = map[string]string{}
	enclosed(p, func() bool {
		key := p.optionText()
		for p.accept(".") {
			key += "." + p.optionText()
		}
		p.accept("=")
		if key, value := strings.ToLower(key), p.optionText(); key == "path" {
			table.Path = value
		} else {
			table.Options[key] = value
		}
		p.skipItem()
		return true
	})
}

func (p *parser) optionText() string {
	if isString(p.peek()) {
		return p.spelt(p.stringValue)
	}
	return p.raw(p.next())
}

// partitionColumns moves or adds the partition columns to the end, where Spark
// and Hive keep them.
func (p *parser) partitionColumns(c *createTable) {
	table := &c.table
	enclosed(p, func() bool {
		if next := p.ahead(1).key; (next == "," || next == ")") && p.peek().kind != holeToken && isName(p.peek()) {
			c.rules = append(c.rules, frame.Exactly(p.nameOf(p.peek())))
			c.partitions = append(c.partitions, p.nameOf(p.peek()).Text)
		}
		if p.ahead(1).key != "(" {
			column := p.columnDefinition()
			if at := table.find(column.Name); at >= 0 && table.keepsPartitionsLast() {
				column = table.remove(at)
				table.define(column)
			} else if at < 0 && column.Type.Known() {
				table.define(column)
			}
		}
		p.skipItem()
		return true
	})
}

func (p *parser) createView(temporary, global bool) command {
	start := p.at
	p.accept("if", "not", "exists")
	view := &createView{name: p.tableName(), temporary: temporary, global: global}
	p.view = view.key()
	if p.sees("(") && !p.startsQuery() {
		enclosed(p, func() bool {
			if rule := p.expectation(); rule != nil {
				view.rules = append(view.rules, rule)
			} else if !p.atConstraint() {
				view.columns = append(view.columns, p.nameText())
			}
			p.skipItem()
			return true
		})
		if slices.ContainsFunc(view.columns, hasHole) {
			view.columns = nil
		}
	}
	for !p.done() && !p.sees("select") && !p.accept("as") {
		if p.sees("using") {
			p.at = start
			return p.createTable(true, false)
		}
		p.skip()
	}
	if view.query = p.query(); p.accept("with") {
		p.ignoreRest() // WITH CHECK OPTION and the like
	}
	return view
}

func (p *parser) cache() command {
	p.accept("lazy")
	if !p.accept("table") {
		return p.ignoreRest()
	}
	view := &createView{name: p.tableName(), temporary: true}
	if p.accept("options") {
		p.skip()
	}
	if p.accept("as"); !queryStarts[p.key()] && !p.sees("(") {
		return &inert{}
	}
	view.query = p.query()
	return view
}

func (p *parser) drop() command {
	p.acceptAny("temporary", "materialized")
	if !p.acceptAny("table", "view") {
		return p.ignoreRest()
	}
	p.accept("if", "exists")
	drop := &dropRelation{list(p, p.tableName)}
	p.acceptAny("purge", "cascade", "restrict")
	p.accept("constraints")
	return drop
}

// plainNames gives names that the code does not write as references.
func plainNames(columns []schema.Column) []frame.Name {
	names := make([]frame.Name, len(columns))
	for i, column := range columns {
		names[i] = frame.Name{Text: column.Name, Carried: true}
	}
	return names
}
