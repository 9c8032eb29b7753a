package sql

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// definition is a table as a project's files leave it.
type definition struct {
	// key is the name that statements use.
	key   string
	table Table
	// by is the CREATE TABLE, and later are the ALTER TABLEs applied to it.
	by    *unit
	later []*alterTable
	// also are the other statements that create it alike.
	also []*unit
	// past are the definitions that it has replaced.
	past []*definition
	// main is set if another definition of the name comes first. This one then
	// serves only the statements that stand nearer to it, under an id of its own.
	main *definition
	// replaced says that a later statement defines the table anew.
	replaced bool
	// dropped says that a migration has dropped the table.
	dropped bool
}

// id is that of the table's source.
func (d *definition) id() string {
	if d.replaced {
		return fmt.Sprintf("%s:%s@%d", strings.ToLower(d.by.file), d.key, d.by.at.Line)
	}
	if d.main != nil {
		return strings.ToLower(d.by.file) + ":" + d.key
	}
	return d.key
}

// named gives a table the definition's id, unless it is only a name for files.
func (d *definition) named(table Table) Table {
	if table.Name != "" {
		table.Name = d.id()
	}
	return table
}

// was reports whether the table was once created with these columns. A CREATE TABLE
// IF NOT EXISTS that repeats them finds the table there, and does not bring them back.
func (d *definition) was(table Table) bool {
	return len(table.Columns) > 0 && sameColumns(d.by.command.(*createTable).table, table) ||
		slices.ContainsFunc(d.past, func(past *definition) bool { return past.was(table) })
}

// nearest picks the definition that a file means. The first wins a tie.
func nearest(defs []*definition, file string) (best *definition) {
	for _, def := range defs {
		if best == nil || words.Nearness(def.by.file, file) > words.Nearness(best.by.file, file) {
			best = def
		}
	}
	return best
}

// Assumptions say which definition counts where files define a table differently.
func (p *Project) Assumptions() (assumptions []lineage.Assumption) {
	told := map[[2]string]bool{}
	for _, def := range p.tables {
		if def.main == nil || def.replaced || told[[2]string{def.by.file, def.main.by.file}] {
			continue
		}
		told[[2]string{def.by.file, def.main.by.file}] = true
		assumptions = append(assumptions, lineage.Assumption{
			At:      def.table.DefinedAt,
			Message: fmt.Sprintf("%s defines %s otherwise, and this version serves only the statements nearer to it", def.main.by.file, def.key),
		})
	}
	return assumptions
}

// definer plays a project's CREATE, ALTER and DROP statements.
type definer struct {
	tables []*definition
	// byName lists the definitions by the last part of their key.
	byName  map[string][]*definition
	dropped map[string]bool
}

// defineTables lets an ALTER whose table is created further on wait for it.
func (p *Project) defineTables() {
	ordered := p.migrationOrder()
	d := &definer{byName: map[string][]*definition{}, dropped: map[string]bool{}}
	var waiting []*unit
	for _, u := range ordered {
		if !d.play(u) {
			waiting = append(waiting, u)
		}
	}
	for _, u := range waiting {
		d.play(u)
	}
	for _, def := range slices.Clone(d.tables) {
		if def.dropped && !def.replaced && d.dropped[def.key] {
			d.remove(def)
		}
	}
	for _, def := range d.tables {
		d.copyModel(def)
		if !def.replaced && d.exactly(def.key)[0] != def {
			def.main = d.exactly(def.key)[0]
		}
		def.table = def.named(def.table)
	}
	p.tables = d.tables
	skipHistory(ordered)
}

func (d *definer) exactly(key string) []*definition {
	return slices.DeleteFunc(slices.Clone(d.byName[lastPart(key)]), func(def *definition) bool { return def.key != key })
}

// find lets db.t and t stand for each other, unless both are defined.
func (d *definer) find(id, file string) *definition {
	if def := nearest(d.exactly(id), file); def != nil {
		return def
	}
	return nearest(slices.DeleteFunc(slices.Clone(d.byName[lastPart(id)]), func(def *definition) bool {
		return !qualifies(def.key, id) && !qualifies(id, def.key)
	}), file)
}

