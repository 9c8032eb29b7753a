package scala

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
	"faultline/analysis/internal/lazy"
)

// definitions lower the statements that are no expressions. It is filled by
// init, since they refer back to it.
var definitions map[string]func(*lowerer, *syntax.Node) []ir.Node

func init() {
	class := func(l *lowerer, n *syntax.Node) []ir.Node { return []ir.Node{l.declaration(n)} }
	definitions = map[string]func(*lowerer, *syntax.Node) []ir.Node{
		"package_clause":       (*lowerer).packageClause,
		"package_object":       (*lowerer).packageObject,
		"import_declaration":   (*lowerer).imports,
		"export_declaration":   (*lowerer).imports,
		"class_definition":     class,
		"object_definition":    class,
		"trait_definition":     class,
		"enum_definition":      class,
		"val_definition":       (*lowerer).variables,
		"var_definition":       (*lowerer).variables,
		"val_declaration":      (*lowerer).abstractValues,
		"var_declaration":      (*lowerer).abstractValues,
		"function_definition":  (*lowerer).def,
		"function_declaration": (*lowerer).def,
		"extension_definition": (*lowerer).extension,
		"given_definition":     (*lowerer).given,
		"type_definition":      (*lowerer).typeAlias,
		"self_type":            (*lowerer).selfAlias,
	}
}

func (l *lowerer) packageClause(n *syntax.Node) []ir.Node {
	body := n.Field("body")
	if body != nil && l.pkg != "" {
		return l.statements(body.Children)
	}
	return append(l.enter(n, l.dotted(n.Field("name"))), l.statements(body.All())...)
}

// enter goes into a package. The members of the one around it stay visible.
func (l *lowerer) enter(n *syntax.Node, name string) []ir.Node {
	outer := l.pkg
	if l.pkg = strings.TrimPrefix(outer+"."+name, "."); outer == "" {
		return nil
	}
	return []ir.Node{&ir.Import{Pos: l.at(n), Path: strings.Split(outer, ".")}}
}

// packageObject makes its members top-level names of the package. A file lies in one package, so beside other definitions it is a plain object.
func (l *lowerer) packageObject(n *syntax.Node) []ir.Node {
	if l.definesMore {
		object := l.declaration(n)
		object.Singleton = true
		return []ir.Node{object}
	}
	body := l.enter(n, l.word(n.Field("name")))
	if parents := l.parents(n.Field("extend")); parents != nil {
		object := &ir.Class{Pos: l.at(n.Field("name")), Name: "package", Singleton: true, Parents: parents}
		body = append(body, object, &ir.Import{Pos: object.Pos, Path: []string{object.Name}, Lexical: true})
	}
	return append(body, l.statements(n.Field("body").All())...)
}

func (l *lowerer) imports(n *syntax.Node) []ir.Node {
	var imports []ir.Node
	var path []string
	for i, child := range n.Children {
		last := i == len(n.Children)-1 || strings.Contains(l.code[min(child.End, len(l.code)):min(n.Children[i+1].Start, len(l.code))], ",")
		if !last {
			path = append(path, l.segments(child)...)
			continue
		}
		selectors := []*syntax.Node{child}
		if child.Kind == "namespace_selectors" {
			selectors = child.Children
		}
		for _, selector := range selectors {
			imports = append(imports, l.selector(path, selector)...)
		}
		path = nil
	}
	return imports
}

func (l *lowerer) selector(path []string, n *syntax.Node) []ir.Node {
	node := &ir.Import{Pos: l.at(n), Path: path, Lexical: true}
	if len(path) > 0 && path[0] == "_root_" {
		node.Path, node.Lexical = path[1:], false
	}
	switch name, alias := n.Field("name"), n.Field("alias"); {
	case alias.Is("wildcard"):
		return nil
	case alias != nil:
		node.Path, node.Alias = slices.Concat(node.Path, l.segments(name)), l.word(alias)
	case n.Kind != "namespace_wildcard" && l.text(n) != "*":
		node.Path = slices.Concat(node.Path, l.segments(n))
		node.Alias = node.Path[len(node.Path)-1]
	}
	if len(node.Path) == 0 {
		return nil
	}
	return []ir.Node{node}
}

// segments are those of a path that one identifier holds.
func (l *lowerer) segments(n *syntax.Node) []string {
	if strings.HasPrefix(l.text(n), "`") {
		return []string{l.word(n)}
	}
	return strings.Split(l.text(n), ".")
}

// mutableMaker finds the sign of a mutable collection at the start of a definition.
var mutableMaker = lazy.Pattern(`^[^(\n]*(?:Buffer|Builder|mutable\.|Queue|Stack|ArrayList)`)

func (l *lowerer) variables(n *syntax.Node) []ir.Node {
	pattern, value := n.Field("pattern"), n.Field("value")
	names := []*syntax.Node{pattern}
	if pattern.Is("identifiers") {
		names = pattern.Children
	}
	var assigns []ir.Node
	for i, name := range names {
		assign := &ir.Assign{Pos: l.at(n), Type: l.declaredType(n.Field("type")), Declare: true}
		switch {
		case n.Find(syntax.Error) != nil || i > 0 && len(l.text(value)) > longestRepeated:
			assign.Value = &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError}
		case !value.Is("wildcard"):
			assign.Value = l.lower(value)
		}
		if name.Is("identifier") {
			assign.Target, assign.Lazy = &ir.Name{Pos: l.at(name), Name: l.word(name)}, n.Find("modifiers").Has("lazy")
			l.rebinds[l.word(name)] = n.Kind == "var_definition" && !mutableMaker().MatchString(l.text(n))
		} else {
			assign.Target = l.pattern(name)
		}
		if assigns = append(assigns, assign); n.Find("modifiers").Has("implicit") {
			assigns = append(assigns, implicitly(assign.Pos, l.word(name)))
		}
	}
	return assigns
}

