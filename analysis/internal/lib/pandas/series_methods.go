package pandas

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

var (
	seriesMethods    = spark.Methods[*Series]{}
	seriesProperties = words.Of(`values array T loc iloc at iat ix str dt cat dtype dtypes name index shape size empty ndim is_unique hasnans plot`)
	// elementwise are the methods that make a value of each value, and reductions those that make one of all. A frame has them for each column.
	elementwise = map[string]func(*Series, *eval.Call) *Series{}
	reductions  = map[string]func(*Series, *eval.Call) *Series{}
)

// Invoke implements eval.Native.
func (s *Series) Invoke(c *eval.Call) (eval.Value, bool) {
	return s.run.Guard(c, func() eval.Value {
		symbol := symbolOf(c)
		switch {
		case symbol != "" && slices.ContainsFunc(c.Args, func(v eval.Value) bool { _, is := v.(*DataFrame); return is }):
			return nil
		case symbol != "":
			return s.run.operate(c, symbol)
		case c.Name == "[]" && c.Args[0] == eval.Value(s):
			return s.pick(c, c.Args[1])
		case c.Name == "[]=" && c.Args[0] == eval.Value(s):
			return s.update(c, s.becomes(Any, s.run.SeriesOf(c, c.Args[1]), s.run.SeriesOf(c, c.Args[2])))
		case c.Name == "in" && c.Args[1] == eval.Value(s):
			return s.run.Scalar(c, s.becomes(Flag))
		case c.Name == ".=":
			if IsWord(c.Args[1], "name") || IsWord(c.Args[1], "names") {
				s.setName(c, c.Args[2])
			}
			return eval.Null{}
		case c.Operator:
			return nil
		case c.Bare && !seriesProperties[c.Name] && seriesMethods[c.Name] != nil:
			return spark.Bound(s, c.Name)
		case seriesMethods[c.Name] == nil:
			return s.run.Scalar(c, s.becomes(Any))
		}
		v := seriesMethods[c.Name](s, c)
		if result, ok := v.(*Series); ok && isOn(c.Arg(-1, "inplace")) {
			return s.update(c, result)
		}
		return v
	})
}

// update is a change in place. Before pandas 3 it reaches the frame that the series was taken from.
func (s *Series) update(c *eval.Call, to *Series) eval.Value {
	if s.of != nil && s.run.Major(c) < 3 {
		return s.of.set(c, s.of.Rows(c.M).assign(c, []string{s.name}, []*Series{to}))
	}
	if s.of == nil {
		s.Dtype, s.inputs, s.plain = Dtype{}, to.becomes(Any).inputs, false // It holds in either branch.
	}
	return eval.Null{}
}

// pick is series[key].
func (s *Series) pick(c *eval.Call, key eval.Value) eval.Value {
	switch key.(type) {
	case *Series, *DataFrame:
		mask := s.run.SeriesOf(c, key)
		s.run.sift(mask)
		out := s.becomes(s.Kind, mask)
		if out.Category = s.Category; out.Kind == Words {
			out.Kind = Text
		}
		return out
	case eval.Int, eval.Str, *eval.Unknown:
		return s.run.Scalar(c, s)
	}
	out := s.named(s.name)
	if axes := spark.Flatten(c, key); key.TypeName() == "Tuple" && len(axes) == 2 && !isSlice(axes[1]) {
		out.name, out.Many = "", false // It is one column of a matrix.
	}
	return out
}

func (s *Series) dtypeValue(c *eval.Call) eval.Value {
	s.run.Scalar(c, s) // What the program makes of the type is not followed to the end.
	return s.run.dtypeOf(c, s.Dtype)
}

