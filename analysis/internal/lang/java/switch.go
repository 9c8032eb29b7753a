package java

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

// choice lowers a switch, be it a statement or an expression.
func (l *lowerer) choice(n *syntax.Node) ir.Node {
	at, e := l.at(n), &exit{kind: switchExit}
	if hasYield(n.Field("body")) {
		e.kind = valueExit
	}
	subject := l.lower(n.Field("condition"))
	statement := l.within(e, at, func() ir.Node {
		cases, fallsThrough := l.cases(n.Field("body"), e.kind == valueExit)
		if fallsThrough {
			return cascade(at, subject, cases)
		}
		return &ir.Match{Pos: at, Subject: subject, Cases: defaultLast(cases), Breakable: true}
	})
	if e.kind != valueExit {
		return statement
	}
	return &ir.Block{Pos: at, Scoped: true, Body: []ir.Node{jvm.Declare(at, yielded, nil), statement, &ir.Name{Pos: at, Name: yielded}}}
}

func hasYield(n *syntax.Node) bool {
	return n.Is("yield_statement") || slices.ContainsFunc(n.All(), func(child *syntax.Node) bool {
		// A switch that is a statement has no yields of its own.
		return hasYield(child) && (child.Kind != "switch_expression" || n.Kind == "block" || n.Kind == "switch_block_statement_group")
	})
}

// cases lowers the arms in the order written. Labels that share a body become one.
func (l *lowerer) cases(body *syntax.Node, yields bool) (cases []ir.Case, fallsThrough bool) {
	var patterns []*ir.Pattern
	var guard ir.Node
	for i, arm := range body.All() {
		statements := arm.Children
		for len(statements) > 0 && statements[0].Kind == "switch_label" {
			patterns = append(patterns, l.labels(statements[0])...)
			guard = l.optional(statements[0].Find("guard").Child(0))
			statements = statements[1:]
		}
		last, arrow := i == len(body.Children)-1, arm.Kind == "switch_rule"
		if len(statements) == 0 && !last {
			continue
		}
		var action ir.Node = &ir.Block{Pos: l.at(arm), Body: l.statements(statements)}
		if yields && arrow && arm.Child(-1).Is("expression_statement") {
			action = jvm.Store(l.at(arm), yielded, action)
		}
		fallsThrough = fallsThrough || !arrow && !last && completes(arm)
		cases = append(cases, ir.Case{Pattern: anyOf(l.at(arm), patterns), Guard: guard, Body: action})
		patterns = nil
	}
	return cases, fallsThrough
}

// completes reports whether control may reach the end of a statement.
func completes(n *syntax.Node) bool {
	if n.Is("block") || n.Is("switch_block_statement_group") {
		return completes(n.Child(-1))
	}
	return !slices.ContainsFunc([]string{"break_statement", "continue_statement", "return_statement", "throw_statement", "yield_statement"}, n.Is)
}

func anyOf(at ir.Pos, patterns []*ir.Pattern) *ir.Pattern {
	if i := slices.IndexFunc(patterns, isDefault); i >= 0 {
		return patterns[i]
	} else if len(patterns) == 1 {
		return patterns[0]
	}
	return &ir.Pattern{Pos: at, AnyOf: patterns}
}

func isDefault(p *ir.Pattern) bool { return p.Equal == nil && p.Type.Name == "" && p.AnyOf == nil }

func defaultLast(cases []ir.Case) []ir.Case {
	if i := slices.IndexFunc(cases, func(c ir.Case) bool { return isDefault(c.Pattern) }); i >= 0 {
		return slices.Concat(cases[:i], cases[i+1:], cases[i:i+1])
	}
	return cases
}

// cascade lowers arms that fall through: it finds the number of the first arm
// to run, and then runs each from there on.
func cascade(at ir.Pos, subject ir.Node, cases []ir.Case) ir.Node {
	first := &ir.Name{Pos: at, Name: "$arm"}
	arms := &ir.Block{Pos: at}
	for i, arm := range cases {
		number := &ir.Int{Pos: at, Value: int64(i)}
		reached := &ir.Op{Pos: arm.Pattern.Pos, Name: "<=", Args: []ir.Node{first, number}}
		arms.Body = append(arms.Body, &ir.If{Pos: at, Cond: reached, Then: arm.Body})
		cases[i].Body = number
	}
	none := ir.Case{Pattern: &ir.Pattern{Pos: at}, Body: &ir.Int{Pos: at, Value: int64(len(cases))}}
	return &ir.Block{Pos: at, Scoped: true, Body: []ir.Node{
		jvm.Declare(at, first.Name, &ir.Match{Pos: at, Subject: subject, Cases: append(defaultLast(cases), none)}),
		breakable(at, arms),
	}}
}

func (l *lowerer) labels(label *syntax.Node) []*ir.Pattern {
	var patterns []*ir.Pattern
	if label.Has("default") {
		patterns = append(patterns, &ir.Pattern{Pos: l.at(label)})
	}
	for _, child := range label.Children {
		switch {
		case child.Kind == "pattern":
			patterns = append(patterns, l.pattern(child.Child(0)))
		case l.text(child) == "default":
			patterns = append(patterns, &ir.Pattern{Pos: l.at(child)})
		case child.Kind != "guard":
			patterns = append(patterns, &ir.Pattern{Pos: l.at(child), Equal: l.lower(child)})
		}
	}
	return patterns
}

func (l *lowerer) pattern(n *syntax.Node) *ir.Pattern {
	pattern := &ir.Pattern{Pos: l.at(n)}
	if n.Child(1) == nil {
		return pattern
	}
	pattern.Type = l.declaredType(n.Child(0))
	if pattern.Unpack = n.Kind == "record_pattern"; !pattern.Unpack {
		pattern.Bind = l.text(n.Child(1))
	}
	for _, part := range n.Find("record_pattern_body").All() {
		pattern.Parts = append(pattern.Parts, l.pattern(part))
	}
	return pattern
}
