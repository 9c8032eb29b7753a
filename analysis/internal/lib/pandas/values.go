package pandas

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// The methods of a frame that work on its values and its rows.
func init() {
	same := func(t *Rows, c *eval.Call) *Rows { return t.mixedIfAcross(c) }
	register(transforms, "sample", func(t *Rows, c *eval.Call) *Rows {
		if weights := c.Arg(3, "weights"); isGiven(weights) {
			return t.sortBy(c, weights)
		}
		return t
	})
	register(transforms, "sort_index", func(t *Rows, c *eval.Call) *Rows {
		if alongColumns(c, -1) {
			return t.sortColumns(c)
		}
		if len(t.index) == 0 {
			return t
		}
		op := t.begin(c, c.Name)
		for _, level := range t.index {
			Carry(op, lineage.UseSort, level)
			t.run.Computes(op, level)
		}
		return t.With(op.Pass(t.Frame))
	})
	register(transforms, `copy compute persist repartition head tail take truncate shift ffill bfill pad backfill infer_objects convert_dtypes round interpolate
		asfreq to_period to_timestamp swaplevel tocsr tocsc tz_localize tz_convert between_time at_time first last cache persist repartition coalesce to_pandas ravel flatten`, same)
	register(transforms, "reshape", (*Rows).reshape)
	queries.On("squeeze", func(t *Rows, c *eval.Call) eval.Value {
		if t.Len() == 1 && !t.Open() && !t.HasMany() {
			return t.series(c, t.Attrs()[0])
		}
		return t.run.Wrap(c, t)
	})
	register(transforms, "dropna", (*Rows).dropNulls)
	register(transforms, "drop_duplicates", func(t *Rows, c *eval.Call) *Rows { return t.useAll(c, lineage.UseGroup, c.Arg(0, "subset")) })
	register(transforms, "sort_values sort", func(t *Rows, c *eval.Call) *Rows { return t.sortBy(c, c.Arg(0, "by", "columns")) })
	register(transforms, "nlargest nsmallest", func(t *Rows, c *eval.Call) *Rows { return t.sortBy(c, c.Arg(1, "columns")) })
	// Only what apply has made of each column has to_frame, and it has a row for each.
	register(transforms, "transpose to_frame", (*Rows).transpose)
	register(transforms, "fillna", (*Rows).fill)
	register(transforms, "astype", func(t *Rows, c *eval.Call) *Rows {
		return t.byDict(c, c.Arg(0, "dtype"), false, func(s *Series, dtype eval.Value) *Series { return s.asType(c, dtype) })
	})
	register(transforms, "replace", (*Rows).replace)
	register(transforms, "explode", func(t *Rows, c *eval.Call) *Rows {
		names, _ := Names(c, c.Arg(0, "column"))
		var values []*Series
		for _, name := range names {
			values = append(values, t.column(c, name, "").becomes(Any))
		}
		return t.assign(c, spark.TextsOf(names), values)
	})
	for _, name := range []string{"apply", "progress_apply", "transform", "agg", "aggregate"} {
		inPlace[name] = (*DataFrame).apply
	}
	queries.On("count nunique min max mode idxmin idxmax argmin argmax any all sum prod product mean median std var sem skew kurt kurtosis quantile",
		func(t *Rows, c *eval.Call) eval.Value { return t.reduce(c) })
	queries.On("info first_valid_index last_valid_index", spark.FromData)
	queries.On("memory_usage equals", func(t *Rows, c *eval.Call) eval.Value { return t.render(c) })
	register(inPlace, "duplicated", func(_ *DataFrame, c *eval.Call, t *Rows) eval.Value {
		out := t.useAll(c, lineage.UseGroup, c.Arg(0, "subset"))
		t.run.Keep(out.Frame)
		return out.blend(c, Flag, nil)
	})
	queries.On("describe corr cov corrwith", (*Rows).summarize)
	queries.On("iterrows itertuples", func(t *Rows, c *eval.Call) eval.Value {
		row := t.run.Wrap(c, t)
		row.row, row.tuple, row.indexless = true, c.Name == "itertuples", isOff(c.Arg(0, "index"))
		if c.Name == "itertuples" {
			return spark.RowsLike(c, row)
		}
		return spark.RowsLike(c, c.M.Tuple(t.run.Scalar(c, t.indexSeries(c)), row))
	})
	queries.On("items iteritems", func(t *Rows, c *eval.Call) eval.Value {
		var pairs []eval.Value
		for _, attr := range t.Attrs() {
			pairs = append(pairs, c.M.Tuple(eval.Carried(attr.Name), t.series(c, attr)))
		}
		return c.M.NewList(ir.Sequence, pairs, t.run.RestOf(c, t.Frame))
	})
	queries.On("rolling expanding ewm", func(t *Rows, c *eval.Call) eval.Value { return &grouped{from: t.along(c), windowed: true} })
	inPlace["combine_first"] = func(d *DataFrame, c *eval.Call, t *Rows) eval.Value {
		return d.run.Wrap(c, cmp.Or(d.run.concat(c, []eval.Value{d, spark.OrNone(c.Arg(0, "other"))}, false), t))
	}
	// A product takes all columns by position, as code does that is not followed.
	queries.On("dot", func(*Rows, *eval.Call) eval.Value { return nil })
}

