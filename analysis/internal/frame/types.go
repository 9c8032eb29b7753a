package frame

import (
	"slices"

	"faultline/analysis/schema"
)

// numericOrder lists the numbers from the narrowest to the widest.
var numericOrder = []schema.Kind{schema.Byte, schema.Short, schema.Int, schema.Long, schema.Decimal, schema.Float, schema.Double}

// vague reports whether a type fits anywhere.
func vague(t schema.Type) bool {
	return t.Kind == schema.Unknown || t.Kind == schema.Null || t.Kind == schema.Variant
}

func nested(t schema.Type) bool {
	return t.Kind == schema.Array || t.Kind == schema.Map || t.Kind == schema.Struct || t.Kind == schema.Vector
}

func holdsMap(t schema.Type) bool {
	return t.Kind == schema.Map || t.Elem != nil && holdsMap(*t.Elem) ||
		slices.ContainsFunc(t.Fields, func(field schema.Column) bool { return holdsMap(field.Type) })
}

func atomic(t schema.Type) bool { return !vague(t) && !nested(t) }

func temporal(t schema.Type) bool {
	return t.Kind == schema.Date || t.Kind == schema.Timestamp || t.Kind == schema.TimestampNTZ
}

// countable reports whether arithmetic takes the type. A string fails only when a value does not parse.
func countable(t schema.Type) bool {
	return t.Numeric() || t.Kind == schema.String || t.Kind == schema.Interval
}

func integral(t schema.Type) bool {
	return t.Kind == schema.Byte || t.Kind == schema.Short || t.Kind == schema.Int || t.Kind == schema.Long
}

// widen returns the type that holds values of both, as in a union or a CASE.
func widen(a, b schema.Type, settings Settings) (schema.Type, bool) {
	switch {
	case a.Kind == schema.Null:
		return b, true
	case b.Kind == schema.Null:
		return a, true
	case vague(a) || vague(b):
		return orPartial(schema.Type{}, []operand{{typ: a}, {typ: b}}), true
	case a.Numeric() && b.Numeric():
		return widenNumbers(a, b, settings), true
	case a.Kind == b.Kind:
		return widenNested(a, b, settings)
	case temporal(a) && temporal(b):
		return schema.Of(schema.Timestamp), true
	case a.Kind == schema.String:
		return widenText(b, settings)
	case b.Kind == schema.String:
		return widenText(a, settings)
	}
	return schema.Type{}, false
}

// widenText gives the common type of a string and another: under ANSI the
// string is parsed, and otherwise the other value is printed.
func widenText(other schema.Type, settings Settings) (schema.Type, bool) {
	switch {
	case nested(other):
		return schema.Type{}, false
	case !settings.ANSI:
		return schema.Of(schema.String), other.Kind != schema.Boolean && other.Kind != schema.Binary
	case integral(other):
		return schema.Of(schema.Long), true
	case other.Numeric():
		return schema.Of(schema.Double), true
	}
	return other, true
}

func widenNumbers(a, b schema.Type, settings Settings) schema.Type {
	if slices.Index(numericOrder, a.Kind) > slices.Index(numericOrder, b.Kind) {
		a, b = b, a
	}
	switch {
	case b.Kind == schema.Decimal:
		a = asDecimal(a)
		scale := max(a.Scale, b.Scale)
		return decimal(max(a.Precision-a.Scale, b.Precision-b.Scale)+scale, scale)
	case b.Kind == schema.Float && a.Kind != schema.Float && (settings.ANSI || a.Kind == schema.Decimal):
		return schema.Of(schema.Double)
	}
	return b
}

func widenNested(a, b schema.Type, settings Settings) (schema.Type, bool) {
	if a.Kind == schema.Array {
		elem, ok := widen(a.Element(), b.Element(), settings)
		return schema.ArrayOf(elem), ok
	}
	if a.Kind == schema.Map && a.Elem != nil && b.Elem != nil {
		key, keysFit := widen(keyType(a), keyType(b), settings)
		elem, ok := widen(a.Element(), b.Element(), settings)
		return schema.MapOf(key, elem), keysFit && ok
	}
	if a.Kind != schema.Struct || len(a.Fields) == 0 || len(b.Fields) == 0 {
		return a, true
	}
	if len(a.Fields) != len(b.Fields) {
		return schema.Type{}, false
	}
	fields := slices.Clone(a.Fields)
	for i := range fields {
		var ok bool
		if fields[i].Type, ok = widen(fields[i].Type, b.Fields[i].Type, settings); !ok {
			return schema.Type{}, false
		}
	}
	return schema.StructOf(fields), true
}

