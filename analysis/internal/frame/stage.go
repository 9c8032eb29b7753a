package frame

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Lookup says how an ML stage finds an input column.
type Lookup struct {
	// Use defaults to lineage.UseFeature.
	Use lineage.Use
	// ExactCase is for the stages that index the schema: schema("x").
	ExactCase bool
	// Plain says that dots and backticks are part of the name.
	Plain bool
	// EitherOfTwo makes a name that the frame has twice no error, as it is none in a row.
	EitherOfTwo bool
	// Optional makes a missing column no error; Lookup then returns nil.
	Optional bool
	// Raises is what a missing column raises, if not FIELD_NOT_FOUND.
	Raises string
}

// Lookup reads one column. A missing one is reported, and a placeholder of unknown
// type stands in for it. For a nested field the result has the field's type.
func (op *Op) Lookup(f *Frame, name Name, how Lookup) *Attr {
	op.Follow(f.Step.ID)
	defer func(old bool) { op.ExactCase = old }(op.ExactCase)
	op.ExactCase = op.ExactCase || how.ExactCase

	op.rec.only[0] = name
	ref := Ref{Parts: op.rec.only[:]}
	if !how.Plain && strings.ContainsAny(name.Text, ".`") {
		ref = *refTo(name)
	}
	s := op.scope(f, cmp.Or(how.Use, lineage.UseFeature))
	found := s.find(ref.Parts)
	switch {
	case found.attr == nil && how.Optional:
		op.idleRead(f, name, s.use)
		return nil
	case ref.malformed:
		found = op.malformed(f, name)
	case found.attr == nil:
		found = op.missing(f, slices.Clone(ref.Parts), cmp.Or(how.Raises, "SparkIllegalArgumentException FIELD_NOT_FOUND"))
	case found.rival != nil && !how.EitherOfTwo:
		op.ambiguous(f, ref.Parts, found, "AnalysisException AMBIGUOUS_COLUMN_OR_FIELD")
	}
	op.read(found.attr, ref.Parts[found.at], s.use, how.Optional)
	fields := ref.Parts[found.at+1:]
	if len(fields) == 0 {
		return found.attr
	}
	whole := found.attr.Value
	return &Attr{Name: name.Text, Value: &Value{
		ID: op.rec.newID(), Type: s.fields(found.attr, fields), From: whole.From, Origins: whole.Origins,
		Placeholder: whole.Placeholder, inputs: []*Value{whole},
	}}
}

// Computed is a column that a stage makes.
type Computed struct {
	Name string
	Type schema.Type
	// Inputs come from Lookup or from a frame; nil entries are skipped.
	Inputs []*Attr
	Tag    Tag
}

func (op *Op) computed(column Computed) *Attr {
	inputs := make([]*Value, 0, len(column.Inputs))
	for _, input := range column.Inputs {
		if input != nil {
			inputs = append(inputs, input.Value)
		}
	}
	attr := op.compute(column.Name, column.Type, inputs)
	attr.Tag = column.Tag
	return attr
}

// Append adds columns, even where the frame has their names: select("*", …).
func (op *Op) Append(f *Frame, columns ...Computed) *Frame {
	out := op.derive(f)
	for _, column := range columns {
		out.attrs = out.attrs.appended(op.computed(column))
	}
	return out
}

// Replace adds columns as withColumn does, in place of any of the same name.
func (op *Op) Replace(f *Frame, columns ...Computed) *Frame {
	out := op.derive(f)
	for _, column := range columns {
		out.put(op.computed(column), op.exactCase())
	}
	return out
}

// Assume lets later steps read columns that this one failed to make, without
// listing them, so that the failure does not cascade.
func (op *Op) Assume(f *Frame, columns ...Computed) *Frame {
	out := op.derive(f)
	for _, column := range columns {
		out.placeholders = out.placeholders.appended(op.computed(column))
	}
	return out
}
