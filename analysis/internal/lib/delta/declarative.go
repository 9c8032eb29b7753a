package delta

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// The rules are from https://spark.apache.org/docs/latest/declarative-pipelines-programming-guide.html
// and https://docs.databricks.com/dlt-ref/dlt-python-ref-apply-changes.

// declarativeModules are Delta Live Tables, and Spark's own pipelines that grew out of it.
var declarativeModules = words.Of(`dlt pyspark.pipelines`)

// declared is a table of a pipeline. It is made when the whole file has run, or when another needs it.
type declared struct {
	name string
	file *ir.File
	call eval.Call
	make func(*eval.Call)
}

// declarative handles a pipeline whose tables are functions:
//
//	@dlt.table
//	def adults(): return dlt.read("people").where("age > 17")
//
// It returns nil for any other call.
func (l *library) declarative(c *eval.Call) eval.Value {
	if c.Bare || !declarativeModules[c.Path[:max(0, strings.LastIndexByte(c.Path, '.'))]] {
		return nil
	}
	l.Declarative, l.Declared = true, l.makeNamed
	switch options := *c; c.Name {
	case "read", "read_stream", "readStream":
		return l.ReadTable(c, spark.OrNone(c.Arg(0, "name")))
	case "table", "materialized_view", "view", "temporary_view", "append_flow":
		if spark.IsFunction(c.Arg(0)) {
			return l.declareTable(c, &eval.Call{Name: c.Name})
		}
		return &eval.Builtin{Name: c.Name, Do: func(on *eval.Call) eval.Value { return l.declareTable(on, &options) }}
	case "create_streaming_table", "create_streaming_live_table", "create_target_table":
		l.targets[c.M.Text(spark.OrNone(c.Arg(0, "name")), c.Whole).Symbolic()] = &options
		return eval.Null{}
	case "apply_changes", "create_auto_cdc_flow", "apply_changes_from_snapshot", "create_auto_cdc_from_snapshot_flow":
		l.declare(c, spark.OrNone(c.Arg(0, "target")), l.applyChanges)
		return eval.Null{}
	}
	if strings.HasPrefix(c.Name, "expect") {
		return expectation(c)
	}
	return nil
}

func (l *library) declare(c *eval.Call, name eval.Value, make func(*eval.Call)) {
	table := &declared{name: c.M.Text(name, c.Whole).Symbolic(), file: c.M.File(), call: *c, make: make}
	table.call.Name = table.name
	if c.M.Condition() != "" { // What holds in this branch is gone by the end of the file.
		make(&table.call)
		return
	}
	l.pending = append(l.pending, table)
}

// makeNamed makes the pending tables whose names stand in a text.
func (l *library) makeNamed(text string) {
	named := slices.Collect(words.In(strings.ToLower(text)))
	for at := 0; at >= 0; {
		if at = slices.IndexFunc(l.pending, func(t *declared) bool { return slices.Contains(named, strings.ToLower(words.Last(t.name))) }); at >= 0 {
			l.makeAt(at)
		}
	}
}

func (l *library) makeAt(at int) {
	table := l.pending[at]
	l.pending = slices.Delete(l.pending, at, at+1)
	table.call.M.RunIn(table.file, func() { table.make(&table.call) })
}

// Finish implements job.Finisher.
func (l *library) Finish(*eval.Machine) {
	for len(l.pending) > 0 {
		l.makeAt(0)
	}
}

// declareTable is the decorator's call on a function. options is the call that has made the decorator.
func (l *library) declareTable(c, options *eval.Call) eval.Value {
	name := cmp.Or(options.Arg(-1, "target"), options.Arg(0, "name"))
	if name == nil {
		name = eval.Plain(c.Name)
		if fn, ok := c.Arg(0).(*eval.Closure); ok {
			name = eval.Literal(fn.Decl.Name, fn.Decl.Pos)
		} else if checked, ok := c.Arg(0).(*eval.Builtin); ok {
			name = eval.Plain(checked.Name)
		}
	}
	l.declare(c, name, func(c *eval.Call) {
		rows := c.Apply(spark.OrNone(c.Arg(0)))
		if options.Name == "view" || options.Name == "temporary_view" {
			c.Invoke(rows, "createOrReplaceTempView", name)
			return
		}
		writer := writerOf(c, rows, cmp.Or(l.targets[c.Name], options))
		if options.Name == "append_flow" {
			writer = c.Invoke(writer, "mode", eval.Plain("append"))
		}
		c.Invoke(writer, "saveAsTable", name)
	})
	return c.Arg(0)
}

