package pandas

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// DataFrame is a frame of pandas, or an array with two axes. A program may change it in place.
type DataFrame struct {
	run  *Run
	cell *eval.Cell
	// first is what it held when it was made.
	first *Rows
	// row says that it is, or may be, one row, and tuple that this is a named tuple, which starts with the index unless it is indexless.
	row, tuple, indexless bool
	// asRead says that it is a file's rows, which the program has not changed.
	asRead bool
}

// Wrap hands rows to the program.
func (r *Run) Wrap(c *eval.Call, t *Rows) *DataFrame {
	r.Keep(t.Frame)
	return &DataFrame{run: r, cell: c.M.NewCell(t), first: t}
}

// NewRows makes rows that are only numbered.
func (r *Run) NewRows(f *frame.Frame) *Rows { return &Rows{run: r, Frame: f} }

func (*DataFrame) TypeName() string { return "pandas.DataFrame" }

// InstanceOf implements eval.Typed.
func (d *DataFrame) InstanceOf(class string) bool {
	return class == "DataFrame" && !d.first.IsArray || class == "ndarray" && d.first.IsArray
}

// Holds implements eval.Holder.
func (d *DataFrame) Holds() *eval.Cell { return d.cell }

// Rows is what it holds in the current branch.
func (d *DataFrame) Rows(m *eval.Machine) *Rows {
	held := m.Decide(m.Get(d.cell))
	if t, ok := held.(*Rows); ok {
		return t
	}
	all := slices.DeleteFunc(m.Alternatives(held), func(v eval.Value) bool { _, ok := v.(*Rows); return !ok })
	if len(all) == 0 {
		return d.first
	}
	return all[0].(*Rows).Widen(m, all[1:], &eval.Unknown{Reason: "it depends on too many conditions"}).(*Rows)
}

// Join implements eval.Joiner, for one read whose alternative paths lead to the same file.
func (d *DataFrame) Join(other eval.Value) (eval.Value, bool) {
	that, ok := other.(*DataFrame)
	return d, ok && d.asRead && that.asRead && d.first.Step == that.first.Step &&
		slices.Equal(d.first.Sources(), that.first.Sources()) && slices.Equal(d.first.Names(), that.first.Names()) &&
		slices.EqualFunc(d.first.Attrs(), that.first.Attrs(), func(a, b *frame.Attr) bool { return a.Tag == b.Tag })
}

// Widen implements eval.Widener.
func (d *DataFrame) Widen(m *eval.Machine, others []eval.Value, why *eval.Unknown) eval.Value {
	var all []eval.Value
	for _, v := range others {
		if other, ok := v.(*DataFrame); ok {
			all = append(all, other.Rows(m))
		} else if !eval.IsUnknown(v) {
			return nil
		}
	}
	return d.run.Wrap(&eval.Call{M: m}, d.Rows(m).Widen(m, all, why).(*Rows))
}

func (d *DataFrame) set(c *eval.Call, t *Rows) eval.Value {
	d.run.Keep(t.Frame)
	c.M.Set(d.cell, t)
	d.asRead = false
	return eval.Null{}
}

// HandOver implements job.Framed.
func (d *DataFrame) HandOver(c *eval.Call) *frame.Frame {
	t := d.Rows(c.M)
	if !d.run.IsSourced(t.Frame) {
		return nil
	}
	d.run.handedOver[t.Frame] = t
	return t.Frame
}

// Length implements eval.Tabular.
func (*DataFrame) Length(c *eval.Call) eval.Value { return spark.DataValue(c) }

// Print implements eval.Tabular.
func (d *DataFrame) Print(c *eval.Call) { d.Rows(c.M).show(c) }

// Iterate implements eval.Iterable.
func (d *DataFrame) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) {
	t := d.Rows(m)
	c := iteration(m)
	if d.row || t.IsArray {
		// Its values go by position into code that is not followed.
		if f := d.HandOver(c); f != nil {
			d.run.Keep(d.run.Step(f.Step.ID+"/values", "values", f.Step.At).Escape(f))
		}
		return nil, spark.DataValue(c)
	}
	return t.columns(c).Iterate(m)
}

// HasMember implements eval.Reflective.
func (d *DataFrame) HasMember(c *eval.Call, name string) (has, sure bool) {
	t := d.Rows(c.M)
	has = members[name] || t.find(name) != nil
	return has, has || t.lacks(name)
}

// invokeFor is Invoke for a call on the unknown value that has turned out to be the frame.
func (d *DataFrame) invokeFor(c *eval.Call) (eval.Value, bool) {
	call := *c
	if call.Recv, call.Args = d, slices.Clone(c.Args); c.Operator {
		call.Args[0] = d
	}
	return d.Invoke(&call)
}

