package schemafile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/hamba/avro/v2"

	"faultline/analysis/schema"
)

// readAvro reads the schema in a container file's header, which is a map after
// the four bytes that mark the format.
func readAvro(content *io.SectionReader) (*File, error) {
	limits := avro.Config{MaxByteSliceSize: maxHead}.Freeze()
	header := avro.NewReader(io.NewSectionReader(content, 4, maxHead), 4096, avro.WithReaderConfig(limits))
	for entries, _ := header.ReadBlockHeader(); entries > 0 && header.Error == nil; entries, _ = header.ReadBlockHeader() {
		for ; entries > 0 && header.Error == nil; entries-- {
			if key, value := header.ReadString(), header.ReadBytes(); key == "avro.schema" && header.Error == nil {
				file, err := parseAvroSchema(value)
				if err == nil {
					file.HasRows = true
				}
				return file, err
			}
		}
	}
	if header.Error != nil {
		return nil, damaged(header.Error)
	}
	return nil, errors.New("is damaged: its Avro header has no schema")
}

func parseAvroSchema(text []byte) (*File, error) {
	var document any
	if err := json.Unmarshal(text, &document); err == nil {
		dropDefaults(document)
		text, _ = json.Marshal(document) // It has just been parsed.
	}
	parsed, err := avro.ParseBytesWithCache(text, "", &avro.SchemaCache{})
	if err != nil {
		return nil, fmt.Errorf("has an Avro schema that cannot be read: %w", err)
	}
	var c avroConverter
	root := c.convert(parsed, 0)
	if c.err != nil {
		return nil, c.err
	}
	if root.Kind != schema.Struct {
		root = schema.StructOf([]schema.Column{{Name: "value", Type: root}})
	}
	return &File{Format: Avro, Columns: root.Fields}, nil
}

// Spark's Avro library checks neither the names nor the defaults in a file's header.
func init() { avro.SkipNameValidation = true }

func dropDefaults(document any) {
	switch node := document.(type) {
	case map[string]any:
		delete(node, "default")
		for _, value := range node {
			dropDefaults(value)
		}
	case []any:
		for _, item := range node {
			dropDefaults(item)
		}
	}
}

var (
	avroKinds = map[avro.Type]schema.Kind{
		avro.Boolean: schema.Boolean, avro.Int: schema.Int, avro.Long: schema.Long, avro.Float: schema.Float, avro.Double: schema.Double,
		avro.String: schema.String, avro.Enum: schema.String, avro.Bytes: schema.Binary, avro.Fixed: schema.Binary, avro.Null: schema.Null,
	}
	avroLogicalKinds = map[avro.LogicalType]schema.Kind{
		avro.Date: schema.Date, avro.TimestampMillis: schema.Timestamp, avro.TimestampMicros: schema.Timestamp,
		avro.LocalTimestampMillis: schema.TimestampNTZ, avro.LocalTimestampMicros: schema.TimestampNTZ,
	}
)

// avroConverter follows Spark's SchemaConverters. It counts what it makes, since
// records that refer to each other can unfold without end.
type avroConverter struct {
	made int
	err  error
}

func (c *avroConverter) convert(from avro.Schema, depth int) schema.Type {
	switch c.made++; {
	case c.err != nil:
		return schema.Type{}
	case depth > maxDepth:
		c.err = errors.New("has an Avro record that holds itself, which Spark does not read")
	case c.made > 10*MaxColumns:
		c.err = errTooWide
	}
	switch s := from.(type) {
	case *avro.RefSchema:
		return c.convert(s.Schema(), depth)
	case *avro.ArraySchema:
		return schema.ArrayOf(c.convert(s.Items(), depth+1))
	case *avro.MapSchema:
		return schema.MapOf(schema.Of(schema.String), c.convert(s.Values(), depth+1))
	case *avro.UnionSchema:
		return c.union(s, depth)
	case *avro.RecordSchema:
		fields := make([]schema.Column, len(s.Fields()))
		for i, field := range s.Fields() {
			fields[i] = schema.Column{Name: field.Name(), Type: c.convert(field.Type(), depth+1)}
		}
		return schema.StructOf(fields)
	}
	if typed, ok := from.(avro.LogicalTypeSchema); ok && typed.Logical() != nil {
		if decimal, ok := typed.Logical().(*avro.DecimalLogicalSchema); ok {
			return schema.Type{Kind: schema.Decimal, Precision: decimal.Precision(), Scale: decimal.Scale()}
		}
		if kind, ok := avroLogicalKinds[typed.Logical().Type()]; ok {
			return schema.Of(kind)
		}
	}
	return schema.Of(avroKinds[from.Type()])
}

func (c *avroConverter) union(union *avro.UnionSchema, depth int) schema.Type {
	var members []schema.Column
	var kinds []schema.Kind
	for _, member := range union.Types() {
		if member.Type() != avro.Null {
			t := c.convert(member, depth)
			members, kinds = append(members, schema.Column{Name: "member" + strconv.Itoa(len(members)), Type: t}), append(kinds, t.Kind)
		}
	}
	switch slices.Sort(kinds); {
	case len(members) == 1:
		return members[0].Type
	case slices.Equal(kinds, []schema.Kind{schema.Long, schema.Int}):
		return schema.Of(schema.Long)
	case slices.Equal(kinds, []schema.Kind{schema.Double, schema.Float}):
		return schema.Of(schema.Double)
	}
	return schema.StructOf(members)
}
