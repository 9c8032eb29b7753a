// Package scala lowers Scala 2 and 3 to the IR. It knows nothing of Spark:
// $"a" calls the name $, and 'a calls Symbol.
package scala

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

// Name is the Language of the files that Parse gives.
const Name = "scala"

// Parse lowers a file or a script. A syntax error becomes a Problem and an
// Opaque, and the rest of the file is kept.
func Parse(path, text string) *ir.File {
	file := &ir.File{Path: path, Language: Name, Hoisted: true}
	l := newLowerer(ir.NewSource(path, text), 0, text)
	file.Body, file.Problems = l.unit()
	file.Package, file.Aliases = l.pkg, l.aliases
	file.Script = slices.ContainsFunc(file.Body, func(node ir.Node) bool {
		switch node.(type) {
		case *ir.Import, *ir.Class, *ir.Func:
			return false
		case *ir.Assign, *ir.Opaque:
			return l.pkg == ""
		}
		return true
	})
	for _, class := range ir.Finish(file).Classes {
		class.Extension = class.Extension || len(class.Params) == 1 && slices.Contains(l.wrappers, class.Name)
	}
	return file
}

// Cell lowers the code of a notebook's cell, which stands at an offset of its
// source and may differ from it by blanks. The caller finishes the file.
func Cell(source *ir.Source, offset int, code string) ([]ir.Node, []ir.Problem) {
	return newLowerer(source, offset, code).unit()
}

// lowerer holds what the lowering of one text needs to know of its surroundings.
type lowerer struct {
	source *ir.Source
	offset int
	code   string
	pkg    string
	// definesMore says that the text has a definition outside any package object.
	definesMore bool
	// class is the name of the innermost class.
	class string
	// holes are the underscores of the expression that is being lowered.
	holes []ir.Param
	// rebinds tells, for each name declared so far, whether += must leave its
	// old value alone: so it is with a var that holds no buffer.
	rebinds map[string]bool
	// wrappers are the classes that implicit conversions make.
	wrappers []string
	aliases  []ir.Alias
	// breakables counts the enclosing calls of scala.util.control.Breaks.breakable.
	breakables int
}

func newLowerer(source *ir.Source, offset int, code string) *lowerer {
	return &lowerer{source: source, offset: offset, code: code, rebinds: map[string]bool{}}
}

// ForGrammar gives code as tree-sitter's grammar takes it, with its last line ended. Offsets stay as they are.
func ForGrammar(code string) string { return rewrite(code) + "\n" }

func (l *lowerer) unit() ([]ir.Node, []ir.Problem) {
	tree, err := syntax.Scala.Parse(ForGrammar(l.code))
	if err != nil {
		return nil, []ir.Problem{{Pos: l.span(0, 0), Message: err.Error()}}
	}
	defer tree.Release()
	tighten(tree.Root)
	var problems []ir.Problem
	for _, fault := range tree.Errors {
		problems = append(problems, ir.Problem{Pos: l.span(fault.Start, fault.End), Message: fault.Message})
	}
	l.definesMore = slices.ContainsFunc(tree.Root.Children, func(n *syntax.Node) bool { return strings.HasSuffix(n.Kind, "_definition") })
	return l.statements(tree.Root.Children), problems
}

// rule lowers one kind of expression.
type rule func(*lowerer, *syntax.Node) ir.Node

// rules is filled by init, since the rules refer back to it.
var rules = map[string]rule{}

// operand lowers a part of an expression, whose underscores belong to the whole.
func (l *lowerer) operand(n *syntax.Node) ir.Node {
	if n == nil || n.Missing {
		return &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError}
	}
	apply, known := rules[n.Kind]
	if !known {
		return l.salvage(n)
	}
	node := apply(l, n)
	if n.HasError && strings.HasSuffix(n.Kind, "_expression") && n.Find(syntax.Error) != nil {
		// Stray text in a chain of calls may hide one of its links.
		return &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError, Parts: []ir.Node{node}}
	}
	return node
}

// lower lowers a whole expression. Its underscores make it a function.
func (l *lowerer) lower(n *syntax.Node) ir.Node {
	if n.Is("wildcard") || n.Is("ascription_expression") && n.Child(0).Is("wildcard") {
		return l.operand(n)
	}
	outer := l.holes
	l.holes = nil
	node := l.operand(n)
	if l.holes != nil {
		node = &ir.Func{Pos: l.at(n), Params: l.holes, Body: node, Expression: true}
	}
	l.holes = outer
	return node
}

// salvage keeps the statements that parse inside text that does not.
func (l *lowerer) salvage(n *syntax.Node) ir.Node {
	whole := slices.DeleteFunc(slices.Clone(n.Children), func(child *syntax.Node) bool {
		return len(child.Children) == 0 || rules[child.Kind] == nil && definitions[child.Kind] == nil
	})
	return &ir.Opaque{Pos: l.at(n), Reason: jvm.SyntaxError, Parts: l.statements(whole)}
}

func (l *lowerer) optional(n *syntax.Node) ir.Node {
	if n == nil {
		return nil
	}
	return l.lower(n)
}

func (l *lowerer) span(start, end int) ir.Pos {
	return l.source.Pos(l.offset+min(start, len(l.code)), l.offset+min(end, len(l.code)))
}

func (l *lowerer) at(n *syntax.Node) ir.Pos {
	if n == nil {
		return l.span(0, 0)
	}
	return l.span(n.Start, n.End)
}

func (l *lowerer) text(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return l.code[min(n.Start, len(l.code)):min(n.End, len(l.code))]
}

// word is an identifier without its backticks.
func (l *lowerer) word(n *syntax.Node) string { return strings.Trim(l.text(n), "`") }

// dotted spells a qualified name.
func (l *lowerer) dotted(n *syntax.Node) string {
	if len(n.All()) == 0 {
		return l.word(n)
	}
	segments := make([]string, len(n.Children))
	for i, child := range n.Children {
		segments[i] = l.dotted(child)
	}
	return strings.TrimPrefix(strings.Join(segments, "."), "_root_.")
}

func (l *lowerer) declaredType(n *syntax.Node) ir.Type {
	if n == nil {
		return ir.Type{}
	}
	switch n.Kind {
	case "type_identifier", "stable_type_identifier", "identifier":
		return ir.Type{Name: l.dotted(n)}
	case "generic_type":
		return ir.Type{Name: l.declaredType(n.Field("type")).Name, Args: l.types(n.Field("type_arguments"))}
	case "function_type":
		return ir.Type{Name: "Function", Args: append(l.types(n.Field("parameter_types")), l.declaredType(n.Field("return_type")))}
	case "tuple_type":
		if len(n.Children) > 1 {
			return ir.Type{Name: "Tuple", Args: l.types(n)}
		}
	}
	return l.declaredType(n.Child(0))
}

func (l *lowerer) types(list *syntax.Node) []ir.Type {
	var types []ir.Type
	for _, child := range list.All() {
		types = append(types, l.declaredType(child))
	}
	return types
}

// className lowers a type to the expression that names its class.
func (l *lowerer) className(n *syntax.Node) ir.Node {
	return jvm.Path(l.at(n), l.declaredType(n).Name)
}
