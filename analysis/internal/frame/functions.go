package frame

import (
	"strings"

	"faultline/analysis/schema"
)

// signature is a function's row in the tables of functions_*.go.
type signature[Result any] struct {
	// params holds a class for each argument; the last stands for all the rest.
	params []*class
	// result gives its type, or a generator's columns.
	result Result
	traits traits
}

func takes(params ...*class) []*class { return params }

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
	for _, table := range []map[string]signature[resultRule]{
		operatorSignatures, mathSignatures, textSignatures, timeSignatures, collectionSignatures, untypedSignatures,
	} {
		for name, row := range table {
			functions[name] = &function{params: row.params, result: row.result, traits: row.traits}
		}
	}
	for name, row := range aggregateSignatures {
		functions[name] = &function{params: row.params, result: row.result, traits: row.traits, aggregate: true}
	}
	for name, row := range generatorSignatures {
		functions[name] = &function{params: row.params, generate: row.result, traits: row.traits}
	}
}
