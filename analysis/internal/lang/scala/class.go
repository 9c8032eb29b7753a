package scala

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) declaration(n *syntax.Node) *ir.Class {
	modifiers, name := n.Find("modifiers"), n.Field("name")
	class := &ir.Class{
		Pos:       l.at(name),
		Name:      l.word(name),
		Parents:   l.parents(n.Field("extend")),
		Abstract:  modifiers.Has("abstract") || n.Kind == "trait_definition",
		Singleton: n.Kind == "object_definition",
		Record:    n.Has("case") || n.Kind == "full_enum_case",
		Static:    n.Kind == "enum_definition" || n.Kind == "full_enum_case",
		Extension: modifiers.Has("implicit") && n.Kind == "class_definition",
	}
	for i, list := range n.Fields("class_parameters") {
		for _, param := range l.parameters(list) {
			// A call's later lists of arguments go to the implicit parameters.
			param.Implicit = param.Implicit || i > 0
			class.Params = append(class.Params, param)
		}
	}
	l.members(class, n.Field("body"))
	class.Main = class.Singleton && extends(class, "App")
	if extends(class, "Enumeration") {
		enumerate(class)
	}
	return class
}

func extends(class *ir.Class, name string) bool {
	return slices.ContainsFunc(class.Parents, func(p ir.Parent) bool { return ir.CalleeName(&ir.Call{Fn: p.Class}) == name })
}

// parents lists the last one first, since its members win.
func (l *lowerer) parents(clause *syntax.Node) []ir.Parent {
	var parents []ir.Parent
	for _, n := range clause.All() {
		switch {
		case n.Kind == "arguments" && len(parents) > 0:
			parents[0].Args = append(parents[0].Args, l.arguments(n)...)
		case n.Kind == "compound_type":
			parents = append(l.parents(n), parents...)
		case n.Kind != "template_body" && n.Kind != "refinement" && l.declaredType(n).Name != "":
			parents = slices.Insert(parents, 0, ir.Parent{Class: l.className(n)})
		}
	}
	return parents
}

func (l *lowerer) members(class *ir.Class, body *syntax.Node) {
	outer := l.class
	l.class = class.Name
	defer func() { l.class = outer }()
	for _, n := range body.All() {
		if n.Kind == "enum_case_definitions" {
			l.enumCases(class, n)
			continue
		}
		for _, node := range l.statements([]*syntax.Node{n}) {
			if method, ok := node.(*ir.Func); ok && method.Name != "" {
				class.Methods = append(class.Methods, method)
			} else if nested, ok := node.(*ir.Class); ok {
				class.Nested = append(class.Nested, nested)
			} else {
				class.Init = append(class.Init, node)
			}
		}
	}
}

func (l *lowerer) enumCases(enum *ir.Class, list *syntax.Node) {
	for _, n := range list.Children {
		switch name := n.Field("name"); n.Kind {
		case "simple_enum_case":
			enum.Constants = append(enum.Constants, ir.Constant{Pos: l.at(name), Name: l.word(name), Args: l.arguments(n.Field("extend").Field("arguments"))})
		case "full_enum_case":
			class := l.declaration(n)
			if class.Parents == nil {
				class.Parents = []ir.Parent{{Class: &ir.Name{Pos: class.Pos, Name: enum.Name}}}
			}
			enum.Nested = append(enum.Nested, class)
		}
	}
}

// enumerate writes out what scala.Enumeration finds by reflection: each
// `val A = Value` becomes a record with the fields of an enum's constant.
func enumerate(object *ir.Class) {
	at := object.Pos
	value := &ir.Class{Pos: at, Name: "Value", Record: true, Static: true, Params: []ir.Param{{Pos: at, Name: "id"}, {Pos: at, Name: ir.EnumName}}}
	value.Methods = []*ir.Func{{Pos: at, Name: "toString", Getter: true, Expression: true, Body: &ir.Name{Pos: at, Name: ir.EnumName}}}
	values := &ir.List{Pos: at}
	next := int64(0)
	for _, node := range object.Init {
		if assign, ok := node.(*ir.Assign); ok {
			if id, name, ok := enumValue(assign, next); ok {
				made := jvm.Call(assign.Pos, &ir.Name{Pos: at, Name: value.Name}, &ir.Int{Pos: at, Value: id}, name)
				assign.Value, made.New, next = made, true, id+1
				values.Items = append(values.Items, assign.Target)
			}
		}
	}
	if values.Items == nil {
		return
	}
	object.Nested = append(object.Nested, value)
	object.Methods = append(object.Methods, &ir.Func{Pos: at, Name: "values", Getter: true, Expression: true, Body: values},
		lookup(at, "withName", ir.EnumName, values), lookup(at, "apply", "id", values))
}

// enumValue reads Value, Value(id), Value(name) and Value(id, name).
func enumValue(assign *ir.Assign, next int64) (id int64, name ir.Node, ok bool) {
	variable, named := assign.Target.(*ir.Name)
	call, called := assign.Value.(*ir.Call)
	if !called {
		call = &ir.Call{Fn: assign.Value}
	}
	if !named || ir.CalleeName(call) != "Value" {
		return 0, nil, false
	}
	id, name = next, &ir.String{Pos: variable.Pos, Value: variable.Name}
	for _, arg := range call.Args {
		if number, ok := arg.Value.(*ir.Int); ok {
			id = number.Value
		} else {
			name = arg.Value
		}
	}
	return id, name, true
}

// lookup makes a method that finds the value whose field equals its argument.
func lookup(at ir.Pos, name, field string, values ir.Node) *ir.Func {
	key, each := &ir.Name{Pos: at, Name: "$key"}, &ir.Name{Pos: at, Name: "$each"}
	fits := &ir.Func{Pos: at, Params: []ir.Param{{Pos: at, Name: each.Name}}, Expression: true,
		Body: &ir.Op{Pos: at, Name: "==", Args: []ir.Node{&ir.Get{Pos: at, Of: each, Name: field}, key}}}
	return &ir.Func{Pos: at, Name: name, Params: []ir.Param{{Pos: at, Name: key.Name}}, Expression: true,
		Body: jvm.Method(at, jvm.Method(at, values, "find", fits), "get")}
}
