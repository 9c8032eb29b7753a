package schemafile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"faultline/analysis/schema"
)

// parseJSONSchema gives the columns that Spark infers from records which follow a JSON Schema.
func parseJSONSchema(text string) (*File, error) {
	d := &describer{root: &jsonschema.Schema{}, left: MaxColumns}
	var columns []schema.Column
	if d.err = json.Unmarshal([]byte(text), d.root); d.err == nil {
		columns = d.typeOf(d.root, nil).Fields
	}
	if d.err != nil {
		return nil, fmt.Errorf("is a JSON Schema that cannot be read: %w", d.err)
	}
	return &File{Format: JSONSchema, Columns: columns}, nil
}

type describer struct {
	root *jsonschema.Schema
	// left is how many more types may be made.
	left int
	err  error
}

// referred follows a $ref, to the whole schema or to one of its definitions.
func (d *describer) referred(ref string) *jsonschema.Schema {
	place, name, _ := strings.Cut(strings.TrimPrefix(ref, "#/"), "/")
	found := map[string]map[string]*jsonschema.Schema{"$defs": d.root.Defs, "definitions": d.root.Definitions, "properties": d.root.Properties}[place][name]
	if ref == "#" {
		return d.root
	}
	if found == nil && ref != "" {
		d.err = fmt.Errorf("it refers to %s, which is none of its own definitions", ref)
	}
	return found
}

var describedKinds = map[string]schema.Kind{"string": schema.String, "integer": schema.Long, "number": schema.Double, "boolean": schema.Boolean}

// typeOf is unknown for a schema that holds itself or allows several types.
func (d *describer) typeOf(s *jsonschema.Schema, around []*jsonschema.Schema) schema.Type {
	if s == nil || d.left <= 0 || len(around) > maxDepth || slices.Contains(around, s) {
		return schema.Type{}
	}
	d.left, around = d.left-1, append(slices.Clip(around), s)
	fields := map[string]schema.Type{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		fields[name] = d.typeOf(s.Properties[name], around)
	}
	var found []schema.Type
	for _, part := range slices.Concat([]*jsonschema.Schema{d.referred(s.Ref)}, s.AllOf, s.AnyOf, s.OneOf) {
		t := d.typeOf(part, around)
		if t.Known() && t.Kind != schema.Struct {
			found = append(found, t)
		}
		for _, field := range t.Fields {
			fields[field.Name] = field.Type
		}
	}
	for _, name := range append(slices.Clip(s.Types), s.Type) {
		if name == "array" {
			found = append(found, schema.ArrayOf(d.typeOf(s.Items, around)))
		} else if kind, ok := describedKinds[name]; ok {
			found = append(found, schema.Of(kind))
		}
	}
	if len(fields) == 0 && len(found) == 1 {
		return found[0]
	} else if len(fields) == 0 {
		return schema.Type{}
	}
	var columns []schema.Column
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		columns = append(columns, schema.Column{Name: name, Type: fields[name]})
	}
	return schema.StructOf(columns)
}
