package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
)

func (d *Dataset) project(c *eval.Call) eval.Value {
	return d.Run.Wrap(d.Run.Begin(c).Select(d.Frame, d.selection(c, columnExpr)...))
}

func (d *Dataset) selectExpr(c *eval.Call) eval.Value {
	return d.Run.Wrap(d.Run.Begin(c).Select(d.Frame, d.selection(c, func(c *eval.Call, v eval.Value) frame.Expr {
		if name, ok := NameOf(v); ok && name.Carried && d.Has(name.Text, true) && !strings.ContainsAny(name.Text, " .-") {
			return frame.Col(name)
		}
		return ConditionExpr(c, v)
	})...))
}

// selection reads a select list. The unknown rest of an open frame's own columns is a star.
func (d *Dataset) selection(c *eval.Call, read func(*eval.Call, eval.Value) frame.Expr) []frame.Expr {
	var exprs []frame.Expr
	for _, v := range Flatten(c, c.Args...) {
		switch rest, _ := v.(*eval.Unknown); {
		case rest == nil || rest.Besides == nil || rest.Maker != OpenColumns:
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

// NamesFor reads an unknown rest of names for a frame that must have them. Those of another source's frame may be any of this one's columns.
func NamesFor(f *frame.Frame, rest *eval.Unknown) *eval.Unknown {
	if rest == nil || rest.Maker != OpenColumns {
		return rest
	}
	for at := rest; at != nil; at, _ = at.From() {
		if listed, ok := at.Besides.(*frame.Frame); ok {
			if theirs := listed.OpenSources(); len(theirs) > 0 && !slices.ContainsFunc(f.OpenSources(), func(id string) bool { return slices.Contains(theirs, id) }) {
				return &eval.Unknown{Reason: rest.Reason, At: rest.At, Label: rest.Label}
			}
			break
		}
	}
	return rest
}

// isRestOf reports whether the unknown rest of a list of names stands for this frame's own other columns.
func (d *Dataset) isRestOf(rest *eval.Unknown) bool {
	listed, ok := rest.Besides.(*frame.Frame)
	return ok && d.Open() && slices.Equal(listed.OpenSources(), d.OpenSources())
}

func (d *Dataset) withColumn(c *eval.Call) eval.Value {
	return d.Run.Wrap(d.Run.Begin(c).WithColumns(d.Frame, namedExpr(c, c.Arg(0, "colName"), c.Arg(1, "col"))))
}

func namedExpr(c *eval.Call, name, value eval.Value) frame.Expr {
	expr := requiredExpr(c, value)
	if text, ok := eval.KnownString(name); ok {
		return frame.As(expr, text)
	}
	return unknownOf(c.M.Why(name, c.Whole), expr)
}

func (d *Dataset) withColumns(c *eval.Call) eval.Value {
	names, values, rest := EntriesOf(c, c.Args...)
	if len(c.Args) == 2 {
		names, values, rest = Flatten(c, c.Args[0]), Flatten(c, c.Args[1]), nil
	}
	var exprs []frame.Expr
	for i := range min(len(names), len(values)) {
		exprs = append(exprs, namedExpr(c, names[i], values[i]))
	}
	if rest != nil {
		exprs = append(exprs, unknownExpr(c, rest))
	}
	return d.Run.Wrap(d.Run.Begin(c).WithColumns(d.Frame, exprs...))
}

func (d *Dataset) rename(c *eval.Call) eval.Value {
	from, to := []eval.Value{c.Arg(0, "existing", "existingName")}, []eval.Value{c.Arg(1, "new", "newName")}
	var unknown *eval.Unknown
	if c.Name == "withColumnsRenamed" {
		from, to, unknown = EntriesOf(c, c.Arg(0, "colsMap"))
	}
	op, f := d.Run.Begin(c), d.Frame
	for i := range from {
		old, oldKnown := NameOf(from[i])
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
	return d.Run.Wrap(Uncertain(op, f, unknown))
}

// Uncertain opens a frame that a step has changed in a way that is not known.
func Uncertain(op *frame.Op, f *frame.Frame, why *eval.Unknown) *frame.Frame {
	switch {
	case why == nil && f.Step == op.Step:
		return f
	case why == nil || why.Maker == OpenColumns && f.Open():
		return op.Pass(f)
	}
	Blind(op, why)
	return op.Reopen(f)
}

func (d *Dataset) drop(c *eval.Call) eval.Value {
	var names, columns []eval.Value
	for _, v := range Flatten(c, c.Args...) {
		if _, ok := v.(*column); ok {
			columns = append(columns, v)
		} else {
			names = append(names, v)
		}
	}
	known, unknown := NamesOf(c, names...)
	op, f := d.Run.Begin(c), d.Frame
	if len(known) > 0 {
		f = op.Drop(f, known...)
	}
	if len(columns) > 0 {
		f = op.DropColumns(f, ColumnExprs(c, columns...)...)
	}
	return d.Run.Wrap(Uncertain(op, f, unknown))
}

func (d *Dataset) toDF(c *eval.Call) eval.Value {
	if len(c.Args) == 0 {
		return &Dataset{Run: d.Run, Frame: d.Frame}
	}
	names, unknown := NamesOf(c, c.Args...)
	op := d.Run.Begin(c)
	if unknown != nil && d.isRestOf(unknown) && len(names) == d.Len() {
		return d.Run.Wrap(op.Relabel(d.Frame, TextsOf(names)...))
	}
	if unknown != nil {
		Blind(op, unknown)
		op.Expose(d.Frame)
		return d.Run.Wrap(op.Reopen(op.Select(d.Frame)))
	}
	return d.Run.Wrap(op.ToDF(d.Frame, TextsOf(names)...))
}

func (d *Dataset) unpivot(c *eval.Call) eval.Value {
	values, at := c.Arg(1, "values"), 2
	if len(c.Args) == 3 && !job.InPython(c) {
		values, at = nil, 1
	}
	name, _ := eval.KnownString(c.Arg(at, "variableColumnName"))
	value, _ := eval.KnownString(c.Arg(at+1, "valueColumnName"))
	return d.Run.Wrap(d.Run.Begin(c).Unpivot(d.Frame, ColumnExprs(c, c.Arg(0, "ids")), ColumnExprs(c, values), name, value))
}

// Opaque is a step that cannot be followed, unless its outputs are supplied.
func (d *Dataset) Opaque(c *eval.Call, reason string) *Dataset {
	return d.Run.Wrap(d.Run.Opaque(d.Run.Begin(c), d.Frame, reason))
}
