// Package catalog tells an evaluation what each path and table holds, as the
// reader in the code would see it, before or after a change.
package catalog

import (
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Read is one place where the code reads a path or a table.
type Read struct {
	// Path is the path as the code computes it. Parts that only run time knows
	// stay symbolic: "args[0]", "${dir}/day/*". Table is set instead for a table.
	Path, Table string
	// Format is the reader's: "csv", "json", "parquet", "text", "libsvm"… It is
	// empty where the code does not say.
	Format string
	// Options are the reader's, under lower-case keys. One whose value is not
	// known is Unset.
	Options map[string]string
	// At is the call or the statement that reads.
	At span.Span
	// Job is the file of the program that runs it, if that is not At's file.
	// Two programs do not share their "args[0]".
	Job string
	// Declared is the schema that the code hands to the reader.
	Declared []schema.Column
	// Defined are the columns that the project's own text gives the source, as
	// a CREATE TABLE does, and DefinedAt is where.
	Defined   []schema.Column
	DefinedAt span.Span
	// Written is what another step of the project writes there, or nil.
	Written *Written
}

// plain reports whether the read brings no columns of its own, so that others can share its view.
func (r *Read) plain() bool { return r.Declared == nil && r.Written == nil }

// Unset is the value of an option that the code sets to something unknown.
const Unset = "\x00unknown"

// Written is the frame that a step publishes under an id.
type Written struct {
	Columns []schema.Column
	Open    bool
	// Absent and Blind are the Answer's.
	Absent []string
	Blind  bool
}

// Answer is what a read gets. Apart from the Source, which all reads of it
// share, it depends on the read alone and never on the reads before it. Its
// slices are shared and must not be changed.
type Answer struct {
	// Source is the same value for every read with its id. The caller may add
	// Writers; the other fields are final once Sources has been called.
	Source *lineage.Source
	// Columns are those of the frame that the reader returns. With a declared
	// schema they are that schema, and any partition columns.
	Columns []schema.Column
	// From names, for each of Columns, the source's column that fills it: the
	// Column of its lineage.Port. It is empty where there is none, and the
	// reader would fill in nulls.
	From []string
	// Own are the source's own columns in their order, with the types that
	// their values have, whatever the reader makes of them.
	Own []schema.Column
	// Parts are the columns of each file that was read, where there are several of a typed format.
	Parts [][]schema.Column
	// Partitions name those of Own that the names of folders give.
	Partitions []string
	// Illegal are the columns whose types Spark does not read.
	Illegal []schemafile.Illegal
	// Positional says that Columns are bound to Own by position, not by name.
	Positional bool
	// Headed says that Own's names stand in a header that the reader takes for
	// one, so enforceSchema=false compares them.
	Headed bool
	// Open says that there may be more columns than these. Report each that is
	// asked for with Need.
	Open bool
	// FromCode says that no file or snapshot gives the columns: only a writer, a declared schema or a CREATE TABLE.
	FromCode bool
	// Absent are names that an open source is known not to have, and Changing those that a change to it is about.
	Absent, Changing []string
	// Blind says that an open source is written by code that cannot be followed.
	Blind bool
	// Gone says that the source itself was dropped or renamed, so the read
	// fails. Columns are as they were, so that nothing else need fail.
	Gone bool
	// Assumption is what was taken on trust to find the file, or empty.
	Assumption string
}
