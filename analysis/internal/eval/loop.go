package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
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
		run := func(item Value) Value {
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
		if candidates := m.Candidates(in); candidates != nil {
			items, rest, run = namesOf(candidates), nil, m.ifHeld(in, through(n.In), run)
		}
		var seen turnCounts
		turn := func(item Value) Value {
			defer m.leave(m.enterTurn(label{name: "for"}, item, &seen))
			return run(item)
		}
		turns := len(items)
		if rest != nil {
			turns++
		}
		began := m.beginLoop()
		m.sequence(0, turns, func(i int) Value {
			why := rest
			if i < len(items) {
				if why = m.idling(began, n.Pos); why == nil || len(items)-i < fewTurns && m.holdsText(items[i]) {
					return turn(items[i])
				}
			}
			m.Repeat(why, func() { turn(why.Derive("[]")) })
			if i+1 < turns {
				m.leaveLoop()
			}
			return nil
		})
		m.absorb(ir.Break)
		return Null{}
	})
}

// fewTurns is how many turns over names are always unrolled, however little they seem to do.
const fewTurns = 256

// holdsText reports whether an item is a string, or a tuple or list with one.
func (m *Machine) holdsText(item Value) bool {
	_, text := m.textIn(item)
	return text
}

func (m *Machine) textIn(item Value) (Str, bool) {
	if list, ok := item.(*List); ok {
		items, _ := m.Items(list)
		if at := slices.IndexFunc(items, func(v Value) bool { _, ok := v.(Str); return ok }); at >= 0 {
			item = items[at]
		}
	}
	s, ok := item.(Str)
	return s, ok
}

// leaveLoop breaks out of the innermost loop, in the branches that still run.
func (m *Machine) leaveLoop() {
	m.Set(m.exit, m.across(m.exit.value, func(v Value) Value {
		if v == (running{}) {
			return &jump{ir.Break, Null{}}
		}
		return v
	}))
}

// Repeat runs one turn that stands for an unknown number of turns. Lists that
// it changes get an unknown rest, and plain values become unknown.
func (m *Machine) Repeat(why *Unknown, turn func()) {
	cond := &Cond{}
	defer func(blind, steps int) { m.blind = blind + m.steps - steps }(m.blind, m.steps)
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
	var seen turnCounts
	turn := func() {
		defer m.leave(m.enterTurn(label{name: "while"}, nil, &seen))
		m.eval(n.Body, s)
		m.absorb(ir.Continue)
		m.eval(n.Next, s)
	}
	forks, limit, began := len(m.forks), maxCounted, m.beginLoop()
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
		case known && i < limit && len(m.forks) == forks && m.idling(began, n.Pos) == nil:
			turn()
			return nil
		default:
			// Forget what the loop counts with, so that the turn stands for any.
			why := &Unknown{Reason: "the number of turns of this loop is not known", At: n.Pos}
			m.forget(n.Next, s, why, func(Value) bool { return true })
			m.forget(n.Body, s, why, func(v Value) bool { _, counts := number(v); return counts })
			m.Repeat(why, turn)
		}
		m.leaveLoop()
		return nil
	})
	m.absorb(ir.Break)
	return Null{}
}

// forget makes those of the variables that node assigns unknown whose values are picked.
func (m *Machine) forget(node ir.Node, s *scope, why *Unknown, picked func(Value) bool) {
	ir.Walk(node, func(node ir.Node) bool {
		if assign, ok := node.(*ir.Assign); ok {
			if name, ok := assign.Target.(*ir.Name); ok && picked(m.lookup(s, name.Name, name.Pos, false)) {
				m.store(name, &Unknown{Reason: why.Reason, At: why.At, Label: name.Name}, assign.Declare, s)
			}
		}
		_, function := node.(*ir.Func)
		return !function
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
