package sql

import (
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// specialCall parses the functions whose arguments are not a plain list, from
// just after the opening parenthesis. It returns nil for any other.
func (p *parser) specialCall(name string) frame.Expr {
	switch name {
	case "cast", "try_cast", "safe_cast":
		cast := &frame.Cast{X: p.value(), Try: name != "cast"}
		p.expect("as")
		cast.To = p.dataType(false)
		p.skipItem()
		return cast
	case "int", "bigint", "smallint", "tinyint", "double", "float", "boolean", "date", "timestamp", "string", "binary":
		if p.countArguments() == 1 && !p.sees(")") {
			return &frame.Cast{X: p.value(), To: schema.Of(sparkTypes[name])}
		}
	case "when":
		condition := p.expr()
		p.expect(",")
		x := &frame.Case{Branches: []frame.When{{If: condition, Then: p.value()}}}
		if p.accept(",") {
			x.Else = p.value()
		}
		return x
	case "convert":
		return p.convert()
	case "extract":
		unit := frame.Lit(strings.ToUpper(p.raw(p.next())), schema.String)
		p.acceptAny("from", ",")
		return frame.Fn(name, unit, p.expr())
	case "position":
		needle := asValue(p.binary(bitOrLevel))
		p.acceptAny("in", ",")
		return frame.Fn(name, append([]frame.Expr{needle}, list(p, p.expr)...)...)
	case "identifier":
		at := p.place(p.peek())
		if text := p.joinedText(); !hasHole(text) {
			return frame.Col(frame.Name{At: at, Text: text})
		}
		return &frame.Unknown{Reason: nameReason, At: at}
	}
	return nil
}

// convert is CONVERT(type, x) in SQL Server and CONVERT(x, type) in MySQL.
func (p *parser) convert() frame.Expr {
	cast := &frame.Cast{}
	if _, typed := sparkTypes[p.key()]; typed || foreignTypes[p.key()] != schema.Unknown {
		cast.To = p.dataType(false)
		p.expect(",")
	}
	cast.X = p.value()
	for p.skipItem(); p.accept(","); {
		p.skipItem()
	}
	return cast
}

// unitFirst are the functions that may take a bare unit first, under the name
// that this form has.
var unitFirst = map[string]string{
	"timestampadd": "timestampadd", "dateadd": "timestampadd", "date_add": "timestampadd",
	"timestampdiff": "timestampdiff", "datediff": "timestampdiff", "date_diff": "timestampdiff", "timediff": "timestampdiff",
	"datepart": "datepart", "datename": "datename",
}

var shortUnits = words.Of("yy yyyy qq mm m dd d wk ww dw weekday hh mi ss ms")

// takesColumns are the functions whose later arguments are columns as a rule,
// so that a hole there is no mere value.
var takesColumns = words.Of("concat concat_ws struct named_struct array map greatest least hash xxhash64 stack cube rollup count")

func (p *parser) call() frame.Expr {
	name := p.name()
	x := &frame.Call{Name: strings.ToLower(name.Text), At: name.At}
	if p.startsQuery() && (x.Name == "exists" || x.Name == "any" || x.Name == "all" || x.Name == "some") {
		return p.subquery(x.Name == "exists")
	}
	if p.startsQuery() && p.ahead(1).key != "(" {
		x.Args = []frame.Expr{&frame.UDF{Args: []frame.Expr{p.subquery(false)}}}
		return x
	}
	p.expect("(")
	if special := p.specialCall(x.Name); special != nil {
		p.expect(")")
		return special
	}
	p.arguments(x)
	p.expect(")")
	if strings.Contains(x.Name, "explode") && !frame.IsFunction(x.Name) {
		return &frame.Unknown{Reason: "the columns that " + name.Text + " generates are not known", Args: x.Args, At: name.At}
	}
	declareResult(x)
	return p.callSuffixes(x)
}

func (p *parser) arguments(x *frame.Call) {
	if renamed := unitFirst[x.Name]; renamed != "" && p.ahead(1).key == "," && (timeUnits[p.key()] || shortUnits[p.key()]) &&
		(p.countArguments() == 3 || renamed == x.Name) {
		x.Name, x.Args = renamed, []frame.Expr{frame.Lit(p.raw(p.next()), schema.String)}
		p.next()
	}
	if next := p.ahead(1); next.key != ")" && next.key != "," && next.key != "." {
		x.Distinct = p.accept("distinct")
		p.acceptAny("all", "both", "leading", "trailing")
		p.accept("from")
	}
	for !p.sees(")") && !p.done() {
		arg := p.argument()
		if x.Name == "struct" {
			arg = p.bareAlias(arg)
		}
		if len(x.Args) > 0 && !takesColumns[x.Name] {
			arg = asValue(arg)
		}
		x.Args = append(x.Args, arg)
		if !p.acceptAny(",", "from", "for", "placing") {
			break
		}
	}
	p.nullsOption()
	if p.accept("order", "by") {
		x.Also = list(p, p.sortKey)
	}
	if p.accept("separator") {
		p.stringValue()
	}
}

// countArguments counts those of the call that the parser is in.
func (p *parser) countArguments() int {
	defer func(at int) { p.at = at }(p.at)
	return len(list(p, func() bool { p.skipItem(); return true }))
}

// argument parses an expression, a lambda, `name => value` or `x AS name`.
func (p *parser) argument() frame.Expr {
	if params := p.lambdaParams(); params != nil {
		return &frame.Lambda{Params: params, Body: p.expr()}
	}
	if p.ahead(1).key == "=>" {
		p.at += 2
	}
	if p.sees("table", "(") {
		return p.tableArgument()
	}
	x := p.expr()
	if p.accept("as") {
		return frame.As(x, p.nameText())
	}
	return x
}

// tableArgument parses TABLE(t), which hands whole rows to a function.
func (p *parser) tableArgument() frame.Expr {
	at := p.place(p.next())
	p.skipItem()
	return &frame.Unknown{Reason: "it hands a table to a function", At: at}
}

func (p *parser) lambdaParams() (params []string) {
	n := 0
	if p.sees("(") {
		for n = 1; isName(p.ahead(n)) && p.ahead(n+1).key == ","; {
			n += 2
		}
		if n++; p.ahead(n).key != ")" {
			return nil
		}
	}
	// In another database, doc -> 'key' takes a JSON value apart. Trino has lambdas, which go on with a name.
	if p.ahead(n+1).key != "->" || p.dialect.foreign && n == 0 && !isName(p.ahead(2)) {
		return nil
	}
	if n == 0 {
		params = []string{p.nameText()}
	} else {
		params = enclosed(p, p.nameText)
	}
	p.expect("->")
	return params
}

func (p *parser) nullsOption() { _ = p.accept("ignore", "nulls") || p.accept("respect", "nulls") }

// declareResult reads the schema that from_json and its kin are given.
func declareResult(x *frame.Call) {
	if len(x.Args) < 2 || x.Name != "from_json" && x.Name != "from_csv" && x.Name != "from_xml" {
		return
	}
	literal, ok := x.Args[1].(*frame.Literal)
	if !ok {
		return
	}
	if columns, err := ParseSchema(literal.Text); err == nil {
		x.Type = schema.StructOf(columns)
	} else if typ, err := ParseType(literal.Text); err == nil {
		x.Type = typ
	}
}

func (p *parser) callSuffixes(x *frame.Call) frame.Expr {
	if p.accept("within", "group", "(", "order", "by") {
		x.Also = append(x.Also, list(p, p.sortKey)...)
		p.expect(")")
	}
	if p.accept("filter", "(", "where") {
		x.Also = append(x.Also, p.expr())
		p.expect(")")
	}
	if p.nullsOption(); !p.accept("over") {
		if frame.IsAggregate(x.Name) {
			p.aggregates++
		}
		return x
	}
	window := &frame.Window{X: x}
	p.windowSpec(window)
	return window
}

// namedWindow is a window that takes its keys from the WINDOW clause.
type namedWindow struct {
	name   string
	window *frame.Window
}

var windowWords = words.Of("partition distribute cluster order sort rows range groups")

func (p *parser) windowSpec(window *frame.Window) {
	parenthesized := p.accept("(")
	if !parenthesized || isName(p.peek()) && !windowWords[p.key()] {
		p.namedWindows = append(p.namedWindows, namedWindow{strings.ToLower(p.nameText()), window})
	}
	if !parenthesized {
		return
	}
	if p.accept("partition", "by") || p.accept("distribute", "by") || p.accept("cluster", "by") {
		window.PartitionBy = list(p, p.expr)
	}
	if p.accept("order", "by") || p.accept("sort", "by") {
		window.OrderBy = list(p, p.sortKey)
	}
	if isRange := p.key() == "range"; p.acceptAny("rows", "range", "groups") {
		p.accept("between")
		_, err := strconv.Atoi(p.text.Value[p.peek().start:p.peek().end])
		window.Range = isRange && err == nil && p.text.Value[p.peek().start:p.peek().end] != "0"
		p.skipItem()
	}
	p.expect(")")
}