// Invoke implements eval.Native.
func (d *DataFrame) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "[]=" || c.Name == ".=" {
		// The machine has not told apart the alternatives of what is stored.
		return c.M.Split(c.Args, func() eval.Value {
			v, _ := d.run.Guard(c, func() eval.Value { return d.operate(c) })
			return spark.OrNone(v)
		}), c.Args[0] == eval.Value(d)
	}
	return d.run.Guard(c, func() eval.Value {
		t := d.Rows(c.M)
		switch {
		case c.Operator:
			return d.operate(c)
		case c.Bare:
			return d.attribute(c, t)
		case d.row && (c.Name == "to_dict" || c.Name == "_asdict" || c.Name == "copy"):
			return &DataFrame{run: d.run, cell: c.M.NewCell(t), first: t, row: true}
		case d.row && reductions[c.Name] != nil && queries[c.Name] != nil && (c.Name != "corr" && c.Name != "cov" || len(c.Args) > 0):
			return d.run.Scalar(c, t.numbersIfAsked(c).reduceAcross(c))
		case d.row && spellsRow[c.Name] && !isGiven(c.Arg(0)):
			d.run.Keep(t.begin(c, c.Name).Escape(t.Frame))
			return spark.DataValue(c)
		case c.Name == "pipe":
			return pipe(c, d)
		case inPlace[c.Name] != nil:
			return inPlace[c.Name](d, c, t)
		case transforms[c.Name] != nil:
			return d.result(c, transforms[c.Name](t, c))
		case queries[c.Name] != nil:
			return queries[c.Name](t, c)
		}
		return d.unmodelled(c, t)
	})
}

// spellsRow are the methods that make text of a row's names and values.
var spellsRow = words.Of(`to_json to_csv to_string to_markdown`)

// result gives a method's rows to the program, or puts them in place.
func (d *DataFrame) result(c *eval.Call, t *Rows) eval.Value {
	if isOn(c.Arg(-1, "ignore_index")) {
		t = t.indexedBy(nil)
	}
	if isOn(c.Arg(-1, "inplace")) {
		return d.set(c, t)
	}
	return d.run.Wrap(c, t)
}

func (d *DataFrame) unmodelled(c *eval.Call, t *Rows) eval.Value {
	op := t.begin(c, c.Name)
	for _, arg := range spark.Flatten(c, c.Values()[1:]...) {
		if other, ok := arg.(*DataFrame); ok {
			op.Expose(other.Rows(c.M).Frame)
			op.Await(other.Rows(c.M).Frame)
		}
	}
	return d.result(c, d.run.opaque(op, t, "this method of pandas is not followed"))
}

func pipe(c *eval.Call, recv eval.Value) eval.Value {
	if len(c.Args) == 0 {
		return nil
	}
	return spark.ApplyNamed(c, c.Args[0], append([]eval.Value{recv}, c.Args[1:]...), c.Named)
}

// members are those of a DataFrame. A column of such a name cannot be had as an attribute.
var members = words.Of(`T abs add add_prefix add_suffix agg aggregate align all any append apply applymap asfreq asof assign astype at at_time attrs
	axes between_time bfill boxplot clip columns combine combine_first compare convert_dtypes copy corr corrwith count cov cummax cummin cumprod
	cumsum describe diff div divide dot drop drop_duplicates droplevel dropna dtypes duplicated empty eq equals eval ewm expanding explode ffill
	fillna filter first_valid_index flags floordiv ge get groupby gt head hist iat idxmax idxmin iloc index infer_objects info insert interpolate
	isin isna isnull items iterrows itertuples ix join keys kurt kurtosis last_valid_index le loc lt map mask max mean median melt memory_usage
	merge min mod mode mul multiply ndim ne nlargest notna notnull nsmallest nunique pct_change pipe pivot pivot_table plot pop pow prod product
	quantile query rank reindex rename rename_axis reorder_levels replace resample reset_index rolling round sample select_dtypes sem set_axis
	set_index shape shift size skew sort_index sort_values spark sparse squeeze stack std style sub subtract sum swaplevel tail take transform
	transpose truncate unstack update value_counts values var where xs`)

// addedAccessors are members that other libraries give every frame.
var addedAccessors = words.Of(`hvplot ww ta stb pandera vbt plot_bokeh`)

