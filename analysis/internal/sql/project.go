package sql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/schema"
)

// Project is the parsed .sql and .ddl files of a project. It never changes, so
// any number of evaluations may share it.
type Project struct {
	// units are all statements, in the order of their files' names.
	units []*unit
	// tables are the tables that CREATE TABLE defines, after all ALTER TABLEs.
	tables []*definition
	// macroTables are created by dbt's macros, which are not read.
	macroTables map[string]bool
	// parts hold each of the units once.
	parts [][]*unit
}

// unit is a statement in a file.
type unit struct {
	*statement
	file string
	// id is that of its pipeline, and name is what people call it.
	id, name string
	// firstSubquery is the Q number of its first subquery.
	firstSubquery int
	// database is the one that USE has chosen above it.
	database string
	// foreign says that it is written for another database.
	foreign bool
	// skipped marks a statement that need not be checked.
	skipped bool
	// history says that it is skipped because it has run against columns that are no more.
	history bool
	// dated says that only its file's name shows that. It is then a pipeline that needs nothing.
	dated bool
	// model marks a view that is a file of dbt.
	model bool
}

// Parse reads the texts of files, which come from FileText.
func Parse(files []Text) *Project {
	files = slices.SortedStableFunc(slices.Values(files), func(a, b Text) int { return cmp.Compare(a.name(), b.name()) })
	tokens := make([][]token, len(files))
	own := make([]evidence, len(files))
	parallel.Each(len(files), func(i int) {
		tokens[i] = lex(withoutUndo(files[i]))
		own[i].scan(tokens[i])
	})
	signs := dialects{}
	for i, file := range files {
		signs.add(file.name(), own[i])
	}
	spoken, scripts := make([]dialect, len(files)), make([][]*statement, len(files))
	for i, file := range files {
		spoken[i] = signs.of(file.name())
	}
	databases := databasesOf(files, tokens)
	parallel.Each(len(files), func(i int) {
		scripts[i] = parseScript(files[i], tokens[i], context{dialect: spoken[i], settings: map[string]string{}, databases: databases})
	})
	p := &Project{macroTables: macroTables(files)}
	for i, file := range files {
		database := ""
		for _, s := range scripts[i] {
			if use, ok := s.command.(*useDatabase); ok {
				database = use.name
			}
			p.units = append(p.units, &unit{statement: s, file: file.name(), database: database, foreign: spoken[i].foreign})
		}
	}
	p.defineModels(files)
	p.nameUnits()
	p.defineTables()
	p.divide()
	return p
}

// Errors are the statements that could not be read.
func (p *Project) Errors() []*SyntaxError {
	var errs []*SyntaxError
	for _, u := range p.units {
		if c, ok := u.command.(*unreadable); ok {
			errs = append(errs, c.err)
		}
	}
	return errs
}

// nameUnits numbers the queries across all files. Ids count within a file and a
// name, so that an edit elsewhere leaves them alone.
func (p *Project) nameUnits() {
	queries, taken, loads := 0, map[string]int{}, map[string]bool{}
	for _, u := range p.units {
		label := u.label()
		if u.name = label; label == "" {
			queries++
			u.name, label = queryName(queries), "query"
		}
		u.firstSubquery = queries + 1
		queries += u.subqueries
		u.id = u.file + "/" + strings.ToLower(strings.ReplaceAll(label, " ", "-"))
		taken[u.id]++
		u.id = fmt.Sprintf("%s#%d", u.id, taken[u.id])
		if shape := u.loadShape(); shape != "" {
			u.skipped, loads[shape] = loads[shape], true
		}
	}
}

// label names a statement. A bare query has no name of its own.
func (u *unit) label() string {
	command := u.command
	if c, ok := command.(*prefixed); ok {
		command = c.commands[0]
	}
	switch c := command.(type) {
	case *selection:
		return ""
	case *createView:
		return strings.Join(c.name.parts, ".")
	case *createTable:
		if c.flow {
			return "INSERT " + c.name.id()
		}
		return "CREATE " + c.name.id()
	case *insert:
		return "INSERT " + cmp.Or(c.directory, c.table.id())
	case *modification:
		return strings.ToUpper(c.kind) + " " + c.table.id()
	case *unreadable:
		return cmp.Or(c.view, "unread statement")
	}
	return "statement"
}

// loadShape is the same for all INSERT … VALUES that stand or fall together. A
// dump has thousands, and one says all there is to say.
func (u *unit) loadShape() string {
	in, ok := u.command.(*insert)
	if !ok || in.query == nil || u.subqueries > 0 || len(in.after) > 0 {
		return ""
	}
	v, ok := in.query.body.(*values)
	if !ok {
		return ""
	}
	shape := fmt.Sprint(u.file, " ", in.table.id(), " ", len(v.rows[0]))
	for _, name := range slices.Concat(in.columns, in.static) {
		shape += " " + name.Text
	}
	if !u.foreign {
		shape += v.literalKinds()
	}
	return shape
}

// literalKinds spells the kind of each column's first constant that is not NULL.
func (v *values) literalKinds() string {
	kinds := make([]string, len(v.rows[0]))
	for _, row := range v.rows {
		for i, x := range row[:min(len(row), len(kinds))] {
			if literal, ok := x.(*frame.Literal); ok && kinds[i] == "" && literal.Type.Kind != schema.Null {
				kinds[i] = string(literal.Type.Kind)
			}
		}
	}
	return ":" + strings.Join(kinds, ",")
}
