package scala

import (
	"maps"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func init() {
	maps.Copy(rules, map[string]rule{
		"integer_literal":                (*lowerer).integer,
		"floating_point_literal":         (*lowerer).float,
		"boolean_literal":                (*lowerer).boolean,
		"null_literal":                   (*lowerer).null,
		"unit":                           (*lowerer).null,
		"string":                         (*lowerer).quoted,
		"character_literal":              (*lowerer).quoted,
		"symbol_literal":                 (*lowerer).symbol,
		"quote_expression":               (*lowerer).symbol,
		"interpolated_string_expression": (*lowerer).interpolated,
		"identifier":                     (*lowerer).name,
		"operator_identifier":            (*lowerer).name,
		"stable_identifier":              func(l *lowerer, n *syntax.Node) ir.Node { return jvm.Path(l.at(n), l.dotted(n)) },
		"wildcard":                       (*lowerer).placeholder,
		"parenthesized_expression":       (*lowerer).parenthesized,
		"tuple_expression":               (*lowerer).tuple,
		"field_expression":               (*lowerer).field,
		"generic_function":               (*lowerer).generic,
		"call_expression":                (*lowerer).call,
		"instance_expression":            (*lowerer).instance,
		"ascription_expression":          (*lowerer).ascription,
		"assignment_expression":          (*lowerer).assignment,
		"infix_expression":               (*lowerer).infix,
		"prefix_expression":              (*lowerer).prefix,
		"postfix_expression":             (*lowerer).postfix,
		"lambda_expression":              func(l *lowerer, n *syntax.Node) ir.Node { return l.lambda(n, nil) },
		"case_block":                     (*lowerer).caseFunction,
		"indented_cases":                 (*lowerer).caseFunction,
		"colon_argument":                 (*lowerer).colonArgument,
	})
}

func (l *lowerer) name(n *syntax.Node) ir.Node {
	switch text := l.word(n); {
	case text == "break" && l.breakables > 0:
		return &ir.Jump{Pos: l.at(n), Kind: ir.Return}
	case strings.HasPrefix(l.text(n), "<") && n.Kind == "identifier":
		return &ir.Opaque{Pos: l.at(n), Reason: "an XML literal"}
	default:
		return reference(l.at(n), text)
	}
}

func reference(at ir.Pos, name string) ir.Node {
	switch name {
	case "this":
		return &ir.This{Pos: at}
	case "super":
		return &ir.Super{Pos: at}
	case "None":
		return option(at)
	case "???":
		return &ir.Opaque{Pos: at, Reason: "code that is yet to be written"}
	}
	return &ir.Name{Pos: at, Name: name}
}

func option(at ir.Pos, item ...ir.Node) ir.Node {
	return &ir.List{Pos: at, Kind: ir.Option, Items: item}
}

func pair(at ir.Pos, first, second ir.Node) ir.Node {
	return &ir.List{Pos: at, Kind: ir.Tuple, Items: []ir.Node{first, second}}
}

func (l *lowerer) placeholder(n *syntax.Node) ir.Node {
	name := "$" + strconv.Itoa(len(l.holes)+1)
	l.holes = append(l.holes, ir.Param{Pos: l.at(n), Name: name})
	return &ir.Name{Pos: l.at(n), Name: name}
}

func (l *lowerer) parenthesized(n *syntax.Node) ir.Node { return l.lower(n.Child(0)) }

func (l *lowerer) tuple(n *syntax.Node) ir.Node {
	tuple := &ir.List{Pos: l.at(n), Kind: ir.Tuple}
	for _, item := range n.Children {
		tuple.Items = append(tuple.Items, l.lower(item))
	}
	return tuple
}

func (l *lowerer) field(n *syntax.Node) ir.Node {
	of, name := n.Field("value"), n.Field("field")
	switch {
	case l.text(name) == "this":
		return &ir.This{Pos: l.at(n)}
	case l.text(name) == "break" && l.breakables > 0, l.text(of) == "_root_",
		l.text(of.Field("field")) == "this" && l.text(of.Field("value")) != l.class:
		return l.name(name)
	}
	return &ir.Get{Pos: l.at(name), Of: l.operand(of), Name: l.word(name)}
}

// generic lowers f[T] where no arguments follow.
func (l *lowerer) generic(n *syntax.Node) ir.Node {
	arguments := n.Field("type_arguments")
	fn := l.operand(n.Field("function"))
	if name, ok := fn.(*ir.Name); ok && name.Name == "classOf" {
		return l.className(arguments.Child(0))
	}
	get, ok := fn.(*ir.Get)
	switch {
	case !ok:
		return fn
	case get.Name == "asInstanceOf":
		return &ir.Cast{Pos: l.at(n), Of: get.Of, Type: l.declaredType(arguments.Child(0))}
	case get.Name == "isInstanceOf":
		return jvm.Fits(l.at(n), get.Of, &ir.Pattern{Pos: l.at(n), Type: l.declaredType(arguments.Child(0))})
	}
	get.Types = ir.TypeArgsOf(l.types(arguments))
	return get
}

func (l *lowerer) ascription(n *syntax.Node) ir.Node {
	value, declared := l.operand(n.Child(0)), n.Child(1)
	switch {
	case declared.Is("repeated_parameter_type"):
		return &ir.Spread{Pos: l.at(n), Of: value}
	case declared.Is("annotation"):
		return value
	case n.Child(0).Is("wildcard"):
		l.holes[len(l.holes)-1].Type = l.declaredType(declared)
	}
	return &ir.Cast{Pos: l.at(n), Of: value, Type: l.declaredType(declared)}
}

func (l *lowerer) assignment(n *syntax.Node) ir.Node {
	return &ir.Assign{Pos: l.at(n), Target: target(l.operand(n.Field("left"))), Value: l.lower(n.Field("right"))}
}

// target turns the left side a(i) into the element that it stands for.
func target(left ir.Node) ir.Node {
	if call, ok := left.(*ir.Call); ok && len(call.Args) == 1 {
		return &ir.Op{Pos: call.Pos, Name: "[]", Args: []ir.Node{call.Fn, call.Args[0].Value}}
	}
	return left
}

func (l *lowerer) prefix(n *syntax.Node) ir.Node {
	operand := l.operand(n.Child(0))
	switch {
	case n.Has("-"):
		return &ir.Op{Pos: l.at(n), Name: "neg", Args: []ir.Node{operand}}
	case n.Has("!"):
		return &ir.Op{Pos: l.at(n), Name: "!", Args: []ir.Node{operand}}
	case n.Has("~"):
		return &ir.Op{Pos: l.at(n), Name: "~", Args: []ir.Node{operand}}
	}
	return operand
}

func (l *lowerer) postfix(n *syntax.Node) ir.Node {
	operand, name := l.operand(n.Child(0)), n.Child(-1)
	switch l.text(name) {
	case "_":
		return operand
	case "*":
		return &ir.Spread{Pos: l.at(n), Of: operand}
	}
	return &ir.Get{Pos: l.at(name), Of: operand, Name: l.word(name)}
}

// lambda lowers a function literal. In a block, its body takes in the rest.
func (l *lowerer) lambda(n *syntax.Node, rest []*syntax.Node) ir.Node {
	return l.function(n, n.Field("parameters"), append(n.Children[min(1, len(n.Children)):len(n.Children):len(n.Children)], rest...))
}

func (l *lowerer) function(n, parameters *syntax.Node, body []*syntax.Node) ir.Node {
	fn := &ir.Func{Pos: l.at(n), Expression: true}
	if len(body) > 0 {
		fn.End = l.at(body[len(body)-1]).End
	}
	if parameters.Is("bindings") {
		fn.Params = l.parameters(parameters)
	} else {
		fn.Params = []ir.Param{{Pos: l.at(parameters), Name: l.word(parameters)}}
	}
	fn.Body = l.sequence(fn.Pos, body)
	return fn
}

// colonArgument lowers the argument in Scala 3's `xs.map: x =>`.
func (l *lowerer) colonArgument(n *syntax.Node) ir.Node {
	if len(n.Children) < 2 {
		return l.lower(n.Child(0))
	}
	return l.function(n, n.Child(0), n.Children[1:])
}

// arguments is the name of the parameters of a function made of cases.
const arguments = "$arguments"

func (l *lowerer) caseFunction(n *syntax.Node) ir.Node { return matcher(l.at(n), l.cases(n)) }

func matcher(at ir.Pos, cases []ir.Case) *ir.Func {
	subject := &ir.Op{Pos: at, Name: jvm.OpSubject, Args: []ir.Node{&ir.Name{Pos: at, Name: arguments}}}
	return &ir.Func{
		Pos:        at,
		Params:     []ir.Param{{Pos: at, Name: arguments, Rest: true}},
		Body:       &ir.Match{Pos: at, Subject: subject, Cases: cases},
		Expression: true,
	}
}
