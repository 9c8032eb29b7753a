package eval

import (
	"slices"
	"strings"

	"faultline/analysis/internal/ir"
)

// Class is one of the project's classes, in the scope that declares it.
type Class struct {
	Decl     *ir.Class
	outer    *scope
	language Language

	// order is the class and its ancestors in the project, the nearest first, and
	// outside are the names of its parents from elsewhere. Both are set on demand.
	order   []*Class
	parents []*Class
	outside []*Ref

	statics   *scope
	nested    map[*ir.Class]*Class
	companion *Class
	instance  *Object
}

func (*Class) TypeName() string { return "Class" }

// Object is an instance of one of the project's classes.
type Object struct {
	Class *Class
	// made is the call that made it, and At its place.
	made   frame
	At     ir.Pos
	fields *scope
	// bodies are the scopes in which each class's Init ran, with its imports.
	bodies map[*Class]*scope
	nested map[*ir.Class]*Class
	// pending is the name of the auxiliary constructor that has yet to call the primary one.
	pending string
}

func (o *Object) TypeName() string { return o.Class.Decl.Name }

// ID is that of the call that made the object.
func (o *Object) ID() string { return o.made.path() }

func (o *Object) constructs(name string) bool { return o.pending != "" && o.pending == name }

func (m *Machine) newClass(decl *ir.Class, outer *scope) *Class {
	class := &Class{Decl: decl, outer: outer, language: m.Language()}
	if decl.Companion != nil {
		class.companion = m.newClass(decl.Companion, outer)
	}
	return class
}

func (m *Machine) classNode(n *ir.Class, s *scope) Value {
	if n.Name == "" {
		return m.newClass(n, s)
	}
	if cell := s.vars.get(n.Name); cell != nil {
		// It is hoisted already, or is reached through its companion class.
		if class, ok := cell.value.(*Class); ok && m.frame.file.Hoisted && (class.Decl == n || class.Decl.Companion == n) {
			return class
		}
	}
	class := m.newClass(n, s)
	m.declare(s, n.Name, class)
	return class
}

// inClass evaluates code of a class under that class's file and language.
func (m *Machine) inClass(class *Class, label label) (leave func()) {
	leave = m.enter(label)
	m.frame.language = class.language
	if class.Decl.File != nil {
		m.frame.file = class.Decl.File
	}
	return leave
}

// lineage lists a class and its ancestors in the project, the nearest first.
func (m *Machine) lineage(class *Class) []*Class {
	if class.order != nil {
		return class.order
	}
	class.order = []*Class{class}
	defer m.inClass(class, label{name: class.Decl.Name})()
	class.parents = make([]*Class, len(class.Decl.Parents))
	var order []*Class
	for i, parent := range class.Decl.Parents {
		switch found := m.parentClass(parent.Class, class.outer).(type) {
		case *Class:
			ancestors := m.lineage(found)
			if slices.ContainsFunc(ancestors, func(c *Class) bool { return c.Decl == class.Decl }) {
				continue
			}
			class.parents[i] = found
			// An ancestor that two parents share comes after both.
			order = append(slices.DeleteFunc(order, func(c *Class) bool { return slices.Contains(ancestors, c) }), ancestors...)
		case *Ref:
			class.outside = append(class.outside, found)
		}
	}
	class.order = append(class.order, order...)
	return class.order
}

// parentClass resolves a parent's name without asking the libraries for its value.
func (m *Machine) parentClass(node ir.Node, s *scope) Value {
	switch n := node.(type) {
	case *ir.Name:
		return m.lookup(s, n.Name, n.Pos, false)
	case *ir.Get:
		of := m.parentClass(n.Of, s)
		if class, ok := of.(*Class); ok && class.Decl.Singleton {
			of = m.singleton(class)
		}
		return m.member(of, n.Name, n.Pos, false)
	}
	return m.eval(node, s)
}

// Outside lists the parents of a class and its ancestors that are not the project's.
func (m *Machine) Outside(class *Class) []*Ref {
	var refs []*Ref
	for _, ancestor := range m.lineage(class) {
		refs = append(refs, ancestor.outside...)
	}
	return refs
}

