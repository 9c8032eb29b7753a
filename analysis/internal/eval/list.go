package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// List is an array, list, tuple, set or option. Its known items may be
// followed by an unknown rest, of any length.
type List struct {
	Kind ir.ListKind
	// Of is the type of its items, if it was made empty and with one.
	Of   *ir.Type
	cell Cell
}

type listState struct {
	items []Value
	rest  *Unknown
	// candidates, unless nil, are all that the items and the rest may be.
	candidates []Candidate
	// owner is the branch that may change this state in place.
	owner int32
	// filled says that the rest is not empty unless there are known items.
	filled bool
}

// shared is the owner of a state that must be copied before it is changed.
const shared = -1

func (*listState) TypeName() string { return "" }

func (l *List) TypeName() string {
	return [...]string{ir.Sequence: "List", ir.Tuple: "Tuple", ir.Set: "Set", ir.Option: "Option"}[l.Kind]
}

// NewList makes a list, whose rest may be nil. It does not change items.
func (m *Machine) NewList(kind ir.ListKind, items []Value, rest *Unknown) *List {
	list := &List{Kind: kind, cell: m.cell(nil)}
	m.SetItems(list, items, rest)
	return list
}

// Seq makes a sequence of known items.
func (m *Machine) Seq(items ...Value) *List { return m.NewList(ir.Sequence, items, nil) }

// Tuple makes a tuple.
func (m *Machine) Tuple(items ...Value) *List { return m.NewList(ir.Tuple, items, nil) }

// SetItems replaces a list's content.
func (m *Machine) SetItems(l *List, items []Value, rest *Unknown) {
	if len(items) > MaxItems {
		items, rest = nil, &Unknown{Reason: "the collection grows too large"}
	}
	m.steps += len(items) / 8
	if l.Kind == ir.Set {
		items = m.Distinct(items)
	}
	m.Set(&l.cell, &listState{items: slices.Clip(items), rest: rest, owner: shared})
}

// Distinct keeps the first of each run of equal items.
func (m *Machine) Distinct(items []Value) []Value {
	var seen mapState
	for _, item := range items {
		if m.find(&seen, item) < 0 {
			seen.add(item, nil)
		}
	}
	return seen.keys
}

func (m *Machine) listState(l *List) *listState {
	state := m.Decide(l.cell.value)
	if choice, ok := state.(*Choice); ok {
		state = m.widen(choice)
	}
	return state.(*listState)
}

// Items returns a list's known items, which the caller must not change, and
// its unknown rest, which is nil if there is none.
func (m *Machine) Items(l *List) (items []Value, rest *Unknown) {
	state := m.listState(l)
	return m.decideAll(state.items), state.rest
}

// Append adds items to a list. After an unknown rest their position is lost,
// but they are kept as known members.
func (m *Machine) Append(l *List, items ...Value) {
	state := m.listState(l)
	if state.candidates != nil {
		if more, ok := CandidatesOf(items, false); ok && m.extendCandidates(l, more, state.rest.At) {
			return
		}
	}
	if l.Kind == ir.Set || len(state.items)+len(items) > MaxItems {
		m.SetItems(l, slices.Concat(state.items, items), state.rest)
		return
	}
	if state.owner != m.branch {
		m.steps += len(state.items) / 8
		state = &listState{items: slices.Clone(state.items), rest: state.rest, owner: m.branch}
		m.Set(&l.cell, state)
	}
	m.noteWrite(&l.cell)
	state.items = append(state.items, items...)
}

// Extend appends everything in a collection to a list.
func (m *Machine) Extend(l *List, from Value, at ir.Pos) {
	if more := m.Candidates(from); more != nil && m.extendCandidates(l, more, at) {
		return
	}
	items, rest := m.Iterate(from, at)
	m.Append(l, items...)
	if rest != nil {
		known, _ := m.Items(l)
		m.SetItems(l, known, rest)
	}
}

// Iterate returns what a loop over v would see: a list's items, a map's keys.
// Of a value that is not a known collection, all is rest.
func (m *Machine) Iterate(v Value, at ir.Pos) (items []Value, rest *Unknown) {
	switch v := m.Decide(v).(type) {
	case *List:
		return m.Items(v)
	case *Map:
		keys, _, rest := m.Entries(v)
		return keys, rest
	case Iterable:
		return v.Iterate(m)
	}
	if !IsUnknown(v) {
		if list, ok := m.Language().Method(&Call{M: m, Name: "iterate", Operator: true, Recv: v, Args: []Value{v}, At: at, Whole: at}); ok {
			if list, ok := list.(*List); ok {
				return m.Items(list)
			}
		}
	}
	return nil, m.Why(v, at)
}

// Contains reports whether a collection holds item, and whether that is known.
func (m *Machine) Contains(items []Value, rest *Unknown, item Value) (found, known bool) {
	name, _ := item.(Str)
	known = rest == nil || rest.Besides != nil && name.Known() && name.S != "" &&
		(name.IsCarried(0, len(name.S)) && rest.Besides.Has(name.S, true) || rest.Besides.Lacks(name.S))
	m.steps += len(items) / 16
	for _, other := range items {
		equal, sure := m.Equal(other, item)
		if equal && sure {
			return true, true
		}
		known = known && sure
	}
	if !known && rest != nil && rest.Besides != nil && name.Known() && name.S != "" {
		m.host.Sought(name.S)
	}
	return false, known
}
