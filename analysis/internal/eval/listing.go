package eval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// Of a schema that is only partly known, a program may test the number or the order of the names:
//
//	assert len(df.columns) == 12
//
// The outcome is not known. But such an unknown keeps its basis, the known names that went into it,
// and a test whose basis differs between two evaluations may come out otherwise.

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
	if least == 0 && rest.Reason != PartlyListed {
		return length
	}
	total := length.Derive("+" + strconv.Itoa(len(items)) + ">" + strconv.Itoa(least))
	total.Label, total.atLeast = length.Label, least
	if rest.Reason == PartlyListed {
		total.basis = strconv.Itoa(len(items)) + " and more"
	}
	return total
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

// Basis spells what is known of the partly listed schemas that went into some values. It is empty if none did.
func (m *Machine) Basis(values ...Value) string {
	const depth = 2
	return m.basisOf(values, depth)
}

func (m *Machine) basisOf(values []Value, depth int) (basis string) {
	if m.observed == 0 {
		return ""
	}
	for _, v := range values {
		switch v := m.Decide(v).(type) {
		case *Unknown:
			basis += v.basis
		case Str:
			for _, part := range v.parts() {
				if part.hole != nil && part.hole.Besides != nil {
					return v.S
				} else if part.hole != nil {
					basis += part.hole.basis
				}
			}
		case *List:
			if state, plain := m.Decide(v.cell.value).(*listState); plain {
				basis += m.basisOfItems(state.items, state.rest, v.Kind == ir.Set, depth)
			}
		case Holder:
			basis += m.basisOf([]Value{v.Holds().value}, depth)
		case *Map:
			if state, plain := m.Decide(v.cell.value).(*mapState); plain {
				basis += m.basisOfItems(state.keys, state.rest, true, 0) + m.basisOfItems(state.values, state.rest, true, depth)
			}
		}
	}
	return basis
}

func (m *Machine) basisOfItems(items []Value, rest *Unknown, unordered bool, depth int) string {
	const longest = 16
	switch {
	case rest != nil && rest.Reason == PartlyListed:
	case depth > 0 && len(items) <= longest:
		return m.basisOf(items, depth-1)
	default:
		return ""
	}
	names := m.spell(items, 1)
	if unordered {
		slices.Sort(names)
	}
	return "[" + strings.Join(names, ",") + "]" + rest.basis
}

// spell gives a text for each item, without running any code of the program's.
func (m *Machine) spell(items []Value, depth int) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		switch item := m.Decide(item).(type) {
		case Str:
			texts[i] = item.S
		case *List:
			if parts, _ := m.Items(item); depth > 0 {
				texts[i] = strings.Join(m.spell(parts, depth-1), ":")
			}
		case fmt.Stringer:
			texts[i] = item.String()
		}
	}
	return texts
}

// based gives the result of a call of the language's own the basis of its operands, if they have left it unknown.
func (m *Machine) based(result Value, c *Call) Value {
	unknown, _ := result.(*Unknown)
	if list, ok := result.(*List); ok && m.observed > 0 {
		if state, plain := m.Decide(list.cell.value).(*listState); plain && len(state.items) == 0 {
			unknown = state.rest
		}
	}
	if unknown == nil || unknown.Reason != PartlyListed || unknown.Besides != nil || unknown.basis != "" || c.Name == "in" {
		return result
	}
	if _, byName := c.Recv.(*Map); !byName {
		unknown.basis = m.Basis(c.Values()...)
	}
	return result
}

// noteUndecided tells the host of a comparison with a basis.
func (m *Machine) noteUndecided(c *Call) {
	if _, subset := c.Args[0].(*List); subset && c.Name != "==" && c.Name != "!=" {
		return // That is a test of each name.
	}
	if basis := m.Basis(c.Args...); basis != "" {
		m.host.Tested(c.Whole, basis)
	}
}
