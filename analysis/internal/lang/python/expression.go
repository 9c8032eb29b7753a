package python

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

func expressionTable() map[string]lowering {
	inner := func(l *lowerer, n *syntax.Node) ir.Node { return l.expr(n.Child(0)) }
	spread := func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Spread{Pos: l.pos(n), Of: l.expr(n.Child(0))} }
	return map[string]lowering{
		"identifier": func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Name{Pos: l.pos(n), Name: l.text(n)} },
		"true":       func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Bool{Pos: l.pos(n), Value: true} },
		"false":      func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Bool{Pos: l.pos(n)} },
		"none":       func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Null{Pos: l.pos(n)} },
		"ellipsis":   func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Opaque{Pos: l.pos(n), Reason: "an ellipsis"} },

		"integer":             (*lowerer).number,
		"float":               (*lowerer).number,
		"string":              (*lowerer).stringLiteral,
		"concatenated_string": (*lowerer).stringLiteral,

		"list":                     (*lowerer).sequence,
		"set":                      (*lowerer).sequence,
		"tuple":                    (*lowerer).sequence,
		"expression_list":          (*lowerer).sequence,
		"pattern_list":             (*lowerer).sequence,
		"pair":                     (*lowerer).sequence,
		"dictionary":               (*lowerer).dictionary,
		"list_comprehension":       (*lowerer).comprehension,
		"set_comprehension":        (*lowerer).comprehension,
		"generator_expression":     (*lowerer).comprehension,
		"dictionary_comprehension": func(l *lowerer, n *syntax.Node) ir.Node { return op(l.pos(n), OpDict, l.comprehension(n)) },

		"attribute":              (*lowerer).attribute,
		"subscript":              (*lowerer).subscript,
		"slice":                  (*lowerer).slice,
		"call":                   (*lowerer).call,
		"lambda":                 (*lowerer).lambda,
		"yield":                  (*lowerer).yield,
		"not_operator":           func(l *lowerer, n *syntax.Node) ir.Node { return op(l.pos(n), "!", l.expr(n.Child(0))) },
		"unary_operator":         (*lowerer).unary,
		"binary_operator":        (*lowerer).binary,
		"boolean_operator":       (*lowerer).logic,
		"comparison_operator":    (*lowerer).comparison,
		"conditional_expression": (*lowerer).conditional,
		"assignment":             (*lowerer).assignment,
		"augmented_assignment":   (*lowerer).augmented,
		"named_expression":       func(l *lowerer, n *syntax.Node) ir.Node { return l.assign(l.pos(n), n.Child(0), l.expr(n.Child(1))) },

		"parenthesized_expression": inner,
		"parenthesized_list_splat": inner,
		"await":                    inner,
		"list_splat":               spread,
		"list_splat_pattern":       spread,
	}
}

func (l *lowerer) expr(n *syntax.Node) ir.Node {
	if n != nil && !n.HasError {
		if lower, ok := expressionKinds[n.Kind]; ok {
			return lower(l, n)
		}
	}
	return &ir.Opaque{Pos: l.pos(n), Reason: "syntax error"}
}

func (l *lowerer) exprs(nodes []*syntax.Node) []ir.Node {
	out := make([]ir.Node, len(nodes))
	for i, n := range nodes {
		out[i] = l.expr(n)
	}
	return out
}

func (l *lowerer) sequence(n *syntax.Node) ir.Node {
	list := &ir.List{Pos: l.pos(n), Kind: ir.Tuple, Items: l.exprs(n.Children)}
	switch n.Kind {
	case "list":
		list.Kind = ir.Sequence
	case "set":
		list.Kind = ir.Set
	}
	return list
}

// oneOrTuple lowers the parts of n that commas make a tuple of.
func (l *lowerer) oneOrTuple(n *syntax.Node, parts []*syntax.Node) ir.Node {
	if len(parts) == 1 && !n.Has(",") {
		return l.expr(parts[0])
	}
	return &ir.List{Pos: l.pos(n), Kind: ir.Tuple, Items: l.exprs(parts)}
}

func (l *lowerer) dictionary(n *syntax.Node) ir.Node {
	out := &ir.Map{Pos: l.pos(n)}
	for _, entry := range n.Children {
		var key ir.Node
		if entry.Is("pair") {
			key = l.expr(entry.Field("key"))
		}
		out.Keys, out.Values = append(out.Keys, key), append(out.Values, l.expr(entry.Child(-1)))
	}
	return out
}

// comprehension also serves generator expressions, which are run at once.
func (l *lowerer) comprehension(n *syntax.Node) ir.Node {
	if len(n.Children) > ir.MaxDepth {
		return &ir.Opaque{Pos: l.pos(n), Reason: "nested too deeply"}
	}
	var body ir.Node = &ir.Yield{Pos: l.pos(n.Child(0)), Value: l.expr(n.Child(0))}
	for i := len(n.Children) - 1; i > 0; i-- {
		if clause := n.Child(i); clause.Is("if_clause") {
			body = &ir.If{Pos: l.pos(clause), Cond: l.expr(clause.Child(0)), Then: body}
		} else {
			body = &ir.For{Pos: l.pos(clause), Target: l.loopTarget(clause.Field("left")), In: l.oneOrTuple(clause, clause.Fields("right")), Body: body}
		}
	}
	out := &ir.Collect{Pos: l.pos(n), Body: body}
	if n.Is("set_comprehension") {
		out.Kind = ir.Set
	}
	return out
}

