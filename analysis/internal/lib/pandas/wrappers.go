package pandas

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/lib/spark"
)

// Other libraries read and write pandas' frames, or have its API. Each of their calls is put as one of pandas' own.

// wrapperNames are the words by which a file shows that it may use one.
var wrapperNames = []string{"awswrangler", "dask.dataframe", "deltalake", "pyarrow.parquet"}

var wrapperRoots = words.Of(`awswrangler dask deltalake modin pandas_gbq pyarrow`)

// wrapper returns nil for a call that is none of theirs.
func (r *Run) wrapper(c *eval.Call) eval.Value {
	switch module := strings.TrimSuffix(c.Path, "."+c.Name); {
	case module == "dask.dataframe" || module == "modin.pandas" || module == "pandas_gbq" && c.Name == "read_gbq":
		return r.asPandas(c, c.Name, c.Args...)
	case module == "pyarrow.parquet" && c.Name == "read_table":
		return tableOf(r.asPandas(c, "read_parquet", spark.OrNone(c.Arg(0, "source"))))
	case module == "deltalake" && c.Name == "DeltaTable":
		return tableOf(r.asPandas(c, "read_delta", spark.OrNone(c.Arg(0, "table_uri"))))
	case module == "deltalake" && c.Name == "write_deltalake":
		return writeAs(c, c.Arg(1, "data"), "to_delta", c.Arg(0, "table_or_uri"), c.Arg(2, "partition_by"))
	case strings.HasPrefix(module, "awswrangler."):
		return r.wrangler(c, words.Last(module))
	}
	return nil
}

// asPandas calls one of pandas' functions with the call's named arguments.
func (r *Run) asPandas(c *eval.Call, name string, args ...eval.Value) eval.Value {
	function, call := r.function(name), *c
	if function == nil {
		return nil
	}
	call.Name, call.Path, call.Args = name, "pandas."+name, args
	return function(r, &call)
}

// wrangler is a function of the AWS SDK for pandas: https://aws-sdk-pandas.readthedocs.io/en/stable/api.html.
func (r *Run) wrangler(c *eval.Call, service string) eval.Value {
	inGlue := service == "s3" || service == "athena"
	switch name := strings.TrimSuffix(c.Name, "lake"); {
	case inGlue && strings.HasPrefix(name, "read_") && strings.HasSuffix(name, "_table"):
		rows := r.FrameOf(c, r.ReadTable(c, qualified(c, c.Arg(1, "database"), c.Arg(0, "table"))))
		return r.Convert(c, rows.Frame).(*DataFrame).asked(c)
	case name == "read_sql_table":
		return r.asPandas(c, name, spark.OrNone(c.Arg(0, "table")))
	case readers[name] != nil:
		return r.asPandas(c, name, spark.OrNone(c.Arg(0, "path", "sql")))
	case name == "to_sql":
		return writeAs(c, c.Arg(0, "df"), name, qualified(c, c.Arg(3, "schema"), c.Arg(2, "table")), nil)
	case name == "to_iceberg":
		return writeAs(c, sanitized(c), "to_table", qualified(c, c.Arg(1, "database"), c.Arg(2, "table")), c.Arg(-1, "partition_cols"))
	case service != "s3" || !strings.HasPrefix(name, "to_"):
		return nil
	case isGiven(c.Arg(-1, "table")):
		rows := sanitized(c)
		if isGiven(c.Arg(1, "path")) {
			writeAs(c, rows, name, c.Arg(1, "path"), nil)
		}
		return writeAs(c, rows, "to_table", qualified(c, c.Arg(-1, "database"), c.Arg(-1, "table")), nil)
	default:
		return writeAs(c, c.Arg(0, "df"), name, c.Arg(1, "path"), c.Arg(-1, "partition_cols"))
	}
}

// qualified puts a database, if one is given, before a table's name.
func qualified(c *eval.Call, database, table eval.Value) eval.Value {
	name := c.M.Text(spark.OrNone(table), c.Whole)
	if !isGiven(database) {
		return name
	}
	return eval.Concat(c.M.Text(database, c.Whole), eval.Plain("."), name)
}

var unfitForGlue = lazy.Pattern(`\W+`)

// sanitized gives the call's frame with the names that it gets in a table of Glue's.
func sanitized(c *eval.Call) eval.Value {
	d, ok := c.Arg(0, "df").(*DataFrame)
	if !ok {
		return nil
	}
	names := c.M.NewMap(nil)
	for _, name := range d.Rows(c.M).Names() {
		if fit := strings.ToLower(unfitForGlue().ReplaceAllString(name, "_")); fit != name {
			c.M.Put(names, eval.Carried(name), eval.Plain(fit))
		}
	}
	return c.Forward(d, &eval.Call{Name: "rename", Named: []eval.Named{{Name: eval.Plain("columns"), Value: names}}})
}

// writeAs has a frame written by a method of its own, and returns nil for another value. Only text and Excel files get the index unasked.
func writeAs(c *eval.Call, rows eval.Value, method string, where, partitions eval.Value) eval.Value {
	if _, ok := rows.(*DataFrame); !ok || !isGiven(where) {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(c.Named), func(arg eval.Named) bool { return !writerOptions[arg.Name.S] })
	named = append(named,
		eval.Named{Name: eval.Plain("index"), Value: cmp.Or(c.Arg(-1, "index"), eval.Value(eval.Bool(method == "to_csv" || method == "to_excel")))},
		eval.Named{Name: eval.Plain("partition_cols"), Value: spark.OrNone(partitions)})
	if c.Arg(-1, "mode") == nil && (toTables[method] || isOn(c.Arg(-1, "dataset"))) {
		named = append(named, eval.Named{Name: eval.Plain("mode"), Value: eval.Plain("append")})
	}
	return c.Apply(&eval.Builtin{Name: method, Do: func(own *eval.Call) eval.Value {
		return own.Forward(rows, &eval.Call{Name: method, Args: []eval.Value{where}, Named: named})
	}})
}

var writerOptions = words.Of(`columns header mode`)

// arrowTable is a table of Arrow's or of Delta's. It is followed as far as its conversion to a frame.
type arrowTable struct{ of *DataFrame }

func tableOf(read eval.Value) eval.Value {
	if d, ok := read.(*DataFrame); ok {
		return &arrowTable{d}
	}
	return read
}

func (*arrowTable) TypeName() string { return "Table" }

// Invoke implements eval.Native.
func (t *arrowTable) Invoke(c *eval.Call) (eval.Value, bool) {
	r := t.of.run
	return r.Guard(c, func() eval.Value {
		switch c.Name {
		case "to_pandas":
			return t.of.asked(c)
		case "to_pyarrow_table", "to_pyarrow_dataset", "to_table":
			return tableOf(t.of.asked(c))
		}
		r.Keep(r.Begin(c, c.Name).Escape(t.of.Rows(c.M).Frame))
		return spark.DataValue(c)
	})
}

// asked gives the rows and the columns that a call asks for.
func (d *DataFrame) asked(c *eval.Call) eval.Value {
	rows := d.Rows(c.M).pushDown(c)
	if labels := c.Arg(-1, "columns"); isGiven(labels) {
		rows = rows.selectColumns(c, "", labels)
	}
	return d.run.Wrap(c, rows)
}

// HandOver implements job.Framed.
func (t *arrowTable) HandOver(c *eval.Call) *frame.Frame { return t.of.HandOver(c) }