// mixers are the methods that go from value to value, and so from column to column if they are told to.
var mixers = words.Of(`cumsum cumprod cummin cummax rank diff pct_change shift ffill bfill pad backfill interpolate`)

// mixedIfAcross exposes the columns to such a method, since each may then come to hold the values of any other.
func (t *Rows) mixedIfAcross(c *eval.Call) *Rows {
	position := -1
	if strings.HasPrefix(c.Name, "cum") || c.Name == "rank" {
		position = 0
	}
	if !mixers[c.Name] || !alongColumns(c, position) {
		return t
	}
	op := t.begin(c, "across")
	op.Expose(t.Frame)
	return t.With(op.Pass(t.Frame))
}

// eachColumn makes a column of each.
func (t *Rows) eachColumn(c *eval.Call, do func(*Series, *eval.Call) *Series) *Rows {
	values := make([]*Series, t.Len())
	for i, attr := range t.Attrs() {
		values[i] = do(t.series(c, attr), c)
	}
	return t.compute(c, t.Attrs(), values)
}

// compute puts values in the places of some columns.
func (t *Rows) compute(c *eval.Call, attrs []*frame.Attr, values []*Series) *Rows {
	kind := c.Name
	if c.Operator {
		kind = "compute"
	}
	op := t.begin(c, kind)
	columns, layout := slices.Clone(t.Attrs()), whole(t.Frame)
	for i, attr := range attrs {
		made := values[i].store(op, attr.Name, lineage.UseValue)
		if at := slices.Index(t.Attrs(), attr); at >= 0 {
			columns[at] = made
		} else {
			columns = append(columns, made)
		}
		layout.Others = append(layout.Others, values[i].Frames()...)
	}
	return t.With(op.Arrange(columns, layout))
}

// byDict does something to the columns that a dict names, each with its value, or to all with one value.
func (t *Rows) byDict(c *eval.Call, given eval.Value, optional bool, do func(*Series, eval.Value) *Series) *Rows {
	entries, ok := given.(*eval.Map)
	if _, own := given.(*perColumn); own {
		given = nil
	}
	if !ok {
		return t.eachColumn(c, func(s *Series, _ *eval.Call) *Series { return do(s, given) })
	}
	op := t.begin(c, c.Name)
	keys, items, unknown := c.M.Entries(entries)
	var attrs []*frame.Attr
	var values []*Series
	for i, key := range keys {
		name, known := nameOf(c, key)
		if !known {
			continue
		}
		var attr *frame.Attr
		if optional {
			attr = t.optional(op, name)
		} else {
			attr = t.Need(op, name, lineage.UseValue, "")
		}
		if t.requireOne(op, name); attr != nil {
			attrs, values = append(attrs, attr), append(values, do(t.series(c, attr), c.M.Decide(items[i])))
		}
	}
	if unknown != nil {
		return t.eachColumn(c, func(s *Series, _ *eval.Call) *Series { return s.becomes(Any) })
	}
	return t.compute(c, attrs, values)
}

