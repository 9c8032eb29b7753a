package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// Closure is a function with the scope that it was made in, and for a method
// its receiver.
type Closure struct {
	Decl     *ir.Func
	scope    *scope
	language Language
	// self is the receiver, and class the class that declares the method.
	self  Value
	class *Class
	// next is another overload of the same name.
	next *Closure
	// undecorated marks a method as its decorators get it.
	undecorated bool
}

func (*Closure) TypeName() string { return "Function" }

// hoist declares a block's classes and functions before it runs.
func (m *Machine) hoist(body []ir.Node, s *scope) {
	for _, node := range body {
		switch n := node.(type) {
		case *ir.Func:
			if n.Name != "" {
				earlier, _ := m.own(s, n.Name).(*Closure)
				m.declare(s, n.Name, &Closure{Decl: n, scope: s, language: m.Language(), next: earlier})
			}
		case *ir.Class:
			m.classNode(n, s)
		}
	}
}

func (m *Machine) funcNode(n *ir.Func, s *scope) Value {
	if n.Name != "" && m.callFrame.file.Hoisted {
		// A script may define a name again: from here on, this one comes first.
		earlier, _ := m.own(s, n.Name).(*Closure)
		if earlier == nil || earlier.Decl != n {
			m.declare(s, n.Name, &Closure{Decl: n, scope: s, language: m.Language(), next: earlier})
		}
		return Null{}
	}
	fn := m.decorate(&Closure{Decl: n, scope: s, language: m.Language()}, s)
	if n.Name != "" {
		m.declare(s, n.Name, fn)
	}
	return fn
}

func (m *Machine) decorate(bare *Closure, s *scope) Value {
	n, fn := bare.Decl, Value(bare)
	for _, decorator := range slices.Backward(n.Decorators) {
		at := decorator.Where()
		// A decorator from outside is taken to leave the function's work alone.
		if wrapped := m.Apply(m.eval(decorator, s), &Call{Name: n.Name, Args: []Value{fn}, At: at, Whole: at}); !IsUnknown(wrapped) && wrapped != (Null{}) {
			fn = wrapped
		}
	}
	return fn
}

func (m *Machine) callClosure(closure *Closure, c *Call) Value {
	closure = m.overload(closure, c)
	fn := closure.Decl
	if fn.Getter && len(c.Args) > 0 && !m.accepts(closure.params(), c) {
		// Scala's `columns(0)` is a getter's result, applied.
		return m.Apply(m.callClosure(closure, &Call{M: m, Name: c.Name, At: c.At, Whole: c.Whole, ordinal: c.ordinal}), c)
	}
	if fn.Body == nil {
		return typed(c.Unknown("it is the result of "+fn.Name+"(), which is abstract"), fn.Result)
	}
	if m.lacksReceiver(closure, c) {
		closure = m.bindMethod(m.anyInstance(fn.Class), closure.class, fn)
	}
	if wrapper := m.decorated(closure); wrapper != nil {
		wrapped := *c
		if closure.passesSelf() {
			wrapped.Args = append([]Value{closure.self}, c.Args...)
		}
		return m.Apply(wrapper, &wrapped)
	}
	switch {
	case len(m.stack) >= maxCalls:
		return m.giveUp(c.Whole, "calls are nested too deeply")
	case m.recursesBlindly(fn, arguments{closure.self, closure.scope, c.Args, c.Named}):
		return m.sumUp(closure, c)
	}
	return m.callOrSumUp(closure, c)
}

func (m *Machine) runClosure(closure *Closure, c *Call) Value {
	fn := closure.Decl
	if !m.seen[fn] {
		m.seen[fn] = true
		m.reached = append(m.reached, fn)
	}
	caller := m.callFrame.activation
	defer m.leave(m.enter(c.label()))
	m.callFrame.activation = activation{file: caller.file, language: closure.language, fn: fn, named: c.Named, site: c.Whole}
	if m.callFrame.call = c.Whole; fn.File != nil {
		m.callFrame.file = fn.File
	}
	defer m.pop(m.push(fn, arguments{closure.self, closure.scope, c.Args, c.Named}))

	s := m.newScope(closure.scope)
	s.self, s.class, s.depth = closure.self, closure.class, int32(len(m.stack))
	call := c
	if closure.passesSelf() {
		withSelf := *c
		withSelf.Args = append([]Value{closure.self}, c.Args...)
		call = &withSelf
	} else if fn.Self && len(c.Args) > 0 {
		s.self = c.Args[0]
	}
	m.bind(fn.Params, call, s)
	return typed(m.run(fn, s), fn.Result)
}

// run evaluates a function's body, and ends its returns.
func (m *Machine) run(fn *ir.Func, s *scope) Value {
	outer := m.Get(m.exit)
	if outer != (running{}) {
		m.Set(m.exit, running{})
	}
	last := m.eval(fn.Body, s)
	if !fn.Expression {
		last = Null{}
	}
	exit := m.Get(m.exit)
	if j, ok := exit.(*jump); ok && (j.kind == ir.Throw || j.kind == ir.Exit) {
		return Null{}
	}
	if exit != outer {
		m.Set(m.exit, outer)
	}
	return m.across(exit, func(v Value) Value {
		if j, ok := v.(*jump); ok {
			return j.value
		}
		return last
	})
}

// passesSelf reports whether the receiver goes in as the first argument. It
// does not for a method that is called on its class, as in `Base.run(self)`.
func (c *Closure) passesSelf() bool {
	_, onClass := c.self.(*Class)
	return c.Decl.Self && c.self != nil && onClass == c.Decl.Static
}

// params are the parameters that a call must fill.
func (c *Closure) params() []ir.Param {
	if c.passesSelf() && len(c.Decl.Params) > 0 {
		return c.Decl.Params[1:]
	}
	return c.Decl.Params
}
