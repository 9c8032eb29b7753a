package eval

import (
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

func (m *Machine) assign(n *ir.Assign, s *scope) Value {
	name, named := n.Target.(*ir.Name)
	var v Value
	switch {
	case named && (n.Value == nil || n.Lazy):
		activation := m.callFrame.activation
		m.store(n.Target, &thunk{compute: func() Value {
			defer m.leave(m.enter(label{name: name.Name}))
			m.callFrame.activation = activation
			if n.Value == nil {
				return m.inject(name.Name, n.Type, name.Pos, s, "nothing in the project sets "+name.Name)
			}
			return m.named(name.Name, typed(m.eval(n.Value, s), n.Type))
		}}, n.Declare, s)
		return Null{}
	case named:
		v = m.named(name.Name, typed(m.eval(n.Value, s), n.Type))
	default:
		v = m.eval(n.Value, s)
		if get, ok := n.Target.(*ir.Get); ok {
			v = m.named(get.Name, v)
		}
	}
	if _, left := m.exit.value.(*jump); !left {
		m.store(n.Target, v, n.Declare, s)
	}
	return v
}

// named lets a variable lend its name to an unknown value, or take the value
// that the user supplied under that name.
func (m *Machine) named(name string, v Value) Value {
	switch v := v.(type) {
	case *Unknown:
		if v.Label == "" {
			v.Label = name
		}
	case *List:
		if state, ok := v.cell.value.(*listState); !ok || state.rest == nil {
			return v
		}
	case Str:
		if v.Known() {
			return v
		}
	default:
		return v
	}
	if supplied := m.supplied(name); supplied != nil {
		return supplied
	}
	return v
}

func (m *Machine) store(target ir.Node, v Value, declare bool, s *scope) {
	switch t := target.(type) {
	case *ir.Name:
		if declare {
			m.declare(s, t.Name, v)
		} else {
			m.reassign(s, t.Name, v)
		}
	case *ir.Get:
		m.Distribute(m.eval(t.Of, s), func(of Value) Value {
			m.callFrame.site = t.Pos
			m.SetField(of, t.Name, v)
			return Null{}
		})
	case *ir.Op:
		m.Operate("[]=", t.Pos, append(m.evalAll(t.Args, s), v)...)
	case *ir.Pattern:
		m.Split([]Value{v}, func() Value {
			m.noteUnpacking(v, t.Pos)
			m.match(t, m.Decide(v), s, true)
			return Null{}
		})
	}
}

// inject makes a value for a declared type that the program never fills in: an
// instance if the type is one of the project's classes, as a framework would
// give, and else an unknown.
func (m *Machine) inject(name string, declared ir.Type, at ir.Pos, s *scope, reason string) Value {
	if supplied := m.supplied(name); supplied != nil {
		return supplied
	}
	unknown := &Unknown{Reason: reason, At: at, Label: name, Type: declared}
	if declared.Name == "" {
		return unknown
	}
	class, ok := m.lookup(s, words.Last(declared.Name), at, false).(*Class)
	if !ok || len(class.Decl.Constants) > 0 {
		return unknown
	}
	concrete := m.Project.Concrete(class.Decl)
	if len(concrete) != 1 {
		return unknown
	}
	if m.injected[concrete[0]] == nil {
		m.injected[concrete[0]] = unknown
		m.once(func() { m.injected[concrete[0]] = m.anyInstance(concrete[0]) })
	}
	return m.injected[concrete[0]]
}
