package eval

import (
	"slices"

	"faultline/analysis/internal/ir"
)

// Execute runs code in the scope of the latest call, as Python's exec does, and
// returns the value of its last node.
func (m *Machine) Execute(body []ir.Node, c *Call) Value {
	if len(m.stack) >= maxCalls || m.caller == nil {
		return m.giveUp(c.Whole, "calls are nested too deeply")
	}
	defer m.enter(c.label())()
	defer m.pop(m.push(&ir.Func{}, arguments{}))
	return orNull(m.block(body, m.caller))
}

// Skip tells the host that the code at a place is not followed.
func (m *Machine) Skip(at ir.Pos, reason string) *Unknown { return m.giveUp(at, reason) }

// Variables are those of a scope, as Python's locals() and globals() show them.
type Variables struct{ scope *scope }

// Variables returns those around the latest call: the innermost, or the file's.
func (m *Machine) Variables(ofFile bool) Variables {
	s := m.caller
	for ofFile && s != nil && !s.top {
		s = s.parent
	}
	if s == nil {
		s = m.newScope(nil)
	}
	return Variables{s}
}

// Set binds a name.
func (v Variables) Set(m *Machine, name string, value Value) { m.declare(v.scope, name, value) }

// Snapshot returns a new map of the variables, by name. Imports are among its rest.
func (v Variables) Snapshot(m *Machine, rest *Unknown) *Map {
	all := m.NewMap(rest)
	m.steps += len(v.scope.vars.all)
	for _, bound := range v.scope.vars.sorted("") {
		if _, lazy := bound.cell.value.(*thunk); !lazy && bound.cell.value != nil {
			m.Put(all, Plain(bound.name), m.Get(bound.cell))
		}
	}
	return all
}

// runCallbacks runs the functions that are passed to a call which is not followed,
// with arguments that are not known, since the columns that they use are needed
// all the same:
//
//	fmin(fn=objective, space=space)
//
// A decorator only keeps its function for later.
func (m *Machine) runCallbacks(c *Call) {
	if len(c.Args)+len(c.Named) == 0 {
		return
	}
	for _, v := range c.Values() {
		if v == c.Recv {
			continue
		}
		for _, fn := range m.callbacksIn(v) {
			if fn.Decl.File == nil || slices.Contains(m.stack, fn.Decl) ||
				slices.ContainsFunc(fn.Decl.Decorators, func(d ir.Node) bool { return d.Where() == c.Whole }) {
				continue
			}
			why := c.Unknown("it depends on how " + c.Name + "() calls " + fn.Decl.Brief())
			m.Repeat(why, func() { c.Apply(fn, &Unknown{Reason: why.Reason, At: why.At, Many: true}) })
		}
	}
}

// callbacksIn finds the functions in an argument: itself, the items of a list of
// them, or the method of a Runnable or a Callable.
func (m *Machine) callbacksIn(v Value) []*Closure {
	candidates := []Value{v}
	switch v := v.(type) {
	case *List:
		if items, _ := m.Items(v); len(items) > 0 && items[0].TypeName() == "Function" {
			candidates = items
		}
	case *Object:
		if m.Extends(v.Class, "Runnable") || m.Extends(v.Class, "Callable") {
			candidates = []Value{m.Member(v, "run"), m.Member(v, "call")}
		}
	}
	var found []*Closure
	for _, candidate := range candidates {
		if fn, ok := candidate.(*Closure); ok {
			found = append(found, fn)
		}
	}
	return found
}
