package sklearn

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// maxNesting bounds pipelines within pipelines, of which one may hold itself.
const maxNesting = 16

// pass is one call of fit or predict, on its way through the stages.
type pass struct {
	run
	c *eval.Call
	// label is nil unless it fits. steps are the ids of the stages that it has met.
	label eval.Value
	steps []string
	depth int
}

func (r run) fit(c *eval.Call, e *estimator, x *pandas.Rows, label eval.Value) *model {
	p := &pass{run: r, c: c, label: spark.OrNone(label)}
	m := p.fit(e, r.ID(c)+"/"+e.class, x)
	m.whole = &job.Fit{ID: r.ID(c), Function: c.M.Function(), At: m.place, Listed: len(m.members) > 0, Steps: p.steps, Trained: []*frame.Frame{m.out.Frame}}
	if at := slices.IndexFunc(r.Fits, func(other *job.Fit) bool { return other.ID == m.whole.ID }); at >= 0 {
		// The alternatives of one call are one pipeline.
		m.whole = r.Fits[at]
		m.whole.Trained = append(m.whole.Trained, m.out.Frame)
	} else if r.IsSourced(m.out.Frame) && m.learns() {
		r.Fits = append(r.Fits, m.whole)
	}
	r.Keep(m.out.Frame)
	return m
}

func (m *model) learns() bool {
	return m.role == learner || slices.ContainsFunc(m.members, (*model).learns)
}

func (r run) predict(c *eval.Call, m *model, x *pandas.Rows) *pandas.Rows {
	if m.in != nil && slices.Equal(m.in.Attrs(), x.Attrs()) && spark.Descends(m.in.Frame, x.Frame) {
		return m.out // They are other rows of what it was fitted on.
	}
	p := &pass{run: r, c: c}
	out := p.apply(m, p.align(m, x, "features"))
	if r.Keep(out.Frame); m.whole != nil && r.IsSourced(out.Frame) {
		m.whole.Applied = append(m.whole.Applied, out.Frame)
		for _, step := range p.steps {
			if !slices.Contains(m.whole.Steps, step) {
				m.whole.Steps = append(m.whole.Steps, step)
			}
		}
	}
	return out
}

func (p *pass) begin(m *model) *frame.Op {
	op := p.Recorder.Begin(m.step, m.class, lineage.OpOther, m.place.Span())
	op.Library, op.ExactCase, op.Step.Stage = cmp.Or(m.library, scikitLearn), true, true
	if !slices.Contains(p.steps, m.step) {
		p.steps = append(p.steps, m.step)
	}
	return op
}

func (p *pass) fit(e *estimator, id string, x *pandas.Rows) *model {
	if p.depth == 0 {
		x = x.WithUniqueNames(p.c)
	}
	p.depth++
	defer func() { p.depth-- }()
	m := &model{
		class: e.class, row: e.row, step: id, place: cmp.Or(e.made.At, p.c.At), in: x, code: cmp.Or(e.own, e.arg(p.c, 0, "func")),
		options: e.arg(p.c, -1, "kw_args"),
		names:   x.Names(), named: !x.IsArray, exact: !x.Open() && !x.HasMany() && x.Complete(), unsure: x.Unsure(),
	}
	if strategy, _ := eval.KnownString(e.made.Arg(-1, "strategy")); m.keeps && !m.framewise && strategy != "most_frequent" && strategy != "constant" && !eval.IsUnknown(spark.OrNone(e.made.Arg(-1, "strategy"))) {
		m.row = row{role: columnWise, gives: pandas.Fraction}
	}
	if m.role == spreading && e.made.Arg(-1, "categorical_features") != nil || p.depth > maxNesting || !p.c.M.Spend(20, m.place) ||
		m.role == wrapper && e.triesOtherColumns(p.c) {
		m.role = unread
	}
	switch m.role {
	case byColumns:
		m.out = p.fitByColumns(e, m, x)
	case chain, union, wrapper, ensemble:
		entries := e.entries(p.c)
		m.out = p.compose(m, x, len(entries), func(i int, x *pandas.Rows) *pandas.Rows {
			member := p.member(p.c, entries[i].value)
			if i == len(entries)-1 && member.role == unread && m.role != union && member.class != anyTransformer {
				member.row = row{role: learner, takesText: true}
			}
			m.members = append(m.members, p.fit(member, fmt.Sprintf("%s/%d %s", id, i+1, member.class), x))
			return m.members[i].out
		})
	default:
		if m.framewise {
			m.out = p.fitFramewise(e, m, x)
		} else {
			m.out = p.apply(m, x)
		}
	}
	p.c.M.Set(e.fitted, m)
	return m
}

