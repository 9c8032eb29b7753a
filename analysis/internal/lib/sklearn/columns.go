package sklearn

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// pick starts the step that hands a member of a ColumnTransformer its columns.
func (p *pass) pick(m *model, name string) *frame.Op {
	op := p.Recorder.Begin(m.step+"/"+name, m.class, lineage.OpProject, m.place.Span())
	op.Library, op.ExactCase = scikitLearn, true
	return op
}

// fitByColumns fixes names, positions, selectors and the remainder to the columns that they find now.
func (p *pass) fitByColumns(e *estimator, m *model, x *pandas.Rows) *pandas.Rows {
	var parts []*pandas.Rows
	var prefixes []string
	var used []*frame.Attr
	add := func(name string, value eval.Value, own *pandas.Rows) {
		dropped := pandas.IsWord(value, "drop")
		if dropped && len(own.Unsure()) > 0 {
			value, dropped = eval.Null{}, false // What it leaves may come to the remainder.
		}
		if used = append(used, own.Attrs()...); dropped || own.Len() == 0 && !own.Open() {
			p.Keep(own.Frame)
			return
		}
		member := p.member(p.c, value)
		fitted := p.fit(member, m.step+"/"+name+"/"+member.class, own)
		if fitted.columns = own.Names(); e.made.Arg(-1, "verbose_feature_names_out") != eval.Bool(false) {
			fitted.prefix = name + "__"
		}
		m.members, parts, prefixes = append(m.members, fitted), append(parts, fitted.out), append(prefixes, fitted.prefix)
	}
	for i, entry := range e.entries(p.c) {
		if slices.Contains(prefixes, entry.name+"__") {
			entry.name += "-" + strconv.Itoa(i+1)
		}
		add(entry.name, entry.value, p.selection(p.pick(m, entry.name), x, cmp.Or(entry.columns, entry.value)))
	}
	if remainder := e.arg(p.c, -1, "remainder"); remainder != nil && !pandas.IsWord(remainder, "drop") {
		op := p.pick(m, "remainder")
		rest := pandas.Without(x.Attrs(), used)
		pandas.Carry(op, lineage.UseValue, rest...)
		add("remainder", remainder, x.With(op.Arrange(rest, frame.Layout{Whole: []*frame.Frame{x.Frame}, Gone: pandas.NamesIn(used)})))
	}
	return p.gather(m, x, parts, prefixes)
}

func (p *pass) selection(op *frame.Op, x *pandas.Rows, columns eval.Value) *pandas.Rows {
	if by, ok := columns.(*selector); ok {
		columns = by.columns(p.c, p.Wrap(p.c, x))
	} else if spark.IsFunction(columns) {
		columns = p.c.M.Decide(p.c.Apply(columns, p.Wrap(p.c, x)))
	}
	switch first := cmp.Or(pandas.Labels(p.c, columns)...); first.(type) {
	case eval.Int, eval.Bool:
		return x.ColumnsAt(p.c, op, columns)
	}
	if columns.TypeName() == "slice" {
		return x.ColumnsAt(p.c, op, columns)
	}
	return x.Pick(p.c, op, "ValueError", columns)
}

func (p *pass) applyByColumns(m *model, x *pandas.Rows) *pandas.Rows {
	var parts []*pandas.Rows
	var prefixes []string
	for i, member := range m.members {
		op := p.pick(m, "apply "+strconv.Itoa(i+1))
		parts, prefixes = append(parts, p.apply(member, x.Pick(p.c, op, "ValueError", p.namesOf(member, member.columns)))), append(prefixes, member.prefix)
	}
	return p.gather(m, x, parts, prefixes)
}

// first is the model that gets the rows before any other does.
func (m *model) first() *model {
	for _, member := range m.members {
		if m.role != byColumns && member.role != splitter {
			return member.first()
		}
	}
	return m
}

// last is the model whose result is this one's.
func (m *model) last() *model {
	if m.role == chain && len(m.members) > 0 {
		return m.members[len(m.members)-1].last()
	}
	return m
}

// noteUnmatched notes what a model is known to be fitted on, and rows with no schema are not known to have.
// A change to the training data alone then shows.
func (p *pass) noteUnmatched(m *model, x *pandas.Rows, byName bool) {
	unmatched := strconv.Itoa(len(m.names) - x.Len())
	if byName {
		unmatched = strings.Join(slices.DeleteFunc(slices.Clone(m.names), func(name string) bool { return x.Has(name, true) }), ",")
	}
	p.Recorder.NoteReaction(x.Frame, frame.Reaction{Kind: frame.Measures, At: p.c.At.Span(), Text: unmatched})
}

// align holds rows against the columns that a model was fitted on: by name if both have names, and else by position.
func (p *pass) align(whole *model, x *pandas.Rows, step string) *pandas.Rows {
	m, byName := whole.first(), whole.first().named && !x.IsArray
	if m.role == function || m.role == unread || m.byKey || m.role == byColumns && byName {
		return x
	}
	op := p.Recorder.Begin(p.ID(p.c)+"/"+step, p.c.Name, lineage.OpOther, p.c.At.Span())
	op.Library, op.ExactCase, op.Subject = cmp.Or(m.library, scikitLearn), true, m.class
	fail := func(kind string, attr *frame.Attr, message string) {
		finding := lineage.Finding{Rule: kind, Raises: "ValueError", Message: message, Hint: "select the model's columns by name, or retrain it"}
		if attr != nil {
			finding.Column, finding.Source = attr.Name, spark.OnlySource(attr)
		}
		op.Report(finding)
	}
	exact := m.exact && !x.Open() && !x.HasMany() && x.Complete()
	if !exact {
		op.Expose(x.Frame)
	}
	if !m.exact && x.Open() {
		p.noteUnmatched(m, x, byName)
	}
	columns := x.Attrs()
	switch {
	case byName && m.exact:
		columns = nil
		for _, name := range m.names {
			columns = append(columns, x.Need(op, frame.Name{Text: name, At: p.c.At.Span()}, lineage.UseValue, "ValueError"))
		}
		if extra := pandas.Without(x.Attrs(), columns); len(extra) > 0 && !x.HasMany() && !extra[0].Asked() {
			fail(rule.ColumnCount, extra[0], fmt.Sprintf("%s gets %q, which it was not fitted on", m.class, extra[0].Name))
		} else if exact && x.Len() == len(columns) && !slices.Equal(x.Attrs(), columns) {
			fail(rule.ColumnCount, nil, m.class+" gets its columns in another order than it was fitted on")
		}
	case !m.exact && (x.Open() || byName && !x.HasMany()):
		// It may be the model that has a column, or lacks it.
		return x.Obscure(op)
	case byName || !exact:
	case x.Len() != len(m.names):
		fail(rule.ColumnCount, nil, fmt.Sprintf("%s gets %d columns, and was fitted on %d", m.class, x.Len(), len(m.names)))
	default:
		op.Step.Positional, columns = true, slices.Clone(columns)
		pandas.Carry(op, lineage.UseValue, columns...)
		for i, attr := range columns {
			columns[i] = pandas.Compute(op, m.names[i], p.DtypeOf(attr), attr)
		}
	}
	if m.exact && byName {
		return x.With(op.Arrange(columns, frame.Layout{Others: []*frame.Frame{x.Frame}}))
	}
	return x.With(op.Arrange(columns, frame.Layout{Whole: []*frame.Frame{x.Frame}}))
}
