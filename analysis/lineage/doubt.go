package lineage

// UndecidedNeed is a column that one of several sources must have, where no job shows which.
type UndecidedNeed struct {
	Column  string
	Sources []string
	// Step, if set, is the id of a step that cannot be followed, and may make the column instead.
	Step string
}

// Exposure is what a step shows to code that cannot be followed. A change to any of it
// may break the job, and nothing in the source says whether it does.
type Exposure struct {
	Frames []Shape
	// Tables are the names in SQL that was not read, and AnyTable says that the SQL may name any.
	Tables   []string
	AnyTable bool
	// Job says that a part of the program was not read, which may use any of the job's frames.
	Job bool
}

// Pairing is two lists of columns that a step puts together, and that could not be checked
// for want of a schema. They fit today, so they fit after a change that is the same on both sides.
type Pairing struct {
	By Match
	// Right is nil where the code fixes the other side, as the names of toDF do, or where it is the Table.
	Left, Right Shape
	// Table is the id of the table that an INSERT fills.
	Table string
}

// Match says how the sides of a Pairing must fit.
type Match string

// The matches.
const (
	ByPosition Match = "position"
	ByName     Match = "name"
	// ByFormerNames has no right side, and the left one may only gain columns.
	ByFormerNames Match = "former names"
	// ByType is for one column on each side, which are compared or merged. Only the left one's type is known.
	ByType Match = "type"
)
