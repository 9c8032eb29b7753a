package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// call evaluates a call. next is the list of arguments that follows it, or nil.
func (m *Machine) call(n *ir.Call, s *scope, next *offer) Value {
	c := &Call{offer: next, Name: ir.CalleeName(n), Types: n.Types.All(), New: n.New, At: n.Pos, Whole: n.Pos, ordinal: n.Ordinal}
	var target Value
	get, method := n.Fn.(*ir.Get)
	switch fn := n.Fn.(type) {
	case *ir.Get:
		c.At, c.Receiver = fn.Pos, through(fn.Of)
		target = m.eval(fn.Of, s)
		if sibling := m.siblingConstructor(fn, s); sibling != nil {
			target, method = sibling, false
		}
		if len(c.Types) == 0 {
			c.Types = get.Types.All()
		}
	case *ir.Name:
		c.At = fn.Pos
		target = m.lookup(s, fn.Name, fn.Pos, !n.New)
		if class, ok := target.(*Class); ok && n.New && class.Decl.Singleton {
			target = m.hiddenClass(s, fn)
		}
	case *ir.Call:
		own := &offer{args: n.Args, scope: s}
		if target = orNull(m.call(fn, s, own)); own.taken {
			return target
		}
	default:
		target = m.eval(n.Fn, s)
	}
	return m.withArgs(n.Args, s, c, func(c *Call) Value {
		m.caller = s
		if method {
			return m.invokeOwn(target, c)
		}
		return m.applyOwn(target, c)
	})
}

// withArgs evaluates arguments into c or a copy, and passes that to do: once
// for each shape that the spread ones may have.
func (m *Machine) withArgs(args []ir.Arg, s *scope, c *Call, do func(*Call) Value) Value {
	values := make([]Value, len(args))
	var spread []Value
	for i, arg := range args {
		values[i] = m.eval(arg.Value, s)
		if _, ok := arg.Value.(*ir.Spread); ok || arg.Name == "**" {
			spread = append(spread, values[i])
		}
	}
	if m.Stopped() {
		return nil
	}
	if !slices.ContainsFunc(args, func(arg ir.Arg) bool { return arg.Name != "" }) && spread == nil {
		c.Args = values
		return do(c)
	}
	return m.Split(spread, func() Value {
		filled := new(*c)
		for i, arg := range args {
			m.pass(filled, arg, values[i])
		}
		return do(filled)
	})
}

func (m *Machine) pass(c *Call, arg ir.Arg, v Value) {
	at := arg.Value.Where()
	_, spread := arg.Value.(*ir.Spread)
	switch {
	case arg.Name == "**":
		entries, ok := m.Decide(v).(*Map)
		if !ok {
			m.leak("**"+at.Brief(), at, v)
			c.Named = append(c.Named, Named{HoleFor(m.Why(v, at)), v})
			return
		}
		keys, values, rest := m.Entries(entries)
		for i, key := range keys {
			c.Named = append(c.Named, Named{m.Text(key, at), values[i]})
		}
		if rest != nil {
			c.Named = append(c.Named, Named{HoleFor(rest), rest})
		}
	case arg.Name != "":
		c.Named = append(c.Named, Named{Plain(arg.Name), v})
	case spread:
		items, rest := m.Iterate(v, at)
		c.Args = append(c.Args, items...)
		if rest != nil {
			many := &Unknown{Reason: rest.Reason, At: rest.At, Label: rest.Label, Many: true}
			if rest.Besides != nil {
				many.Maker, many.Besides = rest.Maker, rest.Besides
			}
			c.Args = append(c.Args, many)
		}
	default:
		c.Args = append(c.Args, v)
	}
}

// plain calls do with a copy of c whose receiver and arguments hold no choices.
func (m *Machine) plain(c *Call, do func(*Call) Value) Value {
	m.callFrame.site = c.Whole
	if !m.chosen || m.isPlain(c) {
		return do(c)
	}
	return m.Split(c.Values(), func() Value {
		decided := *c
		decided.Recv, decided.Args, decided.Named = m.Decide(c.Recv), m.decideAll(c.Args), slices.Clone(c.Named)
		for i, arg := range c.Named {
			decided.Named[i].Value = m.Decide(arg.Value)
		}
		return do(&decided)
	})
}

