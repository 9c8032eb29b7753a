package pandas

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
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
	names, _ := Names(c, labels)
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

// indexer is loc, iloc, at, iat or the old ix.
type indexer struct {
	d    *DataFrame
	name string
}

func (*indexer) TypeName() string { return "Indexer" }

// Invoke implements eval.Native.
func (x *indexer) Invoke(c *eval.Call) (eval.Value, bool) {
	if !c.Operator || c.Name[0] != '[' || c.Args[0] != eval.Value(x) {
		return nil, false
	}
	return c.M.Split(append([]eval.Value{x.d}, c.Args[1:]...), func() eval.Value {
		v, _ := x.d.run.Guard(c, func() eval.Value { return x.operate(c) })
		return v
	}), true
}

func (x *indexer) operate(c *eval.Call) eval.Value {
	d, t := x.d, x.d.Rows(c.M)
	rows, columns := c.M.Decide(c.Args[1]), eval.Value(nil)
	if pair, ok := rows.(*eval.List); ok && pair.Kind == ir.Tuple {
		if items, _ := c.M.Items(pair); len(items) == 2 {
			rows, columns = c.M.Decide(items[0]), c.M.Decide(items[1])
		}
	} else if d.row && !t.IsArray {
		rows, columns = eval.Int(0), rows
	}
	if spark.IsFunction(rows) {
		rows = c.M.Decide(c.Apply(rows, d))
	}
	if c.Name == "[]=" {
		return d.set(c, x.store(c, t, rows, columns, c.M.Decide(c.Args[2])))
	}
	t.trim(c, rows)
	byValues := d.run.isMask(rows) || rows.TypeName() == "Series"
	if byValues {
		t = t.filter(c, "filter", d.run.SeriesOf(c, rows))
	}
	_, several := rows.(*eval.List)
	one := !several && !isSlice(rows) && !byValues
	name, named := nameOf(c, columns)
	position, numbered := columns.(eval.Int)
	var result *Series
	switch {
	case columns == nil || isEverything(c, columns):
	case numbered && x.byPosition(columns):
		result = t.columnAt(c, int(position))
	case named:
		result = t.column(c, name, "")
	case x.byPosition(columns):
		t = t.ColumnsAt(c, t.begin(c, x.name), columns)
	default:
		t = t.byLabels(c, columns)
	}
	switch {
	case result == nil:
		out := d.run.Wrap(c, t)
		out.row = one
		return out
	case one:
		return d.run.Scalar(c, result)
	}
	return result
}

func (x *indexer) byPosition(columns eval.Value) bool {
	_, named := columns.(eval.Str)
	return x.name[0] == 'i' && (x.name != "ix" || !named)
}

func isEverything(c *eval.Call, v eval.Value) bool {
	bounds, _ := c.M.Iterate(v, c.Whole)
	return isSlice(v) && !slices.ContainsFunc(bounds, isGiven)
}

// store is df.loc[rows, columns] = value.
func (x *indexer) store(c *eval.Call, t *Rows, rows, columns, value eval.Value) *Rows {
	var targets []string
	names, unknown := Names(c, columns)
	switch {
	case columns == nil || isEverything(c, columns):
		t, targets = t.fitsRow(c, value), t.Names()
	case x.byPosition(columns):
		op := t.begin(c, x.name)
		op.Step.Positional = true
		targets = t.With(t.run.Keep(t.ColumnsAt(c, op, columns).Frame)).Names()
	case unknown != nil:
		return t.setColumns(c, columns, value)
	default:
		targets = spark.TextsOf(names)
	}
	values := t.run.spread(c, value, len(targets))
	for i, name := range targets {
		if isSlice(rows) && isEverything(c, rows) {
			continue
		}
		// The other rows keep their values. A column that is not there is made up.
		old := t.run.constant(values[i].Kind)
		if attr := t.find(name); attr != nil {
			old = t.series(c, attr)
		} else if !t.lacks(name) {
			old = t.maybe(c, frame.Name{Text: name, At: c.At.Span()})
		}
		kind := min(common(old.Kind, values[i].Kind), Text)
		if old.Kind.IsText() != values[i].Kind.IsText() {
			kind = Any
		}
		values[i] = old.becomes(kind, values[i], t.run.SeriesOf(c, rows))
	}
	return t.assign(c, targets, values)
}

// fitsRow checks that a list which is stored as a row has a value for each column.
func (t *Rows) fitsRow(c *eval.Call, value eval.Value) *Rows {
	list, isList := value.(*eval.List)
	if !isList {
		return t
	}
	items, rest := c.M.Items(list)
	if rest != nil || len(items) < 2 || items[0].TypeName() == "List" {
		return t
	}
	op := t.begin(c, "set row")
	if t.Open() || t.HasMany() {
		op.Expose(t.Frame)
	} else if len(items) != t.Len() {
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: "ValueError", Hint: "give the row as a dict, by the columns' names",
			Message: fmt.Sprintf("the code stores a row of %d values in a frame of %d columns", len(items), t.Len()),
		})
	}
	return t.With(op.Pass(t.Frame))
}

