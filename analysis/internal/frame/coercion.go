package frame

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

var (
	flagWords = words.Of(`t true y yes 1 f false n no 0`)
	dayWords  = words.Of(`epoch now today tomorrow yesterday`)
)

// neverParses reports whether a cast of some text to a type is sure to fail.
func neverParses(text string, to schema.Type) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	switch {
	case strings.ContainsAny(text, "${%"):
		return false // A template fills it in.
	case to.Numeric():
		_, err := strconv.ParseFloat(strings.TrimRight(text, "df"), 64)
		return err != nil && !strings.Contains(text, "inf")
	case to.Kind == schema.Boolean:
		return !flagWords[text]
	}
	return temporal(to) && (text == "" || text[0] > '9' && text[0] != 't' && !dayWords[text])
}

// compareWithText notes what becomes of status = 'open'. Spark casts the text to the column's type once it runs, which
// gives null or, under ANSI, an error.
func (c *call) compareWithText(column, other operand) {
	text, isLiteral := other.expr.(*Literal)
	if !isLiteral || text.Type.Kind != schema.String || column.culprit == nil || !column.typ.Known() {
		return
	}
	attr := column.culprit.asColumn()
	switch {
	case column.typ.Kind == schema.String && attr.Type.Numeric():
		c.seekLetters(column, other)
	case !neverParses(text.Text, column.typ):
		c.op.Does(attr, "compares %q with text that suits it", attr.Name)
	case c.op.Settings().ANSI:
		c.op.Does(attr, "compares %q with '%s', which is no %s: the cast fails once the job runs", attr.Name, text.Text, column.typ)
	default:
		c.op.Does(attr, "compares %q with '%s', which is no %s and counts as null", attr.Name, text.Text, column.typ)
	}
}

// searchesText are the functions that look for their second argument in the text of their first.
var searchesText = words.Of(`like ilike rlike regexp regexp_like contains startswith endswith`)

// seekLetters notes that letters are looked for in a column, or in text that is made of it. A number has none.
func (c *call) seekLetters(column, other operand) {
	text, isLiteral := other.expr.(*Literal)
	if !isLiteral || column.culprit == nil || !strings.ContainsFunc(text.Text, unicode.IsLetter) || strings.Contains(text.Text, `\`) {
		return
	}
	switch attr := column.culprit.asColumn(); {
	case attr.Type.Kind == schema.String:
		c.op.Does(attr, "looks for letters in the text of %q", attr.Name)
	case attr.Type.Numeric():
		c.op.Does(attr, "looks for '%s' in %q, which is a number", text.Text, attr.Name)
	}
}

// compareColumns notes that Spark casts a column of text to the type of the one that it is compared with.
func (op *Op) compareColumns(a, b operand) {
	for _, pair := range [...][2]operand{{a, b}, {b, a}} {
		text, other := pair[0], pair[1]
		if text.typ.Kind != schema.String || text.culprit == nil || other.culprit == nil || !other.typ.Known() {
			continue
		}
		op.Does(text.culprit.asColumn(), "takes the text of %q as %s", text.culprit.From.Column, other.typ)
		noted := &op.effects[len(op.effects)-1]
		noted.Origins, noted.MayFail = slices.Concat(noted.Origins, other.culprit.Origins), op.Settings().ANSI && other.typ.Kind != schema.String
	}
}

// readsTimeOfDay are the functions whose result differs between a day and a later moment of it.
var readsTimeOfDay = words.Of(`= != <=> in between unix_timestamp to_unix_timestamp months_between hour minute second`)

// noteTimeOfDay notes that a date and a timestamp give other results: day <= '2024-01-31' keeps that day, but only its midnight.
// With < and >= they do not.
func (c *call) noteTimeOfDay() {
	for i, arg := range c.args {
		matters := readsTimeOfDay[c.name] || i == 0 && (c.name == "<=" || c.name == ">") || i == 1 && (c.name == "<" || c.name == ">=")
		if _, isColumn := arg.expr.(*Ref); matters && isColumn && arg.culprit != nil && temporal(arg.typ) {
			column := arg.culprit.asColumn()
			if arg.typ.Kind == schema.Date {
				c.op.Does(column, "takes %q as a whole day", column.Name)
			} else {
				c.op.Does(column, "heeds the time of day of %q", column.Name)
			}
		}
	}
}
