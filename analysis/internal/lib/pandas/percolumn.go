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
)

// perColumn is a Series with a value for each column of a frame, as df.dtypes and df.mean() are.
type perColumn struct {
	from   *Rows
	attrs  []*frame.Attr
	values []eval.Value
	// ofSchema says that the values are dtypes, or the outcomes of tests on those.
	ofSchema bool
}

func (*perColumn) TypeName() string { return "Series" }

func (t *Rows) dtypes(c *eval.Call) *perColumn {
	p := &perColumn{from: t, attrs: t.Attrs(), ofSchema: true}
	for _, attr := range p.attrs {
		p.values = append(p.values, t.run.dtypeOf(c, t.run.DtypeOf(attr)))
	}
	return p
}

// series stands for all the values at once.
func (p *perColumn) series(c *eval.Call) *Series {
	return p.from.blend(c, Any, p.attrs).regardless(Any)
}

// labelled is series with the names of the columns for its index. Their dtypes count too, if those are its values.
func (p *perColumn) labelled(c *eval.Call) *Series {
	op := p.from.begin(c, "names")
	labels := NamesIn(p.attrs)
	for i, v := range p.values {
		if _, isDtype := v.(dtypeValue); isDtype {
			labels[i] += " (" + p.from.run.DtypeOf(p.attrs[i]).Kind.String() + ")"
		}
	}
	named := &perColumn{from: p.from.With(op.Pass(p.from.Frame)).indexedBy([]*frame.Attr{p.from.spell(c, op, labels, p.attrs)}), attrs: p.attrs}
	return named.series(c)
}

// spell makes an index of the names of some of the columns.
func (t *Rows) spell(c *eval.Call, op *frame.Op, labels []string, attrs []*frame.Attr) *frame.Attr {
	level := Compute(op, "", Dtype{Kind: Text}, attrs...)
	op.Spells(level, labels)
	t.run.noteNames(c, level, t.labelsOf(c, attrs))
	return level
}

// keepsValues are the methods whose result is the same report on the columns, in another form.
var keepsValues = words.Of(`sort_values sort_index head tail nlargest nsmallest round abs astype rename to_frame reset_index to_csv to_excel to_json`)

// isSeriesMember reports whether an attribute may be pandas' own, and no label.
func isSeriesMember(name string) bool {
	return members[name] || seriesProperties[name] || seriesMethods[name] != nil || name == "nbytes" || name == "tolist" ||
		strings.HasPrefix(name, "_") || strings.HasPrefix(name, "to_") || strings.HasPrefix(name, "is_monotonic")
}

// Iterate implements eval.Iterable.
func (p *perColumn) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) {
	return p.values, p.from.run.RestOf(iteration(m), p.from.Frame)
}

// Invoke implements eval.Native.
func (p *perColumn) Invoke(c *eval.Call) (eval.Value, bool) {
	if own, other, ok := operands(c, p); ok {
		return &perColumn{p.from, p.attrs, own.pairwise(c, other), true}, true
	}
	switch {
	case schemaTests[c.Name] && p.ofSchema:
		own, _ := listingOf(c, p)
		return own.test(c), true
	case c.Name == "to_dict" && p.ofSchema:
		names, entries := p.from.labelsOf(c, p.attrs), c.M.NewMap(nil)
		c.M.SetEntries(entries, names.names, p.values, cmp.Or(names.rest, names.doubt))
		return entries, true
	case (c.Name == "==" || c.Name == "!=") && c.Args[0] == eval.Value(p):
		out := &perColumn{from: p.from, attrs: p.attrs, ofSchema: p.ofSchema}
		for _, v := range p.values {
			out.values = append(out.values, c.M.Operate(c.Name, c.Whole, v, c.Args[1]))
		}
		return out, true
	case c.Name == "[]" && c.Args[0] == eval.Value(p):
		if flags, ok := flagsOf(c, c.Args[1], len(p.attrs)); ok {
			return &perColumn{p.from, flagged(p.attrs, flags), flagged(p.values, flags), p.ofSchema}, true
		}
		if name, ok := spark.NameOf(c.Args[1]); ok {
			return p.from.run.Guard(c, func() eval.Value {
				p.from.column(c, name, "")
				if at := slices.Index(NamesIn(p.attrs), name.Text); at >= 0 {
					return p.values[at]
				}
				return spark.DataValue(c)
			})
		}
		return p.labelled(c), true
	case c.Operator:
		out := &perColumn{p.from, p.attrs, slices.Repeat([]eval.Value{spark.DataValue(c)}, len(p.attrs)), p.ofSchema}
		return out, symbolOf(c) != "" && !slices.ContainsFunc(c.Args, func(v eval.Value) bool { _, is := v.(*DataFrame); return is })
	case c.Name == "index" || c.Name == "keys":
		return p.from.labelsOf(c, p.attrs), true
	case c.Name == "items" || c.Name == "iteritems":
		names := p.from.labelsOf(c, p.attrs)
		var pairs []eval.Value
		for i, name := range names.names {
			pairs = append(pairs, c.M.Tuple(name, p.values[i]))
		}
		return c.M.NewList(ir.Sequence, pairs, names.rest), true
	case c.Bare && !isSeriesMember(c.Name) && (p.from.Has(c.Name, true) || p.from.Lacks(c.Name)):
		return c.M.Operate("[]", c.Whole, p, eval.Literal(c.Name, c.At)), true
	case keepsValues[c.Name] && !c.Bare:
		return c.Forward(p.labelled(c), c), true
	}
	return p.from.run.Render(p.from.run.Scalar(c, p.series(c)), p.from.Frame), true
}
