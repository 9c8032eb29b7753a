package pandas

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// The values may decide which columns a frame has:
//
//	df = df.loc[:, df.isna().mean() < 0.5]
//
// It is then taken to have all that it may have, and those are Unsure.

// perhaps makes a column that the values may leave out of its frame.
func (r *Run) perhaps(op *frame.Op, attr *frame.Attr) *frame.Attr {
	if isUnsure(attr) {
		return attr
	}
	Carry(op, lineage.UseValue, attr)
	op.Does(attr, "may leave out %q", attr.Name)
	return r.retagged(op, attr, true)
}

func (r *Run) retagged(op *frame.Op, attr *frame.Attr, unsure bool) *frame.Attr {
	d := r.DtypeOf(attr)
	d.Unsure = unsure
	return op.Compute(frame.Computed{Name: attr.Name, Type: attr.Type, Inputs: []*frame.Attr{attr}, Tag: d})
}

func isUnsure(attr *frame.Attr) bool {
	d, _ := attr.Tag.(Dtype)
	return d.Unsure
}

// keepSome is a step that keeps the columns whose values pass a test.
func (t *Rows) keepSome(op *frame.Op) *Rows {
	if t.Open() {
		return t.Obscure(op)
	}
	columns := make([]*frame.Attr, t.Len())
	for i, attr := range t.Attrs() {
		columns[i] = t.run.perhaps(op, attr)
	}
	return t.With(op.Arrange(columns, whole(t.Frame)))
}

// orAsItIs is what a column holds if a value may or may not have been stored in it.
func (t *Rows) orAsItIs(c *eval.Call, name string, value *Series) *Series {
	either := value.like(value.becomes(value.Kind))
	if attr := t.find(name); attr != nil {
		old := t.series(c, attr)
		either = either.becomes(Any, old)
		either.Dtype = old.or(value.Dtype)
	}
	either.Unsure = true
	return either
}

// Unsure names the columns that the values may have left out.
func (t *Rows) Unsure() []string {
	return NamesIn(slices.DeleteFunc(slices.Clone(t.Attrs()), func(attr *frame.Attr) bool { return !isUnsure(attr) }))
}

// atMost opens a collection of names that the data picks among, and tells those that it may lack. Any other value stays as it is.
func atMost(c *eval.Call, labels eval.Value) (all eval.Value, unsure words.Set) {
	candidates := c.M.Candidates(labels)
	if candidates == nil {
		return labels, nil
	}
	names, unsure := make([]eval.Value, len(candidates)), words.Set{}
	for i, candidate := range candidates {
		names[i], unsure[candidate.Name.S] = candidate.Name, candidate.Unsure
	}
	return c.M.Seq(names...), unsure
}

// noteNames notes that a column's values are some names, if a collection holds only such. The program may pick columns by them:
//
//	X[ranking.sort_values("importance").tail(5)["feature"]]
func (r *Run) noteNames(c *eval.Call, column *frame.Attr, names eval.Value) {
	switch names.(type) {
	case *eval.List, *columnIndex:
		all, _ := atMost(c, names)
		if items, rest := c.M.Iterate(all, c.Whole); rest == nil {
			r.listsNames[column.Value], _ = eval.CandidatesOf(items, true)
		}
	}
}

// Candidates implements eval.Subset, for a series of the names of columns.
func (s *Series) Candidates() []eval.Candidate {
	if !s.plain || len(s.inputs) != 1 || s.inputs[0].attr == nil {
		return nil
	}
	return s.run.listsNames[s.inputs[0].attr.Value]
}

// picksByValues reports whether a key that picks columns is made of the data.
func picksByValues(key eval.Value) bool {
	switch key := key.(type) {
	case *perColumn, *Series:
		return true
	case *eval.Unknown:
		return key.Reason == eval.DependsOnData
	}
	return false
}

// Unite implements eval.Uniter.
func (t *Rows) Unite(_ *eval.Machine, other eval.Value, at ir.Pos) eval.Value {
	that, ok := other.(*Rows)
	if !ok || t.Open() || that.Open() || t.IsArray != that.IsArray || !slices.Equal(t.index, that.index) {
		return nil
	}
	return t.unite([]*frame.Frame{t.Frame, that.Frame}, at)
}

// Unite implements eval.Uniter, for a frame and one that is made of it.
func (d *DataFrame) Unite(m *eval.Machine, other eval.Value, at ir.Pos) eval.Value {
	that, ok := other.(*DataFrame)
	if !ok || d.row || that.row {
		return nil
	}
	a, b := d.Rows(m), that.Rows(m)
	if !spark.Descends(a.Frame, b.Frame) && !spark.Descends(b.Frame, a.Frame) {
		return nil
	}
	if united, ok := a.Unite(m, b, at).(*Rows); ok {
		return d.run.Wrap(&eval.Call{M: m}, united)
	}
	return nil
}

// unite makes one frame of those that some branches leave, whose columns are all known.
func (t *Rows) unite(frames []*frame.Frame, at ir.Pos) *Rows {
	latest := frames[0]
	for _, f := range frames {
		if spark.Descends(f, latest) {
			latest = f
		}
	}
	op := t.run.Step(latest.Step.ID+"/branches", "branches", at.Span())
	columns := slices.Clone(slices.MaxFunc(frames, func(a, b *frame.Frame) int { return a.Len() - b.Len() }).Attrs())
	for _, f := range frames {
		columns = append(columns, Without(f.Attrs(), columns)...)
	}
	for i, attr := range columns {
		inputs, d := []*frame.Attr{attr}, t.run.DtypeOf(attr)
		lacking := false
		for _, f := range frames {
			if same := f.Named(attr.Name, true); len(same) == 0 {
				lacking = true
			} else if !slices.ContainsFunc(same, func(other *frame.Attr) bool { return slices.Contains(inputs, other) }) {
				inputs, d = append(inputs, same[0]), d.or(t.run.DtypeOf(same[0]))
			}
		}
		if len(inputs) > 1 {
			Carry(op, lineage.UseValue, inputs...)
			columns[i] = Compute(op, attr.Name, d, inputs...)
		}
		if lacking {
			columns[i] = t.run.perhaps(op, columns[i])
		}
	}
	return t.With(t.run.Keep(op.Arrange(columns, whole(frames...))))
}

// Refuse reports that a step cannot take a column, and whether that is sure. It is not where the values may keep the column from the
// step. They do so today, since the code runs, and so only a column that a change has brought is then a doubt.
func (r *Run) Refuse(c *eval.Call, op *frame.Op, attr *frame.Attr, unsure bool, raises, what string) (sure bool) {
	message := fmt.Sprintf("%s, and %q holds %s", what, attr.Name, r.DtypeOf(attr).Kind)
	if !unsure && !c.M.AssumesAbout(attr.Name) {
		op.Misuse(frame.Argument{Column: attr.Value}, frame.Name{At: c.At.Span()}, raises, message)
		return true
	}
	if r.Before == nil {
		return false
	}
	if was := r.Before.Step(op.Step.ID); was == nil ||
		!slices.ContainsFunc(was.Reads, func(read lineage.Read) bool { return read.Name == attr.Name && read.Type.Equal(attr.Type) }) {
		op.Report(lineage.Finding{
			Rule: rule.WrongType, Status: lineage.Unknown, Column: attr.Name, Source: spark.OnlySource(attr), Message: message, Reason: spark.PickedByValues,
			Hint: "run the code on the new data",
		})
	}
	return false
}
