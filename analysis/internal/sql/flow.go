package sql

import (
	"cmp"
	"maps"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
)

// The statements and table functions of declarative pipelines and of Databricks.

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
			b.items = oneListOrEnclosed(p, p.selectItem)
		case p.accept("scd", "type") && p.raw(p.next()) == "2":
			b.items = append(b.items, frame.As(parameter, "__START_AT"), frame.As(parameter, "__END_AT"))
		case p.accept("history", "on"):
			b.picks = append(b.picks, oneListOrEnclosed(p, p.expr)...)
		default:
			p.next()
		}
	}
	return &query{body: b, at: b.at}
}

func oneListOrEnclosed[T any](p *parser, item func() T) []T {
	if p.sees("(") {
		return enclosed(p, item)
	}
	return list(p, item)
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

var (
	// loaderOptions are what the functions that read files do unless told otherwise.
	loaderOptions = map[string]map[string]string{
		"read_files":  {"header": "true", "infercolumntypes": "true"},
		"cloud_files": {"header": "true"},
	}
	rescuedColumn = []schema.Column{{Name: "_rescued_data", Type: schema.Of(schema.String)}}
	changeColumns = []schema.Column{
		{Name: "_change_type", Type: schema.Of(schema.String)}, {Name: "_commit_version", Type: schema.Of(schema.Long)},
		{Name: "_commit_timestamp", Type: schema.Of(schema.Timestamp)},
	}
)

// loader parses read_files(path, format => 'csv') and cloud_files(path, 'csv', map(…)).
func (p *parser) loader() relation {
	file := &fileRelation{part: p.newPart()}
	options := maps.Clone(loaderOptions[p.next().key])
	set := func(key, value string) { options[strings.TrimPrefix(strings.ToLower(key), "cloudfiles.")] = value }
	p.expect("(")
	file.table.Path, file.table.At = p.joinedPath(), file.at
	for p.accept(",") {
		switch {
		case p.ahead(1).key == "=>":
			key := p.nameText()
			p.next()
			set(key, p.optionText())
		case p.accept("map"):
			pairs := enclosed(p, p.optionText)
			for i := 1; i < len(pairs); i += 2 {
				set(pairs[i-1], pairs[i])
			}
		default:
			set("format", p.optionText())
		}
		p.skipItem()
	}
	p.expect(")")
	options["inferschema"] = cmp.Or(options["infercolumntypes"], options["inferschema"])
	file.table.Format, file.table.Options = strings.ToLower(options["format"]), options
	if pattern := cmp.Or(options["filenamepattern"], options["pathglobfilter"]); pattern != "" {
		file.table.Path = strings.TrimSuffix(file.table.Path, "/") + "/" + pattern
	}
	if declared := options["schema"]; declared != "" {
		var err error
		file.table.Columns, err = ParseSchema(declared)
		file.table.partial = err != nil
		return p.aliased(file)
	}
	if !hasRescue[file.table.Format] {
		return p.aliased(file)
	}
	return p.aliased(&extendedRelation{file, rescuedColumn})
}

var hasRescue = map[string]bool{"": true, "csv": true, "json": true, "parquet": true, "avro": true, "xml": true}

// joinedPath parses one argument that is a path, or is put together from parts.
func (p *parser) joinedPath() string {
	all, start := p.tokens, p.at
	p.skipItem()
	p.tokens, p.at = all[:p.at], start
	defer func() { p.tokens = all }()
	return p.joinedText()
}

// tableChanges parses table_changes('t', from, to).
func (p *parser) tableChanges() relation {
	p.at += 2
	name := tableName{at: p.place(p.peek()), parts: splitDots(p.joinedPath())}
	name.unknown = hasHole(name.parts[len(name.parts)-1])
	for p.accept(",") {
		p.skipItem()
	}
	p.expect(")")
	p.tables = append(p.tables, name.id())
	return p.aliased(&extendedRelation{&tableRelation{name: name}, changeColumns})
}

// extendedRelation has columns that its reader adds.
type extendedRelation struct {
	inner relation
	added []schema.Column
}

func (e *extendedRelation) open(r *run, op *frame.Op) *frame.Frame {
	return withMissing(op, e.inner.open(r, op), e.added)
}

// withMissing adds those of the columns that the frame is not known to have.
func withMissing(op *frame.Op, f *frame.Frame, columns []schema.Column) *frame.Frame {
	for _, column := range columns {
		if !f.Has(column.Name, false) {
			f = op.WithColumn(f, column.Name, &frame.Literal{Text: column.Name, Type: column.Type})
		}
	}
	return f
}
