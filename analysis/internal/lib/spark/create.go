package spark

import (
	"fmt"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/schema"
)

// create makes a frame of objects: createDataFrame, or toDF on a list or an RDD.
// given is a schema, a list of names, a class or an encoder, or nil.
func (r *Run) create(c *eval.Call, data, given eval.Value) eval.Value {
	if table, ok := data.(Convertible); ok {
		return table.ToSpark(c, given)
	}
	source, ok := data.(*rdd)
	if !ok {
		source = &rdd{run: r, element: sampleOrClass(c, data)}
	}
	if items := Flatten(c, given); len(items) == 0 {
		given = nil
	} else if len(items) == 1 && items[0].TypeName() == "StructType" {
		given = items[0]
	}
	source.escape(c)
	r.NamesAsData(c, data)
	parent := source.frame()
	op := r.Begin(c)
	made := elementSchema(c, source.element)
	if e, ok := given.(*encoder); ok && e.value.Known() {
		made, given = valuesOf(e.value), nil
	}
	if t, ok := given.(*dataType); ok {
		made, given = valuesOf(t.Type), nil
	}
	if given != nil {
		r.verifyCells(c, source.element, SchemaOf(c, given).Columns)
		made = nameColumns(made, SchemaOf(c, given), given.TypeName() == "List")
	}
	return r.Wrap(r.Build(op, parent, made))
}

// verifyCells fails a tuple of cells that Python's check of a schema refuses: it converts nothing between text and numbers.
func (r *Run) verifyCells(c *eval.Call, element eval.Value, columns []schema.Column) {
	tuple, ok := element.(*eval.List)
	if !ok || !job.InPython(c) {
		return
	}
	items, _ := c.M.Items(tuple)
	for i, item := range items[:min(len(items), len(columns))] {
		u, _ := item.(*eval.Unknown)
		if x, want := r.cells[u], columns[i].Type; x != nil && x.Type.Known() && want.Numeric() && (!x.Type.Numeric() || IsWhole(want.Kind) != IsWhole(x.Type.Kind)) {
			x.op.Misuse(x.Argument, frame.Name{At: c.At.Span()}, "PySparkTypeError FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME",
				fmt.Sprintf("%s declares %q as %s, and gets %q, which is %s", c.Name, columns[i].Name, want, x.Name, x.Type))
		}
	}
}

// valuesOf is the schema of a Dataset of plain values.
func valuesOf(t schema.Type) job.Declared {
	return job.Declared{Columns: []schema.Column{{Name: "value", Type: t}}}
}

// nameColumns applies a schema, or just names, to the columns of some objects.
func nameColumns(found, given job.Declared, namesOnly bool) job.Declared {
	if !namesOnly || found.Unknown != nil {
		return given
	}
	for i, column := range found.Columns {
		if i < len(given.Columns) {
			given.Columns[i].Type = column.Type
		} else if given.Unknown == nil {
			given.Columns = append(given.Columns, column)
		}
	}
	return given
}

// Build makes a frame with these columns, whose rows come from parent if it is not nil.
func (r *Run) Build(op *frame.Op, parent *frame.Frame, made job.Declared) *frame.Frame {
	var parents []*frame.Frame
	if parent != nil {
		parents = append(parents, parent)
	}
	f := op.Create(made.Columns, false, parents...)
	if made.Unknown == nil {
		return f
	}
	return r.Reopen(op, f, "its columns are not known: "+made.Unknown.Reason)
}
