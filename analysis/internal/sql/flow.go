package sql

import (
	"strings"

	"faultline/analysis/internal/frame"
)

// The statements of declarative pipelines and of Databricks.

// flow parses a statement that fills a table by name, or returns nil.
func (p *parser) flow() command {
	c := &createTable{part: part{at: p.place(p.peek())}, flow: true, declarative: true}
	switch {
	case p.accept("apply", "changes", "into"), p.accept("auto", "cdc", "into"):
		c.name = p.tableName()
		c.query = p.changeFeed()
	case p.accept("copy", "into"):
		c.name = p.tableName()
		c.query = p.copiedFiles()
	case p.accept("copy"):
		return p.copyRows()
	default:
		return nil
	}
	c.table = Table{Name: c.name.id(), DefinedAt: c.name.at}
	return c
}

// createFlow parses CREATE FLOW from its name on.
func (p *parser) createFlow() command {
	for !p.done() && !p.accept("as") {
		p.skip()
	}
	if c := p.flow(); c != nil {
		return c
	}
	in := p.insert(nil)
	return &createTable{part: in.part, name: in.table, query: in.query, flow: true, declarative: true,
		table: Table{Name: in.table.id(), DefinedAt: in.table.at}}
}

// changeFeed parses APPLY CHANGES from its FROM on, as a query that gives the target's columns.
func (p *parser) changeFeed() *query {
	b := &selectBlock{part: p.newPart(), items: []frame.Expr{&frame.Star{}}}
	p.expect("from")
	b.from = p.relation()
	for !p.done() && !p.sees("create") {
		switch {
		case p.accept("keys"):
			b.picks = append(b.picks, enclosed(p, p.expr)...)
		case p.acceptAny("when", "where"), p.accept("sequence", "by"):
			b.picks = append(b.picks, p.expr())
		case p.accept("columns"):
			b.items = listOrEnclosed(p, p.selectItem)
		case p.accept("scd", "type") && p.raw(p.next()) == "2":
			b.items = append(b.items, frame.As(parameter, "__START_AT"), frame.As(parameter, "__END_AT"))
		case p.accept("history", "on"):
			b.picks = append(b.picks, listOrEnclosed(p, p.expr)...)
		default:
			p.next()
		}
	}
	return &query{body: b, at: b.at}
}

// copiedFiles parses COPY INTO from after the table's name.
func (p *parser) copiedFiles() *query {
	b := &selectBlock{part: p.newPart(), items: []frame.Expr{&frame.Star{}}}
	file := &fileRelation{part: p.newPart()}
	for !p.done() && !p.accept("from") {
		p.skip()
	}
	if p.accept("(") {
		p.selectList(b)
		p.expect("from")
	}
	b.from, file.table.Path, file.table.At = file, p.stringValue(), file.at
	for !p.done() {
		switch {
		case p.accept("fileformat", "="):
			file.table.Format = strings.ToLower(p.optionText())
		case p.accept("format_options"):
			p.options(&file.table)
		default:
			p.next()
		}
	}
	return &query{body: b, at: b.at}
}

// copyRows parses PostgreSQL's COPY as the query that needs the same columns.
func (p *parser) copyRows() command {
	defer p.ignoreRest()
	if p.startsQuery() {
		return &control{query: &query{body: p.queryTerm()}}
	}
	b := &selectBlock{part: p.newPart(), from: &tableRelation{name: p.tableName()}}
	if !p.sees("(") {
		return &inert{}
	}
	b.items = enclosed(p, p.reference)
	return &control{query: &query{body: b, at: b.at}}
}

// streamed parses STREAM t and STREAM(t), whose columns are those of t. It returns nil
// if stream is a table's name.
func (p *parser) streamed() relation {
	switch next := p.ahead(1); {
	case next.key == "(":
		p.at += 2
		inner := p.relation()
		p.expect(")")
		return p.aliased(inner)
	case isName(next) && !clauseWords[next.key] && next.key != "as":
		p.next()
		return p.relation()
	}
	return nil
}
