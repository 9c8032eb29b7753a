package lineage

// Operation says what a step does, whatever the library and the language call it.
// Code that reasons about steps goes by it, and not by Step.Kind.
type Operation string

// The operations. A step that is none of these has OpOther.
const (
	OpOther Operation = ""
	// OpProject keeps the columns that it lists: select.
	OpProject Operation = "project"
	// OpSetColumn adds a column, or replaces the one of its name: withColumn.
	OpSetColumn Operation = "set column"
	// OpRename gives columns other names by their names, and OpRelabel by their positions.
	OpRename  Operation = "rename"
	OpRelabel Operation = "relabel"
	OpFilter  Operation = "filter"
	OpJoin    Operation = "join"
	// OpAggregate sums up groups of rows.
	OpAggregate Operation = "aggregate"
	// OpUnion appends rows, and OpCompareRows is intersect or except.
	OpUnion       Operation = "union"
	OpCompareRows Operation = "compare rows"
	// OpNulls drops or fills the nulls of some columns.
	OpNulls Operation = "nulls"
	// OpQuery is a SELECT, or a stage that runs one.
	OpQuery Operation = "query"
	// OpWrite stores a frame, OpInsert is INSERT, and OpModify is UPDATE, DELETE or MERGE.
	OpWrite  Operation = "write"
	OpInsert Operation = "insert"
	OpModify Operation = "modify"
	// OpUnreadQuery is SQL whose text is not known or does not parse.
	OpUnreadQuery Operation = "unread query"
	// OpEncode is a stage that makes one feature of each input.
	OpEncode Operation = "encode"
	// OpFormula and OpHash are stages that take a number as a quantity and anything
	// else as a category. The first names its inputs in a formula.
	OpFormula Operation = "formula"
	OpHash    Operation = "hash"
)
