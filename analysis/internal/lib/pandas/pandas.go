// Package pandas follows pandas as far as it gives frames to Spark, or takes them from it.
package pandas

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
)

// Extension adds pandas, as far as it gives frames to Spark or takes them.
var Extension = spark.Extension{Start: func(r *spark.Run) eval.Library {
	r.ToPandas = func(d *spark.Dataset) eval.Value { return &pandasFrame{rows: d} }
	return spark.Statics(func(c *eval.Call) eval.Value { return cmp.Or(newPandasFrame(c), readIntoPandas(r, c)) })
}}

// pandasFrame is a frame of pandas. It is not Spark's and makes no step, but
// where it comes from gives the columns of a Spark frame that is made of it:
//
//	spark.createDataFrame(pd.read_csv("people.csv"))
type pandasFrame struct {
	// One of these is set: the call that reads it, the frame that it was taken
	// from, or the names that it was built with.
	read  *eval.Call
	rows  *spark.Dataset
	names eval.Value
	// altered says that pandas may have changed its columns since.
	altered bool
}

func (*pandasFrame) TypeName() string { return "pandas.DataFrame" }

// plainOptions are those of read_csv that leave the columns as they are in the file.
var plainOptions = words.Of(`filepath_or_buffer sep delimiter encoding low_memory nrows engine`)

func newPandasFrame(c *eval.Call) eval.Value {
	switch {
	case c.Bare:
	case c.Path == "pandas.read_csv":
		read := *c
		return &pandasFrame{read: &read, altered: slices.ContainsFunc(c.Named, func(arg eval.Named) bool { return !plainOptions[arg.Name.S] })}
	case c.Path == "pandas.DataFrame" && c.Arg(2, "columns") != nil:
		return &pandasFrame{names: c.Arg(2, "columns")}
	case c.Path == "pandas.DataFrame" && c.Arg(0, "data") != nil && c.Arg(0, "data").TypeName() == "Map":
		return &pandasFrame{names: c.Arg(0, "data")}
	case c.Path == "pandas.DataFrame":
		return ofRecords(c, c.Arg(0, "data"))
	}
	return nil
}

// ofRecords is DataFrame([{"age": 3}]), which has the keys of all the dicts. It gives nil for other data.
func ofRecords(c *eval.Call, data eval.Value) eval.Value {
	list, ok := data.(*eval.List)
	if !ok {
		return nil
	}
	records, rest := c.M.Items(list)
	if len(records) == 0 || rest != nil || slices.ContainsFunc(records, func(v eval.Value) bool { return v.TypeName() != "Map" }) {
		return nil
	}
	names := c.M.NewList(ir.Set, nil, nil)
	for _, record := range records {
		c.M.Extend(names, record, c.Whole)
	}
	return &pandasFrame{names: names}
}

// readIntoPandas is a reader of pandas on Spark. What it reads escapes at once.
func readIntoPandas(r *spark.Run, c *eval.Call) eval.Value {
	format, reads := strings.CutPrefix(c.Path, "pyspark.pandas.read_")
	if !reads || c.Bare || !spark.Formats[format] && format != "delta" && format != "table" {
		return nil
	}
	v, _ := r.Guarded(c, func() eval.Value {
		read := *c
		read.Name = "read"
		if format == "table" {
			return r.EscapeInto(c, []*frame.Frame{r.FrameOf(c, r.ReadTable(&read, spark.OrNone(c.Arg(0, "name")))).Frame})
		}
		rd := r.NewReader(c)
		if format == "csv" {
			rd.Put(c, eval.Plain("header"), eval.Bool(c.Arg(2, "header") != eval.Null{} && c.Arg(3, "names") == nil))
			rd.Put(c, eval.Plain("inferSchema"), eval.Bool(true))
			rd.Put(c, eval.Plain("sep"), c.Arg(1, "sep"))
		}
		return r.EscapeInto(c, []*frame.Frame{rd.ReadPaths(&read, format, []eval.Value{spark.OrNone(c.Arg(0, "path"))}, job.Declared{})})
	})
	return v
}

var (
	keeping  = words.Of(`head tail sample copy fillna drop_duplicates sort_values`)
	altering = words.Of(`drop rename assign astype merge join replace reset_index set_index dropna query filter apply select_dtypes []`)
	// mutating are the members by which a frame is changed in place.
	mutating = words.Of(`[]= .= insert pop loc iloc at`)
)

// Invoke implements eval.Native.
func (p *pandasFrame) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator && c.Args[0] != eval.Value(p) {
		return nil, false
	}
	p.altered = p.altered || mutating[c.Name] || c.Arg(-1, "inplace") != nil && !keeping[c.Name]
	next := *p
	switch {
	case keeping[c.Name] || c.Name == "dropna" && c.Arg(-1, "axis") == nil:
	case altering[c.Name]:
		next.altered = true
	default:
		return spark.DataValue(c), true
	}
	return &next, true
}

// ToSpark implements spark.Convertible.
func (p *pandasFrame) ToSpark(r *spark.Run, c *eval.Call, given eval.Value) eval.Value {
	var from *frame.Frame
	made := job.Declared{Unknown: c.Unknown("pandas has changed them")}
	switch {
	case p.read != nil:
		op := r.Step(r.ID(c)+"/read", "read", p.read.At.Span())
		options := map[string]string{"header": "true", "inferschema": "true"}
		if sep, known := eval.KnownString(p.read.Arg(1, "sep", "delimiter")); known {
			options["sep"] = strings.ReplaceAll(sep, `\t`, "\t")
		}
		path := spark.PathText(c, spark.OrNone(p.read.Arg(0, "filepath_or_buffer")))
		from = r.Read(op, catalog.Read{Path: path, Format: "csv", Options: options, At: op.Step.At, Job: r.File}, job.Declared{Foreign: true})
	case p.rows != nil:
		from = p.rows.Frame
	case !p.altered:
		names, rest := c.M.Iterate(p.names, c.Whole)
		if made = spark.SchemaOf(c, c.M.Seq(names...)); rest != nil {
			made.Unknown = rest
		}
	}
	if given != nil && given != (eval.Null{}) {
		made = spark.SchemaOf(c, given)
	} else if from != nil && !p.altered {
		return r.Wrap(from)
	}
	if p.read != nil {
		from = r.Step(r.ID(c)+"/pandas", "pandas", p.read.At.Span()).Escape(from)
	}
	return r.Wrap(r.Build(r.Begin(c), from, made))
}
