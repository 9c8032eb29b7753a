package pandas

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// The methods of a frame that pick, name or set columns.
func init() {
	register(transforms, "drop", (*Rows).drop)
	register(transforms, "rename", (*Rows).rename)
	register(transforms, "assign", (*Rows).assignNamed)
	register(transforms, "filter", (*Rows).filterLabels)
	register(transforms, "reindex", (*Rows).reindex)
	register(transforms, "set_index", (*Rows).setIndex)
	register(transforms, "reset_index", (*Rows).resetIndex)
	register(transforms, "to_numpy as_matrix toarray todense", func(t *Rows, _ *eval.Call) *Rows { return t.AsArray(true) })
	queries.On("align", (*Rows).align)
	register(transforms, "select_dtypes", (*Rows).selectDtypes)
	register(transforms, "_get_numeric_data", func(t *Rows, c *eval.Call) *Rows { return t.Select(t.begin(c, c.Name), numbers) })
	register(transforms, "set_axis", func(t *Rows, c *eval.Call) *Rows {
		if !alongColumns(c, 1) {
			return t.indexedBy(nil)
		}
		return t.relabel(c, c.Arg(0, "labels"))
	})
	register(transforms, "add_prefix add_suffix", func(t *Rows, c *eval.Call) *Rows {
		return t.relabel(c, t.columns(c).each(func(name eval.Value) eval.Value {
			parts := []eval.Value{c.M.Text(spark.OrNone(c.Arg(0, "prefix", "suffix")), c.Whole), name}
			if c.Name == "add_suffix" {
				slices.Reverse(parts)
			}
			return c.M.Operate("+", c.Whole, parts...)
		}))
	})
	queries.On("keys", (*Rows).Columns)
	inPlace["get"] = func(d *DataFrame, c *eval.Call, t *Rows) eval.Value {
		name, named := nameOf(c, c.Arg(0, "key"))
		if !named {
			return d.get(c, t, spark.OrNone(c.Arg(0, "key")))
		}
		s := t.maybe(c, name)
		if t.lacks(name.Text) && !d.row {
			return spark.OrNone(c.Arg(1, "default"))
		}
		return d.give(c, s)
	}
	inPlace["pop"] = func(d *DataFrame, c *eval.Call, t *Rows) eval.Value {
		taken := d.get(c, t, spark.OrNone(c.Arg(0, "item")))
		d.set(c, t.dropColumns(c, c.Arg(0, "item"), t.lacks(textOr(c.Arg(0, "item"), ""))))
		return taken
	}
	inPlace["insert"] = func(d *DataFrame, c *eval.Call, t *Rows) eval.Value {
		name, op := textOr(c.Arg(1, "column"), ""), t.begin(c, "assign")
		if old := t.Named(name, true); len(old) > 0 && !isOn(c.Arg(3, "allow_duplicates")) {
			op.Report(lineage.Finding{
				Rule: rule.AmbiguousColumn, Column: name, Source: spark.OnlySource(old[0]), Raises: "ValueError", Hint: "drop or rename the column that is there",
				Message: fmt.Sprintf("insert adds %q, which its frame has already", name),
			})
		}
		out := t.setColumns(c, spark.OrNone(c.Arg(1, "column")), spark.OrNone(c.Arg(2, "value")))
		if at, known := c.Arg(0, "loc").(eval.Int); known && out.Len() == t.Len()+1 && at >= 0 {
			columns := slices.Insert(slices.Clone(out.Attrs()[:t.Len()]), min(int(at), t.Len()), out.Attrs()[t.Len()])
			out = out.With(op.Arrange(columns, whole(out.Frame)))
		}
		return d.set(c, out)
	}
}

func (t *Rows) drop(c *eval.Call) *Rows {
	labels := c.Arg(-1, "columns")
	if labels == nil && alongColumns(c, 1) {
		labels = c.Arg(0, "labels")
	}
	if labels == nil {
		return t.filter(c, "filter", t.run.SeriesOf(c, c.Arg(0, "labels", "index")))
	}
	return t.dropColumns(c, labels, IsWord(c.Arg(-1, "errors"), "ignore"))
}

