package python

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

// lowering turns one kind of syntax into a node. A statement may give nil.
type lowering func(*lowerer, *syntax.Node) ir.Node

var statementKinds, expressionKinds map[string]lowering

// The tables are filled here because their functions refer back to them.
func init() {
	nothing := func(*lowerer, *syntax.Node) ir.Node { return nil }
	statementKinds = map[string]lowering{
		"expression_statement":    (*lowerer).expressionStatement,
		"import_statement":        (*lowerer).importModules,
		"import_from_statement":   (*lowerer).importFrom,
		"print_statement":         (*lowerer).print,
		"assert_statement":        (*lowerer).assert,
		"return_statement":        (*lowerer).returnStatement,
		"raise_statement":         (*lowerer).raise,
		"delete_statement":        (*lowerer).delete,
		"break_statement":         (*lowerer).breakStatement,
		"continue_statement":      func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Jump{Pos: l.pos(n), Kind: ir.Continue} },
		"if_statement":            (*lowerer).ifStatement,
		"for_statement":           (*lowerer).forStatement,
		"while_statement":         (*lowerer).whileStatement,
		"try_statement":           (*lowerer).try,
		"with_statement":          (*lowerer).with,
		"match_statement":         (*lowerer).match,
		"function_definition":     (*lowerer).definition,
		"class_definition":        (*lowerer).definition,
		"decorated_definition":    (*lowerer).definition,
		"global_statement":        (*lowerer).global,
		"nonlocal_statement":      (*lowerer).global,
		"exec_statement":          (*lowerer).exec,
		"pass_statement":          nothing,
		"future_import_statement": nothing,
		"type_alias_statement":    nothing,
	}
	expressionKinds = expressionTable()
}

func (l *lowerer) statements(parent *syntax.Node) []ir.Node {
	var body []ir.Node
	for _, n := range parent.All() {
		if node := l.statement(n); node != nil {
			body = append(body, node)
		}
	}
	return body
}

func (l *lowerer) statement(n *syntax.Node) ir.Node {
	if h, ok := l.holeAt(n.Start); ok {
		return unparsed(l.between(h.start, h.start+len(h.text)), h.text, h.reason)
	}
	lower, ok := statementKinds[n.Kind]
	compound := n.Find("block") != nil || n.Is("decorated_definition")
	if !ok || n.HasError && !compound {
		return unparsed(l.pos(n), l.text(n), "syntax error")
	}
	return lower(l, n)
}

func (l *lowerer) suite(n *syntax.Node) *ir.Block { return block(l.pos(n), l.statements(n)...) }

func (l *lowerer) expressionStatement(n *syntax.Node) ir.Node {
	only := n.Child(0)
	switch {
	case len(n.Children) != 1:
		return l.sequence(n)
	case only.Is("string") && only.Find("interpolation") == nil:
		return nil // A docstring.
	case only.Is("assignment"):
		return l.assignment(only)
	}
	return l.expr(only)
}

func (l *lowerer) dotted(n *syntax.Node) []string {
	var path []string
	for _, part := range n.All() {
		switch part.Kind {
		case "import_prefix":
			path = make([]string, strings.Count(l.text(part), "."))
		case "dotted_name":
			path = append(path, l.dotted(part)...)
		default:
			path = append(path, l.text(part))
		}
	}
	return path
}

func (l *lowerer) importModules(n *syntax.Node) ir.Node {
	var imports []ir.Node
	for _, name := range n.Children {
		if name.Is("aliased_import") {
			imports = append(imports, &ir.Import{Pos: l.pos(name), Path: l.dotted(name.Field("name")), Alias: l.text(name.Field("alias"))})
		} else {
			top := l.text(name.Child(0))
			imports = append(imports, &ir.Import{Pos: l.pos(name), Path: []string{top}, Alias: top})
		}
	}
	return l.several(n, imports)
}

func (l *lowerer) importFrom(n *syntax.Node) ir.Node {
	module := l.dotted(n.Field("module_name"))
	if n.Find("wildcard_import") != nil {
		return &ir.Import{Pos: l.pos(n), Path: module}
	}
	var imports []ir.Node
	for _, name := range n.Fields("name") {
		member, alias := name, name
		if name.Is("aliased_import") {
			member, alias = name.Field("name"), name.Field("alias")
		}
		path := slices.Concat(module, l.dotted(member))
		if len(path) > 0 && installed[path[0]] {
			l.libraryNames[l.text(alias)] = strings.Join(path, ".")
		}
		imports = append(imports, &ir.Import{Pos: l.pos(name), Path: path, Alias: l.text(alias)})
	}
	return l.several(n, imports)
}

func (l *lowerer) several(n *syntax.Node, nodes []ir.Node) ir.Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return block(l.pos(n), nodes...)
}

func (l *lowerer) print(n *syntax.Node) ir.Node {
	at := l.pos(n)
	return call(at, &ir.Name{Pos: at, Name: "print"}, l.exprs(n.Fields("argument"))...)
}

func (l *lowerer) exec(n *syntax.Node) ir.Node {
	at := l.pos(n)
	return call(at, &ir.Name{Pos: at, Name: "exec"}, l.exprs(n.Children)...)
}

