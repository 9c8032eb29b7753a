package python

import (
	"cmp"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

// yielded is the list that a generator fills and returns: it runs at once, to its end.
const yielded = "$yielded"

// decorated splits a definition from its decorators' expressions.
func decorated(n *syntax.Node) (definition *syntax.Node, decorators []*syntax.Node) {
	if !n.Is("decorated_definition") {
		return n, nil
	}
	for _, child := range n.Children {
		if child.Is("decorator") {
			decorators = append(decorators, child.Child(0))
		}
	}
	return n.Field("definition"), decorators
}

func (l *lowerer) definition(n *syntax.Node) ir.Node {
	definition, decorators := decorated(n)
	if definition.Is("class_definition") {
		return l.class(definition, decorators)
	}
	fn := l.function(definition)
	fn.Decorators = l.exprs(decorators)
	return fn
}

func (l *lowerer) function(n *syntax.Node) *ir.Func {
	name, body := n.Field("name"), n.Field("body")
	fn := &ir.Func{Pos: l.pos(name), Name: l.text(name), Result: l.annotation(n.Field("return_type"))}
	outer := l.scope
	l.scope = &scope{generator: contains(body, "yield")}
	out := block(l.pos(body))
	fn.Params, out.Body = l.parameters(n.Field("parameters"))
	out.Body = append(out.Body, l.statements(body)...)
	fn.Body = out
	if l.scope.generator {
		items := &ir.Name{Pos: fn.Pos, Name: yielded}
		fn.Body = block(out.Pos, declare(items, &ir.List{Pos: fn.Pos}), out, &ir.Jump{Pos: fn.Pos, Kind: ir.Return, Value: items})
	}
	l.scope = outer
	return fn
}

// lambda evaluates defaults where it is made, for the sake of `lambda c=c: …` in a loop.
func (l *lowerer) lambda(n *syntax.Node) ir.Node {
	fn := &ir.Func{Pos: l.pos(n), Expression: true}
	outer := l.scope
	l.scope = &scope{}
	var prologue []ir.Node
	fn.Params, prologue = l.parameters(n.Field("parameters"))
	fn.Body = l.several(n, append(prologue, l.expr(n.Field("body"))))
	l.scope = outer
	made := &ir.Block{Pos: fn.Pos, Scoped: true}
	for i, param := range fn.Params {
		if param.Default != nil {
			kept := l.temp(param.Pos)
			made.Body, fn.Params[i].Default = append(made.Body, declare(kept, param.Default)), kept
		}
	}
	if len(made.Body) == 0 {
		return fn
	}
	made.Body = append(made.Body, fn)
	return made
}

// parameters also returns the statements that unpack Python 2's tuple parameters.
func (l *lowerer) parameters(n *syntax.Node) (params []ir.Param, prologue []ir.Node) {
	for _, p := range n.All() {
		if strings.HasSuffix(p.Kind, "_separator") {
			continue
		}
		name := p
		if strings.HasSuffix(p.Kind, "_parameter") {
			name = p.Child(0)
		}
		param := ir.Param{Pos: l.pos(name), Name: strings.TrimLeft(l.text(name), "* "), Type: l.annotation(p.Field("type"))}
		param.Rest, param.Keywords = name.Is("list_splat_pattern"), name.Is("dictionary_splat_pattern")
		if value := p.Field("value"); value != nil {
			param.Default = l.expr(value)
		}
		if name.Is("tuple_pattern") {
			whole := l.temp(param.Pos)
			param.Name, prologue = whole.Name, append(prologue, l.assign(param.Pos, name, whole))
		}
		params = append(params, param)
	}
	return params, prologue
}

func (l *lowerer) yield(n *syntax.Node) ir.Node {
	at := l.pos(n)
	if !l.scope.generator {
		return &ir.Opaque{Pos: at, Reason: "a yield outside a def", Parts: l.exprs(n.Children)}
	}
	method, value := "append", ir.Node(&ir.Null{Pos: at})
	if n.Has("from") {
		method = "extend"
	}
	if n.Child(0) != nil {
		value = l.expr(n.Child(0))
	}
	return call(at, &ir.Get{Pos: at, Of: &ir.Name{Pos: at, Name: yielded}, Name: method}, value)
}

// annotation qualifies a library's class, to tell the DataFrame of pandas from Spark's.
func (l *lowerer) annotation(n *syntax.Node) ir.Type {
	switch {
	case n == nil:
		return ir.Type{}
	case n.Is("type"):
		return l.annotation(n.Child(0))
	case n.Is("generic_type"), n.Is("subscript"):
		out := ir.Type{Name: l.text(n.Child(0))}
		for _, arg := range append(n.Fields("subscript"), n.Find("type_parameter").All()...) {
			out.Args = append(out.Args, l.annotation(arg))
		}
		if strings.TrimPrefix(out.Name, "typing.") == "Optional" && len(out.Args) == 1 {
			return out.Args[0]
		}
		return out
	case (n.Is("binary_operator") || n.Is("union_type")) && l.text(n.Child(1)) == "None":
		return l.annotation(n.Child(0))
	}
	name := strings.Trim(l.text(n), `"'`)
	return ir.Type{Name: cmp.Or(l.libraryNames[name], name)}
}