func (l *lowerer) attribute(n *syntax.Node) ir.Node {
	name := n.Field("attribute")
	return &ir.Get{Pos: l.pos(name), Of: l.expr(n.Field("object")), Name: l.text(name)}
}

// lastName is the c of a.b.c, and of a.b.c().
func (l *lowerer) lastName(n *syntax.Node) string {
	switch {
	case n.Is("call"):
		return l.lastName(n.Field("function"))
	case n.Is("attribute"):
		return l.text(n.Field("attribute"))
	}
	return l.text(n)
}

func (l *lowerer) subscript(n *syntax.Node) ir.Node {
	return op(l.pos(n), "[]", l.expr(n.Field("value")), l.index(n))
}

func (l *lowerer) index(subscript *syntax.Node) ir.Node {
	return l.oneOrTuple(subscript, subscript.Fields("subscript"))
}

func (l *lowerer) slice(n *syntax.Node) ir.Node {
	none := &ir.Null{Pos: l.pos(n)}
	bounds := []ir.Node{none, none, none}
	for _, bound := range n.Children {
		colons := 0
		for _, colon := range n.Tokens {
			if colon.Start < bound.Start {
				colons++
			}
		}
		bounds[min(colons, 2)] = l.expr(bound)
	}
	return op(l.pos(n), OpSlice, bounds...)
}

func (l *lowerer) call(n *syntax.Node) ir.Node {
	fn := n.Field("function")
	if fn.Is("identifier") && l.text(fn) == "super" {
		return &ir.Super{Pos: l.pos(n)}
	}
	return &ir.Call{Pos: l.pos(n), Fn: l.expr(fn), Args: l.arguments(n.Field("arguments"))}
}

func (l *lowerer) arguments(n *syntax.Node) []ir.Arg {
	if n.Is("generator_expression") {
		return []ir.Arg{{Value: l.expr(n)}}
	}
	var args []ir.Arg
	for _, arg := range n.All() {
		switch arg.Kind {
		case "keyword_argument":
			args = append(args, ir.Arg{Name: l.text(arg.Field("name")), Value: l.expr(arg.Field("value"))})
		case "dictionary_splat":
			args = append(args, ir.Arg{Name: "**", Value: l.expr(arg.Child(0))})
		default:
			args = append(args, ir.Arg{Value: l.expr(arg)})
		}
	}
	return args
}

func (l *lowerer) unary(n *syntax.Node) ir.Node {
	operand := l.expr(n.Field("argument"))
	switch l.text(n.Field("operator")) {
	case "-":
		return op(l.pos(n), "neg", operand)
	case "~":
		return op(l.pos(n), "~", operand)
	}
	return operand
}

func (l *lowerer) binary(n *syntax.Node) ir.Node {
	return op(l.pos(n), l.text(n.Field("operator")), l.expr(n.Field("left")), l.expr(n.Field("right")))
}

func (l *lowerer) logic(n *syntax.Node) ir.Node {
	return &ir.Logic{Pos: l.pos(n), Or: n.Has("or"), Left: l.expr(n.Field("left")), Right: l.expr(n.Field("right"))}
}

func (l *lowerer) conditional(n *syntax.Node) ir.Node {
	return &ir.If{Pos: l.pos(n), Cond: l.expr(n.Child(1)), Then: l.expr(n.Child(0)), Else: l.expr(n.Child(2))}
}

// comparison evaluates the middle of a < b < c once.
func (l *lowerer) comparison(n *syntax.Node) ir.Node {
	if len(n.Children) > ir.MaxDepth {
		return &ir.Opaque{Pos: l.pos(n), Reason: "nested too deeply"}
	}
	var all ir.Node
	left := l.expr(n.Child(0))
	for i, operand := range n.Children[1:] {
		before := n.Child(i)
		at, right, middle := l.between(before.Start, operand.End), l.expr(operand), ir.Node(nil)
		if i+2 < len(n.Children) {
			kept := l.temp(l.pos(operand))
			right, middle = declare(kept, right), kept
		}
		test := compare(at, comparisonWords(n, before, operand), left, right)
		if all != nil {
			test = &ir.Logic{Pos: l.pos(n), Left: all, Right: test}
		}
		all, left = test, middle
	}
	return all
}

// comparisonWords is the operator between two operands.
func comparisonWords(n, left, right *syntax.Node) string {
	var words []string
	for _, token := range n.Tokens {
		if token.Start >= left.End && token.End <= right.Start {
			words = append(words, token.Kind)
		}
	}
	return strings.Join(words, " ")
}

func compare(at ir.Pos, operator string, left, right ir.Node) ir.Node {
	switch {
	case strings.HasPrefix(operator, "not in"):
		return op(at, "!", op(at, "in", left, right))
	case strings.HasPrefix(operator, "is not"):
		return op(at, "!", op(at, "is", left, right))
	case operator == "<>":
		operator = "!="
	}
	return op(at, operator, left, right)
}
