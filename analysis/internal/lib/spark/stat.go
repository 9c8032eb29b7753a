package spark

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/lineage"
)

// accessor is df.na or df.stat.
type accessor struct {
	d     *Dataset
	table *Methods[*Dataset]
}

func (*accessor) TypeName() string { return "DataFrameFunctions" }

// Invoke implements eval.Native.
func (a *accessor) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "apply" {
		return a, true
	}
	if isUncalled(c) {
		return Bound(a, c.Name), true
	}
	return a.table.Invoke(a.d.Run, a.d, c)
}

var naMethods = Methods[*Dataset]{}

func init() {
	naMethods.On("drop", (*Dataset).dropNulls)
	naMethods.On("fill", (*Dataset).fillNulls)
	naMethods.On("replace", (*Dataset).replace)
}

func (d *Dataset) correlate(c *eval.Call) eval.Value {
	d.useAs(c, lineage.UseValue, numbers, c.Arg(0, "col1"), c.Arg(1, "col2"))
	return DataValue(c)
}

func (d *Dataset) approxQuantile(c *eval.Call) eval.Value {
	d.useAs(c, lineage.UseValue, numbers, c.Arg(0, "col"))
	return DataValue(c)
}

func (d *Dataset) sketch(c *eval.Call) eval.Value {
	d.Use(c, lineage.UseValue, c.Arg(0, "col"))
	return DataValue(c)
}

func (d *Dataset) crosstab(c *eval.Call) eval.Value {
	keys := d.usedExprs(c, columnExpr, []eval.Value{c.Arg(0, "col1"), c.Arg(1, "col2")})
	used := d.Run.Begin(c).UseValues(d.Frame, lineage.UseGroup, "labels its table with", keys...)
	return d.Run.Wrap(d.Run.Begin(c).Create(nil, true, used))
}

func (d *Dataset) sampleBy(c *eval.Call) eval.Value {
	strata := d.usedExprs(c, columnExpr, []eval.Value{c.Arg(0, "col")})
	return d.Run.Wrap(d.Run.Begin(c).UseValues(d.Frame, lineage.UseFilter, "looks up the fractions for", strata...))
}

func (d *Dataset) freqItems(c *eval.Call) eval.Value {
	names, unknown := NamesOf(c, c.Arg(0, "cols"))
	var exprs []frame.Expr
	for _, name := range names {
		exprs = append(exprs, frame.As(frame.Fn("array", frame.Col(name)), name.Text+"_freqItems"))
	}
	op := d.Run.Begin(c)
	return d.Run.Wrap(Uncertain(op, op.Select(d.Frame, exprs...), unknown))
}

// subset finds the list of columns among the arguments of a method of na.
func subset(c *eval.Call, position int) eval.Value {
	if named := c.Arg(position, "subset", "cols"); named != nil && named != (eval.Null{}) {
		return named
	}
	return nil
}

// CountsNulls reports whether the arguments of dropna have it count a row's values. A column with no gaps then matters too.
func CountsNulls(args ...eval.Value) bool {
	return slices.ContainsFunc(args, func(v eval.Value) bool {
		word, isWord := eval.KnownString(v)
		return v != nil && v != eval.Null{} && v.TypeName() != "List" && (!isWord || word == "all")
	})
}

func (d *Dataset) dropNulls(c *eval.Call) eval.Value {
	op := d.Run.BeginAs(c, "na.drop")
	if CountsNulls(c.Arg(0, "how"), c.Arg(1, "thresh")) {
		op.Step.Op = lineage.OpFilter
	}
	columns := subset(c, 2)
	if at := slices.IndexFunc(c.Args, func(v eval.Value) bool { return v.TypeName() == "List" }); at >= 0 {
		columns = c.Args[at]
	}
	if columns == nil {
		return d.Run.Wrap(op.UseAll(d.Frame, lineage.UseFilter))
	}
	return d.Run.Wrap(op.Pass(d.Use(c, lineage.UseFilter, columns).Frame))
}

