package frame

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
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
func (op *Op) compareWithText(column, other operand) {
	text, isLiteral := other.expr.(*Literal)
	if !isLiteral || text.Type.Kind != schema.String || column.culprit == nil || !column.typ.Known() {
		return
	}
	attr := column.culprit.asColumn()
	switch {
	case column.typ.Kind == schema.String && attr.Type.Numeric():
		op.seekLetters(column, other)
	case !neverParses(text.Text, column.typ):
		op.Does(attr, "compares %q with text that suits it", attr.Name)
	case op.Settings().ANSI:
		op.Does(attr, "compares %q with '%s', which is no %s: the cast fails once the job runs", attr.Name, text.Text, column.typ)
	default:
		op.Does(attr, "compares %q with '%s', which is no %s and counts as null", attr.Name, text.Text, column.typ)
	}
}

// uniteWithText notes what becomes of coalesce(status, 'none'). Under ANSI the text is cast to the type of the whole.
func (op *Op) uniteWithText(operands []operand, whole schema.Type) {
	if !op.Settings().ANSI || !whole.Known() {
		return
	}
	var texts []string
	for _, other := range operands {
		if text, isLiteral := other.expr.(*Literal); isLiteral && text.Type.Kind == schema.String {
			texts = append(texts, text.Text)
		}
	}
	for _, column := range operands {
		if _, isColumn := column.expr.(*Ref); !isColumn || column.culprit == nil {
			continue
		}
		for _, text := range texts {
			if attr := column.culprit.asColumn(); neverParses(text, whole) {
				op.Does(attr, "puts '%s' in place of %q, which is %s: the cast fails once the job runs", text, attr.Name, column.typ)
			} else {
				op.Does(attr, "puts text that suits it in place of %q", attr.Name)
			}
		}
	}
}

// goesByValues notes that a step matches a column's values as they are spelt, so that 'open', 1 and 1.0 all differ.
func (op *Op) goesByValues(column operand, does string) {
	switch {
	case column.culprit == nil || !column.typ.Known():
	case integral(column.typ):
		op.Does(column.culprit.asColumn(), "%s whole numbers", does)
	default:
		op.Does(column.culprit.asColumn(), "%s values of the type %s", does, column.typ)
	}
}

// UseValues is Use for a step that goes by the columns' values as they are spelt. The type completes the sentence in does.
func (op *Op) UseValues(f *Frame, use lineage.Use, does string, exprs ...Expr) *Frame {
	s := op.scope(f, use)
	for _, x := range exprs {
		op.goesByValues(s.operand(x), does)
	}
	return s.finish(op.derive(f))
}

// searchesText are the functions that look for one of their first two arguments in the other.
var searchesText = words.Of(`like ilike rlike regexp regexp_like regexp_count regexp_instr contains startswith endswith
	instr locate position find_in_set`)

// seekLetters notes that letters are looked for in a column, or in text that is made of it. A number has none.
func (op *Op) seekLetters(column, other operand) {
	text, isLiteral := other.expr.(*Literal)
	if !isLiteral || column.culprit == nil || !strings.ContainsFunc(text.Text, unicode.IsLetter) || strings.Contains(text.Text, `\`) {
		return
	}
	switch attr := column.culprit.asColumn(); {
	case attr.Type.Kind == schema.String:
		op.Does(attr, "looks for letters in the text of %q", attr.Name)
	case attr.Type.Numeric():
		op.Does(attr, "looks for '%s' in %q, which is a number", text.Text, attr.Name)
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
