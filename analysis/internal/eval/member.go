package eval

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// superView is a receiver as seen from the parents of one class.
type superView struct {
	self  Value
	after *Class
}

func (*superView) TypeName() string { return "super" }

// Member finds a field, method or nested class that the project declares, or
// returns nil. It does not call a getter.
func (m *Machine) Member(of Value, name string) Value {
	if _, outside := of.(*Ref); outside {
		return nil
	}
	return m.member(of, name, m.callFrame.site, false)
}

// member prefers a method if calling, and else a field.
func (m *Machine) member(of Value, name string, at ir.Pos, calling bool) Value {
	switch of := of.(type) {
	case *Ref:
		return m.refMember(of, name, at)
	case *Module:
		return m.moduleMember(of, name, at, calling)
	case *Object:
		found := m.classMember(of, m.lineage(of.Class), name, calling)
		if method, ok := found.(*Closure); ok && of.constructs(name) && slices.Contains(m.stack, method.Decl) && method.next == nil {
			// The only auxiliary constructor cannot be calling itself.
			return nil
		}
		return found
	case *Class:
		if of.Decl.Singleton {
			return m.member(m.singleton(of), name, at, calling)
		}
		if v := m.classMember(of, m.lineage(of), name, calling); v != nil || of.companion == nil {
			return v
		}
		return m.member(m.singleton(of.companion), name, at, calling)
	case *Closure:
		return m.lambdaMember(of, name)
	case *superView:
		order := m.lineage(of.after)
		if object, ok := of.self.(*Object); ok {
			order = m.lineage(object.Class)
		}
		if method := m.methods(of.self, order[slices.Index(order, of.after)+1:], wanted{name: name}); method != nil {
			return method
		}
		return m.Field(of.self, name)
	}
	return nil
}

// lambdaMember finds a default method of one of the project's functional
// interfaces. Its abstract method is the lambda itself.
func (m *Machine) lambdaMember(lambda *Closure, name string) Value {
	m.Project.note(question{kind: functional, name: name})
	for _, fn := range m.Project.functional[name] {
		if fn.Body == nil {
			return lambda
		}
		if class, ok := m.ClassOf(fn.Class).(*Class); ok {
			return m.bindMethod(lambda, class, fn)
		}
	}
	return nil
}

// wanted says which methods are looked for: those of a name, or those that pick takes.
type wanted struct {
	name string
	pick func(*ir.Func) bool
}

func (w wanted) takes(fn *ir.Func) bool {
	if w.pick != nil {
		return w.pick(fn)
	}
	return fn.Name == w.name
}

func (m *Machine) classMember(self Value, order []*Class, name string, calling bool) Value {
	separate := calling && m.Language().Traits().SeparateMethods && order[0].language == m.Language()
	method := m.methods(self, order, wanted{name: name})
	if method != nil && calling && method.Decl.Body != nil {
		return method
	}
	if cell := m.fieldCell(self, name); cell != nil && cell.value != nil && !separate {
		// An abstract field gives way to the method that implements it.
		if _, unset := cell.value.(*thunk); !unset || method == nil || method.Decl.Body == nil || !method.Decl.Getter {
			return m.Get(cell)
		}
	}
	if method != nil {
		return method
	}
	return m.nestedClass(self, order, name)
}

// methods chains the overloads that pick selects, the nearest class first.
func (m *Machine) methods(self Value, order []*Class, which wanted) *Closure {
	var first, last *Closure
	for _, class := range order {
		for _, fn := range class.Decl.Candidates(which.name) {
			if !which.takes(fn) {
				continue
			}
			closure := m.bindMethod(self, class, fn)
			if first == nil || class.Decl.Explicit || first.Decl.Body == nil && fn.Body != nil && len(first.Decl.Params) == len(fn.Params) && first.next == nil {
				first = closure
			} else {
				last.next = closure
			}
			last = closure
		}
		if first != nil && (class.Decl.Explicit || first.Decl.Constructor) {
			break
		}
	}
	return first
}

func (m *Machine) bindMethod(self Value, class *Class, fn *ir.Func) *Closure {
	closure := &Closure{Decl: fn, scope: m.statics(class), language: class.language, self: self, class: class}
	object, onObject := self.(*Object)
	switch {
	case class.Decl.Explicit:
		closure.scope = class.outer
	case onObject && object.bodies[class] != nil:
		closure.scope = object.bodies[class]
	}
	if onObject && fn.Static {
		closure.self = object.Class
	}
	return closure
}

func (m *Machine) nestedClass(self Value, order []*Class, name string) Value {
	for _, class := range order {
		var decl *ir.Class
		for _, nested := range class.Decl.Nested {
			if nested.Name == name && (decl == nil || decl.Singleton) {
				decl = nested
			}
		}
		if decl == nil {
			continue
		}
		made, outer := &class.nested, m.statics(class)
		if object, ok := self.(*Object); ok && !decl.Static && object.bodies[class] != nil {
			made, outer = &object.nested, object.bodies[class]
		}
		if *made == nil {
			*made = map[*ir.Class]*Class{}
		}
		if (*made)[decl] == nil {
			before := m.inClass(class, label{name: name})
			(*made)[decl] = m.newClass(decl, outer)
			m.leave(before)
		}
		return (*made)[decl]
	}
	return nil
}

