package pandas

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

func init() {
	register(transforms, "merge join", (*Rows).merge)
	register(transforms, "append _append", func(t *Rows, c *eval.Call) *Rows {
		return cmp.Or(t.run.concat(c, append([]eval.Value{t.run.Wrap(c, t)}, spark.Flatten(c, c.Arg(0, "other"))...), false), t)
	})
	register(functions, "concat", (*Run).concatCall)
}

// RowsOf reads a frame, a series or what unknown code has made of either. It returns nil for any other value.
func (r *Run) RowsOf(c *eval.Call, v eval.Value) *Rows { return r.rowsOf(c, v, "column") }

// rowsOf is RowsOf with the kind of the step that makes a frame of a series.
func (r *Run) rowsOf(c *eval.Call, v eval.Value, kind string) *Rows {
	switch v := c.M.Decide(v).(type) {
	case *DataFrame:
		return v.Rows(c.M)
	case *Series:
		return v.rows(r.Begin(c, kind), "")
	case *perColumn:
		return v.labelled(c).rows(r.Begin(c, kind), "")
	case *eval.List:
		if records := spark.Flatten(c, v); len(records) == 2 && isRowOf(records[0], records[1]) {
			return r.rowsOf(c, records[0], kind)
		}
	case *eval.Unknown:
		if s := r.scalars[v]; s != nil {
			return s.rows(r.Begin(c, kind), "")
		}
		if v.Like != nil {
			return r.rowsOf(c, v.Like, kind)
		}
		if d := r.recognise(c, v); d != nil {
			return d.Rows(c.M)
		}
		if made, ok := r.Derived[v]; ok {
			return r.NewRows(made.From).Obscure(r.Begin(c, kind))
		}
	}
	return nil
}

// merge is merge and join.
func (t *Rows) merge(c *eval.Call) *Rows {
	given := c.Arg(0, "right", "other")
	other, op := t.run.RowsOf(c, given), t.begin(c, c.Name)
	if other == nil {
		why := c.M.Why(spark.OrNone(given), c.Whole)
		other = t.run.NewRows(t.begin(c, "other").Create(nil, true))
		op.Depends(&frame.Unknown{Reason: spark.Because(why), At: why.At.Span(), OtherColumns: true})
	}
	op.Finish()
	on, leftOn, rightOn := c.Arg(2, "on"), c.Arg(-1, "left_on"), c.Arg(-1, "right_on")
	suffixes := [2]string{"_x", "_y"}
	if pair, _ := c.M.Iterate(spark.OrNone(c.Arg(-1, "suffixes")), c.Whole); len(pair) == 2 {
		suffixes = [2]string{textOr(pair[0], ""), textOr(pair[1], "")}
	}
	byIndex := isOn(c.Arg(-1, "left_index")) || isOn(c.Arg(-1, "right_index")) || IsWord(c.Arg(1, "how"), "cross")
	switch {
	case c.Name == "join":
		leftOn, suffixes = c.Arg(1, "on"), [2]string{textOr(c.Arg(3, "lsuffix"), ""), textOr(c.Arg(4, "rsuffix"), "")}
	case isGiven(on):
		leftOn, rightOn = on, on
	case leftOn == nil && rightOn == nil && !byIndex:
		leftOn = t.sharedWith(c, op, other)
		rightOn = leftOn
	}
	left, _, _ := t.keys(c, op, lineage.UseJoin, leftOn)
	right, _, _ := other.keys(c, op, lineage.UseJoin, rightOn)
	if len(left) == 0 {
		Carry(op, lineage.UseJoin, t.index...)
	}
	if len(right) == 0 {
		Carry(op, lineage.UseJoin, other.index...)
	}
	var shared []*frame.Attr
	for i, key := range left[:min(len(left), len(right))] {
		if t.run.pairKeys(op, key, right[i]); key.Name == right[i].Name {
			shared = append(shared, key)
		}
	}
	ours, theirs := slices.Concat(Without(shared, t.Attrs()), t.Attrs()), Without(other.Attrs(), shared)
	if how := textOr(c.Arg(1, "how"), ""); how == "outer" || how == "right" {
		for _, key := range shared {
			ours = Put(ours, Compute(op, key.Name, t.run.DtypeOf(key), key, right[slices.Index(left, key)]))
		}
	}
	columns := t.run.suffixed(op, [2]*Rows{t, other}, [2][]*frame.Attr{ours, theirs}, shared, suffixes)
	if indicator := c.Arg(-1, "indicator"); isOn(indicator) || textOr(indicator, "") != "" {
		columns = append(columns, Compute(op, textOr(indicator, "_merge"), Dtype{Kind: Words, Category: true}, left...))
	}
	layout := whole(t.Frame, other.Frame)
	layout.Gone = NamesIn(Without(slices.Concat(ours, theirs), columns))
	out := t.With(op.Arrange(columns, layout))
	if t.Open() || other.Open() {
		out.Frame = op.Suffixing(out.Frame, suffixes[:]...)
	}
	if out.caseless = t.caseless || other.caseless; c.Name == "merge" && !byIndex {
		out.index = nil
	}
	return out
}

