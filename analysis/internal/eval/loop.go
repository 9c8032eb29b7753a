package eval

import (
	"faultline/analysis/internal/ir"
)

// yieldTo is the variable through which a Yield finds its list.
const yieldTo = "$collect"

func (m *Machine) forLoop(n *ir.For, s *scope) Value {
	in := m.eval(n.In, s)
	// Only the collection's own shape is split on: its items may stay choices.
	shape := in
	if list, ok := in.(*List); ok {
		shape = list.cell.value
	}
	return m.Distribute(shape, func(Value) Value {
		items, rest := m.Iterate(in, n.In.Where())
		if len(items) > maxTurns {
			items, rest = nil, m.giveUp(n.Pos, "the loop has too many turns")
		}
		seen := map[string]int{}
		turn := func(item Value) Value {
			defer m.enter("for" + turnLabel(m, item, seen))()
			if pattern, ok := n.Target.(*ir.Pattern); ok {
				if m.match(pattern, item, s, false) == never {
					return nil
				}
			} else {
				m.store(n.Target, item, true, s)
			}
			m.eval(n.Body, s)
			m.absorb(ir.Continue)
			return nil
		}
		turns := len(items)
		if rest != nil {
			turns++
		}
		m.sequence(0, turns, func(i int) Value {
			if i < len(items) {
				return turn(items[i])
			}
			m.Repeat(rest, func() { turn(rest.Derive("[]")) })
			return nil
		})
		m.absorb(ir.Break)
		return Null{}
	})
}

// Repeat runs one turn that stands for an unknown number of turns. Lists that
// it changes get an unknown rest, and plain values become unknown.
func (m *Machine) Repeat(why *Unknown, turn func()) {
	cond := &Cond{}
	once := m.try(cond, true, func() Value {
		turn()
		m.absorb(ir.Break, ir.Continue)
		return nil
	})
	if once.left != nil {
		return
	}
	for _, w := range once.writes {
		if w.cell == m.exit {
			m.Set(w.cell, m.join(cond, w.old, w.cell.value))
			continue
		}
		m.Set(w.cell, m.repeated(w.cell.value, w.old, why))
	}
}

// maxEndless is how many turns of a `while True` are unrolled. Most poll or serve for ever.
const maxEndless = 32

func (m *Machine) whileLoop(n *ir.While, s *scope) Value {
	seen := map[string]int{}
	turn := func() {
		defer m.enter("while" + turnLabel(m, nil, seen))()
		m.eval(n.Body, s)
		m.absorb(ir.Continue)
		m.eval(n.Next, s)
	}
	forks, limit := len(m.forks), maxCounted
	if _, endless := n.Cond.(*ir.Bool); endless || n.Cond == nil {
		limit = maxEndless
	}
	m.sequence(0, limit+1, func(i int) Value {
		var test Value = Bool(true)
		if n.Cond != nil {
			test = m.eval(n.Cond, s)
		}
		truth, known := m.Truth(test)
		switch {
		case known && !truth:
		case known && i < limit && len(m.forks) == forks:
			turn()
			return nil
		default:
			// Forget what the loop counts with, so that the turn stands for any.
			why := &Unknown{Reason: "the number of turns of this loop is not known", At: n.Pos}
			m.forget(n.Next, s, why)
			m.Repeat(why, turn)
		}
		m.Set(m.exit, m.mapExit(m.exit.value, func(v Value) Value {
			if v == (running{}) {
				return &jump{ir.Break, Null{}}
			}
			return v
		}))
		return nil
	})
	m.absorb(ir.Break)
	return Null{}
}

// forget makes the variables that node assigns unknown.
func (m *Machine) forget(node ir.Node, s *scope, why *Unknown) {
	ir.Walk(node, func(node ir.Node) bool {
		if assign, ok := node.(*ir.Assign); ok {
			if name, ok := assign.Target.(*ir.Name); ok {
				m.store(name, &Unknown{Reason: why.Reason, At: why.At, Label: name.Name}, assign.Declare, s)
			}
		}
		return true
	})
}

func (m *Machine) collect(n *ir.Collect, s *scope) Value {
	list := m.Seq()
	inner := m.newScope(s)
	m.declare(inner, yieldTo, list)
	m.eval(n.Body, inner)
	m.absorb(ir.Return)
	if n.Kind == ir.Sequence {
		return list
	}
	return m.Distribute(list.cell.value, func(Value) Value {
		items, rest := m.Items(list)
		return m.NewList(n.Kind, items, rest)
	})
}

func (m *Machine) yield(n *ir.Yield, s *scope) Value {
	v := m.eval(n.Value, s)
	for ; s != nil; s = s.parent {
		if list, ok := m.own(s, yieldTo).(*List); ok {
			return m.Distribute(list.cell.value, func(Value) Value {
				m.add(list, n.Value, v)
				return Null{}
			})
		}
	}
	return Null{}
}
