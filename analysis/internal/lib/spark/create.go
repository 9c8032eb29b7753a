package spark

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
)

// create makes a frame of objects: createDataFrame, or toDF on a list or an RDD.
// given is a schema, a list of names, a class or an encoder, or nil.
func (r *Run) create(c *eval.Call, data, given eval.Value) eval.Value {
	if table, ok := data.(*pandasFrame); ok {
		return table.create(r, c, given)
	}
	source, ok := data.(*rdd)
	if !ok {
		source = &rdd{run: r, element: sample(c, data)}
	}
	if items := flatten(c, given); len(items) == 0 {
		given = nil
	} else if len(items) == 1 && items[0].TypeName() == "StructType" {
		given = items[0]
	}
	parent := source.frame()
	op := r.begin(c)
	made := elementSchema(c, source.element)
	if e, ok := given.(*encoder); ok && e.value.Known() {
		made, given = valuesOf(e.value), nil
	}
	if t, ok := given.(*dataType); ok {
		made, given = valuesOf(t.Type), nil
	}
	if given != nil {
		made = nameColumns(made, schemaOf(c, given), given.TypeName() == "List")
	}
	return r.dataset(r.build(op, parent, made))
}

// valuesOf is the schema of a Dataset of plain values.
func valuesOf(t schema.Type) declared {
	return declared{columns: []schema.Column{{Name: "value", Type: t}}}
}

// nameColumns applies a schema, or just names, to the columns of some objects.
func nameColumns(found, given declared, namesOnly bool) declared {
	if !namesOnly || found.unknown != nil {
		return given
	}
	for i, column := range found.columns {
		if i < len(given.columns) {
			given.columns[i].Type = column.Type
		} else if given.unknown == nil {
			given.columns = append(given.columns, column)
		}
	}
	return given
}

// build makes a frame with these columns, whose rows come from parent if it is not nil.
func (r *Run) build(op *frame.Op, parent *frame.Frame, made declared) *frame.Frame {
	var parents []*frame.Frame
	if parent != nil {
		parents = append(parents, parent)
	}
	f := op.Create(made.columns, false, parents...)
	if made.unknown == nil {
		return f
	}
	return r.unlistedAfter(op, f, "its columns are not known: "+made.unknown.Reason)
}