func (t *Rows) dropColumns(c *eval.Call, labels eval.Value, optional bool) *Rows {
	op := t.begin(c, "drop")
	labels, unsure := atMost(c, labels)
	names, unknown := Names(c, labels)
	names = slices.DeleteFunc(names, func(name frame.Name) bool { return unsure[name.Text] })
	var gone []*frame.Attr
	thinned := words.Set{}
	for _, name := range names {
		name.AnyType = true
		if optional {
			t.optional(op, name)
		} else {
			t.Need(op, name, lineage.UseValue, "")
		}
		gone = append(gone, t.Named(name.Text, !t.caseless)...)
		if many := t.find(name.Text); many != nil && isMany(many) {
			thinned[many.Name] = true // That may have been the only one that it stands for.
		}
	}
	left := Without(t.Attrs(), gone)
	for i, attr := range left {
		if unsure[attr.Name] || thinned[attr.Name] {
			left[i] = t.run.perhaps(op, attr)
		}
	}
	f := op.Arrange(left, frame.Layout{Whole: []*frame.Frame{t.Frame}, Gone: spark.TextsOf(names)})
	if unknown == nil {
		return t.With(f)
	}
	spark.Blind(op, unknown)
	if unknown.Maker == spark.OpenColumns {
		return t.With(f)
	}
	return t.With(f).Obscure(op) // Any of them may have gone.
}

func (t *Rows) rename(c *eval.Call) *Rows {
	mapper := c.Arg(-1, "columns")
	if mapper == nil && alongColumns(c, -1) {
		mapper = c.Arg(0, "mapper")
	}
	entries, isDict := mapper.(*eval.Map)
	switch {
	case mapper == nil:
		return t
	case !isDict:
		return t.relabel(c, t.columns(c).each(func(name eval.Value) eval.Value { return c.Apply(mapper, name) }))
	}
	op := t.begin(c, "rename")
	keys, values, unknown := c.M.Entries(entries)
	columns, layout := slices.Clone(t.Attrs()), whole(t.Frame)
	for i, key := range keys {
		from, known := nameOf(c, key)
		to, alsoKnown := nameOf(c, c.M.Decide(values[i]))
		if !known || !alsoKnown {
			unknown = c.M.Why(values[i], c.Whole)
			continue
		}
		attr := t.optional(op, from)
		if IsWord(c.Arg(-1, "errors"), "raise") {
			attr = t.Need(op, from, lineage.UseValue, "")
		}
		if many := t.find(from.Text); attr == nil && many != nil {
			attr = Compute(op, from.Text, Dtype{Kind: t.run.DtypeOf(many).Kind}, many)
		}
		if attr == nil || from.Text == to.Text {
			continue
		}
		renamed := t.run.copyAs(op, to.Text, attr)
		if at := slices.Index(t.Attrs(), attr); at >= 0 {
			columns[at] = renamed
		} else if !t.Has(to.Text, true) {
			columns = append(columns, renamed)
		}
		layout.Gone = append(layout.Gone, from.Text)
	}
	return t.With(spark.Uncertain(op, op.Arrange(columns, layout), unknown))
}

