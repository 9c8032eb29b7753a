package spark

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
)

// structField is a named type.
type structField struct {
	name eval.Str
	kind eval.Value
}

func (*structField) TypeName() string { return "StructField" }

// FieldName implements eval.Field.
func (f *structField) FieldName() eval.Str { return f.name }

// String implements eval.Field.
func (f *structField) String() string { return f.name.S + " " + f.kind.TypeName() }

// IsVague implements eval.Vague.
func (f *structField) IsVague() bool {
	t, plain := f.kind.(*dataType)
	return plain && !t.Known()
}

// Invoke implements eval.Native.
func (f *structField) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "name":
		return f.name, true
	case "dataType":
		if t, ok := f.kind.(*dataType); ok {
			return typeValue(c, t.Type), true
		}
		return f.kind, true
	case "nullable", "metadata":
		return DataValue(c), true
	case "withComment", "toStructField":
		return f, true
	case "copy":
		return newField(c, f.name, f.kind), true
	}
	return nil, false
}

// Equal implements eval.Comparable.
func (f *structField) Equal(other eval.Value) (equal, known bool) {
	that, ok := other.(*structField)
	return false, !ok || f.name.S != that.name.S
}

// Parts implements eval.Unpacker, for `case StructField(name, kind, _, _)`.
func (f *structField) Parts(m *eval.Machine) []eval.Value {
	kind, _ := f.Invoke(&eval.Call{M: m, Name: "dataType"})
	return []eval.Value{f.name, kind, &eval.Unknown{}, &eval.Unknown{}}
}

// newField reads StructField(name, type, …). name and kind stand for what is not given.
func newField(c *eval.Call, name, kind eval.Value) *structField {
	if given := c.Arg(0, "name", "field"); given != nil {
		name = given
	}
	if given := c.Arg(1, "dataType", "data_type"); given != nil {
		kind = given
	}
	if _, ok := kind.(*structType); !ok {
		kind = &dataType{typeOf(c, kind)}
	}
	return &structField{c.M.Text(name, c.Whole), kind}
}

// structType is a list of fields. Python's add changes it, so it keeps them in a list.
type structType struct {
	m      *eval.Machine
	fields *eval.List
	cell   *eval.Cell
	// opening guards against a struct that was added to itself.
	opening bool
	// listed, if set, has the same fields and also those whose types are not known, for a program that asks only for names.
	listed *structType
	// of is the frame whose schema it is, if any.
	of *Dataset
}

func (*structType) TypeName() string { return "StructType" }

// InstanceOf implements eval.Typed.
func (*structType) InstanceOf(class string) bool { return class == "StructType" || class == "DataType" }

// Holds implements eval.Holder.
func (t *structType) Holds() *eval.Cell { return t.cell }

// Iterate implements eval.Iterable.
func (t *structType) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) { return m.Items(t.fields) }

// Parts implements eval.Unpacker, for `case StructType(fields)`.
func (t *structType) Parts(*eval.Machine) []eval.Value { return []eval.Value{t.fields} }

// Equal implements eval.Comparable. Whether fields may be null is not tracked,
// so two structs are never known to be equal.
func (t *structType) Equal(other eval.Value) (equal, known bool) {
	that, ok := other.(*structType)
	if !ok {
		return false, true
	}
	if t.isOpen() || that.isOpen() {
		_, differ := t.m.Equal(t.names(), that.names())
		return false, differ
	}
	left, right := t.dataType(), that.dataType()
	sameName := func(a, b schema.Column) bool { return a.Name == b.Name }
	return false, left.Known() && right.Known() && !slices.EqualFunc(left.Fields, right.Fields, sameName)
}

func newStruct(m *eval.Machine, items []eval.Value, rest *eval.Unknown) *structType {
	list := m.NewList(ir.Sequence, items, rest)
	return &structType{m: m, fields: list, cell: m.NewCell(list)}
}

func structOf(c *eval.Call, fields []*structField, rest *eval.Unknown) *structType {
	items := make([]eval.Value, len(fields))
	for i, field := range fields {
		items[i] = field
	}
	return newStruct(c.M, items, rest)
}

// structFrom makes a struct of columns, whose names it passes through name.
func structFrom(c *eval.Call, columns []schema.Column, rest *eval.Unknown, name func(string) eval.Str) *structType {
	items := make([]eval.Value, len(columns))
	for i, column := range columns {
		items[i] = &structField{name(column.Name), &dataType{column.Type}}
	}
	return newStruct(c.M, items, rest)
}

func (t *structType) declared() job.Declared {
	items, rest := t.m.Items(t.fields)
	d := job.Declared{Unknown: rest}
	for _, item := range items {
		field, ok := item.(*structField)
		switch {
		case !ok:
			d.Unknown = t.m.Why(item, ir.Pos{})
		case !field.name.Known():
			d.Unknown = field.name.Hole()
		default:
			column := schema.Column{Name: field.name.S}
			if nested, ok := field.kind.(*structType); ok && nested != t {
				column.Type = nested.dataType()
			} else if plain, ok := field.kind.(*dataType); ok {
				column.Type = plain.Type
			}
			d.Columns, d.Names = append(d.Columns, column), append(d.Names, field.name)
		}
	}
	return d
}

func (t *structType) isOpen() bool { return t.listed != nil }

func (t *structType) names() *eval.List {
	d := cmp.Or(t.listed, t).declared()
	names := make([]eval.Value, len(d.Names))
	for i, name := range d.Names {
		names[i] = name
	}
	return t.m.NewList(ir.Sequence, names, d.Unknown)
}

func (t *structType) dataType() schema.Type {
	if t.m.Spend(1, ir.Pos{}) && !t.opening {
		t.opening = true
		defer func() { t.opening = false }()
		if d := t.declared(); d.Unknown == nil {
			return schema.StructOf(d.Columns)
		}
	}
	return schema.Type{}
}

