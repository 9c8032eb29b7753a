package frame

import (
	"slices"
	"strings"

	"faultline/analysis/schema"
)

// arithmetic is the result of + - * / and %.
func arithmetic(c *call) schema.Type {
	a, b := c.arg(0), c.arg(1)
	if len(c.args) == 2 {
		c.op.pairTypes(c.args[0], c.args[1])
	}
	if len(c.args) != 2 || vague(a) || vague(b) {
		return schema.Type{}
	}
	if a.Kind == schema.Interval || b.Kind == schema.Interval || temporal(a) || temporal(b) {
		return timeArithmetic(c, a, b)
	}
	settings := c.op.Settings()
	if !countable(a) || !countable(b) || settings.ANSI && a.Kind == schema.String && b.Kind == schema.String {
		c.mismatch(c.name, c.args[0], c.args[1])
		return schema.Type{}
	}
	typ, _ := widen(a, b, settings)
	switch {
	case typ.Kind == schema.Decimal:
		return decimalArithmetic(c.name, c.args[0].asDecimal(), c.args[1].asDecimal())
	case typ.Kind == schema.String || c.name == "/":
		return schema.Of(schema.Double)
	}
	return typ
}

// asDecimal gives an integer literal only the digits that it has, as Spark does.
func (o operand) asDecimal() schema.Type {
	if literal, ok := o.expr.(*Literal); ok && integral(o.typ) {
		return decimal(len(strings.TrimPrefix(literal.Text, "-")), 0)
	}
	return asDecimal(o.typ)
}

func decimalArithmetic(operator string, a, b schema.Type) schema.Type {
	scale := max(a.Scale, b.Scale)
	switch operator {
	case "*":
		return decimal(a.Precision+b.Precision+1, a.Scale+b.Scale)
	case "/":
		scale = max(6, a.Scale+b.Precision+1)
		return decimal(a.Precision-a.Scale+b.Scale+scale, scale)
	case "+", "-":
		return decimal(max(a.Precision-a.Scale, b.Precision-b.Scale)+scale+1, scale)
	}
	return decimal(min(a.Precision-a.Scale, b.Precision-b.Scale)+scale, scale)
}

func timeArithmetic(c *call, a, b schema.Type) schema.Type {
	if c.name == "+" && !temporal(a) {
		a, b = b, a
	}
	additive := c.name == "+" || c.name == "-"
	text := a.Kind == schema.String || b.Kind == schema.String
	switch {
	case !temporal(a) && !temporal(b) && (!additive || !a.Numeric() && !b.Numeric() && countable(a) && countable(b)),
		c.name == "-" && text && (c.op.Settings().ANSI || b.Kind == schema.Date),
		additive && text && slices.ContainsFunc(c.args, isLiteral):
		return schema.Type{}
	case additive && a.Kind == schema.Date && b.Kind == schema.Interval:
		return dateMoved(c)
	case additive && temporal(a) && b.Kind == schema.Interval, additive && a.Kind == schema.Date && integral(b) && b.Kind != schema.Long:
		return a
	case c.name == "-" && temporal(a) && temporal(b):
		return schema.Of(schema.Interval)
	}
	c.mismatch(c.name, c.args[0], c.args[1])
	return schema.Type{}
}

// dateMoved is a date if the interval is one of days or more, and else a timestamp.
func dateMoved(c *call) schema.Type {
	text, written := c.literal(1)
	switch {
	case !written || c.arg(1).Kind != schema.Interval:
		return schema.Type{}
	case strings.Contains(text, "HOUR") || strings.Contains(text, "MINUTE") || strings.Contains(text, "SECOND"):
		return schema.Of(schema.Timestamp)
	}
	return schema.Of(schema.Date)
}

func isLiteral(o operand) bool {
	_, literal := o.expr.(*Literal)
	return literal
}

// comparison checks the first argument against each of the others.
func comparison(c *call) schema.Type {
	equality := c.name == "=" || c.name == "!=" || c.name == "<=>"
	for i := 1; i < len(c.args); i++ {
		c.op.pairTypes(c.args[0], c.args[i])
		if !canCompare(c.arg(0), c.arg(i), equality, c.op.Settings()) {
			c.mismatch(c.name, c.args[0], c.args[i])
			break
		}
		c.op.compareColumns(c.args[0], c.args[i])
		c.op.compareWithText(c.args[0], c.args[i])
		c.op.compareWithText(c.args[i], c.args[0])
	}
	return schema.Of(schema.Boolean)
}