// attribute is a member without parentheses, or else a column.
func (d *DataFrame) attribute(c *eval.Call, t *Rows) eval.Value {
	name := frame.Name{Text: c.Name, At: c.At.Span(), Literal: true}
	switch {
	case d.tuple && c.Name == "Index", d.row && !d.tuple && c.Name == "name":
		return d.run.Scalar(c, t.indexSeries(c))
	case d.tuple && strings.HasPrefix(c.Name, "_"):
		return d.byTuplePosition(c, t, c.Name[1:])
	case d.tuple:
	case properties[c.Name] != nil:
		return properties[c.Name](d, c, t)
	case c.Name == "swifter" && t.find(c.Name) == nil:
		return d // It runs the frame's own methods on several cores.
	case addedAccessors[c.Name] && t.find(c.Name) == nil:
		return d.run.Wrap(c, d.run.opaque(t.begin(c, c.Name), t, "this accessor of another library is not followed"))
	case t.IsArray || strings.HasPrefix(c.Name, "_") && t.find(c.Name) == nil:
		return spark.DataValue(c)
	case members[c.Name] || strings.HasPrefix(c.Name, "to_") && t.find(c.Name) == nil && queries[c.Name] != nil:
		return spark.Bound(d, c.Name)
	case t.Len() > 1 && len(t.Named(t.Attrs()[0].Name, true)) == t.Len():
		op, twin := t.begin(c, c.Name), t.Attrs()[1]
		Carry(op, lineage.UseValue, t.Attrs()...)
		op.Report(lineage.Finding{
			Rule: rule.AmbiguousColumn, Column: twin.Name, Source: spark.OnlySource(twin), Raises: "AttributeError", Hint: "drop or rename one of the two first",
			Message: fmt.Sprintf("the code takes %s of %q, which its frame has twice", c.Name, twin.Name),
		})
		return t.With(d.run.Keep(op.Pass(t.Frame))).nothing(c)
	}
	return d.give(c, t.column(c, name, "AttributeError"))
}

// give hands the program a column, or a row's value in it.
func (d *DataFrame) give(c *eval.Call, s *Series) eval.Value {
	if d.row {
		return d.run.Scalar(c, s)
	}
	s.of = d
	return s
}

var (
	// transforms give other rows, and queries anything else. inPlace change the frame itself.
	transforms = map[string]func(*Rows, *eval.Call) *Rows{}
	queries    = spark.Methods[*Rows]{}
	inPlace    = map[string]func(*DataFrame, *eval.Call, *Rows) eval.Value{}
	properties = map[string]func(*DataFrame, *eval.Call, *Rows) eval.Value{}
	functions  = map[string]func(*Run, *eval.Call) eval.Value{}
)

func register[F any](table map[string]F, names string, do F) {
	for name := range strings.FieldsSeq(names) {
		table[name] = do
	}
}

func init() {
	register(properties, "loc iloc at iat ix", func(d *DataFrame, c *eval.Call, _ *Rows) eval.Value { return &indexer{d, c.Name} })
	register(properties, "columns", func(_ *DataFrame, c *eval.Call, t *Rows) eval.Value { return t.columns(c) })
	register(properties, "dtypes", func(_ *DataFrame, c *eval.Call, t *Rows) eval.Value { return t.dtypes(c) })
	register(properties, "index", func(d *DataFrame, c *eval.Call, t *Rows) eval.Value { return t.indexSeries(c).asIndexOf(d) })
	register(properties, "values", func(d *DataFrame, c *eval.Call, t *Rows) eval.Value { return d.run.Wrap(c, t.AsArray(true)) })
	register(properties, "plot style", func(_ *DataFrame, _ *eval.Call, t *Rows) eval.Value { return &plotter{t} })
	register(properties, "spark", func(d *DataFrame, _ *eval.Call, _ *Rows) eval.Value { return d })
	register(properties, "empty size ndim attrs axes flags dtype", func(_ *DataFrame, c *eval.Call, _ *Rows) eval.Value { return spark.DataValue(c) })
	register(properties, "T", func(d *DataFrame, c *eval.Call, t *Rows) eval.Value { return d.run.Wrap(c, t.transpose(c)) })
	register(properties, "shape", func(d *DataFrame, c *eval.Call, t *Rows) eval.Value {
		return c.M.Tuple(spark.DataValue(c), t.columns(c).Length(c))
	})
	for name := range dtypeTests {
		functions[name] = (*Run).testDtype
	}
}

func isOn(v eval.Value) bool { return v == eval.Bool(true) || v == eval.Int(1) }

func isOff(v eval.Value) bool { return v == eval.Bool(false) || v == eval.Int(0) || v == eval.Null{} }

func isGiven(v eval.Value) bool { return v != nil && v != eval.Null{} }

// IsWord reports whether a value is a certain string.
func IsWord(v eval.Value, want string) bool {
	s, known := eval.KnownString(v)
	return known && s == want
}

// textOr reads a string that has a default.
func textOr(v eval.Value, fallback string) string {
	if s, known := eval.KnownString(v); known {
		return s
	}
	return fallback
}

// alongColumns reads the argument axis.
func alongColumns(c *eval.Call, position int) bool {
	axis := c.Arg(position, "axis")
	return isOn(axis) || IsWord(axis, "columns")
}

// iteration stands for the call of a loop, which has none.
func iteration(m *eval.Machine) *eval.Call { return &eval.Call{M: m, Name: "iterate"} }
