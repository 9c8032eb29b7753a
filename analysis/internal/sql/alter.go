package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

type alterTable struct {
	name    tableName
	changes []alteration
	// renameTo is the table's new id, if it gets one.
	renameTo string
	// uses is what it asks of columns that are there. Only a program's counts, since that of a file is a past migration.
	uses *maintenance
}

// alteration changes one column. With no path it adds one; with no column it
// drops one. A column without a name or type keeps the old one.
type alteration struct {
	// path leads to the column, or to the struct that gains a field.
	path   []string
	add    bool
	column *schema.Column
	first  bool
	after  string
	// clear drops all columns first: REPLACE COLUMNS.
	clear bool
}

func (p *parser) alter() command {
	if p.accept("view") {
		start := p.at
		if p.tableName(); !p.sees("as") {
			return p.ignoreRest()
		}
		p.at = start
		return p.createView(false, false)
	}
	if !p.accept("table") {
		return p.ignoreRest()
	}
	p.accept("if", "exists")
	p.accept("only")
	a := &alterTable{name: p.tableName()}
	clauses := *p
	for more := true; more; more = p.accept(",") {
		p.alteration(a)
		p.skipItem()
	}
	uses := &maintenance{part: clauses.newPart(), kind: "alter", table: a.name}
	if clauses.maintainedColumns(uses); clauses.err == nil && !uses.namesNothing() && a.renameTo == "" && len(a.lostNames()) == 0 {
		a.uses = uses
	}
	return a
}

func (p *parser) alteration(a *alterTable) {
	switch {
	case p.accept("rename", "to"):
		to := p.tableName()
		if len(to.parts) == 1 && len(a.name.parts) > 1 { // It stays in its database.
			to.parts = append(slices.Clone(a.name.parts[:len(a.name.parts)-1]), to.parts[0])
		}
		a.renameTo = to.id()
	case p.accept("replace", "columns"):
		a.changes = append(append(a.changes, alteration{clear: true}), enclosed(p, p.addition)...)
	case p.accept("add"):
		if p.columnKeyword() {
			a.changes = append(a.changes, columnList(p, p.addition)...)
		}
	case p.accept("drop"):
		if p.columnKeyword() {
			a.changes = append(a.changes, columnList(p, func() alteration { return alteration{path: p.path()} })...)
		}
	case p.accept("rename"):
		if p.columnKeyword() {
			change := alteration{path: p.path()}
			p.expect("to")
			change.column = &schema.Column{Name: p.nameText()}
			a.changes = append(a.changes, change)
		}
	case p.acceptAny("alter", "modify", "change"):
		if p.columnKeyword() {
			a.changes = append(a.changes, oneOrEnclosed(p, p.modifiedColumn)...)
		}
	}
}

var alterVerbs = words.Of("add drop rename alter modify change")

// columnList parses the columns of ADD or DROP, with or without parentheses.
func columnList(p *parser, item func() alteration) []alteration {
	if p.sees("(") {
		return enclosed(p, item)
	}
	changes := []alteration{item()}
	for p.sees(",") && !alterVerbs[p.ahead(1).key] && p.ahead(2).key != "=" {
		p.next()
		changes = append(changes, item())
	}
	return changes
}

// columnKeyword takes COLUMN and IF EXISTS, and reports whether a column is
// what comes next.
func (p *parser) columnKeyword() bool {
	explicit := p.acceptAny("column", "columns")
	_ = p.accept("if", "exists") || p.accept("if", "not", "exists")
	return explicit || !p.atConstraint() && !p.sees("partition") && !p.sees("default")
}

func (p *parser) path() []string {
	path := []string{p.nameText()}
	for p.accept(".") {
		path = append(path, p.nameText())
	}
	return path
}

func (p *parser) addition() alteration {
	change := alteration{add: true}
	if p.atConstraint() {
		p.skipItem()
		return change
	}
	for p.ahead(1).key == "." {
		change.path = append(change.path, p.nameText())
		p.next()
	}
	column := p.columnDefinition()
	change.column = &column
	p.columnPosition(&change)
	return change
}

