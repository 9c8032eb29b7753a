package pandas

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

func init() {
	register(transforms, "melt", (*Rows).melt)
	register(transforms, "pivot pivot_table", (*Rows).pivot)
	register(transforms, "unstack", func(t *Rows, c *eval.Call) *Rows {
		op := t.begin(c, c.Name)
		Carry(op, lineage.UseValue, t.Attrs()...)
		index := t.index[:max(0, len(t.index)-1)]
		if level := t.level(textOr(c.Arg(0, "level"), "")); level != nil {
			index = Without(t.index, []*frame.Attr{level})
		}
		spread := Compute(op, "*", Dtype{Many: true}, slices.Concat(t.Attrs(), Without(t.index, index))...)
		return t.With(op.Arrange([]*frame.Attr{spread}, partOf(t.Frame))).indexedBy(index)
	})
	queries.On("stack", (*Rows).stackColumns)
	// These are functions too, which take the frame first.
	register(functions, "melt pivot pivot_table merge", func(r *Run, c *eval.Call) eval.Value {
		t := r.RowsOf(c, c.Arg(0, "frame", "data", "left"))
		if t == nil {
			return nil
		}
		call := *c
		call.Args = c.Args[min(1, len(c.Args)):]
		return r.Wrap(c, transforms[c.Name](t, &call))
	})
	register(functions, "get_dummies", (*Run).dummies)
	register(functions, "crosstab", func(r *Run, c *eval.Call) eval.Value {
		if !r.HasData(c) {
			return nil
		}
		op, rows, columns := r.Begin(c, c.Name), r.SeriesOf(c, c.Arg(0, "index")), r.SeriesOf(c, c.Arg(1, "columns"))
		values := columns.becomes(Any, r.SeriesOf(c, c.Arg(2, "values")))
		index := rows.store(op, cmp.Or(rows.name, "index"), lineage.UseGroup)
		counts := Compute(op, "*", Dtype{Kind: Fraction, Many: true}, values.Record(op, lineage.UseGroup)...)
		return r.Wrap(c, r.NewRows(op.Arrange([]*frame.Attr{counts}, partOf(slices.Concat(rows.Frames(), values.Frames())...))).indexedBy([]*frame.Attr{index}))
	})
}

func (t *Rows) melt(c *eval.Call) *Rows {
	op := t.begin(c, c.Name)
	ids, unknown := t.needAll(c, op, lineage.UseValue, "", c.Arg(0, "id_vars"))
	values := Without(t.Attrs(), ids)
	if given := c.Arg(1, "value_vars"); isGiven(given) {
		values, _ = t.needAll(c, op, lineage.UseValue, "", given)
	} else {
		Carry(op, lineage.UseValue, values...)
	}
	var kind Kind
	for i, attr := range values {
		if t.run.Computes(op, attr); i == 0 {
			kind = t.run.DtypeOf(attr).Kind
		}
		kind = common(kind, t.run.DtypeOf(attr).Kind)
	}
	if unknown != nil || t.Open() && kind.IsNumber() {
		kind = Any
	}
	variable := Compute(op, textOr(c.Arg(2, "var_name"), "variable"), Dtype{Kind: Text}, values...)
	value := Compute(op, textOr(c.Arg(3, "value_name"), "value"), Dtype{Kind: kind}, values...)
	op.Spells(variable, slices.Sorted(slices.Values(NamesIn(values))))
	melted := t.some(op, append(ids, variable, value), unknown)
	if c.Arg(-1, "ignore_index") == eval.Bool(false) {
		return melted
	}
	return melted.indexedBy(nil)
}

// stackColumns is stack, which gives one series with the columns' names for the last level of its index. Names on two levels leave a frame.
func (t *Rows) stackColumns(c *eval.Call) eval.Value {
	if t.Open() {
		return t.run.Wrap(c, t).unmodelled(c, t)
	}
	op := t.begin(c, c.Name)
	// The program may have given the new level any name, through that of the frame's columns.
	index := append(slices.Clip(t.index), Compute(op, job.Star, Dtype{Many: true}, t.spell(c, op, t.Names(), t.Attrs())))
	values := t.With(op.Pass(t.Frame)).blend(c, Any, t.Attrs()).Blurred().indexedBy(index)
	if slices.ContainsFunc(t.Attrs(), isMany) {
		return t.run.Wrap(c, values.AsMatrix().rows(t.begin(c, "values"), ""))
	}
	return values
}

