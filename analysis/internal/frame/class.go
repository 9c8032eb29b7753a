package frame

import (
	"slices"

	"faultline/analysis/schema"
)

// class is the set of types that a function accepts for one argument, and its name in a message.
type class struct {
	name  string
	holds func(t schema.Type, settings Settings) bool
}

// The classes allow for Spark's implicit casts: a string passes for a number, and
// fails only when a value does not parse. Those named "only" take no cast.
var (
	anything     = &class{}
	number       = &class{"a number", func(t schema.Type, _ Settings) bool { return countable(t) }}
	numberOrTime = &class{"a number", func(t schema.Type, _ Settings) bool { return countable(t) || t.Kind == schema.Timestamp }}
	wholeOrText  = &class{"a whole number", func(t schema.Type, settings Settings) bool { return integral(t) || parsed(t, settings) }}
	intOrText    = &class{"an int", func(t schema.Type, settings Settings) bool {
		return integral(t) && t.Kind != schema.Long || parsed(t, settings)
	}}
	exactNumber = &class{"a whole number or a decimal", func(t schema.Type, settings Settings) bool {
		return integral(t) || t.Kind == schema.Decimal || t.Kind == schema.Interval || parsed(t, settings)
	}}
	numberOrDate   = &class{"a number or a date", func(t schema.Type, _ Settings) bool { return countable(t) || temporal(t) }}
	scalar         = &class{"a string", func(t schema.Type, _ Settings) bool { return !nested(t) }}
	scalarOrArray  = &class{"a string or an array", func(t schema.Type, _ Settings) bool { return !nested(t) || t.Kind == schema.Array }}
	onlyString     = &class{"a string", isOneOf(schema.String)}
	onlyWhole      = &class{"a whole number", func(t schema.Type, _ Settings) bool { return integral(t) }}
	wholeOrBoolean = &class{"a whole number or a boolean", func(t schema.Type, _ Settings) bool { return integral(t) || t.Kind == schema.Boolean }}
	onlyInt        = &class{"an int", isOneOf(schema.Int)}
	onlyNumber     = &class{"a number", func(t schema.Type, _ Settings) bool { return t.Numeric() }}
	onlyTimestamp  = &class{"a timestamp", isOneOf(schema.Timestamp)}
	onlyDate       = &class{"a date", isOneOf(schema.Date)}
	wholeOrTime    = &class{"a whole number or a time", func(t schema.Type, _ Settings) bool { return integral(t) || temporal(t) || t.Kind == schema.Interval }}
	arrays         = &class{"an array of arrays", arrayHolding(schema.Array)}
	structs        = &class{"an array of structs", arrayHolding(schema.Struct)}
	stringOrBytes  = &class{"a string or bytes", isOneOf(schema.String, schema.Binary)}
	dateLike       = &class{"a date or a timestamp", isOneOf(schema.Date, schema.Timestamp, schema.TimestampNTZ, schema.String, schema.Interval)}
	boolean        = &class{"a boolean", func(t schema.Type, settings Settings) bool {
		return t.Kind == schema.Boolean || parsed(t, settings)
	}}
	onlyBoolean = &class{"a boolean", isOneOf(schema.Boolean)}
	anArray     = &class{"an array", isOneOf(schema.Array)}
	aMap        = &class{"a map", isOneOf(schema.Map)}
	collection  = &class{"an array or a map", isOneOf(schema.Array, schema.Map)}
	structure   = &class{"a struct", isOneOf(schema.Struct)}
	nestedType  = &class{"a struct, an array or a map", func(t schema.Type, _ Settings) bool { return nested(t) }}
	noMap       = &class{"anything but a map", func(t schema.Type, _ Settings) bool { return t.Kind != schema.Map }}
)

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

func (c *class) accepts(t schema.Type, settings Settings) bool {
	return vague(t) || c.holds == nil || c.holds(t, settings)
}
