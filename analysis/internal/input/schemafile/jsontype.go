package schemafile

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/schema"
)

// jsonType is what the JSON values seen at one place have in common.
type jsonType struct {
	kind   schema.Kind
	digits int
	fields map[string]*jsonType
	elem   *jsonType
	// culprit is the value that made it a string, though others were not.
	culprit string
	line    int
}

// meet widens the shape to hold a value of this kind. A nil shape holds anything.
func (s *jsonType) meet(kind schema.Kind, digits int, value string, line int) {
	switch {
	case s == nil:
		return
	case s.kind == schema.Unknown || s.kind == kind:
		s.kind = kind
	case schema.Of(s.kind).Numeric() && schema.Of(kind).Numeric():
		if ladder[kind] > ladder[s.kind] {
			s.kind = kind
		}
	case s.kind != schema.String:
		s.kind, s.culprit, s.line = schema.String, value, line
	}
	s.digits = max(s.digits, digits)
}

func (s *jsonType) field(name string) *jsonType {
	if s == nil || s.kind != schema.Struct || len(s.fields) > MaxColumns {
		return nil
	}
	if s.fields == nil {
		s.fields = map[string]*jsonType{}
	}
	inner := s.fields[name]
	if inner == nil {
		inner = &jsonType{}
		s.fields[strings.Clone(name)] = inner
	}
	return inner
}

func (s *jsonType) element() *jsonType {
	if s == nil || s.kind != schema.Array {
		return nil
	}
	if s.elem == nil {
		s.elem = &jsonType{}
	}
	return s.elem
}

// result is the type that Spark infers. It leaves out a struct with no fields.
func (s *jsonType) result(options Options) (t schema.Type, kept bool) {
	switch s.kind {
	case schema.Unknown:
		return schema.Of(schema.String), !options.On("dropfieldifallnull")
	case schema.Array:
		elem, kept := s.element().result(options)
		return schema.ArrayOf(elem), kept
	case schema.Struct:
		var fields []schema.Column
		for _, name := range slices.Sorted(maps.Keys(s.fields)) {
			if inner, kept := s.fields[name].result(options); kept && name != "" {
				fields = append(fields, schema.Column{Name: name, Type: inner})
			}
		}
		return schema.StructOf(fields), len(fields) > 0
	}
	switch {
	case options.On("primitivesasstring"):
		return schema.Of(schema.String), true
	case s.kind == schema.Decimal:
		return schema.Type{Kind: schema.Decimal, Precision: s.digits}, true
	}
	return schema.Of(s.kind), true
}

var (
	errJSONEnd    = errors.New("is truncated")
	errJSONSyntax = errors.New("is not valid JSON")
)

// jsonScanner reads JSON into shapes. Unlike encoding/json it keeps no values,
// can stop where a sample does, and takes NaN and single quotes, as Spark does.
type jsonScanner struct {
	text string
	at   int
	line int
}

// peek returns the next byte that is not white space, or 0 at the end.
func (j *jsonScanner) peek() byte {
	for ; j.at < len(j.text); j.at++ {
		switch c := j.text[j.at]; c {
		case '\n':
			j.line++
		case ' ', '\t', '\r':
		default:
			return max(c, 1)
		}
	}
	return 0
}

func (j *jsonScanner) expect(c byte) error {
	switch j.peek() {
	case c:
		j.at++
		return nil
	case 0:
		return errJSONEnd
	}
	return errJSONSyntax
}

func (j *jsonScanner) value(into *jsonType, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	switch j.peek() {
	case '{':
		into.meet(schema.Struct, 0, "{…}", j.line)
		return j.items('}', func() error { return j.member(into, depth) })
	case '[':
		into.meet(schema.Array, 0, "[…]", j.line)
		return j.items(']', func() error { return j.value(into.element(), depth+1) })
	case '"', '\'':
		text, err := j.quoted()
		if text != "" { // An empty string counts as null.
			into.meet(schema.String, 0, text, j.line)
		}
		return err
	}
	return j.literal(into)
}

func (j *jsonScanner) items(closing byte, item func() error) error {
	if j.at++; j.peek() == closing {
		return j.expect(closing)
	}
	for {
		if err := item(); err != nil {
			return err
		}
		if j.peek() != ',' {
			return j.expect(closing)
		}
		j.at++
	}
}

func (j *jsonScanner) member(into *jsonType, depth int) error {
	name, err := j.name()
	if err == nil {
		err = j.expect(':')
	}
	if err != nil {
		return err
	}
	return j.value(into.field(name), depth+1)
}

// name reads a string and resolves its escapes.
func (j *jsonScanner) name() (string, error) {
	name, err := j.quoted()
	if err != nil || !strings.Contains(name, `\`) {
		return name, err
	}
	var resolved string
	if json.Unmarshal([]byte(`"`+name+`"`), &resolved) != nil {
		return strings.ReplaceAll(name, `\'`, "'"), nil //nolint:nilerr // It is in single quotes.
	}
	return resolved, nil
}

func (j *jsonScanner) quoted() (string, error) {
	quote := j.peek()
	if quote != '"' && quote != '\'' {
		return "", j.expect('"')
	}
	text, start := j.text, j.at+1
	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == quote:
			j.at = at + 1
			return text[start:at], nil
		case c < ' ':
			j.at = at
			return "", errJSONSyntax
		}
	}
	j.at = len(j.text)
	return "", errJSONEnd
}

var jsonWords = map[string]schema.Kind{
	"true": schema.Boolean, "false": schema.Boolean, "NaN": schema.Double, "Infinity": schema.Double,
	"+Infinity": schema.Double, "-Infinity": schema.Double, "+INF": schema.Double, "-INF": schema.Double,
}

var endsLiteral = [256]bool{',': true, ']': true, '}': true, ' ': true, '\t': true, '\r': true, '\n': true}

func (j *jsonScanner) literal(into *jsonType) error {
	length := 0
	for rest := j.text[j.at:]; length < len(rest) && !endsLiteral[rest[length]]; {
		length++
	}
	if j.at+length == len(j.text) {
		j.at = len(j.text)
		return errJSONEnd
	}
	word := j.text[j.at : j.at+length]
	j.at += length
	whole, fraction, plain := plainNumber(word)
	switch {
	case word == "null":
	case !plain && jsonWords[word] != schema.Unknown:
		into.meet(jsonWords[word], 0, word, j.line)
	case word == "" || word[0] == '+' || plain && len(whole) > 1 && whole[0] == '0' || !plain && !json.Valid([]byte(word)):
		return errJSONSyntax
	case plain && !fraction:
		kind, digits := wholeKind(word, whole, schema.Long)
		into.meet(kind, max(digits, wholeDigits[kind]), word, j.line)
	default:
		into.meet(schema.Double, 0, word, j.line)
	}
	return nil
}

// records reads one value at the top, which is a record or a list of them.
func (j *jsonScanner) records(into *jsonType) error {
	record := func() error {
		if j.peek() != '{' {
			return j.expect('{')
		}
		return j.value(into, 0)
	}
	if j.peek() == '[' {
		return j.items(']', record)
	}
	return record()
}
