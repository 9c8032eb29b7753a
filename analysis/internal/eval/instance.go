package eval

import (
	"strings"

	"faultline/analysis/internal/ir"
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
	class = simpleName(class)
	if class == "Object" || class == "Any" || class == "AnyRef" || class == "object" {
		return true, true
	}
	switch v := m.Decide(v).(type) {
	case *Unknown:
		return true, simpleName(v.Type.Name) == class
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
