package eval

import (
	"faultline/analysis/internal/lang/ir"
)

// Execute runs code in the scope of the latest call, as Python's exec does, and
// returns the value of its last node.
func (m *Machine) Execute(body []ir.Node, c *Call) Value {
	if len(m.stack) >= maxCalls || m.caller == nil {
		return m.giveUp(c.Whole, "calls are nested too deeply")
	}
	defer m.leave(m.enter(c.label()))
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
