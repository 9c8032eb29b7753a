package pandas

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// grouped is what groupby and resample give, and rolling on a frame.
type grouped struct {
	from *Rows
	// keys are read by the step of from.
	keys []*frame.Attr
	// picked are the columns that the program has chosen, or nil. single says that it has chosen a Series.
	picked []*Series
	single bool
	// flat is as_index=False.
	flat, windowed bool
}

func (*grouped) TypeName() string { return "GroupBy" }

func init() {
	queries.On("groupby resample", func(t *Rows, c *eval.Call) eval.Value { return t.groupBy(c) })
	queries.On("value_counts", func(t *Rows, c *eval.Call) eval.Value {
		g := t.groupByKeys(c, cmp.Or(c.Arg(0, "subset"), eval.Value(t.columns(c))))
		return g.size(c, "count")
	})
	register(functions, "Grouper", func(_ *Run, c *eval.Call) eval.Value { return cmp.Or(c.Arg(0, "key"), eval.Value(eval.Null{})) })
	register(functions, "NamedAgg", func(_ *Run, c *eval.Call) eval.Value {
		return c.M.Tuple(spark.OrNone(c.Arg(0, "column")), spark.OrNone(c.Arg(1, "aggfunc")))
	})
}

func (t *Rows) groupBy(c *eval.Call) *grouped {
	if c.Name == "resample" {
		return t.groupByKeys(c, c.Arg(-1, "on"))
	}
	g := t.groupByKeys(c, c.Arg(0, "by"))
	g.flat = isOff(c.Arg(-1, "as_index"))
	return g
}

func (t *Rows) groupByKeys(c *eval.Call, by eval.Value) *grouped {
	op := t.begin(c, "groupby")
	keys, _, layout := t.keys(c, op, lineage.UseGroup, by)
	if len(keys) == 0 {
		keys = t.index
		Carry(op, lineage.UseGroup, keys...)
	}
	for _, key := range keys {
		t.run.Computes(op, key) // The groups are sorted.
	}
	layout.Whole = []*frame.Frame{t.Frame}
	return &grouped{from: t.With(t.run.Keep(op.Arrange(t.Attrs(), layout))), keys: keys}
}

// ofSeries is for a frame that stands for a Series.
func (g *grouped) ofSeries(c *eval.Call) *grouped {
	g.picked, g.single = []*Series{g.from.series(c, g.from.Attrs()[0])}, true
	return g
}

// HandOver implements job.Framed.
func (g *grouped) HandOver(*eval.Call) *frame.Frame { return g.from.Frame }

// Iterate implements eval.Iterable.
func (g *grouped) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) {
	c := iteration(m)
	return m.Iterate(spark.RowsLike(c, m.Tuple(spark.DataValue(c), g.group(c))), c.Whole)
}

// group is the rows of one group.
func (g *grouped) group(c *eval.Call) eval.Value {
	if g.single {
		return g.picked[0].named(g.picked[0].name)
	}
	return g.from.run.Wrap(c, g.from)
}

// values are the columns that are summed up.
func (g *grouped) values(c *eval.Call) []*Series {
	if g.picked != nil {
		return g.picked
	}
	var all []*Series
	for _, attr := range Without(g.from.numbersIfAsked(c, g.keys...).Attrs(), g.keys) {
		all = append(all, g.from.series(c, attr))
	}
	return all
}

// rowwise are the methods that give a value for each row.
var rowwise = words.Of(`transform cumsum cumprod cummin cummax shift diff pct_change rank ffill bfill fillna`)

