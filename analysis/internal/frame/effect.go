package frame

import (
	"fmt"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// What a step does to a column may depend on the column's type, and raise nothing either way. The step
// notes it as an effect, and a comparison of two evaluations tells whether it still does the same.

type effect struct {
	lineage.Effect
	// on, unless nil, must be used for the effect to count.
	on *Value
}

// Does notes what the step does to a column, in words that follow the step's name. They are empty if that is not known.
func (op *Op) Does(attr *Attr, format string, args ...any) {
	op.effects = append(op.effects, effect{lineage.Effect{Column: attr.Name, From: attr.From, Origins: attr.Origins, Does: fmt.Sprintf(format, args...)}, attr.Value})
}

// convertsText notes the type that a step gives a column of text. Under ANSI a value that does not parse stops the job.
func (op *Op) convertsText(attr *Attr, to schema.Type) {
	if to.Known() && op.Settings().ANSI {
		op.Does(attr, "takes the text of %q as %s", attr.Name, to)
		op.effects[len(op.effects)-1].MayFail = to.Kind != schema.String
	}
}

// TakesFieldsInOrder notes that the order of a struct's fields decides the step's result.
func (op *Op) TakesFieldsInOrder(value *Value, t schema.Type) {
	for t.Kind == schema.Array {
		t = t.Element()
	}
	if value == nil || len(t.Fields) < 2 || t.Kind != schema.Struct {
		return
	}
	e := lineage.Effect{Column: value.From.Column, From: value.From, Origins: value.Origins}
	for _, field := range t.Fields {
		e.Order = append(e.Order, field.Name)
	}
	op.effects = append(op.effects, effect{Effect: e})
}

// usedEffects are those that reach something.
func (op *Op) usedEffects() (used []lineage.Effect) {
	for _, e := range op.effects {
		if e.on == nil || e.on.used {
			used = append(used, e.Effect)
		}
	}
	return used
}

// ExposeValue is Expose for one column.
func (op *Op) ExposeValue(value *Value) {
	if exposure := op.Exposure(); value != nil {
		exposure.Frames = append(exposure.Frames, &frameSchema{attrs: listOf([]*Attr{value.asColumn()})})
	}
}

// Argument is a value that a function of the user's is given. Column is the first that it is made of, or nil.
type Argument struct {
	Name   string
	Type   schema.Type
	Column *Value
}

// FieldOf reads a field of such a value as a row does, which heeds letter case. raises is the error for one that is missing.
func (op *Op) FieldOf(of Argument, name Name, raises string) Argument {
	defer func(old bool) { op.ExactCase = old }(op.ExactCase)
	op.ExactCase = true
	reported := len(op.rec.findings)
	field := Argument{of.Name + "." + name.Text, op.field(of.Type, name, of.Name, of.Column), of.Column}
	for i := reported; i < len(op.rec.findings); i++ {
		op.rec.findings[i].Raises = raises
	}
	return field
}

// ExposeField is ExposeValue for a field that FieldOf has given.
func (op *Op) ExposeField(field Argument) {
	if field.Column != nil {
		value := *field.Column
		value.Type, value.From.Column = field.Type, field.Name
		op.ExposeValue(&value)
	}
}

// Misuse reports that code cannot take a value of its type.
func (op *Op) Misuse(value Argument, name Name, raises, message string) {
	op.wrongType(value.Column, name.At, raises, message)
}
