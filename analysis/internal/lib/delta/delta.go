// Package delta is DeltaTable, and the declarative pipelines of Delta Live Tables and Spark.
package delta

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// Extension adds DeltaTable, and declarative pipelines.
var Extension = spark.Extension{Start: func(r *spark.Run) eval.Library {
	return spark.Statics(func(c *eval.Call) eval.Value {
		if !strings.Contains(c.Path, "DeltaTable.") {
			return declarative(r, c)
		}
		if owner, _, possible := spark.OwnerOf(c); !possible || owner != "DeltaTable" {
			return nil
		}
		v, _ := r.Guarded(c, func() eval.Value { return openTable(r, c) })
		return v
	})
}}

// deltaTable is a DeltaTable, or the builder of a merge into one.
type deltaTable struct {
	rows *spark.Dataset
	// source and both are set for a merge: the new rows, and those joined to the table's.
	source, both *spark.Dataset
}

func (*deltaTable) TypeName() string { return "DeltaTable" }

// openTable handles DeltaTable.forPath and forName.
func openTable(r *spark.Run, c *eval.Call) eval.Value {
	if len(c.Args) == 0 {
		return nil
	}
	where := c.Args[min(1, len(c.Args)-1)]
	var rows eval.Value
	switch c.Name {
	case "forPath":
		rows = r.Wrap(r.NewReader(c).ReadPaths(c, "delta", []eval.Value{where}, job.Declared{}))
	case "forName":
		rows = r.ReadTable(c, where)
	default:
		return nil
	}
	return &deltaTable{rows: r.FrameOf(c, rows)}
}

// Invoke implements eval.Native.
func (t *deltaTable) Invoke(c *eval.Call) (eval.Value, bool) {
	r := t.rows.Run
	return r.Guarded(c, func() eval.Value {
		switch {
		case c.Operator:
			return nil
		case c.Name == "toDF":
			return t.rows
		case c.Name == "alias" || c.Name == "as":
			return &deltaTable{rows: r.FrameOf(c, t.rows.As(c))}
		case c.Name == "merge":
			source := r.FrameOf(c, c.Arg(0, "source"))
			on := frame.Join{On: spark.ConditionExpr(c, c.Arg(1, "condition"))}
			return &deltaTable{rows: t.rows, source: source, both: r.Wrap(r.Begin(c).Join(t.rows.Frame, source.Frame, on))}
		case c.Name == "history" || c.Name == "detail":
			return r.Wrap(r.Begin(c).Create(nil, true))
		case t.source != nil && c.Name != "execute", c.Name == "update", c.Name == "updateExpr", c.Name == "delete":
			t.change(c)
			return t
		}
		return spark.DataValue(c)
	})
}

// change reads the conditions and assignments of an update, a delete or a clause of a merge.
func (t *deltaTable) change(c *eval.Call) {
	r, scope := t.rows.Run, t.rows
	if t.both != nil {
		scope = t.both
		if inserts := strings.Contains(strings.ToLower(c.Name), "insert"); inserts || c.Name == "whenNotMatched" {
			scope = t.source
		}
	}
	var values, targets []frame.Expr
	for _, arg := range c.Values()[1:] {
		names, assigned, rest := spark.EntriesOf(c, arg)
		if _, isMap := arg.(*eval.Map); !isMap && arg != (eval.Null{}) {
			assigned = []eval.Value{arg}
		} else if isMap && rest != nil {
			assigned = append(assigned, rest)
		}
		targets = append(targets, spark.ColumnExprs(c, names...)...)
		for _, v := range assigned {
			values = append(values, spark.ConditionExpr(c, v))
		}
	}
	all := strings.HasSuffix(c.Name, "All") && t.source != nil
	if len(values) == 0 && !all {
		return
	}
	op := r.Begin(c)
	op.Use(t.rows.Frame, lineage.UseValue, targets...)
	if all {
		// The new rows must have every column of the table.
		for _, name := range t.rows.Names() {
			op.Lookup(t.source.Frame, frame.Name{Text: name}, frame.Lookup{Use: lineage.UseValue, Plain: true, Raises: "AnalysisException DELTA_MERGE_UNRESOLVED_EXPRESSION"})
		}
	}
	changed := op.Use(scope.Frame, lineage.UseValue, values...)
	if t.both != nil && scope != t.both {
		changed = changed.After(t.both.Frame)
	}
	r.Wrap(changed)
}
