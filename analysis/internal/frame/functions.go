package frame

import (
	"strings"

	"faultline/analysis/schema"
)

// entry is a function's row in the tables of functions_*.go. What it accepts is in signatures.txt.
type entry[Result any] struct {
	// result gives its type, or a generator's columns.
	result Result
	traits traits
}

// traits is a set of the bits below.
type traits uint8

// In the DataFrame API, a string in the first place of a function names a column, and one
// in a later place is a constant. The first three say where that is not so.
const (
	// allColumns: a string names a column in every place.
	allColumns traits = 1 << iota
	// allColumnsInPython: likewise, but on the JVM the later places take only a Column or a constant.
	allColumnsInPython
	// laterColumns: the first place is a constant, and the others name columns.
	laterColumns
	// plainName: the result is surely named name(arguments). Others may show a default argument.
	plainName
)

// NamesColumn reports whether a string in some place, from 0, of a function of the DataFrame API names a column.
func NamesColumn(name string, place int, inPython bool) bool {
	var has traits
	if fn := functions[strings.ToLower(name)]; fn != nil {
		has = fn.traits
	}
	return has&allColumns != 0 || inPython && has&allColumnsInPython != 0 || (place > 0) == (has&laterColumns != 0)
}

var (
	toBoolean   = gives(schema.Boolean)
	toInt       = gives(schema.Int)
	toLong      = gives(schema.Long)
	toDouble    = gives(schema.Double)
	toString    = gives(schema.String)
	toBinary    = gives(schema.Binary)
	toDate      = gives(schema.Date)
	toTimestamp = gives(schema.Timestamp)
	toUnknown   = gives(schema.Unknown)
	toTextMap   = always(schema.MapOf(schema.Of(schema.String), schema.Of(schema.String)))
	timeWindow  = always(schema.StructOf([]schema.Column{
		{Name: "start", Type: schema.Of(schema.Timestamp)}, {Name: "end", Type: schema.Of(schema.Timestamp)},
	}))
)

var functions = map[string]*function{}

// The index is filled here because the rules evaluate expressions, which in turn look functions up.
func init() {
	for _, table := range []map[string]entry[resultRule]{
		operatorFunctions, mathFunctions, textFunctions, timeFunctions, collectionFunctions, untypedFunctions,
	} {
		for name, row := range table {
			functions[name] = &function{result: row.result, traits: row.traits}
		}
	}
	for name, row := range aggregateFunctions {
		functions[name] = &function{result: row.result, traits: row.traits, aggregate: true}
	}
	for name, row := range generatorFunctions {
		functions[name] = &function{generate: row.result, traits: row.traits}
	}
	loadSignatures()
}
