package frame

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// recording says which types of column Spark's analyser lets each built-in function take. `make signatures` writes it.
//
// A line has a mode, a signature and its functions, with tabs between them. The signature gives a set of types for
// each argument, with commas between them: "*" for any, "-" for constants only, or else some of the letters below.
// One of two arguments goes on with the pairs that are accepted, as firsts:seconds.
//
//	y smallint   i int     L bigint      f double          D decimal   s string   b boolean   x binary
//	d date       t timestamp             n timestamp_ntz   v interval  m map      r struct
//	S, I, A and R are arrays of strings, ints, arrays and structs.
//
//go:embed signatures.txt
var recording string

// unrecorded are the calls that the recording does not reach, with columns and plain constants. They go before it.
const unrecorded = `
	yiLsdtnv,*,*	sequence
	SIAR,yiLs,*	array_insert
	SIAR,b	filter exists forall
	m,b	map_filter
	*,-,*,-	lag lead
	sdtnr,-	window
	sdtnr,-,-	window
	SIAR	array_to_vector
	r	window_time
	s	from_json from_csv from_xml
	r,*	withfield dropfields
	yiLfDs	product percentile_cont percentile_disc
	yiLfDsbdtnxv,-	collate
	-,yiLfDs,sdtn	timestampadd
	-,sdtn,sdtn	timestampdiff`

// tied are the functions whose third and later arguments depend on others in more ways than were tried. Only their first is checked then.
var tied = words.Of("aggregate reduce array_insert decode map when lag lead sequence")

// typeSet is a set of types, in the recording's letters.
type typeSet string

// signature is what a function accepts when it gets some number of arguments.
type signature struct {
	places []typeSet
	pairs  [][2]typeSet
}

// loadSignatures gives the functions their signatures. One that no table lists gets a result of unknown type.
func loadSignatures() {
	for line := range strings.Lines(unrecorded + "\n" + recording) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(fields) != 3 {
			continue
		}
		parsed := parseSignature(fields[1])
		for name := range strings.FieldsSeq(fields[2]) {
			if functions[name] == nil {
				functions[name] = &function{aggregate: strings.Contains(name, "_agg") || strings.HasSuffix(name, "_accumulate")}
			}
			if fn := functions[name]; fields[0] != "legacy" {
				fn.ansi = append(fn.ansi, parsed)
			}
			if fn := functions[name]; fields[0] != "ansi" {
				fn.legacy = append(fn.legacy, parsed)
			}
		}
	}
}

func parseSignature(text string) (parsed signature) {
	places, pairs, _ := strings.Cut(text, " ")
	for place := range strings.SplitSeq(places, ",") {
		parsed.places = append(parsed.places, typeSet(place))
	}
	for pair := range strings.FieldsSeq(pairs) {
		firsts, seconds, _ := strings.Cut(pair, ":")
		parsed.pairs = append(parsed.pairs, [2]typeSet{typeSet(firsts), typeSet(seconds)})
	}
	return parsed
}

// signatureFor picks the one for the most arguments, up to so many. Its last place stands for the rest.
func signatureFor(all []signature, count int) (best signature) {
	for _, one := range all {
		if len(one.places) <= count && len(one.places) > len(best.places) {
			best = one
		}
	}
	return best
}

var kindLetters = map[schema.Kind]string{
	schema.Byte: "y", schema.Short: "y", schema.Int: "i", schema.Long: "L", schema.Float: "f", schema.Double: "f", schema.Decimal: "D", schema.String: "s",
	schema.Boolean: "b", schema.Binary: "x", schema.Date: "d", schema.Timestamp: "t", schema.TimestampNTZ: "n", schema.Map: "m", schema.Struct: "r", schema.Vector: "r",
}

var elementLetters = map[schema.Kind]string{schema.String: "S", schema.Int: "I", schema.Array: "A", schema.Struct: "R"}

