package spark

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
)

// deltaTable is a DeltaTable, or the builder of a merge into one.
type deltaTable struct {
	rows *dataset
	// source and both are set for a merge: the new rows, and those joined to the table's.
	source, both *dataset
}

func (*deltaTable) TypeName() string { return "DeltaTable" }

// deltaTable handles DeltaTable.forPath and forName.
func (r *Run) deltaTable(c *eval.Call, _ bool) eval.Value {
	if len(c.Args) == 0 {
		return nil
	}
	where := c.Args[min(1, len(c.Args)-1)]
	var rows eval.Value
	switch c.Name {
	case "forPath":
		rows = r.dataset(r.newReader(c).readPaths(c, "delta", []eval.Value{where}, declared{}))
	case "forName":
		rows = r.readTable(c, where)
	default:
		return nil
	}
	return &deltaTable{rows: r.frameOf(c, rows)}
}

// Invoke implements eval.Native.
func (t *deltaTable) Invoke(c *eval.Call) (eval.Value, bool) {
	r := t.rows.run
	return r.guarded(c, func() eval.Value {
		switch {
		case c.Operator:
			return nil
		case c.Name == "toDF":
			return t.rows
		case c.Name == "alias" || c.Name == "as":
			return &deltaTable{rows: r.frameOf(c, t.rows.as(c))}
		case c.Name == "merge":
			source := r.frameOf(c, c.Arg(0, "source"))
			on := frame.Join{On: conditionExpr(c, c.Arg(1, "condition"))}
			return &deltaTable{rows: t.rows, source: source, both: r.dataset(r.begin(c).Join(t.rows.Frame, source.Frame, on))}
		case c.Name == "history" || c.Name == "detail":
			return r.dataset(r.begin(c).Create(nil, true))
		case t.source != nil && c.Name != "execute", c.Name == "update", c.Name == "updateExpr", c.Name == "delete":
			t.change(c)
			return t
		}
		return dataValue(c)
	})
}

// change reads the conditions and assignments of an update, a delete or a clause of a merge.
func (t *deltaTable) change(c *eval.Call) {
	r, scope := t.rows.run, t.rows
	if t.both != nil {
		scope = t.both
		if inserts := strings.Contains(strings.ToLower(c.Name), "insert"); inserts || c.Name == "whenNotMatched" {
			scope = t.source
		}
	}
	var values, targets []frame.Expr
	for _, arg := range c.Values()[1:] {
		names, assigned, rest := entriesOf(c, arg)
		if _, isMap := arg.(*eval.Map); !isMap && arg != (eval.Null{}) {
			assigned = []eval.Value{arg}
		} else if isMap && rest != nil {
			assigned = append(assigned, rest)
		}
		targets = append(targets, columnExprs(c, names...)...)
		for _, v := range assigned {
			values = append(values, conditionExpr(c, v))
		}
	}
	all := strings.HasSuffix(c.Name, "All") && t.source != nil
	if len(values) == 0 && !all {
		return
	}
	op := r.begin(c)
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
	r.dataset(changed)
}

// withChangeFeed adds the columns that Delta gives a reader of a table's changes.
func (rd *reader) withChangeFeed(c *eval.Call, rows eval.Value) eval.Value {
	d, ok := rows.(*dataset)
	if !ok || !truthy(rd.get(c, "readchangefeed", "readchangedata")) {
		return rows
	}
	var added []frame.Computed
	for _, column := range columnsOf("_change_type string", "_commit_version bigint", "_commit_timestamp timestamp") {
		added = append(added, frame.Computed{Name: column.Name, Type: column.Type})
	}
	return rd.run.dataset(rd.run.step(rd.run.id(c)+"/changes", "change feed", c.At.Span()).Append(d.Frame, added...))
}
