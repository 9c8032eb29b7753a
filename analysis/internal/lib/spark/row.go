package spark

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

func (d *Dataset) take(c *eval.Call) eval.Value {
	one := &row{d: d, id: d.Run.ID(c), at: c.At}
	if len(c.Args)+len(c.Named) == 0 {
		return one
	}
	return RowsLike(c, one)
}

func (d *Dataset) collect(c *eval.Call) eval.Value {
	return RowsLike(c, d.followedRow(d.Run.Begin(c), lineage.UseValue))
}

func (d *Dataset) convert(c *eval.Call) eval.Value {
	if c.Name == "groupByKey" {
		mapElement(c, d.row(d.Run.Begin(c), lineage.UseGroup))
	}
	if d.Run.Pandas != nil && toPandas[c.Name] {
		return d.Run.Pandas.Convert(c, d.Frame)
	}
	escaped := d.escape(c)
	result := DataValue(c)
	d.Run.Derived[result] = job.Derivation{Op: d.Run.Step(d.Run.ID(c)+"/result", c.Name, c.At.Span()), From: escaped.Frame, Regrouped: true}
	return result
}

func (d *Dataset) foreach(c *eval.Call) eval.Value {
	if whole := d.followedRow(d.Run.Begin(c), lineage.UseValue); c.Name == "foreach" && IsFunction(c.Arg(0)) {
		callback(c, c.Arg(0), whole)
	}
	return eval.Null{}
}

func (d *Dataset) toRDD(c *eval.Call) eval.Value {
	return &rdd{run: d.Run, from: d, id: d.Run.ID(c), at: c.At}
}

func (d *Dataset) mapped(c *eval.Call) eval.Value {
	if job.InPython(c) { // Spark 1 has them for df.rdd's.
		v, _ := (&rdd{run: d.Run, from: d, id: d.Run.ID(c), at: c.At}).Invoke(c)
		return v
	}
	return d.mapRows(c)
}

// escape hands every column to code that is not followed.
func (d *Dataset) escape(c *eval.Call) *Dataset {
	return d.Run.Wrap(d.Run.Begin(c).Escape(d.Frame))
}

// row is a row of a frame, or a typed Dataset's object. Its values are not
// known, but taking one out reads its column.
type row struct {
	d *Dataset
	// op records the reads. If it is nil, a step of this id begins with the first.
	op  *frame.Op
	id  string
	at  ir.Pos
	use lineage.Use
	// added are the keys that the program has put into its dict.
	added []string
	// doubts says that another type of a column that is read is a doubt, since what is computed of it is not known.
	doubts bool
}

func (*row) TypeName() string { return "Row" }

// InstanceOf implements eval.Typed. A typed Dataset's class is not tracked through every step.
func (*row) InstanceOf(string) bool { return true }

func (d *Dataset) row(op *frame.Op, use lineage.Use) *row { return &row{d: d, op: op, use: use} }

// followedRow is the row that a step gives to code which is followed. Only the cells that the code takes
// out matter then. If it is not seen to take any, the whole frame escapes.
func (d *Dataset) followedRow(op *frame.Op, use lineage.Use) *row {
	w := &row{d: d, op: op, use: use, doubts: d.class == nil}
	op.Exposure()
	d.Run.Wrap(op.Pass(d.Frame))
	d.Run.AtEnd(func() {
		if len(op.Step.Reads) == 0 && op.Step.Status != lineage.Broken {
			w.escape()
		}
	})
	return w
}

// RowsLike is a list of rows, of which the first stands for all.
func RowsLike(c *eval.Call, one eval.Value) eval.Value {
	more := DataValue(c)
	more.Like = one
	return c.M.NewList(ir.Sequence, []eval.Value{one}, more)
}

func (w *row) step() *frame.Op {
	if w.op == nil {
		w.op, w.use = w.d.Run.Step(w.id, "row", w.at.Span()), lineage.UseValue
		w.d.Run.Wrap(w.op.Pass(w.d.Frame))
	}
	return w.op
}

// cell is the value of a column in the row. The JVM's getters cast it, and convert nothing.
func (w *row) cell(c *eval.Call, attr *frame.Attr) eval.Value {
	have, want := attr.Type.Kind, declaredKinds[strings.TrimPrefix(c.Name, "get")]
	finding := lineage.Finding{Rule: rule.WrongType, Column: attr.Name, At: c.At.Span(), Raises: "ClassCastException", Hint: "cast the column first"}
	if c.Name == "getAs" && len(c.Types) > 0 {
		// This one casts only where its result is used as a T.
		want, finding.Status = declaredKinds[words.Last(c.Types[0].Name)], lineage.Unknown
	}
	if want != schema.Unknown && attr.Type.Known() && have != want && have != schema.Null && len(c.Args) > 0 {
		finding.Source, finding.Message = OnlySource(attr), fmt.Sprintf("%s takes %q for %s, but it is %s", c.Name, attr.Name, want, attr.Type)
		w.step().Report(finding)
	}
	if w.doubts && want == schema.Unknown && len(attr.Type.Fields) == 0 {
		w.step().ExposeValue(attr.Value)
	}
	return w.d.Run.valueOf(c, w.step(), frame.Argument{Name: attr.Name, Type: attr.Type, Column: attr.Value})
}

var rowGetters = words.Of(`[] apply get getAs getString getInt getLong getDouble getFloat getBoolean getShort getByte getDate getTimestamp
	getDecimal getSeq getList getMap getStruct isNullAt fieldIndex`)

