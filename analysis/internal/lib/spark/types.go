package spark

import (
	"cmp"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
)

// typeClasses gives the kind of each of Spark's type classes that has no parts.
var typeClasses = map[string]schema.Kind{
	"NullType": schema.Null, "BooleanType": schema.Boolean, "ByteType": schema.Byte, "ShortType": schema.Short, "IntegerType": schema.Int,
	"LongType": schema.Long, "FloatType": schema.Float, "DoubleType": schema.Double, "StringType": schema.String, "BinaryType": schema.Binary,
	"DateType": schema.Date, "TimestampType": schema.Timestamp, "TimestampNTZType": schema.TimestampNTZ, "VariantType": schema.Variant,
	"VectorUDT": schema.Vector,
}

// dataType is a type other than a struct.
type dataType struct{ schema.Type }

// TypeName is the name of the type's class in Spark.
func (t *dataType) TypeName() string {
	for class, kind := range typeClasses {
		if kind == t.Kind {
			return class
		}
	}
	return strings.ToUpper(string(t.Kind)[:min(1, len(t.Kind))]) + string(t.Kind)[min(1, len(t.Kind)):] + "Type"
}

// InstanceOf implements eval.Typed.
func (t *dataType) InstanceOf(class string) bool {
	switch class {
	case "NumericType":
		return t.Numeric()
	case "IntegralType":
		return IsWhole(t.Kind)
	case "FractionalType":
		return t.Numeric() && !IsWhole(t.Kind)
	case "AtomicType":
		return t.Elem == nil && t.Kind != schema.Vector
	}
	return class == "DataType" || class == t.TypeName()
}

// Equal implements eval.Comparable.
func (t *dataType) Equal(other eval.Value) (equal, known bool) {
	that, ok := other.(*dataType)
	return ok && t.Type.Equal(that.Type), true
}

// Parts implements eval.Unpacker, for `case ArrayType(element, _)`.
func (t *dataType) Parts(m *eval.Machine) []eval.Value {
	c, nullable := &eval.Call{M: m}, &eval.Unknown{Reason: "nulls are not tracked"}
	switch t.Kind {
	case schema.Array:
		return []eval.Value{typeValue(c, t.Element()), nullable}
	case schema.Map:
		return []eval.Value{typeValue(c, *cmp.Or(t.Key, &schema.Type{})), typeValue(c, t.Element()), nullable}
	}
	return nil
}

// Invoke implements eval.Native.
func (t *dataType) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "apply", "asNullable":
		return t, true
	case "simpleString", "catalogString":
		return eval.Plain(t.String()), true
	case "sql":
		return eval.Plain(strings.ToUpper(t.String())), true
	case "typeName", "jsonValue":
		return eval.Plain(strings.ToLower(strings.TrimSuffix(t.TypeName(), "Type"))), true
	case "toString", "__str__":
		if job.InPython(c) {
			return eval.Plain(t.TypeName() + "()"), true
		}
		return eval.Plain(t.TypeName()), true
	case "elementType", "valueType":
		return typeValue(c, t.Element()), true
	case "equals", "sameType":
		return c.M.Operate("==", c.Whole, t, c.Arg(0)), len(c.Args) == 1
	}
	return nil, false
}

// typeValue is a type as a program sees it.
func typeValue(c *eval.Call, t schema.Type) eval.Value {
	switch t.Kind {
	case schema.Unknown:
		return c.Unknown("the column's type is not known")
	case schema.Struct:
		return structFrom(c, t.Fields, nil, eval.Carried)
	}
	return &dataType{t}
}

// typeOf reads a type from a type object or from its name.
func typeOf(c *eval.Call, v eval.Value) schema.Type {
	switch v := c.M.Decide(v).(type) {
	case *dataType:
		return v.Type
	case *structType:
		return v.dataType()
	case eval.Str:
		if t, err := sql.ParseType(v.S); err == nil {
			return t
		}
		if columns, err := sql.ParseSchema(v.S); err == nil {
			return schema.StructOf(columns)
		}
	}
	return schema.Type{}
}

