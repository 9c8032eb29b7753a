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

// hasSuffix, with a name after it, derives whether a list's rest holds that name.
const hasSuffix = " has "

func (u *Unknown) testsSchema() bool { return u.parent != nil && u.parent.Besides != nil }

// StandsFor reports whether u is the rest of a schema's names, and so can stand for a name in a list that holds it only
// if the schema does. That loses nothing, since a column that a change is about is known.
func (u *Unknown) StandsFor(item Value) bool {
	_, named := KnownString(item)
	return named && u != nil && u.Besides != nil && u.Maker != ""
}

// StandIn gives that rest, if u is the test whether it holds the item, and else nil.
func (u *Unknown) StandIn(item Value) *Unknown {
	if name, _ := KnownString(item); u.parent.StandsFor(item) && u.suffix == hasSuffix+name {
		return u.parent
	}
	return nil
}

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

// thoseListed makes one list of those that differ only in names which each holds if a schema does, or returns nil:
//
//	[name for name in wanted if name in df.columns]
func (m *Machine) thoseListed(v Value) *listState {
	choice, several := m.Decide(v).(*Choice)
	if !several {
		state, _ := m.Decide(v).(*listState)
		return state
	}
	test := choice.cond.schemaTest
	if test == nil || test.parent.Maker == "" {
		return nil
	}
	with, without := m.thoseListed(choice.then), m.thoseListed(choice.els)
	if with == nil || without == nil {
		return nil
	}
	for _, rest := range [...]*Unknown{with.rest, without.rest} {
		if rest != nil && (rest.Maker != test.parent.Maker || rest.Besides != test.parent.Besides) {
			return nil
		}
	}
	m.steps += len(with.items) / 8
	others := slices.DeleteFunc(slices.Clone(with.items), func(item Value) bool { return test.StandIn(item) != nil })
	if !slices.EqualFunc(others, without.items, m.same) {
		return nil
	}
	return &listState{items: slices.Clip(without.items), rest: test.parent, owner: shared}
}

// anyListing is one of some listings.
type anyListing []Listing

func (anyListing) Has(string, bool) bool { return false }

func (all anyListing) Lacks(name string) bool {
	return !slices.ContainsFunc(all, func(one Listing) bool { return !one.Lacks(name) })
}
