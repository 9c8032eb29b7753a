package frame

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// The result types of the functions that make or edit structs.

func structOfArgs(c *call) schema.Type {
	if c.open {
		return schema.Type{}
	}
	fields := make([]schema.Column, len(c.args))
	for i, arg := range c.args {
		fields[i] = schema.Column{Name: fieldName(arg.expr, fmt.Sprint("col", i+1)), Type: arg.typ}
	}
	return schema.StructOf(fields)
}

func fieldName(x Expr, otherwise string) string {
	switch x := x.(type) {
	case *Ref, *Alias:
		return AutoName(x)
	case *Field:
		return x.Name.Text
	}
	return otherwise
}

func namedStruct(c *call) schema.Type {
	var fields []schema.Column
	for i := 0; i < len(c.args); i += 2 {
		name, ok := c.literal(i)
		if !ok {
			return schema.Type{}
		}
		fields = append(fields, schema.Column{Name: name, Type: c.arg(i + 1)})
	}
	return schema.StructOf(fields)
}

func zipped(c *call) schema.Type {
	fields := make([]schema.Column, len(c.args))
	for i, arg := range c.args {
		fields[i] = schema.Column{Name: fieldName(arg.expr, strconv.Itoa(i)), Type: arg.typ.Element()}
	}
	return schema.ArrayOf(schema.StructOf(fields))
}

func entries(t schema.Type) []schema.Column {
	return []schema.Column{{Name: "key", Type: keyType(t)}, {Name: "value", Type: t.Element()}}
}

func withField(c *call) schema.Type {
	path, ok := c.literal(1)
	if !ok {
		return schema.Type{}
	}
	c.requireParents(path)
	return editStruct(c.arg(0), path, func(fields []schema.Column, at int, name string) []schema.Column {
		field := schema.Column{Name: name, Type: c.arg(2)}
		if at < 0 {
			return append(fields, field)
		}
		fields[at] = field
		return fields
	})
}

func dropFields(c *call) schema.Type {
	t := c.arg(0)
	for i := 1; i < len(c.args); i++ {
		path, ok := c.literal(i)
		if !ok {
			return schema.Type{}
		}
		c.requireParents(path)
		t = withoutField(t, path)
	}
	return t
}

// requireParents reports a struct that is missing on the way to a field of the first argument.
func (c *call) requireParents(path string) {
	parts, _ := splitName(Name{Text: path})
	whole := c.args[0]
	for _, part := range parts[:max(len(parts)-1, 0)] {
		whole.typ = c.op.field(whole.typ, part, AutoName(whole.expr), whole.culprit)
	}
}

func withoutField(t schema.Type, path string) schema.Type {
	return editStruct(t, path, func(fields []schema.Column, at int, _ string) []schema.Column {
		if at < 0 {
			return fields
		}
		return slices.Delete(fields, at, at+1)
	})
}

// editStruct follows a dotted path and lets edit change the innermost fields;
// at is the named field's position, or -1.
func editStruct(t schema.Type, path string, edit func(fields []schema.Column, at int, name string) []schema.Column) schema.Type {
	if evidence.IsPartial(t) {
		return t
	}
	if len(t.Fields) == 0 {
		return schema.Type{}
	}
	name, rest, deeper := strings.Cut(path, ".")
	fields := slices.Clone(t.Fields)
	at := slices.IndexFunc(fields, func(field schema.Column) bool { return strings.EqualFold(field.Name, name) })
	switch {
	case !deeper:
		fields = edit(fields, at, name)
	case at < 0:
		return schema.Type{}
	default:
		fields[at].Type = editStruct(fields[at].Type, rest, edit)
	}
	return schema.StructOf(fields)
}

// takePart notes that an expression takes a field or an element of a column. whole is what it takes that from, or nil for the column itself.
func (s *Scope) takePart(whole Expr, column *Value, name string, typ schema.Type) schema.Type {
	if column == nil {
		return typ
	}
	part, last := lineage.Column{Name: name, Type: typ, From: column.From}, len(s.parts)-1
	ref, isRef := whole.(*Ref)
	_, isField := whole.(*Field)
	_, isIndex := whole.(*Index)
	switch {
	case last >= 0 && s.parts[last].From == column.From && (isField || isIndex || isRef && ref.Parts[len(ref.Parts)-1].Text == s.parts[last].Name):
		s.parts[last] = part
	case whole == nil || isRef:
		s.parts = append(s.parts, part)
	}
	return typ
}

// onlyParts leaves out the parts of the columns that the expression also takes whole.
func (s *Scope) onlyParts() []lineage.Column {
	if s.parts == nil {
		return nil
	}
	wholes := map[lineage.Port]int{}
	for _, input := range s.inputs {
		wholes[input.From]++
	}
	for _, part := range s.parts {
		wholes[part.From]--
	}
	return slices.DeleteFunc(s.parts, func(part lineage.Column) bool { return wholes[part.From] > 0 })
}
