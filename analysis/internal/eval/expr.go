package eval

import (
	"faultline/analysis/internal/lang/ir"
)

// eval gives a node's value. It is never nil.
func (m *Machine) eval(node ir.Node, s *scope) Value {
	if node == nil {
		return Null{}
	}
	if !m.tick(node) {
		return &Unknown{Reason: "the program takes too many steps to follow", At: node.Where()}
	}
	if _, left := m.exit.value.(*jump); left {
		return Null{}
	}
	if v := m.Decide(m.dispatch(node, s)); v != nil {
		return v
	}
	return Null{}
}

func (m *Machine) dispatch(node ir.Node, s *scope) Value {
	switch n := node.(type) {
	case *ir.String:
		return m.literal(n)
	case *ir.Int:
		return Int(n.Value)
	case *ir.Float:
		return Float(n.Value)
	case *ir.Bool:
		return Bool(n.Value)
	case *ir.Name:
		m.caller = s
		return m.settle(m.lookup(s, n.Name, n.Pos, false), n.Pos)
	case *ir.Get:
		return m.get(n, s)
	case *ir.Call:
		return m.spelling(m.call(n, s, nil))
	case *ir.Op:
		return m.spelling(m.Operate(n.Name, n.Pos, m.evalAll(n.Args, s)...))
	case *ir.Assign:
		return m.assign(n, s)
	case *ir.Block:
		if n.Scoped {
			s = m.newScope(s)
		}
		return m.block(n.Body, s)
	case *ir.If:
		return m.Branch(m.eval(n.Cond, s), n.Cond.Where(), func() Value { return m.eval(n.Then, s) }, func() Value { return m.eval(n.Else, s) })
	case *ir.Template:
		return m.template(n, s)
	case *ir.List:
		return m.listNode(n, s)
	case *ir.Map:
		return m.mapNode(n, s)
	case *ir.This:
		return m.this(n, s)
	case *ir.Super:
		return m.super(n, s)
	case *ir.MethodRef:
		return m.methodRef(n, s)
	case *ir.Spread:
		return m.eval(n.Of, s)
	case *ir.Logic:
		return m.logic(n, s)
	case *ir.Cast:
		return typed(m.eval(n.Of, s), n.Type)
	case *ir.Opaque:
		m.evalAll(n.Parts, s)
		return &Unknown{Reason: n.Reason, At: n.Pos}
	case *ir.Func:
		return m.funcNode(n, s)
	case *ir.Class:
		return m.classNode(n, s)
	}
	return m.statement(node, s)
}

func (m *Machine) get(n *ir.Get, s *scope) Value {
	of := m.eval(n.Of, s)
	m.caller = s
	member := m.member(of, n.Name, n.Pos, false)
	switch member.(type) {
	case nil, *Closure, *Ref:
	default:
		return m.settle(member, n.Pos) // A field needs no Call.
	}
	c := &Call{M: m, Name: n.Name, Bare: true, Types: n.Types.All(), At: n.Pos, Whole: through(n), Receiver: n.Of.Where(), ordinal: n.Ordinal}
	if member == nil {
		return m.invokeOwn(of, c)
	}
	return m.useMember(of, member, c)
}

// spelling notes that a string was made, which may be a column's name.
func (m *Machine) spelling(v Value) Value {
	if _, text := v.(Str); text {
		m.spelled = m.steps
	}
	return v
}

// through is the place of a member access together with its receiver.
func through(n ir.Node) ir.Pos {
	of := n
	for {
		inner, ok := of.(*ir.Get)
		if !ok {
			break
		}
		of = inner.Of
	}
	at := n.Where()
	if start := of.Where(); start.Src == at.Src && start.Start < at.Start {
		at.Start = start.Start
	}
	return at
}

func (m *Machine) evalAll(nodes []ir.Node, s *scope) []Value {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		values[i] = m.eval(node, s)
	}
	return values
}

// settle turns what a name leads to into its value: it calls a getter, takes a
// singleton's instance, and asks the libraries for a constant.
func (m *Machine) settle(v Value, at ir.Pos) Value {
	switch v := v.(type) {
	case *Closure:
		if v.Decl.Getter {
			return m.Apply(v, &Call{Name: v.Decl.Name, At: at, Whole: at})
		}
	case *Class:
		if v.Decl.Singleton {
			return m.singleton(v)
		}
	case *Ref:
		c := &Call{M: m, Bare: true, At: at, Whole: at}
		if constant := m.static(v, c); constant != nil {
			return constant
		}
	}
	return v
}

