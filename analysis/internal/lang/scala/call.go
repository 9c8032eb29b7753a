package scala

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) call(n *syntax.Node) ir.Node {
	fn, list := n.Field("function"), n.Field("arguments")
	call := &ir.Call{Pos: l.at(n)}
	if fn.Is("generic_function") && l.text(fn.Field("function").Field("field")) != "asInstanceOf" {
		fn, call.Types = fn.Field("function"), ir.TypeArgsOf(l.types(fn.Field("type_arguments")))
	}
	if l.text(fn) == "breakable" || l.text(fn.Field("field")) == "breakable" {
		return l.breakable(n)
	}
	call.Fn, call.Args = l.operand(fn), l.arguments(list)
	if leave, ok := call.Fn.(*ir.Jump); ok {
		return leave
	}
	return desugar(call)
}

// breakable makes its block a function, from which a break returns.
func (l *lowerer) breakable(n *syntax.Node) ir.Node {
	l.breakables++
	defer func() { l.breakables-- }()
	body := &ir.Block{Pos: l.at(n)}
	for _, arg := range l.arguments(n.Field("arguments")) {
		body.Body = append(body.Body, arg.Value)
	}
	return jvm.Call(l.at(n), &ir.Func{Pos: l.at(n), Body: body})
}

func (l *lowerer) arguments(list *syntax.Node) []ir.Arg {
	if list == nil {
		return nil
	}
	if !list.Is("arguments") && !list.Is("tuple_expression") && !list.Is("parenthesized_expression") && !list.Is("unit") {
		return []ir.Arg{{Value: l.operand(list)}}
	}
	args := make([]ir.Arg, len(list.Children))
	for i, n := range list.Children {
		if n.Is("assignment_expression") && n.Field("left").Is("identifier") {
			args[i].Name, n = l.word(n.Field("left")), n.Field("right")
		}
		args[i].Value = l.lower(n)
	}
	return args
}

// forms are the calls of the standard library that act as syntax does: they
// delay an argument, or need to see into it. A form gives nil if it does not apply.
var forms = map[string]func(*ir.Call) ir.Node{
	"Try":             attempt,
	"getOrElse":       delayLast,
	"getOrElseUpdate": delayLast,
	"orElse":          delayLast,
	"collect":         collect,
	"collectFirst":    collect,
	"foreach":         foreach,
}

func desugar(call *ir.Call) ir.Node {
	if len(call.Args) == 0 {
		return call
	}
	if first, curried := call.Fn.(*ir.Call); curried && ir.CalleeName(first) == "fill" {
		delayLast(call)
	} else if curried && ir.CalleeName(first) == "fold" && len(first.Args) == 1 {
		delayLast(first)
	}
	if form := forms[ir.CalleeName(call)]; form != nil {
		if node := form(call); node != nil {
			return node
		}
	}
	return call
}

// attempt lowers Try(body), so that a failure in the body is seen to be caught.
func attempt(call *ir.Call) ir.Node {
	at := call.Pos
	failure := pair(at, &ir.String{Pos: at, Value: jvm.TagFailure}, &ir.Name{Pos: at, Name: caught})
	return &ir.Try{Pos: at, Body: option(at, call.Args[0].Value), Catches: []ir.Catch{{Name: caught, Body: failure}}}
}

// delayLast passes a by-name argument as a Getter, unless it can have no effect.
func delayLast(call *ir.Call) ir.Node {
	last := &call.Args[len(call.Args)-1]
	switch last.Value.(type) {
	case *ir.Call, *ir.Block, *ir.Jump, *ir.If, *ir.Match:
		last.Value = &ir.Func{Pos: last.Value.Where(), Body: last.Value, Expression: true, Getter: true}
	}
	return nil
}

// collect lowers collect { case … } to a flatMap whose cases give Options.
func collect(call *ir.Call) ir.Node {
	method, isMethod := call.Fn.(*ir.Get)
	fn, isFunc := call.Args[0].Value.(*ir.Func)
	if !isMethod || !isFunc || len(fn.Params) != 1 || fn.Params[0].Name != arguments {
		return nil
	}
	match := fn.Body.(*ir.Match)
	for i, arm := range match.Cases {
		match.Cases[i].Body = option(arm.Body.Where(), arm.Body)
	}
	match.Cases = append(match.Cases, ir.Case{Pattern: &ir.Pattern{Pos: fn.Pos}, Body: option(fn.Pos)})
	first := method.Name == "collectFirst"
	if method.Name = "flatMap"; first {
		return &ir.Get{Pos: method.Pos, Of: call, Name: "headOption"}
	}
	return call
}

// foreach becomes a loop if its function returns, since that leaves the
// enclosing method and not just the function.
func foreach(call *ir.Call) ir.Node {
	method, isMethod := call.Fn.(*ir.Get)
	fn, isFunc := call.Args[0].Value.(*ir.Func)
	if !isMethod || !isFunc || len(fn.Params) != 1 || !returns(fn.Body) {
		return nil
	}
	item := &ir.Pattern{Pos: fn.Pos, Bind: fn.Params[0].Name}
	if fn.Params[0].Rest {
		fn.Body.(*ir.Match).Subject = &ir.Name{Pos: fn.Pos, Name: arguments}
	}
	return loop(call.Pos, item, method.Of, fn.Body)
}

func returns(body ir.Node) (found bool) {
	ir.Walk(body, func(node ir.Node) bool {
		jump, isJump := node.(*ir.Jump)
		_, nested := node.(*ir.Func)
		found = found || isJump && jump.Kind == ir.Return
		return !found && !nested
	})
	return found
}

func (l *lowerer) instance(n *syntax.Node) ir.Node {
	made, body := n.Child(0), n.Find("template_body")
	call := &ir.Call{Pos: l.at(n), New: true, Types: ir.TypeArgsOf(l.declaredType(made).Args)}
	if body == nil && !made.Is("compound_type") {
		call.Fn, call.Args = l.className(made), l.arguments(n.Field("arguments"))
		return call
	}
	class := &ir.Class{Pos: l.at(made), Parents: l.parents(n)}
	l.members(class, body)
	call.Fn = class
	return call
}

// mixIn lowers `new A(b) with C { … }`, which the grammar takes for an infix call.
func (l *lowerer) mixIn(left ir.Node, trait *syntax.Node) ir.Node {
	call, ok := left.(*ir.Call)
	if !ok || !call.New {
		return &ir.Opaque{Pos: l.at(trait), Reason: jvm.SyntaxError, Parts: []ir.Node{left}}
	}
	class, ok := call.Fn.(*ir.Class)
	if !ok {
		class = &ir.Class{Pos: call.Fn.Where(), Parents: []ir.Parent{{Class: call.Fn, Args: call.Args}}}
		call.Fn, call.Args = class, nil
	}
	if trait.Is("call_expression") {
		l.members(class, trait.Field("arguments"))
		trait = trait.Field("function")
	}
	class.Parents = slices.Insert(class.Parents, 0, ir.Parent{Class: l.operand(trait)})
	return call
}