// relabel is df.columns = labels.
func (t *Rows) relabel(c *eval.Call, labels eval.Value) *Rows {
	op := t.begin(c, "set columns")
	labels, unsure := atMost(c, labels)
	names, unknown := Names(c, labels)
	op.Step.Positional = true
	ownNames := len(names) == t.Len() && (unknown != nil && unknown.Maker == spark.OpenColumns || unknown == nil && !t.Open())
	star := slices.Index(t.Names(), job.Star)
	switch {
	case star >= 0 && !t.Open() && (!ownNames || !strings.HasSuffix(names[star].Text, job.Star)) &&
		(unknown != nil || !slices.ContainsFunc(names, func(name frame.Name) bool { return name.Literal })):
		// The program makes the names of those that are not known, which may have two levels. The star stands for the new ones too.
		return t.With(op.Pass(t.Frame)).AsArray(false)
	case ownNames:
	case unknown != nil:
		return t.run.opaque(op, t, spark.Because(unknown))
	case t.Open():
		return t.With(op.ToDF(t.Frame, spark.TextsOf(names)...)).AsArray(false)
	case !t.HasMany() && t.Complete():
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: "ValueError", Hint: "list one name for each column, or select the columns first",
			Message: fmt.Sprintf("the code gives %s to %s", words.Count(len(names), "name"), words.Count(t.Len(), "column")),
		})
	}
	Carry(op, lineage.UseValue, t.Attrs()...)
	columns := make([]*frame.Attr, len(names))
	for i, name := range names {
		if !ownNames || isMany(t.Attrs()[i]) && !strings.HasSuffix(name.Text, "*") {
			columns[i] = Compute(op, name.Text, Dtype{Unsure: unsure[name.Text]}, t.Attrs()...)
		} else {
			columns[i] = t.run.copyAs(op, name.Text, t.Attrs()[i])
		}
	}
	if unknown != nil {
		return t.With(op.Widen(op.Arrange(columns, whole(t.Frame)))).AsArray(false)
	}
	return t.With(op.Arrange(columns, partOf(t.Frame))).AsArray(false)
}

// assignNamed is assign. A function among its values gets the frame with the earlier ones.
func (t *Rows) assignNamed(c *eval.Call) *Rows {
	for _, arg := range c.Named {
		value := arg.Value
		if spark.IsFunction(value) {
			value = c.Apply(value, t.run.Wrap(c, t))
		}
		call := *c
		call.Name = c.Name + " " + arg.Name.Symbolic()
		t = t.setColumns(&call, arg.Name, c.M.Decide(value))
	}
	return t
}

// filterLabels is filter, which picks columns by their names.
func (t *Rows) filterLabels(c *eval.Call) *Rows {
	op := t.begin(c, "select")
	if items := c.Arg(0, "items"); isGiven(items) {
		names, unknown := Names(c, items)
		var attrs []*frame.Attr
		for _, name := range names {
			if many := t.find(name.Text); many != nil && isMany(many) {
				attrs = append(attrs, t.Need(op, name, lineage.UseValue, ""))
			} else if attr := t.optional(op, name); attr != nil {
				attrs = append(attrs, attr)
			}
		}
		spark.Blind(op, unknown)
		return t.some(op, attrs, unknown)
	}
	like, plain := eval.KnownString(c.Arg(1, "like"))
	source, known := eval.KnownString(c.Arg(2, "regex"))
	pattern, err := regexp.Compile(cmp.Or(source, regexp.QuoteMeta(like)))
	if !plain && !known || err != nil {
		return t.run.opaque(op, t, "its pattern is not known")
	}
	return t.keepOnly(op, slices.DeleteFunc(slices.Clone(t.Attrs()), func(attr *frame.Attr) bool { return !pattern.MatchString(attr.Name) }))
}

// reindex makes up the columns that it names and the frame lacks.
func (t *Rows) reindex(c *eval.Call) *Rows {
	labels := c.Arg(-1, "columns")
	if labels == nil && alongColumns(c, -1) {
		labels = c.Arg(0, "labels")
	}
	if labels == nil || isGiven(c.Arg(-1, "level")) {
		return t
	}
	return t.conform(c, t.begin(c, c.Name), labels)
}

// align gives two frames the same columns: those of either, of both, or of one.
func (t *Rows) align(c *eval.Call) eval.Value {
	other := t.run.RowsOf(c, c.Arg(0, "other"))
	if other == nil || t.Open() || other.Open() || !alongColumns(c, 2) {
		return t.run.Wrap(c, t).unmodelled(c, t)
	}
	attrs := t.Attrs()
	switch textOr(c.Arg(1, "join"), "outer") {
	case "right":
		attrs = other.Attrs()
	case "inner":
		attrs = Without(attrs, Without(attrs, other.Attrs()))
	case "outer":
		attrs = slices.Concat(attrs, Without(other.Attrs(), attrs))
	}
	labels := t.labelsOf(c, attrs)
	return c.M.Tuple(t.run.Wrap(c, t.conform(c, t.begin(c, c.Name), labels)), t.run.Wrap(c, other.conform(c, other.begin(c, "align other"), labels)))
}

