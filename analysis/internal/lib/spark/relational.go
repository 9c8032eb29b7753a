package spark

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

func init() {
	t := datasetMethods
	t.on("join crossJoin lateralJoin", (*dataset).join)
	t.on("joinWith", func(d *dataset, c *eval.Call) eval.Value {
		other := d.run.frameOf(c, c.Arg(0))
		op := d.run.begin(c)
		joined := op.Join(d.Frame, other.Frame, frame.Join{On: requiredExpr(c, c.Arg(1))})
		return d.run.dataset(op.Append(op.Create(nil, false, joined), packed("_1", d.Frame), packed("_2", other.Frame)))
	})
	t.on("union unionAll intersect intersectAll except exceptAll subtract", func(d *dataset, c *eval.Call) eval.Value {
		other := d.run.frameOf(c, c.Arg(0, "other"))
		return d.run.dataset(d.run.begin(c).Union(d.Frame, other.Frame))
	})
	t.on("unionByName", func(d *dataset, c *eval.Call) eval.Value {
		other := d.run.frameOf(c, c.Arg(0, "other"))
		lenient := c.Arg(1, "allowMissingColumns")
		return d.run.dataset(d.run.begin(c).UnionByName(d.Frame, other.Frame, truthy(lenient) || eval.IsUnknown(lenient)))
	})
	t.on("groupBy groupby cube rollup", func(d *dataset, c *eval.Call) eval.Value {
		return &grouped{d: d, by: frame.Grouping{Keys: columnExprs(c, c.Args...)}}
	})
	t.on("agg", func(d *dataset, c *eval.Call) eval.Value { return (&grouped{d: d}).agg(c) })
}

func (d *dataset) join(c *eval.Call) eval.Value {
	other := d.run.frameOf(c, c.Arg(0, "other", "right"))
	op := d.run.begin(c)
	var join frame.Join
	if how, ok := eval.KnownString(c.Arg(2, "how", "joinType")); ok {
		join.Kind, _ = frame.ParseJoinKind(how)
	}
	for _, key := range flatten(c, c.Arg(1, "on", "usingColumns", "usingColumn", "joinExprs")) {
		if name, ok := nameOf(key); ok {
			join.Using = append(join.Using, name)
		} else if condition := requiredExpr(c, key); join.On == nil {
			join.On = condition
		} else {
			join.On = frame.Fn("and", join.On, condition)
		}
	}
	if _, unsure := join.On.(*frame.Unknown); unsure && len(join.Using) == 0 {
		// The keys may be names, of which one column each would remain.
		for _, attr := range d.Attrs() {
			if other.Has(attr.Name, false) {
				join.Using = append(join.Using, frame.Name{Text: attr.Name, Carried: true})
			}
		}
		op.TypeOf(d.Frame, lineage.UseJoin, join.On)
		join.On = nil
	}
	return d.run.dataset(op.Join(d.Frame, other.Frame, join))
}

// grouped is what groupBy, cube or rollup returns.
type grouped struct {
	d  *dataset
	by frame.Grouping
}

func (*grouped) TypeName() string { return "RelationalGroupedDataset" }

// Invoke implements eval.Native.
func (g *grouped) Invoke(c *eval.Call) (eval.Value, bool) {
	return groupedMethods.invoke(g.d.run, g, c)
}

var groupedMethods = methods[*grouped]{}

func init() {
	t := groupedMethods
	t.on("agg", (*grouped).agg)
	t.on("count", func(g *grouped, c *eval.Call) eval.Value {
		return g.d.run.dataset(g.begin(c).Aggregate(g.d.Frame, g.by, frame.As(frame.Fn("count", frame.Lit("1", schema.Int)), "count")))
	})
	t.on("avg mean sum min max", func(g *grouped, c *eval.Call) eval.Value {
		names, unknown := namesOf(c, c.Args...)
		op := g.begin(c)
		return g.d.run.dataset(uncertain(op, op.AggregateNumbers(g.d.Frame, g.by, aggregateName(c.Name), names...), unknown))
	})
	t.on("pivot", func(g *grouped, c *eval.Call) eval.Value {
		by := frame.Grouping{Keys: g.by.Keys, Pivot: columnExpr(c, c.Arg(0, "pivot_col"))}
		for _, v := range flatten(c, c.Arg(1, "values")) {
			text, known := display(c, v)
			if !known {
				by.Values = nil
				break
			}
			by.Values = append(by.Values, text)
		}
		return &grouped{g.d, by}
	})
	t.on("applyInPandas applyInPandasWithState applyInArrow apply", func(g *grouped, c *eval.Call) eval.Value {
		op := g.d.run.begin(c)
		made := schemaOf(c, c.Arg(1, "schema", "outputStructType"))
		if u, ok := c.Arg(0).(*udf); ok && u.returns.Kind == schema.Struct {
			made = declared{columns: u.returns.Fields}
		}
		rows := op.Escape(op.Use(g.d.Frame, lineage.UseGroup, g.by.Keys...))
		return g.d.run.dataset(g.d.run.build(g.d.run.step(op.Step.ID+"/result", c.Name, op.Step.At), rows, made))
	})
}

func (g *grouped) begin(c *eval.Call) *frame.Op {
	return g.d.run.beginAs(c, "agg")
}

func aggregateName(name string) string {
	switch name = strings.ToLower(name); name {
	case "mean", "average":
		return "avg"
	case "std":
		return "stddev"
	case "size":
		return "count"
	}
	return name
}

// agg takes columns, or pairs of a column's name and a function's.
func (g *grouped) agg(c *eval.Call) eval.Value {
	var exprs []frame.Expr
	for _, arg := range c.Args {
		names, functions, rest := entriesOf(c, arg)
		if len(names) == 0 {
			for _, v := range flatten(c, arg) {
				exprs = append(exprs, requiredExpr(c, v))
			}
			continue
		}
		for i, name := range names {
			function, known := eval.KnownString(functions[i])
			if !known {
				exprs = append(exprs, unknownExpr(c, functions[i]))
				continue
			}
			exprs = append(exprs, &frame.Call{Name: aggregateName(function), Args: []frame.Expr{columnExpr(c, name)}, At: c.At.Span()})
		}
		if rest != nil {
			exprs = append(exprs, unknownExpr(c, rest))
		}
	}
	return g.d.run.dataset(g.begin(c).Aggregate(g.d.Frame, g.by, exprs...))
}