func init() {
	t := seriesMethods
	t.On(`copy head tail sample dropna drop drop_duplicates sort_index take repeat squeeze reindex values array T loc iloc at iat ix to_numpy
		as_matrix ravel flatten reshape view toarray to_series get_level_values cache to_pandas`, func(s *Series, _ *eval.Call) eval.Value { return s.named(s.name) })
	t.On("sort_values", func(s *Series, _ *eval.Call) eval.Value { return s.like(s.becomes(s.Kind)) })
	t.On("unique tolist to_list item get to_dict", func(s *Series, c *eval.Call) eval.Value {
		values := s.run.Scalar(c, s)
		if names := s.Candidates(); names != nil && strings.HasSuffix(c.Name, "list") {
			return c.M.Some(names, c.Whole)
		}
		return values
	})
	t.On("shape size empty ndim is_unique hasnans", spark.FromData)
	t.On("name", func(s *Series, _ *eval.Call) eval.Value { return eval.Carried(s.name) })
	t.On("dtype dtypes", (*Series).dtypeValue)
	t.On("str dt cat", (*Series).accessor)
	t.On("pipe", func(s *Series, c *eval.Call) eval.Value { return pipe(c, s) })
	t.On("rolling expanding ewm", func(s *Series, _ *eval.Call) eval.Value { return window{s} })
	t.On("index keys", func(s *Series, c *eval.Call) eval.Value {
		if len(s.inputs) == 0 {
			return spark.DataValue(c)
		}
		return s.inputs[0].from.indexedBy(s.index).indexSeries(c).asIndexOf(s)
	})
	t.On("rename", func(s *Series, c *eval.Call) eval.Value { return s.named(textOr(c.Arg(0, "index"), s.name)) })
	t.On("plot hist", func(s *Series, c *eval.Call) eval.Value {
		s.run.Scalar(c, s)
		return &plotter{}
	})
	t.On("describe to_string to_markdown", func(s *Series, c *eval.Call) eval.Value { return s.run.Scalar(c, s.becomes(Any)) })
	t.On("items iteritems", func(s *Series, c *eval.Call) eval.Value {
		return spark.RowsLike(c, c.M.Tuple(spark.DataValue(c), s.run.Scalar(c, s)))
	})
	t.On("to_frame", func(s *Series, c *eval.Call) eval.Value {
		return s.run.Wrap(c, s.rows(s.run.Begin(c, c.Name), textOr(c.Arg(0, "name"), "")))
	})
	t.On("reset_index", func(s *Series, c *eval.Call) eval.Value {
		if isOn(c.Arg(1, "drop")) {
			return s.indexedBy(nil)
		}
		return s.run.Wrap(c, s.rows(s.run.Begin(c, "column"), textOr(c.Arg(2, "name"), "")).resetIndex(c))
	})
	t.On("to_csv to_excel to_json to_pickle to_sql unstack groupby resample", func(s *Series, c *eval.Call) eval.Value {
		rows := s.rows(s.run.Begin(c, "column"), "")
		if c.Name == "groupby" || c.Name == "resample" {
			return rows.groupBy(c).ofSeries(c)
		}
		v, _ := s.run.Wrap(c, rows).Invoke(c)
		return v
	})
	t.On("value_counts", func(s *Series, c *eval.Call) eval.Value {
		op := s.run.Begin(c, c.Name)
		key := s.store(op, cmp.Or(s.name, "index"), lineage.UseGroup)
		name, kind := "count", Whole
		if isOn(c.Arg(0, "normalize")) {
			name, kind = "proportion", Fraction
		}
		count := Compute(op, name, Dtype{Kind: kind}, key)
		rows := s.run.NewRows(op.Arrange([]*frame.Attr{count}, partOf(s.Frames()...)))
		if s.run.Major(c) < 2 {
			return rows.indexedBy([]*frame.Attr{s.run.copyAs(op, "index", key)}).made(c, count).named(s.name)
		}
		return rows.indexedBy([]*frame.Attr{key}).made(c, count)
	})
	t.On("agg aggregate", func(s *Series, c *eval.Call) eval.Value { return s.run.Scalar(c, s.reduceBy(c, c.Arg(0, "func"))) })

	same := func(s *Series, _ *eval.Call) *Series { return s.like(s.becomes(s.Kind)) }
	register(elementwise, "shift ffill bfill pad backfill cummin cummax round infer_objects convert_dtypes", same)
	register(elementwise, "isnull isna notnull notna duplicated", func(s *Series, _ *eval.Call) *Series { return s.regardless(Flag) })
	register(elementwise, "cumsum", func(s *Series, _ *eval.Call) *Series { return s.becomes(summed(s.Kind)) })
	register(elementwise, "rank", func(s *Series, _ *eval.Call) *Series { return s.becomes(Fraction) })
	register(elementwise, "explode interpolate", func(s *Series, _ *eval.Call) *Series { return s.becomes(Any) })
	register(elementwise, "abs cumprod nlargest nsmallest", func(s *Series, c *eval.Call) *Series { return s.numeric(c, s.Kind) })
	register(elementwise, "diff pct_change", func(s *Series, c *eval.Call) *Series { return s.numeric(c, Fraction) })
	register(elementwise, "isin", func(s *Series, c *eval.Call) *Series { return s.becomes(Flag, s.run.SeriesOf(c, c.Arg(0, "values"))) })
	register(elementwise, "between", func(s *Series, c *eval.Call) *Series {
		return combine(c, ">=", s, s.run.SeriesOf(c, c.Arg(0, "left"))).becomes(Flag, s.run.SeriesOf(c, c.Arg(1, "right")))
	})
	register(elementwise, "clip", func(s *Series, c *eval.Call) *Series {
		bounds := s.run.either(c, []eval.Value{spark.OrNone(c.Arg(0, "lower")), spark.OrNone(c.Arg(1, "upper"))})
		return combine(c, ">=", s, bounds).becomes(common(s.Kind, bounds.Kind)).named(s.name)
	})
	register(elementwise, "where mask", func(s *Series, c *eval.Call) *Series {
		other, kind := s.run.SeriesOf(c, c.Arg(1, "other")), Any
		if other.Kind.IsText() == s.Kind.IsText() && !s.Category {
			kind = min(common(s.Kind, other.Kind), Text)
		}
		return s.becomes(kind, s.run.SeriesOf(c, c.Arg(0, "cond")), other)
	})
	register(elementwise, "fillna combine_first", func(s *Series, c *eval.Call) *Series { return s.fill(c, c.Arg(0, "value", "other")) })
	register(elementwise, "replace", func(s *Series, c *eval.Call) *Series { return s.replace(c, c.Arg(0, "to_replace"), c.Arg(1, "value")) })
	register(elementwise, "astype", func(s *Series, c *eval.Call) *Series { return s.asType(c, c.Arg(0, "dtype")) })
	register(elementwise, "map apply applymap transform progress_apply", func(s *Series, c *eval.Call) *Series { return s.mapBy(c, c.Arg(0, "arg", "func")) })
	for name, symbol := range operatorMethods {
		elementwise[name] = func(s *Series, c *eval.Call) *Series {
			return combine(c, symbol, s, s.run.SeriesOf(c, c.Arg(0, "other")))
		}
	}

	register(reductions, "count nunique size", func(s *Series, _ *eval.Call) *Series { return s.regardless(Whole) })
	register(reductions, "min max first last mode", func(s *Series, _ *eval.Call) *Series { return s.becomes(s.Kind) })
	register(reductions, "idxmin idxmax argmin argmax", func(s *Series, _ *eval.Call) *Series { return s.becomes(Any) })
	register(reductions, "any all", func(s *Series, _ *eval.Call) *Series { return s.becomes(Flag) })
	register(reductions, "sum", func(s *Series, _ *eval.Call) *Series { return s.becomes(summed(s.Kind)) })
	register(reductions, "prod product", func(s *Series, c *eval.Call) *Series { return s.numeric(c, summed(s.Kind)) })
	register(reductions, "mean median std var sem skew kurt kurtosis quantile autocorr corr cov", func(s *Series, c *eval.Call) *Series {
		if other, ok := c.Arg(0, "other").(*Series); ok {
			return s.numeric(c, Fraction, other.numeric(c, Fraction))
		}
		return s.numeric(c, Fraction)
	})
	for name, do := range elementwise {
		t[name] = func(s *Series, c *eval.Call) eval.Value { return do(s, c) }
		transforms[name] = cmpFunc(transforms[name], func(t *Rows, c *eval.Call) *Rows { return t.mixedIfAcross(c).eachColumn(c, do) })
	}
	t.On("apply progress_apply", func(s *Series, c *eval.Call) eval.Value {
		result := s.mapBy(c, c.Arg(0, "func"))
		if result.Many && !s.Many {
			return s.run.Wrap(c, result.rows(s.run.Begin(c, c.Name), ""))
		}
		return result
	})
	for name, do := range reductions {
		if t[name] == nil {
			t[name] = func(s *Series, c *eval.Call) eval.Value { return s.run.Scalar(c, do(s, c)) }
		}
	}
}