// compose runs the members of a model, in turn or side by side.
func (p *pass) compose(m *model, x *pandas.Rows, count int, member func(int, *pandas.Rows) *pandas.Rows) *pandas.Rows {
	var parts []*pandas.Rows
	for i := range count {
		if out := member(i, x); m.role == chain || m.role == wrapper {
			x = out
		} else {
			parts = append(parts, out)
		}
	}
	if parts == nil {
		return x
	}
	return p.gather(m, x, parts, nil)
}

// gather puts the results of members side by side.
func (p *pass) gather(m *model, x *pandas.Rows, parts []*pandas.Rows, prefixes []string) *pandas.Rows {
	op := p.Recorder.Begin(m.step+"/result", "concatenate", lineage.OpOther, m.place.Span())
	var columns []*frame.Attr
	layout := frame.Layout{Others: []*frame.Frame{x.Frame}}
	for i, part := range parts {
		for _, attr := range part.Attrs() {
			if prefixes != nil {
				attr = &frame.Attr{Name: prefixes[i] + attr.Name, Value: attr.Value}
			}
			columns = append(columns, attr)
		}
		layout.Whole = append(layout.Whole, part.Frame)
	}
	if m.role == ensemble {
		pandas.Carry(op, lineage.UseValue, columns...)
		columns = []*frame.Attr{pandas.Compute(op, "prediction", pandas.Dtype{}, columns...)}
	}
	return x.With(op.Arrange(columns, layout)).AsArray(true)
}

// apply records what a model does to some rows.
func (p *pass) apply(m *model, x *pandas.Rows) *pandas.Rows {
	switch m.role {
	case splitter:
		return x
	case byColumns:
		return p.applyByColumns(m, x)
	case chain, union, wrapper, ensemble:
		return p.compose(m, x, len(m.members), func(i int, x *pandas.Rows) *pandas.Rows {
			if m.role == chain && i > 0 && m.members[i-1].role == function {
				x = p.align(m.members[i], x, "features of "+strconv.Itoa(i+1))
			}
			return p.apply(m.members[i], x)
		})
	case function:
		if m.sketch != nil && m.code == nil {
			return p.applySketch(m, x)
		}
		looks := p.c.M.Observations()
		if out := p.callCode(m, x); out != nil {
			if p.label != nil && p.c.M.Observations() == looks {
				m.sketch = p.sketchOf(x, out)
			}
			return out
		}
	case unread:
	default:
		if m.framewise {
			return p.applyFramewise(m, x)
		}
		if _, own := m.code.(*eval.Object); own {
			p.callLearner(m, x)
		}
		return p.transform(m, x)
	}
	op := p.begin(m)
	return x.With(op.Create(nil, true, p.Opaque(op, x.Frame, "what it does to columns is not known")))
}

// callCode follows a FunctionTransformer, or a transformer of the project's. It returns nil if that gives no rows.
func (p *pass) callCode(m *model, x *pandas.Rows) *pandas.Rows {
	object, isObject := m.code.(*eval.Object)
	switch {
	case m.code == nil:
		return x
	case !isObject:
		var named []eval.Named
		keys, values, _ := spark.EntriesOf(p.c, m.options)
		for i, key := range keys {
			named = append(named, eval.Named{Name: p.c.M.Text(key, p.c.Whole), Value: values[i]})
		}
		return p.RowsOf(p.c, p.c.M.First(spark.ApplyNamed(p.c, m.code, []eval.Value{p.Wrap(p.c, x)}, named)))
	}
	result := p.c.Apply(&eval.Builtin{Name: m.class, Do: func(c *eval.Call) eval.Value {
		if p.label != nil && c.M.Member(object, "fit") != nil {
			c.Invoke(object, "fit", c.Args[0], p.label)
		}
		return c.Invoke(object, "transform", c.Args[0])
	}}, p.Wrap(p.c, x))
	return p.RowsOf(p.c, cmp.Or(p.c.M.Alternatives(result)...))
}

