package sql

import (
	"fmt"
	"strconv"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

var sparkTypes = map[string]schema.Kind{
	"boolean": schema.Boolean, "tinyint": schema.Byte, "byte": schema.Byte, "smallint": schema.Short, "short": schema.Short,
	"int": schema.Int, "integer": schema.Int, "bigint": schema.Long, "long": schema.Long,
	"float": schema.Float, "real": schema.Float, "double": schema.Double,
	"decimal": schema.Decimal, "dec": schema.Decimal, "numeric": schema.Decimal,
	"string": schema.String, "varchar": schema.String, "char": schema.String, "character": schema.String,
	"binary": schema.Binary, "date": schema.Date, "time": schema.Unknown, "timestamp": schema.Timestamp,
	"timestamp_ltz": schema.Timestamp, "timestamp_ntz": schema.TimestampNTZ, "interval": schema.Interval,
	"void": schema.Null, "variant": schema.Variant, "vector": schema.Vector,
	"array": schema.Array, "map": schema.Map, "struct": schema.Struct,
}

// foreignTypes are other databases' types, as Spark's JDBC reader sees them.
var foreignTypes = func() map[string]schema.Kind {
	kinds := map[string]schema.Kind{}
	for kind, names := range map[schema.Kind]string{
		schema.Boolean:   "bool bit",
		schema.Short:     "int2 smallserial",
		schema.Int:       "int4 mediumint serial year signed unsigned",
		schema.Long:      "int8 int64 bigserial",
		schema.Float:     "float4 binary_float",
		schema.Double:    "float8 float64 binary_double",
		schema.Decimal:   "number money smallmoney",
		schema.Binary:    "blob tinyblob mediumblob longblob bytea varbinary raw image bytes",
		schema.Timestamp: "datetime datetime2 smalldatetime timestamptz datetimeoffset",
		schema.String: `text tinytext mediumtext longtext ntext clob nclob nchar nvarchar varchar2 nvarchar2 citext uuid
			uniqueidentifier enum set json jsonb xml inet`,
	} {
		for name := range words.Of(names) {
			kinds[name] = kind
		}
	}
	return kinds
}()

// ParseType reads a type's name, such as "int" or "array<decimal(10,2)>".
func ParseType(text string) (schema.Type, error) {
	p := newParser(Text{Value: text})
	typ := p.dataType(true)
	if p.expectEnd(); p.err != nil {
		return schema.Type{}, fmt.Errorf("%q is not a type: %w", text, p.err)
	}
	return typ, nil
}

// ParseSchema reads a DDL string, "a INT, b STRING", or a struct type.
func ParseSchema(text string) ([]schema.Column, error) {
	p := newParser(Text{Value: text})
	var columns []schema.Column
	if p.sees("struct", "<") || p.sees("struct", "<>") {
		columns = p.dataType(true).Fields
	} else {
		columns = list(p, func() schema.Column { return p.field(true) })
	}
	if p.expectEnd(); p.err != nil {
		return nil, fmt.Errorf("not a schema: %w", p.err)
	}
	return columns, nil
}

// field parses "name type" with the clauses that Spark allows after it.
func (p *parser) field(strict bool) schema.Column {
	if p.peek().kind == holeToken && strict {
		p.expected("a name")
	}
	column := schema.Column{Name: p.nameText()}
	if t := p.peek(); t.kind == paramToken && p.raw(t)[0] == ':' {
		// In "a :int" the lexer has taken the colon for a parameter's.
		p.tokens[p.at] = token{kind: wordToken, key: lowerASCII(p.raw(t)[1:]), start: t.start + 1, end: t.end}
	}
	p.accept(":")
	column.Type = p.dataType(strict)
	for {
		if p.accept("comment") {
			p.stringValue()
		} else if !p.accept("not", "null") && !p.accept("null") {
			return column
		}
	}
}

// dataType parses a type. Unless strict, a name that it does not know gives
// the unknown type, since databases let their users define more.
func (p *parser) dataType(strict bool) schema.Type {
	p.descend()
	defer p.ascend()
	word := p.key()
	if t := p.peek(); t.kind == quotedToken && !strict {
		word = lowerASCII(p.nameOf(t).Text) // SQL Server writes [int].
	}
	kind, known := sparkTypes[word]
	if !known {
		kind, known = foreignTypes[word]
	}
	if !isName(p.peek()) || strict && !known {
		p.expected("a type")
	}
	for p.next(); p.accept("."); {
		p.next()
	}
	typ := schema.Of(kind)
	switch {
	case kind == schema.Struct && p.accept("<>"):
	case p.sees("<") && (kind == schema.Array || kind == schema.Map || kind == schema.Struct):
		typ = p.typeArguments(kind, strict)
	case kind == schema.Decimal:
		typ = p.decimalType()
	case kind == schema.Interval:
		p.intervalUnits()
	}
	return p.typeSuffixes(typ)
}

func (p *parser) typeArguments(kind schema.Kind, strict bool) (typ schema.Type) {
	p.expect("<")
	switch kind {
	case schema.Array:
		typ = schema.ArrayOf(p.dataType(strict))
	case schema.Map:
		key := p.dataType(strict)
		p.expect(",")
		typ = schema.MapOf(key, p.dataType(strict))
	default:
		typ = schema.StructOf(list(p, func() schema.Column { return p.field(strict) }))
	}
	p.expect(">")
	return typ
}

func (p *parser) decimalType() schema.Type {
	typ := schema.Type{Kind: schema.Decimal, Precision: 10}
	if !p.sees("(") {
		return typ
	}
	for i, t := range enclosed(p, p.next) {
		if n, err := strconv.Atoi(p.raw(t)); err == nil && i == 0 {
			typ.Precision = n
		} else if err == nil {
			typ.Scale = n
		}
	}
	return typ
}

func (p *parser) typeSuffixes(typ schema.Type) schema.Type {
	for range maxDepth {
		switch {
		case p.sees("("):
			p.skip()
		case p.accept("[", "]"):
			typ = schema.ArrayOf(typ)
		case p.accept("collate"):
			p.next()
		case p.acceptAny("precision", "varying", "unsigned", "zerofill"),
			p.accept("with", "time", "zone"), p.accept("with", "local", "time", "zone"), p.accept("without", "time", "zone"):
		default:
			return typ
		}
	}
	return typ
}

var timeUnits = words.Of(`year years quarter month months week weeks day days dayofyear hour hours minute minutes second seconds
	millisecond milliseconds microsecond microseconds nanosecond nanoseconds`)

// intervalUnits takes DAY or DAY TO SECOND, if it is there.
func (p *parser) intervalUnits() bool {
	if !timeUnits[p.key()] {
		return false
	}
	if p.next(); p.accept("to") {
		p.next()
	}
	return true
}
