package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
)

func (d *dataset) project(c *eval.Call) eval.Value {
	return d.run.dataset(d.run.begin(c).Select(d.Frame, d.selection(c, columnExpr)...))
}

func (d *dataset) selectExpr(c *eval.Call) eval.Value {
	return d.run.dataset(d.run.begin(c).Select(d.Frame, d.selection(c, func(c *eval.Call, v eval.Value) frame.Expr {
		if name, ok := nameOf(v); ok && name.Carried && d.Has(name.Text, true) && !strings.ContainsAny(name.Text, " .-") {
			return frame.Col(name)
		}
		return conditionExpr(c, v)
	})...))
}

// selection reads a select list. The unknown rest of an open frame's own columns is a star.
func (d *dataset) selection(c *eval.Call, read func(*eval.Call, eval.Value) frame.Expr) []frame.Expr {
	var exprs []frame.Expr
	for _, v := range flatten(c, c.Args...) {
		switch rest, _ := v.(*eval.Unknown); {
		case rest == nil || rest.Besides == nil:
			exprs = append(exprs, read(c, v))
		case d.isRestOf(rest):
			star := &frame.Star{}
			for _, name := range d.Names() {
				if rest.Besides.Has(name, true) {
					star.Except = append(star.Except, frame.Exactly(frame.Name{Text: name, Carried: true}))
				}
			}
			exprs = append(exprs, star)
		default:
			// They are another frame's columns, which this one must have too.
			foreign := unknownOf(rest)
			foreign.OtherColumns = false
			exprs = append(exprs, foreign)
		}
	}
	return exprs
}

// isRestOf reports whether the unknown rest of a list of names stands for this frame's own other columns.
func (d *dataset) isRestOf(rest *eval.Unknown) bool {
	listed, ok := rest.Besides.(*frame.Frame)
	return ok && d.Open() && slices.Equal(listed.OpenSources(), d.OpenSources())
}

func (d *dataset) withColumn(c *eval.Call) eval.Value {
	return d.run.dataset(d.run.begin(c).WithColumns(d.Frame, namedExpr(c, c.Arg(0, "colName"), c.Arg(1, "col"))))
}

func namedExpr(c *eval.Call, name, value eval.Value) frame.Expr {
	expr := requiredExpr(c, value)
	if text, ok := eval.KnownString(name); ok {
		return frame.As(expr, text)
	}
	return unknownOf(c.M.Why(name, c.Whole), expr)
}

func (d *dataset) withColumns(c *eval.Call) eval.Value {
	names, values, rest := entriesOf(c, c.Args...)
	if len(c.Args) == 2 {
		names, values, rest = flatten(c, c.Args[0]), flatten(c, c.Args[1]), nil
	}
	var exprs []frame.Expr
	for i := range min(len(names), len(values)) {
		exprs = append(exprs, namedExpr(c, names[i], values[i]))
	}
	if rest != nil {
		exprs = append(exprs, unknownExpr(c, rest))
	}
	return d.run.dataset(d.run.begin(c).WithColumns(d.Frame, exprs...))
}

func (d *dataset) rename(c *eval.Call) eval.Value {
	from, to := []eval.Value{c.Arg(0, "existing", "existingName")}, []eval.Value{c.Arg(1, "new", "newName")}
	var unknown *eval.Unknown
	if c.Name == "withColumnsRenamed" {
		from, to, unknown = entriesOf(c, c.Arg(0, "colsMap"))
	}
	op, f := d.run.begin(c), d.Frame
	for i := range from {
		old, oldKnown := nameOf(from[i])
		name, newKnown := eval.KnownString(to[i])
		switch {
		case !oldKnown:
			unknown = c.M.Why(from[i], c.Whole)
		case !newKnown:
			unknown = c.M.Why(to[i], c.Whole)
		default:
			f = op.Rename(f, old, name)
		}
	}
	return d.run.dataset(uncertain(op, f, unknown))
}

// uncertain opens a frame that a step has changed in a way that is not known.
func uncertain(op *frame.Op, f *frame.Frame, why *eval.Unknown) *frame.Frame {
	switch {
	case why == nil && f.Step == op.Step:
		return f
	case why == nil || why.Maker == openColumns && f.Open():
		return op.Pass(f)
	}
	blind(op, why)
	return op.Reopen(f)
}

func (d *dataset) drop(c *eval.Call) eval.Value {
	var names, columns []eval.Value
	for _, v := range flatten(c, c.Args...) {
		if _, ok := v.(*column); ok {
			columns = append(columns, v)
		} else {
			names = append(names, v)
		}
	}
	known, unknown := namesOf(c, names...)
	op, f := d.run.begin(c), d.Frame
	if len(known) > 0 {
		f = op.Drop(f, known...)
	}
	if len(columns) > 0 {
		f = op.DropColumns(f, columnExprs(c, columns...)...)
	}
	return d.run.dataset(uncertain(op, f, unknown))
}

func (d *dataset) toDF(c *eval.Call) eval.Value {
	if len(c.Args) == 0 {
		return &dataset{run: d.run, Frame: d.Frame}
	}
	names, unknown := namesOf(c, c.Args...)
	op := d.run.begin(c)
	if unknown != nil && d.isRestOf(unknown) && len(names) == d.Len() {
		return d.run.dataset(op.Relabel(d.Frame, textsOf(names)...))
	}
	if unknown != nil {
		blind(op, unknown)
		op.Expose(d.Frame)
		return d.run.dataset(op.Reopen(op.Select(d.Frame)))
	}
	return d.run.dataset(op.ToDF(d.Frame, textsOf(names)...))
}

func (d *dataset) unpivot(c *eval.Call) eval.Value {
	values, at := c.Arg(1, "values"), 2
	if len(c.Args) == 3 && !inPython(c) {
		values, at = nil, 1
	}
	name, _ := eval.KnownString(c.Arg(at, "variableColumnName"))
	value, _ := eval.KnownString(c.Arg(at+1, "valueColumnName"))
	return d.run.dataset(d.run.begin(c).Unpivot(d.Frame, columnExprs(c, c.Arg(0, "ids")), columnExprs(c, values), name, value))
}

// opaque is a step that cannot be followed, unless its outputs are supplied.
func (d *dataset) opaque(c *eval.Call, reason string) *dataset {
	return d.run.dataset(d.run.opaque(d.run.begin(c), d.Frame, reason))
}
