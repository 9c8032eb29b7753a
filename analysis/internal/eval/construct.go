package eval

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

func (m *Machine) singleton(class *Class) *Object {
	if class.instance == nil {
		defer m.leave(m.restartIn(class))
		m.once(func() {
			c := &Call{M: m, Name: "new", At: class.Decl.Pos, Whole: class.Decl.Pos}
			class.instance = m.allocate(class, c)
			m.initialise(class.instance, class, c)
		})
	}
	return class.instance
}

func (m *Machine) callClass(class *Class, c *Call) Value {
	if class.Decl.Explicit && len(class.Decl.Constants) > 0 {
		// Python's Color("red") looks a constant up.
		c.Name = "apply"
		return m.Invoke(class, c)
	}
	if !c.New {
		owner := class.companion
		if class.Decl.Singleton {
			owner = class
		}
		if owner != nil {
			apply, ok := m.member(m.singleton(owner), "apply", c.At, true).(*Closure)
			if ok && m.prefersApply(class.Decl, m.overload(apply, c), c) {
				return m.callClosure(apply, c)
			}
		}
		if class.Decl.Singleton {
			c.Name = "apply"
			return m.Invoke(m.singleton(class), c)
		}
	}
	if m.depth >= maxCalls {
		return m.giveUp(c.Whole, "objects are nested too deeply")
	}
	m.depth++
	defer func() { m.depth-- }()
	return m.construct(m.allocate(class, c), c)
}

// prefersApply chooses between a companion's apply and the one that a case class gets.
func (m *Machine) prefersApply(class *ir.Class, apply *Closure, c *Call) bool {
	if !m.accepts(apply.params(), c) {
		return false
	}
	return !class.Record || !m.accepts(class.Params, c) ||
		!slices.Contains(m.stack, apply.Decl) && m.score(apply.params(), c) >= m.score(class.Params, c)
}

func (m *Machine) allocate(class *Class, c *Call) *Object {
	return &Object{Class: class, made: callFrame{parent: m.callFrame, label: c.label()}, At: c.At, fields: m.newScope(nil), bodies: map[*Class]*scope{}}
}

// construct initialises a new object, and runs the constructor that fits.
func (m *Machine) construct(object *Object, c *Call) Value {
	decl := object.Class.Decl
	var constructor *Closure
	for _, class := range m.lineage(object.Class) {
		constructor = m.methods(object, []*Class{class}, wanted{pick: func(fn *ir.Func) bool { return fn.Constructor }})
		if constructor != nil || len(class.Decl.Params) > 0 {
			break
		}
	}
	if constructor != nil && len(decl.Params) > 0 && !decl.Explicit {
		constructor = m.overload(constructor, c)
		auxiliary := m.accepts(constructor.params(), c) && (!m.accepts(decl.Params, c) || m.score(constructor.params(), c) > m.score(decl.Params, c))
		if !auxiliary {
			constructor = nil
		} else {
			object.pending = constructor.Decl.Name
		}
	}
	if object.pending == "" {
		m.initialise(object, object.Class, c)
	}
	if constructor != nil {
		m.callClosure(constructor, c)
	} else if decl.Explicit && len(decl.Params) == 0 && len(c.Args)+len(c.Named) > 0 && len(m.Outside(object.Class)) > 0 {
		inherited := *c
		inherited.Name, inherited.Recv, inherited.New = "__init__", object, false
		if m.libraryMethod(&inherited) == nil {
			m.keepForParent(object, &inherited)
		}
	}
	return object
}

// siblingConstructor resolves this(…) in a constructor among those of its own
// class, whatever the class of the object is. It returns nil for any other call.
func (m *Machine) siblingConstructor(callee *ir.Get, s *scope) *Closure {
	running := m.callFrame.fn
	if _, own := callee.Of.(*ir.This); !own || running == nil || !running.Constructor || running.Name != callee.Name {
		return nil
	}
	if s = enclosing(s); s == nil || s.class.Decl.Explicit {
		return nil
	}
	if object, ok := s.self.(*Object); ok && object.pending != "" {
		return nil
	}
	return m.methods(s.self, []*Class{s.class}, wanted{pick: func(fn *ir.Func) bool { return fn.Constructor && fn != running }})
}

// initialise binds a class's primary parameters and runs its Init, after its parents'.
func (m *Machine) initialise(object *Object, class *Class, c *Call) {
	if object.bodies[class] != nil {
		return
	}
	object.pending = ""
	m.lineage(class)
	defer m.leave(m.inClass(class, c.label()))
	body := &scope{parent: m.statics(class), self: object, class: class, born: object.fields.born, made: object.fields.made}
	object.bodies[class] = body
	m.bind(class.Decl.Params, c, body)
	for _, param := range class.Decl.Params {
		// Where a subclass has a parameter of the same name, its value stands.
		if object.fields.vars.get(param.Name) == nil {
			m.declare(object.fields, param.Name, m.own(body, param.Name))
			body.vars.rebind(param.Name, object.fields.vars.get(param.Name))
		}
	}
	// A lazy val is there before any of the body has run, and a subclass's stands.
	body.fields = object.fields
	for _, node := range class.Decl.Init {
		if name := lazyName(node); name != "" && object.fields.vars.get(name) == nil {
			m.eval(node, body)
		}
	}
	body.fields = nil
	for i, parent := range slices.Backward(class.parents) {
		var args []ir.Arg
		if i < len(class.Decl.Parents) {
			args = class.Decl.Parents[i].Args
		}
		if parent == nil {
			// The arguments of a parent from outside may be the whole program, as with decline's CommandApp.
			for i := 0; class.Decl.Singleton && i < len(args); i++ {
				m.eval(args[i].Value, body)
			}
			continue
		}
		m.withArgs(args, body, &Call{M: m, Name: "super", At: c.At, Whole: c.Whole}, func(c *Call) Value {
			m.initialise(object, parent, c)
			return nil
		})
	}
	body.fields = object.fields
	m.sequence(0, len(class.Decl.Init), func(i int) Value {
		if lazyName(class.Decl.Init[i]) != "" {
			return nil
		}
		return m.eval(class.Decl.Init[i], body)
	})
}

// lazyName is the name of the lazy val that a node declares, or empty.
func lazyName(node ir.Node) string {
	if assign, ok := node.(*ir.Assign); ok && assign.Lazy && assign.Value != nil {
		if name := declaredName(node); !strings.HasPrefix(name, ir.ImplicitPrefix) {
			return name
		}
	}
	return ""
}
