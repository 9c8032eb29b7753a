package delta

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
)

// declarativeModules are Delta Live Tables, and Spark's own pipelines that grew out of it.
var declarativeModules = words.Of(`dlt pyspark.pipelines`)

// declarative handles a pipeline whose tables are functions:
//
//	@dlt.table
//	def adults(): return dlt.read("people").where("age > 17")
//
// It returns nil for any other call.
func declarative(r *spark.Run, c *eval.Call) eval.Value {
	if c.Bare || !declarativeModules[c.Path[:max(0, strings.LastIndexByte(c.Path, '.'))]] {
		return nil
	}
	r.Declarative = true
	switch {
	case c.Name == "read" || c.Name == "read_stream" || c.Name == "readStream":
		return r.ReadTable(c, spark.OrNone(c.Arg(0, "name")))
	case c.Name == "table" || c.Name == "materialized_view" || c.Name == "view" || c.Name == "temporary_view":
		if spark.IsFunction(c.Arg(0)) {
			return declareTable(c, c.Name, nil)
		}
		return &eval.Builtin{Name: c.Name, Do: func(on *eval.Call) eval.Value { return declareTable(on, c.Name, c.Arg(0, "name")) }}
	case strings.HasPrefix(c.Name, "expect"):
		return expectation(c)
	}
	return nil
}

// declareTable runs the decorated function, and names the decorator's call after its table.
func declareTable(c *eval.Call, kind string, name eval.Value) eval.Value {
	if name == nil {
		name = eval.Plain(c.Name)
		if fn, ok := c.Arg(0).(*eval.Closure); ok {
			name = eval.Literal(fn.Decl.Name, fn.Decl.Pos)
		} else if checked, ok := c.Arg(0).(*eval.Builtin); ok {
			name = eval.Plain(checked.Name)
		}
	}
	c.Name = c.M.Text(name, c.Whole).Symbolic()
	rows := c.Apply(spark.OrNone(c.Arg(0)))
	if kind == "view" || kind == "temporary_view" {
		c.Invoke(rows, "createOrReplaceTempView", name)
	} else {
		c.Invoke(c.M.Invoke(rows, &eval.Call{Name: "write", Bare: true, At: c.At, Whole: c.Whole}), "saveAsTable", name)
	}
	return c.Arg(0)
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
