package spark

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// These operations pick or order rows, and keep the columns.

func (d *dataset) filter(c *eval.Call) eval.Value {
	condition := c.Arg(0, "condition")
	op := d.run.begin(c)
	var f *frame.Frame
	if _, object := condition.(*eval.Object); object || isFunction(condition) {
		callback(c, condition, d.row(op, lineage.UseFilter))
		f = op.Pass(d.Frame)
	} else {
		f = op.Filter(d.Frame, conditionExpr(c, condition))
	}
	filtered := d.run.dataset(f)
	filtered.class = d.class
	return filtered
}

func (d *dataset) sort(c *eval.Call) eval.Value {
	keys, sortBy := flatten(c, c.Args...), (*frame.Op).Sort
	for i, key := range keys {
		if position, ok := key.(eval.Int); ok {
			// PySpark counts from 1, and a sign gives the direction.
			keys[i], sortBy = max(position, -position), (*frame.Op).SortQuery
		}
	}
	return d.run.dataset(sortBy(d.run.begin(c), d.Frame, columnExprs(c, keys...)...))
}

// hint names columns only where it asks for partitions.
func (d *dataset) hint(c *eval.Call) eval.Value {
	name, _ := eval.KnownString(c.Arg(0))
	if name = strings.ToLower(name); name != "rebalance" && !strings.HasPrefix(name, "repartition") {
		return d
	}
	return d.partitioned(c, c.Args[1:])
}

func (d *dataset) partitioned(c *eval.Call, by []eval.Value) eval.Value {
	keys := slices.DeleteFunc(flatten(c, by...), func(v eval.Value) bool {
		_, count := v.(eval.Int)
		return count || eval.IsUnknown(v)
	})
	if len(keys) == 0 {
		return d
	}
	return d.run.dataset(d.run.begin(c).Sort(d.Frame, columnExprs(c, keys...)...))
}

// distinct is also dropDuplicates, where a dot is part of a name. Given no names, it
// compares rows by whatever columns there are.
func (d *dataset) distinct(c *eval.Call) eval.Value {
	if c.Arg(0, "subset") != nil && c.Arg(0, "subset") != (eval.Null{}) {
		return d.useExprs(c, lineage.UseGroup, usedExprs(c, exactExpr, c.Values()[1:]))
	}
	op := d.run.begin(c)
	unique := d.run.dataset(op.Pass(op.Distinct(d.Frame, true)))
	unique.class = d.class
	return unique
}

func exactExpr(c *eval.Call, v eval.Value) frame.Expr {
	if name, ok := nameOf(v); ok {
		return frame.Exactly(name)
	}
	return columnExpr(c, v)
}

// withWatermark needs a timestamp or a window, but only of a stream.
func (d *dataset) withWatermark(c *eval.Call) eval.Value {
	time := c.Arg(0, "eventTime")
	name, _ := eval.KnownString(time)
	isWindow := func(attr *frame.Attr) bool { return attr.Type.Kind == schema.Struct }
	if !d.run.session().streams || slices.ContainsFunc(d.Named(name, false), isWindow) {
		return d.use(c, lineage.UseFilter, time)
	}
	return d.useAs(c, lineage.UseFilter, stages.Timestamps, time)
}

// use reads columns and keeps the frame.
func (d *dataset) use(c *eval.Call, use lineage.Use, values ...eval.Value) *dataset {
	return d.useExprs(c, use, usedExprs(c, columnExpr, values))
}

// useAs is use for an operation that takes only some types.
func (d *dataset) useAs(c *eval.Call, use lineage.Use, accepts stages.Types, values ...eval.Value) *dataset {
	used := d.use(c, use, values...)
	names, _ := namesOf(c, values...)
	for _, name := range names {
		if found := d.Named(name.Text, false); len(found) == 1 && !accepts.Has(found[0].Type) {
			d.run.begin(c).Report(lineage.Finding{
				Rule: rule.WrongType, Column: name.Text, At: name.At, Source: onlySource(found[0]), Raises: "AnalysisException or IllegalArgumentException",
				Message: fmt.Sprintf("%s needs %q to be %s, but it is %s", c.Name, name.Text, accepts, found[0].Type), Hint: "cast the column first",
			})
		}
	}
	return used
}

func (d *dataset) useExprs(c *eval.Call, use lineage.Use, exprs []frame.Expr) *dataset {
	if len(exprs) == 0 {
		return d
	}
	return d.run.dataset(d.run.begin(c).Use(d.Frame, use, exprs...))
}

// usedExprs reads values, but for the unknown rest of an open frame's own columns.
func usedExprs(c *eval.Call, read func(*eval.Call, eval.Value) frame.Expr, values []eval.Value) (exprs []frame.Expr) {
	for _, v := range flatten(c, values...) {
		if unknown, ok := v.(*eval.Unknown); !ok || unknown.Maker != openColumns {
			exprs = append(exprs, read(c, v))
		}
	}
	return exprs
}