// sparkBeans are Spark's own classes that Java makes frames of.
var sparkBeans = map[string][]schema.Column{"LabeledPoint": ColumnsOf("features vector", "label double")}

// SchemaOf reads a schema from a struct, a DDL string, a class or a list of names.
func SchemaOf(c *eval.Call, v eval.Value) job.Declared {
	switch v := v.(type) {
	case *structType:
		return v.declared()
	case *eval.Class:
		return classType(c, v, 0).declared()
	case *encoder:
		if v.fields != nil {
			return v.fields.declared()
		}
	case eval.Str:
		return parseSchema(c, v)
	case *eval.Ref:
		if columns, ok := sparkBeans[v.Name()]; ok {
			return job.Declared{Columns: columns}
		}
	case *eval.List:
		var d job.Declared
		for _, item := range Flatten(c, v) {
			if name, ok := eval.KnownString(item); ok {
				d.Columns, d.Names = append(d.Columns, schema.Column{Name: name}), append(d.Names, item.(eval.Str))
			} else {
				d.Unknown = c.M.Why(item, c.Whole)
			}
		}
		return d
	}
	return job.Declared{Unknown: c.M.Why(v, c.Whole)}
}

func parseSchema(c *eval.Call, text eval.Str) job.Declared {
	if !text.Known() {
		return job.Declared{Unknown: text.Hole()}
	}
	columns, err := sql.ParseSchema(text.S)
	if err != nil {
		return job.Declared{Unknown: c.Unknown("the schema cannot be parsed: " + err.Error())}
	}
	d, from := job.Declared{Columns: columns}, 0
	for _, column := range columns {
		name := eval.Plain(column.Name)
		if at := indexWord(text.S, column.Name, from); at >= 0 {
			from = at + len(column.Name)
			name = text.Slice(at, from)
		}
		d.Names = append(d.Names, name)
	}
	return d
}

// indexWord finds a field's name in a DDL string: at the start or after a comma.
func indexWord(text, word string, from int) int {
	for word != "" {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		before := strings.TrimRight(text[:from+at], " \t\r\n`")
		if before == "" || strings.HasSuffix(before, ",") {
			return from + at
		}
		from += at + 1
	}
	return -1
}

// Invoke implements eval.Native. What a struct does not have itself, its list of fields does.
func (t *structType) Invoke(c *eval.Call) (eval.Value, bool) {
	if do := structMethods[c.Name]; do != nil && (!c.Operator || c.Args[0] == eval.Value(t)) {
		v := do(t, c)
		return v, v != nil
	}
	if c.Operator || job.InPython(c) {
		return nil, false
	}
	forwarded := *c
	return c.M.Invoke(t.fields, &forwarded), true
}

var structMethods = Methods[*structType]{}

func init() {
	t := structMethods
	t.On("add", (*structType).add)
	t.On("apply []", (*structType).field)
	t.On("asNullable toNullable", Itself)
	t.On("printTreeString", nothing)
	t.On("json prettyJson treeString simpleString catalogString toString jsonValue toDDL sql", func(t *structType, c *eval.Call) eval.Value {
		if t.of == nil {
			return DataValue(c)
		}
		return t.of.Run.Render(c.M.Describing(DataValue(c), t), t.of.Frame)
	})
	t.On("typeName", func(*structType, *eval.Call) eval.Value { return eval.Plain("struct") })
	t.Property("fields", func(t *structType, _ *eval.Call) eval.Value { return t.fields })
	t.Property("names fieldNames", func(t *structType, _ *eval.Call) eval.Value { return t.names() })
	t.On("getFieldIndex", func(t *structType, c *eval.Call) eval.Value {
		return c.M.Branch(c.M.Operate("in", c.Whole, OrNone(c.Arg(0)), t.names()), c.Whole,
			func() eval.Value {
				return c.M.NewList(ir.Option, []eval.Value{c.Invoke(t, "fieldIndex", c.Args...)}, nil)
			},
			func() eval.Value { return c.M.NewList(ir.Option, nil, nil) })
	})
	t.On("fieldIndex", func(t *structType, c *eval.Call) eval.Value {
		if name, ok := eval.KnownString(c.Arg(0)); ok {
			d := t.declared()
			if at := slices.IndexFunc(d.Names, func(s eval.Str) bool { return s.S == name }); at >= 0 && d.Unknown != nil {
				return c.Unknown(d.Unknown.Reason)
			} else if at >= 0 {
				return eval.Int(at)
			}
		}
		return t.field(c)
	})
}

func (t *structType) add(c *eval.Call) eval.Value {
	field := c.Arg(0, "field")
	if _, ok := field.(*structField); !ok && len(c.Args)+len(c.Named) > 1 {
		field = newField(c, nil, nil)
	}
	if !job.InPython(c) {
		items, rest := c.M.Items(t.fields)
		t = newStruct(c.M, items, rest)
	}
	c.M.Append(t.fields, field)
	return t
}

// field is schema("x"), which raises an error unless the name is there in that very case.
func (t *structType) field(c *eval.Call) eval.Value {
	key := c.Arg(len(c.Args) - 1)
	name, ok := eval.KnownString(key)
	if !ok {
		return c.M.Index(t.fields, key, c.Whole)
	}
	items, rest := c.M.Items(t.fields)
	for _, item := range items {
		if field, ok := item.(*structField); ok && field.name.S == name {
			return field
		}
	}
	if rest == nil || rest.Lacks(key) {
		return c.M.Throw(c.Whole, c.Whole.Brief()+", which is not there")
	}
	return &structField{key.(eval.Str), &dataType{}}
}