func (t *Rows) pivot(c *eval.Call) *Rows {
	op := t.begin(c, c.Name)
	given, rows, columns := c.Arg(0, "values"), c.Arg(1, "index"), c.Arg(2, "columns")
	how := cmp.Or(c.Arg(3, "aggfunc"), eval.Value(eval.Plain("mean")))
	if c.Name == "pivot" {
		rows, columns, given, how = c.Arg(0, "index"), c.Arg(1, "columns"), c.Arg(2, "values"), eval.Plain("first")
	}
	index, _, layout := t.keys(c, op, lineage.UseGroup, rows)
	spread, _, _ := t.keys(c, op, lineage.UseGroup, columns)
	if _, isDict := how.(*eval.Map); isDict && given == nil {
		given = how
	}
	values := Without(t.Attrs(), slices.Concat(index, spread))
	if isGiven(given) {
		values, _ = t.needAll(c, op, lineage.UseValue, "", given)
	} else if t.run.Major(c) < 2 {
		values = slices.DeleteFunc(values, func(attr *frame.Attr) bool { return t.run.DtypeOf(attr).Kind.IsText() })
	}
	all, several := t.nothing(c), len(spread) > 0
	var made []*frame.Attr
	for _, attr := range values {
		own := how
		if entries, isDict := how.(*eval.Map); isDict {
			own = c.M.Lookup(entries, eval.Plain(attr.Name))
		}
		_, isList := own.(*eval.List)
		several = several || isList
		result := t.series(c, attr).reduceBy(c, own)
		if all = all.becomes(result.Kind, result); !several {
			made = append(made, result.store(op, attr.Name, lineage.UseValue))
		}
	}
	for _, key := range slices.Concat(index, spread) {
		t.run.Computes(op, key)
	}
	if several {
		made = []*frame.Attr{Compute(op, "*", Dtype{Many: true}, append(all.Record(op, lineage.UseValue), spread...)...)}
	}
	layout.Others = append(layout.Others, all.Frames()...)
	return t.With(op.Arrange(made, layout)).indexedBy(index)
}

// dummies is get_dummies. One column stands for all that are made of each.
func (r *Run) dummies(c *eval.Call) eval.Value {
	data := c.Arg(0, "data")
	t := r.RowsOf(c, data)
	if t == nil {
		return nil
	}
	op := t.begin(c, c.Name)
	_, isSeries := data.(*Series)
	var encoded, unsure []*frame.Attr
	var unknown *eval.Unknown
	if listed := c.Arg(4, "columns"); isGiven(listed) && !isSeries {
		encoded, unknown = t.needAll(c, op, lineage.UseValue, "", listed)
	} else {
		for _, attr := range t.Attrs() {
			if d := r.DtypeOf(attr); d.Kind.IsText() || d.Category || isSeries {
				encoded = append(encoded, attr)
			} else if d.Kind == Any && !d.Many {
				unsure = append(unsure, attr)
			}
		}
		Carry(op, lineage.UseValue, slices.Concat(encoded, unsure)...)
	}
	kind := cmp.Or(kindNamed(dtypeName(c.Arg(-1, "dtype"))), Flag)
	if r.Major(c) < 2 {
		kind = Whole
	}
	prefixes, separator := Labels(c, c.Arg(1, "prefix")), textOr(c.Arg(2, "prefix_sep"), "_")
	columns := Without(t.Attrs(), encoded)
	for i, attr := range encoded {
		name := attr.Name + separator
		if _, isDict := c.Arg(1, "prefix").(*eval.Map); len(prefixes) > 0 && !isDict {
			name = textOr(prefixes[min(i, len(prefixes)-1)], "") + separator
		} else if isSeries || isDict {
			name = ""
		}
		r.Computes(op, attr)
		columns = append(columns, Compute(op, name+"*", Dtype{Kind: kind, Many: true, Unsure: isUnsure(attr)}, attr))
		if isUnsure(attr) && isGiven(c.Arg(4, "columns")) {
			columns = append(columns, attr) // It may have stayed as it is.
		}
	}
	for _, attr := range unsure {
		// It either stays or is encoded, and under both names it is found.
		r.Computes(op, attr)
		columns = append(columns, Compute(op, attr.Name+separator+"*", Dtype{Many: true, Unsure: true}, attr))
	}
	f := op.Arrange(columns, frame.Layout{Whole: []*frame.Frame{t.Frame}, Gone: NamesIn(encoded)})
	if unknown != nil && unknown.Maker != spark.OpenColumns {
		return r.Wrap(c, t.With(f).Obscure(op))
	}
	if t.Open() {
		f = op.Widen(f)
	}
	return r.Wrap(c, t.With(f))
}
