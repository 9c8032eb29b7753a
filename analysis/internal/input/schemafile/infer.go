package schemafile

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

// spelling is how a text file spells its values.
type spelling struct {
	null, nan, positiveInf, negativeInf string
	// nulls is the option NullValues.
	nulls string
	// date and timestamp are nil for Spark's own forms.
	date, timestamp *regexp.Regexp
	// noDates makes timestamps of dates, as preferDate=false does.
	noDates      bool
	decimalComma bool
}

var defaultSpelling = spelling{nan: "NaN", positiveInf: "Inf", negativeInf: "-Inf"}

// guess is what the values seen so far say of a column's type.
type guess struct {
	kind schema.Kind
	// digits is the precision of a Decimal.
	digits int
	// culprit is the first value that fitted no other type than string, and line
	// is its place.
	culprit string
	line    int
	// typed and values count the values that are not text, and all that are not null.
	typed, values int
	// present counts the latter too, and goes on when the type is settled.
	present int
}

// add follows Spark's CSVInferSchema: each value is tried as the type so far and
// then as each wider one.
func (g *guess) add(value string, line int, s *spelling) {
	if value == "" || value == s.null || s.nulls != "" && strings.Contains(s.nulls, "\n"+value+"\n") {
		return
	}
	g.values, g.present = g.values+1, g.present+1
	if g.kind == schema.String {
		// A few more values tell a column of text from numbers with a flaw.
		const enough = 50
		if g.values > enough {
			g.values--
		} else if kind, _ := s.kindOf(value, schema.Unknown); kind != schema.String {
			g.typed++
		}
		return
	}
	if g.kind == schema.Int && len(value) <= alwaysInt && allDigits(value) || g.kind == schema.Double && isPlainNumber(value) {
		g.typed++
		return
	}
	kind, digits := s.kindOf(value, g.kind)
	if kind != schema.String {
		g.typed++
	}
	g.widen(kind, digits)
	if g.kind == schema.String {
		g.culprit, g.line = value, line
	}
}

// ladder is the order in which Spark tries the types.
var ladder = map[schema.Kind]int{
	schema.Int: 0, schema.Long: 1, schema.Decimal: 2, schema.Double: 3,
	schema.Date: 4, schema.Timestamp: 5, schema.Boolean: 6,
}

func (g *guess) widen(kind schema.Kind, digits int) {
	switch {
	case g.kind == schema.Unknown || g.kind == kind:
	case schema.Of(g.kind).Numeric() && schema.Of(kind).Numeric(), g.kind == schema.Date && kind == schema.Timestamp:
		g.digits = max(g.digits, wholeDigits[g.kind])
	default:
		kind = schema.String
	}
	g.kind, g.digits = kind, max(g.digits, digits)
}

// wholeDigits is the precision of the decimal that holds an integer type.
var wholeDigits = map[schema.Kind]int{schema.Int: 10, schema.Long: 20}

func (g *guess) result() schema.Type {
	switch g.kind {
	case schema.Unknown:
		return schema.Of(schema.String)
	case schema.Decimal:
		return schema.Type{Kind: schema.Decimal, Precision: g.digits}
	}
	return schema.Of(g.kind)
}

// kindOf is the first type, from soFar on, that holds the value.
func (s *spelling) kindOf(value string, soFar schema.Kind) (schema.Kind, int) {
	if soFar != schema.Date && soFar != schema.Timestamp && soFar != schema.Boolean {
		if kind, digits := s.numberKind(value, soFar); kind != schema.Unknown {
			return kind, digits
		}
	}
	switch {
	case soFar != schema.Timestamp && soFar != schema.Boolean && !s.noDates && s.isDate(value):
		return schema.Date, 0
	case soFar != schema.Boolean && s.isTimestamp(value):
		return schema.Timestamp, 0
	case strings.EqualFold(value, "true") || strings.EqualFold(value, "false"):
		return schema.Boolean, 0
	}
	return schema.String, 0
}

// A decimal has at most maxPrecision digits, and any alwaysInt digits fit an int.
const maxPrecision, alwaysInt = 38, 9