// conform gives the rows just the columns of some names.
func (t *Rows) conform(c *eval.Call, op *frame.Op, labels eval.Value) *Rows {
	labels, unsure := atMost(c, labels)
	names, unknown := Names(c, labels)
	var columns []*frame.Attr
	for i, name := range names {
		if attr := cmp.Or(t.optional(op, name), t.find(name.Text)); attr != nil {
			columns = append(columns, t.run.copyAs(op, name.Text, attr))
		} else {
			columns = append(columns, Compute(op, name.Text, Dtype{Kind: Fraction, Many: strings.HasSuffix(name.Text, "*")}))
		}
		if unsure[name.Text] {
			columns[i] = t.run.perhaps(op, columns[i])
		}
	}
	spark.Blind(op, unknown)
	return t.some(op, columns, unknown)
}

func (t *Rows) setIndex(c *eval.Call) *Rows {
	op := t.begin(c, c.Name)
	index, gone, layout := t.keys(c, op, lineage.UseValue, c.Arg(0, "keys"))
	if isOn(c.Arg(2, "append")) {
		index = slices.Concat(t.index, index)
	}
	if isOff(c.Arg(1, "drop")) {
		gone = nil
	}
	layout.Whole, layout.Gone = []*frame.Frame{t.Frame}, NamesIn(gone)
	return t.With(op.Arrange(Without(t.Attrs(), gone), layout)).indexedBy(index)
}

// keys reads names, levels of the index and series. named are those among them that are columns.
func (t *Rows) keys(c *eval.Call, op *frame.Op, use lineage.Use, given ...eval.Value) (all, named []*frame.Attr, from frame.Layout) {
	from.Others = []*frame.Frame{t.Frame}
	for _, v := range Labels(c, given...) {
		if s, ok := v.(*Series); ok {
			all, from.Others = append(all, s.store(op, cmp.Or(s.name, "index"), use)), append(from.Others, s.Frames()...)
		} else if name, ok := nameOf(c, v); ok {
			attr := t.key(op, name, use)
			all, named = append(all, attr), append(named, attr)
		} else {
			why := c.M.Why(v, c.Whole)
			spark.Blind(op, why)
			op.Expose(t.Frame)
			all = append(all, Compute(op, "*", Dtype{Many: true}))
		}
	}
	return all, named, from
}

func (t *Rows) resetIndex(c *eval.Call) *Rows {
	if isOn(c.Arg(1, "drop")) {
		return t.indexedBy(nil)
	}
	op := t.begin(c, "reset_index")
	levels, kept := t.index, []*frame.Attr(nil)
	if names, _ := Names(c, c.Arg(0, "level")); len(names) > 0 && t.level(names[0].Text) != nil {
		levels = slices.DeleteFunc(slices.Clone(levels), func(level *frame.Attr) bool { return !slices.Contains(spark.TextsOf(names), level.Name) })
		kept = Without(t.index, levels)
	}
	if len(levels) == 0 {
		levels = []*frame.Attr{Compute(op, "", Dtype{})}
	}
	levels = slices.Clone(levels)
	given, _ := Names(c, c.Arg(-1, "names"))
	for i, level := range levels {
		switch {
		case i < len(given):
			levels[i] = t.run.copyAs(op, given[i].Text, level)
		case level.Name == "" && t.Has("index", true):
			levels[i] = t.run.copyAs(op, "level_0", level)
		case level.Name == "":
			levels[i] = t.run.copyAs(op, "index", level)
		}
	}
	return t.With(op.Arrange(slices.Concat(Without(levels, t.Attrs()), t.Attrs()), whole(t.Frame))).indexedBy(kept)
}