const maxPrecision = 38

// decimal bounds a decimal type as Spark does, giving up scale before digits.
func decimal(precision, scale int) schema.Type {
	const leastScale = 6
	if precision > maxPrecision {
		scale = max(maxPrecision-(precision-scale), min(scale, leastScale))
		precision = maxPrecision
	}
	return schema.Type{Kind: schema.Decimal, Precision: precision, Scale: scale}
}

var integerDigits = map[schema.Kind]int{schema.Byte: 3, schema.Short: 5, schema.Int: 10, schema.Long: 20}

func asDecimal(t schema.Type) schema.Type {
	if t.Kind == schema.Decimal {
		return t
	}
	return decimal(integerDigits[t.Kind], 0)
}

// canCompare reports whether = and < accept the two types.
func canCompare(a, b schema.Type, equality bool, settings Settings) bool {
	if a.Kind == schema.String && !nested(b) || b.Kind == schema.String && !nested(a) {
		return true
	}
	if equality && !settings.ANSI && (a.Kind == schema.Boolean && b.Numeric() || b.Kind == schema.Boolean && a.Numeric()) {
		return true
	}
	_, ok := widen(a, b, settings)
	return ok
}

// castable reports whether Spark's analysis lets a cast pass.
func castable(from, to schema.Type, ansi bool) bool {
	switch {
	case vague(from) || vague(to) || to.Kind == schema.String:
		return true
	case from.Kind == schema.Array && to.Kind == schema.Array:
		return castable(from.Element(), to.Element(), ansi)
	case len(from.Fields) > 0 && len(to.Fields) > 0:
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b schema.Column) bool { return castable(a.Type, b.Type, ansi) })
	case nested(from) || nested(to):
		return from.Kind == to.Kind
	case from.Kind == to.Kind || from.Kind == schema.String || from.Kind == schema.Interval || to.Kind == schema.Interval:
		return true
	case to.Kind == schema.Binary:
		return integral(from) && !ansi
	case from.Kind == schema.Binary:
		return false
	case from.Kind == schema.TimestampNTZ || to.Kind == schema.TimestampNTZ:
		return temporal(from) && temporal(to)
	case to.Kind == schema.Date:
		return temporal(from)
	case from.Kind == schema.Date:
		return temporal(to) || !ansi
	}
	return !ansi || temporal(from) == temporal(to) || from.Numeric() || to.Numeric()
}

// Converts reports whether a JVM function gets a value of one type for a parameter of another.
func Converts(from, to schema.Type) bool {
	either := func(kind schema.Kind) bool { return from.Kind == kind || to.Kind == kind }
	switch {
	case vague(from) || vague(to) || from.Kind == to.Kind:
		return true
	case nested(from) || nested(to):
		return false
	}
	return either(schema.String) || from.Numeric() && to.Numeric() || temporal(from) && temporal(to) || either(schema.Long) && either(schema.Timestamp)
}

// storable reports whether INSERT accepts a value of one type for a column of
// another. Spark never parses a string there.
func storable(from, to schema.Type) bool {
	switch {
	case vague(from) || vague(to):
		return true
	case to.Kind == schema.String:
		return !nested(from)
	case from.Kind == schema.Array && to.Kind == schema.Array:
		return storable(from.Element(), to.Element())
	case from.Kind == schema.Map && to.Kind == schema.Map:
		return storable(keyType(from), keyType(to)) && storable(from.Element(), to.Element())
	case len(from.Fields) > 0 && len(to.Fields) > 0:
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b schema.Column) bool { return storable(a.Type, b.Type) })
	}
	return from.Kind == to.Kind || from.Numeric() && to.Numeric() || temporal(from) && temporal(to)
}
