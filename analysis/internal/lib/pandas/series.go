package pandas

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// taking is one place at which the program takes a column out of a frame.
type taking struct {
	from *Rows
	name frame.Name
	at   ir.Pos
	// attr is nil until a step asks an open frame for it. With no name either, only the rows count.
	attr *frame.Attr
	// recorded says that a step has it among its reads, and looked that the program has looked at its values.
	recorded, looked bool
}

// input is a column that goes into a Series.
type input struct {
	*taking
	// computes says that the kind of its values decides the result, and anyType that nothing about them does.
	computes, anyType bool
}

// same holds for a column that was taken once and then handed on as a value, which takes it anew.
func (in input) same(other input) bool {
	return in.attr == other.attr && in.from == other.from && in.computes == other.computes && in.anyType == other.anyType && in.name == other.name
}

func (in input) record(op *frame.Op, use lineage.Use) *frame.Attr {
	in.recorded = true
	op.Follow(in.from.Step.ID)
	name, attr := in.name, in.attr
	name.AnyType = in.anyType
	switch {
	case attr != nil:
		op.Take(attr, name, use)
	case name.Text != "":
		attr = in.from.Need(op, name, use, "")
	default:
		return nil
	}
	if in.computes {
		in.from.run.Computes(op, attr)
	}
	return attr
}

// Series is a column, or something that is computed from some.
type Series struct {
	run *Run
	// name is empty if it has none.
	name string
	Dtype
	inputs []input
	index  []*frame.Attr
	// constants are the known values that it is made of, where the program may have made them of a schema.
	constants []string
	// plain says that it is its one input as it is. of is the frame that the program has taken it from.
	plain bool
	of    *DataFrame
	// labels is the frame or the series whose index it is, or nil.
	labels eval.Value
}

// seriesClass is the maker of a series that the program builds of nothing that is followed.
const seriesClass = "pandas.Series"

func (*Series) TypeName() string { return "Series" }

func (t *Rows) take(c *eval.Call, name frame.Name, attr *frame.Attr) input {
	taken := &taking{from: t, name: name, attr: attr, at: c.At}
	t.run.taken = append(t.run.taken, taken)
	return input{taking: taken}
}

// column is df["name"].
func (t *Rows) column(c *eval.Call, name frame.Name, raises string) *Series {
	attr, from := t.find(name.Text), t
	if attr == nil && (t.lacks(name.Text) || t.run.Recorder.Guard() != frame.Unguarded) {
		// The branch and the try that it stands in decide what its lack means.
		op := t.begin(c, "column")
		op.Subject = c.Whole.Brief()
		attr = t.Need(op, name, lineage.UseValue, raises)
		from = t.With(t.run.Keep(op.Pass(t.Frame)))
	}
	s := &Series{run: t.run, name: name.Text, inputs: []input{from.take(c, name, attr)}, index: t.index, plain: true}
	if attr != nil {
		s.Dtype = t.run.DtypeOf(attr)
		s.Many, s.Unsure = s.Many && attr.Name == name.Text, s.Unsure && name.Carried
	}
	return s
}

// series is a column that the code does not name.
func (t *Rows) series(c *eval.Call, attr *frame.Attr) *Series {
	in := t.take(c, frame.Name{Text: attr.Name, Carried: true}, attr)
	in.recorded = true
	return &Series{run: t.run, name: attr.Name, Dtype: t.run.DtypeOf(attr), inputs: []input{in}, index: t.index, plain: true}
}

// made is a column that the latest step has made, and that the program uses by having it.
func (t *Rows) made(c *eval.Call, attr *frame.Attr) *Series {
	t.run.Keep(t.Frame)
	s := t.series(c, attr)
	s.inputs[0].name.Carried, s.inputs[0].recorded = false, false
	return s
}

// nothing is a Series of which only the rows are known.
func (t *Rows) nothing(c *eval.Call) *Series {
	in := t.take(c, frame.Name{}, nil)
	in.recorded = true
	return &Series{run: t.run, inputs: []input{in}, index: t.index}
}

// blend is a Series that is computed from some columns of the rows.
func (t *Rows) blend(c *eval.Call, kind Kind, attrs []*frame.Attr) *Series {
	s := t.nothing(c)
	s.Kind = kind
	for _, attr := range attrs {
		s.inputs = append(s.inputs, t.series(c, attr).inputs...)
	}
	return s
}