// like gives a result the dtype of the series.
func (s *Series) like(result *Series) *Series {
	result.Dtype = s.Dtype
	return result
}

func summed(kind Kind) Kind {
	if kind == Flag {
		return Whole
	}
	return min(kind, Text)
}

func (s *Series) fill(c *eval.Call, with eval.Value) *Series {
	value := s.run.SeriesOf(c, with)
	if s.Kind.IsNumber() && value.Kind.IsText() {
		return s.becomes(Any, value) // Only if some are missing is there text among them.
	}
	return s.like(s.becomes(s.Kind, value))
}

// replace may leave a column of any kind, but for numbers in place of numbers and text in place of text.
func (s *Series) replace(c *eval.Call, old, with eval.Value) *Series {
	if entries, ok := old.(*eval.Map); ok {
		keys, values, _ := c.M.Entries(entries)
		old, with = c.M.Seq(keys...), c.M.Seq(values...)
	}
	from, to := s.run.SeriesOf(c, old), s.run.SeriesOf(c, with)
	switch {
	case s.Kind.IsNumber() && from.Kind.IsText(), s.Kind.IsText() && from.Kind.IsNumber():
		return s.like(s.becomes(s.Kind))
	case s.Kind.IsText() && to.Kind.IsText():
		return s.becomes(Text, to)
	case s.Kind.IsText() || to.Kind.IsText():
		return s.becomes(Any, to)
	case to.Kind == Any && s.Kind.IsNumber():
		return s.becomes(Fraction, to) // It is NaN, or a mean.
	}
	return s.becomes(common(s.Kind, to.Kind), to)
}

