package evidence

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// A change to payload.user.id tells of one field, and leaves open whether payload is a
// struct, an array of structs or a map, and what else it holds. Such a partial type has
// the kind Unknown, so that it fits anywhere, and lists in Fields what is known.

// Absent is the kind of a field that a partial type is known not to have.
const Absent schema.Kind = "absent"

// IsPartial reports whether some fields are known of a type that is not.
func IsPartial(t schema.Type) bool { return !t.Known() && len(t.Fields) > 0 }

// WithField returns a partial type in which the field at a path has a type, which may be Absent.
func WithField(t schema.Type, path []string, field schema.Type) schema.Type {
	if len(path) == 0 {
		return field
	}
	fields := slices.Clone(t.Fields)
	at := slices.IndexFunc(fields, func(c schema.Column) bool { return words.Same(c.Name, path[0]) })
	if at < 0 {
		at, fields = len(fields), append(fields, schema.Column{Name: path[0]})
	}
	fields[at].Type = WithField(fields[at].Type, path[1:], field)
	return schema.Type{Fields: fields}
}

// FieldsText spells the fields that a partial type is known to have.
func FieldsText(t schema.Type) string {
	if !IsPartial(t) {
		return t.String()
	}
	parts := []string{"…"}
	for _, field := range t.Fields {
		if field.Type.Kind != Absent {
			parts = append(parts, field.Name+":"+FieldsText(field.Type))
		}
	}
	return "struct<" + strings.Join(parts, ",") + ">"
}