// fieldCell finds an object's field, or a static one of its class or an ancestor.
func (m *Machine) fieldCell(of Value, name string) *Cell {
	class, _ := of.(*Class)
	if object, ok := of.(*Object); ok {
		if cell := object.fields.vars.get(name); cell != nil {
			return cell
		}
		class = object.Class
	}
	if class == nil {
		return nil
	}
	for _, ancestor := range m.lineage(class) {
		if cell := m.statics(ancestor).vars.get(name); cell != nil {
			return cell
		}
	}
	return nil
}

// Field reads a field of an object or a class, or returns nil.
func (m *Machine) Field(of Value, name string) Value {
	if cell := m.fieldCell(of, name); cell != nil {
		return m.Get(cell)
	}
	return nil
}

// EnumText is the string that a constant of a string enum also is, or else v.
func (m *Machine) EnumText(v Value) Value {
	if object, ok := v.(*Object); ok {
		return cmp.Or(m.Field(object, ir.EnumText), v)
	}
	return v
}

// SetField writes a field of an object, a class or a module. A library's value
// gets the operator ".=" with the name and the value.
func (m *Machine) SetField(of Value, name string, v Value) {
	switch of := of.(type) {
	case *Object:
		if cell := m.fieldCell(of, name); cell != nil && !of.Class.Decl.Explicit {
			m.Set(cell, v)
			return
		}
		m.declare(of.fields, name, v)
	case *Class:
		if of.companion != nil {
			m.SetField(m.singleton(of.companion), name, v)
			return
		}
		m.declare(m.statics(of), name, v)
	case *Module:
		m.declare(of.scope, name, v)
	case *Ref:
		m.Put(m.Global(patches), Plain(of.Name()+"."+name), v)
		m.leak("the field "+name, m.callFrame.site, v)
	case *Unknown:
		m.leak("the field "+name, m.callFrame.site, v)
	case Native:
		of.Invoke(&Call{M: m, Name: ".=", Operator: true, Recv: of, Args: []Value{of, Plain(name), v}, At: m.callFrame.site, Whole: m.callFrame.site})
	}
}

const patches = "patches"

// Patch returns what the program has set on a library's class, or nil:
//
//	DataFrame.keep = lambda self, names: self.select(names)
func (m *Machine) Patch(class, name string) Value {
	if m.globals[patches] == nil {
		return nil
	}
	return m.Lookup(m.globals[patches], Plain(class+"."+name))
}

func enclosing(s *scope) *scope {
	for s != nil && s.self == nil {
		s = s.parent
	}
	return s
}

func (m *Machine) this(n *ir.This, s *scope) Value {
	if s = enclosing(s); s == nil {
		return &Unknown{Reason: "there is no object here", At: n.Pos}
	}
	return s.self
}

func (m *Machine) super(n *ir.Super, s *scope) Value {
	if s = enclosing(s); s == nil || s.class == nil {
		return &Unknown{Reason: "there is no parent class here", At: n.Pos}
	}
	return &superView{self: s.self, after: s.class}
}

// Resolve finds what a possibly dotted name, such as a type argument, means at
// the latest call.
func (m *Machine) Resolve(name string, at ir.Pos) Value { return m.resolveFrom(m.caller, name, at) }

// ResolveType finds what the type of one of a class's fields stands for, and its class if that is the project's.
func (m *Machine) ResolveType(owner *Class, declared ir.Type) (ir.Type, *Class) {
	defer m.leave(m.inClass(owner, label{name: owner.Decl.Name}))
	name := words.Last(declared.Name)
	if name == "" || familyOf[name] != "" {
		return declared, nil
	}
	if class, ok := m.resolveFrom(m.statics(owner), declared.Name, owner.Decl.Pos).(*Class); ok {
		return declared, class
	}
	m.Project.note(question{kind: aliases, name: name})
	for _, file := range append([]*ir.File{owner.Decl.File}, m.Project.aliases[name]...) {
		if at := slices.IndexFunc(file.Aliases, func(alias ir.Alias) bool { return alias.Name == name }); at >= 0 {
			m.Project.saw(file.Path)
			declared = file.Aliases[at].Type
			// Its arguments may be classes that only its own file knows by their names.
			declared.Args = slices.Clone(declared.Args)
			for i, arg := range declared.Args {
				if at := slices.IndexFunc(file.Classes, func(c *ir.Class) bool { return c.Name == arg.Name }); at >= 0 && file != owner.Decl.File && file.Package != "" {
					declared.Args[i].Name = file.Package + "." + file.Classes[at].QualifiedName()
				}
			}
			break
		}
	}
	return declared, nil
}

func (m *Machine) resolveFrom(s *scope, name string, at ir.Pos) Value {
	var v Value
	for i, segment := range strings.Split(name, ".") {
		if i == 0 {
			v = m.lookup(s, segment, at, false)
		} else if v = m.member(v, segment, at, false); v == nil {
			return nil
		}
	}
	return v
}
