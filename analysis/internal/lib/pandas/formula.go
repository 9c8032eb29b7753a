package pandas

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lang/syntax"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// Formula is a model in Patsy's language, as statsmodels takes it. Its factors are Python.
//
//	np.log(price) ~ area + C(city) * floor - 1
type Formula struct {
	text           eval.Str
	label, factors []ir.Node
	// variables are the names that the first rows lacked, and the program had.
	variables map[string]eval.Value
}

// ParseFormula returns nil for a text that is not known, or is no formula.
func ParseFormula(text eval.Str) *Formula {
	tilde := strings.Index(text.S, "~")
	if tilde < 0 || !text.Known() {
		return nil
	}
	// Each piece keeps its length, and so its place.
	source := ir.NewSource("", strings.NewReplacer(":", "*", "\n", " ").Replace(text.S))
	side := func(start, end int) []ir.Node {
		code := strings.TrimLeft(source.Text[start:end], " \t")
		body, problems := python.Cell(source, end-len(code), strings.TrimSpace(code))
		if len(problems) > 0 || len(body) != 1 || syntax.Python.Faults(code) > 0 {
			return nil
		}
		return factorsOf(body[0])
	}
	f := &Formula{text: text, label: side(0, tilde), factors: side(tilde+1, len(text.S)), variables: map[string]eval.Value{}}
	if f.label == nil || f.factors == nil {
		return nil
	}
	return f
}

// factorsOf takes terms apart, since their operators are no arithmetic.
func factorsOf(n ir.Node) (factors []ir.Node) {
	op, ok := n.(*ir.Op)
	if !ok || strings.HasPrefix(op.Name, "[") {
		return []ir.Node{n}
	}
	for _, arg := range op.Args {
		factors = append(factors, factorsOf(arg)...)
	}
	return factors
}

// Label is what stands before the tilde.
func (f *Formula) Label(c *eval.Call, t *Rows) *Series {
	label := f.factor(c, t, f.label[0])
	for _, more := range f.label[1:] {
		label = label.becomes(Any, f.factor(c, t, more))
	}
	return label
}

// Design has a column for each factor after the tilde.
func (f *Formula) Design(c *eval.Call, t *Rows) *Rows {
	var factors []*Series
	for _, n := range f.factors {
		if _, isIntercept := n.(*ir.Int); !isIntercept {
			factors = append(factors, f.factor(c, t, n).named(f.text.S[n.Where().Start:n.Where().End]))
		}
	}
	op, frames := t.begin(c, "select"), []*frame.Frame{t.Frame}
	var columns []*frame.Attr
	for _, s := range factors {
		if !slices.Contains(NamesIn(columns), s.name) {
			columns, frames = append(columns, s.store(op, s.name, lineage.UseValue)), append(frames, s.Frames()...)
		}
	}
	return t.With(op.Arrange(columns, partOf(frames...)))
}

// patsyError wraps whatever a factor raises.
const patsyError = "PatsyError"

var (
	// contrasts are Patsy's own names among the arguments of a call.
	contrasts = words.Of(`Treatment Sum Poly Helmert Diff`)
	// numericTransforms are Patsy's functions that take no text.
	numericTransforms = words.Of(`center standardize scale bs cr cc`)
)

func (f *Formula) factor(c *eval.Call, t *Rows, factor ir.Node) *Series {
	q := &query{c: c, rows: t, text: f.text}
	q.dialect = func(n ir.Node) *Series {
		switch n := n.(type) {
		case *ir.Name:
			if n.Name == n.Text() {
				return f.name(q, q.name(n.Pos), n != factor)
			}
		case *ir.Call:
			return f.call(q, n)
		}
		return nil
	}
	first := len(t.run.Recorder.Findings())
	s := q.value(factor)
	findings := t.run.Recorder.Findings()
	for i := first; i < len(findings); i++ {
		findings[i].Library, findings[i].Raises = "Patsy", patsyError
	}
	return s
}

// name is a column or else a variable. Where the columns are not all known, only a name within a factor is taken for a variable.
func (f *Formula) name(q *query, name frame.Name, within bool) *Series {
	t, c := q.rows, q.c
	if t.find(name.Text) == nil && (within || !t.Open()) {
		found := c.M.Resolve(name.Text, c.At)
		if ref, isRef := found.(*eval.Ref); f.variables[name.Text] == nil && (!isRef || ref.Imported) {
			f.variables[name.Text] = found
		}
		if v := f.variables[name.Text]; v != nil || contrasts[name.Text] {
			return t.run.SeriesOf(c, v)
		}
	}
	return t.column(c, name, patsyError)
}

// call returns nil for a function that is nothing special.
func (f *Formula) call(q *query, n *ir.Call) *Series {
	if len(n.Args) == 0 {
		return nil
	}
	function, first := words.Last(n.Fn.Where().Text()), n.Args[0].Value
	_, isName := n.Fn.(*ir.Name)
	if namesake := q.rows.find(function); isName && namesake != nil && !namesake.Asked() {
		op := q.rows.begin(q.c, "call")
		op.Misuse(frame.Argument{Column: namesake.Value}, q.name(n.Fn.Where()), patsyError,
			fmt.Sprintf("the formula calls %s, which the column of that name hides", function))
		return q.rows.With(op.Pass(q.rows.Frame)).nothing(q.c)
	}
	if _, quoted := first.(*ir.String); quoted && function == "Q" {
		return q.rows.column(q.c, q.name(first.Where()), patsyError)
	}
	if !ufuncs[function] && !numericTransforms[function] {
		return nil
	}
	var more []*Series
	for _, arg := range n.Args[1:] {
		more = append(more, q.value(arg.Value))
	}
	call := *q.c
	call.Name = function
	return q.value(first).numeric(&call, Fraction, more...)
}

// WithConstant adds the column of ones that a model's intercept needs.
func (t *Rows) WithConstant(c *eval.Call, first bool) *Rows {
	op := t.begin(c, c.Name)
	ones := []*frame.Attr{Compute(op, "const", Dtype{Kind: Fraction})}
	if first {
		return t.With(op.Arrange(slices.Concat(ones, t.Attrs()), whole(t.Frame)))
	}
	return t.With(op.Arrange(slices.Concat(t.Attrs(), ones), whole(t.Frame)))
}
