package bistro

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

type kind int

const (
	undefined kind = iota
	calculated
	linked
	projected
	accumulated
	rolled
	product
	ranged
)

// definition says what a column's values, or a table's rows, are computed from.
type definition struct {
	kind   kind
	method string
	at     ir.Pos
	// condition is the branch in which it was made.
	condition string
	// values are what a function gets, or what a link matches with keys.
	values, keys, group, distance, filter []operand
	// binned says that a link's one value is sorted into the intervals of a range table.
	binned bool
}

func (d *definition) operands() []operand {
	return slices.Concat(d.group, d.distance, d.values, d.keys, d.filter)
}

// definitions are those that may be in force.
type definitions []*definition

// with replaces those that were made in the same branch, or in one inside it.
func (all definitions) with(made *definition) definitions {
	all = slices.DeleteFunc(all, func(old *definition) bool {
		return made.condition == "" || strings.HasPrefix(old.condition+" and ", made.condition+" and ")
	})
	if made.kind == undefined {
		return all
	}
	return append(all, made)
}

func (all definitions) has(wanted kind) bool {
	return slices.ContainsFunc(all, func(d *definition) bool { return d.kind == wanted })
}

// definers read the arguments of each method that defines a column, under its
// names before and after v0.8.
var definers = map[string]func(*eval.Call, *column, *definition){
	"calc": calculate, "calculate": calculate,
	"link": link, "proj": link, "project": link,
	"accu": accumulate, "accumulate": accumulate,
	"roll": roll,
}

func calculate(c *eval.Call, _ *column, d *definition) {
	d.kind, d.values = calculated, lambdaOperands(c, 0)
}

func accumulate(c *eval.Call, _ *column, d *definition) {
	function := 1
	if c.Name == "accumulate" && len(c.Args) > 2 && !isOperand(c.Args[2]) {
		function = 2 // the remover
	}
	d.kind, d.group, d.values = accumulated, operands(c, []eval.Value{argument(c, 0)}), lambdaOperands(c, function)
}

func roll(c *eval.Call, _ *column, d *definition) {
	function := 2
	if _, fourth := argument(c, 3).(*eval.Closure); fourth || isOperand(argument(c, 0)) {
		function = 3
		if c.Args[0] != (eval.Null{}) {
			d.distance = operands(c, c.Args[:1])
		}
	}
	d.kind, d.values = rolled, lambdaOperands(c, function)
}

func link(c *eval.Call, own *column, d *definition) {
	if d.kind = projected; c.Name == "link" {
		d.kind = linked
	}
	d.values, d.keys = operands(c, []eval.Value{argument(c, 0)}), operands(c, after(c.Args, 1))
	_, several := argument(c, 0).(*eval.List)
	startIn := func(side []operand, t *table) bool {
		return slices.ContainsFunc(side, func(o operand) bool { return o.start() == t })
	}
	switch {
	case len(c.Args) == 1 && !several:
		d.binned = true
	case len(d.keys) == 0 && d.kind == projected:
		for _, key := range own.output.columns {
			if key.key {
				d.keys = append(d.keys, operand{hops: []*mention{{table: own.output, column: key, name: key.name, at: c.At}}})
			}
		}
	case own.input != own.output && startIn(d.values, own.output) && !startIn(d.keys, own.output):
		// Up to v0.4 the keys come first.
		d.values, d.keys = d.keys, d.values
	}
}