// newType handles the classes of org.apache.spark.sql.types, and DataTypes. It
// returns nil for any other name.
func newType(c *eval.Call, class string) eval.Value {
	if kind, ok := typeClasses[class]; ok {
		// Python names the class for isinstance, and calls it for the type.
		if c.Bare && job.InPython(c) {
			return nil
		}
		return &dataType{schema.Of(kind)}
	}
	if class == "VectorType" {
		return &dataType{schema.Of(schema.Vector)}
	}
	if c.Bare {
		return nil
	}
	switch strings.TrimPrefix(class, "create") {
	case "DecimalType":
		precision, _ := c.Arg(0, "precision").(eval.Int)
		scale, _ := c.Arg(1, "scale").(eval.Int)
		if precision == 0 {
			precision = 10
		}
		return &dataType{schema.Type{Kind: schema.Decimal, Precision: int(precision), Scale: int(scale)}}
	case "VarcharType", "CharType":
		return &dataType{schema.Of(schema.String)}
	case "ArrayType":
		return &dataType{schema.ArrayOf(typeOf(c, c.Arg(0, "elementType")))}
	case "MapType":
		return &dataType{schema.MapOf(typeOf(c, c.Arg(0, "keyType")), typeOf(c, c.Arg(1, "valueType")))}
	case "StructField":
		return newField(c, nil, nil)
	case "StructType":
		if fields := c.Arg(0, "fields"); fields != nil && fields != (eval.Null{}) {
			items, rest := c.M.Iterate(fields, c.Whole)
			return newStruct(c.M, items, rest)
		}
		return newStruct(c.M, nil, nil)
	case "fromJson":
		given := c.Arg(0, "json")
		if text, ok := eval.KnownString(given); ok {
			if root, err := config.JSON.Parse("the text", text); err == nil {
				given = root.Value(c.M)
			}
		}
		return typeFromJSON(c, given, 0)
	case "fromDDL", "_parse_datatype_string":
		return typeValue(c, typeOf(c, c.Arg(0)))
	}
	return nil
}

// typeFromJSON reads a type from Spark's JSON for it, once parsed, or returns nil.
func typeFromJSON(c *eval.Call, v eval.Value, depth int) eval.Value {
	object, ok := v.(*eval.Map)
	if _, named := v.(eval.Str); named && depth > 0 {
		return &dataType{typeOf(c, v)}
	} else if !ok || depth > maxTypeDepth {
		return nil
	}
	part := func(of *eval.Map, key string) eval.Value {
		return typeFromJSON(c, c.M.Lookup(of, eval.Plain(key)), depth+1)
	}
	switch kind, _ := eval.KnownString(c.M.Lookup(object, eval.Plain("type"))); kind {
	case "array":
		return &dataType{schema.ArrayOf(typeOf(c, part(object, "elementType")))}
	case "map":
		return &dataType{schema.MapOf(typeOf(c, part(object, "keyType")), typeOf(c, part(object, "valueType")))}
	}
	items, rest := c.M.Iterate(OrNone(c.M.Lookup(object, eval.Plain("fields"))), c.Whole)
	fields := make([]*structField, len(items))
	for i, item := range items {
		field, ok := item.(*eval.Map)
		if !ok {
			return nil
		}
		fields[i] = &structField{c.M.Text(OrNone(c.M.Lookup(field, eval.Plain("name"))), c.Whole), cmp.Or(part(field, "type"), eval.Value(&dataType{}))}
	}
	return structOf(c, fields, rest)
}

// IsWhole reports whether a kind holds whole numbers.
func IsWhole(kind schema.Kind) bool {
	return kind == schema.Byte || kind == schema.Short || kind == schema.Int || kind == schema.Long
}

// IsFloating reports whether a kind is float or double.
func IsFloating(kind schema.Kind) bool { return kind == schema.Float || kind == schema.Double }

// maxTypeDepth bounds types within types.
const maxTypeDepth = 16