// play reports false for an ALTER TABLE whose table is not there.
func (d *definer) play(u *unit) bool {
	switch c := u.command.(type) {
	case *createTable:
		d.create(u, c)
	case *dropRelation:
		for _, name := range c.names {
			d.dropped[name.id()] = true
			// Elsewhere a DROP only clears the way for a CREATE, or tidies up.
			if def := d.find(name.id(), u.file); def != nil && def.by.file != u.file && isMigration(u.file) {
				def.dropped = true
			}
		}
	case *alterTable:
		def := d.find(c.name.id(), u.file)
		if def == nil {
			return false
		}
		def.table, def.later = c.applyTo(def.table), append(def.later, c)
		if c.renameTo != "" {
			// A migration may rename a new table onto the one that it replaces.
			d.remove(nearest(d.exactly(c.renameTo), u.file))
			d.remove(def)
			def.key = c.renameTo
			d.add(def)
		}
	}
	return true
}

func (d *definer) add(def *definition) {
	d.tables = append(d.tables, def)
	d.byName[lastPart(def.key)] = append(d.byName[lastPart(def.key)], def)
}

func (d *definer) remove(def *definition) {
	if isDef := func(have *definition) bool { return have == def }; def != nil {
		d.tables = slices.DeleteFunc(d.tables, isDef)
		d.byName[lastPart(def.key)] = slices.DeleteFunc(d.byName[lastPart(def.key)], isDef)
	}
}

// create replaces a definition in the same file, or in the same folder after a
// DROP. Any other stays beside the new one.
func (d *definer) create(u *unit, c *createTable) {
	def := &definition{key: c.name.id(), table: c.definition(), by: u}
	old, dropped := nearest(d.exactly(def.key), u.file), d.dropped[def.key] || c.replace
	delete(d.dropped, def.key)
	switch {
	case c.flow:
		if old = d.find(def.key, u.file); old != nil && len(old.table.Columns) == 0 && old.by.command.(*createTable).query == nil {
			def.key = old.key
			*old = *def
		}
	case old == nil:
		d.add(def)
	case dropped && path.Dir(old.by.file) == path.Dir(u.file), old.by.file == u.file && !c.ifNotExists:
		d.replace(old, def)
	case old.by.file == u.file:
	case c.ifNotExists && !dropped && path.Dir(old.by.file) == path.Dir(u.file) && old.was(def.table):
		old.also = append(old.also, u)
	case c.query == nil && len(old.later) == 0 && sameColumns(old.table, def.table):
		old.also = append(old.also, u)
	default:
		d.add(def)
	}
}

// replace keeps a definition that differs for the statements that stand below it
// in its own file.
func (d *definer) replace(old, def *definition) {
	if def.by.command.(*createTable).query == nil && sameColumns(old.table, def.table) {
		def.also, def.past = append(old.also, old.by), old.past
	} else {
		past := *old
		past.main, past.replaced, past.past = old, true, nil
		d.tables, def.past = append(d.tables, &past), append(old.past, &past)
	}
	*old = *def
}

func sameColumns(a, b Table) bool {
	return schema.StructOf(a.Columns).Equal(schema.StructOf(b.Columns))
}

// copyModel gives CREATE TABLE … LIKE its columns.
func (d *definer) copyModel(def *definition) {
	create := def.by.command.(*createTable)
	if create.like == nil {
		return
	}
	if model := d.find(create.like.id(), def.by.file); model != nil && model != def {
		table := create.definition()
		table.Columns = slices.Concat(model.table.Columns, table.Columns)
		def.table = def.altered(table)
	}
}

// altered applies the ALTER TABLEs to columns that were not known when they were played.
func (d *definition) altered(table Table) Table {
	for _, alter := range d.later {
		table = alter.applyTo(table)
	}
	return table
}
