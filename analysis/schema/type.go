// Package schema describes columns, their types, and the changes between two
// lists of columns.
package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a Spark data type without its parameters, under Spark's own name.
type Kind string

// The kinds. Unknown is the zero value: it fits wherever a type is asked for.
const (
	Unknown      Kind = ""
	Null         Kind = "void"
	Boolean      Kind = "boolean"
	Byte         Kind = "tinyint"
	Short        Kind = "smallint"
	Int          Kind = "int"
	Long         Kind = "bigint"
	Float        Kind = "float"
	Double       Kind = "double"
	Decimal      Kind = "decimal"
	String       Kind = "string"
	Binary       Kind = "binary"
	Date         Kind = "date"
	Timestamp    Kind = "timestamp"
	TimestampNTZ Kind = "timestamp_ntz"
	Interval     Kind = "interval"
	Variant      Kind = "variant"
	Vector       Kind = "vector"
	Array        Kind = "array"
	Map          Kind = "map"
	Struct       Kind = "struct"
)

// Type is a Spark data type. The zero Type is unknown.
type Type struct {
	Kind Kind
	// Precision and Scale belong to a Decimal.
	Precision, Scale int
	// Elem is an Array's element or a Map's value, and Key a Map's key.
	Elem, Key *Type
	// Fields belong to a Struct.
	Fields []Column
}

// Column is a named, typed column, or a field of a struct.
type Column struct {
	Name string
	Type Type
}

// Of returns the type of a kind that has no parameters.
func Of(kind Kind) Type { return Type{Kind: kind} }

// ArrayOf returns the type of arrays of elem.
func ArrayOf(elem Type) Type { return Type{Kind: Array, Elem: &elem} }

// MapOf returns the type of maps from key to value.
func MapOf(key, value Type) Type { return Type{Kind: Map, Key: &key, Elem: &value} }

// StructOf returns the type of structs with these fields.
func StructOf(fields []Column) Type { return Type{Kind: Struct, Fields: fields} }

// Known reports whether anything is known of the type.
func (t Type) Known() bool { return t.Kind != Unknown }

// Numeric reports whether Spark counts the type as a number.
func (t Type) Numeric() bool {
	switch t.Kind {
	case Byte, Short, Int, Long, Float, Double, Decimal:
		return true
	}
	return false
}

// Element is the type of an array's elements or a map's values.
func (t Type) Element() Type { return orUnknown(t.Elem) }

// Equal reports whether two types are the same, nested fields included.
func (t Type) Equal(other Type) bool {
	switch {
	case t.Kind != other.Kind:
		return false
	case t.Kind == Array || t.Kind == Map:
		return t.Element().Equal(other.Element()) && orUnknown(t.Key).Equal(orUnknown(other.Key))
	}
	return t.Precision == other.Precision && t.Scale == other.Scale &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Column) bool {
			return a.Name == b.Name && a.Type.Equal(b.Type)
		})
}

// String spells the type as Spark's simpleString does, or "unknown".
func (t Type) String() string {
	switch t.Kind {
	case Unknown:
		return "unknown"
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case Array:
		return "array<" + t.Element().String() + ">"
	case Map:
		return "map<" + orUnknown(t.Key).String() + "," + t.Element().String() + ">"
	case Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = field.Name + ":" + field.Type.String()
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	}
	return string(t.Kind)
}

func orUnknown(t *Type) Type {
	if t == nil {
		return Type{}
	}
	return *t
}
