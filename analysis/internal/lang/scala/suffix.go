package scala

import (
	"slices"

	"faultline/analysis/internal/lang/syntax"
)

// tighten moves each suffix that the grammar has hung on a whole operation to
// its last operand. With no error, it reads
//
//	total + row.getAs[Int]("age")
//
// as (total + row.getAs)[Int]("age").
func tighten(n *syntax.Node) {
	for _, child := range n.Children {
		tighten(child)
	}
	switch n.Kind {
	case "generic_function", "call_expression", "field_expression":
		sink(n)
	}
}

func sink(suffix *syntax.Node) {
	operation := suffix.Child(0)
	if !operation.Is("infix_expression") && !operation.Is("prefix_expression") || len(operation.Children) == 0 {
		return
	}
	operand := operation.Child(-1)
	moved := *suffix
	moved.Role, moved.Start, operand.Role = operand.Role, operand.Start, operation.Role
	moved.Children = slices.Concat([]*syntax.Node{operand}, suffix.Children[1:])
	suffix.Kind, suffix.Children, suffix.Tokens = operation.Kind, operation.Children, operation.Tokens
	suffix.Children[len(suffix.Children)-1] = &moved
	sink(&moved)
}
