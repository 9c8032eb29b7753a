package spark

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// cell is a column's value in the hands of the program: an argument of a UDF, or a part of a row. The
// program sees an unknown value, unless it is a struct. What it does with it is checked against its type.
type cell struct {
	run *Run
	op  *frame.Op
	frame.Argument
	// condition is the one under which the program got it. Under a further one it may have tested its type.
	condition string
}

// valueOf hands a cell to the program.
func (r *Run) valueOf(c *eval.Call, op *frame.Op, of frame.Argument) eval.Value {
	own := &cell{r, op, of, c.M.Condition()}
	switch kind := of.Type.Kind; {
	case kind == schema.Vector:
		return vectorValue{}
	case kind == schema.Struct || kind == schema.Unknown && len(of.Type.Fields) > 0:
		return (*structCell)(own)
	case kind == schema.Array && len(of.Type.Element().Fields) > 0:
		of.Type = of.Type.Element()
		return RowsLike(c, r.valueOf(c, op, of))
	}
	v := DataValue(c)
	r.cells[v] = own
	return v
}

// pythonMembers are those that only some of Python's types for a cell have.
var pythonMembers = []struct {
	names words.Set
	kinds []schema.Kind
}{
	{words.Of(`strftime isoformat year month day weekday isoweekday isocalendar toordinal timetuple`), []schema.Kind{schema.Date, schema.Timestamp, schema.TimestampNTZ}},
	{words.Of(`hour minute second date time timestamp`), []schema.Kind{schema.Timestamp, schema.TimestampNTZ}},
	{words.Of(`lower upper title capitalize strip lstrip rstrip split rsplit splitlines startswith endswith zfill find isdigit isalpha`), []schema.Kind{schema.String, schema.Binary}},
	{words.Of(`keys values items`), []schema.Kind{schema.Map}},
}

// check reports what Python would refuse to do with the cell.
func (x *cell) check(c *eval.Call) {
	if !job.InPython(c) || !x.Type.Known() || x.Type.Kind == schema.Null || x.Type.Kind == schema.Variant || c.M.Condition() != x.condition {
		return
	}
	for _, members := range pythonMembers {
		if members.names[c.Name] && !slices.Contains(members.kinds, x.Type.Kind) {
			x.op.Misuse(x.Argument, frame.Name{At: c.At.Span()}, "AttributeError", fmt.Sprintf("the code takes %s of %q, which is %s", c.Name, x.Name, x.Type))
		}
	}
	if !c.Operator || len(c.Args) != 2 || !slices.Contains([]string{"+", "-", "*", "/", "//", "**", "<", "<=", ">", ">="}, c.Name) {
		return
	}
	for _, other := range c.Args {
		_, isFloat := other.(eval.Float)
		_, isInt := other.(eval.Int)
		_, isText := other.(eval.Str)
		compares := c.Name[0] == '<' || c.Name[0] == '>'
		if x.Type.Kind == schema.Decimal && isFloat && !compares || x.Type.Kind == schema.String && (isFloat || isInt && c.Name != "*") || x.Type.Numeric() && isText && c.Name != "*" {
			x.op.Misuse(x.Argument, frame.Name{At: c.At.Span()}, "TypeError", fmt.Sprintf("the code applies %s to %q, which is %s, and %s", c.Name, x.Name, x.Type, c.M.Text(other, c.At).Symbolic()))
		}
	}
}

// structCell is a struct's value, which the program gets as a Row.
type structCell cell

func (*structCell) TypeName() string { return "Row" }

// InstanceOf implements eval.Typed.
func (*structCell) InstanceOf(class string) bool { return class == "Row" }

// Invoke implements eval.Native.
func (x *structCell) Invoke(c *eval.Call) (eval.Value, bool) {
	return x.run.Guarded(c, func() eval.Value {
		switch {
		case c.Operator && (c.Name == "is" || c.Name == "==" || c.Name == "!=") && slices.Contains(c.Args, eval.Value(eval.Null{})):
			return DataValue(c)
		case c.Name == "asDict":
			return x
		case rowGetters[c.Name] && len(c.Args) > 0 && (c.Name != "get" || !job.InPython(c)):
			return x.field(c, c.Args[len(c.Args)-1])
		case c.Bare && c.Name[0] != '_' && (job.InPython(c) || x.has(c.Name)):
			return x.field(c, eval.Literal(c.Name, c.At))
		}
		x.HandOver(c)
		return nil
	})
}

func (x *structCell) has(name string) bool {
	return slices.ContainsFunc(x.Type.Fields, func(field schema.Column) bool { return field.Name == name })
}

func (x *structCell) field(c *eval.Call, key eval.Value) eval.Value {
	name, named := NameOf(key)
	if position, ok := key.(eval.Int); ok && position >= 0 && int(position) < len(x.Type.Fields) && x.Type.Known() {
		x.op.TakesFieldsInOrder(x.Column, x.Type)
		name, named = frame.Name{Text: x.Type.Fields[position].Name, At: c.At.Span()}, true
	}
	if !named || c.M.Assumes(isFromData) && c.M.Condition() != x.condition && !x.has(name.Text) && x.run.Before == nil {
		x.HandOver(c)
		return DataValue(c)
	}
	raises := "IllegalArgumentException"
	if job.InPython(c) {
		raises = "AttributeError or ValueError"
	}
	field := x.op.FieldOf(x.Argument, name, raises)
	if x.run.inUDF && len(field.Type.Fields)+len(field.Type.Element().Fields) == 0 {
		x.op.ExposeField(field)
	}
	return x.run.valueOf(c, x.op, field)
}

// Iterate implements eval.Iterable.
func (x *structCell) Iterate(*eval.Machine) ([]eval.Value, *eval.Unknown) {
	x.HandOver(nil)
	return nil, &eval.Unknown{Reason: eval.DependsOnData}
}

// HandOver implements job.Framed.
func (x *structCell) HandOver(*eval.Call) *frame.Frame {
	x.op.ExposeValue(x.Column)
	return nil
}

// release lets the rows and the structs escape that a function gives back whole.
func release(c *eval.Call, values ...eval.Value) {
	c.M.Contents(values, func(v eval.Value) {
		switch v := v.(type) {
		case *row:
			v.escape()
		case *structCell:
			v.HandOver(c)
		case *record:
			release(c, v.values...)
		}
	})
}
