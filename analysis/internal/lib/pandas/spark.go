package pandas

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

func init() {
	queries.On("to_spark frame", func(t *Rows, c *eval.Call) eval.Value {
		if c.Arg(0, "index_col") != nil {
			t = t.With(t.withIndex(t.begin(c, "index")))
		}
		return t.toSpark(c, nil)
	})
}

// Convert implements spark.Pandas.
func (r *Run) Convert(c *eval.Call, rows *frame.Frame) eval.Value {
	op := r.Begin(c, c.Name)
	t := r.NewRows(op.Arrange(rows.Attrs(), whole(rows)))
	r.sourced[t.Frame] = true
	return r.Wrap(c, t.indexColumn(c))
}

// ToSpark implements spark.Convertible.
func (d *DataFrame) ToSpark(c *eval.Call, given eval.Value) eval.Value {
	return d.Rows(c.M).toSpark(c, given)
}

// toSpark is createDataFrame, which applies a schema or a list of names by position.
func (t *Rows) toSpark(c *eval.Call, given eval.Value) eval.Value {
	r, op := t.run, t.run.Run.Begin(c)
	var declared job.Declared
	if isGiven(given) {
		declared = spark.SchemaOf(c, given)
	}
	switch {
	case !r.IsSourced(t.Frame) && !isGiven(given):
		if declared.Columns = t.Schema(); t.Open() || t.HasMany() {
			declared.Unknown = c.Unknown("pandas has made them of values that are not known")
		}
		return r.Run.Wrap(r.Build(op, nil, declared))
	case !r.IsSourced(t.Frame):
		return r.Run.Wrap(r.Build(op, nil, declared))
	case !isGiven(given) && t.HasMany():
		return r.Run.Wrap(op.Widen(t.Frame))
	case !isGiven(given):
		return r.Run.Wrap(op.Pass(t.Frame))
	case t.Open() || t.HasMany() || declared.Unknown != nil:
		op.Expose(t.Frame)
		return r.Run.Wrap(r.Build(op, t.Frame, declared))
	}
	op.Step.Positional = true
	if t.Len() < len(declared.Columns) && t.Complete() {
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: "PySparkValueError", Hint: "select the columns by name first",
			Message: fmt.Sprintf("%s gets %d columns for a schema of %d", c.Name, t.Len(), len(declared.Columns)),
		})
	}
	columns := make([]*frame.Attr, len(declared.Columns))
	for i, column := range declared.Columns {
		if columns[i] = op.Compute(frame.Computed{Name: column.Name, Type: column.Type}); i < t.Len() {
			columns[i] = r.asDeclared(op, t.Attrs()[i], column, "PySparkTypeError")
		}
	}
	return r.Run.Wrap(op.Arrange(columns, partOf(t.Frame)))
}

// asDeclared makes the column of a schema of one of pandas. Neither Arrow nor Spark parses text.
func (r *Run) asDeclared(op *frame.Op, attr *frame.Attr, column schema.Column, raises string) *frame.Attr {
	Carry(op, lineage.UseValue, attr)
	r.Computes(op, attr)
	if kind := r.DtypeOf(attr).Kind; kind.IsText() && (column.Type.Numeric() || column.Type.Kind == schema.Boolean) {
		op.Misuse(frame.Argument{Column: attr.Value}, frame.Name{}, raises,
			fmt.Sprintf("%s declares %q as %s, and gets %q, which holds text", op.Step.Kind, column.Name, column.Type, attr.Name))
	}
	if !column.Type.Known() {
		column.Type = attr.Type
	}
	return op.Compute(frame.Computed{Name: column.Name, Type: column.Type, Inputs: []*frame.Attr{attr}})
}

