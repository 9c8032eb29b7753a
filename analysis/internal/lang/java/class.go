package java

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

var classKinds = []string{"class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration"}

func init() {
	for _, kind := range classKinds {
		rules[kind] = func(l *lowerer, n *syntax.Node) ir.Node { return l.declaration(n) }
	}
	// A compact source file has its methods at the top level.
	rules["method_declaration"] = func(l *lowerer, n *syntax.Node) ir.Node { return l.method(n) }
}

func (l *lowerer) declaration(n *syntax.Node) *ir.Class {
	modifiers, name := n.Find("modifiers"), n.Field("name")
	class := &ir.Class{
		Pos:      l.at(name),
		Name:     l.text(name),
		Params:   l.parameters(n.Field("parameters")),
		Abstract: modifiers.Has("abstract") || n.Kind == "interface_declaration",
		Record:   n.Kind == "record_declaration",
		Static:   modifiers.Has("static") || n.Kind != "class_declaration",
	}
	for _, parent := range slices.Concat(n.Field("superclass").All(), n.Field("interfaces").Child(0).All(), n.Find("extends_interfaces").Child(0).All()) {
		class.Parents = append(class.Parents, ir.Parent{Class: l.className(parent)})
	}
	l.members(class, n.Field("body"))
	l.generate(class, n)
	l.startEmpty(class)
	if n.Field("superclass") != nil {
		chainConstructors(class)
	}
	return class
}

func (l *lowerer) members(class *ir.Class, body *syntax.Node) {
	outer, exits := l.class, l.exits
	l.class, l.exits = class.Name, nil
	defer func() { l.class, l.exits = outer, exits }()
	for _, n := range body.All() {
		switch n.Kind {
		case "field_declaration", "constant_declaration":
			l.fields(class, n)
		case "method_declaration", "constructor_declaration":
			class.Methods = append(class.Methods, l.method(n))
		case "static_initializer":
			class.Statics = append(class.Statics, l.lower(n.Child(0)))
		case "block":
			class.Init = append(class.Init, l.lower(n))
		case "compact_constructor_declaration":
			class.Init = append(class.Init, l.lower(n.Field("body")))
		case "enum_constant":
			class.Constants = append(class.Constants, l.constant(class, n))
		case "enum_body_declarations", syntax.Error:
			l.members(class, n)
		default:
			if slices.Contains(classKinds, n.Kind) {
				nested := l.declaration(n)
				nested.Static = nested.Static || body.Kind == "interface_body"
				class.Nested = append(class.Nested, nested)
			}
		}
	}
}

func isStatic(field *syntax.Node) bool {
	return field.Kind == "constant_declaration" || field.Find("modifiers").Has("static")
}

func (l *lowerer) fields(class *ir.Class, n *syntax.Node) {
	for _, field := range l.variables(n) {
		if value := l.injected(n); value != nil {
			field.Value = value
		}
		l.fillOption(field, n)
		if isStatic(n) {
			class.Statics = append(class.Statics, field)
		} else {
			class.Init = append(class.Init, field)
		}
	}
}

func (l *lowerer) constant(enum *ir.Class, n *syntax.Node) ir.Constant {
	name := n.Field("name")
	constant := ir.Constant{Pos: l.at(name), Name: l.text(name), Args: l.arguments(n)}
	if body := n.Field("body"); body != nil {
		constant.Body = &ir.Class{Pos: constant.Pos, Parents: []ir.Parent{{Class: &ir.Name{Pos: constant.Pos, Name: enum.Name}}}}
		l.members(constant.Body, body)
	}
	return constant
}

func (l *lowerer) method(n *syntax.Node) *ir.Func {
	name := n.Field("name")
	method := &ir.Func{
		Pos:         l.at(name),
		Name:        l.text(name),
		Params:      l.parameters(n.Field("parameters")),
		Result:      l.declaredType(n.Field("type")),
		Body:        l.functionBody(n.Field("body")),
		Static:      n.Find("modifiers").Has("static"),
		Constructor: n.Kind == "constructor_declaration",
		Override:    l.annotation(n, "Override") != nil,
	}
	if method.Constructor {
		method.Name = jvm.Constructor
	}
	method.Main = method.Name == "main" && method.Result.Name == "void" && method.Body != nil &&
		(len(method.Params) == 0 || len(method.Params) == 1 && (method.Params[0].Rest || method.Params[0].Type.Name == "Array"))
	return method
}

func (l *lowerer) parameters(list *syntax.Node) []ir.Param {
	if list.Is("identifier") {
		return []ir.Param{{Pos: l.at(list), Name: l.text(list)}}
	}
	var params []ir.Param
	for _, n := range list.All() {
		switch n.Kind {
		case "identifier":
			params = append(params, ir.Param{Pos: l.at(n), Name: l.text(n)})
		case "formal_parameter":
			name, declared := n.Field("name"), arrayOf(l.declaredType(n.Field("type")), l.text(n.Field("dimensions")))
			params = append(params, ir.Param{Pos: l.at(name), Name: l.text(name), Type: declared, Default: l.injected(n)})
		case "spread_parameter":
			name := n.Child(-1).Field("name")
			params = append(params, ir.Param{Pos: l.at(name), Name: l.text(name), Type: l.declaredType(n.Child(-2)), Rest: true})
		}
	}
	return params
}
