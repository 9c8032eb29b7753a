package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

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
	switch v := m.First(v).(type) {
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
	if one := m.OneOf(items, at); one != nil {
		return slices.Repeat([]Value{one}, len(items))
	}
	return nil
}
