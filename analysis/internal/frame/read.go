package frame

import (
	"slices"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Source is a source's columns as one reader sees them, after its options.
type Source struct {
	ID      string
	Columns []schema.Column
	// Open says that there may be more columns than these.
	Open bool
	// Absent are names that an open source is known not to have.
	Absent []string
	// Blind says that an open source is written by code that cannot be followed.
	Blind bool
}

func (op *Op) beginRead(source Source) *Frame {
	op.Follow(source.ID)
	if op.Step.Role == lineage.Transform {
		op.Step.Role = lineage.Input
	}
	out := op.begin()
	out.Source = source.ID
	return out
}

// Read takes a source's columns under their own names.
func (op *Op) Read(source Source) *Frame {
	out := op.beginRead(source)
	op.fill(out, source)
	return out
}

// fill allocates in bulk: a query reads whole tables to use a few columns.
func (op *Op) fill(out *Frame, source Source) {
	type cell struct {
		attr   Attr
		value  Value
		origin [1]lineage.Port
	}
	cells := make([]cell, len(source.Columns))
	attrs := make([]*Attr, len(cells))
	op.rec.work += len(cells)
	for i, column := range source.Columns {
		c := &cells[i]
		c.origin[0] = lineage.Port{Node: source.ID, Column: column.Name}
		c.value.ID, c.value.Type, c.value.From, c.value.Origins = op.rec.newID(), column.Type, c.origin[0], c.origin[:]
		c.attr = Attr{Name: column.Name, Value: &c.value}
		attrs[i] = &c.attr
	}
	out.attrs = listOf(attrs)
	out.passthroughs = []passthrough{{source: source.ID}}
	if source.Open {
		out.passthroughs[0].open = &unknownColumns{op: op, source: source.ID, blind: source.Blind}
		for _, name := range source.Absent {
			out.passthroughs[0].absent = &nameList{name, out.passthroughs[0].absent}
		}
	}
}

// ReadByPosition reads a CSV file under a declared schema: the header is
// ignored, and a declared column beyond the file's last is null.
func (op *Op) ReadByPosition(source Source, declared []schema.Column) *Frame {
	op.Step.Positional = true
	return op.readDeclared(source, declared, func(i int) (string, bool) {
		if i < len(source.Columns) {
			return source.Columns[i].Name, true
		}
		return "", false
	})
}

// ReadByName reads JSON (exactCase) or Parquet under a declared schema: a
// column that the file lacks is null.
func (op *Op) ReadByName(source Source, declared []schema.Column, exactCase bool) *Frame {
	var file Frame
	op.fill(&file, source)
	return op.readDeclared(source, declared, func(i int) (string, bool) {
		if attrs := file.Named(declared[i].Name, exactCase || op.exactCase()); len(attrs) > 0 {
			return attrs[0].Name, true
		}
		return "", false
	})
}

// readDeclared binds each declared column to the file's column that bind names.
func (op *Op) readDeclared(source Source, declared []schema.Column, bind func(i int) (string, bool)) *Frame {
	attrs := make([]*Attr, len(declared))
	for i, column := range declared {
		name, bound := bind(i)
		if !bound && source.Open {
			name, bound = op.rec.spelling(source.ID, column.Name), true
			only := []string{source.ID}
			op.rec.note(evidence.Need{Column: name, Sources: only, Choice: evidence.Choice{Sources: only, Decided: true}, Step: op.Step.ID, At: op.Step.At}, &Value{})
		}
		if !bound {
			attrs[i] = op.compute(column.Name, column.Type, nil)
			continue
		}
		value := op.rec.sourceValue(source.ID, schema.Column{Name: name, Type: column.Type})
		value.maker = op.Step
		value.write = op.addWrite(lineage.Write{Name: column.Name, Type: column.Type, From: value.Origins, Origins: value.Origins})
		attrs[i] = &Attr{Name: column.Name, Value: value}
	}
	out := op.beginRead(source)
	out.attrs = listOf(attrs)
	return out
}

// Create makes a frame of columns that come from no source: rows built in
// memory, or a summary of the parents. If it is open, it has any column asked.
func (op *Op) Create(columns []schema.Column, open bool, parents ...*Frame) *Frame {
	attrs := make([]*Attr, len(columns))
	for i, column := range columns {
		attrs[i] = op.compute(column.Name, column.Type, nil)
	}
	out := op.begin(parents...)
	out.attrs = listOf(attrs)
	if open {
		out.passthroughs = []passthrough{op.blindPassthrough()}
	}
	return out
}

// Likelihood says how many of a column's values something holds for.
type Likelihood int

// The likelihoods.
const (
	Never Likelihood = iota
	Sometimes
	Always
)

// Parses says whether text that is inferred as one type can be read as a declared one.
func Parses(inferred, declared schema.Type) Likelihood {
	integers := []schema.Kind{schema.Byte, schema.Short, schema.Int, schema.Long}
	temporal := []schema.Kind{schema.Date, schema.Timestamp, schema.TimestampNTZ}
	whole := slices.Contains(integers, declared.Kind)
	switch {
	case !inferred.Known(), !declared.Known(), inferred.Kind == declared.Kind, inferred.Kind == schema.Null, declared.Kind == schema.String,
		whole && inferred.Kind != schema.Long && slices.Contains(integers, inferred.Kind),
		!whole && declared.Numeric() && inferred.Numeric(),
		slices.Contains(temporal, inferred.Kind) && slices.Contains(temporal, declared.Kind):
		return Always
	case declared.Numeric() && inferred.Kind == schema.String, whole && inferred.Kind == schema.Double:
		return Never
	}
	return Sometimes
}
