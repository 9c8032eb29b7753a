package pandas

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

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
