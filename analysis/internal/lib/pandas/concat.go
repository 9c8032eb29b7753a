package pandas

import (
	"cmp"
	"slices"
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// concatCall is pandas.concat. Side by side, a key is the name of its series, and a first level of names for its frame.
func (r *Run) concatCall(c *eval.Call) eval.Value {
	parts, keys := spark.Flatten(c, c.Arg(0, "objs")), Labels(c, c.Arg(-1, "keys"))
	if entries, ok := c.Arg(0, "objs").(*eval.Map); ok {
		keys, parts, _ = c.M.Entries(entries)
	}
	if !slices.ContainsFunc(parts, func(v eval.Value) bool { return v.TypeName() != "Series" }) && !alongColumns(c, 1) && len(parts) > 0 {
		return r.either(c, parts)
	}
	for i := 0; i < min(len(keys), len(parts)) && alongColumns(c, 1); i++ {
		part := r.SeriesOf(c, parts[i])
		if p, ok := parts[i].(*perColumn); ok {
			part = p.labelled(c)
		}
		if part = part.named(textOr(keys[i], "*")); parts[i].TypeName() != "Series" || part.name == "*" {
			part.Many, part.plain = true, false
		}
		parts[i] = part
	}
	if t := r.concat(c, parts, alongColumns(c, 1)); t != nil {
		return r.Wrap(c, t)
	}
	return nil
}

// concat puts frames side by side, or their rows under each other by name. It returns nil if none of the parts is a frame.
func (r *Run) concat(c *eval.Call, parts []eval.Value, sideBySide bool) *Rows {
	var all []*Rows
	var unknown *eval.Unknown
	layout, nameless := frame.Layout{Overlaps: !sideBySide}, 0
	for i, part := range parts {
		if p, ok := part.(*perColumn); ok {
			part = p.labelled(c).named("")
		}
		if s, ok := part.(*Series); ok && s.name == "" && sideBySide {
			part, nameless = s.named(strconv.Itoa(nameless)), nameless+1
		}
		if more, isRest := part.(*eval.Unknown); isRest && more.Like != nil && i > 0 && !sideBySide {
			continue // The other turns of a loop over groups or chunks give the same columns.
		}
		if t := r.rowsOf(c, part, "part "+strconv.Itoa(i+1)); t == nil {
			unknown = c.M.Why(part, c.Whole)
		} else if t.Len() > 0 || t.Open() {
			all, layout.Whole = append(all, t), append(layout.Whole, t.Frame)
		}
	}
	if len(all) == 0 {
		return nil
	}
	if len(all) == 1 && unknown == nil {
		return all[0]
	}
	op := all[0].begin(c, "concat")
	op.Finish()
	var columns []*frame.Attr
	for _, t := range all {
		if sideBySide {
			columns = append(columns, t.Attrs()...)
		} else {
			columns = append(columns, Without(t.Attrs(), columns)...)
		}
	}
	if !sideBySide {
		columns = r.stack(op, all, columns, IsWord(c.Arg(-1, "join"), "inner"))
	}
	f := op.Arrange(columns, layout)
	if !sideBySide && !slices.ContainsFunc(all, func(t *Rows) bool { return len(t.OpenSources()) == 0 }) {
		f = op.Stacking(f, layout.Whole)
	}
	if unknown != nil {
		op.Depends(&frame.Unknown{Reason: spark.Because(unknown), At: unknown.At.Span(), OtherColumns: true})
		f = op.Reopen(f)
	}
	if out := all[0].With(f); !isOn(c.Arg(-1, "ignore_index")) {
		return out
	}
	return all[0].With(f).indexedBy(nil)
}

// stack makes each column of its namesakes in all the parts. A part that lacks it gives nulls.
func (r *Run) stack(op *frame.Op, parts []*Rows, names []*frame.Attr, inner bool) (columns []*frame.Attr) {
	for _, first := range names {
		var inputs []*frame.Attr
		d := r.DtypeOf(first)
		for _, t := range parts {
			attr := cmp.Or(t.Named(first.Name, true)...)
			if attr == nil && t.Open() {
				attr = t.optional(op, frame.Name{Text: first.Name, Carried: true})
			}
			if attr != nil {
				inputs, d.Kind = append(inputs, attr), common(d.Kind, r.DtypeOf(attr).Kind)
			}
		}
		if len(inputs) < len(parts) && inner {
			continue
		}
		Carry(op, lineage.UseValue, inputs...)
		for _, attr := range inputs {
			if r.Computes(op, attr); r.DtypeOf(attr).Kind.IsText() != d.Kind.IsText() {
				d.Kind = Any // Which rows are left decides whether text is among them.
			}
		}
		if len(inputs) < len(parts) && d.Kind == Whole {
			d.Kind = Fraction
		}
		columns = append(columns, Compute(op, first.Name, d, inputs...))
	}
	return columns
}
