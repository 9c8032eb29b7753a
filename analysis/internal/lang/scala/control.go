package scala

import (
	"maps"
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func init() {
	maps.Copy(rules, map[string]rule{
		"block":               (*lowerer).block,
		"indented_block":      (*lowerer).block,
		"if_expression":       (*lowerer).conditional,
		"match_expression":    (*lowerer).match,
		"try_expression":      (*lowerer).try,
		"while_expression":    (*lowerer).while,
		"do_while_expression": (*lowerer).doWhile,
		"for_expression":      (*lowerer).comprehension,
		"return_expression":   jump(ir.Return),
		"throw_expression":    jump(ir.Throw),
	})
}

func (l *lowerer) block(n *syntax.Node) ir.Node { return l.sequence(l.at(n), n.Children) }

// sequence lowers statements to one node. A lone expression needs no block.
func (l *lowerer) sequence(at ir.Pos, nodes []*syntax.Node) ir.Node {
	if len(nodes) > 1 && nodes[0].Is("integer_literal") {
		nodes = nodes[1:] // see padLambda
	}
	body := l.statements(nodes)
	if len(body) == 1 && definitions[nodes[0].Kind] == nil && !nodes[0].HasError {
		return body[0]
	}
	return &ir.Block{Pos: at, Body: body, Scoped: true}
}

func (l *lowerer) statements(nodes []*syntax.Node) []ir.Node {
	body := make([]ir.Node, 0, len(nodes))
	for i, n := range nodes {
		switch define := definitions[n.Kind]; {
		case define != nil:
			body = append(body, define(l, n)...)
		case n.Kind == "lambda_expression":
			return append(body, l.lambda(n, nodes[i+1:]))
		case n.Kind == syntax.Error:
			// What is declared in text that does not parse must stay visible.
			opaque := l.salvage(n).(*ir.Opaque)
			body, opaque.Parts = append(append(body, opaque.Parts...), opaque), nil
		default:
			body = append(body, l.lower(n))
		}
	}
	return body
}

func (l *lowerer) conditional(n *syntax.Node) ir.Node {
	return &ir.If{Pos: l.at(n), Cond: l.lower(n.Field("condition")), Then: l.lower(n.Field("consequence")), Else: l.optional(n.Field("alternative"))}
}

func (l *lowerer) match(n *syntax.Node) ir.Node {
	return &ir.Match{Pos: l.at(n), Subject: l.operand(n.Field("value")), Cases: l.cases(n.Field("body"))}
}

func (l *lowerer) cases(block *syntax.Node) []ir.Case {
	var cases []ir.Case
	for _, n := range block.All() {
		if n.Child(0) == nil || n.Kind == syntax.Error {
			cases = append(cases, ir.Case{Pattern: &ir.Pattern{Pos: l.at(n)}, Guard: l.operand(nil), Body: l.salvage(n)})
			continue
		}
		arm, body := ir.Case{Pattern: l.pattern(n.Child(0))}, n.Children[1:]
		if guard := n.Child(1); guard.Is("guard") {
			arm.Guard, body = l.lower(guard.Child(0)), body[1:]
		}
		arm.Body = l.sequence(l.at(n), body)
		cases = append(cases, arm)
	}
	return cases
}

// caught is the name of an exception that the program gives none.
const caught = "$caught"

func (l *lowerer) try(n *syntax.Node) ir.Node {
	try := &ir.Try{Pos: l.at(n), Body: l.lower(n.Field("body")), Finally: l.optional(n.Find("finally_clause").Child(0))}
	clause := n.Find("catch_clause")
	handler := clause.Child(0)
	switch {
	case clause == nil:
		return try
	case clause.Has("case"):
		handler = &syntax.Node{Children: []*syntax.Node{clause}}
	case !handler.Is("case_block") && !handler.Is("indented_cases"):
		try.Catches = []ir.Catch{{Name: caught, Body: jvm.Call(l.at(clause), l.lower(handler), &ir.Name{Pos: l.at(clause), Name: caught})}}
		return try
	}
	for _, arm := range l.cases(handler) {
		try.Catches = append(try.Catches, catch(arm))
	}
	return try
}

func catch(arm ir.Case) ir.Catch {
	handler := ir.Catch{Name: arm.Pattern.Bind, Body: arm.Body}
	for _, p := range append([]*ir.Pattern{arm.Pattern}, arm.Pattern.AnyOf...) {
		if name := jvm.SimpleName(p.Type.Name); name == "NonFatal" && len(p.Parts) == 1 {
			handler.Name = p.Parts[0].Bind
		} else if name != "" {
			handler.Types = append(handler.Types, name)
		}
	}
	return handler
}

func (l *lowerer) while(n *syntax.Node) ir.Node {
	return &ir.While{Pos: l.at(n), Cond: l.lower(n.Field("condition")), Body: l.lower(n.Field("body"))}
}

func (l *lowerer) doWhile(n *syntax.Node) ir.Node {
	return jvm.DoWhile(l.at(n), l.lower(n.Field("body")), l.lower(n.Field("condition")))
}

func jump(kind ir.JumpKind) rule {
	return func(l *lowerer, n *syntax.Node) ir.Node {
		return &ir.Jump{Pos: l.at(n), Kind: kind, Value: l.optional(n.Child(0))}
	}
}

// comprehension lowers a `for` from the inside out: to loops, or with yield to
// flatMap calls, so that an Option gives an Option and a map a map.
func (l *lowerer) comprehension(n *syntax.Node) ir.Node {
	at, yields, body := l.at(n), n.Has("yield"), l.lower(n.Field("body"))
	if yields {
		body = option(at, body)
	}
	for _, enumerator := range slices.Backward(n.Find("enumerators").All()) {
		parts := enumerator.Children
		for ; len(parts) > 0 && parts[len(parts)-1].Is("guard"); parts = parts[:len(parts)-1] {
			body = &ir.If{Pos: at, Cond: l.lower(parts[len(parts)-1].Child(0)), Then: body, Else: option(at)}
		}
		if len(parts) < 2 {
			continue
		}
		pattern, value := l.pattern(parts[0]), l.lower(parts[1])
		switch {
		case !enumerator.Has("<-"):
			body = &ir.Block{Pos: at, Scoped: true, Body: []ir.Node{&ir.Assign{Pos: at, Target: pattern, Value: value, Declare: true}, body}}
		case yields:
			cases := []ir.Case{{Pattern: pattern, Body: body}}
			if pattern.Type.Name != "" && pattern.Type.Name != "Tuple" {
				cases = append(cases, ir.Case{Pattern: &ir.Pattern{Pos: at}, Body: option(at)})
			}
			body = jvm.Method(at, value, "flatMap", matcher(at, cases))
		default:
			body = loop(at, pattern, value, body)
		}
	}
	return body
}

func loop(at ir.Pos, item *ir.Pattern, in, body ir.Node) ir.Node {
	entries := &ir.Op{Pos: in.Where(), Name: jvm.OpEntries, Args: []ir.Node{in}}
	return &ir.Block{Pos: at, Scoped: true, Body: []ir.Node{&ir.For{Pos: at, Target: item, In: entries, Body: body}}}
}
