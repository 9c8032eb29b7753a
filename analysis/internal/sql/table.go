package sql

import (
	"iter"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Table is a table, or the files, that a statement names.
type Table struct {
	// Name is in lower case, with any database: the source's id. It is empty
	// when files are read by their Path.
	Name string
	// At is where it is read.
	At span.Span
	// Columns are those that CREATE TABLE and ALTER TABLE give it, and DefinedAt
	// is where. For files they are the declared schema.
	Columns   []schema.Column
	DefinedAt span.Span
	// Written is the query's result, if CREATE TABLE AS makes it.
	Written *frame.Frame
	// Format, Path and Options come from USING, LOCATION and OPTIONS.
	Format, Path string
	Options      map[string]string

	// Guess says why the definition may not be this table's.
	Guess frame.Guess

	// partial says that some of its columns are only known at run time.
	partial bool
	// hive says that it is STORED AS some format.
	hive bool
	// replaceable says that REPLACE makes it, which Spark's own tables do not allow: it is Delta's or Iceberg's.
	replaceable bool
}

// Catalog supplies the tables. It is what lets a given schema or a what-if
// change take the place of a table's definition.
type Catalog interface {
	// Read reads a table or files in the step of op.
	Read(op *frame.Op, table Table) *frame.Frame
	// Declare makes a table known, whether or not anything reads it.
	Declare(table Table)
	// Format is the one that another program's CREATE TABLE gives a table, or empty.
	Format(table string) string
	// Locate says that a table lies over a path.
	Locate(table, path string)
	// PathID is the id of the files at a path.
	PathID(path string) string
	// Rename gives what has been written under a table's name another.
	Rename(table, to string)
	// Alter changes the columns of a table that has no definition, if something has written it.
	Alter(table Table, change func([]schema.Column) []schema.Column)
}

func (t *Table) keepsPartitionsLast() bool {
	return t.Format != "delta" && t.Format != "iceberg" && !t.replaceable
}

func (t *Table) find(column string) int {
	return slices.IndexFunc(t.Columns, func(have schema.Column) bool { return strings.EqualFold(have.Name, column) })
}

func (t *Table) define(column schema.Column) {
	t.partial = t.partial || hasHole(column.Name)
	t.Columns = append(t.Columns, column)
}

func (t *Table) remove(at int) schema.Column {
	column := t.Columns[at]
	t.Columns = slices.Delete(t.Columns, at, at+1)
	return column
}

// Tables lists the tables that a text creates with a list of columns, after its
// ALTER TABLE statements, and the statements that could not be read.
func Tables(text Text) ([]Table, []*SyntaxError) {
	project := Parse([]Text{text})
	return project.Defined(), project.Errors()
}

// Locations yields each table that has a LOCATION, with it.
func (p *Project) Locations() iter.Seq2[string, string] {
	return func(yield func(table, path string) bool) {
		for _, def := range p.tables {
			if def.table.Path != "" && !def.replaced && !hasHole(def.key) && !yield(def.key, def.table.Path) {
				return
			}
		}
	}
}

// Defined lists the tables that have a list of columns, after all ALTER TABLE
// statements. Of several with one name it gives the usual one.
func (p *Project) Defined() (tables []Table) {
	for _, definition := range p.tables {
		if len(definition.table.Columns) > 0 && definition.table.Name != "" && definition.main == nil {
			tables = append(tables, definition.table)
		}
	}
	return tables
}
