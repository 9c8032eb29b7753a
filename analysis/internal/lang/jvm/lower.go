package jvm

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// Constructor is the name of every constructor.
const Constructor = "<init>"

// Operators that the front ends emit and the library carries out.
const (
	// OpNewArray makes an array of a length, filled with a value.
	OpNewArray = "new[]"
	// OpInject resolves the placeholders in Spring's @Value. A second operand
	// stands in if the configuration has no such key.
	OpInject = "@Value"
	// OpStep adds a number to a number or a character.
	OpStep = "step"
	// OpEscape gives a collection whose content is no longer known, since it is
	// about to be changed through a view.
	OpEscape = "escape"
)

// MethodItems turns a property into a list: text is split at its commas.
const MethodItems = "$items"

// Operators that only Scala's front end emits.
const (
	// OpEntries is a collection as a loop sees it: a map gives its pairs.
	OpEntries = "entries"
	// OpSubject turns the arguments of `{ case … }` into what it matches: the
	// only one, or a tuple of them all.
	OpSubject = "subject"
)

// A Try or an Either that holds a result is an Option. One that does not is a
// tuple of one of these tags and the error.
const (
	TagFailure = "$Failure"
	TagLeft    = "$Left"
)

// SyntaxError is the reason of an Opaque that stands for text that did not parse.
const SyntaxError = "code that does not parse"

// Path lowers a dotted name.
func Path(at ir.Pos, dotted string) ir.Node {
	first, rest, more := strings.Cut(dotted, ".")
	var node ir.Node = &ir.Name{Pos: at, Name: first}
	for more {
		first, rest, more = strings.Cut(rest, ".")
		node = &ir.Get{Pos: at, Of: node, Name: first}
	}
	return node
}

// Call calls fn with arguments that have no names.
func Call(at ir.Pos, fn ir.Node, values ...ir.Node) *ir.Call {
	call := &ir.Call{Pos: at, Fn: fn, Args: make([]ir.Arg, len(values))}
	for i, value := range values {
		call.Args[i].Value = value
	}
	return call
}

// Method calls a method with arguments that have no names.
func Method(at ir.Pos, receiver ir.Node, name string, values ...ir.Node) *ir.Call {
	return Call(at, &ir.Get{Pos: at, Of: receiver, Name: name}, values...)
}

// Declare declares a variable.
func Declare(at ir.Pos, name string, value ir.Node) *ir.Assign {
	return &ir.Assign{Pos: at, Target: &ir.Name{Pos: at, Name: name}, Value: value, Declare: true}
}

// Store sets a variable that exists.
func Store(at ir.Pos, name string, value ir.Node) *ir.Assign {
	return &ir.Assign{Pos: at, Target: &ir.Name{Pos: at, Name: name}, Value: value}
}

// DoWhile lowers a loop whose body runs before the first test.
func DoWhile(at ir.Pos, body, cond ir.Node) ir.Node {
	const first = "$first"
	return &ir.Block{Pos: at, Scoped: true, Body: []ir.Node{
		Declare(at, first, &ir.Bool{Pos: at, Value: true}),
		&ir.While{
			Pos:  at,
			Cond: &ir.Logic{Pos: cond.Where(), Or: true, Left: &ir.Name{Pos: at, Name: first}, Right: cond},
			Body: body,
			Next: Store(at, first, &ir.Bool{Pos: at}),
		},
	}}
}

// Fits lowers the question whether a value fits a pattern.
func Fits(at ir.Pos, value ir.Node, pattern *ir.Pattern) ir.Node {
	return &ir.Match{Pos: at, Subject: value, Cases: []ir.Case{
		{Pattern: pattern, Body: &ir.Bool{Pos: at, Value: true}},
		{Pattern: &ir.Pattern{Pos: at}, Body: &ir.Bool{Pos: at}},
	}}
}

// SimpleName is the last segment of a dotted name.
func SimpleName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// Assigns reports whether there is an assignment anywhere in a node.
func Assigns(node ir.Node) (found bool) {
	ir.Walk(node, func(node ir.Node) bool {
		_, assign := node.(*ir.Assign)
		found = found || assign
		return !found
	})
	return found
}