// lettersOf gives the recorded types that a type may behave as, or none if it may be any. exact says that it is the one that was tried.
func lettersOf(t schema.Type) (letters string, exact bool) {
	switch element := t.Element(); {
	case t.Kind != schema.Array:
		return kindLetters[t.Kind], kindLetters[t.Kind] != "" && t.Kind != schema.Map && t.Kind != schema.Vector
	case elementLetters[element.Kind] != "":
		return elementLetters[element.Kind], !nested(element)
	case atomic(element):
		return "SI", false
	}
	return "SIAR", false
}

func (set typeSet) holds(t schema.Type) bool {
	letters, _ := lettersOf(t)
	return set == "*" || set == "-" || letters == "" || strings.ContainsAny(string(set), letters) && (t.Kind != schema.Vector || strings.Contains(string(set), "i"))
}

// setNames word a set, each for the letters that no earlier one has taken. Most functions parse a string, so that comes last.
var setNames = [][2]string{
	{"yiLfDsbdtnxvSIARr", "anything but a map"}, {"yiLfDsbdtnx", "a string"}, {"yiLfD", "a number"}, {"yiL", "a whole number"}, {"i", "an int"}, {"f", "a double"},
	{"dtn", "a date or a timestamp"}, {"d", "a date"}, {"t", "a timestamp"}, {"b", "a boolean"}, {"sx", "a string or bytes"}, {"x", "bytes"},
	{"SIAR", "an array"}, {"SI", "an array of plain values"}, {"A", "an array of arrays"}, {"R", "an array of structs"}, {"m", "a map"}, {"r", "a struct"},
}

func (set typeSet) String() string {
	var names []string
	for _, named := range setNames {
		rest := slices.DeleteFunc([]byte(set), func(letter byte) bool { return strings.IndexByte(named[0], letter) >= 0 })
		if len(set)-len(rest) == len(named[0]) {
			names, set = append(names, named[1]), typeSet(rest)
		}
	}
	if names == nil {
		return "a string"
	}
	return strings.Join(names, " or ")
}

// check holds the arguments to the function's signature.
func (c *call) check(fn *function, at span.Span) bool {
	all := fn.legacy
	if c.op.Settings().ANSI {
		all = fn.ansi
	}
	wanted := signatureFor(all, len(c.args))
	_, firstIsExact := lettersOf(c.arg(0))
	// What goes with a map or an array depends on what that holds.
	onlyFirst := len(c.args) > 2 && tied[c.name] || !firstIsExact && (len(wanted.pairs) > 1 || c.name == "map_contains_key")
	for i, arg := range c.args {
		if len(wanted.places) == 0 || i > 0 && onlyFirst {
			return true
		}
		if set := wanted.places[min(i, len(wanted.places)-1)]; !set.holds(arg.typ) && !c.isText(arg) {
			if !arg.place().IsZero() {
				at = arg.place()
			}
			c.op.wrongType(arg.culprit, at, raisesMismatch, fmt.Sprintf("%s gives %s to %s, which needs %s", c.op.subject(), arg.describe(), c.name, set))
			return false
		}
	}
	if _, exact := lettersOf(c.arg(1)); len(c.args) != 2 || wanted.pairs == nil || !firstIsExact || !exact || slices.ContainsFunc(c.args, c.isText) ||
		slices.ContainsFunc(wanted.pairs, func(pair [2]typeSet) bool { return pair[0].holds(c.arg(0)) && pair[1].holds(c.arg(1)) }) {
		return true
	}
	c.mismatch(c.name, c.args[0], c.args[1])
	return false
}

// isText reports whether an argument is a constant string, which Spark parses where it would not parse a column.
func (c *call) isText(arg operand) bool {
	_, isLambda := arg.expr.(*Lambda)
	return arg.typ.Kind == schema.String && arg.culprit == nil && !isLambda && (len(c.locals) == 0 || isLiteral(arg))
}
