package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// arguments are all that one call of a function differs in from another, the heap aside.
type arguments struct {
	self       Value
	scope      *scope
	positional []Value
	named      []Named
}

// push puts a call on the stack, and returns the depth to pop to.
func (m *Machine) push(fn *ir.Func, given arguments) (depth int) {
	m.stack, m.given = append(m.stack, fn), append(m.given, given)
	return len(m.stack) - 1
}

func (m *Machine) pop(depth int) { m.stack, m.given = m.stack[:depth], m.given[:depth] }

// alike reports whether nothing that is known tells two calls apart.
func (m *Machine) alike(a, b arguments) bool {
	same := func(x, y Value) bool { return IsUnknown(x) && IsUnknown(y) || isVague(x) && isVague(y) || m.same(x, y) }
	return a.scope == b.scope && same(a.self, b.self) && slices.EqualFunc(a.positional, b.positional, same) &&
		slices.EqualFunc(a.named, b.named, func(x, y Named) bool { return same(x.Value, y.Value) })
}

// recursesBlindly reports whether nothing that is known will end a recursion.
func (m *Machine) recursesBlindly(fn *ir.Func, given arguments) bool {
	guessing, depth := len(m.forks) > maxGuessedRecursion && fn.Name != "", 0
	for i, caller := range m.stack {
		// The wrappers that one decorator has made of several functions are no recursion.
		if caller != fn || fn.Class == nil && m.given[i].scope != given.scope {
			continue
		}
		if descendsUnknown(m.given[i], given) {
			return true
		}
		// A call that is handed a list may be using it up.
		if guessing || !slices.ContainsFunc(given.positional, isCollection) && m.alike(m.given[i], given) {
			depth++
		}
	}
	return depth > maxGuessedRecursion
}

// descendsUnknown reports whether a call is handed a part of an unknown value where an outer one had an unknown
// too, as in a walk over a schema or a tree. Each level of that would tell as little as the first.
func descendsUnknown(outer, inner arguments) bool {
	for i := range min(len(outer.positional), len(inner.positional)) {
		if part, ok := inner.positional[i].(*Unknown); ok && part.parent != nil && IsUnknown(outer.positional[i]) && outer.positional[i] != Value(part) {
			return true
		}
	}
	return false
}

// Vague is a Native that may hold nothing for a recursion to descend into, as a field of unknown type does.
type Vague interface {
	IsVague() bool
}

func isVague(v Value) bool {
	vague, ok := v.(Vague)
	return ok && vague.IsVague()
}

func isCollection(v Value) bool {
	switch v.(type) {
	case *List, *Map:
		return true
	}
	return false
}

// sumUp stands for all the remaining calls of a recursion with one more, in which the
// plain arguments are unknown and whose effects are those of a loop of unknown length.
// Only if the host has work in it is the job a blind spot, which spares one that
// merges its settings or empties a folder:
//
//	def merge(into, more): ... into[key] = merge(into[key], value)
func (m *Machine) sumUp(closure *Closure, c *Call) Value {
	const reason = "the depth of this recursion is not known"
	why := c.Unknown(reason)
	if slices.Contains(m.summing, closure.Decl) {
		return why
	}
	// A frame in a list would be lost to the blurring.
	if slices.ContainsFunc(c.Values(), func(v Value) bool { return m.mayHoldNative(v) && !isVague(v) }) {
		return m.giveUp(c.Whole, reason)
	}
	m.summing = append(m.summing, closure.Decl)
	defer func() { m.summing = m.summing[:len(m.summing)-1] }()
	vague := *c
	vague.Args, vague.Named = slices.Clone(c.Args), slices.Clone(c.Named)
	for i, arg := range c.Args {
		vague.Args[i] = m.blur(arg, why)
	}
	for i, arg := range c.Named {
		vague.Named[i].Value = m.blur(arg.Value, why)
	}
	progressed := m.progressed
	m.Repeat(why, func() { m.runClosure(closure, &vague) })
	if m.progressed != progressed {
		return m.giveUp(c.Whole, reason)
	}
	return why
}

// blur makes a value stand for any that a deeper call may get. A collection may have gained items by then.
func (m *Machine) blur(v Value, why *Unknown) Value {
	return m.Distribute(v, func(v Value) Value {
		switch v := v.(type) {
		case *List:
			items, _ := m.Items(v)
			m.SetItems(v, items, why)
		case *Map:
			keys, values, _ := m.Entries(v)
			m.SetEntries(v, keys, values, why)
		case Int, Float, Bool, Str, Null:
			return &Unknown{Reason: why.Reason, At: why.At}
		}
		return v
	})
}