// fill is fillna. A number leaves a column that was filled before as it is, since features are often added so:
//
//	df = df.merge(counts, how="left").fillna(0)
func (t *Rows) fill(c *eval.Call) *Rows {
	with := c.Arg(0, "value")
	filler := t.run.SeriesOf(c, with)
	if !filler.Kind.IsNumber() || len(filler.inputs) > 0 || with.TypeName() == "Map" {
		return t.byDict(c, with, true, func(s *Series, value eval.Value) *Series { return s.fill(c, value) })
	}
	var attrs []*frame.Attr
	var values []*Series
	for _, attr := range t.Attrs() {
		if maker := t.run.Recorder.Step(attr.From.Node); maker == nil || maker.Kind != c.Name || t.run.DtypeOf(attr).Kind.IsText() {
			attrs, values = append(attrs, attr), append(values, t.series(c, attr).fill(c, with))
		}
	}
	if len(attrs) < t.Len() {
		t.begin(c, c.Name).NoteConstants("", filler.constants...)
	}
	return t.compute(c, attrs, values)
}

func (t *Rows) replace(c *eval.Call) *Rows {
	old, with := c.Arg(0, "to_replace"), c.Arg(1, "value")
	if entries, ok := old.(*eval.Map); ok {
		if _, values, _ := c.M.Entries(entries); with != nil || len(values) > 0 && values[0].TypeName() == "Map" {
			return t.byDict(c, old, true, func(s *Series, own eval.Value) *Series { return s.replace(c, own, with) })
		}
	}
	return t.eachColumn(c, func(s *Series, c *eval.Call) *Series { return s.replace(c, old, with) })
}

// applyOperator applies an operator of which one operand is the frame. Another frame's columns pair up by name.
func (t *Rows) applyOperator(c *eval.Call, symbol string, d *DataFrame) *Rows {
	return t.eachColumn(c, func(s *Series, c *eval.Call) *Series {
		call := *c
		call.Args = slices.Clone(c.Args)
		for i, arg := range c.Args {
			switch other := arg.(type) {
			case *perColumn:
				call.Args[i] = t.run.constant(Any)
			case *DataFrame:
				if rows := other.Rows(c.M); other == d {
					call.Args[i] = s
				} else if attr := rows.find(s.name); attr != nil {
					call.Args[i] = rows.series(c, attr)
				}
			}
		}
		return t.run.operate(&call, symbol)
	})
}

// useAll reads the columns of a subset, or else all.
func (t *Rows) useAll(c *eval.Call, use lineage.Use, subset eval.Value) *Rows {
	op := t.begin(c, c.Name)
	attrs := t.Attrs()
	if isGiven(subset) {
		attrs, _ = t.needAll(c, op, use, "", subset)
	} else {
		Carry(op, use, attrs...)
	}
	for _, attr := range attrs {
		if use == lineage.UseGroup {
			t.run.Computes(op, attr) // As text, 1 and 1.0 differ.
		}
	}
	for i := range op.Step.Reads {
		op.Step.Reads[i].AnyType = true
	}
	return t.With(op.Pass(t.Frame))
}

func (t *Rows) dropNulls(c *eval.Call) *Rows {
	if !alongColumns(c, 0) {
		if spark.CountsNulls(c.Arg(-1, "how"), c.Arg(-1, "thresh")) {
			t.begin(c, c.Name).Step.Op = lineage.OpFilter
		}
		return t.useAll(c, lineage.UseFilter, c.Arg(-1, "subset"))
	}
	return t.keepSome(t.begin(c, c.Name))
}

