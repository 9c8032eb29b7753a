package scala

import (
	"slices"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

// infix flattens a chain of operators and rebuilds it by Scala's precedence.
// The grammar has none: it reads 1 + 2 * 3 as (1 + 2) * 3.
func (l *lowerer) infix(n *syntax.Node) ir.Node {
	var c chain
	for ; n.Is("infix_expression") && (c.operators == nil || n.Find(syntax.Error) == nil); n = n.Field("left") {
		c.operators = append(c.operators, n.Field("operator"))
		c.operands = append(c.operands, n.Field("right"))
	}
	c.operands = append(c.operands, n)
	slices.Reverse(c.operators)
	slices.Reverse(c.operands)
	return l.climb(&c, 0)
}

// chain is what is left of operands with operators between them.
type chain struct {
	operands, operators []*syntax.Node
	// last is the operand that was taken last.
	last *syntax.Node
}

func (c *chain) take() *syntax.Node {
	c.last, c.operands = c.operands[0], c.operands[1:]
	return c.last
}

// climb lowers the next operand and the operators that bind at least so tightly.
func (l *lowerer) climb(c *chain, least int) ir.Node {
	first := c.take()
	left := l.operand(first)
	binds := func(least int) bool { return len(c.operators) > 0 && precedence(l.word(c.operators[0])) >= least }
	for binds(least) {
		operator := c.operators[0]
		c.operators = c.operators[1:]
		name := l.word(operator)
		tighter := precedence(name) + 1
		if strings.HasSuffix(name, ":") {
			tighter--
		}
		var args []ir.Arg
		switch {
		case name == "with":
			left = l.mixIn(left, c.take())
			continue
		case !binds(tighter) && (precedence(name) == letters || name == "+=" || name == "-="):
			args = l.arguments(c.take())
		default:
			args = []ir.Arg{{Value: l.climb(c, tighter)}}
		}
		at := l.at(first)
		at.End = l.at(c.last).End
		left = l.apply(at, left, &ir.Get{Pos: l.at(operator), Name: name}, args)
	}
	return left
}

// The two lowest precedences.
const (
	assigning = iota
	letters
)

func precedence(operator string) int {
	first, _ := utf8.DecodeRuneInString(operator)
	switch {
	case isLetter(first):
		return letters
	case strings.HasSuffix(operator, "=") && first != '=' && !plainOperators[operator]:
		return assigning
	}
	levels := []string{"|", "^", "&", "=!", "<>", ":", "+-", "*/%"}
	for i, level := range levels {
		if strings.ContainsRune(level, first) {
			return letters + 1 + i
		}
	}
	return letters + 1 + len(levels)
}

var plainOperators = set("+ - * / % == != < <= > >= & | ^")

// apply lowers one operator, which comes as a method that has no receiver yet.
func (l *lowerer) apply(at ir.Pos, left ir.Node, method *ir.Get, args []ir.Arg) ir.Node {
	name, operands := method.Name, []ir.Node{left}
	for _, arg := range args {
		operands = append(operands, arg.Value)
	}
	switch {
	case precedence(name) == assigning && name != "!==":
		return l.compound(at, method, operands)
	case len(args) != 1:
	case plainOperators[name]:
		return &ir.Op{Pos: at, Name: name, Args: operands}
	case name == "&&" || name == "||":
		return &ir.Logic{Pos: at, Or: name == "||", Left: left, Right: operands[1]}
	case name == "->" || name == "→":
		return pair(at, left, operands[1])
	case name == "eq":
		return &ir.Op{Pos: at, Name: "is", Args: operands}
	case name == "ne":
		return &ir.Op{Pos: at, Name: "!", Args: []ir.Node{&ir.Op{Pos: at, Name: "is", Args: operands}}}
	case strings.HasSuffix(name, ":"):
		left, args[0].Value = args[0].Value, left
	}
	method.Of = left
	return desugar(&ir.Call{Pos: at, Fn: method, Args: args})
}

// mutators are the compound operators that a buffer has as methods.
var mutators = set("+= ++= -= --=")

// compound lowers a += b. On a var that holds no buffer it is a = a + b.
// Otherwise the library decides by the value, and gives what to store back.
func (l *lowerer) compound(at ir.Pos, method *ir.Get, operands []ir.Node) ir.Node {
	left := operands[0]
	name, assignable := variableName(left)
	var value ir.Node = &ir.Op{Pos: at, Name: method.Name, Args: operands}
	if plain := strings.TrimSuffix(method.Name, "="); l.rebinds[name] || !mutators[method.Name] {
		value = left
		for _, operand := range operands[1:] {
			if strings.HasSuffix(plain, ":") {
				value, operand = operand, value // xs ::= x is xs = x :: xs
			}
			value = l.apply(at, value, &ir.Get{Pos: method.Pos, Name: strings.TrimRight(plain, "=")}, []ir.Arg{{Value: operand}})
		}
	}
	if !assignable {
		return value
	}
	return &ir.Assign{Pos: at, Target: target(left), Value: value}
}

// variableName says whether a node can be read and then written with no other
// effect, and gives its name if it is a variable or a field.
func variableName(node ir.Node) (name string, assignable bool) {
	switch n := node.(type) {
	case *ir.Name:
		return n.Name, true
	case *ir.This:
		return "", true
	case *ir.Get:
		_, assignable = variableName(n.Of)
		return n.Name, assignable
	case *ir.Call:
		_, assignable = variableName(n.Fn)
		return "", assignable && len(n.Args) == 1 && !jvm.Assigns(n.Args[0].Value)
	}
	return "", false
}
