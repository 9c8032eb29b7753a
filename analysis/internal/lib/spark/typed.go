package spark

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// As is an alias, or the view of a frame as objects, whose fields must be there.
func (d *Dataset) As(c *eval.Call) eval.Value {
	arg := c.Arg(0, "alias")
	if symbol, ok := arg.(*column); ok {
		arg = eval.Plain(frame.AutoName(symbol.expr))
	}
	if s, ok := arg.(eval.Str); ok {
		return d.Run.Wrap(d.Run.Begin(c).Alias(d.Frame, s.Symbolic()))
	}
	objects := encoderOf(c, arg)
	if objects.fields == nil {
		if !objects.value.Known() {
			return d
		}
		return d.asTuple(c, []schema.Column{{Type: objects.value}})
	}
	wanted := objects.fields.declared()
	if len(wanted.Names) > 0 && wanted.Names[0].S == "_1" {
		return d.asTuple(c, wanted.Columns)
	}
	op := d.Run.Begin(c)
	for i, field := range wanted.Names {
		name, _ := NameOf(field)
		name.Literal = false // Renaming a class's field takes more than this one edit.
		attr := op.Lookup(d.Frame, name, frame.Lookup{Use: lineage.UseValue, Plain: true, Raises: "AnalysisException UNRESOLVED_COLUMN"})
		requireUpcast(op, name, attr, wanted.Columns[i].Type)
	}
	typed := d.Run.Wrap(op.Pass(d.Frame))
	if len(c.Types) > 0 {
		typed.class, _ = c.M.Resolve(c.Types[0].Name, c.At).(*eval.Class)
	}
	return typed
}

// asTuple is as for a tuple or a single value, which take the columns by position.
func (d *Dataset) asTuple(c *eval.Call, wanted []schema.Column) eval.Value {
	op := d.Run.Begin(c)
	switch {
	case d.Open():
		op.Pair(lineage.ByPosition, d.Frame, nil)
	case d.Len() != len(wanted):
		op.Report(lineage.Finding{Rule: rule.ColumnCount, Raises: "AnalysisException UNSUPPORTED_DESERIALIZER",
			Message: fmt.Sprintf("as takes a tuple of %d, but the frame has %d columns", len(wanted), d.Len())})
	default:
		for i, attr := range d.Attrs() {
			requireUpcast(op, frame.Name{Text: attr.Name}, attr, wanted[i].Type)
		}
	}
	return d.Run.Wrap(op.Pass(d.Frame))
}

func requireUpcast(op *frame.Op, name frame.Name, attr *frame.Attr, want schema.Type) {
	if !upcasts(attr.Type, want) {
		op.Report(lineage.Finding{Rule: rule.WrongType, Column: name.Text, At: name.At, Raises: "AnalysisException CANNOT_UP_CAST_DATATYPE",
			Message: fmt.Sprintf("as needs %q to fit %s, but it is %s", name.Text, want, attr.Type), Hint: "cast the column first"})
	}
}

// upcasts reports whether a Dataset takes a column of one type for a field of
// another: Spark widens, and never parses or narrows.
func upcasts(from, to schema.Type) bool {
	widths := []schema.Kind{schema.Byte, schema.Short, schema.Int, schema.Long, schema.Float, schema.Double}
	times := []schema.Kind{schema.Date, schema.Timestamp, schema.TimestampNTZ}
	have, want := slices.Index(widths, from.Kind), slices.Index(widths, to.Kind)
	switch {
	case !from.Known() || !to.Known() || from.Kind == schema.Null || from.Kind == schema.Variant:
		return true
	case from.Kind == schema.Array && to.Kind == schema.Array:
		return upcasts(from.Element(), to.Element())
	case from.Kind == to.Kind:
		return true
	case have >= 0 && want >= 0:
		return have <= want
	case to.Kind == schema.String:
		return !slices.Contains([]schema.Kind{schema.Array, schema.Map, schema.Struct, schema.Vector}, from.Kind)
	case to.Kind == schema.Decimal:
		return IsWhole(from.Kind)
	case from.Kind == schema.Decimal:
		return IsWhole(to.Kind) && from.Scale == 0
	case to.Kind == schema.Timestamp:
		return from.Kind == schema.Long || slices.Contains(times, from.Kind)
	case to.Kind == schema.TimestampNTZ:
		return slices.Contains(times, from.Kind)
	}
	return from.Kind == schema.Timestamp && to.Kind == schema.Long
}

// to gives a frame a schema. It takes the types that an INSERT does, and a column
// that is missing is null.
func (d *Dataset) to(c *eval.Call) eval.Value {
	op, wanted := d.Run.Begin(c), SchemaOf(c, c.Arg(0, "schema"))
	var exprs []frame.Expr
	for i, field := range wanted.Names {
		name, _ := NameOf(field)
		ref := frame.Exactly(name)
		ref.Fallback = &frame.Literal{Text: "NULL"}
		exprs = append(exprs, frame.As(&frame.Cast{X: ref, To: wanted.Columns[i].Type, Store: true}, name.Text))
	}
	return d.Run.Wrap(Uncertain(op, op.Select(d.Frame, exprs...), wanted.Unknown))
}