func (t *Rows) indexSeries(c *eval.Call) *Series {
	if len(t.index) == 1 {
		return t.series(c, t.index[0])
	}
	return t.blend(c, Any, t.index)
}

// becomes is the result of a computation whose outcome depends on the kinds of the series and of some more.
func (s *Series) becomes(kind Kind, more ...*Series) *Series {
	out := &Series{run: s.run, name: s.name, Dtype: Dtype{Kind: kind, Many: s.Many, Unsure: s.Unsure}, index: s.index}
	for i, part := range append([]*Series{s}, more...) {
		part.look()
		for _, in := range part.inputs {
			if in.computes = !in.anyType; i == 0 || !slices.ContainsFunc(out.inputs, in.same) {
				out.inputs = append(out.inputs, in)
			}
		}
		if len(out.constants) < maxConstants {
			out.constants = append(out.constants, part.constants...)
		}
		if out.index == nil {
			out.index = part.index
		}
	}
	return out
}

// maxConstants bounds those of one series, which a loop may add to.
const maxConstants = 64

// look notes that the values of its columns matter, even if no step comes to read them.
func (s *Series) look() {
	for _, in := range s.inputs {
		in.looked = in.looked || !in.anyType
	}
}

// Blurred is something of an unknown kind that is computed from the series.
func (s *Series) Blurred() *Series { return s.becomes(Any) }

// Beside is the series with another that has a say in what is made of it, as weights have.
func (s *Series) Beside(other *Series) *Series { return s.becomes(s.Kind, other) }

// AsMatrix stands for any number of columns that are made of the series.
func (s *Series) AsMatrix() *Series {
	out := s.becomes(s.Kind).named(job.Star)
	out.Many = true
	return out
}

// regardless is becomes for a computation that takes any type.
func (s *Series) regardless(kind Kind) *Series {
	out := &Series{run: s.run, name: s.name, Dtype: Dtype{Kind: kind, Many: s.Many, Unsure: s.Unsure}, index: s.index, inputs: slices.Clone(s.inputs)}
	for i := range out.inputs {
		out.inputs[i].anyType = !out.inputs[i].computes
	}
	return out
}

func (s *Series) named(name string) *Series {
	out := *s
	out.name, out.of, out.labels = name, nil, nil
	return &out
}

func (s *Series) indexedBy(index []*frame.Attr) *Series {
	out := s.named(s.name)
	out.index = index
	return out
}

// Frames are those that it is made of.
func (s *Series) Frames() (frames []*frame.Frame) {
	for _, in := range s.inputs {
		if !slices.Contains(frames, in.from.Frame) {
			frames = append(frames, in.from.Frame)
		}
	}
	return frames
}

func (s *Series) inputNames() (names []string) {
	for _, in := range s.inputs {
		if in.name.Text != "" {
			names = append(names, in.name.Text)
		}
	}
	return names
}

// Record has a step read its columns.
func (s *Series) Record(op *frame.Op, use lineage.Use) (attrs []*frame.Attr) {
	if use == lineage.UseFilter {
		op.NoteConstants("", s.constants...)
	}
	for _, in := range s.inputs {
		if attr := in.record(op, use); attr != nil {
			attrs = append(attrs, attr)
		}
	}
	return attrs
}

// store makes it a column of a step.
func (s *Series) store(op *frame.Op, name string, use lineage.Use) *frame.Attr {
	attrs := s.Record(op, use)
	if s.plain && len(attrs) == 1 && isMany(attrs[0]) == s.Many {
		if attrs[0].Name == name {
			return attrs[0]
		}
		return s.run.copyAs(op, name, attrs[0])
	}
	op.NoteConstants(name, s.constants...)
	return Compute(op, name, s.Dtype, attrs...)
}

// rows makes it a frame of one column.
func (s *Series) rows(op *frame.Op, name string) *Rows {
	attr := s.store(op, cmp.Or(name, s.name, "0"), lineage.UseValue)
	return &Rows{run: s.run, Frame: op.Arrange([]*frame.Attr{attr}, partOf(s.Frames()...)), index: s.index}
}