func (t *Rows) sortBy(c *eval.Call, by eval.Value) *Rows {
	op := t.begin(c, c.Name)
	if alongColumns(c, -1) {
		return t.Obscure(op)
	}
	keys, _, _ := t.keys(c, op, lineage.UseSort, by)
	for _, key := range keys {
		t.run.Computes(op, key)
		if c.Name == "nlargest" || c.Name == "nsmallest" || c.Name == "sample" {
			op.Await(t.series(c, key).numeric(c, Any).Frames()...)
		}
	}
	return t.With(op.Pass(t.Frame))
}

// along reads the column that a window moves along, if a call names one.
func (t *Rows) along(c *eval.Call) *Rows {
	if on := c.Arg(-1, "on", "times"); isGiven(on) {
		t = t.sortBy(c, on)
		t.run.Keep(t.Frame)
	}
	return t
}

// sortColumns puts them in the order of their names.
func (t *Rows) sortColumns(c *eval.Call) *Rows {
	op := t.begin(c, c.Name)
	if t.Open() {
		return t.Obscure(op)
	}
	columns := slices.SortedStableFunc(slices.Values(t.Attrs()), func(a, b *frame.Attr) int { return strings.Compare(a.Name, b.Name) })
	if isOff(c.Arg(-1, "ascending")) {
		slices.Reverse(columns)
	}
	return t.With(op.Arrange(columns, partOf(t.Frame)))
}

func (t *Rows) transpose(c *eval.Call) *Rows {
	op := t.begin(c, "transpose")
	Carry(op, lineage.UseValue, t.Attrs()...)
	Carry(op, lineage.UseValue, t.index...)
	for _, attr := range t.Attrs() {
		t.run.Computes(op, attr) // Its values come to stand among those of the others.
	}
	out := t.run.NewRows(op.Arrange([]*frame.Attr{Compute(op, "*", Dtype{Many: true}, slices.Concat(t.Attrs(), t.index)...)}, partOf(t.Frame)))
	if t.IsArray {
		return out
	}
	return out.indexedBy([]*frame.Attr{t.spell(c, op, t.Names(), t.Attrs())})
}

// apply follows a function for one row, or for each column.
func (d *DataFrame) apply(c *eval.Call, t *Rows) eval.Value {
	fn := spark.OrNone(c.Arg(0, "func"))
	if !alongColumns(c, 1) {
		if _, isDict := fn.(*eval.Map); isDict {
			return d.run.Wrap(c, t.byDict(c, fn, false, func(s *Series, how eval.Value) *Series { return s.reduceBy(c, how) }))
		}
		return d.run.Wrap(c, t.eachColumn(c, func(s *Series, c *eval.Call) *Series {
			if spark.IsFunction(fn) {
				result := d.run.follow(c, fn, func() eval.Value { return s.named(s.name) })
				return s.becomes(result.Kind, result)
			}
			return s.reduceBy(c, fn)
		}))
	}
	givesRows := IsWord(c.Arg(-1, "result_type"), "expand")
	observed := &eval.Builtin{Name: "apply", Do: func(inner *eval.Call) eval.Value {
		result := c.M.Apply(fn, inner)
		givesRows = givesRows || slices.ContainsFunc(c.M.Alternatives(result), func(v eval.Value) bool {
			u, _ := v.(*eval.Unknown)
			return v.TypeName() == "pandas.DataFrame" || u != nil && u.Maker == seriesClass
		})
		return result
	}}
	result := d.run.follow(c, observed, func() eval.Value { return &DataFrame{run: d.run, cell: c.M.NewCell(t), first: t, row: true} })
	result = t.nothing(c).becomes(result.Kind, result)
	if !givesRows {
		return result
	}
	op := t.begin(c, c.Name)
	result.Record(op, lineage.UseValue)
	return d.run.Wrap(c, d.run.opaque(op, t, "its function gives rows, whose columns are not followed"))
}
