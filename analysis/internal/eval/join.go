package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// join makes one value of what two branches left. Either may be nil, for a
// variable that its branch did not set.
func (m *Machine) join(cond *Cond, a, b Value) Value {
	a, b = under(cond, true, a), under(cond, false, b)
	switch {
	case a == nil:
		return b
	case b == nil || m.same(a, b):
		return a
	}
	if joined := m.blend(cond, a, b); joined != nil {
		return joined
	}
	choice := &Choice{cond: cond, then: a, els: b, leaves: leaves(a) + leaves(b)}
	m.chosen = true
	if _, lists := a.(*listState); lists && (cond.ofCandidate || hasCandidates(a) || hasCandidates(b)) {
		if either := m.eitherList(choice); either != nil {
			return either
		}
	}
	if list, ok := b.(*listState); ok && list.rest != nil {
		if listed := m.thoseListed(choice); listed != nil {
			return listed
		}
	}
	if choice.leaves > maxAlternatives {
		return m.widen(choice)
	}
	return choice
}

func under(cond *Cond, truth bool, v Value) Value {
	choice, ok := v.(*Choice)
	switch {
	case !ok || choice.cond != cond:
		return v
	case truth:
		return choice.then
	}
	return choice.els
}

func leaves(v Value) int {
	if choice, ok := v.(*Choice); ok {
		return choice.leaves
	}
	return 1
}

// same reports whether keeping both values would tell nothing more than one.
func (m *Machine) same(a, b Value) bool {
	switch a := a.(type) {
	case Str:
		b, ok := b.(Str)
		return ok && a.S == b.S && a.Hole() == b.Hole()
	case *listState:
		b, ok := b.(*listState)
		return ok && (a.rest == nil) == (b.rest == nil) && a.filled == b.filled && slices.EqualFunc(a.items, b.items, m.same) && slices.Equal(a.candidates, b.candidates)
	case *Choice:
		b, ok := b.(*Choice)
		return ok && a.cond == b.cond && m.same(a.then, b.then) && m.same(a.els, b.els)
	case *Ref:
		b, ok := b.(*Ref)
		return ok && a.Path == b.Path
	}
	return a == b
}

// blend joins values that need no choice, or returns nil.
func (m *Machine) blend(cond *Cond, a, b Value) Value {
	if v := m.defaulted(a, b); v != nil {
		return v
	}
	if v := m.defaulted(b, a); v != nil {
		return v
	}
	if unknown := eitherNumber(cond, a, b); unknown != nil {
		return unknown
	}
	switch a := a.(type) {
	case *Unknown:
		if b, ok := b.(*Unknown); ok && a.Maker == b.Maker {
			return &Unknown{Reason: a.Reason, At: a.At, Label: a.Label, Type: a.Type, Input: a.Input && b.Input, Maker: a.Maker, Provenance: a.sharedWith(b.Provenance)}
		}
		if _, ok := number(b); ok {
			return &Unknown{Reason: a.Reason, At: a.At}
		}
	case Int, Float:
		if _, unknown := b.(*Unknown); unknown {
			return &Unknown{Reason: "it depends on " + cond.At.Brief(), At: cond.At}
		}
	case *jump:
		if b, ok := b.(*jump); ok && a.kind == b.kind {
			return &jump{a.kind, m.join(cond, a.value, b.value)}
		}
	case Joiner:
		if joined, ok := a.Join(b); ok {
			return joined
		}
	}
	if a, ok := a.(Uniter); ok && cond.about != "" {
		return a.Unite(m, b, cond.At)
	}
	return nil
}

// eitherNumber joins two numbers, or returns nil.
func eitherNumber(cond *Cond, a, b Value) *Unknown {
	fractional := false
	var least [2]int
	for i, v := range [...]Value{a, b} {
		switch v := v.(type) {
		case Int:
			least[i] = int(v)
		case Float:
			fractional = true
		case *Unknown:
			if !v.Numeric {
				return nil
			}
			fractional, least[i] = fractional || v.Fractional, v.atLeast
		default:
			return nil
		}
	}
	either := &Unknown{Reason: "it depends on " + cond.At.Brief(), At: cond.At, Numeric: true, Fractional: fractional}
	if cond.schemaTest != nil { // Another condition may stand for all the turns of a loop that counts down.
		either.atLeast = min(least[0], least[1])
		either.basis = basisOfCount(either.atLeast)
	}
	return either
}

// defaulted takes the default in `args.length > 0 ? args[0] : "data.csv"`.
func (m *Machine) defaulted(input, fallback Value) Value {
	unknown, ok := input.(*Unknown)
	if !ok || !unknown.Input {
		return nil
	}
	if s, ok := KnownString(fallback); !ok {
		return nil
	} else if s == "" {
		return unknown // An empty default is a place to be filled in.
	}
	return m.Default(unknown.Label, fallback, unknown.At)
}

// Default returns the value of an argument or an environment variable that has
// a default: the one supplied under its label, or else the default, which the
// host is told of as an assumption.
func (m *Machine) Default(label string, fallback Value, at ir.Pos) Value {
	if supplied := m.supplied(label); supplied != nil {
		return supplied
	}
	if s, ok := KnownString(fallback); ok {
		m.host.Assumed(at, label, s)
	}
	return fallback
}

// repeated joins a value before and after one turn of a loop whose number of
// turns is not known.
func (m *Machine) repeated(before, after Value, why *Unknown) Value {
	if choice, ok := m.Decide(after).(*Choice); ok {
		switch m.First(choice).(type) {
		case *listState, *mapState:
			if after = m.widen(choice); why.Besides != nil && why.Maker != "" && m.losesItems(choice, after) {
				// The rest now stands for known names too, and no longer for what its Maker says.
				return after
			}
		}
	}
	switch after := after.(type) {
	case *listState:
		if hasCandidates(before) {
			why = before.(*listState).rest // The new rest stands for those too.
		}
		known := slices.IndexFunc(after.items, func(v Value) bool { s, ok := v.(Str); return IsUnknown(v) || ok && !s.Known() })
		if known < 0 {
			known = len(after.items)
		}
		return &listState{items: slices.Clip(after.items[:known]), rest: why, owner: shared}
	case *mapState:
		open := after.clone(shared)
		open.rest = why
		return open
	case Str, Int, Float, Bool:
		if !m.same(after, before) {
			return why.Derive("")
		}
	}
	return after
}