func (p *parser) modifiedColumn() alteration {
	renames := p.tokens[p.at-1].key == "change" || p.tokens[p.at-2].key == "change"
	change := alteration{path: p.path(), column: &schema.Column{}}
	switch {
	case p.accept("type"), p.accept("set", "data", "type"):
		change.column.Type = p.dataType(false)
	case p.sees("set") || p.sees("drop") || p.sees("add") || columnOptions[p.key()] || !isName(p.peek()):
	case renames:
		*change.column = p.columnDefinition()
	default:
		change.column.Type = p.dataType(false)
	}
	p.columnPosition(&change)
	return change
}

// columnPosition passes a column's options, minding FIRST and AFTER.
func (p *parser) columnPosition(change *alteration) {
	for !p.done() && !p.sees(",") && !p.sees(")") {
		if p.accept("after") {
			change.after = p.nameText()
		} else if p.accept("first") {
			change.first = true
		} else {
			p.skip()
		}
	}
}

// applyTo returns the columns after the change, and leaves its argument alone.
func (a alteration) applyTo(columns []schema.Column) []schema.Column {
	if a.clear {
		return nil
	}
	table := Table{Columns: slices.Clone(columns)}
	if len(a.path) == 0 {
		if a.column == nil || table.find(a.column.Name) >= 0 {
			return columns
		}
		return a.place(table, len(columns), *a.column)
	}
	at := table.find(a.path[0])
	switch {
	case at < 0:
	case a.add || len(a.path) > 1:
		a.path = a.path[1:]
		table.Columns[at].Type.Fields = a.applyTo(columns[at].Type.Fields)
	case a.column == nil:
		table.remove(at)
	default:
		column := table.remove(at)
		if a.column.Name != "" {
			column.Name = a.column.Name
		}
		if a.column.Type.Known() {
			column.Type = a.column.Type
		}
		return a.place(table, at, column)
	}
	return table.Columns
}

func (a alteration) place(table Table, at int, column schema.Column) []schema.Column {
	if a.first {
		at = 0
	} else if before := table.find(a.after); a.after != "" && before >= 0 {
		at = before + 1
	}
	return slices.Insert(table.Columns, at, column)
}

// applyTo gives the table's definition after the statement. Of a table that has
// no columns here nothing is known, and that stays so.
func (a *alterTable) applyTo(table Table) Table {
	if table.Written != nil && !table.Written.Open() && len(a.changes) > 0 {
		table.Columns, table.Written = table.Written.Schema(), nil
	}
	if len(table.Columns) > 0 {
		table.Columns = a.change(table.Columns)
	}
	if a.renameTo != "" && table.Name != "" {
		table.Name = a.renameTo
	}
	return table
}

func (a *alterTable) change(columns []schema.Column) []schema.Column {
	for _, change := range a.changes {
		columns = change.applyTo(columns)
	}
	return columns
}

// lostNames are the columns that it drops or renames, in lower case.
func (a *alterTable) lostNames() (names []string) {
	for _, change := range a.changes {
		if !change.add && len(change.path) == 1 && (change.column == nil || change.column.Name != "" && !strings.EqualFold(change.column.Name, change.path[0])) {
			names = append(names, strings.ToLower(change.path[0]))
		}
	}
	return names
}

func (a *alterTable) execute(r *run) *frame.Frame {
	found := r.lookup(a.name)
	switch files, isPath := a.name.files(); {
	case a.renameTo != "" && len(a.changes) == 0:
		r.session.catalog.Rename(r.targetID(a.name), a.renameTo)
	case len(a.changes) == 0:
	case found == nil && isPath:
		r.session.catalog.Alter(files, a.change)
	case found == nil:
		r.session.catalog.Alter(Table{Name: a.name.id()}, a.change)
	case found.view == nil:
		r.session.catalog.Alter(Table{Name: found.table.Name, Path: found.table.Path}, a.change)
	}
	if found != nil && found.view == nil {
		altered := &entry{table: a.applyTo(found.table)}
		if a.renameTo != "" {
			r.session.forget(found.key)
			r.session.define(a.renameTo, altered)
		} else {
			r.session.define(found.key, altered)
		}
	}
	if a.uses == nil {
		return nil
	}
	return a.uses.execute(r)
}

func lastPart(id string) string { return id[strings.LastIndexByte(id, '.')+1:] }
