package eval

import (
	"slices"

	"faultline/analysis/internal/ir"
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
		return ok && (a.rest == nil) == (b.rest == nil) && slices.EqualFunc(a.items, b.items, m.same)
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
	switch a := a.(type) {
	case *Unknown:
		if b, ok := b.(*Unknown); ok && a.Maker == b.Maker {
			return &Unknown{Reason: a.Reason, At: a.At, Label: a.Label, Type: a.Type, Input: a.Input && b.Input, Maker: a.Maker}
		}
		if _, ok := number(b); ok {
			return &Unknown{Reason: a.Reason, At: a.At}
		}
	case Int, Float:
		_, unknown := b.(*Unknown)
		if _, ok := number(b); ok || unknown {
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
	return nil
}

// OneOf is an item that run time picks, such as the best of some models. It is
// nil unless there are few, and a library's values are among them: names that
// are picked so are better left unknown.
func (m *Machine) OneOf(items []Value, at ir.Pos) Value {
	if len(items) == 0 || len(items) > maxPicked || !m.holdsNative(items[0], 2) {
		return nil
	}
	picked := items[len(items)-1]
	for _, item := range slices.Backward(items[:len(items)-1]) {
		picked = m.join(&Cond{At: at}, item, picked)
	}
	return picked
}

// maxPicked bounds the items of OneOf. Beyond maxAlternatives they must join or widen.
const maxPicked = 256

func (m *Machine) holdsNative(v Value, depth int) bool {
	var parts []Value
	switch v := m.Alternatives(v)[0].(type) {
	case Widener:
		return true
	case *List:
		parts, _ = m.Items(v)
	case *Map:
		_, parts, _ = m.Entries(v)
	case *Object:
		_, parts, _ = m.Entries(m.Fields(v))
	}
	return depth > 0 && slices.ContainsFunc(parts, func(part Value) bool { return m.holdsNative(part, depth-1) })
}

// Shuffled is what sorting gives if the order is not known: OneOf the items in
// each place, or nil.
func (m *Machine) Shuffled(items []Value, at ir.Pos) []Value {
	if len(items) > maxAlternatives || m.OneOf(items, at) == nil {
		return nil
	}
	shuffled := make([]Value, len(items))
	for i := range shuffled {
		shuffled[i] = m.OneOf(items, at)
	}
	return shuffled
}

// defaulted takes the default in `args.length > 0 ? args[0] : "data.csv"`.
func (m *Machine) defaulted(input, fallback Value) Value {
	unknown, ok := input.(*Unknown)
	if !ok || !unknown.Input {
		return nil
	}
	if s, ok := KnownString(fallback); !ok || s == "" {
		return nil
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

// widen gives up the differences between a choice's alternatives.
func (m *Machine) widen(choice *Choice) Value {
	unknown := &Unknown{Reason: "it depends on too many conditions, such as " + choice.cond.At.Brief(), At: choice.cond.At}
	alternatives := m.Alternatives(choice)
	switch first := alternatives[0].(type) {
	case *List:
		if !slices.ContainsFunc(alternatives, func(v Value) bool { other, ok := v.(*List); return !ok || other.Kind != first.Kind }) {
			state := m.across(choice, func(v Value) Value { return m.listState(v.(*List)) })
			return &List{Kind: first.Kind, cell: Cell{value: state, born: m.branch}}
		}
	case *listState:
		if zipped := m.zip(choice, first, alternatives); zipped != nil {
			return zipped
		}
		common := first.items
		for _, other := range alternatives[1:] {
			common = common[:m.commonPrefix(common, other.(*listState).items)]
		}
		return &listState{items: slices.Clip(common), rest: unknown, owner: shared}
	case *mapState:
		return m.commonEntries(alternatives, unknown)
	case *jump, running:
		return m.widenExit(alternatives, unknown)
	}
	alternatives = slices.DeleteFunc(alternatives, func(v Value) bool { return v == Null{} })
	if len(alternatives) == 0 {
		return Null{}
	}
	if first, ok := alternatives[0].(Widener); ok {
		if v := first.Widen(m, alternatives[1:], unknown); v != nil {
			return v
		}
	}
	unknown.Type.Name = alternatives[0].TypeName()
	return unknown
}

// across joins what part makes of each alternative, under the same conditions.
func (m *Machine) across(v Value, part func(Value) Value) Value {
	if choice, ok := m.Decide(v).(*Choice); ok {
		return m.join(choice.cond, m.across(choice.then, part), m.across(choice.els, part))
	}
	return part(m.Decide(v))
}

// zip makes one list of choices of a choice of lists that are equally long, or returns nil.
func (m *Machine) zip(choice *Choice, first *listState, states []Value) *listState {
	const longest = 1024
	if len(first.items) > longest || slices.ContainsFunc(states, func(v Value) bool {
		other := v.(*listState)
		return other.rest != nil || len(other.items) != len(first.items)
	}) || !m.Spend(len(first.items)*len(states), choice.cond.At) {
		return nil
	}
	zipped := &listState{items: make([]Value, len(first.items)), owner: shared}
	for i := range zipped.items {
		zipped.items[i] = m.across(choice, func(v Value) Value { return v.(*listState).items[i] })
	}
	return zipped
}

func (m *Machine) commonPrefix(a, b []Value) int {
	n := 0
	for n < len(a) && n < len(b) && m.same(a[n], b[n]) {
		n++
	}
	return n
}

func (m *Machine) commonEntries(states []Value, rest *Unknown) *mapState {
	first := states[0].(*mapState)
	common := &mapState{rest: rest, owner: shared}
	for i, key := range first.keys {
		if !slices.ContainsFunc(states[1:], func(other Value) bool {
			at := m.find(other.(*mapState), key)
			return at < 0 || !m.same(first.values[i], other.(*mapState).values[at])
		}) {
			common.add(key, first.values[i])
		}
	}
	return common
}

// widenExit keeps only whether the code may have left, or may still run.
func (m *Machine) widenExit(exits []Value, unknown *Unknown) Value {
	var left Value
	for _, exit := range exits {
		if j, ok := exit.(*jump); ok && (left == nil || j.kind == ir.Return) {
			left = &jump{j.kind, unknown}
		}
	}
	if !slices.Contains(exits, Value(running{})) {
		return left
	}
	return &Choice{cond: &Cond{}, then: left, els: running{}, leaves: 2}
}

// repeated joins a value before and after one turn of a loop whose number of
// turns is not known.
func (m *Machine) repeated(before, after Value, why *Unknown) Value {
	if choice, ok := m.Decide(after).(*Choice); ok {
		switch m.Alternatives(choice)[0].(type) {
		case *listState, *mapState:
			after = m.widen(choice)
		}
	}
	switch after := after.(type) {
	case *listState:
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
