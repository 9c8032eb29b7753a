package schemafile

import (
	"encoding/json"
	"fmt"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

// typeJSON is a type as StructType's json writes it: a name, or an object.
type typeJSON struct {
	Name        string      `json:"-"`
	Type        string      `json:"type"`
	Fields      []fieldJSON `json:"fields"`
	ElementType *typeJSON   `json:"elementType"`
	KeyType     *typeJSON   `json:"keyType"`
	ValueType   *typeJSON   `json:"valueType"`
	Class       string      `json:"class"`
	PyClass     string      `json:"pyClass"`
}

type fieldJSON struct {
	Name     string   `json:"name"`
	Type     typeJSON `json:"type"`
	Metadata struct {
		PhysicalName string `json:"delta.columnMapping.physicalName"`
	} `json:"metadata"`
}

func (t *typeJSON) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.Name)
	}
	type object typeJSON
	return json.Unmarshal(data, (*object)(t))
}

func (t *typeJSON) convert() schema.Type {
	switch {
	case t == nil:
		return schema.Type{}
	case t.Type == "struct":
		fields := make([]schema.Column, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = schema.Column{Name: field.Name, Type: field.Type.convert()}
		}
		return schema.StructOf(fields)
	case t.Type == "array":
		return schema.ArrayOf(t.ElementType.convert())
	case t.Type == "map":
		return schema.MapOf(t.KeyType.convert(), t.ValueType.convert())
	case strings.HasSuffix(t.Class, "VectorUDT") || strings.HasSuffix(t.PyClass, "VectorUDT"):
		return schema.Of(schema.Vector)
	}
	return namedType(t.Name)
}

// parseStructJSON reads what Spark also keeps in Parquet files and Delta logs.
func parseStructJSON(text string) (*File, error) {
	// The decoder would take its time over each level of a deep nest.
	probe := jsonScanner{text: text}
	var root typeJSON
	err := probe.value(nil, -2*maxDepth)
	if err == nil {
		err = json.Unmarshal([]byte(text), &root)
	}
	if err != nil {
		return nil, fmt.Errorf("has a StructType that cannot be read: %w", err)
	}
	file := &File{Format: StructJSON, Columns: root.convert().Fields, Identities: map[string]string{}}
	for i, field := range root.Fields {
		if field.Name == "" {
			return nil, fmt.Errorf("has a StructType whose field number %d has no name", i+1)
		}
		if field.Metadata.PhysicalName != "" {
			file.Identities[field.Name] = field.Metadata.PhysicalName
		}
	}
	file.noteUntyped()
	return file, nil
}

// readJSONDescription reads JSON that describes columns and holds no rows:
// StructType JSON, or an Avro schema.
func readJSONDescription(s sample) (*File, error) {
	text := strings.TrimSpace(uncommented(s.text))
	switch {
	case strings.HasPrefix(text, "'{"): // As Python's prompt shows a string.
		text = strings.Trim(text, "'")
	case strings.HasPrefix(text, `"{\"`): // As it stands in a Delta log.
		_ = json.Unmarshal([]byte(text), &text) // If it is no string, it stays as it is.
	case strings.HasPrefix(text, "{'") && strings.Contains(text, "'fields': [") && !s.partial: // Python's jsonValue().
		text = strings.NewReplacer("'", `"`, ": True", ": true", ": False", ": false").Replace(text)
	case fieldList().MatchString(text):
		text = `{"type":"struct","fields":` + text + "}"
	}
	if avroUnion().MatchString(text) {
		return parseAvroSchema([]byte(text))
	}
	j := jsonScanner{text: text}
	if j.peek() != '{' {
		return nil, nil
	}
	root := &jsonType{}
	err := j.value(root, -2*maxDepth)
	if err == nil && j.peek() == 0 && root.fields["$schema"] != nil && root.fields["properties"] != nil {
		return parseJSONSchema(text)
	}
	fields := root.fields["fields"].element()
	if fields == nil || fields.fields["name"] == nil || fields.fields["type"] == nil || err == nil && j.peek() != 0 {
		return nil, nil
	}
	switch {
	case err != nil && s.partial:
		return nil, errNeedMore
	case err != nil:
		return nil, fmt.Errorf("%w, on line %d", err, j.line+1)
	case !ownType().MatchString(text) || root.fields["type"] == nil:
		return nil, nil
	case root.fields["name"] != nil:
		return parseAvroSchema([]byte(text))
	}
	return parseStructJSON(text)
}

var (
	avroUnion = lazy.Pattern(`^\[\s*("null"\s*,\s*)?\{[^\[\]{}]*"type"\s*:\s*"record"[^\[\]{}]*"fields"\s*:\s*\[`)
	ownType   = lazy.Pattern(`"type"\s*:\s*"(struct|record)"`)
	// fieldList is a StructType's fields alone, with their keys in Python's order or in Scala's.
	fieldList = lazy.Pattern(`^\[\s*\{\s*(?:"metadata"\s*:\s*\{[^{}]*\}\s*,\s*"name"\s*:\s*"[^"]*"|"name"\s*:\s*"[^"]*"\s*,\s*"type"\s*:\s*"[^"]*")\s*,\s*"nullable"`)
)