// Invoke implements eval.Native.
func (g *grouped) Invoke(c *eval.Call) (eval.Value, bool) {
	t, r := g.from, g.from.run
	return r.Guard(c, func() eval.Value {
		switch how := eval.Plain(c.Name); {
		case c.Name == "[]":
			return g.pick(c, c.Args[1], "")
		case c.Operator:
			return nil
		case c.Name == "groups" || c.Name == "ngroups" || c.Name == "indices" || c.Name == "plot" || c.Name == "hist" || c.Name == "boxplot":
			return spark.DataValue(c)
		case c.Bare && members[c.Name] && t.find(c.Name) == nil:
			return spark.Bound(g, c.Name)
		case c.Bare && g.single:
			return g.each(c, how)
		case c.Bare:
			return g.pick(c, eval.Literal(c.Name, c.At), "AttributeError")
		case c.Name == "rolling" || c.Name == "expanding" || c.Name == "ewm":
			next := *g
			next.from, next.windowed = t.along(c), true
			return &next
		case c.Name == "head" || c.Name == "tail" || c.Name == "get_group" || c.Name == "sample" || c.Name == "nth":
			return g.group(c)
		case c.Name == "filter":
			return r.Wrap(c, t.filter(c, "filter", r.follow(c, spark.OrNone(c.Arg(0, "func")), func() eval.Value { return g.group(c) })))
		case c.Name == "size":
			return g.size(c, "")
		case c.Name == "cumcount" || c.Name == "ngroup":
			return t.blend(c, Whole, g.keys)
		case c.Name == "value_counts" && g.single:
			op := t.begin(c, "groupby")
			key := g.picked[0].store(op, g.picked[0].name, lineage.UseGroup)
			return (&grouped{from: t.With(op.Pass(t.Frame)), keys: append(slices.Clip(g.keys), key)}).size(c, "count")
		case c.Name == "agg" || c.Name == "aggregate" || c.Name == "apply" && g.single:
			return g.aggregate(c)
		case c.Name == "transform" || c.Name == "apply" && g.windowed:
			return g.each(c, c.Arg(0, "func"))
		case reductions[c.Name] != nil || rowwise[c.Name] || g.single && elementwise[c.Name] != nil || c.Name == "unique":
			return g.each(c, how)
		case c.Name == "describe":
			return g.result(c, []*Series{t.nothing(c).becomes(Any, g.values(c)...).AsMatrix()}, false)
		case c.Name == "apply":
			return g.apply(c)
		}
		return r.Wrap(c, r.opaque(t.begin(c, c.Name), t, "this method of pandas is not followed"))
	})
}

func (g *grouped) pick(c *eval.Call, key eval.Value, raises string) eval.Value {
	next := *g
	names, unknown := Names(c, key)
	if unknown != nil {
		next.from = g.from.selectColumns(c, raises, key)
		return &next
	}
	_, next.single = nameOf(c, key)
	next.picked = []*Series{}
	for _, name := range names {
		next.picked = append(next.picked, g.from.column(c, name, raises))
	}
	return &next
}

// each does the same to every column.
func (g *grouped) each(c *eval.Call, how eval.Value) eval.Value {
	var results []*Series
	for _, s := range g.values(c) {
		if g.windowed && c.Name != "count" && s.Kind.NeverParses() {
			s = s.numeric(c, Fraction)
		}
		results = append(results, s.reduceBy(c, how).named(s.name))
	}
	if !rowwise[c.Name] && !g.windowed {
		return g.result(c, results, g.single)
	}
	if g.single {
		return results[0].becomes(results[0].Kind, g.from.blend(c, Any, g.keys))
	}
	return (&grouped{from: g.from, keys: g.from.index, picked: g.picked}).result(c, results, false)
}

func (g *grouped) size(c *eval.Call, name string) eval.Value {
	count := g.from.blend(c, Whole, nil).named(name)
	if g.flat {
		count.name = cmp.Or(name, "size")
	}
	return g.result(c, []*Series{count}, true)
}

