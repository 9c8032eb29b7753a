package lineage

import (
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Port is one column of one node. Node is the id of a Source or a Step.
type Port struct {
	Node, Column string
}

// Step is one operation that the program reaches: a DataFrame call, an ML
// stage, a part of a query. A stage is one step, however often its fitted
// model is applied.
type Step struct {
	// ID is the same under any schema. It depends on no line number, but a call
	// that is inserted above the step may renumber it.
	ID string
	// Kind is a stage's class name, or else the call's name, to show.
	Kind string
	Op   Operation
	// Stage is true for Spark ML stages.
	Stage bool
	// Inferred says that the columns were taken from the names of its setters.
	Inferred bool
	Role     Role
	At       span.Span
	// Expr is the whole expression of an Input step, to which a fix may append a call.
	Expr span.Span
	// Callers are the calls of the project's own functions that lead to an Input step, the innermost first.
	Callers []span.Span
	Params  []Param
	Reads   []Read
	Writes  []Write
	// Parents are the ids of the steps and sources whose rows flow into it.
	Parents []string
	// Target is the id under which an Output step publishes its rows or model.
	Target string
	// Store is where a step reads or writes, if the dataset's id leaves that out: "kafka://host:port", or "dbfs".
	Store string
	// Positional says that Writes are bound to their inputs by position.
	Positional bool
	// Result is the frame that leaves the step, or nil when there is none.
	Result Shape
	// Exposure is what it shows to code that cannot be followed, or nil.
	Exposure *Exposure
	// Pairings are the columns that it puts together unchecked.
	Pairings []Pairing
	// Effects are what it does to columns by their types, without raising anything.
	Effects []Effect
	Status  Status

	derived *derived
	owner   owner[Step]
}

// Role says what a step does with its frame beyond reading and writing columns.
type Role string

// The roles.
const (
	// Transform passes a frame on. Most steps do.
	Transform Role = ""
	// Input reads a source.
	Input Role = "input"
	// Output delivers every column of its frame: a write, or a query's result.
	Output Role = "output"
	// Escape hands the frame to code that cannot be followed, which makes a
	// change to any of its columns unknown.
	Escape Role = "escape"
	// Opaque is a blind spot: what it does to the columns cannot be read.
	Opaque Role = "opaque"
)

// Effect is what a step does to one column.
type Effect struct {
	Column  string
	From    Port
	Origins []Port
	// Does words it, or is empty where the column's type is not known.
	Does string
	// MayFail says that the values decide whether it raises an error.
	MayFail bool
	// Order, if set instead, lists the fields of a struct whose order decides the result.
	Order []string
}

// Param is a step's setting, as text.
type Param struct {
	Name, Value string
}

// Use says what a step reads a column for.
type Use string

// The uses.
const (
	UseValue   Use = "value"
	UseFeature Use = "feature" // an input of an ML stage
	UseLabel   Use = "label"
	UseFilter  Use = "filter"
	UseJoin    Use = "join"
	UseGroup   Use = "group"
	UseSort    Use = "sort"
	UseWindow  Use = "window"
)

// Read is one mention of a column by a step.
type Read struct {
	// Name is the column as the code spells it.
	Name string
	// From is where the column is made. For a missing column it is where the
	// column was, or would be expected; its Node is empty if nothing is known.
	From Port
	// Origins are the sources' own columns that it is computed from.
	Origins []Port
	Type    schema.Type
	Use     Use
	// At is where the name is written, or else the call that uses it.
	At span.Span
	// Literal says that At covers the name's own text and nothing else (no
	// quotes), so that replacing this text changes the name.
	Literal bool
	// Missing says that the frame has no such column.
	Missing bool
	// Optional marks a read that does nothing if the column is missing, as in
	// drop and withColumnRenamed.
	Optional bool
	// Carried marks a column that the code does not name: it came through `*`
	// or the frame's own list of columns. It is not needed, unless it is a feature.
	Carried bool
	// AnyType marks a read whose outcome does not depend on the column's type,
	// as in count and isNull.
	AnyType bool
	// Asked says that no schema lists the column. It is there because the code asks a
	// source without a schema for it, or a step whose outputs are not known.
	Asked bool
	// Undecided is set where nothing shows which source has the column.
	Undecided *UndecidedNeed
	// Via is the name under which a query's FROM lists the table or view. It
	// tells the sides of a self-join apart.
	Via string
}

// Write is a column that a step makes.
type Write struct {
	Name string
	Type schema.Type
	// From are the columns that its values are computed from.
	From []Port
	// Origins are the sources' own columns behind From.
	Origins []Port
	// Used says that a later step reads it, or that it reaches an output.
	Used bool
	// Asked says that the step's outputs are not all known, and that a later step has asked for this one.
	Asked bool
	// Ordered says that the order of From decides its values, as in a concatenation.
	Ordered bool
	// Spells holds the types whose fields its values spell out, as to_json's do.
	Spells string
	// Parts are the fields and elements that it takes of the inputs which it does not take whole. An element has no name.
	Parts []Column
	// At is where a declared schema names it, if it does.
	At span.Span
}

// Shape lists a frame's columns on demand, since most are never asked for.
type Shape interface {
	// Columns are the known columns, in order.
	Columns() []Column
	// Open reports whether the frame may have more.
	Open() bool
}

// Column is a column of a frame, with where it comes from.
type Column struct {
	Name    string
	Type    schema.Type
	From    Port
	Origins []Port
}
