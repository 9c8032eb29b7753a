package eval

import (
	"slices"
	"strconv"

	"faultline/analysis/internal/lang/ir"
)

// PartlyListed is the reason why the rest of a schema's names is unknown.
const PartlyListed = "not all of the frame's columns are known"

// Listing is the known part of a schema.
type Listing interface {
	Has(name string, exactCase bool) bool
	// Lacks reports whether a name is known to be none of the others either.
	Lacks(name string) bool
}

func (u *Unknown) testsSchema() bool { return u.parent != nil && u.parent.Besides != nil }

// Names makes the list of all of a schema's names, which is not empty even if none is known.
func (m *Machine) Names(known []Value, rest *Unknown) *List {
	list := m.NewList(ir.Sequence, known, rest)
	m.listState(list).filled = rest != nil
	return list
}

// Len is the length of a collection, or an unknown with what can be told of it.
func (m *Machine) Len(v Value, at ir.Pos) Value {
	items, rest := m.Iterate(v, at)
	if rest == nil {
		return Int(len(items))
	}
	least := len(items)
	if list, ok := m.Decide(v).(*List); ok && m.listState(list).filled {
		least = max(least, 1)
	}
	length := rest.Derive(".length")
	listed := rest.Reason == PartlyListed || rest.basis != 0 && !rest.unseen
	if least == 0 && !listed {
		return length
	}
	total := length.Derive("+" + strconv.Itoa(len(items)) + ">" + strconv.Itoa(least))
	total.Label, total.atLeast = length.Label, least
	if listed {
		total.basis = basisOfCount(len(items))
	}
	return total
}

// ItemAt is what stands at a position of a list with a rest. That may be any of its known items too.
func (m *Machine) ItemAt(items []Value, rest *Unknown, position int) Value {
	item := rest.Derive("[" + strconv.Itoa(position) + "]")
	if rest.Reason == PartlyListed {
		item.basis = digest{m, false}.ofItems(items, rest, false, 0)
	}
	return m.supply(item)
}

// Lacks reports whether the rest of a schema's names is known not to hold an item.
func (u *Unknown) Lacks(item Value) bool {
	name, known := KnownString(item)
	return u != nil && u.Besides != nil && known && u.Besides.Lacks(name)
}

// ListsSchema reports whether a list's items, or a map's keys, are the names of a schema.
func (m *Machine) ListsSchema(collection Value) bool {
	names, rest := m.Iterate(collection, ir.Pos{})
	return rest != nil && rest.Besides != nil || slices.ContainsFunc(names, func(v Value) bool { s, ok := v.(Str); return ok && s.IsCarried(0, len(s.S)) })
}

// EitherListing gives the names that several partly listed schemas share, and what stands for the others. That is nil for other lists.
func (m *Machine) EitherListing(lists []*List, why *Unknown) (names []Value, rest *Unknown) {
	states := make([]Value, len(lists))
	for i, list := range lists {
		states[i] = m.listState(list)
	}
	if either := m.eitherListing(states, why); either != nil {
		return either.items, either.rest
	}
	return nil, nil
}

// eitherListing makes one list of the names of several partly listed schemas, or returns nil for other lists.
func (m *Machine) eitherListing(lists []Value, why *Unknown) *listState {
	var all anyListing
	for _, list := range lists {
		state := list.(*listState)
		if state.rest == nil || state.rest.Besides == nil {
			return nil
		}
		all = append(all, state.rest.Besides)
	}
	return &listState{items: m.commonMembers(lists), rest: &Unknown{Reason: why.Reason, At: why.At, Besides: all}, owner: shared}
}

// anyListing is one of some listings.
type anyListing []Listing

func (anyListing) Has(string, bool) bool { return false }

func (all anyListing) Lacks(name string) bool {
	return !slices.ContainsFunc(all, func(one Listing) bool { return !one.Lacks(name) })
}
