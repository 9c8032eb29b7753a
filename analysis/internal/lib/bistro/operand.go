package bistro

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lazy"
)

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
func (j *run) formula(c *eval.Call) *expression {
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
