package sql

import (
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/span"
)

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
	// settings are the values that SET has given. Asked are the names, in lower case, that statements have looked for there.
	settings  map[string]string
	Asked     words.Set
	databases *databases
	// SharesGlobalViews says that other jobs see its global temporary views, as the notebooks on a cluster do.
	SharesGlobalViews bool
}

// NewSession starts a session with no views and no tables.
func NewSession(rec *frame.Recorder, catalog Catalog) *Session {
	s := &Session{rec: rec, catalog: catalog, entries: map[string]*entry{}, byLastPart: map[string][]string{}}
	s.variables, s.settings, s.Asked = variables{}, map[string]string{}, words.Set{}
	s.databases = &databases{home: map[string]string{}}
	s.Activate()
	return s
}

// Set gives ${name} a value, as SET does.
func (s *Session) Set(name, value string) { s.settings[settingKey(name)] = value }

// Use chooses the current database, as USE does.
func (s *Session) Use(database string) { s.database = strings.ToLower(database) }

// Qualified puts the current database, if one is known, before the id of a table that has none.
func (s *Session) Qualified(id string) string {
	if s.database == "" || s.database == "default" || hasHole(s.database) || strings.ContainsAny(id, "./:") {
		return id
	}
	return s.database + "." + id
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
		if e := s.entries[key]; strings.HasSuffix(key, "."+id) && !strings.HasPrefix(key, globalPrefix) || qualifies(id, key) && !e.temporary {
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

// qualifies reports whether a name is another with a database before it. A placeholder
// is kept in a name only where it stands for another database than the short name's.
func qualifies(long, short string) bool { return strings.HasSuffix(long, "."+short) && !hasHole(long) }

const globalPrefix = "global_temp."

// CreateView is createOrReplaceTempView. A global view is named global_temp.x.
func (s *Session) CreateView(name string, f *frame.Frame) {
	s.define(strings.ToLower(strings.Trim(name, "`")), &entry{view: f, temporary: true})
}

// CreateUnknownView notes a temporary view whose name is not known. Any table
// that is not defined may then be this view.
func (s *Session) CreateUnknownView() { s.unnamedViews = true }

// HasView reports whether a name is that of a temporary view.
func (s *Session) HasView(name string) bool {
	e := s.entries[strings.ToLower(name)]
	return e != nil && e.temporary
}

// DropView is dropTempView.
func (s *Session) DropView(name string) { s.forget(strings.ToLower(name)) }

// Table is spark.table: it reads a view or a table in the step of op.
func (s *Session) Table(op *frame.Op, name string, at span.Span) *frame.Frame {
	p := newParser(Text{Value: name})
	table := p.tableName()
	if p.peek().kind == paramToken {
		p.next() // Delta's t@v3
	}
	if p.expectEnd(); p.err != nil {
		table = tableName{parts: []string{name}, unknown: hasHole(name)}
	}
	table.at = at
	return s.newRun(op.Step.ID, "").table(op, table, table.parts)
}

// Run is spark.sql. Its steps' ids begin with id, and at stands in for places
// that the text cannot give. The result is that of the last statement, or nil
// if that has no rows. A notebook's cell may have many, so made gets each query, write and view before the next one runs.
func (s *Session) Run(id string, text Text, at span.Span, made func(*frame.Frame)) *frame.Frame {
	var result *frame.Frame
	for i, statement := range parseScript(text, lex(text.Value), context{settings: s.settings, asked: s.Asked, databases: s.databases}) {
		r := s.newRun(id, "")
		if r.at = at; i > 0 {
			r.id += ";" + strconv.Itoa(i+1)
		}
		result = r.execute(statement)
		if _, idle := statement.command.(*inert); result != nil && !idle {
			r.made = append(r.made, result)
		}
		for _, f := range r.made {
			made(f)
		}
	}
	return result
}

var mayDescribe = lazy.Pattern(`(?i)^\s*(desc|show)`)

// Described locates the table's name in a DESCRIBE, a SHOW COLUMNS or a SHOW CREATE TABLE. For any other text the range is empty,
// also for DESCRIBE EXTENDED, which programs run to find a table's location.
func Described(text string) (start, end int) {
	if !mayDescribe().MatchString(text) {
		return 0, 0
	}
	p := newParser(Text{Value: text})
	if p.acceptAny("describe", "desc") {
		p.accept("table")
	} else if !p.accept("show", "create", "table") && (!p.accept("show", "columns") || !p.acceptAny("in", "from")) {
		return 0, 0
	}
	start = int(p.peek().start)
	p.tableName()
	end = int(p.peek().start)
	p.accept(";")
	if p.expectEnd(); p.err != nil {
		return 0, 0
	}
	return start, start + len(strings.TrimSpace(text[start:max(start, min(end, len(text)))]))
}

// Transform runs a SQLTransformer's statement on its input, all in the step of op.
func (s *Session) Transform(op *frame.Op, text Text, input *frame.Frame) *frame.Frame {
	r := s.newRun(op.Step.ID, "")
	r.only, r.ctes = op, &binding{name: "__this__", frame: input}
	statements := parseScript(text, lex(text.Value), context{settings: s.settings, asked: s.Asked})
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
