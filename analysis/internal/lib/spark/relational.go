package spark

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

func (d *Dataset) joinWith(c *eval.Call) eval.Value {
	other := d.Run.FrameOf(c, c.Arg(0))
	op := d.Run.Begin(c)
	joined := op.Join(d.Frame, other.Frame, frame.Join{On: requiredExpr(c, c.Arg(1))})
	return d.Run.Wrap(op.Append(op.Create(nil, false, joined), Packed("_1", d.Frame), Packed("_2", other.Frame)))
}

func (d *Dataset) unite(c *eval.Call) eval.Value {
	other := d.Run.FrameOf(c, c.Arg(0, "other"))
	op := d.Run.Begin(c)
	if op.Step.Op == lineage.OpCompareRows {
		op.Distinct(d.Frame, false)
	}
	return d.Run.Wrap(op.Union(d.Frame, other.Frame))
}

func (d *Dataset) unionByName(c *eval.Call) eval.Value {
	other := d.Run.FrameOf(c, c.Arg(0, "other"))
	lenient := c.Arg(1, "allowMissingColumns")
	return d.Run.Wrap(d.Run.Begin(c).UnionByName(d.Frame, other.Frame, Truthy(lenient) || eval.IsUnknown(lenient)))
}

// subquery is exists and scalar, which make a column of a frame.
func (d *Dataset) subquery(c *eval.Call) eval.Value {
	result := &frame.Literal{Text: c.Name + "()", Type: schema.Of(schema.Boolean), After: d.Frame}
	if c.Name == "scalar" {
		if result.Type = (schema.Type{}); d.Len() == 1 {
			result.Type = d.Attrs()[0].Type
		}
	}
	return d.Run.NewColumn(c, &frame.UDF{Name: "subquery", Args: append(d.Run.takeOuter(), result), Returns: result.Type})
}

// takeOuter returns the columns that a subquery names of the query around it.
func (r *Run) takeOuter() (columns []frame.Expr) {
	columns, r.outer = r.outer, nil
	return columns
}

func (d *Dataset) groupBy(c *eval.Call) eval.Value {
	return &grouped{d: d, by: frame.Grouping{Keys: ColumnExprs(c, d.keys(c, c.Args...)...)}}
}

func (d *Dataset) join(c *eval.Call) eval.Value {
	other := d.Run.FrameOf(c, c.Arg(0, "other", "right"))
	op := d.Run.Begin(c)
	var join frame.Join
	if c.Name == "lateralJoin" {
		op.Use(d.Frame, lineage.UseJoin, d.Run.takeOuter()...)
	}
	if how, ok := eval.KnownString(c.Arg(2, "how", "joinType")); ok {
		join.Kind, _ = frame.ParseJoinKind(how)
		op.NoteConstants("", how)
	}
	for _, key := range Flatten(c, c.Arg(1, "on", "usingColumns", "usingColumn", "joinExprs")) {
		if rest, ok := key.(*eval.Unknown); ok {
			for _, side := range [...]*frame.Frame{d.Frame, other.Frame} {
				if foreign := NamesFor(side, rest); foreign != rest {
					op.TypeOf(side, lineage.UseJoin, unknownOf(foreign))
				}
			}
		}
		if name, ok := NameOf(key); ok {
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
	return d.Run.Wrap(op.Join(d.Frame, other.Frame, join))
}

// grouped is what groupBy, cube or rollup returns.
type grouped struct {
	d  *Dataset
	by frame.Grouping
}

func (*grouped) TypeName() string { return "RelationalGroupedDataset" }

// Invoke implements eval.Native.
func (g *grouped) Invoke(c *eval.Call) (eval.Value, bool) {
	if isUncalled(c) {
		return Bound(g, c.Name), true
	}
	return groupedMethods.Invoke(g.d.Run, g, c)
}

var groupedMethods = Methods[*grouped]{}

func init() {
	t := groupedMethods
	t.On("agg", (*grouped).agg)
	t.On("count", func(g *grouped, c *eval.Call) eval.Value {
		return g.d.Run.Wrap(g.begin(c).Aggregate(g.d.Frame, g.by, frame.As(frame.Fn("count", frame.Lit("1", schema.Int)), "count")))
	})
	t.On("avg mean sum min max", func(g *grouped, c *eval.Call) eval.Value {
		names, unknown := NamesOf(c, c.Args...)
		op := g.begin(c)
		return g.d.Run.Wrap(Uncertain(op, op.AggregateNumbers(g.d.Frame, g.by, aggregateName(c.Name), names...), unknown))
	})
	t.On("pivot", func(g *grouped, c *eval.Call) eval.Value {
		by := frame.Grouping{Keys: g.by.Keys, Pivot: columnExpr(c, c.Arg(0, "pivot_col"))}
		for _, v := range Flatten(c, c.Arg(1, "values")) {
			text, known := Display(c, v)
			if !known {
				by.Values = nil
				break
			}
			_, by.Quoted = v.(eval.Str)
			by.Values = append(by.Values, text)
		}
		return &grouped{g.d, by}
	})
	t.On("applyInPandas applyInPandasWithState applyInArrow apply", func(g *grouped, c *eval.Call) eval.Value {
		op, body := g.d.Run.Begin(c), c.Arg(0, "func")
		made := SchemaOf(c, c.Arg(1, "schema", "outputStructType"))
		if u, ok := body.(*udf); ok && u.returns.Kind == schema.Struct {
			made, body = job.Declared{Columns: u.returns.Fields}, u.batches
		}
		rows := op.Use(g.d.Frame, lineage.UseGroup, g.by.Keys...)
		if c.Name == "apply" || c.Name == "applyInPandas" {
			if result := g.d.Run.inBatches(c, body, rows, made); result != nil {
				return result
			}
		}
		rows = op.Escape(rows)
		return g.d.Run.Wrap(g.d.Run.Build(g.d.Run.Step(op.Step.ID+"/result", c.Name, op.Step.At), rows, made))
	})
}

func (g *grouped) begin(c *eval.Call) *frame.Op {
	return g.d.Run.BeginAs(c, "agg")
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
		names, functions, rest := EntriesOf(c, arg)
		if len(names) == 0 {
			for _, v := range Flatten(c, arg) {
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
	return g.d.Run.Wrap(g.begin(c).Aggregate(g.d.Frame, g.by, exprs...))
}

// Packed is a column that holds whole rows of a frame.
func Packed(name string, f *frame.Frame) frame.Computed {
	column := frame.Computed{Name: name, Inputs: f.Attrs()}
	if !f.Open() && f.Complete() {
		column.Type = schema.StructOf(f.Schema())
	}
	return column
}