// fails reports that a call cannot take the series, and gives what stands in for its result.
func (s *Series) fails(c *eval.Call, raises, what string) *Series {
	op := s.run.Begin(c, "compute")
	attrs := s.Record(op, lineage.UseValue)
	t := &Rows{run: s.run, Frame: s.run.Keep(op.Arrange(nil, partOf(s.Frames()...))), index: s.index}
	at := slices.IndexFunc(attrs, func(attr *frame.Attr) bool { return s.run.DtypeOf(attr).Kind.String() == s.Kind.String() })
	if at < 0 {
		op.Misuse(frame.Argument{}, frame.Name{}, raises, fmt.Sprintf("%s, and %q holds %s", what, c.Whole.Brief(), s.Kind))
	} else if !s.run.Refuse(c, op, attrs[at], s.Unsure, raises, what) {
		return s.like(s.becomes(s.Kind))
	}
	return t.nothing(c).named(s.name)
}

// numeric is becomes for a computation that takes no text.
func (s *Series) numeric(c *eval.Call, kind Kind, more ...*Series) *Series {
	if s.Kind.IsText() && !s.Category {
		return s.fails(c, "TypeError", c.Name+" takes numbers")
	}
	if !s.Kind.IsNumber() && s.Kind != Any {
		kind = Any
	}
	return s.becomes(kind, more...)
}

// HandOver implements job.Framed.
func (s *Series) HandOver(c *eval.Call) *frame.Frame {
	if !slices.ContainsFunc(s.Frames(), s.run.IsSourced) {
		return nil
	}
	return s.rows(s.run.Begin(c, cmp.Or(s.name, "column")), "").Frame
}

// Length implements eval.Tabular.
func (*Series) Length(c *eval.Call) eval.Value { return spark.DataValue(c) }

// Print implements eval.Tabular.
func (s *Series) Print(c *eval.Call) {
	if slices.ContainsFunc(s.Frames(), s.run.IsSourced) {
		s.rows(s.run.Begin(c, cmp.Or(s.name, "column")), "").show(c)
	}
}

// Iterate implements eval.Iterable.
func (s *Series) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) {
	return nil, s.run.Scalar(iteration(m), s)
}

// Widen implements eval.Widener.
func (s *Series) Widen(_ *eval.Machine, others []eval.Value, _ *eval.Unknown) eval.Value {
	for _, v := range others {
		if other, ok := v.(*Series); ok {
			s = s.becomes(Any, other)
		}
	}
	return s
}

// SeriesOf reads any value as a column: a constant as one that repeats it, and a frame as a blend of all its columns.
func (r *Run) SeriesOf(c *eval.Call, v eval.Value) *Series {
	switch v := c.M.Decide(v).(type) {
	case *Series:
		return v
	case *DataFrame:
		t := v.Rows(c.M)
		if t.Len() == 1 {
			return t.series(c, t.Attrs()[0])
		}
		return t.blend(c, Any, t.Attrs())
	case *perColumn:
		return v.series(c)
	case *eval.Unknown:
		if s := r.scalars[v]; s != nil {
			return s
		}
		if v.Maker == seriesClass {
			return r.constant(Any).AsMatrix()
		}
		if v.Fractional {
			return r.constant(Fraction)
		}
		if v.Numeric {
			return r.constant(Whole)
		}
		if from := r.Derived[v].From; from != nil {
			return r.NewRows(from).blend(c, Any, from.Attrs())
		}
	case *eval.Choice:
		return r.either(c, c.M.Alternatives(v))
	case *eval.List:
		return r.either(c, spark.Flatten(c, v))
	case eval.Int:
		return r.literal(c, Whole, v)
	case eval.Float:
		return r.literal(c, Fraction, v)
	case eval.Bool:
		return r.literal(c, Flag, v)
	case eval.Str:
		return r.literal(c, Text, v)
	}
	return r.constant(Any)
}

func (r *Run) constant(kind Kind) *Series { return &Series{run: r, Dtype: Dtype{Kind: kind}} }

// literal is a constant whose value is known.
func (r *Run) literal(c *eval.Call, kind Kind, v eval.Value) *Series {
	s := r.constant(kind)
	if r.Recorder.Observed {
		s.constants = []string{c.M.Text(v, c.Whole).S}
	}
	return s
}

// either is a column that has the values of any of some.
func (r *Run) either(c *eval.Call, values []eval.Value) *Series {
	const most = 64
	var out *Series
	for _, v := range values[:min(len(values), most)] {
		if _, nested := v.(*eval.List); nested || v == (eval.Null{}) {
			continue
		}
		if next := r.SeriesOf(c, v); out == nil {
			out = next
		} else {
			out = out.becomes(common(out.Kind, next.Kind), next)
		}
	}
	return cmp.Or(out, r.constant(Any))
}
