package python

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) ifStatement(n *syntax.Node) ir.Node {
	arm := func(n *syntax.Node) *ir.If {
		return &ir.If{Pos: l.pos(n), Cond: l.expr(n.Field("condition")), Then: l.suite(n.Field("consequence"))}
	}
	first := arm(n)
	last := first
	for i, clause := range n.Fields("alternative") {
		if clause.Is("else_clause") {
			last.Else = l.suite(clause.Field("body"))
			break
		}
		if i == ir.MaxDepth {
			last.Else = &ir.Opaque{Pos: l.pos(clause), Reason: "too many elif clauses"}
			break
		}
		next := arm(clause)
		last.Else, last = next, next
	}
	return first
}

func (l *lowerer) forStatement(n *syntax.Node) ir.Node {
	return l.loop(n, func(body ir.Node) ir.Node {
		return &ir.For{Pos: l.pos(n), Target: l.loopTarget(n.Field("left")), In: l.expr(n.Field("right")), Body: body}
	})
}

func (l *lowerer) loopTarget(n *syntax.Node) ir.Node {
	pattern := l.targetPattern(n)
	if pattern.Bind != "" {
		return &ir.Name{Pos: pattern.Pos, Name: pattern.Bind}
	}
	return pattern
}

func (l *lowerer) whileStatement(n *syntax.Node) ir.Node {
	return l.loop(n, func(body ir.Node) ir.Node {
		return &ir.While{Pos: l.pos(n), Cond: l.expr(n.Field("condition")), Body: body}
	})
}

// loop adds a loop's else, which runs unless a break has set a flag.
func (l *lowerer) loop(n *syntax.Node, build func(body ir.Node) ir.Node) ir.Node {
	at, otherwise, outer := l.pos(n), n.Field("alternative"), l.scope.broke
	broke := &ir.Name{Pos: at}
	if otherwise != nil {
		broke = l.temp(at)
	}
	l.scope.broke = broke.Name
	loop := build(l.suite(n.Field("body")))
	l.scope.broke = outer
	if otherwise == nil {
		return loop
	}
	return block(at, declare(broke, &ir.Bool{Pos: at}), loop, &ir.If{Pos: at, Cond: op(at, "!", broke), Then: l.suite(otherwise.Field("body"))})
}

func (l *lowerer) breakStatement(n *syntax.Node) ir.Node {
	at := l.pos(n)
	jump := &ir.Jump{Pos: at, Kind: ir.Break}
	if l.scope.broke == "" {
		return jump
	}
	return block(at, declare(&ir.Name{Pos: at, Name: l.scope.broke}, &ir.Bool{Pos: at, Value: true}), jump)
}

// try keeps an else outside the Try, since the handlers don't cover it.
func (l *lowerer) try(n *syntax.Node) ir.Node {
	at, body := l.pos(n), l.suite(n.Field("body"))
	try := &ir.Try{Pos: at, Body: body}
	for _, clause := range n.Children {
		if clause.Is("except_clause") || clause.Is("except_group_clause") {
			try.Catches = append(try.Catches, l.except(clause))
		}
	}
	if otherwise := n.Find("else_clause"); otherwise != nil {
		done := l.temp(at)
		body.Body = append(body.Body, declare(done, &ir.Bool{Pos: at, Value: true}))
		try = &ir.Try{Pos: at, Body: block(at, declare(done, &ir.Bool{Pos: at}), try, &ir.If{Pos: at, Cond: done, Then: l.suite(otherwise.Field("body"))})}
	}
	if finally := n.Find("finally_clause"); finally != nil {
		try.Finally = l.suite(finally.Find("block"))
	}
	return try
}

func (l *lowerer) except(n *syntax.Node) ir.Catch {
	var types, name *syntax.Node
	if len(n.Children) > 1 {
		types = n.Child(0)
	}
	if len(n.Children) > 2 { // Python 2: except ValueError, e
		name = n.Child(1)
	}
	if types.Is("as_pattern") {
		types, name = types.Child(0), types.Field("alias")
	}
	catch := ir.Catch{Types: l.exceptionNames(types), Name: cmp.Or(l.text(name), l.temp(l.pos(n)).Name)}
	if slices.Contains(catch.Types, "Exception") || slices.Contains(catch.Types, "BaseException") {
		catch.Types = nil
	}
	outer := l.scope.caught
	l.scope.caught = catch.Name
	catch.Body = l.suite(n.Find("block"))
	l.scope.caught = outer
	return catch
}

func (l *lowerer) exceptionNames(n *syntax.Node) []string {
	if n.Is("identifier") || n.Is("attribute") {
		return []string{l.lastName(n)}
	}
	var names []string
	for _, child := range n.All() {
		names = append(names, l.exceptionNames(child)...)
	}
	return names
}

func (l *lowerer) with(n *syntax.Node) ir.Node {
	out := block(l.pos(n))
	for _, item := range n.Find("with_clause").All() {
		at, value := l.pos(item), item.Field("value")
		if value.Is("parenthesized_expression") {
			value = value.Child(0)
		}
		if value.Is("as_pattern") {
			out.Body = append(out.Body, l.assign(at, value.Field("alias"), op(at, OpEnter, l.expr(value.Child(0)))))
		} else {
			out.Body = append(out.Body, op(at, OpEnter, l.expr(value)))
		}
	}
	out.Body = append(out.Body, l.statements(n.Field("body"))...)
	return out
}