var (
	// javaDouble is what Double.parseDouble takes, once it has trimmed the value.
	javaDouble = lazy.Pattern(`^[+-]?(NaN|Infinity|((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|0[xX]([[:xdigit:]]+\.?[[:xdigit:]]*|\.[[:xdigit:]]+)[pP][+-]?\d+)[fFdD]?)$`)
	scientific = lazy.Pattern(`^[+-]?(\d*)\.?(\d*)(?:[eE]([+-]?\d{1,4}))?$`)
	withComma  = lazy.Pattern(`^[+-]?(\d+|\d{1,3}([. \x{a0}\x{202f}]\d{3})+),\d+([eE][+-]?\d+)?$`)
)

func (s *spelling) numberKind(value string, soFar schema.Kind) (schema.Kind, int) {
	whole, fraction, plain := plainNumber(value)
	switch {
	case plain && (fraction || soFar == schema.Double):
		return schema.Double, 0
	case plain:
		return wholeKind(value, whole, soFar)
	case value == s.nan || value == s.positiveInf || value == s.negativeInf:
		return schema.Double, 0
	case value != "" && soFar != schema.Double && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsDigit(r) }):
		digits := strings.Repeat("1", utf8.RuneCountInString(value)) // Java reads the digits of any script.
		return wholeKind(digits, digits, soFar)
	case s.decimalComma && strings.Contains(value, ",") && withComma().MatchString(value):
		return schema.Double, 0
	case !isJavaDouble(strings.TrimFunc(value, func(r rune) bool { return r <= ' ' })):
		return schema.Unknown, 0
	}
	// "5." and "1.5e1" have a scale of zero, which makes them decimals.
	if parts := scientific().FindStringSubmatch(value); parts != nil && soFar != schema.Double {
		exponent, _ := strconv.Atoi(parts[3]) // No exponent is zero.
		if digits := precision(parts[1] + parts[2]); exponent == len(parts[2]) && digits <= maxPrecision {
			return schema.Decimal, digits
		}
	}
	return schema.Double, 0
}

func isJavaDouble(value string) bool {
	// These tests spare nearly all words, dates and times the pattern.
	for i := 1; i < len(value); i++ {
		if c := value[i]; c == '/' || c == ':' || c == ' ' || c == '-' && value[i-1]-'0' <= 9 {
			return false
		}
	}
	return value != "" && strings.IndexByte("0123456789.+-NI", value[0]) >= 0 && javaDouble().MatchString(value)
}

// plainNumber is the quick test for what nearly all numbers look like: -12 or 3.5.
func plainNumber(value string) (whole string, fraction, ok bool) {
	if value != "" && (value[0] == '-' || value[0] == '+') {
		value = value[1:]
	}
	digits := leadingDigits(value)
	whole, rest := value[:digits], value[digits:]
	fraction = len(rest) > 1 && rest[0] == '.' && leadingDigits(rest[1:]) == len(rest)-1
	return whole, fraction, digits > 0 && (rest == "" || fraction)
}

func isPlainNumber(value string) bool {
	_, _, plain := plainNumber(value)
	return plain
}

func leadingDigits(text string) (count int) {
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return count
}

func allDigits(text string) bool { return text != "" && leadingDigits(text) == len(text) }

func precision(digits string) int { return max(1, len(strings.TrimLeft(digits, "0"))) }

func wholeKind(value, digits string, soFar schema.Kind) (schema.Kind, int) {
	if len(digits) <= alwaysInt && soFar != schema.Long && soFar != schema.Decimal {
		return schema.Int, 0
	}
	number, err := strconv.ParseInt(value, 10, 64)
	switch {
	case precision(digits) > maxPrecision:
		return schema.Double, 0
	case err != nil || soFar == schema.Decimal:
		return schema.Decimal, precision(digits)
	case int64(int32(number)) != number || soFar == schema.Long:
		return schema.Long, 0
	}
	return schema.Int, 0
}

// isText reports whether a lone value is nothing but a string.
func isText(value string) bool {
	generous := defaultSpelling
	generous.decimalComma = true
	kind, _ := generous.kindOf(strings.TrimSpace(value), schema.Unknown)
	return kind == schema.String
}
