package eval

import (
	"slices"
	"strings"
)

// bindings are a scope's variables, in the order in which they were declared. Most
// scopes have so few that a search beats a map, and costs far less to make.
type bindings struct {
	all []binding
	// index is nil for a few.
	index map[string]*Cell
}

type binding struct {
	name string
	cell *Cell
}

// get returns nil for a name that is not bound.
func (b *bindings) get(name string) *Cell {
	if b.index != nil {
		return b.index[name]
	}
	for i := range b.all {
		if b.all[i].name == name {
			return b.all[i].cell
		}
	}
	return nil
}

// add binds a name that is not bound yet.
func (b *bindings) add(name string, cell *Cell) {
	const few = 16
	b.all = append(b.all, binding{name, cell})
	if b.index != nil {
		b.index[name] = cell
	} else if len(b.all) > few {
		b.index = make(map[string]*Cell, 2*few)
		for _, bound := range b.all {
			b.index[bound.name] = bound.cell
		}
	}
}

// rebind gives a bound name another cell.
func (b *bindings) rebind(name string, cell *Cell) {
	for i := range b.all {
		if b.all[i].name == name {
			b.all[i].cell = cell
		}
	}
	if b.index != nil {
		b.index[name] = cell
	}
}

// sorted lists those whose names start with a prefix, by name.
func (b *bindings) sorted(prefix string) (found []binding) {
	for _, bound := range b.all {
		if strings.HasPrefix(bound.name, prefix) {
			found = append(found, bound)
		}
	}
	slices.SortFunc(found, func(x, y binding) int { return strings.Compare(x.name, y.name) })
	return found
}