func (d *Dataset) fillNulls(c *eval.Call) eval.Value {
	columns := subset(c, 1)
	if entries, ok := c.Arg(0, "value").(*eval.Map); ok {
		keys, _, rest := c.M.Entries(entries)
		columns = c.M.NewList(ir.Sequence, keys, rest)
	}
	return d.substitute(c, d.Run.BeginAs(c, "na.fill"), columns, func(name string) eval.Value {
		if entries, ok := c.Arg(0, "value").(*eval.Map); ok {
			return c.M.Lookup(entries, eval.Plain(name))
		}
		return c.Arg(0, "value")
	})
}

func (d *Dataset) replace(c *eval.Call) eval.Value {
	columns := subset(c, 2)
	if !job.InPython(c) {
		columns = c.Arg(0)
	}
	if all, _ := eval.KnownString(columns); all == "*" {
		columns = nil
	}
	old := c.Arg(0, "to_replace")
	if !job.InPython(c) {
		old = c.Arg(1)
	}
	return d.substitute(c, d.Run.BeginAs(c, "na.replace"), columns, func(string) eval.Value { return sample(c, c.M.Seq(keysOrItems(c, old)...)) })
}

func keysOrItems(c *eval.Call, v eval.Value) []eval.Value {
	if entries, ok := v.(*eval.Map); ok {
		keys, _, _ := c.M.Entries(entries)
		return keys
	}
	return Flatten(c, v)
}

// substitute is fillna and replace, on some columns or on all. They pass over a column whose type is not that of
// the value, without a word. Only fillna with a dict casts the value instead.
func (d *Dataset) substitute(c *eval.Call, op *frame.Op, columns eval.Value, valueFor func(name string) eval.Value) eval.Value {
	attrs := d.Attrs()
	if names, _ := NamesOf(c, columns); len(names) > 0 {
		attrs = nil
		for _, name := range names {
			attrs = append(attrs, d.Named(name.Text, false)...)
		}
	}
	_, casts := c.Arg(0, "value").(*eval.Map)
	for _, attr := range attrs {
		value := valueFor(attr.Name)
		fraction, _ := value.(eval.Float)
		switch given := valueType(c, value, 0); {
		case !given.Known():
		case !attr.Type.Known():
			op.Does(attr, "")
		case casts && op.Step.Op == lineage.OpNulls && frame.Casts(given, attr.Type) == lineage.Broken:
			op.Misuse(frame.Argument{Name: attr.Name, Type: attr.Type, Column: attr.Value}, frame.Name{At: c.At.Span()}, "AnalysisException DATATYPE_MISMATCH",
				fmt.Sprintf("the value for %q is %s, which cannot be cast to %s", attr.Name, given, attr.Type))
		case IsWhole(attr.Type.Kind) && fraction != eval.Float(int64(fraction)):
			op.Does(attr, "cuts the value for %q to a whole number", attr.Name)
		case given.Kind == attr.Type.Kind || given.Numeric() && attr.Type.Numeric() || casts && op.Step.Op == lineage.OpNulls:
			op.Does(attr, "acts on %q", attr.Name)
		default:
			op.Does(attr, "passes over %q, whose type is not that of its value", attr.Name)
		}
	}
	filled := d.Run.Wrap(op.Use(d.Frame, lineage.UseValue, d.usedExprs(c, columnExpr, []eval.Value{columns})...))
	filled.class = d.class
	return filled
}

// describe has a row of text for each statistic, and a column for each number or string.
func (d *Dataset) describe(c *eval.Call) eval.Value {
	op, f := d.Run.Begin(c), d.Frame
	if c.Name == "describe" && len(c.Args) > 0 {
		f = op.Select(f, d.selection(c, columnExpr)...)
	} else if Dotted(f) {
		f = op.UseAll(f, lineage.UseValue)
	}
	return d.Run.Wrap(op.Describe(f))
}

// Dotted reports whether a column has a dot in its name, which fails every
// operation that goes through all columns by name.
func Dotted(f *frame.Frame) bool {
	return slices.ContainsFunc(f.Attrs(), func(attr *frame.Attr) bool { return strings.Contains(attr.Name, ".") })
}
