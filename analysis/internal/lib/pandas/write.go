package pandas

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

func init() {
	queries.On("to_csv to_excel to_json to_parquet to_feather to_orc to_pickle to_delta to_sql to_gbq to_table", (*Rows).write)
	queries.On("to_string to_markdown to_html to_latex to_clipboard display __str__", func(t *Rows, c *eval.Call) eval.Value {
		t.show(c)
		return t.render(c)
	})
	queries.On("to_dict to_records tolist to_list", func(t *Rows, c *eval.Call) eval.Value {
		if IsWord(c.Arg(0, "orient"), "records") {
			row := t.run.Wrap(c, t)
			row.row = true
			return spark.RowsLike(c, row)
		}
		if f := t.run.Wrap(c, t).HandOver(c); f != nil {
			t.run.Keep(t.begin(c, c.Name).Escape(f))
		}
		return spark.DataValue(c)
	})
	queries.On("hist boxplot plot", func(t *Rows, c *eval.Call) eval.Value {
		v, _ := (&plotter{t}).Invoke(c)
		return v
	})
}

// withIndex is the rows as they are written or printed.
func (t *Rows) withIndex(op *frame.Op) *frame.Frame {
	return op.Arrange(slices.Concat(Without(t.index, t.Attrs()), t.Attrs()), whole(t.Frame))
}

// render is a value that is made of all the columns, with their names.
func (t *Rows) render(c *eval.Call) *eval.Unknown { return t.run.Render(spark.DataValue(c), t.Frame) }

func (t *Rows) show(c *eval.Call) {
	f := t.Frame
	if !t.run.IsSourced(f) {
		return
	}
	if len(t.index) > 0 {
		f = t.withIndex(t.run.Step(t.Step.ID+"/index", "index", t.Step.At))
	}
	t.run.Keep(f)
	t.run.Shows(t.run.ID(c)+"/"+t.Step.Kind, c.At.Span(), f)
}

var (
	toTables = words.Of(`to_sql to_gbq to_table`)
	// writesNumbers are the writers that give an index without a name a column.
	writesNumbers = map[string]string{"to_csv": schemafile.PositionName(0), "to_excel": schemafile.PositionName(0), "to_sql": "index"}
)

func (t *Rows) write(c *eval.Call) eval.Value {
	r := t.run
	if labels := c.Arg(-1, "columns"); isGiven(labels) {
		t = t.selectColumns(c, "", labels)
	}
	if header := c.Arg(-1, "header"); isList(header) {
		t = t.relabel(c, header)
	}
	if isOff(c.Arg(-1, "index")) && isGiven(c.Arg(-1, "index")) || c.Name == "to_json" {
		t = t.indexedBy(nil)
	}
	where := c.Arg(0, "path_or_buf", "path", "excel_writer", "name", "destination_table")
	if !isGiven(where) {
		t.show(c)
		return t.render(c)
	}
	if !r.IsSourced(t.Frame) {
		return eval.Null{}
	}
	op := t.begin(c, "write")
	if earlier, again := op.Step.Result.(*frame.Frame); again {
		op.Expose(earlier) // The branches before the step give it several frames, and its Result is only the last.
	}
	if name := writesNumbers[c.Name]; name != "" && c.Arg(-1, "index") != eval.Bool(false) && (len(t.index) == 0 || t.index[0].Name == "") {
		t = t.indexedBy([]*frame.Attr{Compute(op, textOr(c.Arg(-1, "index_label"), name), Dtype{Kind: Whole}, t.index...)})
	}
	partitions, _ := t.needAll(c, op, lineage.UseGroup, "", c.Arg(-1, "partition_cols"))
	f := t.withIndex(op)
	if header := c.Arg(-1, "header"); header != nil && !isOn(header) && !isList(header) {
		f = op.Reopen(f) // A reader finds other names than these.
	}
	target := r.Catalog.PathID(PathOf(c, where), r.File)
	if toTables[c.Name] {
		target = r.Catalog.TableIn(c.M.Text(inSchema(c, where), c.Whole).Spelt(), r.File)
	}
	f = r.Keep(op.Output(f, target))
	r.Delivers()
	rows := job.RowsOf(target, f, NamesIn(partitions)...)
	rows.MayLack(t.Unsure())
	rows.Format = strings.TrimPrefix(c.Name, "to_")
	rows.Partial = IsWord(c.Arg(-1, "if_exists"), "append") || strings.HasPrefix(textOr(c.Arg(-1, "mode"), ""), "a")
	r.PublishRows(rows)
	return eval.Null{}
}

// plotters are the packages that draw. They need the columns that they are given by name, and give nothing back.
var plotters = words.Of(`matplotlib seaborn plotly missingno`)

// lineFormat matches what Matplotlib takes for a line's style, such as "r--".
var lineFormat = lazy.Pattern(`^[-.,:ov^<>1-48sp*hH+xXDd|_bgrcmykw]{1,4}$`)

// plot is a function of one of them.
func (r *Run) plot(c *eval.Call) eval.Value {
	if d, ok := cmp.Or(c.Arg(-1, "data", "data_frame"), c.Arg(0)).(*DataFrame); ok {
		d.Rows(c.M).plot(c, "ValueError", c.Arg(-1, "x"), c.Arg(-1, "y"), c.Arg(-1, "hue"), c.Arg(-1, "col"), c.Arg(-1, "row"), c.Arg(-1, "vars"))
	}
	if d, ok := c.Arg(-1, "data").(*DataFrame); ok {
		d.Rows(c.M).plot(c, "ValueError", slices.DeleteFunc(slices.Clone(c.Args[:min(2, len(c.Args))]), func(v eval.Value) bool {
			return c.Name == "plot" && lineFormat().MatchString(textOr(v, ""))
		})...)
	}
	return figure(c)
}

func figure(c *eval.Call) eval.Value {
	made := spark.DataValue(c)
	made.Maker = "matplotlib.figure"
	return made
}

func (t *Rows) plot(c *eval.Call, raises string, labels ...eval.Value) {
	for _, label := range Labels(c, labels...) {
		if name, ok := spark.NameOf(label); ok && t.level(name.Text) == nil && !t.IsArray {
			t.column(c, name, raises)
		}
	}
}

// plotter is df.plot and df.style. Its rows are nil for a series.
type plotter struct{ rows *Rows }

func (*plotter) TypeName() string { return "PlotAccessor" }

// Invoke implements eval.Native.
func (p *plotter) Invoke(c *eval.Call) (eval.Value, bool) {
	if p.rows == nil || c.Operator {
		return figure(c), !c.Operator
	}
	return p.rows.run.Guard(c, func() eval.Value {
		p.rows.plot(c, "", c.Arg(-1, "x"), c.Arg(-1, "y"), c.Arg(-1, "column"), c.Arg(-1, "by"), c.Arg(-1, "subset"))
		return figure(c)
	})
}