func (s *Series) asType(c *eval.Call, dtype eval.Value) *Series {
	name := dtypeName(dtype)
	switch kind := kindNamed(name); {
	case name == "category":
		out := s.becomes(s.Kind)
		out.Category = true
		return out
	case (kind == Whole || kind == Fraction) && s.Kind.NeverParses() && !IsWord(c.Arg(-1, "errors"), "ignore"):
		return s.fails(c, "ValueError", "the code converts a column to "+name)
	case (kind == Text || objectNames[name]) && s.Kind.IsText():
		return s.becomes(s.Kind)
	case kind == Text && (s.Kind == Whole || s.Kind == Fraction):
		return s.becomes(Numerals)
	default:
		return s.becomes(kind)
	}
}

// mapBy is map and apply: a dict gives its values, and a function is followed for one value.
func (s *Series) mapBy(c *eval.Call, with eval.Value) *Series {
	switch with := with.(type) {
	case *eval.Map:
		_, values, rest := c.M.Entries(with)
		if rest != nil {
			return s.becomes(Any)
		}
		return s.becomes(s.run.either(c, values).Kind)
	case *Series:
		return s.becomes(with.Kind, with)
	case *eval.Ref:
		if kind := kindNamed(with.Path); kind != Any {
			return s.asType(c, with)
		}
		if with.Path == "len" {
			return s.becomes(Whole)
		}
	case eval.Str, nil:
		return s.becomes(Any)
	case *eval.Unknown, *DataFrame, *perColumn:
		return s.becomes(Any, s.run.SeriesOf(c, with))
	}
	result := s.run.follow(c, with, func() eval.Value { return s.run.Scalar(c, s) })
	if ref, ok := with.(*eval.Ref); result.Many || ok && ref.Path == seriesClass {
		return s.becomes(Any, result).AsMatrix() // The function gives a row.
	}
	return s.becomes(result.Kind, result)
}

// follow runs a function for one value or one row. Its result is made of all the columns that it takes.
func (r *Run) follow(c *eval.Call, fn eval.Value, argument func() eval.Value) *Series {
	out, first := r.constant(Any), len(r.taken)
	c.M.Repeat(spark.DataValue(c), func() {
		named := slices.DeleteFunc(slices.Clone(c.Named), func(arg eval.Named) bool { return ownArguments[arg.Name.S] })
		result := r.SeriesOf(c, spark.ApplyNamed(c, fn, append([]eval.Value{argument()}, spark.Flatten(c, c.Arg(-1, "args"))...), named))
		out = result.becomes(result.Kind)
	})
	for _, taken := range r.taken[first:] {
		if !taken.recorded {
			out.inputs = append(out.inputs, input{taking: taken, computes: taken.looked})
		}
	}
	return out
}

// ownArguments are those of apply that it does not pass on.
var ownArguments = words.Of(`func arg axis args raw result_type na_action convert_dtype engine include_groups`)

// reduceBy sums a series up by the name of a method, or by a function.
func (s *Series) reduceBy(c *eval.Call, how eval.Value) *Series {
	name, _ := eval.KnownString(how)
	if ref, ok := how.(*eval.Ref); ok {
		name = cmp.Or(map[string]string{"len": "size", "average": "mean"}[ref.Name()], ref.Name())
	}
	call := *c
	call.Name, call.Args, call.Named = name, nil, nil
	if do := cmpFunc(reductions[name], elementwise[name]); do != nil {
		return do(s, &call)
	}
	if !spark.IsFunction(how) {
		return s.becomes(Any)
	}
	result := s.run.follow(&call, how, func() eval.Value { return s.named(s.name) })
	return s.becomes(result.Kind, result)
}

// cmpFunc is cmp.Or for functions.
func cmpFunc[A, B, R any](first, second func(A, B) R) func(A, B) R {
	if first != nil {
		return first
	}
	return second
}
