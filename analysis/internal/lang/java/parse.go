// Package java lowers Java source to the IR. It knows nothing of Spark.
package java

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

// Name is the Language of the files that Parse gives.
const Name = "java"

// Parse lowers a file. A syntax error becomes a Problem and an Opaque, and the
// rest of the file is kept.
func Parse(path, text string) *ir.File {
	source := ir.NewSource(path, text)
	file := &ir.File{Path: path, Language: Name, Hoisted: true}
	tree, err := syntax.Java.Parse(text)
	if err != nil {
		file.Problems = []ir.Problem{{Pos: source.Pos(0, 0), Message: err.Error()}}
		return ir.Finish(file)
	}
	defer tree.Release()
	l := &lowerer{source: source, startsEmpty: map[string]bool{}}
	file.Problems = tree.Problems(source)
	file.Package = l.dotted(tree.Root.Find("package_declaration").Child(-1))
	file.Body = l.statements(tree.Root.Children)
	return ir.Finish(file)
}

// lowerer holds what the lowering of one file needs to know of its surroundings.
type lowerer struct {
	source *ir.Source
	// class is the name of the innermost class.
	class string
	// startsEmpty holds the names of counters and of variables that are filled on first use.
	startsEmpty map[string]bool
	// exits are the statements that a jump may leave, the innermost last.
	exits []*exit
}

// rule lowers one kind of node.
type rule func(*lowerer, *syntax.Node) ir.Node

// rules is filled by init, since the rules refer back to it.
var rules = map[string]rule{}

func (l *lowerer) lower(n *syntax.Node) ir.Node {
	if n == nil || n.Missing {
		return &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError}
	}
	apply, known := rules[n.Kind]
	if !known {
		return l.salvage(n)
	}
	node := apply(l, n)
	if n.HasError && strings.HasSuffix(n.Kind, "_invocation") && n.Find(syntax.Error) != nil {
		// Stray text in a chain of calls may hide one of its links.
		return &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError, Parts: []ir.Node{node}}
	}
	return node
}

// salvage keeps the statements that parse inside text that does not.
func (l *lowerer) salvage(n *syntax.Node) ir.Node {
	opaque := &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError}
	for _, child := range n.Children {
		if rules[child.Kind] != nil && len(child.Children) > 0 {
			opaque.Parts = append(opaque.Parts, l.lower(child))
		}
	}
	return opaque
}

func (l *lowerer) optional(n *syntax.Node) ir.Node {
	if n == nil {
		return nil
	}
	return l.lower(n)
}

func (l *lowerer) each(nodes []*syntax.Node) []ir.Node {
	lowered := make([]ir.Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = l.lower(n)
	}
	return lowered
}

func (l *lowerer) at(n *syntax.Node) ir.Pos {
	if n == nil {
		return l.source.Pos(0, 0)
	}
	return l.source.Pos(n.Start, n.End)
}

func (l *lowerer) text(n *syntax.Node) string { return n.Text(l.source.Text) }

// dotted spells a qualified name without its spaces, annotations and type arguments.
func (l *lowerer) dotted(n *syntax.Node) string {
	if n == nil || len(n.Children) == 0 {
		return l.text(n)
	}
	var segments []string
	for _, child := range n.Children {
		if strings.HasSuffix(child.Kind, "identifier") || child.Kind == "generic_type" {
			segments = append(segments, l.dotted(child))
		}
	}
	return strings.Join(segments, ".")
}

// declaredType lowers a type. It is empty for `var`.
func (l *lowerer) declaredType(n *syntax.Node) ir.Type {
	switch {
	case n == nil || l.text(n) == "var":
		return ir.Type{}
	case n.Kind == "array_type":
		return arrayOf(l.declaredType(n.Field("element")), l.text(n.Field("dimensions")))
	case n.Kind == "annotated_type" || n.Kind == "wildcard":
		return l.declaredType(n.Child(-1))
	}
	return ir.Type{Name: l.dotted(n), Args: l.types(n.Find("type_arguments"))}
}

func (l *lowerer) types(list *syntax.Node) []ir.Type {
	var types []ir.Type
	for _, child := range list.All() {
		types = append(types, l.declaredType(child))
	}
	return types
}

func arrayOf(element ir.Type, brackets string) ir.Type {
	for range min(strings.Count(brackets, "["), ir.MaxDepth) {
		element = ir.Type{Name: "Array", Args: []ir.Type{element}}
	}
	return element
}

// className lowers a type to the expression that names its class.
func (l *lowerer) className(n *syntax.Node) ir.Node {
	return jvm.Path(l.at(n), l.declaredType(n).Name)
}

func (l *lowerer) importDeclaration(n *syntax.Node) ir.Node {
	path := strings.Split(l.dotted(n.Child(0)), ".")
	node := &ir.Import{Pos: l.at(n), Path: slices.Clip(path)}
	if n.Find("asterisk") == nil {
		node.Alias = path[len(path)-1]
	}
	return node
}
