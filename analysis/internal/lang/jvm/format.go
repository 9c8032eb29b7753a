package jvm

import (
	"fmt"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

var (
	conversion  = lazy.Pattern(`%(?:(\d{1,3})\$)?([-#+ 0,(<]*)(\d{0,3})(\.\d{1,2})?([tT]?[a-zA-Z%])`)
	messageHole = lazy.Pattern(`\{(\d{1,3})\}|''?`)
)

// format does what java.util.Formatter does.
func (c call) format(template eval.Str, args []eval.Value) eval.Value {
	values, next := c.varargs(args), 0
	c.M.Spend(len(template.S)/16, c.Whole)
	return template.Substitute(conversion(), -1, func(spec []eval.Str) eval.Str {
		switch spec[5].S {
		case "%":
			return spec[5]
		case "n":
			return eval.Plain("\n")
		}
		index, err := strconv.Atoi(spec[1].S)
		if err != nil {
			next++
			index = next
		}
		if index < 1 || index > len(values.items) {
			return eval.HoleFor(c.because(args...))
		}
		return c.convert(values.items[index-1], spec[2].S+spec[3].S+spec[4].S, spec[5].S)
	})
}

func (c call) convert(v eval.Value, options, verb string) eval.Str {
	text := c.text(v)
	if options == "" && (verb == "s" || verb == "d" || verb == "c") {
		return text
	}
	if text.Known() && !strings.ContainsAny(options, ",(<#") {
		switch n := v.(type) {
		case eval.Int:
			if verb == "d" || verb == "x" && n >= 0 {
				return eval.Plain(fmt.Sprintf("%"+options+verb, int64(n)))
			}
		case eval.Float:
			if verb == "f" {
				return eval.Plain(fmt.Sprintf("%"+options+verb, float64(n)))
			}
		}
		if verb == "s" {
			return text.Derive(fmt.Sprintf("%"+options+"s", text.S))
		}
	}
	return eval.HoleFor(c.because(v))
}

func messageFormat(c call) eval.Value {
	values := c.varargs(c.from(1))
	return c.text(c.arg(0)).Substitute(messageHole(), -1, func(hole []eval.Str) eval.Str {
		index, err := strconv.Atoi(hole[1].S)
		switch {
		case err != nil:
			return hole[0].Slice(1, len(hole[0].S))
		case index >= len(values.items):
			return eval.HoleFor(c.because(c.Args...))
		}
		return c.text(values.items[index])
	})
}

// Text gives what toString does, for the values whose text a program can rely on.
func (l *library) Text(m *eval.Machine, v eval.Value, at ir.Pos) (eval.Str, bool) {
	c := call{&eval.Call{M: m, Name: "toString", At: at, Whole: at}, l}
	switch v := v.(type) {
	case *builder:
		return v.text(c), true
	case *joiner:
		text, _ := v.Invoke(c.Call)
		joined, ok := text.(eval.Str)
		return joined, ok
	case *regex:
		return v.source, true
	case *eval.Object:
		if m.Member(v, "toString") != nil {
			text, ok := c.Invoke(v, "toString").(eval.Str)
			return text, ok
		}
		return plainName(c, v)
	}
	return eval.Str{}, false
}

// plainName is the text of an enum's constant or a case object.
func plainName(c call, object *eval.Object) (eval.Str, bool) {
	if decl := object.Class.Decl; decl.Singleton && decl.Record {
		return eval.Literal(decl.Name, ir.Pos{}), true
	}
	name, ok := c.M.Field(object, ir.EnumName).(eval.Str)
	return name, ok
}
