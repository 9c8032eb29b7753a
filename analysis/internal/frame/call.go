package frame

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// function says what a SQL function accepts and returns.
type function struct {
	// ansi and legacy are its signatures, with ANSI mode on and off.
	ansi, legacy []signature
	result       resultRule
	// generate gives the columns of a function that makes rows.
	generate  func(c *call) []schema.Column
	aggregate bool
	traits    traits
}

type resultRule func(c *call) schema.Type

// call is a Call with its arguments evaluated.
type call struct {
	*Scope
	name string
	args []operand
	// open says that a star among the arguments may stand for more.
	open bool
}

// IsFunction reports whether Spark SQL has a built-in function of this name.
func IsFunction(name string) bool { return functions[strings.ToLower(name)] != nil }

// IsAggregate reports whether the function of this name sums up many rows.
func IsAggregate(name string) bool {
	fn := functions[strings.ToLower(name)]
	return fn != nil && fn.aggregate
}

// arg is the type of an argument, or unknown if there is none.
func (c *call) arg(i int) schema.Type {
	if i >= len(c.args) {
		return schema.Type{}
	}
	return c.args[i].typ
}

// literal is the text of a constant argument.
func (c *call) literal(i int) (string, bool) {
	if i < len(c.args) {
		if literal, ok := c.args[i].expr.(*Literal); ok {
			return literal.Text, true
		}
	}
	return "", false
}

func (x *Call) eval(s *Scope) schema.Type {
	c := &call{}
	fn, fits := x.prepare(s, c)
	if x.Type.Known() || fn == nil || fn.result == nil || !fits {
		return orPartial(x.Type, c.args)
	}
	return orPartial(fn.result(c), c.args)
}

// prepare evaluates the arguments into a blank call, and checks them.
func (x *Call) prepare(s *Scope, c *call) (fn *function, fits bool) {
	c.Scope, c.name = s, strings.ToLower(x.Name)
	fn = functions[c.name]
	// A function of the user's may be an aggregate too.
	if fn == nil || fn.aggregate {
		defer s.summing()()
		if s.seeThrough && s.frame.ungrouped != nil {
			defer s.enterAggregate()()
		}
	}
	s.evalAs(s.use, x.Also)
	if countsRows(x) {
		return fn, true
	}
	c.args = slices.Grow(c.args, len(x.Args))
	for _, arg := range x.Args {
		if ref, ok := arg.(*Ref); ok && ignoresType(c.name, x.Args) {
			s.anyType = ref
		}
		c.add(arg)
		s.anyType = nil
	}
	c.noteLayout()
	return fn, fn == nil || c.check(fn, x.At)
}

// symmetric are the functions to which the order of their arguments is all the same.
var symmetric = words.Of("+ * and or & | ^ = != <=> greatest least count corr covar_pop covar_samp")

// ranksStructs are the functions that compare structs, field by field.
var ranksStructs = words.Of("max min max_by min_by greatest least array_max array_min array_sort sort_array < <= > >=")

// noteLayout notes whether the result shows the order or the names of its inputs.
func (c *call) noteLayout() {
	columns := 0
	for _, arg := range c.args {
		if arg.culprit != nil {
			columns++
		}
	}
	for _, arg := range c.args {
		if ranksStructs[c.name] {
			c.op.TakesFieldsInOrder(arg.culprit, arg.typ)
		}
		if ref, isColumn := arg.expr.(*Ref); isColumn && arg.culprit != nil && arg.typ.Known() {
			c.noteRepresentation(&Attr{Name: AutoName(ref), Value: arg.culprit}, arg.typ)
		}
	}
	c.noteTimeOfDay()
	if searchesText[c.name] && len(c.args) > 1 {
		c.op.seekLetters(c.args[0], c.args[1])
		c.op.seekLetters(c.args[1], c.args[0])
	}
	c.ordered = c.ordered || columns > 1 && !symmetric[c.name]
	if t := c.arg(0); (c.name == "to_json" || c.name == "to_xml") && (t.Known() || evidence.IsPartial(t)) {
		c.spells += evidence.FieldsText(t)
	}
}

// readsText are the functions that make text of any value, and give something else than text.
var readsText = words.Of(`length len char_length character_length bit_length octet_length ascii crc32 instr locate position levenshtein
	like ilike rlike regexp regexp_like regexp_count regexp_instr contains startswith endswith find_in_set split`)

// noteRepresentation notes that the result depends on how a value is stored or spelt: 1 and 1.0 have other hashes and lengths.
func (c *call) noteRepresentation(column *Attr, t schema.Type) {
	switch {
	case c.name == "hash" || c.name == "xxhash64":
		c.op.Does(column, "hashes %q as %s", column.Name, t)
	case readsText[c.name] && integral(t):
		c.op.Does(column, "spells %q as a whole number for %s", column.Name, c.name)
	case readsText[c.name] && t.Kind != schema.String:
		c.op.Does(column, "spells %q as %s for %s", column.Name, t, c.name)
	}
}

// ignoresType reports whether a call gives the same for a column that has
// turned into text.
func ignoresType(name string, args []Expr) bool {
	switch name {
	case "count", "approx_count_distinct", "isnull", "isnotnull":
		return true
	case "=", "!=", "<=>", "in", "like", "ilike", "rlike":
		return slices.ContainsFunc(args, func(arg Expr) bool {
			literal, ok := arg.(*Literal)
			return ok && literal.Type.Kind == schema.String
		})
	}
	return false
}

// enterAggregate turns to the rows before grouping, until the result is called.
// The aggregate's own results stay visible: ORDER BY sum(total) may mean one.
func (s *Scope) enterAggregate() func() {
	frame, aliases := s.frame, s.aliases
	s.frame, s.aliases = frame.ungrouped, frame.attrs
	return func() { s.frame, s.aliases = frame, aliases }
}

func (c *call) add(arg Expr) {
	switch arg := arg.(type) {
	case *Star:
		operands, open := c.starOperands(arg)
		c.args, c.open = append(c.args, operands...), c.open || open
	case *Lambda:
		c.args = append(c.args, operand{expr: arg, typ: arg.apply(c.Scope, c.lambdaParams())})
	case *Unknown:
		c.args, c.open = append(c.args, c.operand(arg)), true
	default:
		c.args = append(c.args, c.operand(arg))
	}
}

// lambdaParams are the types that a higher-order function hands to its lambda.
func (c *call) lambdaParams() []schema.Type {
	switch first := c.arg(0); {
	case c.name == "aggregate" || c.name == "reduce":
		return []schema.Type{{}, elementOf(first)}
	case c.name == "zip_with":
		return []schema.Type{elementOf(first), elementOf(c.arg(1))}
	case first.Kind == schema.Map:
		return []schema.Type{keyType(first), first.Element()}
	default:
		return []schema.Type{elementOf(first)}
	}
}

func keyType(t schema.Type) schema.Type {
	if t.Key == nil {
		return schema.Type{}
	}
	return *t.Key
}
