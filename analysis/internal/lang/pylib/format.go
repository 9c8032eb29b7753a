package pylib

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// maxWidth bounds the width and the precision of a field.
const maxWidth = 1000

// substitute replaces each match in s, as far as the steps last.
func substitute(c *eval.Call, s eval.Str, pattern *regexp.Regexp, with func(groups []eval.Str) eval.Str) eval.Str {
	return splice(c, s, pattern.FindAllStringSubmatchIndex(s.S, -1), with)
}

func splice(c *eval.Call, s eval.Str, matches [][]int, with func(groups []eval.Str) eval.Str) eval.Str {
	return s.Splice(matches, func(groups []eval.Str) eval.Str {
		if !c.M.Spend(2*len(groups), c.Whole) {
			return eval.HoleFor(vague(c))
		}
		return with(groups)
	})
}

var (
	// braceField is a doubled brace, or the name, accessors, conversion and specification of a field.
	braceField = lazy.Pattern(`^(?:\{\{|\}\}|\{([^{}!:.\[]*)([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\})`)
	accessor   = lazy.Pattern(`\.(\w+)|\[([^\]]*)\]`)
)

// braceFields finds the matches of braceField. A name alone, as most are, is spared the pattern.
func braceFields(s string) (matches [][]int) {
	for at := 0; at < len(s); at++ {
		if s[at] != '{' && s[at] != '}' {
			continue
		}
		var match []int
		if end := strings.IndexAny(s[at+1:], "{}!:.[") + 1; s[at] == '{' && s[at+end] == '}' {
			match = []int{0, end + 1, 1, end, -1, -1, -1, -1, -1, -1}
		} else if match = braceField().FindStringSubmatchIndex(s[at:]); match == nil {
			continue
		}
		for i := range match {
			if match[i] >= 0 {
				match[i] += at
			}
		}
		matches, at = append(matches, match), match[1]-1
	}
	return matches
}

// format is str.format, with its named arguments in a mapping.
func format(c *eval.Call, s eval.Str, named eval.Value) eval.Value {
	automatic := 0
	var field func(groups []eval.Str) eval.Str
	field = func(groups []eval.Str) eval.Str {
		if all := groups[0]; all.S == "{{" || all.S == "}}" {
			return all.Slice(0, 1)
		}
		at, err := strconv.Atoi(groups[1].S)
		if groups[1].S == "" {
			at, err, automatic = automatic, nil, automatic+1
		}
		v := positional(c, c.Args, at)
		if err != nil {
			v = c.M.Operate("[]", c.Whole, named, groups[1])
		}
		return formatValue(c, access(c, v, groups[2].S), groups[3].S, splice(c, groups[4], braceFields(groups[4].S), field))
	}
	return splice(c, s, braceFields(s.S), field)
}

// positional is an argument, unless an unknown number of them were spread.
func positional(c *eval.Call, args []eval.Value, at int) eval.Value {
	if at < 0 || at >= len(args) || isMany(args[len(args)-1]) {
		return vague(c)
	}
	return args[at]
}

// access follows the .name and [key] parts of a field.
func access(c *eval.Call, v eval.Value, path string) eval.Value {
	if path == "" {
		return v
	}
	for _, m := range accessor().FindAllStringSubmatch(path, -1) {
		if at, err := strconv.Atoi(m[2]); err == nil {
			v = c.M.Operate("[]", c.Whole, v, eval.Int(at))
		} else if m[1] == "" {
			v = c.M.Operate("[]", c.Whole, v, eval.Plain(m[2]))
		} else {
			v = attribute(c, v, m[1])
		}
	}
	return v
}

// specification is fill, alignment, sign, zero, width, grouping, precision and type.
var specification = lazy.Pattern(`^(?:(.)?([<>=^]))?([-+ ])?(0)?(\d{1,3})?([,_])?(?:\.(\d{1,3}))?([sdfFeEgG%xXob])?$`)

func formatValue(c *eval.Call, v eval.Value, conversion string, spec eval.Str) eval.Str {
	switch v = or(v, eval.Null{}); conversion {
	case "r", "a":
		v = repr(c, v, maxNesting)
	case "s":
		v = text(c, v)
	}
	s := text(c, v)
	if spec.S == "" || s.S == eval.Hole {
		return s
	}
	m := specification().FindStringSubmatch(spec.S)
	if m == nil || !s.Known() {
		return eval.HoleFor(vague(c))
	}
	width, _ := strconv.Atoi(m[5]) // No digits are no width.
	precision, err := strconv.Atoi(m[7])
	if err != nil {
		precision = -1
	}
	align := "<"
	if x, ok := number(v); ok {
		s, align = eval.Plain(formatNumber(x, s.S, m[3], m[6], precision, m[8])), ">"
		if m[4] != "" {
			align = "="
		}
	} else if at := offsets(s.S); precision >= 0 && precision < len(at) {
		s = s.Slice(0, at[precision])
	}
	return pad(s, cmp.Or(m[1], m[4], " "), cmp.Or(m[2], align)[0], width)
}

