package syntax

import (
	"strings"

	"faultline/analysis/internal/lang/words"
)

// shape is the kind of a node, then the roles of its children. It is nil for what a language lacks.
type shape []string

// shapes say how a grammar spells what the quick parser reads.
type shapes struct {
	// standIn is the literal that takes the place of that in the abridged text.
	standIn string
	// statement reads one, and terminator ends it. containers are the kinds of node that hold statements.
	statement  func(*quickParser) bool
	terminator string
	containers map[string]bool
	// endsAtLine says that a line ends a chain outside brackets, as in Python.
	endsAtLine bool
	// callsByName says that a call holds its receiver and its name, and not a member.
	callsByName bool
	// callable are the keywords that are names before a bracket.
	callable map[string]bool

	call, arguments, keyword, member, subscript, creation, arrayCreation, generic, list, tuple shape
	// typeBrackets are those around the arguments of a type.
	typeBrackets [2]string

	integer, float string
	// constants gives the kind of each word that is one.
	constants map[string]string
	// stringKinds are those of a string and, if that is a node, of its content.
	stringKinds  [2]string
	interpolated shape

	// lambda reads one, and is nil where none is read. negation is unset where a minus is part of a number.
	lambda           func(*quickParser) bool
	binary, negation shape
	// operators gives some their precedence, and symbols are the bytes that would lengthen them.
	operators map[string]int
	symbols   string
	// operatorKind is set if an operator is a named node.
	operatorKind string
}

// boolean is the one kind of constant that holds a token.
const boolean = "boolean_literal"

var (
	javaShapes = shapes{
		standIn: "null", statement: (*quickParser).javaStatement, terminator: ";", callsByName: true,
		containers: words.Of("program block constructor_body switch_block_statement_group"),

		call: shape{"method_invocation", "object", "name", "arguments"}, arguments: shape{"argument_list"},
		member: shape{"field_access", "object", "field"}, subscript: shape{"array_access", "array", "index"},
		creation:      shape{"object_creation_expression", "type", "arguments"},
		arrayCreation: shape{"array_creation_expression", "type", "dimensions", "value"},
		generic:       shape{"generic_type"}, typeBrackets: [2]string{"<", ">"},

		integer: "decimal_integer_literal", float: "decimal_floating_point_literal",
		constants:   map[string]string{"true": "true", "false": "false", "null": "null_literal"},
		stringKinds: [2]string{"string_literal", "string_fragment"},

		binary: shape{"binary_expression", "left", "right"}, negation: shape{"unary_expression", "operand"},
		operators: levels("||", "&&", "== !=", "+ -", "* / %"), symbols: "+-=>*/%!&|",
	}
	pythonShapes = shapes{
		standIn: "None", statement: (*quickParser).pythonStatement, containers: words.Of("module block"), endsAtLine: true, callable: words.Of("print"),

		call: shape{"call", "function", "arguments"}, arguments: shape{"argument_list"}, keyword: shape{"keyword_argument", "name", "value"},
		member: shape{"attribute", "object", "attribute"}, subscript: shape{"subscript", "value", "subscript"},
		list: shape{"list"}, tuple: shape{"tuple"},

		integer: "integer", float: "float", constants: map[string]string{"True": "true", "False": "false", "None": "none"},

		binary: shape{"binary_operator", "left", "right"}, negation: shape{"unary_operator", "argument"}, lambda: (*quickParser).pythonLambda,
		operators: levels("|", "&", "+ -", "* / %"), symbols: "+-=<>*/%!&|",
	}
	scalaShapes = shapes{
		standIn: "null", statement: (*quickParser).scalaStatement, callable: words.Of("as"),
		containers: words.Of("compilation_unit block template_body indented_block case_clause"),

		call: shape{"call_expression", "function", "arguments"}, arguments: shape{"arguments"}, keyword: shape{"assignment_expression", "left", "right"},
		member: shape{"field_expression", "value", "field"}, creation: shape{"instance_expression", "", "arguments"}, tuple: shape{"tuple_expression"},
		generic: shape{"generic_type", "type", "type_arguments"}, typeBrackets: [2]string{"[", "]"},

		integer: "integer_literal", float: "floating_point_literal",
		constants:   map[string]string{"true": boolean, "false": boolean, "null": "null_literal"},
		stringKinds: [2]string{"string"}, interpolated: shape{"interpolated_string_expression", "interpolator"},

		binary: shape{"infix_expression", "left", "operator", "right"}, operatorKind: "operator_identifier", lambda: (*quickParser).scalaLambda,
		operators: levels("+ - * / % ++ == != === =!= < > <= >= && || ->"), symbols: `!#%&*+-/:<=>?@\^|~`,
	}
)

// levels numbers some lists of operators from 1, the loosest first.
func levels(lists ...string) map[string]int {
	all := map[string]int{}
	for i, list := range lists {
		for operator := range strings.FieldsSeq(list) {
			all[operator] = i + 1
		}
	}
	return all
}
