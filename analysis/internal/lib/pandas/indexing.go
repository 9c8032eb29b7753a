package pandas

import (
	"cmp"
	"slices"
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

func (d *DataFrame) operate(c *eval.Call) eval.Value {
	t, own := d.Rows(c.M), c.Args[0] == eval.Value(d)
	switch symbol := symbolOf(c); {
	case symbol != "":
		result := d.run.Wrap(c, t.applyOperator(c, symbol, d))
		result.row = d.row
		return result
	case c.Name == "in" && !own:
		return c.M.Operate("in", c.Whole, c.Args[0], t.columns(c))
	case !own:
		return nil
	case t.IsArray && c.Name[0] == '[':
		return (&indexer{d, "iloc"}).operate(c)
	case c.Name == "[]":
		return d.get(c, t, c.M.Decide(c.Args[1]))
	case c.Name == "[]=":
		return d.set(c, t.setColumns(c, c.Args[1], c.M.Decide(c.Args[2])))
	case c.Name == python.OpDelete:
		return d.set(c, t.dropColumns(c, c.Args[1], false))
	case c.Name == ".=":
		return d.setAttribute(c, t, textOr(c.Args[1], ""), c.M.Decide(c.Args[2]))
	}
	return nil
}

func (d *DataFrame) setAttribute(c *eval.Call, t *Rows, name string, v eval.Value) eval.Value {
	switch {
	case name == "columns":
		return d.set(c, t.relabel(c, v))
	case name == "index":
		op, level := t.begin(c, "set_index"), d.run.SeriesOf(c, v)
		index := level.store(op, level.name, lineage.UseValue)
		return d.set(c, t.With(op.Arrange(t.Attrs(), frame.Layout{Whole: []*frame.Frame{t.Frame}, Others: level.Frames()})).indexedBy([]*frame.Attr{index}))
	case !t.lacks(name) && !members[name]:
		return d.set(c, t.assign(c, []string{name}, []*Series{d.run.SeriesOf(c, v)}))
	}
	return eval.Null{} // It sets an attribute, and no column.
}

func isSlice(v eval.Value) bool { return v != nil && v.TypeName() == "slice" }

func isList(v eval.Value) bool {
	return v != nil && (v.TypeName() == "List" || v.TypeName() == "Index")
}

// isMask reports whether a key picks rows by their values.
func (r *Run) isMask(v eval.Value) bool {
	switch v := v.(type) {
	case *Series:
		return !v.Kind.IsText() && v.Candidates() == nil
	case *DataFrame:
		return true
	case *eval.Unknown:
		return r.scalars[v] != nil && r.scalars[v].Kind == Flag
	}
	return false
}

// period is a year, a month or a day, by which pandas 1 picks rows in brackets.
var period = lazy.Pattern(`^\d{4}(-\d\d?){0,2}$`)

// get is df[key].
func (d *DataFrame) get(c *eval.Call, t *Rows, key eval.Value) eval.Value {
	if spark.IsFunction(key) {
		key = c.M.Decide(c.Apply(key, d))
	}
	if key.TypeName() == "Tuple" && t.Has(job.Star, true) {
		key = spark.OrNone(cmp.Or(spark.Flatten(c, key)...)) // It is a name on two levels.
	}
	name, named := nameOf(c, key)
	position, isNumber := key.(eval.Int)
	switch {
	case d.tuple && isNumber:
		return d.byTuplePosition(c, t, name.Text)
	case d.row && isNumber && t.find(name.Text) == nil && d.run.Major(c) < 3:
		return d.run.Scalar(c, t.columnAt(c, int(position)))
	case named && len(t.index) > 0 && t.find(name.Text) == nil && period().MatchString(name.Text) && d.run.mayBeOld(c):
		return d.run.Wrap(c, t.filter(c, "filter", t.indexSeries(c)))
	case named && len(t.Named(name.Text, true)) < 2:
		return d.give(c, t.column(c, name, ""))
	case d.run.isMask(key):
		return d.run.Wrap(c, t.filter(c, "filter", d.run.SeriesOf(c, key)))
	case isSlice(key):
		t.trim(c, key)
		return d.run.Wrap(c, t)
	case named || isList(key) || key.TypeName() == "Series":
		return d.run.Wrap(c, t.selectColumns(c, "", key))
	}
	why, op := c.M.Why(key, c.Whole), t.begin(c, "select")
	spark.Blind(op, why)
	if why.Maker == spark.OpenColumns {
		return t.With(d.run.Keep(op.Pass(t.Frame))).nothing(c)
	}
	// It may be a column, some columns or some rows.
	result := c.Unknown("it depends on " + c.Whole.Brief())
	f := d.run.Keep(op.Reopen(t.Frame))
	d.run.Derived[result] = job.Derivation{Op: op, From: f}
	d.run.handedOver[f] = t.With(f)
	return result
}

func (d *DataFrame) byTuplePosition(c *eval.Call, t *Rows, digits string) eval.Value {
	position, err := strconv.Atoi(digits)
	if err != nil || position == 0 && !d.indexless {
		return spark.DataValue(c)
	}
	if position > 0 && !d.indexless {
		position-- // The index comes first.
	}
	return d.run.Scalar(c, t.columnAt(c, position))
}

// sift notes that rows are picked by a series.
func (r *Run) sift(mask *Series) {
	for _, in := range mask.inputs {
		if in.attr != nil && !in.anyType {
			r.sifted[in.attr.Value] = true
		}
	}
}

// trim notes that a slice cuts a few rows off an end, if it does. Those are units or totals, and what is left of any column may be numbers.
func (t *Rows) trim(c *eval.Call, rows eval.Value) {
	const few = 3
	if !isSlice(rows) {
		return
	}
	bounds, _ := c.M.Iterate(rows, c.Whole)
	start, _ := bounds[0].(eval.Int)
	stop, _ := bounds[1].(eval.Int)
	if 0 < start && start <= few && stop <= 0 || -few <= stop && stop < 0 {
		t.run.sift(t.blend(c, Any, t.Attrs()))
	}
}

func (t *Rows) filter(c *eval.Call, kind string, mask *Series) *Rows {
	op := t.begin(c, kind)
	mask.Record(op, lineage.UseFilter)
	t.run.sift(mask)
	return t.With(op.Arrange(t.Attrs(), frame.Layout{Whole: []*frame.Frame{t.Frame}, Others: mask.Frames()}))
}

// selectColumns is df[names].
func (t *Rows) selectColumns(c *eval.Call, raises string, labels eval.Value) *Rows {
	return t.Pick(c, t.begin(c, "select"), raises, labels)
}

// Pick keeps the columns of some names.
func (t *Rows) Pick(c *eval.Call, op *frame.Op, raises string, labels eval.Value) *Rows {
	needed, unknown := t.needAll(c, op, lineage.UseValue, raises, labels)
	var names []frame.Name
	if slices.ContainsFunc(needed, isUnsure) {
		names, _ = Names(c, labels)
	}
	var columns []*frame.Attr
	for _, attr := range needed {
		if twins := t.Named(attr.Name, true); len(twins) > 1 {
			columns = append(columns, twins...)
		} else if isUnsure(attr) && slices.ContainsFunc(names, func(name frame.Name) bool { return name.Text == attr.Name && !name.Carried }) {
			columns = append(columns, t.run.retagged(op, attr, false)) // The code counts on it.
		} else {
			columns = append(columns, attr)
		}
	}
	return t.some(op, columns, unknown)
}

// some keeps some columns, and others that are not known unless unknown is nil.
func (t *Rows) some(op *frame.Op, columns []*frame.Attr, unknown *eval.Unknown) *Rows {
	switch {
	case unknown == nil:
		return t.With(op.Arrange(columns, partOf(t.Frame)))
	case unknown.Maker == spark.OpenColumns:
		return t.With(op.Arrange(columns, whole(t.Frame)))
	}
	return t.With(op.Reopen(op.Arrange(columns, partOf(t.Frame))))
}

// assign sets columns.
func (t *Rows) assign(c *eval.Call, names []string, values []*Series) *Rows {
	op := t.begin(c, "assign")
	layout, columns := whole(t.Frame), t.Attrs()
	for i, name := range names {
		value := *values[i]
		old := t.find(name)
		value.Many, value.Unsure = value.Many && old != nil && old.Name == name, value.Unsure && (old == nil || isUnsure(old))
		columns, layout.Others = Put(columns, value.store(op, name, lineage.UseValue)), append(layout.Others, value.Frames()...)
	}
	return t.With(op.Arrange(columns, layout))
}

// setColumns is df[key] = value.
func (t *Rows) setColumns(c *eval.Call, key, value eval.Value) *Rows {
	key = c.M.Decide(key)
	if t.run.isMask(key) || isSlice(key) {
		mask, fill := t.run.SeriesOf(c, key), t.run.SeriesOf(c, value)
		return t.eachColumn(c, func(s *Series, _ *eval.Call) *Series { return s.becomes(Any, mask, fill) })
	}
	key, unsure := atMost(c, key)
	names, unknown := Names(c, key)
	values := t.run.spread(c, value, len(names))
	for i, name := range names {
		if unsure[name.Text] {
			values[i] = t.orAsItIs(c, name.Text, values[i])
		}
	}
	t = t.assign(c, spark.TextsOf(names), values)
	if unknown == nil || unknown.Maker == spark.OpenColumns && t.Open() && !t.hasUntyped() {
		return t
	}
	// Any column may have been set.
	op := t.begin(c, "assign")
	t.run.SeriesOf(c, value).Record(op, lineage.UseValue)
	columns := slices.Clone(t.Attrs())
	for i, attr := range columns {
		if d := t.run.DtypeOf(attr); d.Kind.IsText() {
			columns[i] = Compute(op, attr.Name, Dtype{}, attr)
		}
	}
	return t.With(spark.Uncertain(op, op.Arrange(columns, whole(t.Frame)), unknown))
}

// hasUntyped reports whether the kind of a known column is not known.
func (t *Rows) hasUntyped() bool {
	return len(t.OpenSources()) == 0 && slices.ContainsFunc(t.Attrs(), func(attr *frame.Attr) bool { return t.run.DtypeOf(attr).Kind == Any })
}

// spread takes a value apart for so many columns. A frame's go by position.
func (r *Run) spread(c *eval.Call, value eval.Value, count int) []*Series {
	if d, ok := value.(*DataFrame); ok {
		if t := d.Rows(c.M); t.Len() == count {
			parts := make([]*Series, count)
			for i, attr := range t.Attrs() {
				parts[i] = t.series(c, attr)
			}
			return parts
		}
	}
	return slices.Repeat([]*Series{r.SeriesOf(c, value)}, count)
}
