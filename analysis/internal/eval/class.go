package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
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
	made   callFrame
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
		if class, ok := cell.value.(*Class); ok && m.callFrame.file.Hoisted && (class.Decl == n || class.Decl.Companion == n) {
			return class
		}
	}
	class := m.newClass(n, s)
	m.declare(s, n.Name, class)
	return class
}

// inClass evaluates code of a class under that class's file and language.
func (m *Machine) inClass(class *Class, label label) *callFrame {
	outer := m.enter(label)
	m.callFrame.language = class.language
	if class.Decl.File != nil {
		m.callFrame.file = class.Decl.File
	}
	return outer
}

// lineage lists a class and its ancestors in the project, the nearest first.
func (m *Machine) lineage(class *Class) []*Class {
	if class.order != nil {
		return class.order
	}
	class.order = []*Class{class}
	defer m.leave(m.inClass(class, label{name: class.Decl.Name}))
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
	defer m.leave(m.restartIn(class))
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
func (m *Machine) restartIn(class *Class) *callFrame {
	file := class.Decl.File
	if file == nil {
		file = m.callFrame.file
	}
	outer := m.restart(file.Path+":"+class.Decl.QualifiedName(), file)
	m.callFrame.language = class.language
	return outer
}

func (m *Machine) constant(class *Class, ordinal int) Value {
	defer m.leave(m.restartIn(class))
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
