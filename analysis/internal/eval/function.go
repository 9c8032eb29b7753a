package eval

import (
	"slices"

	"faultline/analysis/internal/ir"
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
	if n.Name != "" && m.frame.file.Hoisted {
		// A script may define a name again: from here on, this one comes first.
		earlier, _ := m.own(s, n.Name).(*Closure)
		if earlier == nil || earlier.Decl != n {
			m.declare(s, n.Name, &Closure{Decl: n, scope: s, language: m.Language(), next: earlier})
		}
		return Null{}
	}
	var fn Value = &Closure{Decl: n, scope: s, language: m.Language()}
	for _, decorator := range slices.Backward(n.Decorators) {
		at := decorator.Where()
		// A decorator from outside is taken to leave the function's work alone.
		if wrapped := m.Apply(m.eval(decorator, s), &Call{Name: n.Name, Args: []Value{fn}, At: at, Whole: at}); !IsUnknown(wrapped) && wrapped != (Null{}) {
			fn = wrapped
		}
	}
	if n.Name != "" {
		m.declare(s, n.Name, fn)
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
	given := arguments{closure.self, closure.scope, c.Args, c.Named}
	if reason := m.tooDeep(fn, given); reason != "" {
		return m.giveUp(c.Whole, reason)
	}
	if !m.seen[fn] {
		m.seen[fn] = true
		m.reached = append(m.reached, fn)
	}
	caller := m.frame.activation
	defer m.enter(c.label())()
	m.frame.activation = activation{file: caller.file, language: closure.language, fn: fn, named: c.Named, site: c.Whole}
	if fn.File != nil {
		m.frame.file = fn.File
	}
	defer m.pop(m.push(fn, given))

	s := m.newScope(closure.scope)
	s.self, s.class, s.depth = closure.self, closure.class, len(m.stack)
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
	same := func(x, y Value) bool { return IsUnknown(x) && IsUnknown(y) || m.same(x, y) }
	return a.scope == b.scope && same(a.self, b.self) && slices.EqualFunc(a.positional, b.positional, same) &&
		slices.EqualFunc(a.named, b.named, func(x, y Named) bool { return same(x.Value, y.Value) })
}

func (m *Machine) tooDeep(fn *ir.Func, given arguments) string {
	if len(m.stack) >= maxCalls {
		return "calls are nested too deeply"
	}
	guessing, depth := len(m.forks) > maxGuessedRecursion && fn.Name != "", 0
	for i, caller := range m.stack {
		// A call that is handed a list may be using it up.
		if caller == fn && (guessing || !slices.ContainsFunc(given.positional, isCollection) && m.alike(m.given[i], given)) {
			depth++
		}
	}
	if depth > maxGuessedRecursion {
		return "the depth of this recursion is not known"
	}
	return ""
}

func isCollection(v Value) bool {
	switch v.(type) {
	case *List, *Map:
		return true
	}
	return false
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
