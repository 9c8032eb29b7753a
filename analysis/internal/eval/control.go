package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// running is the state of code that has not jumped.
type running struct{}

// jump is a return, break, continue, throw or exit that is under way.
type jump struct {
	kind  ir.JumpKind
	value Value
}

func (running) TypeName() string { return "" }
func (*jump) TypeName() string   { return "" }

func (m *Machine) statement(node ir.Node, s *scope) Value {
	switch n := node.(type) {
	case *ir.Jump:
		return m.jumpNode(n, s)
	case *ir.For:
		return m.forLoop(n, s)
	case *ir.While:
		return m.whileLoop(n, s)
	case *ir.Collect:
		return m.collect(n, s)
	case *ir.Yield:
		return m.yield(n, s)
	case *ir.Match:
		return m.matchNode(n, s)
	case *ir.Try:
		return m.tryNode(n, s)
	case *ir.Import:
		return m.importNode(n, s)
	case *ir.Include:
		return m.include(n, s)
	case *ir.Foreign:
		return m.foreign(n)
	}
	return Null{}
}

func (m *Machine) block(body []ir.Node, s *scope) Value {
	if m.callFrame.file.Hoisted {
		m.hoist(body, s)
	}
	return m.sequence(0, len(body), func(i int) Value { return m.eval(body[i], s) })
}

// sequence runs steps until one jumps. Where a step has jumped in some branches
// only, the remaining steps run in the others.
func (m *Machine) sequence(from, to int, step func(i int) Value) Value {
	var last Value = Null{}
	for i := from; i < to && !m.spent; i++ {
		last = step(i)
		switch exit := m.Get(m.exit).(type) {
		case *jump:
			return nil
		case *Choice:
			if i+1 < to {
				return m.proceed(exit, func() Value { return m.sequence(i+1, to, step) })
			}
		}
	}
	return last
}

func (m *Machine) proceed(exit *Choice, rest func() Value) Value {
	exits := m.Alternatives(exit)
	if live := len(exits) - len(slices.DeleteFunc(slices.Clone(exits), func(v Value) bool { return v == running{} })); live > 1 {
		// Run the rest once, not once for each way of getting there.
		left := m.across(exit, func(v Value) Value {
			if v == (running{}) {
				return nil
			}
			return v
		})
		exit = &Choice{cond: &Cond{}, then: left, els: running{}, leaves: leaves(left) + 1}
	}
	return m.Distribute(exit, func(v Value) Value {
		m.Set(m.exit, v)
		if v == (running{}) {
			return rest()
		}
		return nil
	})
}

// absorb ends the jumps of some kinds, where they arrive.
func (m *Machine) absorb(kinds ...ir.JumpKind) {
	if m.exit.value == (running{}) {
		return
	}
	m.Set(m.exit, m.across(m.exit.value, func(v Value) Value {
		if j, ok := v.(*jump); ok && slices.Contains(kinds, j.kind) {
			return running{}
		}
		return v
	}))
}

func (m *Machine) jumpNode(n *ir.Jump, s *scope) Value {
	if n.Kind == ir.Throw {
		// What is thrown is not followed: the program fails here whatever becomes of its message.
		return m.Throw(n.Pos, n.Brief())
	}
	v := m.eval(n.Value, s)
	if _, left := m.exit.value.(*jump); left {
		return nil
	}
	if n.Kind == ir.Exit {
		return m.Exit(n.Pos, v)
	}
	m.Set(m.exit, &jump{n.Kind, v})
	return nil
}