// Extends reports whether a class has the simple name, or an ancestor of that name.
func (m *Machine) Extends(class *Class, name string) bool {
	return slices.ContainsFunc(m.lineage(class), func(c *Class) bool {
		return c.Decl.Name == name || slices.ContainsFunc(c.outside, func(ref *Ref) bool { return ref.Name() == name })
	})
}

// Ancestors lists the declarations of a class and its ancestors in the project, the nearest first.
func (m *Machine) Ancestors(class *Class) []*ir.Class {
	var decls []*ir.Class
	for _, ancestor := range m.lineage(class) {
		decls = append(decls, ancestor.Decl)
	}
	return decls
}

// statics returns the scope of a class's static fields, which it fills on first use.
func (m *Machine) statics(class *Class) *scope {
	if class.statics != nil {
		return class.statics
	}
	decl := class.Decl
	class.statics = &scope{parent: class.outer, self: class, class: class}
	if len(decl.Statics)+len(decl.Constants) == 0 {
		return class.statics
	}
	defer m.restartIn(class)()
	m.once(func() {
		for i, constant := range decl.Constants {
			m.declare(class.statics, constant.Name, &thunk{compute: func() Value { return m.constant(class, i) }})
		}
		m.block(decl.Statics, class.statics)
	})
	return class.statics
}

// restartIn begins the ids of a class's one-time code at the class, so that
// every entry that needs it gets the same ones.
func (m *Machine) restartIn(class *Class) (leave func()) {
	file := class.Decl.File
	if file == nil {
		file = m.frame.file
	}
	leave = m.restart(file.Path+":"+class.Decl.QualifiedName(), file)
	m.frame.language = class.language
	return leave
}

func (m *Machine) constant(class *Class, ordinal int) Value {
	defer m.restartIn(class)()
	constant := class.Decl.Constants[ordinal]
	of := class
	if constant.Body != nil {
		of = m.newClass(constant.Body, class.statics)
		of.order = append([]*Class{of}, m.lineage(class)...)
		of.parents = []*Class{class}
	}
	return m.withArgs(constant.Args, class.statics, &Call{M: m, Name: constant.Name, At: constant.Pos, Whole: constant.Pos}, func(c *Call) Value {
		object := m.allocate(of, c)
		m.declare(object.fields, ir.EnumName, Literal(constant.Name, constant.Pos))
		m.declare(object.fields, ir.EnumOrdinal, Int(ordinal))
		return m.construct(object, c)
	})
}

// Constants lists an enum's instances.
func (m *Machine) Constants(class *Class) []Value {
	var constants []Value
	for _, constant := range class.Decl.Constants {
		constants = append(constants, m.own(m.statics(class), constant.Name))
	}
	return constants
}

func (m *Machine) singleton(class *Class) *Object {
	if class.instance == nil {
		defer m.restartIn(class)()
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
	return &Object{Class: class, made: frame{parent: m.frame, label: c.label()}, At: c.At, fields: m.newScope(nil), bodies: map[*Class]*scope{}}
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
	}
	return object
}

// siblingConstructor resolves this(…) in a constructor among those of its own
// class, whatever the class of the object is. It returns nil for any other call.
func (m *Machine) siblingConstructor(callee *ir.Get, s *scope) *Closure {
	running := m.frame.fn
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
	defer m.inClass(class, c.label())()
	body := &scope{parent: m.statics(class), self: object, class: class, born: object.fields.born}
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
		if parent == nil {
			continue
		}
		var args []ir.Arg
		if i < len(class.Decl.Parents) {
			args = class.Decl.Parents[i].Args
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

// RecordValues lists the values of a record's parameters.
func (m *Machine) RecordValues(object *Object) []Value {
	values := make([]Value, len(object.Class.Decl.Params))
	for i, param := range object.Class.Decl.Params {
		values[i] = orNull(m.Field(object, param.Name))
	}
	return values
}