// sharedWith gives the keys of a merge that names none.
func (t *Rows) sharedWith(c *eval.Call, op *frame.Op, other *Rows) eval.Value {
	var names []eval.Value
	for _, attr := range t.Attrs() {
		if other.Has(attr.Name, true) {
			names = append(names, eval.Carried(attr.Name))
		}
	}
	if t.Open() || other.Open() {
		op.Expose(t.Frame)
		op.Expose(other.Frame)
	} else if len(names) == 0 && !t.HasMany() && !other.HasMany() && t.Complete() && other.Complete() {
		op.Report(lineage.Finding{
			Rule: rule.MissingColumn, Raises: "MergeError", Hint: "name the keys with on=",
			Message: "merge takes the columns that both frames have for its keys, and they have none",
		})
	}
	return c.M.Seq(names...)
}

func (r *Run) pairKeys(op *frame.Op, left, right *frame.Attr) {
	r.Computes(op, left)
	r.Computes(op, right)
	a, b := r.DtypeOf(left), r.DtypeOf(right)
	if a.Kind != Any && b.Kind != Any && a.Kind != Flag && b.Kind != Flag && a.Kind.String() != b.Kind.String() && !a.Category && !b.Category {
		culprit := right
		if a.Kind.IsText() {
			culprit = left
		}
		op.Misuse(frame.Argument{Column: culprit.Value}, frame.Name{}, "ValueError",
			fmt.Sprintf("%s pairs %q, which holds %s, with %q, which holds %s", op.Step.Kind, left.Name, a.Kind, right.Name, b.Kind))
	}
}

// suffixed puts the columns of two sides together, with a suffix on each name that both have.
func (r *Run) suffixed(op *frame.Op, sides [2]*Rows, attrs [2][]*frame.Attr, keys []*frame.Attr, suffixes [2]string) (columns []*frame.Attr) {
	for side := range sides {
		for _, attr := range attrs[side] {
			twice := !isMany(attr) && len(Without([]*frame.Attr{attr}, keys)) == 1 && len(Without([]*frame.Attr{attr}, attrs[1-side])) == 0
			switch {
			case twice && side == 1 && suffixes == [2]string{}:
				op.Report(lineage.Finding{
					Rule: rule.AmbiguousColumn, Column: attr.Name, Source: spark.OnlySource(attr), Raises: "ValueError", Hint: "give it a suffix",
					Message: fmt.Sprintf("%s gets %q from both sides", op.Step.Kind, attr.Name),
				})
				continue
			case twice && suffixes[side] != "":
				Carry(op, lineage.UseValue, attr)
				attr = r.copyAs(op, attr.Name+suffixes[side], attr)
			}
			columns = append(columns, attr)
		}
	}
	return columns
}
