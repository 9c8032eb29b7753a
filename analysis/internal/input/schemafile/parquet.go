package schemafile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"faultline/analysis/schema"
)

// footer is the part of a Parquet file's metadata that describes its columns.
type footer struct {
	Schema   thrift.Slice[format.SchemaElement] `thrift:"2,required"`
	Metadata thrift.Slice[format.KeyValue]      `thrift:"5,optional"`
}

// sparkSchemaKey is where Spark keeps its own schema, which alone knows vectors.
const sparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata"

func readParquet(content *io.SectionReader) (*File, error) {
	meta, err := readFooter(content)
	if err != nil {
		return nil, err
	}
	file := &File{Format: Parquet, HasRows: true}
	for _, entry := range meta.Metadata {
		if entry.Key != sparkSchemaKey {
			continue
		}
		if own, err := parseStructJSON(entry.Value); err == nil {
			file.Columns = own.Columns
			return file, nil
		}
	}
	root, _, err := nest(meta.Schema, 0)
	if err != nil {
		return nil, err
	}
	file.Columns = root.columns()
	for _, child := range root.children {
		if illegal := child.illegalType(); illegal != "" {
			file.Illegal = append(file.Illegal, Illegal{child.Name, illegal})
			file.note("%q is %s, which Spark does not read", child.Name, illegal)
		}
	}
	file.noteUntyped()
	return file, nil
}

func readFooter(content *io.SectionReader) (*footer, error) {
	const maxFooter = 256 << 20
	var tail [8]byte
	if _, err := content.ReadAt(tail[:], content.Size()-8); err != nil || string(tail[4:]) != "PAR1" {
		return nil, errors.New("is truncated: it starts as Parquet, and has no footer")
	}
	length := int64(binary.LittleEndian.Uint32(tail[:4]))
	if length > min(maxFooter, content.Size()-12) {
		return nil, fmt.Errorf("is damaged: its Parquet footer claims %d bytes", length)
	}
	data := make([]byte, length)
	if _, err := content.ReadAt(data, content.Size()-8-length); err != nil {
		return nil, damaged(err)
	}
	var meta footer
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data, &meta); err != nil {
		return nil, fmt.Errorf("is damaged: its Parquet footer cannot be read (%w)", err)
	}
	return &meta, nil
}

// node is an element of a Parquet schema, with those inside it.
type node struct {
	*format.SchemaElement
	children []node
}

// nest makes a tree of elements that are listed depth first.
func nest(elements []format.SchemaElement, depth int) (n node, rest []format.SchemaElement, err error) {
	switch {
	case len(elements) == 0:
		return n, nil, errors.New("is damaged: its Parquet schema breaks off")
	case depth > 2*maxDepth:
		return n, nil, errTooDeep
	}
	n.SchemaElement, rest = &elements[0], elements[1:]
	for range n.NumChildren.V {
		var child node
		if child, rest, err = nest(rest, depth+1); err != nil {
			return n, nil, err
		}
		n.children = append(n.children, child)
	}
	return n, rest, nil
}

func (n node) columns() []schema.Column {
	columns := make([]schema.Column, len(n.children))
	for i, child := range n.children {
		columns[i] = schema.Column{Name: child.Name, Type: child.convert()}
		if child.RepetitionType.V == format.Repeated {
			columns[i].Type = schema.ArrayOf(columns[i].Type)
		}
	}
	return columns
}

// illegalType names the first type in a column that Spark refuses, or is empty.
func (n node) illegalType() (found string) {
	switch logical := n.LogicalType.Value.(type) {
	case *format.TimestampType:
		if _, nanos := logical.Unit.Value.(*format.NanoSeconds); nanos {
			return Nanoseconds
		}
	case *format.UUIDType:
		return "a UUID"
	case *format.TimeType:
		return "a time of day"
	}
	for _, child := range n.children {
		found = cmp.Or(found, child.illegalType())
	}
	return found
}

func (n node) is(converted deprecated.ConvertedType) bool {
	return n.ConvertedType.Valid && n.ConvertedType.V == converted
}

// convert follows Spark's ParquetToSparkSchemaConverter.
func (n node) convert() schema.Type {
	if n.Type.Valid && len(n.children) == 0 {
		return n.primitive()
	}
	if len(n.children) != 1 {
		return schema.StructOf(n.columns())
	}
	inner := n.children[0]
	_, isList := n.LogicalType.Value.(*format.ListType)
	_, isMap := n.LogicalType.Value.(*format.MapType)
	switch {
	case isList || n.is(deprecated.List):
		// Old writers left out the level between a list and its element.
		if len(inner.children) == 1 && inner.Name != "array" && inner.Name != n.Name+"_tuple" {
			return schema.ArrayOf(inner.columns()[0].Type)
		}
		return schema.ArrayOf(inner.convert())
	case (isMap || n.is(deprecated.Map) || n.is(deprecated.MapKeyValue)) && len(inner.children) == 2:
		return schema.MapOf(inner.children[0].convert(), inner.children[1].convert())
	}
	return schema.StructOf(n.columns())
}

var (
	physicalKinds = map[format.Type]schema.Kind{
		format.Boolean: schema.Boolean, format.Int32: schema.Int, format.Int64: schema.Long, format.Int96: schema.Timestamp,
		format.Float: schema.Float, format.Double: schema.Double, format.ByteArray: schema.Binary, format.FixedLenByteArray: schema.Binary,
	}
	convertedKinds = map[deprecated.ConvertedType]schema.Kind{
		deprecated.UTF8: schema.String, deprecated.Enum: schema.String, deprecated.Json: schema.String, deprecated.Date: schema.Date,
		deprecated.TimestampMillis: schema.Timestamp, deprecated.TimestampMicros: schema.Timestamp,
		deprecated.TimeMillis: schema.Unknown, deprecated.TimeMicros: schema.Unknown,
		deprecated.Int8: schema.Byte, deprecated.Int16: schema.Short,
		deprecated.Uint8: schema.Short, deprecated.Uint16: schema.Int, deprecated.Uint32: schema.Long,
	}
)

func (n node) primitive() schema.Type {
	switch logical := n.LogicalType.Value.(type) {
	case *format.StringType:
		return schema.Of(schema.String)
	case *format.DecimalType:
		return schema.Type{Kind: schema.Decimal, Precision: int(logical.Precision), Scale: int(logical.Scale)}
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return schema.Of(schema.Timestamp)
		}
		return schema.Of(schema.TimestampNTZ)
	}
	switch kind, converted := convertedKinds[n.ConvertedType.V]; {
	case n.is(deprecated.Decimal):
		return schema.Type{Kind: schema.Decimal, Precision: int(n.Precision.V), Scale: int(n.Scale.V)}
	case n.is(deprecated.Uint64):
		return schema.Type{Kind: schema.Decimal, Precision: wholeDigits[schema.Long]}
	case converted && n.ConvertedType.Valid:
		return schema.Of(kind)
	}
	return schema.Of(physicalKinds[n.Type.V])
}