// typed gives an unknown value a declared type, if it has none.
func typed(v Value, declared ir.Type) Value {
	if unknown, ok := v.(*Unknown); ok && unknown.Type.Name == "" {
		unknown.Type = declared
	}
	return v
}

func (m *Machine) template(n *ir.Template, s *scope) Value {
	values := m.evalAll(n.Parts, s)
	alternatives := values
	if m.isTangled(values) {
		alternatives = nil
	}
	return m.Split(alternatives, func() Value {
		pieces := make([]Str, len(values))
		for i, v := range values {
			pieces[i] = m.Text(v, n.Parts[i].Where())
			m.steps += len(pieces[i].S) / 256
		}
		m.spelled = m.steps
		return Concat(pieces...)
	})
}

func (m *Machine) listNode(n *ir.List, s *scope) Value {
	values := m.evalAll(n.Items, s)
	var spread []Value
	for i, item := range n.Items {
		if _, ok := item.(*ir.Spread); ok {
			spread = append(spread, values[i])
		}
	}
	if spread == nil {
		return m.NewList(n.Kind, values, nil)
	}
	return m.Split(spread, func() Value {
		list := m.NewList(n.Kind, nil, nil)
		for i, item := range n.Items {
			m.add(list, item, values[i])
		}
		return list
	})
}

// add appends a node's value to a list, or all its items if the node spreads it.
func (m *Machine) add(list *List, node ir.Node, v Value) {
	if _, ok := node.(*ir.Spread); ok {
		m.Extend(list, v, node.Where())
		return
	}
	m.Append(list, v)
}

func (m *Machine) mapNode(n *ir.Map, s *scope) Value {
	made := m.NewMap(nil)
	for i, key := range n.Keys {
		if key != nil {
			m.Put(made, m.eval(key, s), m.eval(n.Values[i], s))
			continue
		}
		v := m.eval(n.Values[i], s)
		from, ok := v.(*Map)
		if !ok {
			m.Put(made, m.Why(v, n.Pos), Null{})
			continue
		}
		keys, values, rest := m.Entries(from)
		for j, key := range keys {
			m.Put(made, key, values[j])
		}
		if rest != nil {
			m.Put(made, rest, Null{})
		}
	}
	return made
}

func (m *Machine) logic(n *ir.Logic, s *scope) Value {
	left := m.eval(n.Left, s)
	right := func() Value { return m.eval(n.Right, s) }
	if _, native := m.First(left).(Native); native {
		name := "&&"
		if n.Or {
			name = "||"
		}
		// Only a value that takes the operator may have its right side evaluated.
		if probe, ok := m.First(left).(Logical); ok && probe.Logical() {
			return m.Operate(name, n.Pos, left, right())
		}
	}
	_, known := m.Truth(left)
	var other Value
	evaluate := func() Value { other = right(); return other }
	keep := func() Value { return left }
	var result Value
	if n.Or {
		result = m.Branch(left, n.Left.Where(), keep, evaluate)
	} else {
		result = m.Branch(left, n.Left.Where(), evaluate, keep)
	}
	if truth, ok := other.(Bool); ok && !known {
		if bool(truth) == n.Or {
			return truth
		}
		return left
	}
	return result
}

// Logical is a Native for which `&&` and `||` are operators like any other.
type Logical interface {
	Logical() bool
}

func (m *Machine) methodRef(n *ir.MethodRef, s *scope) Value {
	of := m.eval(n.Of, s)
	return &Builtin{Name: n.Name, Do: func(c *Call) Value {
		call := &Call{Name: n.Name, Args: c.Args, At: n.Pos, Whole: n.Pos}
		if n.Name == "new" {
			call.New = true
			return m.Apply(of, call)
		}
		switch of := of.(type) {
		case *Class:
			if method, ok := m.member(of, n.Name, n.Pos, true).(*Closure); ok && method.Decl.Static {
				return m.Apply(method, call)
			}
		case *Ref:
			call.M = m
			if ref, ok := m.refMember(of, n.Name, n.Pos).(*Ref); ok {
				if v := m.static(ref, call); v != nil {
					return v
				}
			}
		default:
			return m.Invoke(of, call)
		}
		if len(c.Args) == 0 {
			return m.Invoke(of, call)
		}
		return m.Invoke(c.Args[0], &Call{Name: n.Name, Args: c.Args[1:], At: n.Pos, Whole: n.Pos})
	}}
}
