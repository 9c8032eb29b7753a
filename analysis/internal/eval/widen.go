package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// maxMerging is how deep the parts of alternatives are merged, since a value may hold itself.
const maxMerging = 3

// widen gives up the differences between a choice's alternatives.
func (m *Machine) widen(choice *Choice) Value {
	unknown := &Unknown{Reason: "it depends on too many conditions", At: choice.cond.At}
	if unknown.At.Src != nil {
		unknown.Reason += ", such as " + unknown.At.Brief()
	}
	alternatives := m.Alternatives(choice)
	switch first := alternatives[0].(type) {
	case *List:
		if !slices.ContainsFunc(alternatives, func(v Value) bool { other, ok := v.(*List); return !ok || other.Kind != first.Kind }) && m.merging < maxMerging {
			m.merging++
			defer func() { m.merging-- }()
			state := m.across(choice, func(v Value) Value { return m.listState(v.(*List)) })
			return &List{Kind: first.Kind, cell: m.cell(state)}
		}
	case *Object:
		if merged := m.mergeObjects(choice, first, alternatives); merged != nil {
			return merged
		}
	case *Map:
		if merged := m.mergeMaps(choice, first, alternatives); merged != nil {
			return merged
		}
	case *listState:
		if zipped := m.zip(choice, first, alternatives); zipped != nil {
			return zipped
		}
		if either := m.eitherList(choice); either != nil {
			return either
		}
		if listed := m.thoseListed(choice); listed != nil {
			return listed
		}
		if listing := m.eitherListing(alternatives, unknown); listing != nil {
			return listing
		}
		common := first.items
		for _, other := range alternatives[1:] {
			common = common[:m.commonPrefix(common, other.(*listState).items)]
		}
		if choice.cond.schemaTest != nil {
			if unknown.basis = someNames; len(common) == 0 {
				common = m.commonMembers(alternatives) // They show that a list of missing columns is not empty.
			}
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

// losesItems reports whether some alternative of a list has known items that its widened state lacks.
func (m *Machine) losesItems(choice *Choice, widened Value) bool {
	kept, ok := widened.(*listState)
	return ok && kept.rest != nil && slices.ContainsFunc(m.Alternatives(choice), func(v Value) bool {
		return slices.ContainsFunc(v.(*listState).items[len(kept.items):], func(item Value) bool { _, known := KnownString(item); return known })
	})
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

// mergeObjects makes one object whose fields are choices, of a choice of objects
// of one class, or returns nil.
func (m *Machine) mergeObjects(choice *Choice, first *Object, objects []Value) *Object {
	if m.merging >= maxMerging || slices.ContainsFunc(objects, func(v Value) bool { other, ok := v.(*Object); return !ok || other.Class != first.Class }) {
		return nil
	}
	m.merging++
	defer func() { m.merging-- }()
	merged := m.Twin(first, func(v Value) Value { return v })
	for _, field := range first.fields.vars.all {
		m.Spend(len(objects), choice.cond.At)
		m.declare(merged.fields, field.name, m.across(choice, func(v Value) Value { return m.own(v.(*Object).fields, field.name) }))
	}
	return merged
}

// mergeMaps does the same for small maps with the same keys.
func (m *Machine) mergeMaps(choice *Choice, first *Map, all []Value) *Map {
	const largest = 32
	keys, _, _ := m.Entries(first)
	if m.merging >= maxMerging || len(keys) > largest || slices.ContainsFunc(all, func(v Value) bool {
		other, ok := v.(*Map)
		return !ok || m.mapState(other).rest != nil || !slices.EqualFunc(m.mapState(other).keys, keys, m.same)
	}) {
		return nil
	}
	m.merging++
	defer func() { m.merging-- }()
	merged := m.NewMap(nil)
	for _, key := range keys {
		m.Spend(len(all), choice.cond.At)
		m.Put(merged, key, m.across(choice, func(v Value) Value { return m.Lookup(v.(*Map), key) }))
	}
	return merged
}

// commonMembers are the items that all of some lists hold, wherever they stand.
func (m *Machine) commonMembers(lists []Value) []Value {
	return slices.DeleteFunc(slices.Clone(lists[0].(*listState).items), func(item Value) bool {
		return slices.ContainsFunc(lists[1:], func(other Value) bool {
			found, _ := m.Contains(other.(*listState).items, nil, item)
			return !found
		})
	})
}