// callLearner follows the fit or the predict of a class of the project's, which may name columns.
func (p *pass) callLearner(m *model, x *pandas.Rows) {
	p.c.Apply(&eval.Builtin{Name: m.class, Do: func(c *eval.Call) eval.Value {
		if p.label != nil {
			return c.Invoke(m.code, "fit", c.Args[0], p.label)
		}
		return c.Invoke(m.code, "predict", c.Args[0])
	}}, p.Wrap(p.c, x))
}

// transform does what a class's row says.
func (p *pass) transform(m *model, x *pandas.Rows) *pandas.Rows {
	op := p.begin(m)
	layout := frame.Layout{Others: []*frame.Frame{x.Frame}}
	op.Follow(x.Step.ID)
	for _, attr := range x.Attrs() {
		op.Take(attr, frame.Name{Text: attr.Name, Carried: true}, lineage.UseFeature)
		p.Computes(op, attr)
		if d := p.DtypeOf(attr); !m.takesText && d.Kind.NeverParses() && !d.Category {
			p.Refuse(p.c, op, attr, d.Unsure, "ValueError", m.class+" takes numbers")
		}
	}
	if x.Blind() {
		op.Expose(x.Frame)
	}
	inputs := x.Attrs()
	// shared is what each result is made of, beside its own column.
	var shared []*frame.Attr
	if (m.role == learner || m.supervised) && p.label != nil {
		label := p.SeriesOf(p.c, p.label)
		if d, ok := p.label.(*pandas.DataFrame); ok && d.Rows(p.c.M).Len() > 1 {
			op.Expose(d.Rows(p.c.M).Frame) // It predicts as many values as that has columns.
		}
		for _, arg := range p.c.Named {
			if weights, ok := arg.Value.(*pandas.Series); ok && strings.HasSuffix(arg.Name.S, "sample_weight") {
				label = label.Beside(weights)
			}
		}
		shared, layout.Others = p.readLabel(op, m, label), append(layout.Others, label.Frames()...)
	}
	if m.together || m.role == learner || m.role == mixing {
		shared = slices.Concat(inputs, shared)
	}
	var columns []*frame.Attr
	switch m.role {
	case sampler:
		return x.With(op.Pass(x.Frame))
	case learner:
		columns = []*frame.Attr{pandas.Compute(op, "prediction", pandas.Dtype{}, shared...)}
	case mixing:
		columns = []*frame.Attr{pandas.Compute(op, "*", pandas.Dtype{Kind: m.gives, Many: true}, shared...)}
	default:
		layout.Whole = layout.Others[:1]
		for _, attr := range inputs {
			d, name := p.DtypeOf(attr), attr.Name
			if !m.keeps {
				d = pandas.Dtype{Kind: m.gives, Many: d.Many, Unsure: d.Unsure}
			}
			if m.role == spreading && !d.Many {
				d.Many, name = true, name+"_*"
			}
			columns = append(columns, pandas.Compute(op, name, d, append([]*frame.Attr{attr}, shared...)...))
		}
	}
	return x.With(op.Arrange(columns, layout)).AsArray(true)
}

func (p *pass) readLabel(op *frame.Op, m *model, label *pandas.Series) []*frame.Attr {
	attrs := label.Record(op, lineage.UseLabel)
	for _, attr := range attrs {
		// A classifier takes fractions for a quantity, which it refuses.
		if kind := p.DtypeOf(attr).Kind; kind == pandas.Fraction && !isRegressor(m.class) {
			op.Does(attr, "takes %q as fractions", attr.Name)
		} else {
			p.Computes(op, attr)
		}
	}
	if label.Kind.NeverParses() && isRegressor(m.class) && len(attrs) > 0 {
		op.Misuse(frame.Argument{Column: attrs[0].Value}, frame.Name{At: p.c.At.Span()}, "ValueError", fmt.Sprintf("%s predicts a number, and %q holds text", m.class, attrs[0].Name))
	}
	return attrs
}
