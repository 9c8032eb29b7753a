package spark

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// These operations pick or order rows, and keep the columns.

func (d *Dataset) filter(c *eval.Call) eval.Value {
	condition := c.Arg(0, "condition")
	op := d.Run.Begin(c)
	var f *frame.Frame
	if _, object := condition.(*eval.Object); object || IsFunction(condition) {
		callback(c, condition, d.row(op, lineage.UseFilter))
		f = op.Pass(d.Frame)
	} else {
		f = op.Filter(d.Frame, ConditionExpr(c, condition))
	}
	filtered := d.Run.Wrap(f)
	filtered.class = d.class
	return filtered
}

func (d *Dataset) sort(c *eval.Call) eval.Value {
	keys, sortBy := Flatten(c, c.Args...), (*frame.Op).Sort
	for i, key := range keys {
		if position, ok := key.(eval.Int); ok {
			// PySpark counts from 1, and a sign gives the direction.
			keys[i], sortBy = max(position, -position), (*frame.Op).SortQuery
		}
	}
	return d.Run.Wrap(sortBy(d.Run.Begin(c), d.Frame, ColumnExprs(c, keys...)...))
}

// hint names columns only where it asks for partitions.
func (d *Dataset) hint(c *eval.Call) eval.Value {
	name, _ := eval.KnownString(c.Arg(0))
	if name = strings.ToLower(name); name != "rebalance" && !strings.HasPrefix(name, "repartition") {
		return d
	}
	return d.partitioned(c, c.Args[1:])
}

func (d *Dataset) partitioned(c *eval.Call, by []eval.Value) eval.Value {
	keys := slices.DeleteFunc(Flatten(c, by...), func(v eval.Value) bool {
		_, count := v.(eval.Int)
		return count || eval.IsUnknown(v)
	})
	if len(keys) == 0 {
		return d
	}
	return d.Run.Wrap(d.Run.Begin(c).Sort(d.Frame, ColumnExprs(c, keys...)...))
}

// distinct is also dropDuplicates, where a dot is part of a name. Given no names, it
// compares rows by whatever columns there are.
func (d *Dataset) distinct(c *eval.Call) eval.Value {
	if c.Arg(0, "subset") != nil && c.Arg(0, "subset") != (eval.Null{}) {
		return d.useAll(c, lineage.UseGroup, exactExpr, c.Values()[1:])
	}
	op := d.Run.Begin(c)
	unique := d.Run.Wrap(op.Pass(op.Distinct(d.Frame, true)))
	unique.class = d.class
	return unique
}

func exactExpr(c *eval.Call, v eval.Value) frame.Expr {
	if name, ok := NameOf(v); ok {
		return frame.Exactly(name)
	}
	return columnExpr(c, v)
}

// withWatermark needs a timestamp or a window, but only of a stream.
func (d *Dataset) withWatermark(c *eval.Call) eval.Value {
	time := c.Arg(0, "eventTime")
	name, _ := eval.KnownString(time)
	isWindow := func(attr *frame.Attr) bool { return attr.Type.Kind == schema.Struct }
	if !d.Run.TheSession().streams || slices.ContainsFunc(d.Named(name, false), isWindow) {
		return d.Use(c, lineage.UseFilter, time)
	}
	return d.useAs(c, lineage.UseFilter, timestamps, time)
}

// Use reads columns and keeps the frame.
func (d *Dataset) Use(c *eval.Call, use lineage.Use, values ...eval.Value) *Dataset {
	return d.useAll(c, use, columnExpr, values)
}

// typeSet is the types that an operation takes.
type typeSet struct {
	name string
	has  func(schema.Type) bool
}

var (
	numbers    = typeSet{"a number", schema.Type.Numeric}
	timestamps = typeSet{"a timestamp", func(t schema.Type) bool { return t.Kind == schema.Timestamp }}
)

// useAs is Use for an operation that takes only some types.
func (d *Dataset) useAs(c *eval.Call, use lineage.Use, accepts typeSet, values ...eval.Value) *Dataset {
	used := d.Use(c, use, values...)
	names, _ := NamesOf(c, values...)
	for _, name := range names {
		if found := d.Named(name.Text, false); len(found) == 1 && found[0].Type.Known() && !accepts.has(found[0].Type) {
			d.Run.Begin(c).Report(lineage.Finding{
				Rule: rule.WrongType, Column: name.Text, At: name.At, Source: OnlySource(found[0]), Raises: "AnalysisException or IllegalArgumentException",
				Message: fmt.Sprintf("%s needs %q to be %s, but it is %s", c.Name, name.Text, accepts.name, found[0].Type), Hint: "cast the column first",
			})
		}
	}
	return used
}

func (d *Dataset) useAll(c *eval.Call, use lineage.Use, read func(*eval.Call, eval.Value) frame.Expr, values []eval.Value) *Dataset {
	exprs := d.usedExprs(c, read, values)
	if len(exprs) == 0 && len(Flatten(c, values...)) == 0 {
		return d
	}
	return d.Run.Wrap(d.Run.Begin(c).Use(d.Frame, use, exprs...))
}

// usedExprs reads values, but for the unknown rest of an open frame's own columns.
func (d *Dataset) usedExprs(c *eval.Call, read func(*eval.Call, eval.Value) frame.Expr, values []eval.Value) (exprs []frame.Expr) {
	for _, v := range d.keys(c, values...) {
		if unknown, ok := v.(*eval.Unknown); !ok || unknown.Maker != OpenColumns {
			exprs = append(exprs, read(c, v))
		}
	}
	return exprs
}

// keys lists the values that stand for some of the frame's columns.
func (d *Dataset) keys(c *eval.Call, values ...eval.Value) []eval.Value {
	keys := Flatten(c, values...)
	for i, key := range keys {
		if rest, ok := key.(*eval.Unknown); ok {
			keys[i] = NamesFor(d.Frame, rest)
		}
	}
	return keys
}
