package eval

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// families lists, for the evaluator's own values, the names that languages
// have for their classes.
var families = map[string]string{
	"String":   "String str CharSequence unicode basestring char Char Character",
	"Int":      "Int int Integer Long long Short short Byte byte",
	"Double":   "Double double Float float",
	"Boolean":  "Boolean boolean bool",
	"List":     "List list Array ArrayList LinkedList Seq IndexedSeq Vector Buffer ArrayBuffer ListBuffer Collection Iterable Stream Sequence ::",
	"Tuple":    "Tuple tuple Tuple2 Tuple3 Tuple4",
	"Set":      "Set set HashSet LinkedHashSet TreeSet frozenset",
	"Option":   "Option Optional Some",
	"Map":      "Map dict HashMap LinkedHashMap TreeMap Dict",
	"Function": "Function Callable Function1 Supplier Consumer Predicate Runnable BiFunction UnaryOperator",
}

var familyOf = func() map[string]string {
	of := map[string]string{}
	for family, names := range families {
		for _, name := range strings.Fields(names) {
			of[name] = family
		}
	}
	return of
}()

// InstanceOf reports whether v is of the named class, and whether that is known.
func (m *Machine) InstanceOf(v Value, class string) (is, known bool) {
	class = words.Last(class)
	if class == "Object" || class == "Any" || class == "AnyRef" || class == "object" {
		return true, true
	}
	switch v := m.Decide(v).(type) {
	case *Unknown:
		return true, words.Last(v.Type.Name) == class
	case *Ref, *Choice:
		return false, false
	case *Object:
		return m.Extends(v.Class, class), true
	case Typed:
		return v.InstanceOf(class), true
	case Native:
		return v.TypeName() == class, v.TypeName() == class || familyOf[class] != ""
	case *List:
		if class == "Some" {
			items, rest := m.Items(v)
			return v.Kind == ir.Option && len(items) > 0, rest == nil
		}
		if v.Kind == ir.Set && (class == "Collection" || class == "Iterable") {
			return true, true
		}
	}
	return familyOf[class] == v.TypeName(), true
}

// Fields returns a new map of an object's fields, in the order in which they were set.
func (m *Machine) Fields(object *Object) *Map {
	fields := m.NewMap(nil)
	for _, field := range object.fields.vars.all {
		if v := m.Get(field.cell); v != nil {
			m.Put(fields, Plain(field.name), v)
		}
	}
	return fields
}

// Twin makes another object of the same class, whose fields are what duplicate
// makes of the original's. No constructor runs.
func (m *Machine) Twin(object *Object, duplicate func(Value) Value) *Object {
	twin := &Object{Class: object.Class, made: object.made, At: object.At, fields: m.newScope(nil), bodies: object.bodies}
	for _, field := range object.fields.vars.all {
		if v := m.Get(field.cell); v != nil {
			m.declare(twin.fields, field.name, duplicate(v))
		}
	}
	return twin
}

// RecordValues lists the values of a record's parameters.
func (m *Machine) RecordValues(object *Object) []Value {
	values := make([]Value, len(object.Class.Decl.Params))
	for i, param := range object.Class.Decl.Params {
		values[i] = orNull(m.Field(object, param.Name))
	}
	return values
}
