package java

import (
	"maps"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func init() {
	maps.Copy(rules, map[string]rule{
		"import_declaration":              (*lowerer).importDeclaration,
		"package_declaration":             (*lowerer).null,
		"module_declaration":              (*lowerer).null,
		"assert_statement":                (*lowerer).null, // assertions are off unless the JVM is asked
		"block":                           (*lowerer).block,
		"constructor_body":                (*lowerer).block,
		"synchronized_statement":          (*lowerer).block,
		"expression_statement":            (*lowerer).parenthesized,
		"local_variable_declaration":      (*lowerer).locals,
		"explicit_constructor_invocation": (*lowerer).constructorCall,
		"if_statement":                    (*lowerer).conditional,
		"while_statement":                 (*lowerer).loop,
		"do_statement":                    (*lowerer).loop,
		"for_statement":                   (*lowerer).loop,
		"enhanced_for_statement":          (*lowerer).loop,
		"labeled_statement":               (*lowerer).labeled,
		"switch_expression":               (*lowerer).choice,
		"break_statement":                 (*lowerer).breakStatement,
		"continue_statement":              (*lowerer).continueStatement,
		"yield_statement":                 (*lowerer).yieldStatement,
		"return_statement":                jump(ir.Return),
		"throw_statement":                 jump(ir.Throw),
		"try_statement":                   (*lowerer).try,
		"try_with_resources_statement":    (*lowerer).try,
		"resource":                        (*lowerer).resource,
	})
}

func (l *lowerer) block(n *syntax.Node) ir.Node {
	return &ir.Block{Pos: l.at(n), Body: l.statements(n.Children), Scoped: true}
}

// statements lifts classes and imports out of text that does not parse, so
// that they are still declared.
func (l *lowerer) statements(nodes []*syntax.Node) []ir.Node {
	body := make([]ir.Node, 0, len(nodes))
	for _, n := range nodes {
		node := l.lower(n)
		if opaque, ok := node.(*ir.Opaque); ok && n.Kind == syntax.Error {
			body, opaque.Parts = append(body, opaque.Parts...), nil
		}
		if _, empty := node.(*ir.Null); !empty {
			body = append(body, node)
		}
	}
	return body
}

func (l *lowerer) locals(n *syntax.Node) ir.Node {
	variables := l.variables(n)
	if len(variables) == 1 {
		return variables[0]
	}
	block := &ir.Block{Pos: l.at(n)}
	for _, variable := range variables {
		block.Body = append(block.Body, variable)
	}
	return block
}

// variables lowers the declarators of a local or a field declaration.
func (l *lowerer) variables(n *syntax.Node) []*ir.Assign {
	var variables []*ir.Assign
	for _, declarator := range n.Fields("declarator") {
		variables = append(variables, l.variable(declarator, n.Field("type")))
	}
	if n.HasError && len(variables) > 0 && n.Find(syntax.Error) != nil {
		last := variables[len(variables)-1]
		last.Value = &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError, Parts: []ir.Node{l.salvage(n.Find(syntax.Error))}}
	}
	return variables
}

func (l *lowerer) variable(declarator, declared *syntax.Node) *ir.Assign {
	return &ir.Assign{
		Pos:     l.at(declarator),
		Target:  l.name(declarator.Field("name")),
		Value:   l.optional(declarator.Field("value")),
		Type:    arrayOf(l.declaredType(declared), l.text(declarator.Field("dimensions"))),
		Declare: true,
	}
}

func (l *lowerer) constructorCall(n *syntax.Node) ir.Node {
	receiver := n.Field("constructor")
	return &ir.Call{Pos: l.at(n), Fn: &ir.Get{Pos: l.at(receiver), Of: l.lower(receiver), Name: jvm.Constructor}, Args: l.arguments(n)}
}

func jump(kind ir.JumpKind) rule {
	return func(l *lowerer, n *syntax.Node) ir.Node {
		return &ir.Jump{Pos: l.at(n), Kind: kind, Value: l.optional(n.Child(0))}
	}
}

func (l *lowerer) loop(n *syntax.Node) ir.Node { return l.labeledLoop(n, "") }

func (l *lowerer) labeledLoop(n *syntax.Node, label string) ir.Node {
	return l.within(&exit{label: label, kind: loopExit}, l.at(n), func() ir.Node {
		at, body := l.at(n), l.lower(n.Field("body"))
		switch n.Kind {
		case "do_statement":
			return jvm.DoWhile(at, body, l.lower(n.Field("condition")))
		case "enhanced_for_statement":
			each := &ir.For{Pos: at, Target: l.name(n.Field("name")), In: l.lower(n.Field("value")), Body: body}
			return &ir.Block{Pos: at, Scoped: true, Body: []ir.Node{each}}
		}
		loop := &ir.While{Pos: at, Cond: &ir.Bool{Pos: at, Value: true}, Body: body}
		if condition := n.Field("condition"); condition != nil {
			loop.Cond = l.lower(condition)
		}
		if updates := n.Fields("update"); updates != nil {
			loop.Next = &ir.Block{Pos: at, Body: l.each(updates)}
		}
		return &ir.Block{Pos: at, Scoped: true, Body: append(l.each(n.Fields("init")), loop)}
	})
}

func (l *lowerer) labeled(n *syntax.Node) ir.Node {
	label, body := l.text(n.Child(0)), n.Child(1)
	if body.Is("while_statement") || body.Is("do_statement") || body.Is("for_statement") || body.Is("enhanced_for_statement") {
		return l.labeledLoop(body, label)
	}
	return l.within(&exit{label: label, kind: blockExit}, l.at(n), func() ir.Node {
		return breakable(l.at(n), l.optional(body))
	})
}

func (l *lowerer) try(n *syntax.Node) ir.Node {
	body := append(l.each(n.Field("resources").All()), l.lower(n.Field("body")))
	try := &ir.Try{
		Pos:     l.at(n),
		Body:    &ir.Block{Pos: l.at(n), Scoped: true, Body: body},
		Finally: l.optional(n.Find("finally_clause").Child(0)),
	}
	for _, clause := range n.Children {
		if clause.Kind != "catch_clause" {
			continue
		}
		parameter := clause.Find("catch_formal_parameter")
		catch := ir.Catch{Name: l.text(parameter.Field("name")), Body: l.lower(clause.Field("body"))}
		for _, caught := range l.types(parameter.Find("catch_type")) {
			catch.Types = append(catch.Types, jvm.SimpleName(caught.Name))
		}
		try.Catches = append(try.Catches, catch)
	}
	return try
}

func (l *lowerer) resource(n *syntax.Node) ir.Node {
	if n.Field("name") == nil {
		return l.lower(n.Child(0))
	}
	return l.variable(n, n.Field("type"))
}
