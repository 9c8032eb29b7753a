package eval

import (
	"maps"
	"slices"
)

// Map keeps its entries in the order of insertion. It may have unknown entries too.
type Map struct {
	// Class is a library's own mark, where it has several kinds of map.
	Class string
	cell  Cell
}

type mapState struct {
	keys, values []Value
	// index finds the keys that are plain, once there are more than a few.
	index map[plainKey]int
	rest  *Unknown
	owner int32
}

func (*Map) TypeName() string      { return "Map" }
func (*mapState) TypeName() string { return "" }

// NewMap makes an empty map, whose unknown rest may be nil.
func (m *Machine) NewMap(rest *Unknown) *Map {
	return &Map{cell: m.cell(&mapState{rest: rest, owner: m.branch})}
}

// CopyMap makes a plain map with the entries of another.
func (m *Machine) CopyMap(d *Map) *Map {
	state := m.mapState(d)
	m.steps += len(state.keys) / 8
	return &Map{cell: m.cell(state.clone(m.branch))}
}

func (m *Machine) mapState(d *Map) *mapState {
	state := m.Decide(d.cell.value)
	if choice, ok := state.(*Choice); ok {
		state = m.widen(choice)
	}
	return state.(*mapState)
}

// Entries returns a map's known keys, which the caller must not change, their
// values, and its unknown rest.
func (m *Machine) Entries(d *Map) (keys, values []Value, rest *Unknown) {
	state := m.mapState(d)
	values = make([]Value, len(state.values))
	for i, v := range state.values {
		values[i] = m.Decide(v)
	}
	return slices.Clip(state.keys), values, state.rest
}

// Lookup returns the value under key: nil if there is none, and an Unknown if
// it cannot be told.
func (m *Machine) Lookup(d *Map, key Value) Value {
	state := m.mapState(d)
	if at := m.find(state, key); at >= 0 {
		return m.Decide(state.values[at])
	}
	if s, ok := key.(Str); IsUnknown(key) || ok && !s.Known() {
		why := m.Why(key, m.callFrame.site)
		return &Unknown{Reason: why.Reason, At: why.At, Provenance: provenanceUnder(key)}
	}
	if state.rest != nil && !state.rest.Lacks(key) {
		item := state.rest.Derive("[" + m.Text(key, state.rest.At).Symbolic() + "]")
		item.Provenance = provenanceUnder(key)
		return m.supply(item)
	}
	return nil
}

// Put stores value under key. A key that is not known opens the map.
func (m *Machine) Put(d *Map, key, value Value) {
	state := m.mapState(d)
	if state.owner != m.branch {
		m.steps += len(state.keys) / 2
		state = state.clone(m.branch)
		m.Set(&d.cell, state)
	}
	m.noteWrite(&d.cell)
	s, isText := key.(Str)
	switch at := m.find(state, key); {
	case at >= 0:
		state.values[at] = value
	case IsUnknown(key) || isText && !s.Known() || len(state.keys) >= MaxItems:
		state.rest = m.Why(key, m.callFrame.site)
	default:
		state.add(key, value)
	}
}

// SetEntries replaces a map's content.
func (m *Machine) SetEntries(d *Map, keys, values []Value, rest *Unknown) {
	m.Set(&d.cell, &mapState{rest: rest, owner: m.branch})
	for i, key := range keys {
		m.Put(d, key, values[i])
	}
}

// plainKey is a known string, a whole number, a truth value or null, in a form that Go can index by.
type plainKey struct {
	text  string
	other Value
}

func hashed(key Value) (plainKey, bool) {
	switch s := key.(type) {
	case Str:
		return plainKey{text: s.S}, s.Known()
	case Int, Bool, Null:
		return plainKey{other: key}, true
	}
	return plainKey{}, false
}

func (s *mapState) findPlain(wanted plainKey) int {
	if s.index == nil {
		return slices.IndexFunc(s.keys, func(key Value) bool {
			if text, ok := key.(Str); ok {
				return wanted.other == nil && text.S == wanted.text && text.Known()
			}
			return key == wanted.other
		})
	}
	if at, ok := s.index[wanted]; ok {
		return at
	}
	return -1
}

func (m *Machine) find(state *mapState, key Value) int {
	if hash, ok := hashed(key); ok {
		return state.findPlain(hash)
	}
	if !m.Spend(len(state.keys)/4, m.callFrame.site) {
		return -1
	}
	return slices.IndexFunc(state.keys, func(other Value) bool {
		equal, known := m.Equal(other, key)
		return equal && known
	})
}

func (s *mapState) add(key, value Value) {
	const few = 12
	from := len(s.keys)
	if cap(s.keys) == 0 {
		s.keys, s.values = make([]Value, 0, 4), make([]Value, 0, 4)
	}
	s.keys, s.values = append(s.keys, key), append(s.values, value)
	if len(s.keys) <= few {
		return
	}
	if s.index == nil {
		s.index, from = map[plainKey]int{}, 0
	}
	for at := from; at < len(s.keys); at++ {
		if hash, ok := hashed(s.keys[at]); ok {
			s.index[hash] = at
		}
	}
}

func (s *mapState) clone(owner int32) *mapState {
	return &mapState{keys: slices.Clone(s.keys), values: slices.Clone(s.values), index: maps.Clone(s.index), rest: s.rest, owner: owner}
}
