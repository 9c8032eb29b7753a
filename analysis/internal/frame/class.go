package frame

import (
	"slices"

	"faultline/analysis/schema"
)

// class is the set of types that a function accepts for one argument. A
// signature spells it as a letter; any other, such as *, accepts all.
type class byte

const (
	number    class = 'n'
	boolean   class = 'b'
	structure class = 'r'
)

// classes allow for Spark's implicit casts: a string passes for a number, and
// fails only when a value does not parse.
var classes = map[class]struct {
	name  string
	holds func(t schema.Type, settings Settings) bool
}{
	number: {"a number", func(t schema.Type, _ Settings) bool { return countable(t) }},
	'q':    {"a number", func(t schema.Type, _ Settings) bool { return countable(t) || t.Kind == schema.Timestamp }},
	'w':    {"a whole number", func(t schema.Type, settings Settings) bool { return integral(t) || parsed(t, settings) }},
	'i': {"an int", func(t schema.Type, settings Settings) bool {
		return integral(t) && t.Kind != schema.Long || parsed(t, settings)
	}},
	'v': {"a whole number or a decimal", func(t schema.Type, settings Settings) bool {
		return integral(t) || t.Kind == schema.Decimal || t.Kind == schema.Interval || parsed(t, settings)
	}},
	'p': {"a number or a date", func(t schema.Type, _ Settings) bool { return countable(t) || temporal(t) }},
	's': {"a string", func(t schema.Type, _ Settings) bool { return !nested(t) }},
	'x': {"a string or an array", func(t schema.Type, _ Settings) bool { return !nested(t) || t.Kind == schema.Array }},
	'z': {"a string", isOneOf(schema.String)},
	'k': {"a whole number", func(t schema.Type, _ Settings) bool { return integral(t) }},
	'K': {"a whole number or a boolean", func(t schema.Type, _ Settings) bool { return integral(t) || t.Kind == schema.Boolean }},
	'I': {"an int", isOneOf(schema.Int)},
	'u': {"a number", func(t schema.Type, _ Settings) bool { return t.Numeric() }},
	'T': {"a timestamp", isOneOf(schema.Timestamp)},
	'D': {"a date", isOneOf(schema.Date)},
	'S': {"a whole number or a time", func(t schema.Type, _ Settings) bool { return integral(t) || temporal(t) || t.Kind == schema.Interval }},
	'A': {"an array of arrays", arrayHolding(schema.Array)},
	'R': {"an array of structs", arrayHolding(schema.Struct)},
	'y': {"a string or bytes", isOneOf(schema.String, schema.Binary)},
	'd': {"a date or a timestamp", isOneOf(schema.Date, schema.Timestamp, schema.TimestampNTZ, schema.String, schema.Interval)},
	boolean: {"a boolean", func(t schema.Type, settings Settings) bool {
		return t.Kind == schema.Boolean || parsed(t, settings)
	}},
	't':       {"a boolean", isOneOf(schema.Boolean)},
	'a':       {"an array", isOneOf(schema.Array)},
	'm':       {"a map", isOneOf(schema.Map)},
	'c':       {"an array or a map", isOneOf(schema.Array, schema.Map)},
	structure: {"a struct", isOneOf(schema.Struct)},
	'j':       {"a struct, an array or a map", func(t schema.Type, _ Settings) bool { return nested(t) }},
	'o':       {"anything but a map", func(t schema.Type, _ Settings) bool { return t.Kind != schema.Map }},
}

// parsed reports whether the type is a string that ANSI mode would parse.
func parsed(t schema.Type, settings Settings) bool { return t.Kind == schema.String && settings.ANSI }

func countable(t schema.Type) bool {
	return t.Numeric() || t.Kind == schema.String || t.Kind == schema.Interval
}

func arrayHolding(kind schema.Kind) func(schema.Type, Settings) bool {
	return func(t schema.Type, _ Settings) bool {
		return t.Kind == schema.Array && (vague(t.Element()) || t.Element().Kind == kind)
	}
}

func isOneOf(kinds ...schema.Kind) func(schema.Type, Settings) bool {
	return func(t schema.Type, _ Settings) bool { return slices.Contains(kinds, t.Kind) }
}

func (c class) accepts(t schema.Type, settings Settings) bool {
	holds := classes[c].holds
	return vague(t) || holds == nil || holds(t, settings)
}