// aggregate is agg with a function, a list of them, a dict by column, or named pairs.
func (g *grouped) aggregate(c *eval.Call) eval.Value {
	var results []*Series
	several := false
	add := func(s *Series, how eval.Value) {
		if _, isList := how.(*eval.List); !isList {
			results = append(results, s.reduceBy(c, how).named(s.name))
			return
		}
		for _, one := range spark.Flatten(c, how) {
			name := cmp.Or(dtypeName(one), "*")
			made := s.reduceBy(c, one).named(name)
			if made.Many = name == "*"; !g.single {
				made.name, several = s.name+" "+name, true
			}
			results = append(results, made)
		}
	}
	how := c.Arg(0, "func", "arg")
	keys, values, unknown := spark.EntriesOf(c, how)
	_, isNamedFunction := how.(*eval.Ref)
	switch _, isDict := how.(*eval.Map); {
	case how == nil:
		for _, arg := range c.Named {
			if pair := spark.Flatten(c, arg.Value); g.single {
				results = append(results, g.picked[0].reduceBy(c, arg.Value).named(arg.Name.S))
			} else if name, ok := nameOf(c, spark.OrNone(cmp.Or(pair...))); ok && len(pair) == 2 && arg.Name.Known() {
				results = append(results, g.from.column(c, name, "").reduceBy(c, pair[1]).named(arg.Name.S))
			} else {
				return g.unknown(c, c.M.Why(arg.Value, c.Whole))
			}
		}
	case isDict && unknown == nil:
		for i, key := range keys {
			name, ok := nameOf(c, key)
			if !ok {
				return g.unknown(c, c.M.Why(key, c.Whole))
			}
			add(g.from.column(c, name, ""), c.M.Decide(values[i]))
		}
	case isDict || eval.IsUnknown(how) && !isNamedFunction:
		return g.unknown(c, c.M.Why(how, c.Whole))
	default:
		for _, s := range g.values(c) {
			add(s, how)
		}
	}
	if several {
		// The columns have two levels of names.
		return g.result(c, []*Series{g.from.nothing(c).becomes(Any, results...).AsMatrix()}, false)
	}
	_, isList := how.(*eval.List)
	return g.result(c, results, g.single && how != nil && !isList)
}

func (g *grouped) unknown(c *eval.Call, why *eval.Unknown) eval.Value {
	return g.from.run.Wrap(c, g.from.run.opaque(g.from.begin(c, "agg"), g.from, spark.Because(why)))
}

// result has a row for each group.
func (g *grouped) result(c *eval.Call, results []*Series, single bool) eval.Value {
	op := g.from.begin(c, "agg")
	layout := partOf(g.from.Frame)
	var columns []*frame.Attr
	for _, s := range results {
		s = s.like(s.becomes(s.Kind))
		made := s.store(op, cmp.Or(s.name, "0"), lineage.UseValue)
		if made.Name == "*" {
			op.Spells(made, s.inputNames()) // It stands for columns that are called after them.
		}
		columns, layout.Others = append(columns, made), append(layout.Others, s.Frames()...)
	}
	if g.picked == nil && !single && c.Name != "agg" && c.Name != "aggregate" || g.picked == nil && len(c.Args) > 0 && c.Args[0].TypeName() != "Map" {
		layout.Whole = []*frame.Frame{g.from.Frame}
	}
	if g.flat {
		return g.from.run.Wrap(c, g.from.With(op.Arrange(slices.Concat(Without(g.keys, columns), columns), layout)).indexedBy(nil))
	}
	out := g.from.With(op.Arrange(columns, layout)).indexedBy(g.keys)
	if single && len(columns) == 1 {
		return out.made(c, columns[0]).named(results[0].name)
	}
	return g.from.run.Wrap(c, out)
}

// apply follows a function for one group.
func (g *grouped) apply(c *eval.Call) eval.Value {
	t, r := g.from, g.from.run
	if isOff(c.Arg(-1, "include_groups")) || r.Major(c) >= 3 {
		t = t.With(t.begin(c, "group").Arrange(Without(t.Attrs(), g.keys), frame.Layout{Whole: []*frame.Frame{t.Frame}, Gone: NamesIn(g.keys)}))
	}
	var rows *Rows
	value := r.follow(c, &eval.Builtin{Name: "apply", Do: func(inner *eval.Call) eval.Value {
		result := c.M.Apply(spark.OrNone(c.Arg(0, "func")), inner)
		for _, v := range c.M.Alternatives(result) {
			if d, ok := v.(*DataFrame); ok {
				rows = d.Rows(c.M)
				return eval.Null{}
			}
		}
		return result
	}}, func() eval.Value { return r.Wrap(c, t) })
	if rows != nil {
		return r.Wrap(c, rows.indexedBy(slices.Concat(Without(g.keys, rows.Attrs()), Without(rows.index, g.keys))))
	}
	// It may give a value, or a Series whose labels become columns.
	return g.result(c, []*Series{value.AsMatrix()}, false)
}