// longestRepeated bounds the value of `val a, b = …`, which is lowered for each name.
const longestRepeated = 120

// abstractValues are methods, so that they do not overwrite what a subclass gives.
func (l *lowerer) abstractValues(n *syntax.Node) []ir.Node {
	var getters []ir.Node
	for _, name := range n.Fields("name") {
		getters = append(getters, &ir.Func{Pos: l.at(name), Name: l.word(name), Getter: true, Result: l.declaredType(n.Field("type"))})
	}
	return getters
}

func (l *lowerer) selfAlias(n *syntax.Node) []ir.Node {
	if name := l.word(n.Child(0)); name != "this" && name != "_" {
		return []ir.Node{jvm.Declare(l.at(n), name, &ir.This{Pos: l.at(n)})}
	}
	return nil
}

func (l *lowerer) def(n *syntax.Node) []ir.Node {
	fn := l.method(n, nil)
	// `implicit def f(a: A) = new B(a)` makes B what an implicit class is.
	if made, ok := fn.Body.(*ir.Call); ok && len(fn.Params) == 1 && n.Find("modifiers").Has("implicit") {
		l.wrappers = append(l.wrappers, ir.CalleeName(made))
	}
	return []ir.Node{fn}
}

// typeAlias notes what a name stands for, since a library may fill a field by its type.
func (l *lowerer) typeAlias(n *syntax.Node) []ir.Node {
	if declared := l.declaredType(n.Field("type")); declared.Name != "" {
		l.aliases = append(l.aliases, ir.Alias{Name: l.word(n.Field("name")), Type: declared})
	}
	return nil
}

// implicitly declares the second name of an implicit value.
func implicitly(at ir.Pos, name string) ir.Node {
	alias := jvm.Declare(at, ir.ImplicitPrefix+name, &ir.Name{Pos: at, Name: name})
	alias.Lazy = true
	return alias
}

// method lowers a def. Each further list of parameters is a function that the
// one before returns, but implicit ones join the last list.
func (l *lowerer) method(n *syntax.Node, receiver []ir.Param) *ir.Func {
	name := n.Field("name")
	fn := &ir.Func{Pos: l.at(name), Name: l.word(name), Params: receiver, Extension: receiver != nil, Expression: true}
	if fn.Constructor = fn.Name == "this"; fn.Constructor {
		fn.Name = jvm.Constructor
	}
	innermost := fn
	for i, list := range n.Fields("parameters") {
		if i > 0 && !isImplicit(list) && !fn.Constructor && n.Field("body") != nil {
			next := &ir.Func{Pos: fn.Pos, Expression: true}
			innermost.Body, innermost = next, next
		}
		innermost.Params = append(slices.Clip(innermost.Params), l.parameters(list)...)
	}
	explicit := slices.ContainsFunc(fn.Params[len(receiver):], func(p ir.Param) bool { return !p.Implicit })
	fn.Override = n.Find("modifiers").Has("override")
	fn.Getter = !explicit && !fn.Constructor && innermost == fn
	fn.Main = fn.Name == "main" && len(fn.Params) == 1 && fn.Params[0].Type.Name == "Array" || l.text(n.Find("annotation")) == "@main"
	innermost.Result, innermost.Body = l.declaredType(n.Field("return_type")), l.optional(n.Field("body"))
	if fn.Constructor {
		delegate(fn.Body)
	}
	return fn
}

// delegate turns the this(…) that starts a constructor into a call of another.
func delegate(body ir.Node) {
	if block, ok := body.(*ir.Block); ok && len(block.Body) > 0 {
		body = block.Body[0]
	}
	if call, ok := body.(*ir.Call); ok {
		call.Fn = &ir.Get{Pos: call.Fn.Where(), Of: call.Fn, Name: jvm.Constructor}
	}
}

func isImplicit(list *syntax.Node) bool { return list.Has("implicit") || list.Has("using") }

func (l *lowerer) parameters(list *syntax.Node) []ir.Param {
	var params []ir.Param
	for _, n := range list.All() {
		name, declared := n.Field("name"), n.Field("type")
		if name == nil && n.Kind != "binding" {
			continue
		}
		l.rebinds[l.word(name)] = n.Has("var") && !mutableMaker().MatchString(l.text(n))
		params = append(params, ir.Param{
			Pos:      l.at(name),
			Name:     l.word(name),
			Type:     l.declaredType(declared),
			Default:  l.optional(n.Field("default_value")),
			Rest:     declared.Is("repeated_parameter_type"),
			Implicit: isImplicit(list),
		})
	}
	return params
}

func (l *lowerer) extension(n *syntax.Node) []ir.Node {
	var methods []ir.Node
	receiver := l.parameters(n.Field("parameters"))
	for _, child := range n.Children {
		if child.Kind == "function_definition" {
			methods = append(methods, l.method(child, receiver))
		}
	}
	return methods
}

func (l *lowerer) given(n *syntax.Node) []ir.Node {
	declared, body := l.declaredType(n.Field("return_type")), n.Field("body")
	name := l.word(n.Field("name"))
	if name == "" {
		name = "given_" + declared.Name
	}
	if body.Is("with_template_body") {
		object := &ir.Class{Pos: l.at(n), Name: name, Singleton: true, Parents: []ir.Parent{{Class: jvm.Path(l.at(n), declared.Name)}}}
		l.members(object, body)
		return []ir.Node{object}
	}
	assign := jvm.Declare(l.at(n), name, l.optional(body))
	assign.Type = declared
	return []ir.Node{assign, implicitly(assign.Pos, name)}
}
