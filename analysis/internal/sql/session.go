package sql

import (
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// entry is what a name stands for: a view or a table.
type entry struct {
	key   string
	view  *frame.Frame
	table Table
	// temporary entries belong to no database.
	temporary bool
	// make, if set, evaluates the statement behind the entry when it is first
	// needed, since a project's files stand in no order.
	make   func()
	making bool
	// gone marks a view that a what-if change has dropped or renamed.
	gone bool
	// model marks a dbt model, and rivalled one whose name another has too. Only a
	// model can tell which of those is meant.
	model, rivalled bool
}

// Session holds the views and tables of one program, and runs its statements in
// the order given.
type Session struct {
	rec     *frame.Recorder
	catalog Catalog
	// parent, if set, gives the project's own tables and views.
	parent  func() *Session
	entries map[string]*entry
	// byLastPart lists the keys that end in a name: "db.t" under "t".
	byLastPart map[string][]string
	database   string
	// unnamedViews says that there are views whose names are not known.
	unnamedViews bool
	variables    variables
	// settings are the values that SET has given.
	settings map[string]string
}

// NewSession starts a session with no views and no tables.
func NewSession(rec *frame.Recorder, catalog Catalog) *Session {
	s := &Session{rec: rec, catalog: catalog, entries: map[string]*entry{}, byLastPart: map[string][]string{}}
	s.variables, s.settings = variables{}, map[string]string{}
	s.Activate()
	return s
}

// Inherit lets the session see the tables and views of another, which is asked
// for whenever a name is not its own.
func (s *Session) Inherit(parent func() *Session) { s.parent = parent }

// Activate makes this the session in which the subqueries of DataFrame
// expressions look for their tables. A new session is active.
func (s *Session) Activate() {
	s.rec.Variables = s.variables
	s.rec.RunQuery = func(q frame.Query, outer *frame.Scope) *frame.Frame {
		return s.newRun(outer.Step().ID+"/"+strconv.Itoa(q.At().Col), "").runSubquery(q, outer)
	}
}

func (s *Session) define(key string, e *entry) {
	if _, had := s.entries[key]; !had {
		s.byLastPart[lastPart(key)] = append(s.byLastPart[lastPart(key)], key)
	}
	e.key, s.entries[key] = key, e
}

func (s *Session) forget(key string) {
	delete(s.entries, key)
	s.byLastPart[lastPart(key)] = slices.DeleteFunc(s.byLastPart[lastPart(key)], func(have string) bool { return have == key })
}

// find looks a name up as written, then in the current database. Failing both
// it takes the one entry that differs only by a leading qualifier, since a
// script's database is mostly chosen outside it.
func (s *Session) find(id, database string) *entry {
	if e := s.entries[id]; e != nil {
		return e
	}
	if e := s.entries[database+"."+id]; e != nil {
		return e
	}
	var found []*entry
	for _, key := range s.byLastPart[lastPart(id)] {
		if e := s.entries[key]; strings.HasSuffix(key, "."+id) && !strings.HasPrefix(key, globalPrefix) || strings.HasSuffix(id, "."+key) && !e.temporary {
			found = append(found, e)
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	if s.parent == nil {
		return nil
	}
	return s.parent().find(id, database)
}

const globalPrefix = "global_temp."

// CreateView is createOrReplaceTempView. A global view is named global_temp.x.
func (s *Session) CreateView(name string, f *frame.Frame) {
	s.define(strings.ToLower(strings.Trim(name, "`")), &entry{view: f, temporary: true})
}

// CreateUnknownView notes a temporary view whose name is not known. Any table
// that is not defined may then be this view.
func (s *Session) CreateUnknownView() { s.unnamedViews = true }

// DropView is dropTempView.
func (s *Session) DropView(name string) { s.forget(strings.ToLower(name)) }

// Table is spark.table: it reads a view or a table in the step of op.
func (s *Session) Table(op *frame.Op, name string, at span.Span) *frame.Frame {
	p := newParser(Text{Value: name})
	table := p.tableName()
	if p.expectEnd(); p.err != nil {
		table = tableName{parts: []string{name}, unknown: hasHole(name)}
	}
	table.at = at
	return s.newRun(op.Step.ID, "").table(op, table, table.parts)
}

// Run is spark.sql. Its steps' ids begin with id, and at stands in for places
// that the text cannot give. The result is that of the last statement, or nil
// if that has no rows.
func (s *Session) Run(id string, text Text, at span.Span) *frame.Frame {
	var result *frame.Frame
	for i, statement := range parseScript(text, lex(text.Value), context{settings: s.settings}) {
		r := s.newRun(id, "")
		if r.at = at; i > 0 {
			r.id += ";" + strconv.Itoa(i+1)
		}
		result = r.execute(statement)
	}
	return result
}

// Transform runs a SQLTransformer's statement on its input, all in the step of op.
func (s *Session) Transform(op *frame.Op, text Text, input *frame.Frame) *frame.Frame {
	r := s.newRun(op.Step.ID, "")
	r.only, r.ctes = op, &binding{name: "__this__", frame: input}
	statements := parseScript(text, lex(text.Value), context{settings: s.settings})
	if len(statements) == 1 {
		switch command := statements[0].command.(type) {
		case *selection:
			return r.execute(statements[0])
		case *unreadable:
			return op.Opaque(input, "its statement cannot be read: "+command.err.Message, command.err.At)
		}
	}
	return op.Opaque(input, "its statement is not a query", op.Step.At)
}

func (c *selection) execute(r *run) *frame.Frame {
	_, result := c.query.evaluate(r)
	return result
}

func (c *unreadable) evaluate(r *run) *frame.Frame {
	op := r.begin(part{at: c.err.At}, "sql")
	op.Step.Role = lineage.Opaque
	defer r.finish(op)
	op.Report(lineage.Finding{
		Rule: rule.BlindSpot, Status: lineage.Unknown, At: c.err.At, Message: "this statement cannot be read: " + c.err.Message,
		Hint: "correct it; if it is right as it stands, check it by hand and suppress this finding",
	})
	// What it does with the tables that it names is not known, so any change to them may matter.
	var escaped []*frame.Frame
	for _, id := range c.mentions {
		name := tableName{parts: strings.Split(id, "."), at: c.err.At}
		if found := r.lookup(name); found != nil && !found.making && id != c.view {
			reader := r.session.rec.Begin(op.Step.ID+"<"+id, "unread SQL", op.Step.At)
			escaped = append(escaped, reader.Escape(r.table(reader, name, name.parts)))
		}
	}
	return op.Create(nil, true, escaped...)
}

func (c *unreadable) execute(r *run) *frame.Frame {
	result := c.evaluate(r)
	if c.view != "" {
		r.session.define(c.view, &entry{view: result})
	}
	return result
}

func (c *inert) execute(r *run) *frame.Frame {
	if !c.listing {
		return nil
	}
	return r.begin(part{}, "sql").Create(nil, true)
}

func (c *useDatabase) execute(r *run) *frame.Frame {
	r.session.database = c.name
	return nil
}

func (c *setting) execute(r *run) *frame.Frame {
	switch settings := &r.session.rec.Settings; c.key {
	case "spark.sql.casesensitive":
		settings.CaseSensitive = strings.EqualFold(c.value, "true")
	case "spark.sql.ansi.enabled":
		settings.ANSI = strings.EqualFold(c.value, "true")
	}
	return nil
}

func (c *dropRelation) execute(r *run) *frame.Frame {
	for _, name := range c.names {
		r.session.forget(name.id())
	}
	return nil
}

func (c *createView) key() string {
	if c.global {
		return globalPrefix + c.name.id()
	}
	return c.name.id()
}

func (c *createView) evaluate(r *run) (*frame.Op, *frame.Frame) {
	if c.parameters != nil {
		r.variables = r.variables.with(c.parameters)
		defer r.enter()()
	}
	op, result := c.query.evaluate(r)
	if c.columns != nil {
		result = op.ToDF(result, c.columns...)
	}
	if c.parameters == nil {
		op.RequireStorable(result, "")
	}
	return op, op.Use(result, lineage.UseFilter, c.rules...)
}

func (c *createView) execute(r *run) *frame.Frame {
	_, result := c.evaluate(r)
	r.session.unnamedViews = r.session.unnamedViews || c.name.unknown
	r.session.define(c.key(), &entry{view: result.After(r.side...), temporary: c.temporary})
	return nil
}

// definition is the table as the statement's own text gives it. A table that is
// only a name for files has no name of its own.
func (c *createTable) definition() Table {
	table := c.table
	if table.partial || c.declarative && c.query != nil {
		table.Columns = nil
	}
	if table.Path != "" && c.query == nil && fileFormats[table.Format] && (c.temporary || len(table.Columns) == 0) {
		table.Name = ""
	}
	return table
}

// fill evaluates CREATE TABLE AS, and returns what it writes.
func (c *createTable) fill(r *run, table string) *frame.Frame {
	op, result := c.query.evaluate(r)
	switch {
	case c.table.partial:
		result = op.Reopen(result)
	case c.declarative:
		result = withMissing(op, result, c.table.Columns)
	case len(c.table.Columns) > 0:
		return r.begin(c.part, "insert").Insert(result, table, c.table.Columns)
	}
	op.RequireStorable(result, c.table.Format)
	result = op.Use(result, lineage.UseFilter, c.rules...)
	if c.table.keepsPartitionsLast() {
		result = op.MoveLast(result, c.partitions)
	}
	return op.Output(op.Own(result), table)
}

func (c *createTable) execute(r *run) *frame.Frame {
	if c.ifNotExists && c.query == nil {
		if found := r.lookup(c.name); found != nil && !found.model {
			return nil
		}
	}
	if c.flow && !r.lookup(c.name).awaitsColumns() {
		return c.fill(r, r.targetID(c.name))
	}
	table := c.definition()
	var written *frame.Frame
	if c.query != nil {
		written = c.fill(r, table.Name)
		table.Written = written
	} else if c.like != nil {
		if model := r.lookup(*c.like); model != nil {
			table.Columns = slices.Concat(model.columns(), table.Columns)
		}
	} else if table.partial && table.Name != "" && !c.ifNotExists {
		// Its columns are new, so what other jobs know of the name does not hold.
		table.Written = r.begin(c.part, "create").Create(nil, true)
	}
	r.session.define(c.name.id(), &entry{table: table, temporary: c.temporary})
	return written
}

// columns are the entry's columns, if all are known.
func (e *entry) columns() []schema.Column {
	for _, f := range [...]*frame.Frame{e.view, e.table.Written} {
		if f != nil && !f.Open() {
			return f.Schema()
		}
	}
	return e.table.Columns
}

// awaitsColumns reports whether the entry is a table that was created with none.
func (e *entry) awaitsColumns() bool {
	return e != nil && e.view == nil && e.table.Written == nil && len(e.table.Columns) == 0
}