// maybe is a column that need not be there. It is then made of nothing.
func (t *Rows) maybe(c *eval.Call, name frame.Name) *Series {
	op := t.begin(c, "get")
	attr := t.optional(op, name)
	made := Compute(op, name.Text, Dtype{})
	if attr != nil {
		made = t.run.copyAs(op, name.Text, attr)
	}
	return t.With(op.Arrange([]*frame.Attr{made}, partOf(t.Frame))).made(c, made)
}

// byLabels is the second key of loc: a list of names, a mask, or all from one name to another.
func (t *Rows) byLabels(c *eval.Call, key eval.Value) *Rows {
	if flags, ok := flagsOf(c, key, t.Len()); ok {
		return t.keepOnly(t.begin(c, "select"), flagged(t.Attrs(), flags))
	}
	if picksByValues(key) && c.M.Candidates(key) == nil {
		return t.keepSome(t.begin(c, "select"))
	}
	if !isSlice(key) {
		return t.selectColumns(c, "", key)
	}
	op := t.begin(c, "loc")
	bounds, _ := c.M.Iterate(key, c.Whole)
	ends := []int{0, t.Len() - 1}
	for i, bound := range bounds[:2] {
		if attrs, unknown := t.needAll(c, op, lineage.UseValue, "", bound); len(attrs) == 1 {
			ends[i] = slices.Index(t.Attrs(), attrs[0])
		} else if unknown != nil {
			ends[i] = -1
		}
	}
	if t.Open() || slices.Contains(ends, -1) {
		return t.Obscure(op)
	}
	return t.keepOnly(op, t.Attrs()[ends[0]:max(ends[0], ends[1]+1)])
}

// keepOnly keeps some of the known columns, which a rule has picked, and the unknown ones.
func (t *Rows) keepOnly(op *frame.Op, attrs []*frame.Attr) *Rows {
	Carry(op, lineage.UseValue, attrs...)
	if t.Open() {
		return t.With(op.Arrange(attrs, frame.Layout{Whole: []*frame.Frame{t.Frame}, Gone: NamesIn(Without(t.Attrs(), attrs))}))
	}
	return t.With(op.Arrange(attrs, partOf(t.Frame)))
}

// isExact reports whether a position, which may count from the end, can be told: each column before it stands for one.
func (t *Rows) isExact(position int) bool {
	if position >= 0 {
		return !slices.ContainsFunc(t.Attrs()[:min(position, t.Len())], varies)
	}
	return !slices.ContainsFunc(t.Attrs()[max(0, t.Len()+position):], varies)
}

// ColumnsAt keeps the columns at a position, at a list of them or in a slice.
func (t *Rows) ColumnsAt(c *eval.Call, op *frame.Op, key eval.Value) *Rows {
	if flags, ok := flagsOf(c, key, t.Len()); ok {
		return t.keepOnly(op, flagged(t.Attrs(), flags))
	}
	bounds := spark.Flatten(c, key)
	if isSlice(key) {
		bounds, _ = c.M.Iterate(key, c.Whole)
	}
	for _, bound := range bounds {
		if position, known := bound.(eval.Int); isGiven(bound) && (!known || !t.isExact(int(position))) || t.Open() {
			return t.Obscure(op)
		}
	}
	if isSlice(key) {
		all := make([]eval.Value, t.Len())
		for i := range all {
			all[i] = eval.Int(i)
		}
		bounds = spark.Flatten(c, c.M.Operate("[]", c.Whole, c.M.Seq(all...), key))
	}
	var attrs []*frame.Attr
	for _, bound := range bounds {
		position, _ := bound.(eval.Int)
		if at := int(position); at >= t.Len() || at < -t.Len() {
			op.Report(lineage.Finding{
				Rule: rule.ColumnCount, Raises: "IndexError", Hint: "take the column by its name",
				Message: fmt.Sprintf("%s takes the column at position %d of %d", op.Step.Kind, at, t.Len()),
			})
		} else {
			attrs = append(attrs, t.Attrs()[(at+t.Len())%t.Len()])
		}
	}
	return t.keepOnly(op, attrs)
}

// columnAt is the one column at a position. Its port is named after the position, so that another column there shows.
func (t *Rows) columnAt(c *eval.Call, position int) *Series {
	op := t.begin(c, "iloc")
	op.Step.Positional = true
	picked := t.ColumnsAt(c, op, eval.Int(position))
	if picked.Len() == 0 {
		t.run.Keep(picked.Frame)
		return picked.nothing(c)
	}
	attr := picked.Attrs()[0]
	made := t.run.copyAs(op, fmt.Sprintf("column %d", position), attr)
	return t.With(op.Arrange([]*frame.Attr{made}, partOf(t.Frame))).made(c, made).named(attr.Name)
}
