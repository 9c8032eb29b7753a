package frame

import (
	"strconv"

	"faultline/analysis/schema"
)

// The rules by which functions' result types follow from their arguments.

func always(t schema.Type) resultRule { return func(*call) schema.Type { return t } }

func gives(kind schema.Kind) resultRule { return always(schema.Of(kind)) }

func first(c *call) schema.Type { return c.arg(0) }

func element(c *call) schema.Type { return c.arg(0).Element() }

func arrayOf(rule resultRule) resultRule {
	return func(c *call) schema.Type { return schema.ArrayOf(rule(c)) }
}

func last(c *call) schema.Type { return c.arg(max(len(c.args)-1, 0)) }

// commonFrom is the common type of the arguments from the nth on.
func commonFrom(n int) resultRule {
	return func(c *call) schema.Type {
		if c.open || len(c.args) <= n {
			return schema.Type{}
		}
		return c.common(c.name, c.args[n:])
	}
}

// extreme is the result of greatest and least, which parse no strings.
func extreme(c *call) schema.Type {
	for i := 1; i < len(c.args); i++ {
		if a, b := c.arg(i-1), c.arg(i); a.Kind == schema.String && b.Numeric() || b.Kind == schema.String && a.Numeric() {
			c.mismatch(c.name, c.args[i-1], c.args[i])
			return schema.Type{}
		}
	}
	return commonFrom(0)(c)
}

func elementAt(c *call) schema.Type {
	if index := c.arg(1); c.arg(0).Kind == schema.Map {
		withElement(c)
	} else if c.arg(0).Kind == schema.Array && !vague(index) && (!integral(index) || index.Kind == schema.Long) {
		c.mismatch(c.name, c.args[0], c.args[1])
	}
	return element(c)
}

// withElement is the type that holds an array's elements, or a map's keys, and
// the second argument. No string is parsed for it.
func withElement(c *call) schema.Type {
	if c.arg(0).Kind == schema.Map {
		return c.alike(keyType(c.arg(0)), c.arg(1))
	}
	return c.alike(element(c), c.arg(1))
}

func sharedElement(c *call) schema.Type { return c.alike(element(c), c.arg(1).Element()) }

func (c *call) alike(a, b schema.Type) schema.Type {
	typ, ok := widen(a, b, c.op.Settings())
	if !vague(a) && !vague(b) && (!ok || (a.Kind == schema.String) != (b.Kind == schema.String)) {
		c.mismatch(c.name, c.args[0], c.args[1])
		return schema.Type{}
	}
	return typ
}

// checking runs a rule for its check alone.
func checking(check resultRule, kind schema.Kind) resultRule {
	return func(c *call) schema.Type {
		check(c)
		return schema.Of(kind)
	}
}

// compared is nullif, which compares its arguments with =.
func compared(c *call) schema.Type {
	equals := *c
	equals.name = "="
	comparison(&equals)
	return first(c)
}

// tried is an operator's try_ form, whose result type is left open.
func tried(operator string) resultRule {
	return func(c *call) schema.Type {
		plain := *c
		plain.name = operator
		arithmetic(&plain)
		return schema.Type{}
	}
}

// shifted is lag or lead, whose default must fit the column.
func shifted(c *call) schema.Type {
	if value, fallback := c.arg(0), c.arg(2); fallback.Numeric() && !vague(value) && !countable(value) {
		c.mismatch(c.name, c.args[0], c.args[2])
	}
	return first(c)
}

func shiftedBits(c *call) schema.Type {
	if t := c.arg(0); t.Kind == schema.Long || vague(t) {
		return t
	}
	return schema.Of(schema.Int)
}

// firstNumber is the first argument's type, a string being read as a double.
func firstNumber(c *call) schema.Type {
	if c.arg(0).Kind == schema.String {
		return schema.Of(schema.Double)
	}
	return c.arg(0)
}

func rounded(c *call) schema.Type {
	t := firstNumber(c)
	if t.Kind != schema.Decimal {
		return t
	}
	text, _ := c.literal(1)
	digits, _ := strconv.Atoi(text)
	scale := min(t.Scale, max(digits, 0))
	return decimal(min(t.Precision-t.Scale+1+scale, maxPrecision), scale)
}

func wholeNumber(c *call) schema.Type {
	switch {
	case vague(c.arg(0)) || len(c.args) > 1:
		return schema.Type{}
	case c.arg(0).Kind == schema.Decimal:
		return rounded(c)
	}
	return schema.Of(schema.Long)
}

func sum(c *call) schema.Type {
	switch t := c.arg(0); {
	case integral(t):
		return schema.Of(schema.Long)
	case t.Kind == schema.Decimal:
		return decimal(min(t.Precision+10, maxPrecision), t.Scale)
	}
	return average(c)
}

func average(c *call) schema.Type {
	switch t := c.arg(0); t.Kind {
	case schema.Unknown, schema.Interval:
		return t
	case schema.Decimal:
		return decimal(min(t.Precision+4, maxPrecision), min(t.Scale+4, maxPrecision))
	}
	return schema.Of(schema.Double)
}

// percentile gives an array when it is asked for several.
func percentile(one resultRule) resultRule {
	return func(c *call) schema.Type {
		if c.arg(1).Kind == schema.Array {
			return schema.ArrayOf(one(c))
		}
		return one(c)
	}
}

// sequence is the result of functions that take arrays and strings alike.
func sequence(c *call) schema.Type {
	for i := 1; i < len(c.args); i++ {
		if a, b := c.arg(i-1), c.arg(i); !vague(a) && !vague(b) && nested(a) != nested(b) {
			c.mismatch(c.name, c.args[i-1], c.args[i])
			return schema.Type{}
		}
	}
	if t := c.arg(0); t.Kind == schema.Array || t.Kind == schema.Binary || t.Kind == schema.Unknown {
		return t
	}
	return schema.Of(schema.String)
}

// decoded is decode(bytes, charset). With more arguments it is Oracle's CASE.
func decoded(c *call) schema.Type {
	if len(c.args) == 2 {
		return schema.Of(schema.String)
	}
	for search := 1; search+1 < len(c.args); search += 2 {
		c.op.compareWithText(c.args[0], c.args[search])
	}
	return schema.Type{}
}
