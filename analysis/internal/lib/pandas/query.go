package pandas

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/lib/spark"
)

func init() {
	register(transforms, "query", func(t *Rows, c *eval.Call) *Rows {
		q := parseQuery(c, t)
		if len(q.body) != 1 {
			return q.unread()
		}
		return t.filter(c, "query", q.value(q.body[0]))
	})
	inPlace["eval"] = func(d *DataFrame, c *eval.Call, t *Rows) eval.Value {
		q := parseQuery(c, t)
		if len(q.body) == 0 {
			return d.result(c, q.unread())
		}
		for _, line := range q.body {
			set, ok := line.(*ir.Assign)
			if !ok {
				return q.value(line)
			}
			call, name := *c, q.name(set.Target.Where()).Text
			call.Name += " " + name
			q.rows = q.rows.assign(&call, []string{name}, []*Series{q.value(set.Value)})
		}
		return d.result(c, q.rows)
	}
}

// query is the text of query or eval. It is Python, but for `names in backticks` and @variables.
type query struct {
	c    *eval.Call
	rows *Rows
	text eval.Str
	// body is empty if it cannot be read.
	body []ir.Node
	// dialect is asked first, if it is set, and gives nil for what it leaves to the query.
	dialect func(ir.Node) *Series
}

// unlikePython finds what is not Python, and the strings in which it may stand. A hole is taken for a value, unless it is all.
var unlikePython = lazy.Pattern("'[^']*'|\"[^\"]*\"|`[^`]*`|@|[&|]|" + eval.Hole)

func parseQuery(c *eval.Call, t *Rows) *query {
	q := &query{c: c, rows: t, text: c.M.Text(spark.OrNone(c.Arg(0, "expr")), c.Whole)}
	// Each piece keeps its length, and so its place.
	code := unlikePython().ReplaceAllStringFunc(q.text.S, func(piece string) string {
		switch piece[0] {
		case '\'', '"':
			return strings.ReplaceAll(piece, eval.Hole, "___")
		case '&', '|':
			return "," // They bind less than a comparison does.
		}
		return strings.Repeat("_", len(piece))
	})
	for line := range strings.Lines(code) {
		offset := strings.Index(code, strings.TrimLeft(line, " \t"))
		if line = strings.TrimSpace(line); c.Name == "query" {
			offset, line = len(code)-len(strings.TrimLeft(code, " \t\n")), strings.TrimSpace(strings.ReplaceAll(code, "\n", " "))
		}
		body, problems := python.Cell(ir.NewSource("", code), offset, line)
		if len(problems) > 0 || strings.TrimSpace(q.text.S) == eval.Hole {
			q.body = nil
			break
		}
		if q.body = append(q.body, body...); c.Name == "query" {
			break
		}
	}
	return q
}

func (q *query) unread() *Rows {
	op := q.rows.begin(q.c, q.c.Name)
	op.BlindSpot(spark.Because(q.c.M.Why(q.text, q.c.Whole)), q.c.At.Span())
	op.Expose(q.rows.Frame)
	if q.c.Name == "eval" {
		return q.rows.With(op.Reopen(q.rows.Frame))
	}
	return q.rows.With(op.Pass(q.rows.Frame))
}

// name reads what stands at a place of the text, without its backticks.
func (q *query) name(at ir.Pos) frame.Name {
	start, end := int(at.Start), int(at.End)
	if q.text.S[start] == '`' {
		start, end = start+1, end-1
	}
	name, _ := spark.NameOf(q.text.Slice(start, end))
	return name
}

var queryConstants = words.Of(`index columns inf Inf Timestamp datetime list tuple`)

func (q *query) value(n ir.Node) *Series {
	if q.dialect != nil {
		if s := q.dialect(n); s != nil {
			return s
		}
	}
	r, c := q.rows.run, q.c
	all := func(kind Kind, nodes ...ir.Node) *Series {
		out := r.constant(kind)
		for _, part := range nodes {
			out = out.becomes(kind, q.value(part))
		}
		return out
	}
	switch n := n.(type) {
	case *ir.Name:
		if n.Name == n.Text() { // Any other is made up for the middle of a < b < c.
			return q.column(q.name(n.Pos))
		}
	case *ir.Int:
		return r.constant(Whole)
	case *ir.Float:
		return r.constant(Fraction)
	case *ir.String:
		return r.constant(Text)
	case *ir.Logic:
		return all(Flag, n.Left, n.Right)
	case *ir.List:
		return all(Any, n.Items...)
	case *ir.Get:
		return all(Any, n.Of)
	case *ir.Call:
		parts := []ir.Node{n.Fn}
		if _, function := n.Fn.(*ir.Name); function {
			parts = nil
		}
		for _, arg := range n.Args {
			parts = append(parts, arg.Value)
		}
		return all(Any, parts...)
	case *ir.Op:
		if len(n.Args) == 2 && (arithmetic[n.Name] || orderings[n.Name]) {
			return combine(c, n.Name, q.value(n.Args[0]), q.value(n.Args[1]))
		}
		return all(Any, n.Args...)
	case *ir.Block:
		return all(Any, n.Body...)
	case *ir.Assign:
		return q.value(n.Value)
	}
	return r.constant(Any)
}

func (q *query) column(name frame.Name) *Series {
	t, c := q.rows, q.c
	switch variable, isVariable := strings.CutPrefix(name.Text, "@"); {
	case isVariable:
		return t.run.SeriesOf(c, c.M.Resolve(variable, c.At))
	case name.Text == "":
		// The hole may be a column's name.
		op := t.begin(c, "hole")
		op.Expose(t.Frame)
		return t.With(op.Pass(t.Frame)).nothing(c)
	case t.find(name.Text) == nil && t.level(name.Text) != nil:
		return t.series(c, t.level(name.Text))
	case t.find(name.Text) == nil && queryConstants[name.Text]:
		return t.run.constant(Any)
	}
	return t.column(c, name, "UndefinedVariableError")
}
