package pandas

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// accessor is series.str, series.dt or series.cat.
type accessor struct {
	of   *Series
	name string
}

func (accessor) TypeName() string { return "Accessor" }

func (s *Series) accessor(c *eval.Call) eval.Value {
	switch {
	case s.Kind == Any || s.Category:
	case c.Name == "str" && !s.Kind.IsText():
		s = s.fails(c, "AttributeError", ".str takes text")
	case c.Name == "dt" && s.Kind != Time && s.Kind != Duration:
		s = s.fails(c, "AttributeError", ".dt takes dates")
	}
	return accessor{s, c.Name}
}

// accessorKinds are what the members of each give. Any other gives Any.
var accessorKinds = map[string]map[Kind]words.Set{
	"str": {
		Text:  words.Of(`lower upper title capitalize casefold swapcase strip lstrip rstrip replace slice zfill pad center ljust rjust cat removeprefix removesuffix`),
		Flag:  words.Of(`contains startswith endswith match fullmatch isdigit isnumeric isalpha isalnum isspace islower isupper`),
		Whole: words.Of(`len count find rfind`),
	},
	"dt": {
		Whole:    words.Of(`year month day hour minute second dayofweek day_of_week weekday dayofyear day_of_year quarter week weekofyear days seconds days_in_month`),
		Fraction: words.Of(`total_seconds`),
		Flag:     words.Of(`is_month_start is_month_end is_quarter_start is_quarter_end is_year_start is_year_end is_leap_year`),
		Text:     words.Of(`strftime day_name month_name`),
		Time:     words.Of(`normalize floor ceil round tz_localize tz_convert`),
	},
	"cat": {Whole: words.Of(`codes`)},
}

// Invoke implements eval.Native.
func (a accessor) Invoke(c *eval.Call) (eval.Value, bool) {
	s := a.of
	if c.Operator && c.Name != "[]" {
		return nil, false
	}
	for kind, names := range accessorKinds[a.name] {
		if names[c.Name] {
			return s.becomes(kind, s.run.SeriesOf(c, c.Arg(0))), true
		}
	}
	if expand := c.Arg(-1, "expand"); isOn(expand) || c.Name == "extract" && !isOff(expand) || c.Name == "get_dummies" || c.Name == "isocalendar" {
		op := s.run.Begin(c, c.Name)
		parts := Compute(op, "*", Dtype{Many: true}, s.becomes(Any).Record(op, lineage.UseValue)...)
		return s.run.Wrap(c, s.run.NewRows(op.Arrange([]*frame.Attr{parts}, partOf(s.Frames()...))).indexedBy(s.index)), true
	}
	return s.becomes(Any), true
}

// window is what rolling, expanding and ewm give.
type window struct{ of *Series }

func (window) TypeName() string { return "Rolling" }

// Invoke implements eval.Native.
func (w window) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator {
		return nil, false
	}
	return w.of.run.Guard(c, func() eval.Value {
		if c.Name == "count" || w.of.Kind == Numerals || w.of.Kind == Text {
			return w.of.becomes(Fraction)
		}
		return w.of.numeric(c, Fraction)
	})
}

func init() {
	convert := func(names string, do func(*Series, *eval.Call) *Series) {
		register(functions, names, func(r *Run, c *eval.Call) eval.Value {
			switch v := c.Arg(0, "arg", "x", "obj", "values", "data").(type) {
			case *Series:
				return do(v, c)
			case *eval.Unknown:
				if r.scalars[v] != nil {
					return r.Scalar(c, do(r.scalars[v], c))
				}
			case *DataFrame:
				return do(r.SeriesOf(c, v), c)
			}
			return nil
		})
	}
	convert("to_datetime DatetimeIndex", func(s *Series, _ *eval.Call) *Series { return s.becomes(Time) })
	convert("to_timedelta", func(s *Series, _ *eval.Call) *Series { return s.becomes(Duration) })
	convert("isnull isna notnull notna", func(s *Series, _ *eval.Call) *Series { return s.regardless(Flag) })
	convert("Categorical", func(s *Series, c *eval.Call) *Series { return s.asType(c, eval.Plain("category")) })
	convert("unique", func(s *Series, _ *eval.Call) *Series { return s })
	convert("cut qcut", func(s *Series, c *eval.Call) *Series {
		out := s.numeric(c, Any)
		out.Category = !isOff(c.Arg(-1, "labels"))
		return out
	})
	convert("to_numeric", func(s *Series, c *eval.Call) *Series {
		switch errors := textOr(c.Arg(1, "errors"), "raise"); {
		case errors == "raise" && s.Kind.NeverParses():
			return s.fails(c, "ValueError", "to_numeric takes numbers")
		case errors == "ignore":
			return s.becomes(Any)
		case s.Kind.IsNumber():
			return s.becomes(s.Kind)
		}
		return s.becomes(Fraction)
	})
	functions["factorize"] = func(r *Run, c *eval.Call) eval.Value { return r.SeriesOf(c, c.Arg(0, "values")).factorize(c) }
	seriesMethods.On("factorize", (*Series).factorize)
}

func (s *Series) factorize(c *eval.Call) eval.Value {
	return c.M.Tuple(s.becomes(Whole), spark.DataValue(c))
}
