package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
)

// accessor is df.na or df.stat.
type accessor struct {
	d     *dataset
	table *methods[*dataset]
}

func (*accessor) TypeName() string { return "DataFrameFunctions" }

// Invoke implements eval.Native.
func (a *accessor) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "apply" {
		return a, true
	}
	return a.table.invoke(a.d.run, a.d, c)
}

var naMethods = methods[*dataset]{}

func init() {
	naMethods.on("drop", (*dataset).dropNulls)
	naMethods.on("fill", (*dataset).fillNulls)
	naMethods.on("replace", (*dataset).replace)

	t := datasetMethods
	t.on("na", func(d *dataset, _ *eval.Call) eval.Value { return &accessor{d, &naMethods} })
	t.on("stat", func(d *dataset, _ *eval.Call) eval.Value { return &accessor{d, &datasetMethods} })
	t.on("dropna", (*dataset).dropNulls)
	t.on("fillna", (*dataset).fillNulls)
	t.on("replace", (*dataset).replace)
	t.on("corr cov", func(d *dataset, c *eval.Call) eval.Value {
		d.useAs(c, lineage.UseValue, stages.Numbers, c.Arg(0, "col1"), c.Arg(1, "col2"))
		return dataValue(c)
	})
	t.on("approxQuantile", func(d *dataset, c *eval.Call) eval.Value {
		d.useAs(c, lineage.UseValue, stages.Numbers, c.Arg(0, "col"))
		return dataValue(c)
	})
	t.on("bloomFilter countMinSketch", func(d *dataset, c *eval.Call) eval.Value {
		d.use(c, lineage.UseValue, c.Arg(0, "col"))
		return dataValue(c)
	})
	t.on("crosstab", func(d *dataset, c *eval.Call) eval.Value {
		used := d.use(c, lineage.UseGroup, c.Arg(0, "col1"), c.Arg(1, "col2"))
		return d.run.dataset(d.run.begin(c).Create(nil, true, used.Frame))
	})
	t.on("freqItems", func(d *dataset, c *eval.Call) eval.Value {
		names, unknown := namesOf(c, c.Arg(0, "cols"))
		var exprs []frame.Expr
		for _, name := range names {
			exprs = append(exprs, frame.As(frame.Fn("array", frame.Col(name)), name.Text+"_freqItems"))
		}
		op := d.run.begin(c)
		return d.run.dataset(uncertain(op, op.Select(d.Frame, exprs...), unknown))
	})
	t.on("describe summary", (*dataset).describe)
}

// subset finds the list of columns among the arguments of a method of na.
func subset(c *eval.Call, position int) eval.Value {
	if named := c.Arg(position, "subset", "cols"); named != nil && named != (eval.Null{}) {
		return named
	}
	return nil
}

func (d *dataset) dropNulls(c *eval.Call) eval.Value {
	op := d.run.beginAs(c, "na.drop")
	columns := subset(c, 2)
	if at := slices.IndexFunc(c.Args, func(v eval.Value) bool { return v.TypeName() == "List" }); at >= 0 {
		columns = c.Args[at]
	}
	if columns == nil {
		return d.run.dataset(op.UseAll(d.Frame, lineage.UseFilter))
	}
	return d.run.dataset(op.Pass(d.use(c, lineage.UseFilter, columns).Frame))
}

func (d *dataset) fillNulls(c *eval.Call) eval.Value {
	columns := subset(c, 1)
	if entries, ok := c.Arg(0, "value").(*eval.Map); ok {
		keys, _, rest := c.M.Entries(entries)
		columns = c.M.NewList(ir.Sequence, keys, rest)
	}
	if len(flatten(c, columns)) == 0 {
		return d
	}
	d.run.beginAs(c, "na.fill")
	return d.use(c, lineage.UseValue, columns)
}

func (d *dataset) replace(c *eval.Call) eval.Value {
	columns := subset(c, 2)
	if !inPython(c) {
		columns = c.Arg(0)
	}
	if all, _ := eval.KnownString(columns); all == "*" || len(flatten(c, columns)) == 0 {
		return d
	}
	d.run.beginAs(c, "na.replace")
	return d.use(c, lineage.UseValue, columns)
}

// describe has a row of text for each statistic, and a column for each number or string.
func (d *dataset) describe(c *eval.Call) eval.Value {
	op, f := d.run.begin(c), d.Frame
	if c.Name == "describe" && len(c.Args) > 0 {
		f = op.Select(f, d.selection(c, columnExpr)...)
	} else if dotted(f) {
		f = op.UseAll(f, lineage.UseValue)
	}
	return d.run.dataset(op.Describe(f))
}

// dotted reports whether a column has a dot in its name, which fails every
// operation that goes through all columns by name.
func dotted(f *frame.Frame) bool {
	return slices.ContainsFunc(f.Attrs(), func(attr *frame.Attr) bool { return strings.Contains(attr.Name, ".") })
}