var (
	bases     = map[string]int{"d": 10, "x": 16, "X": 16, "o": 8, "b": 2}
	thousands = lazy.Pattern(`^(-?\d+)(\d{3})`)
)

func formatNumber(x float64, out, sign, grouping string, precision int, kind string) string {
	if kind == "" && precision >= 0 {
		kind = "g"
	}
	if precision < 0 {
		precision = 6
	}
	switch {
	case bases[kind] != 0:
		out = strconv.FormatInt(int64(x), bases[kind])
	case kind == "%":
		out = strconv.FormatFloat(100*x, 'f', precision, 64) + "%"
	case kind != "" && kind != "s":
		out = strconv.FormatFloat(x, strings.ToLower(kind)[0], precision, 64)
	}
	if kind != strings.ToLower(kind) {
		out = strings.ToUpper(out)
	}
	for grouping != "" && thousands().MatchString(out) {
		out = thousands().ReplaceAllString(out, "${1}"+grouping+"${2}")
	}
	if x >= 0 && sign != "-" {
		out = sign + out
	}
	return out
}

func pad(s eval.Str, filler string, align byte, width int) eval.Str {
	lack := max(0, width-utf8.RuneCountInString(s.S))
	before, sign := lack, 0
	switch {
	case align == '<':
		before = 0
	case align == '^':
		before = lack / 2
	case align == '=' && (strings.HasPrefix(s.S, "-") || strings.HasPrefix(s.S, "+")):
		sign = 1
	}
	filler = filler[:offsets(filler)[min(1, len(filler))]]
	return eval.Concat(s.Slice(0, sign), eval.Plain(strings.Repeat(filler, before)), s.Slice(sign, len(s.S)), eval.Plain(strings.Repeat(filler, lack-before)))
}

// percentField is name, flags, width with precision, and type.
var percentField = lazy.Pattern(`%(?:\(([^)]*)\))?([-+0 ]*)(\d*(?:\.\d+)?)([sdirfFeEgGxXo%])`)

// percent is the % operator on a string.
func percent(c *eval.Call, s eval.Str, operand eval.Value) eval.Value {
	args := []eval.Value{operand}
	if tuple, ok := operand.(*eval.List); ok && (tuple.Kind == ir.Tuple || strings.Count(s.S, "%") > 1+2*strings.Count(s.S, "%%")) {
		// A function's *args are a list here, so a list is spread where it must be.
		if items, rest := each(c, tuple); rest == nil {
			args = items
		} else {
			args = nil
		}
	}
	used := 0
	return substitute(c, s, percentField(), func(groups []eval.Str) eval.Str {
		kind, flags := groups[4].S, groups[2].S
		if kind == "%" {
			return groups[4]
		}
		v := positional(c, args, used)
		if used++; groups[1].S != "" {
			v = c.M.Operate("[]", c.Whole, operand, groups[1])
		}
		spec := strings.ReplaceAll(flags, "-", "") + groups[3].S
		if strings.Contains(flags, "-") {
			spec = "<" + spec
		} else if spec != "" && !strings.Contains(flags, "0") {
			spec = ">" + spec
		}
		if kind == "s" || kind == "r" {
			return formatValue(c, v, kind, eval.Plain(spec))
		}
		return formatValue(c, v, "", eval.Plain(spec+strings.ReplaceAll(kind, "i", "d")))
	})
}

// template is a string.Template.
type template struct{ text eval.Str }

func (template) TypeName() string { return "Template" }

var dollarField = lazy.Pattern(`\$(?:\$|([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})`)

// Invoke implements eval.Native.
func (t template) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name != "substitute" && c.Name != "safe_substitute" {
		return nil, false
	}
	values := fill(c, c.M.NewMap(nil), c.Arg(0))
	return substitute(c, t.text, dollarField(), func(groups []eval.Str) eval.Str {
		if groups[0].S == "$$" {
			return eval.Plain("$")
		}
		return text(c, or(c.M.Lookup(values, eval.Concat(groups[1], groups[2])), groups[0]))
	}), true
}