// writerOf holds the rows to the expectations and the keys among a table's options.
func writerOf(c *eval.Call, rows eval.Value, options *eval.Call) eval.Value {
	_, conditions, _ := spark.EntriesOf(c, options.Arg(-1, "expect_all"), options.Arg(-1, "expect_all_or_drop"), options.Arg(-1, "expect_all_or_fail"))
	for _, condition := range conditions {
		rows = c.Invoke(rows, "filter", condition)
	}
	writer := c.M.Invoke(rows, &eval.Call{Name: "write", Bare: true, At: c.At, Whole: c.Whole})
	if keys := spark.Flatten(c, options.Arg(-1, "partition_cols"), options.Arg(-1, "cluster_by")); len(keys) > 0 {
		return c.Invoke(writer, "clusterBy", keys...)
	}
	return writer
}

// applyChanges is a flow that keeps a table in step with a feed of changes.
func (l *library) applyChanges(c *eval.Call) {
	read := *c
	read.Name += " source"
	source := spark.OrNone(c.Arg(1, "source"))
	if !spark.IsFunction(source) {
		source = l.ReadTable(&read, source)
	} else if snapshot := spark.Flatten(c, c.Apply(source, spark.DataValue(c))); len(snapshot) > 0 {
		source = snapshot[0] // It comes with its version.
	}
	rows := l.FrameOf(c, source).Frame
	op := l.Step(l.ID(c), "apply_changes", c.At.Span())
	keys := []eval.Value{c.Arg(2, "keys"), c.Arg(-1, "track_history_column_list"), c.Arg(-1, "track_history_except_column_list"), c.Arg(3, "sequence_by")}
	rows = op.Use(rows, lineage.UseGroup, spark.ColumnExprs(c, keys...)...)
	for _, condition := range spark.Flatten(c, c.Arg(-1, "apply_as_deletes"), c.Arg(-1, "apply_as_truncates")) {
		rows = op.Filter(rows, spark.ConditionExpr(c, condition))
	}
	if kept := spark.ColumnExprs(c, c.Arg(-1, "column_list")); len(kept) > 0 {
		rows = op.Select(rows, kept...)
	}
	left, unknown := spark.NamesOf(c, c.Arg(-1, "except_column_list"))
	rows = spark.Uncertain(op, op.Drop(rows, left...), unknown)
	if kind, _ := spark.Display(c, spark.OrNone(c.Arg(-1, "stored_as_scd_type"))); kind == "2" {
		rows = op.Append(rows, frame.Computed{Name: "__START_AT"}, frame.Computed{Name: "__END_AT"})
	}
	c.Invoke(writerOf(c, l.Wrap(rows), cmp.Or(l.targets[c.Name], c)), "saveAsTable", spark.OrNone(c.Arg(0, "target")))
}

// expectation is a decorator that tests the rows of a function's result.
func expectation(made *eval.Call) eval.Value {
	_, conditions, _ := spark.EntriesOf(made, made.Arg(0))
	if len(made.Args) > 1 {
		conditions = made.Args[1:2]
	}
	return &eval.Builtin{Name: made.Name, Do: func(on *eval.Call) eval.Value {
		return &eval.Builtin{Name: on.Name, Do: func(c *eval.Call) eval.Value {
			rows := c.Apply(spark.OrNone(on.Arg(0)))
			for _, condition := range conditions {
				rows = made.Invoke(rows, "filter", condition)
			}
			return rows
		}}
	}}
}
