package sql

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// Project is the parsed .sql and .ddl files of a project. It never changes, so
// any number of evaluations may share it.
type Project struct {
	dialect dialect
	// units are all statements, in the order of their files' names.
	units []*unit
	// tables are the tables that CREATE TABLE defines, after all ALTER TABLEs.
	tables   []*definition
	problems []lineage.Problem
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
	// skipped marks a statement that need not be checked.
	skipped bool
}

type definition struct {
	key   string
	table Table
	// by is the CREATE TABLE; later are the ALTER TABLEs that wait for its query.
	by    *unit
	later []*alterTable
}

// Parse reads the texts of files, which come from FileText.
func Parse(files []Text) *Project {
	fileOf := func(text Text) string { at, _ := text.place(0, 0); return at.File }
	files = slices.SortedStableFunc(slices.Values(files), func(a, b Text) int { return cmp.Compare(fileOf(a), fileOf(b)) })
	tokens := make([][]token, len(files))
	var signs evidence
	for i, file := range files {
		tokens[i] = lex(file.Value)
		signs.scan(tokens[i])
	}
	p := &Project{dialect: signs.dialect()}
	for i, file := range files {
		database := ""
		for _, s := range parseScript(file, tokens[i], p.dialect) {
			if use, ok := s.command.(*useDatabase); ok {
				database = use.name
			}
			p.units = append(p.units, &unit{statement: s, file: fileOf(file), database: database})
		}
	}
	p.nameUnits()
	p.defineTables()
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

// Statements is the number of statements, read or not.
func (p *Project) Statements() int { return len(p.units) }

// Problems are the tables that the files define in more than one way.
func (p *Project) Problems() []lineage.Problem { return p.problems }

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
	return shape
}

var digitRun = regexp.MustCompile(`\d+`)

// migrationOrder sorts V2__b.sql before V10__a.sql.
func (p *Project) migrationOrder() []*unit {
	const width = 20
	keys := map[string]string{}
	for _, u := range p.units {
		if _, seen := keys[u.file]; !seen {
			keys[u.file] = digitRun.ReplaceAllStringFunc(u.file, func(digits string) string { return fmt.Sprintf("%0*s", width, digits) })
		}
	}
	return slices.SortedStableFunc(slices.Values(p.units), func(a, b *unit) int { return cmp.Compare(keys[a.file], keys[b.file]) })
}

// defineTables plays the CREATE and ALTER statements. An ALTER whose table is
// created further on waits for it.
func (p *Project) defineTables() {
	ordered := p.migrationOrder()
	d := definer{project: p, byKey: map[string]*definition{}}
	var waiting []*unit
	for _, u := range ordered {
		if !d.play(u) {
			waiting = append(waiting, u)
		}
	}
	for _, u := range waiting {
		d.play(u)
	}
	for _, def := range p.tables {
		d.copyModel(def)
	}
	skipHistory(ordered)
}

type definer struct {
	project *Project
	byKey   map[string]*definition
	dropped map[string]bool
}

func (d *definer) find(id string) *definition {
	if def := d.byKey[id]; def != nil {
		return def
	}
	for _, def := range d.project.tables {
		if strings.HasSuffix(def.key, "."+id) || strings.HasSuffix(id, "."+def.key) {
			return def
		}
	}
	return nil
}

// play reports false for an ALTER TABLE whose table is not there.
func (d *definer) play(u *unit) bool {
	switch c := u.command.(type) {
	case *createTable:
		d.create(u, c)
	case *dropRelation:
		for _, name := range c.names {
			if d.dropped == nil {
				d.dropped = map[string]bool{}
			}
			d.dropped[name.id()] = true
		}
	case *alterTable:
		def := d.find(c.name.id())
		if def == nil {
			return false
		}
		def.table, def.later = c.applyTo(def.table), append(def.later, c)
		if c.renameTo != "" {
			d.rekey(def, c.renameTo)
		}
	}
	return true
}

// rekey renames a table, perhaps onto one that a migration has replaced.
func (d *definer) rekey(def *definition, key string) {
	if old := d.byKey[key]; old != nil && old != def {
		d.project.tables = slices.DeleteFunc(d.project.tables, func(have *definition) bool { return have == old })
	}
	delete(d.byKey, def.key)
	def.key, d.byKey[key] = key, def
}

func (d *definer) create(u *unit, c *createTable) {
	def := &definition{key: c.name.id(), table: c.definition(), by: u}
	old := d.byKey[def.key]
	if old == nil {
		d.byKey[def.key] = def
		d.project.tables = append(d.project.tables, def)
		delete(d.dropped, def.key)
		return
	}
	replaced := d.dropped[def.key] || old.by.file == u.file
	if delete(d.dropped, def.key); c.ifNotExists && !replaced {
		return
	}
	sameNames := slices.EqualFunc(plainNames(old.table.Columns), plainNames(def.table.Columns), sameName)
	if !replaced && !sameNames && c.query == nil {
		d.project.problems = append(d.project.problems, lineage.Problem{
			At:      old.table.DefinedAt,
			Message: fmt.Sprintf("the table %s is defined again with other columns at %s, and that definition is used", def.key, def.table.DefinedAt),
		})
	}
	*old = *def
}

// copyModel gives CREATE TABLE … LIKE its columns.
func (d *definer) copyModel(def *definition) {
	like := def.by.command.(*createTable).like
	if like == nil {
		return
	}
	if model := d.find(like.id()); model != nil && model != def {
		table := def.by.command.(*createTable).definition()
		table.Columns = slices.Concat(model.table.Columns, table.Columns)
		for _, alter := range def.later {
			table = alter.applyTo(table)
		}
		def.table = table
	}
}

// skipHistory leaves out what a migration did to rows before their table was
// altered again. It has run, against columns that are no more.
func skipHistory(ordered []*unit) {
	migrations := map[string]bool{}
	for _, u := range ordered {
		switch u.command.(type) {
		case *alterTable, *createTable:
			migrations[u.file] = true
		}
	}
	altered := map[string]bool{}
	for _, u := range slices.Backward(ordered) {
		switch c := u.command.(type) {
		case *alterTable:
			altered[c.name.id()] = altered[c.name.id()] || len(c.changes) > 0 || c.renameTo != ""
		case *insert, *modification, *prefixed:
			u.skipped = u.skipped || migrations[u.file] && slices.ContainsFunc(u.tables, func(id string) bool { return altered[id] })
		}
	}
}