// FollowFrames implements spark.Pandas.
func (r *Run) FollowFrames(c *eval.Call, body *eval.Closure, rows *frame.Frame, declared []schema.Column) (out *frame.Frame) {
	op := r.Begin(c, "batch")
	batch := r.NewRows(op.Arrange(rows.Attrs(), whole(rows)))
	r.sourced[batch.Frame] = true
	var results []*Rows
	followed := true
	c.M.Repeat(spark.DataValue(c), func() {
		args := []eval.Value{r.Wrap(c, batch)}
		if c.Name == "mapInPandas" {
			args[0] = c.M.Seq(args[0])
		} else if len(body.Decl.Params) == 2 {
			args = append([]eval.Value{spark.DataValue(c)}, args...)
		}
		for _, alternative := range c.M.Alternatives(c.Apply(body, args...)) {
			for _, v := range spark.Flatten(c, alternative) {
				if d, ok := v.(*DataFrame); ok {
					results = append(results, d.Rows(c.M))
				} else {
					followed = false
				}
			}
		}
	})
	if !followed || len(results) == 0 {
		return nil
	}
	op = r.Step(r.ID(c)+"/result", c.Name, c.At.Span())
	columns, layout := make([]*frame.Attr, len(declared)), partOf(batch.Frame)
	for _, t := range results {
		layout.Others = append(layout.Others, t.Frame)
		for i, column := range declared {
			if t.Len() == 0 && !t.Open() || t.find("0") != nil {
				// An empty frame fits any schema, and one without names goes by position.
				columns[i] = op.Compute(frame.Computed{Name: column.Name, Type: column.Type, Inputs: t.Attrs()})
				continue
			}
			attr := t.Need(op, frame.Name{Text: column.Name, At: c.At.Span()}, lineage.UseValue, "PySparkRuntimeError RESULT_COLUMNS_MISMATCH_FOR_PANDAS_UDF")
			columns[i] = r.asDeclared(op, attr, column, "PySparkValueError")
		}
		t.requireOnly(c, op, declared)
	}
	return op.Arrange(columns, layout)
}

// requireOnly fails a result with a column that its schema lacks. mapInPandas lets the last ones pass.
func (t *Rows) requireOnly(c *eval.Call, op *frame.Op, declared []schema.Column) {
	attrs := t.Attrs()
	if c.Name == "mapInPandas" {
		attrs = attrs[:min(len(attrs), len(declared))]
	}
	for _, attr := range attrs {
		if slices.ContainsFunc(declared, func(column schema.Column) bool { return column.Name == attr.Name }) || isMany(attr) || t.find("0") != nil {
			continue
		}
		if t.Open() && (c.Name == "mapInPandas" || attr.Asked()) {
			op.ExposeValue(attr.Value)
			continue
		}
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Column: attr.Name, Source: spark.OnlySource(attr), Raises: "PySparkRuntimeError RESULT_COLUMNS_MISMATCH_FOR_PANDAS_UDF",
			Message: fmt.Sprintf("the function of %s gives %q, which its schema lacks", c.Name, attr.Name), Hint: "select the schema's columns in the function",
		})
	}
}

// FollowSeries implements spark.Pandas.
func (r *Run) FollowSeries(c *eval.Call, body *eval.Closure, op *frame.Op, args []frame.Argument, declared schema.Type) bool {
	if slices.ContainsFunc(args, func(arg frame.Argument) bool {
		return arg.Column == nil || len(arg.Type.Fields) > 0 || !arg.Type.Equal(arg.Column.Type)
	}) ||
		len(body.Decl.Params) == 0 || body.Decl.Params[0].Type.Name == "Iterator" || len(body.Decl.Params) != len(args) && !body.Decl.Params[0].Rest {
		return false
	}
	call := *c
	call.Name, call.Named = body.Decl.Name, nil
	batch := r.Begin(&call, "batch")
	attrs := make([]*frame.Attr, len(args))
	for i, arg := range args {
		attrs[i] = &frame.Attr{Name: arg.Name, Value: arg.Column}
	}
	t := r.NewRows(batch.Arrange(attrs, frame.Layout{}))
	r.sourced[t.Frame] = true
	result := r.follow(&call, &eval.Builtin{Name: call.Name, Do: func(inner *eval.Call) eval.Value {
		inner.Args = nil
		for _, attr := range attrs {
			inner.Args = append(inner.Args, t.made(c, attr))
		}
		return c.M.Apply(body, inner)
	}}, func() eval.Value { return eval.Null{} })
	end := r.Begin(&call, call.Name)
	value := result.store(end, call.Name, lineage.UseValue)
	end.Take(r.asDeclared(end, value, schema.Column{Name: call.Name, Type: declared}, "PySparkValueError"), frame.Name{}, lineage.UseValue)
	op.Await(r.Keep(end.Arrange(nil, partOf(append(result.Frames(), t.Frame)...))))
	return true
}