// Invoke implements eval.Native.
func (w *row) Invoke(c *eval.Call) (eval.Value, bool) {
	return w.d.Run.Guarded(c, func() eval.Value {
		property, isGetter := strings.CutPrefix(c.Name, "get")
		switch {
		case job.InPython(c) && c.Operator && c.Name == "in" && c.Args[1] == eval.Value(w):
			return c.M.Operate("in", c.At, c.Args[0], w.d.columns(c))
		case job.InPython(c) && c.Name == "__fields__":
			return w.d.columns(c)
		case job.InPython(c) && c.Name == "get" && len(c.Args) > 0:
			return w.getOr(c)
		case c.Operator && c.Name == "[]=" && c.Args[0] == eval.Value(w):
			w.added = append(w.added, c.M.Text(c.Args[1], c.At).S)
			return eval.Null{}
		case c.Operator && slices.Contains(c.Args, eval.Value(eval.Null{})):
			return nil
		case c.Operator && (c.Name != "[]" || c.Args[0] != eval.Value(w)):
		case rowGetters[c.Name] && len(c.Args) > 0:
			return w.get(c, c.Args[len(c.Args)-1])
		case c.Name == "asDict":
			return w
		case c.Name == "schema" && !job.InPython(c) && !w.d.Has(c.Name, false):
			return w.d.schema(c)
		case c.Bare && w.d.Len() == 1 && w.d.Attrs()[0].Name == "value" && c.Name != "value":
			w.get(c, eval.Plain("value"))
			return nil // The object is the value itself.
		case c.Bare && (job.InPython(c) && c.Name[0] != '_' || w.d.Has(c.Name, false)):
			return w.get(c, eval.Literal(c.Name, c.At))
		case isGetter && len(c.Args) == 0 && w.d.Has(property, false):
			return w.get(c, eval.Plain(w.d.Named(property, false)[0].Name))
		}
		if w.op != nil && w.op.Step.Exposure != nil {
			w.escape()
		}
		return nil
	})
}

// HasMember implements eval.Reflective.
func (w *row) HasMember(c *eval.Call, name string) (has, sure bool) {
	if rowMembers[name] {
		return true, true
	}
	return w.d.hasColumn(c, name)
}

var rowMembers = words.Of(`asDict count index __fields__ __getitem__ __iter__ __len__`)

// getOr is row.asDict().get(name, default). A missing column is no error, and what
// the program then does with the default is not known.
func (w *row) getOr(c *eval.Call) eval.Value {
	if name, ok := NameOf(c.Args[0]); ok {
		w.step().Lookup(w.d.Frame, name, frame.Lookup{Use: w.use, ExactCase: true, Plain: true, Optional: true})
	}
	w.escape()
	return DataValue(c)
}

func (w *row) get(c *eval.Call, key eval.Value) eval.Value {
	if name, ok := NameOf(key); ok && (w.d.Has(name.Text, true) || !slices.Contains(w.added, name.Text)) {
		op := w.step()
		attr := op.Lookup(w.d.Frame, name, frame.Lookup{Use: w.use, ExactCase: !c.Bare || job.InPython(c), Plain: true, EitherOfTwo: true, Raises: "IllegalArgumentException FIELD_NOT_FOUND"})
		return w.cell(c, attr)
	}
	if position, ok := key.(eval.Int); ok {
		return w.byPosition(c, int(position))
	}
	if !eval.IsUnknown(key) && job.InPython(c) && key.TypeName() != "String" {
		// A slice picks from the positions.
		positions := make([]eval.Value, w.d.Len())
		for i := range positions {
			positions[i] = eval.Int(i)
		}
		picked, rest := c.M.Iterate(c.M.Operate("[]", c.At, c.M.Seq(positions...), key), c.At)
		cells := make([]eval.Value, len(picked))
		for i, position := range picked {
			cells[i] = w.get(c, position)
		}
		if rest != nil || w.d.Open() {
			w.escape()
		}
		return c.M.NewList(ir.Tuple, cells, rest)
	}
	if !slices.Contains(w.added, c.M.Text(key, c.At).S) {
		w.escape()
	}
	return DataValue(c)
}

// byPosition reads a column by position, which another column may take over unnoticed.
func (w *row) byPosition(c *eval.Call, position int) eval.Value {
	slot := fmt.Sprintf("[%d]", position)
	if position < 0 {
		position += w.d.Len()
	}
	if w.d.Open() {
		w.escape()
		return DataValue(c)
	}
	if position < 0 || position >= w.d.Len() {
		if w.d.Complete() {
			w.step().Report(lineage.Finding{Rule: rule.ColumnCount, At: c.At.Span(), Raises: "IndexOutOfBoundsException",
				Message: fmt.Sprintf("the code takes %s of a row that has %d columns", slot, w.d.Len()), Hint: "take the column by its name"})
		}
		return DataValue(c)
	}
	op, attr := w.step(), w.d.Attrs()[position]
	if len(w.d.Named(attr.Name, true)) == 1 {
		op.Lookup(w.d.Frame, frame.Name{Text: attr.Name, At: c.At.Span()}, frame.Lookup{Use: w.use, ExactCase: true, Plain: true})
	}
	if !slices.ContainsFunc(op.Step.Writes, func(write lineage.Write) bool { return write.Name == slot }) && w.d.Len() > 1 {
		op.Step.Positional = true
		op.Step.Writes = append(op.Step.Writes, lineage.Write{Name: slot, Type: attr.Type, From: []lineage.Port{attr.From}, Origins: attr.Origins, Used: true})
	}
	return w.cell(c, attr)
}

// Iterate implements eval.Iterable. Code that takes a row apart counts on all its columns.
func (w *row) Iterate(*eval.Machine) ([]eval.Value, *eval.Unknown) {
	w.escape()
	return nil, &eval.Unknown{Reason: eval.DependsOnData, At: w.at}
}

func (w *row) escape() {
	if op := w.step(); op.Step.Role != lineage.Escape {
		w.d.Run.Wrap(op.Escape(w.d.Frame))
	}
}
