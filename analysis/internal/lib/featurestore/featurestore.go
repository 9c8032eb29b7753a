// Package featurestore is the client of Databricks' feature store, under its old name and its new one.
// The rules are from https://api-docs.databricks.com/python/feature-engineering/latest/.
package featurestore

import (
	"cmp"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

var packages = []string{"feature_store", "feature_engineering"}

// Extension adds feature tables, and the training sets that are looked up in them.
var Extension = spark.Extension{
	Start: func(r *spark.Run) eval.Library {
		return spark.Statics(func(c *eval.Call) eval.Value { return construct(r, c) })
	},
	StartsWork: func(name string) bool { return name == "FeatureLookup" },
	Keywords:   packages,
	Uses:       func(text string) bool { return strings.Contains(text, "databricks") && words.AnyIn(text, packages...) },
}

func construct(r *spark.Run, c *eval.Call) (made eval.Value) {
	if c.Bare || !strings.HasPrefix(c.Path, "databricks.feature_") {
		return nil
	}
	switch c.Name {
	case "FeatureStoreClient", "FeatureEngineeringClient":
		return client{r}
	case "FeatureLookup":
		made, _ = r.Guarded(c, func() eval.Value { return lookUp(r, c) })
	case "FeatureFunction":
		_, inputs, _ := spark.EntriesOf(c, c.Arg(-1, "input_bindings"))
		name, _ := eval.KnownString(cmp.Or(c.Arg(-1, "output_name"), c.Arg(0, "udf_name")))
		return &feature{keys: spark.ColumnExprs(c, inputs...), computed: name}
	}
	return made
}

// feature is a FeatureLookup, which has rows, or a FeatureFunction, which computes a column.
type feature struct {
	// keys are the columns that it needs of the training data.
	keys     []frame.Expr
	rows     *frame.Frame
	computed string
}

func (*feature) TypeName() string { return "FeatureLookup" }

// lookUp reads the features of a table: those that are named, or else all but the keys.
func lookUp(r *spark.Run, c *eval.Call) eval.Value {
	keys := []eval.Value{c.Arg(1, "lookup_key"), c.Arg(-1, "timestamp_lookup_key")}
	rows := r.FrameOf(c, r.ReadTable(c, spark.OrNone(c.Arg(0, "table_name")))).Frame
	op := r.Step(r.ID(c)+"/features", "FeatureLookup", c.At.Span())
	if named := spark.ColumnExprs(c, c.Arg(-1, "feature_names", "feature_name")); len(named) > 0 {
		rows = op.Select(rows, named...)
	} else {
		names, _ := spark.NamesOf(c, keys...)
		op.Step.Op, rows = lineage.OpOther, op.Drop(rows, names...)
	}
	old, renamed, rest := spark.EntriesOf(c, spark.Flatten(c, c.Arg(-1, "rename_outputs"))...)
	if name := c.Arg(-1, "output_name"); name != nil {
		old, renamed = spark.Flatten(c, c.Arg(-1, "feature_name")), []eval.Value{name}
	}
	for i := range old {
		names, unknown := spark.NamesOf(c, old[i], renamed[min(i, len(renamed)-1)])
		if rest = cmp.Or(rest, unknown); len(names) == 2 {
			rows = op.Rename(rows, names[0], names[1].Text)
		}
	}
	return &feature{keys: spark.ColumnExprs(c, keys...), rows: r.Wrap(spark.Uncertain(op, rows, rest)).Frame}
}

type client struct{ *spark.Run }

func (client) TypeName() string { return "FeatureStoreClient" }

// Invoke implements eval.Native.
func (fs client) Invoke(c *eval.Call) (eval.Value, bool) {
	return fs.Guarded(c, func() eval.Value {
		switch c.Name {
		case "read_table":
			return fs.ReadTable(c, spark.OrNone(c.Arg(0, "name")))
		case "create_table", "create_feature_table":
			keys := c.M.Seq(spark.Flatten(c, c.Arg(1, "primary_keys", "keys"), c.Arg(-1, "timestamp_keys", "timeseries_columns", "timeseries_column"), c.Arg(-1, "partition_columns"))...)
			return fs.write(c, c.Arg(2, "df", "features_df"), "clusterBy", keys)
		case "write_table":
			if mode, _ := eval.KnownString(c.Arg(2, "mode")); mode == "overwrite" {
				return fs.write(c, c.Arg(1, "df"), "mode", eval.Plain(mode))
			}
			return fs.write(c, c.Arg(1, "df"), "mode", eval.Plain("append"))
		case "create_training_set":
			return fs.trainingSet(c)
		case "log_model":
			return spark.DataValue(c) // It keeps the training set's lookups, and reads no other column.
		}
		return nil
	})
}

// write saves rows, if there are any, with one setting. A feature table takes new columns.
func (fs client) write(c *eval.Call, rows eval.Value, setting string, value eval.Value) eval.Value {
	if rows == nil || rows == (eval.Null{}) {
		return spark.DataValue(c)
	}
	w := &spark.Writer{D: fs.FrameOf(c, rows), Options: spark.NewOptions(c.M)}
	w.Put(c, eval.Plain(setting), value)
	w.Put(c, eval.Plain("mergeSchema"), eval.Bool(true))
	call := *c
	call.Named = nil
	return w.Write(&call, nil, spark.OrNone(c.Arg(0, "name")))
}

func (fs client) trainingSet(c *eval.Call) eval.Value {
	rows := fs.FrameOf(c, spark.OrNone(c.Arg(0, "df"))).Frame
	op := fs.Begin(c)
	rows = op.Use(rows, lineage.UseValue, spark.ColumnExprs(c, c.Arg(2, "label"))...)
	for _, v := range spark.Flatten(c, c.Arg(1, "feature_lookups", "feature_spec")) {
		switch f, ok := v.(*feature); {
		case !ok:
			rows = spark.Uncertain(op, rows, c.M.Why(v, c.Whole))
		case f.rows == nil:
			rows = op.WithColumn(rows, f.computed, &frame.UDF{Args: f.keys})
		default:
			rows = op.Join(op.Use(rows, lineage.UseJoin, f.keys...), f.rows, frame.Join{})
		}
	}
	excluded, unknown := spark.NamesOf(c, c.Arg(3, "exclude_columns"))
	return trainingSet{fs.Wrap(spark.Uncertain(op, op.Drop(rows, excluded...), unknown))}
}

type trainingSet struct{ rows *spark.Dataset }

func (trainingSet) TypeName() string { return "TrainingSet" }

// Invoke implements eval.Native.
func (t trainingSet) Invoke(c *eval.Call) (eval.Value, bool) { return t.rows, c.Name == "load_df" }

// HandOver implements job.Framed.
func (t trainingSet) HandOver(*eval.Call) *frame.Frame { return t.rows.Frame }
