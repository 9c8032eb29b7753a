package spark

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/schema"
)

// vectorValue is an ML vector.
type vectorValue struct{}

func (vectorValue) TypeName() string { return "Vector" }

// Invoke implements eval.Native.
func (vectorValue) Invoke(c *eval.Call) (eval.Value, bool) { return DataValue(c), true }

// record is a Row that the program builds. It has names only in Python.
type record struct {
	names  []string
	values []eval.Value
	// more stands for the fields whose names are not known, as in Row(**parsed).
	more *eval.Unknown
}

func (*record) TypeName() string { return "Row" }

func newRecord(c *eval.Call) eval.Value {
	made := &record{values: slices.Clone(c.Args)}
	for _, arg := range c.Named {
		if !arg.Name.Known() {
			made.more = arg.Name.Hole()
			continue
		}
		made.names, made.values = append(made.names, arg.Name.S), append(made.values, arg.Value)
	}
	return made
}

// Invoke implements eval.Native.
func (r *record) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "apply" && job.InPython(c) {
		// Row("a", "b") is a class of rows.
		names, _ := NamesOf(c, r.values...)
		return &record{names: TextsOf(names), values: c.Args}, len(names) == len(c.Args)
	}
	if at := slices.Index(r.names, c.Name); at >= 0 && at < len(r.values) {
		return r.values[at], true
	}
	return nil, false
}

// sample picks the element that stands for a collection's.
func sample(c *eval.Call, data eval.Value) eval.Value {
	items, rest := c.M.Iterate(data, c.Whole)
	switch {
	case len(items) > 0:
		return items[0]
	case rest != nil:
		return rest
	}
	return c.Unknown("the collection is empty")
}

// sampleOrClass gives the case class of a collection whose elements are not known, such as Seq.empty[Order].
func sampleOrClass(c *eval.Call, data eval.Value) eval.Value {
	element := sample(c, data)
	if list, ok := data.(*eval.List); ok && list.Of != nil && eval.IsUnknown(c.M.First(element)) {
		if class, declared := c.M.Resolve(list.Of.Name, c.At).(*eval.Class); declared && class.Decl.Record {
			return class
		}
	}
	return element
}

// elementSchema lists the columns that Spark makes of objects like this one.
func elementSchema(c *eval.Call, element eval.Value) job.Declared {
	var names []string
	var values []eval.Value
	switch v := c.M.First(element).(type) {
	case *row:
		if v.d.Open() {
			return job.Declared{Columns: v.d.Schema(), Unknown: c.Unknown("those of the frame before it are not")}
		}
		return job.Declared{Columns: v.d.Schema()}
	case *structCell:
		return job.Declared{Columns: v.Type.Fields}
	case *eval.Object:
		if !v.Class.Decl.Record && len(v.Class.Decl.Params) > 0 {
			return job.Declared{Unknown: c.Unknown("the encoder of " + v.TypeName() + " is not followed")}
		}
		return classType(c, v.Class, 0).declared()
	case *eval.Class:
		return classType(c, v, 0).declared()
	case *record:
		made := valuesSchema(c, v.names, v.values)
		made.Unknown = cmp.Or(made.Unknown, v.more)
		return made
	case eval.Fielded:
		return keyedSchema(c, v.Fields(), false)
	case *eval.Map:
		return keyedSchema(c, v, true)
	case *eval.List:
		items, rest := c.M.Items(v)
		if rest != nil {
			return job.Declared{Unknown: rest}
		}
		if values = items; v.Kind != ir.Tuple && !job.InPython(c) {
			names, values = []string{"value"}, []eval.Value{v}
		}
	default:
		if eval.IsUnknown(v) {
			return job.Declared{Unknown: c.M.Why(v, c.Whole)}
		}
		names, values = []string{"value"}, []eval.Value{v}
	}
	return valuesSchema(c, names, values)
}

// keyedSchema makes a column of each entry. Spark sorts those of a dict by name.
func keyedSchema(c *eval.Call, entries *eval.Map, sorted bool) job.Declared {
	keys, _, rest := c.M.Entries(entries)
	known, unknown := NamesOf(c, keys...)
	if rest != nil || unknown != nil {
		return job.Declared{Unknown: DataValue(c)}
	}
	names := TextsOf(known)
	if sorted {
		slices.Sort(names)
	}
	values := make([]eval.Value, len(names))
	for i, name := range names {
		values[i] = c.M.Lookup(entries, eval.Plain(name))
	}
	return valuesSchema(c, names, values)
}

// valuesSchema makes a column of each value, and names by position those that have no name.
func valuesSchema(c *eval.Call, names []string, values []eval.Value) job.Declared {
	var made job.Declared
	for i, v := range values {
		if isMany(v) {
			made.Unknown = v.(*eval.Unknown)
			break
		}
		column := schema.Column{Name: fmt.Sprintf("_%d", i+1), Type: valueType(c, v, 0)}
		if i < len(names) {
			column.Name = names[i]
		}
		made.Columns = append(made.Columns, column)
	}
	return made
}

// valueType is the type that Spark infers for a value.
func valueType(c *eval.Call, v eval.Value, depth int) schema.Type {
	switch v := v.(type) {
	case eval.Str:
		return schema.Of(schema.String)
	case eval.Int:
		if job.InPython(c) {
			return schema.Of(schema.Long)
		}
		return schema.Of(schema.Int)
	case eval.Float:
		return schema.Of(schema.Double)
	case eval.Bool:
		return schema.Of(schema.Boolean)
	case vectorValue:
		return schema.Of(schema.Vector)
	case *eval.List:
		if v.Kind == ir.Sequence && depth < 4 {
			return schema.ArrayOf(valueType(c, sample(c, v), depth+1))
		}
	}
	return schema.Type{}
}
