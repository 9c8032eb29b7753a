package streams

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lazy"
)

// variables are what ${name} stands for.
type variables map[string]eval.Str

var variable = lazy.Pattern(`\$\{[^${}]*\}`)

// expand works from the inside out. A name that is not set may come from the
// command line, and stays a hole.
func (v variables) expand(s eval.Str) eval.Str {
	const rounds, longest = 8, 1 << 16
	for round := 0; variable().MatchString(s.S); round++ {
		s = replaceAll(s, variable(), func(use eval.Str) eval.Str {
			name := use.Slice(2, len(use.S)-1).Symbolic()
			if value, ok := v[name]; ok && round < rounds && len(s.S) < longest {
				return value
			}
			at, _ := use.Locate(0, len(use.S))
			return eval.HoleFor(&eval.Unknown{Reason: "nothing sets ${" + name + "}", At: at, Label: name})
		})
	}
	return s
}

// apply returns a copy of e, and of all below it, with the variables expanded.
func (v variables) apply(e *element) *element {
	out := &element{at: e.at, tag: e.tag, text: e.text}
	for _, a := range e.attributes {
		out.attributes = append(out.attributes, attribute{a.name, v.expand(a.value)})
	}
	for _, child := range e.children {
		out.children = append(out.children, v.apply(child))
	}
	return out
}