func (l *lowerer) assert(n *syntax.Node) ir.Node {
	at := l.pos(n)
	failure := call(at, &ir.Name{Pos: at, Name: "AssertionError"}, l.exprs(n.Children[min(1, len(n.Children)):])...)
	return &ir.If{Pos: at, Cond: op(l.pos(n.Child(0)), "!", l.expr(n.Child(0))), Then: &ir.Jump{Pos: at, Kind: ir.Throw, Value: failure}}
}

func (l *lowerer) returnStatement(n *syntax.Node) ir.Node {
	jump := &ir.Jump{Pos: l.pos(n), Kind: ir.Return}
	if l.scope.generator {
		jump.Value = &ir.Name{Pos: jump.Pos, Name: yielded}
	} else if value := n.Child(0); value != nil {
		jump.Value = l.expr(value)
	}
	return jump
}

func (l *lowerer) raise(n *syntax.Node) ir.Node {
	jump := &ir.Jump{Pos: l.pos(n), Kind: ir.Throw}
	switch value := n.Child(0); {
	case value.Is("expression_list"): // Python 2: raise ValueError, "why"
		jump.Value = call(jump.Pos, l.expr(value.Child(0)), l.exprs(value.Children[1:])...)
	case value != nil:
		jump.Value = l.expr(value)
	case l.scope.caught != "":
		jump.Value = &ir.Name{Pos: jump.Pos, Name: l.scope.caught}
	}
	return jump
}

// delete follows items only. A deleted name is never read again by a program that works.
func (l *lowerer) delete(n *syntax.Node) ir.Node {
	out := block(l.pos(n))
	for _, target := range n.Children {
		switch target.Kind {
		case "subscript":
			out.Body = append(out.Body, op(l.pos(target), OpDelete, l.expr(target.Field("value")), l.index(target)))
		case "expression_list", "tuple", "list", "parenthesized_expression":
			out.Body = append(out.Body, l.delete(target))
		}
	}
	return out
}

func (l *lowerer) global(n *syntax.Node) ir.Node {
	for _, name := range n.Children {
		l.scope.outer = append(l.scope.outer, l.text(name))
	}
	return nil
}

// assignment lowers `a = b = value` as nested assignments.
func (l *lowerer) assignment(n *syntax.Node) ir.Node {
	if n.Field("right") == nil {
		return &ir.Null{Pos: l.pos(n)} // An annotation alone binds nothing.
	}
	if left := n.Field("left"); left.Is("attribute") && l.text(left.Field("attribute")) == "__dict__" {
		// self.__dict__ = settings sets the fields as self.__dict__.update(settings) does.
		update := &ir.Get{Pos: l.pos(left), Of: l.expr(left), Name: "update"}
		return &ir.Call{Pos: l.pos(n), Fn: update, Args: []ir.Arg{{Value: l.expr(n.Field("right"))}}}
	}
	assign := l.assign(l.pos(n), n.Field("left"), l.expr(n.Field("right")))
	assign.Type = l.annotation(n.Field("type"))
	return assign
}

// augmented keeps += apart from +, since it changes a list in place.
func (l *lowerer) augmented(n *syntax.Node) ir.Node {
	at, left := l.pos(n), n.Field("left")
	return l.assign(at, left, op(at, l.text(n.Field("operator")), l.expr(left), l.expr(n.Field("right"))))
}

func (l *lowerer) assign(at ir.Pos, target *syntax.Node, value ir.Node) *ir.Assign {
	node := l.target(target)
	assign := &ir.Assign{Pos: at, Target: node, Value: value}
	switch t := node.(type) {
	case *ir.Name:
		assign.Declare = !slices.Contains(l.scope.outer, t.Name)
	case *ir.Pattern:
		assign.Declare = true
	}
	return assign
}

// target is a Name, a Get, an Op "[]" or a Pattern.
func (l *lowerer) target(n *syntax.Node) ir.Node {
	switch {
	case n.Is("identifier"), n.Is("attribute"), n.Is("subscript"):
		return l.expr(n)
	case n.Is("as_pattern_target"), len(n.All()) == 1 && n.Has("(") && !n.Has(","):
		return l.target(n.Child(0))
	case n.Is("list_splat_pattern"), n.Is("list_splat"):
		rest := l.targetPattern(n.Child(0))
		rest.Rest = true
		return rest
	}
	pattern := &ir.Pattern{Pos: l.pos(n), Unpack: true}
	for _, part := range n.All() {
		pattern.Parts = append(pattern.Parts, l.targetPattern(part))
	}
	return pattern
}

func (l *lowerer) targetPattern(n *syntax.Node) *ir.Pattern {
	target := l.target(n)
	switch t := target.(type) {
	case *ir.Pattern:
		return t
	case *ir.Name:
		if !slices.Contains(l.scope.outer, t.Name) {
			return &ir.Pattern{Pos: t.Pos, Bind: t.Name}
		}
	}
	return &ir.Pattern{Pos: l.pos(n), Store: target}
}
