package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
)

// routine parses the head of a function or a procedure. A body in SQL is read;
// one in a procedural language of another database is not.
func (p *parser) routine() command {
	kind := p.next().key
	p.accept("if", "not", "exists")
	name := p.tableName()
	variables := []schema.Column{{Name: lastPart(name.id())}}
	if p.sees("(") {
		variables = append(variables, enclosed(p, p.parameter)...)
	}
	var columns []string
	for start := p.at; !p.done(); {
		switch {
		case p.accept("returns", "table") && p.sees("("):
			columns = enclosed(p, func() string { return p.parameter().Name })
		case p.sees("begin") && kind != "trigger":
			return &control{declares: variables, opens: true}
		case !p.dialect.foreign && p.accept("return"):
			return p.functionBody(&createView{name: name.called(), columns: columns, parameters: variables})
		case p.at+1 >= len(p.tokens) && (kind != "function" || p.mentionsQuery(start)):
			p.at = start
			p.inRoutine = p.tokens[len(p.tokens)-1].kind != stringToken && p.tokens[len(p.tokens)-2].key != "language"
			p.fail("the body of a stored " + kind + " is not read")
		default:
			p.next()
		}
	}
	return &inert{}
}

// called is the name under which a function's result is kept among the views.
func (n tableName) called() tableName {
	n.parts = []string{lastPart(n.id()) + "()"}
	return n
}

func (p *parser) parameter() schema.Column {
	defer p.skipItem()
	if p.acceptAny("in", "out", "inout"); !isName(p.peek()) {
		return schema.Column{}
	}
	return p.columnDefinition()
}

// functionBody makes a view of a function that reads tables.
func (p *parser) functionBody(view *createView) command {
	if p.view = view.key(); queryStarts[p.key()] || view.columns != nil {
		view.query = p.query()
	} else if view.query = p.computed(func() []frame.Expr { return []frame.Expr{p.expr()} }).query; view.query == nil {
		return &inert{}
	}
	return view
}

// mentionsQuery reports whether the text from a token on selects from a table.
func (p *parser) mentionsQuery(from int) bool {
	rest := lowerASCII(p.text.Value[p.tokens[from].start:p.tokens[len(p.tokens)-1].end])
	return strings.Contains(rest, "select") && strings.Contains(rest, "from")
}

// afterRoutine passes what still belongs to a body that is not read. Its
// statements name variables, which would be taken for missing columns.
func afterRoutine(tokens []token) []token {
	if len(tokens) > 0 && tokens[0].key == "/" {
		return tokens[1:]
	}
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.key == "create" || t.key == "delimiter" }); at >= 0 {
		return tokens[at:]
	}
	return nil
}
