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
		if unknown, ok := v.(*eval.Unknown); ok && unknown.Maker == openColumns && d.Open() {
			star := &frame.Star{}
			for _, name := range d.Names() {
				star.Except = append(star.Except, frame.Exactly(frame.Name{Text: name, Carried: true}))
			}
			exprs = append(exprs, star)
			continue
		}
		exprs = append(exprs, read(c, v))
	}
	return exprs
}

func (d *dataset) withColumn(c *eval.Call) eval.Value {
	return d.run.dataset(d.run.begin(c).WithColumns(d.Frame, namedExpr(c, c.Arg(0, "colName"), c.Arg(1, "col"))))
}

func namedExpr(c *eval.Call, name, value eval.Value) frame.Expr {
	expr := requiredExpr(c, value)
	if text, ok := eval.KnownString(name); ok {
		return frame.As(expr, text)
	}
	why := c.M.Why(name, c.Whole)
	return &frame.Unknown{Reason: because(why), At: why.At.Span(), Args: []frame.Expr{expr}}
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
	return op.Opaque(f, because(why), why.At.Span())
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
	if unknown != nil {
		return d.run.dataset(op.Opaque(op.Select(d.Frame), because(unknown), unknown.At.Span()))
	}
	return d.run.dataset(op.ToDF(d.Frame, textsOf(names)...))
}

// as is an alias, or the view of a frame as objects, whose fields must be there.
func (d *dataset) as(c *eval.Call) eval.Value {
	arg := c.Arg(0, "alias")
	if symbol, ok := arg.(*column); ok {
		arg = eval.Plain(frame.AutoName(symbol.expr))
	}
	if s, ok := arg.(eval.Str); ok {
		return d.run.dataset(d.run.begin(c).Alias(d.Frame, s.Symbolic()))
	}
	fields := encoderOf(c, arg).fields
	if fields == nil {
		return d
	}
	op, wanted := d.run.begin(c), fields.declared()
	if len(wanted.names) > 0 && wanted.names[0].S == "_1" {
		if !d.Open() && d.Len() != len(wanted.names) {
			op.Report(lineage.Finding{Rule: rule.ColumnCount, Raises: "AnalysisException UNSUPPORTED_DESERIALIZER",
				Message: fmt.Sprintf("as takes a tuple of %d, but the frame has %d columns", len(wanted.names), d.Len())})
		}
		return d.run.dataset(op.Pass(d.Frame))
	}
	for i, field := range wanted.names {
		name, _ := nameOf(field)
		name.Literal = false // Renaming a class's field takes more than this one edit.
		attr := op.Lookup(d.Frame, name, frame.Lookup{Use: lineage.UseValue, Plain: true, Raises: "AnalysisException UNRESOLVED_COLUMN"})
		if want := wanted.columns[i].Type; !upcasts(attr.Type, want) {
			op.Report(lineage.Finding{Rule: rule.WrongType, Column: name.Text, At: name.At, Raises: "AnalysisException CANNOT_UP_CAST_DATATYPE",
				Message: fmt.Sprintf("as needs %q to fit %s, but it is %s", name.Text, want, attr.Type), Hint: "cast the column first"})
		}
	}
	typed := d.run.dataset(op.Pass(d.Frame))
	if len(c.Types) > 0 {
		typed.class, _ = c.M.Resolve(c.Types[0].Name, c.At).(*eval.Class)
	}
	return typed
}

func (d *dataset) to(c *eval.Call) eval.Value {
	wanted := schemaOf(c, c.Arg(0, "schema"))
	var exprs []frame.Expr
	for i, field := range wanted.names {
		name, _ := nameOf(field)
		ref := frame.Exactly(name)
		ref.Fallback = &frame.Literal{Text: "NULL"}
		exprs = append(exprs, frame.As(&frame.Cast{X: ref, To: wanted.columns[i].Type}, name.Text))
	}
	op := d.run.begin(c)
	return d.run.dataset(uncertain(op, op.Select(d.Frame, exprs...), wanted.unknown))
}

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
	keys := slices.DeleteFunc(flatten(c, c.Args...), func(v eval.Value) bool { _, position := v.(eval.Int); return position })
	return d.run.dataset(d.run.begin(c).Sort(d.Frame, columnExprs(c, keys...)...))
}

func (d *dataset) repartition(c *eval.Call) eval.Value {
	keys := slices.DeleteFunc(flatten(c, c.Args...), func(v eval.Value) bool {
		_, count := v.(eval.Int)
		return count || eval.IsUnknown(v)
	})
	if len(keys) == 0 {
		return d
	}
	return d.run.dataset(d.run.begin(c).Sort(d.Frame, columnExprs(c, keys...)...))
}

// use reads columns and keeps the frame. exact says that a dot is part of a name.
func (d *dataset) use(c *eval.Call, use lineage.Use, exact bool, values ...eval.Value) *dataset {
	var exprs []frame.Expr
	for _, v := range flatten(c, values...) {
		if unknown, ok := v.(*eval.Unknown); ok && unknown.Maker == openColumns {
			continue
		}
		if name, ok := nameOf(v); ok && exact {
			exprs = append(exprs, frame.Exactly(name))
		} else {
			exprs = append(exprs, columnExpr(c, v))
		}
	}
	if len(exprs) == 0 {
		return d
	}
	return d.run.dataset(d.run.begin(c).Use(d.Frame, use, exprs...))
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

// upcasts reports whether a Dataset takes a column of one type for a field of
// another: Spark widens, and never parses or narrows.
func upcasts(from, to schema.Type) bool {
	widths := []schema.Kind{schema.Byte, schema.Short, schema.Int, schema.Long, schema.Float, schema.Double}
	have, want := slices.Index(widths, from.Kind), slices.Index(widths, to.Kind)
	switch {
	case have >= 0 && want >= 0:
		return have <= want
	case want >= 0 || to.Kind == schema.Boolean:
		return from.Kind != schema.String && from.Kind != schema.Date && (have < 0 || want >= 0)
	}
	return true
}
