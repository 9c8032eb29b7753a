package pandas

import (
	"slices"
	"sync"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
)

// reduce is df.mean() and its kin.
func (t *Rows) reduce(c *eval.Call) eval.Value {
	t = t.numbersIfAsked(c)
	t.run.Keep(t.Frame)
	if !alongColumns(c, 0) || c.Name == "quantile" {
		out := &perColumn{from: t, attrs: t.Attrs()}
		for _, attr := range t.Attrs() {
			reductions[c.Name](t.series(c, attr), c)
			out.values = append(out.values, spark.DataValue(c))
		}
		return out
	}
	return t.reduceAcross(c)
}

// reduceAcross makes one value of each row.
func (t *Rows) reduceAcross(c *eval.Call) *Series {
	t.run.Keep(t.Frame)
	all := t.nothing(c)
	for i, attr := range t.Attrs() {
		part := t.series(c, attr)
		if c.Name == "sum" && part.Kind == Flag {
			part = part.becomes(Whole)
		}
		if i > 0 && (c.Name == "sum" || c.Name == "min" || c.Name == "max") {
			all = combine(c, map[bool]string{true: "+", false: "<"}[c.Name == "sum"], all, part).becomes(common(all.Kind, part.Kind))
		} else if part = reductions[c.Name](part, c); i == 0 {
			all = part
		} else {
			all = all.becomes(common(all.Kind, part.Kind), part)
		}
	}
	return all.named("")
}

// summarize is describe and corr, which have a column for each of numbers.
func (t *Rows) summarize(c *eval.Call) eval.Value {
	if c.Name != "describe" {
		t = t.numbersIfAsked(c)
	} else if c.Arg(1, "include") == nil && slices.ContainsFunc(t.Attrs(), func(attr *frame.Attr) bool { return t.run.DtypeOf(attr).Kind.IsNumber() }) {
		t = t.keepOnly(t.begin(c, "numbers"), slices.DeleteFunc(slices.Clone(t.Attrs()), func(attr *frame.Attr) bool { return t.run.DtypeOf(attr).Kind.IsText() }))
	}
	// Each column has a row for each of the others. One column stands for them all, or there would be their square.
	others := sync.OnceValue(func() *Series {
		all := t.blend(c, Any, t.Attrs()).Blurred().rows(t.begin(c, "pairs"), c.Name)
		return all.series(c, all.Attrs()[0])
	})
	out := t.eachColumn(c, func(s *Series, c *eval.Call) *Series {
		if c.Name == "describe" {
			return s.becomes(Any)
		}
		if s.Kind.NeverParses() {
			return s.fails(c, "ValueError", c.Name+" takes numbers")
		}
		return s.becomes(Fraction, others())
	})
	if c.Name == "corrwith" {
		t.run.Keep(out.Frame)
		return out.render(c)
	}
	if c.Name == "describe" {
		return t.run.Wrap(c, out.indexedBy(nil))
	}
	return t.run.Wrap(c, out.indexedBy([]*frame.Attr{t.spell(c, t.begin(c, c.Name), t.Names(), t.Attrs())}))
}