// isPlain is the quick test for a call that has no choice among or within its values.
func (m *Machine) isPlain(c *Call) bool {
	plain := func(v Value) bool {
		_, choice := v.(*Choice)
		return !choice && m.undecided(splitDepth, v) == nil
	}
	return plain(c.Recv) && !slices.ContainsFunc(c.Args, func(v Value) bool { return !plain(v) }) &&
		!slices.ContainsFunc(c.Named, func(arg Named) bool { return !plain(arg.Value) })
}

// Apply calls a function, a class, or any value that can be called, with the
// arguments in c. The result is never nil, and may be a Choice.
func (m *Machine) Apply(fn Value, c *Call) Value {
	c.M = m
	return orNull(m.Distribute(fn, func(fn Value) Value {
		return m.reenter(c.Whole, func() Value { return m.applyOwn(fn, new(*c)) })
	}))
}

// applyOwn is Apply for a call that is of no more use to the caller, and so needs no copy.
func (m *Machine) applyOwn(fn Value, c *Call) Value {
	c.M = m
	switch fn := m.Decide(fn).(type) {
	case *Choice:
		return m.Apply(fn, c)
	case *Closure:
		return orNull(m.callClosure(fn, c))
	case *Class:
		return orNull(m.callClass(fn, c))
	case *Builtin:
		return orNull(m.plain(c, fn.Do))
	case *Ref:
		return orNull(m.plain(c, func(c *Call) Value {
			if v := m.static(fn, c); v != nil {
				return v
			}
			c.Path, c.Name, c.imported = fn.Path, fn.Name(), fn.Imported
			return m.unfollowed(c)
		}))
	}
	c.Name = "apply"
	return m.invokeOwn(fn, c)
}

// Invoke gets or calls the member c.Name of recv. The result is never nil, and
// may be a Choice.
func (m *Machine) Invoke(recv Value, c *Call) Value {
	c.M = m
	_, several := m.Decide(recv).(*Choice)
	return orNull(m.Distribute(recv, func(recv Value) Value {
		if several && recv == (Null{}) {
			// The program counts on not getting here, as with `best = None` before a search.
			return nil
		}
		return m.reenter(c.Whole, func() Value { return m.invokeOwn(recv, new(*c)) })
	}))
}

// invokeOwn is to Invoke what applyOwn is to Apply.
func (m *Machine) invokeOwn(recv Value, c *Call) Value {
	c.M, recv = m, m.Decide(recv)
	if _, several := recv.(*Choice); several {
		return m.Invoke(recv, c)
	}
	member := m.member(recv, c.Name, c.At, !c.Bare && !c.New)
	if member == nil {
		c.Recv = recv
		if view, ok := recv.(*superView); ok {
			c.Recv = view.self
		}
		return orNull(m.missingMember(c))
	}
	return m.useMember(recv, member, c)
}

// useMember calls or gets one that the project declares, or that extends a name from outside.
func (m *Machine) useMember(recv, member Value, c *Call) Value {
	if _, method := member.(*Closure); !c.Bare && (method || len(c.Args) > 0 || !m.isAccessor(recv, c)) {
		return m.applyOwn(member, c)
	}
	if getter, ok := member.(*Closure); ok && getter.Decl.Getter {
		return orNull(m.callClosure(getter, c))
	}
	if ref, ok := member.(*Ref); ok {
		if constant := m.static(ref, c); constant != nil {
			return constant
		}
		return ref
	}
	return orNull(m.settle(member, c.At))
}

// isAccessor reports whether a call with no arguments is how Java reads a Scala val.
func (m *Machine) isAccessor(recv Value, c *Call) bool {
	class, _ := recv.(*Class)
	if object, ok := recv.(*Object); ok {
		class = object.Class
	}
	return class != nil && !c.New && m.Language().Traits().SeparateMethods && class.language != m.Language()
}

func orNull(v Value) Value {
	if v == nil {
		return Null{}
	}
	return v
}
