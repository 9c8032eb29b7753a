package bistro

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/ir"
	"faultline/analysis/internal/lazy"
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
		return strings.HasPrefix(old.condition, made.condition)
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

// operand is one argument of a definition: a column, a path of them, or a formula.
type operand struct {
	hops []*mention
	// others are further operands that count as one with it: the rest of a
	// formula, or what it is in another branch.
	others []operand
	// unknown is set where some of it cannot be read, and null where it is null.
	unknown *eval.Unknown
	null    bool
}

// paths lists the operand and all within it.
func (o operand) paths() []operand {
	all := []operand{o}
	for _, other := range o.others {
		all = append(all, other.paths()...)
	}
	return all
}

// start is the table that it starts in, or nil.
func (o operand) start() *table {
	for _, p := range o.paths() {
		if len(p.hops) > 0 {
			return p.hops[0].table
		}
	}
	return nil
}

func isOperand(v eval.Value) bool {
	switch v.(type) {
	case *mention, *path, *expression, *eval.List:
		return true
	}
	return false
}

// lambdaOperands are the columns after the function at a position, or those of
// an expression that stands in its place.
func lambdaOperands(c *eval.Call, position int) []operand {
	switch function := argument(c, position).(type) {
	case *expression:
		if len(c.Args) == position+1 {
			return function.operands
		}
	case *eval.Unknown:
		if len(c.Args) == position+1 && !strings.HasPrefix(function.Type.Name, "Eval") && c.Name != "accumulate" {
			return []operand{{unknown: function}}
		}
	}
	return operands(c, after(c.Args, position+1))
}

func operands(c *eval.Call, args []eval.Value) []operand {
	items, rest := c.M.Items(flatten(c, args))
	var all []operand
	for _, item := range items {
		all = append(all, operandOf(c, item))
	}
	if rest != nil {
		all = append(all, operand{unknown: rest})
	}
	return all
}

func operandOf(c *eval.Call, v eval.Value) (made operand) {
	switch v := c.M.Decide(v).(type) {
	case *mention:
		v.touched, made.hops = true, []*mention{v}
	case *path:
		for _, hop := range operands(c, []eval.Value{v.columns}) {
			if len(hop.hops) == 0 {
				made.others = append(made.others, hop)
			}
			made.hops = append(made.hops, hop.hops...)
		}
	case *expression:
		made.others = v.operands
	case *eval.Choice:
		made.others = operands(c, c.M.Alternatives(v))
	case eval.Null:
		made.null = true
	default:
		made.unknown = c.M.Why(v, c.At)
	}
	return made
}

// path is a ColumnPath: columns, each of which starts where the one before ends.
type path struct{ columns *eval.List }

func (*path) TypeName() string { return "ColumnPath" }

// Invoke implements eval.Native.
func (p *path) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "columns" {
		return p.columns, true
	}
	items, _ := c.M.Items(p.columns)
	for _, item := range items {
		if hop, ok := item.(*mention); ok && !c.Operator {
			hop.touched = true
		}
	}
	return nil, false
}

// expression is a function together with its columns: an Expr or a formula.
type expression struct{ operands []operand }

func (*expression) TypeName() string { return "Expression" }

// Invoke implements eval.Native.
func (e *expression) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "getEvaluator":
		return e, true
	case "getParameterPaths":
		paths := c.M.Seq()
		for _, own := range e.operands {
			c.M.Append(paths, &expression{[]operand{own}})
		}
		return paths, true
	case "setParameterPaths":
		e.operands = operands(c, c.Args)
		return eval.Null{}, true
	}
	return nil, false
}

var (
	formulaPath = lazy.Pattern(`\[[^\]]*\](?:\s*\.\s*\[[^\]]*\])*`)
	formulaName = lazy.Pattern(`\[([^\]]*)\]`)
)

// formula reads new FormulaExp4j("[Qty] * [Item].[Price]", table).
func (j *Job) formula(c *eval.Call) *expression {
	text, start := c.M.Text(argument(c, 0), c.At), j.database(c, nil).table(c, argument(c, 1))
	made := &expression{}
	if hole := text.Hole(); hole != nil {
		made.operands = []operand{{unknown: hole}}
	}
	for _, whole := range formulaPath().FindAllStringIndex(text.S, -1) {
		written := text.Slice(whole[0], whole[1])
		if strings.EqualFold(written.S, "[out]") || !written.Known() {
			continue // [out] is the running total.
		}
		var hops []*mention
		for t, names := start, formulaName().FindAllStringSubmatchIndex(written.S, -1); len(names) > 0; names = names[1:] {
			hop := t.mention(c, written.Slice(names[0][2], names[0][3]))
			if hop.touched, hops = true, append(hops, hop); hop.column == nil {
				break
			}
			t = hop.column.output
		}
		made.operands = append(made.operands, operand{hops: hops})
	}
	return made
}
