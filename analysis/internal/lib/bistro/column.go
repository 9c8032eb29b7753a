package bistro

import (
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// column is a function from the rows of one table to values, or to the rows of another.
type column struct {
	input, output *table
	name          eval.Str
	at            ir.Pos
	// condition is the branch in which it was made.
	condition   string
	definitions definitions
	// loaded says that it is a field of the table's source, and assumed that it is
	// only taken to be one, since that source is open.
	loaded, assumed bool
	// unnamed marks a column of values whose name is not known.
	unnamed      bool
	key, deleted bool
}

func (c *column) title() string { return c.input.title() + "." + c.name.Symbolic() }

// mention is a Column as the program holds it. It remembers where its name is
// written, which is what a finding points at and a fix changes.
type mention struct {
	table *table
	// column is nil for the null that the lookup of an unknown name gives.
	column *column
	name   eval.Str
	at     ir.Pos
	// touched says that the code would fail if it were null, and defines that it is
	// part of a definition that is in force.
	touched, defines bool
}

func (*mention) TypeName() string { return "Column" }

// Equal implements eval.Comparable.
func (m *mention) Equal(other eval.Value) (equal, known bool) {
	twin, ok := other.(*mention)
	return ok && twin.column == m.column, true
}

// Invoke implements eval.Native.
func (m *mention) Invoke(c *eval.Call) (eval.Value, bool) {
	own := m.column
	if c.Operator {
		if own != nil && own.assumed && slices.Contains(c.Args, eval.Value(eval.Null{})) {
			return c.Unknown("the columns of " + m.table.name + " are not known"), true
		}
		return compareToNull(c, own == nil)
	}
	m.touched = m.touched || c.Name != "equals"
	if own == nil {
		return c.Unknown(m.table.name + " has no column " + m.name.S), true
	}
	if define := definers[c.Name]; define != nil {
		made := &definition{method: c.Name, at: c.At, condition: c.M.Condition()}
		define(c, own, made)
		own.definitions, own.key = own.definitions.with(made), false
		return eval.Null{}, true
	}
	switch c.Name {
	case "noop":
		own.definitions = own.definitions.with(&definition{kind: undefined, condition: c.M.Condition()})
		own.key = argument(c, 0) != eval.Bool(false)
	case "isKey":
		return eval.Bool(own.key), true
	case "getName":
		return m.name, true
	case "getInput":
		return own.input, true
	case "getOutput":
		return own.output, true
	case "getSchema":
		return own.input.database, true
	case "setOutput":
		own.output = own.input.database.output(c, argument(c, 0))
	case "setName", "setInput", "setOperation":
		own.input.database.job.GaveUp(c.At, "what "+c.Name+" does to "+own.title()+" is not followed")
	default:
		return nil, false
	}
	return eval.Null{}, true
}

// compareToNull answers `x == null` and `x != null` for a value that may stand for null.
func compareToNull(c *eval.Call, isNull bool) (eval.Value, bool) {
	if c.Name != "==" && c.Name != "!=" && c.Name != "is" || !slices.Contains(c.Args, eval.Value(eval.Null{})) {
		return nil, false
	}
	return eval.Bool(isNull == (c.Name != "!=")), true
}
