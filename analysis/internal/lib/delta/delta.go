// Package delta is DeltaTable, and the declarative pipelines of Delta Live Tables and Spark.
package delta

import (
	"cmp"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Extension adds DeltaTable, mergeInto, and declarative pipelines.
var Extension = spark.Extension{
	Start:    func(r *spark.Run) eval.Library { return &library{Run: r, targets: map[string]*eval.Call{}} },
	Keywords: []string{"dlt."},
	Uses: func(text string) bool {
		return words.AnyIn(text, "dlt.table", "dlt.view", "dlt.read", "dlt.apply_changes", "dlt.create_auto_cdc")
	},
}

// library is the extension in one job.
type library struct {
	*spark.Run
	// pending are the declared tables that have yet to be made.
	pending []*declared
	// targets are the calls of create_streaming_table, by the table's name.
	targets map[string]*eval.Call
}

// Static implements eval.Library.
func (l *library) Static(c *eval.Call) (eval.Value, bool) {
	if !strings.Contains(c.Path, "DeltaTable.") {
		v := l.declarative(c)
		return v, v != nil
	}
	if owner, _, possible := spark.OwnerOf(c); !possible || owner != "DeltaTable" {
		return nil, false
	}
	return l.Guarded(c, func() eval.Value { return openTable(l.Run, c) })
}

// Method implements eval.Library. mergeInto is Spark's own builder of a merge, which stores by Spark's rule.
func (l *library) Method(c *eval.Call) (eval.Value, bool) {
	source, ok := c.Recv.(*spark.Dataset)
	if !ok || c.Name != "mergeInto" || c.Bare {
		return nil, false
	}
	return l.Guarded(c, func() eval.Value {
		read := *c
		read.Name = "table"
		target := &deltaTable{rows: l.FrameOf(c, l.ReadTable(&read, spark.OrNone(c.Arg(0, "table"))))}
		return target.merge(c, source)
	})
}

// deltaTable is a DeltaTable, or the builder of a merge into one.
type deltaTable struct {
	rows *spark.Dataset
	// source and both are set for a merge: the new rows, and those joined to the table's.
	source, both *spark.Dataset
	// evolves says that the merge may change the table's columns, and sees is the frame whose columns its latest clause names.
	evolves bool
	sees    *spark.Dataset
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
		case c.Name == "merge" && t.source == nil:
			return t.merge(c, r.FrameOf(c, c.Arg(0, "source")))
		case c.Name == "withSchemaEvolution":
			t.evolves = true
			return t
		case c.Name == "clone" || c.Name == "cloneAtVersion" || c.Name == "cloneAtTimestamp":
			t.clone(c)
			return t
		case c.Name == "optimize":
			return t
		case c.Name == "where":
			return &deltaTable{rows: r.Wrap(r.Begin(c).Filter(t.rows.Frame, spark.ConditionExpr(c, c.Arg(0, "partitionFilter"))))}
		case c.Name == "executeZOrderBy":
			r.Wrap(r.Begin(c).Use(t.rows.Frame, lineage.UseGroup, spark.ColumnExprs(c, c.Args...)...))
		case c.Name == "history" || c.Name == "detail":
			return r.Wrap(r.Begin(c).Create(nil, true))
		case t.source != nil && c.Name != "execute", c.Name == "update", c.Name == "updateExpr", c.Name == "delete":
			t.change(c)
			return t
		}
		return spark.DataValue(c)
	})
}

// clone copies the table to a path or to another name.
func (t *deltaTable) clone(c *eval.Call) {
	target := c.Arg(1, "target")
	if c.Name == "clone" {
		target = c.Arg(0, "target")
	}
	w, call := &spark.Writer{D: t.rows, Options: spark.NewOptions(c.M)}, *c
	if call.Named = nil; strings.Contains(spark.PathText(c, spark.OrNone(target)), "/") {
		w.Write(&call, target, nil)
	} else {
		w.Write(&call, nil, target)
	}
}

func (t *deltaTable) merge(c *eval.Call, source *spark.Dataset) eval.Value {
	r := t.rows.Run
	on := frame.Join{On: spark.ConditionExpr(c, c.Arg(1, "condition"))}
	return &deltaTable{rows: t.rows, source: source, both: r.Wrap(r.Begin(c).Join(t.rows.Frame, source.Frame, on)), evolves: r.Recorder.Settings.AutoMerge}
}

// change reads the conditions and assignments of an update, a delete or a clause of a merge.
func (t *deltaTable) change(c *eval.Call) {
	switch {
	case strings.HasPrefix(c.Name, "whenNotMatchedBySource") || t.source == nil:
		t.sees = t.rows
	case strings.HasPrefix(c.Name, "whenNotMatched"):
		t.sees = t.source
	case strings.HasPrefix(c.Name, "whenMatched") || t.sees == nil:
		t.sees = t.both
	}
	r, scope := t.rows.Run, t.sees
	var values []frame.Expr
	var assignments [][2]frame.Expr
	for _, arg := range c.Values()[1:] {
		names, assigned, rest := spark.EntriesOf(c, arg)
		if _, isMap := arg.(*eval.Map); !isMap && arg != (eval.Null{}) {
			assigned = []eval.Value{arg}
		} else if isMap && rest != nil {
			assigned = append(assigned, rest)
		}
		for i, v := range assigned {
			if value := spark.ConditionExpr(c, v); i < len(names) && len(spark.ColumnExprs(c, names[i])) == 1 {
				assignments = append(assignments, [2]frame.Expr{spark.ColumnExprs(c, names[i])[0], value})
			} else {
				values = append(values, value)
			}
		}
	}
	all := strings.HasSuffix(c.Name, "All") && t.source != nil
	if len(values)+len(assignments) == 0 && !all {
		return
	}
	op := r.Begin(c)
	table := cmp.Or(strings.Join(t.rows.Sources(), ", "), "the table")
	for _, pair := range assignments {
		column := schema.Column{Name: frame.AutoName(pair[0])}
		if !t.evolves || t.rows.Has(column.Name, false) {
			column.Type = op.TypeOf(t.rows.Frame, lineage.UseValue, pair[0])
		}
		op.Assign(scope.Frame, pair[1], table, column, frame.Casts)
		values = append(values, pair[1])
	}
	if all {
		// withSchemaEvolution may still follow.
		r.AtEnd(func() {
			result := op.Step.Result
			if evolved := op.AssignAll(t.source.Frame, t.rows.Frame, table, frame.Casts, t.evolves); evolved != nil {
				r.Keep(evolved.After(t.both.Frame))
			}
			op.Step.Result = result
		})
	}
	changed := op.Use(scope.Frame, lineage.UseValue, values...)
	if t.both != nil && scope != t.both {
		changed = changed.After(t.both.Frame)
	}
	r.Wrap(changed)
}
