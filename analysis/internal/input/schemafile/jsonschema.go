package schemafile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"faultline/analysis/schema"
)

// parseJSONSchema gives the columns that Spark infers from records which follow a JSON Schema.
func parseJSONSchema(text string) (*File, error) {
	const name = "memory:///schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // A reference to another file or to the network is an error.
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = compiler.AddResource(name, document)
	}
	var root *jsonschema.Schema
	if err == nil {
		root, err = compiler.Compile(name)
	}
	if err != nil {
		return nil, fmt.Errorf("is a JSON Schema that cannot be read: %w", err)
	}
	left := MaxColumns
	return &File{Format: JSONSchema, Columns: describedType(root, nil, &left).Fields}, nil
}

var describedKinds = map[string]schema.Kind{"string": schema.String, "integer": schema.Long, "number": schema.Double, "boolean": schema.Boolean}

// describedType is unknown for a schema that holds itself or allows several types, and once so many have been made that none is left.
func describedType(s *jsonschema.Schema, around []*jsonschema.Schema, left *int) schema.Type {
	if *left--; s == nil || *left < 0 || slices.Contains(around, s) {
		return schema.Type{}
	}
	around = append(slices.Clip(around), s)
	fields := map[string]schema.Type{}
	for name, property := range s.Properties {
		fields[name] = describedType(property, around, left)
	}
	var found []schema.Type
	for _, part := range slices.Concat([]*jsonschema.Schema{s.Ref}, s.AllOf, s.AnyOf, s.OneOf) {
		if t := describedType(part, around, left); t.Known() && t.Kind != schema.Struct {
			found = append(found, t)
		} else {
			for _, field := range t.Fields {
				fields[field.Name] = field.Type
			}
		}
	}
	if s.Types != nil {
		for _, name := range s.Types.ToStrings() {
			if items, _ := s.Items.(*jsonschema.Schema); name == "array" {
				found = append(found, schema.ArrayOf(describedType(cmp.Or(s.Items2020, items), around, left)))
			} else if kind, ok := describedKinds[name]; ok {
				found = append(found, schema.Of(kind))
			}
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
