package eval

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// scope holds the variables of a file, a class, a call or a block.
type scope struct {
	parent *scope
	vars   bindings
	// wildcards are the imports whose members are all visible, in order.
	wildcards []*thunk
	// self is the object or class whose members are visible here, and class the
	// class whose code this is.
	self  Value
	class *Class
	// fields, if set, gets what is declared here.
	fields *scope
	// top marks a file's scope.
	top  bool
	born int32
	// depth counts the calls up to the one that these are the local variables of.
	depth, made int32
}

func (m *Machine) newScope(parent *scope) *scope {
	s := &scope{parent: parent, born: m.branch, made: int32(m.steps)}
	if parent != nil {
		s.depth = parent.depth
	}
	return s
}

// declare binds a name in this very scope.
func (m *Machine) declare(s *scope, name string, v Value) {
	if s.fields != nil {
		s = s.fields
	}
	cell := s.vars.get(name)
	if cell == nil {
		cell = &Cell{born: s.born, depth: s.depth, made: s.made}
		if s.vars.all == nil {
			s.vars.all = make([]binding, 0, 4)
		}
		s.vars.add(name, cell)
	}
	m.Set(cell, v)
}

// own reads a variable of this very scope, or returns nil.
func (m *Machine) own(s *scope, name string) Value {
	if cell := s.vars.get(name); cell != nil {
		return m.Get(cell)
	}
	return nil
}

// reassign sets the nearest variable or field of a name, or else declares it in the file.
func (m *Machine) reassign(from *scope, name string, v Value) {
	for s := from; s != nil; s = s.parent {
		if cell := s.vars.get(name); cell != nil {
			m.Set(cell, v)
			return
		}
		if s.self != nil && !s.class.Decl.Explicit {
			if cell := m.fieldCell(s.self, name); cell != nil {
				m.Set(cell, v)
				return
			}
		}
		if s.top {
			m.declare(s, name, v)
			return
		}
	}
}

// lookup resolves an unqualified name. What nothing binds is a Ref.
func (m *Machine) lookup(from *scope, name string, at ir.Pos, calling bool) Value {
	methodsOnly := calling && m.Language().Traits().SeparateMethods
	ref := Ref{Path: name, At: at, file: m.callFrame.file}
	for s := from; s != nil; s = s.parent {
		if !methodsOnly || s.top {
			if v := m.own(s, name); v != nil {
				return v
			}
		}
		if s.self != nil && !s.class.Decl.Explicit {
			if v := m.member(s.self, name, at, calling); v != nil {
				return v
			}
			if ref.host == nil {
				ref.host = s.self
			}
		}
		if v := m.imported(s, &ref, calling); v != nil {
			return v
		}
	}
	if v := m.samePackage(name); v != nil {
		return v
	}
	if supplied := m.supplied(name); supplied != nil && !calling {
		return supplied
	}
	return new(ref)
}

// hiddenClass finds the imported class that has a singleton's name. Scala keeps
// the two apart:
//
//	object KMeans { val model = new KMeans().fit(points) }
func (m *Machine) hiddenClass(from *scope, name *ir.Name) Value {
	for _, node := range m.callFrame.file.Body {
		if n, ok := node.(*ir.Import); ok && n.Alias == name.Name {
			return m.resolveImport(n, from)
		}
	}
	ref := &Ref{Path: name.Name, At: name.Pos, file: m.callFrame.file}
	for s := from; s != nil; s = s.parent {
		if v := m.imported(s, ref, false); v != nil {
			return v
		}
	}
	return ref
}

// imported looks for ref's name behind a scope's wildcard imports, and notes
// in ref those that lead outside the project.
func (m *Machine) imported(s *scope, ref *Ref, calling bool) Value {
	for _, wildcard := range slices.Backward(s.wildcards) {
		switch from := m.force(wildcard).(type) {
		case *Ref:
			if v := m.declared(from.Path, ref.Path); v != nil {
				return v
			}
			ref.Via = append(ref.Via, from.Path)
		case *Module:
			if v := m.exported(from, ref, calling); v != nil {
				return v
			}
		case *Object, *Class:
			if v := m.member(from, ref.Path, ref.At, calling); v != nil {
				return v
			}
		}
	}
	return nil
}

// samePackage finds a top-level name in the running file's package, or in one
// around it.
func (m *Machine) samePackage(name string) Value {
	if !m.callFrame.file.Hoisted || !m.Project.Declares(name) {
		return nil
	}
	for pkg := m.callFrame.file.Package; ; {
		if v := m.declared(pkg, name); v != nil {
			return v
		}
		dot := strings.LastIndexByte(pkg, '.')
		if dot < 0 {
			return nil
		}
		pkg = pkg[:dot]
	}
}

// declared finds a top-level name of a package.
func (m *Machine) declared(pkg, name string) Value {
	if !m.callFrame.file.Hoisted || !m.Project.Declares(name) {
		return nil
	}
	for _, file := range m.Project.inPackage(m.callFrame.file, pkg, name) {
		// A script's variables are its own: its neighbour does not run it.
		if file == m.callFrame.file || file.Script && !slices.ContainsFunc(file.Classes, func(c *ir.Class) bool { return c.Name == name }) {
			continue
		}
		if v := m.own(m.Load(file).scope, name); v != nil {
			return v
		}
	}
	return nil
}

// Variable reads a top-level variable of a module, or returns nil.
func (m *Machine) Variable(module *Module, name string) Value { return m.own(module.scope, name) }

// Global returns a map in which a library keeps state for the whole program,
// such as its environment variables. It forks like any other.
func (m *Machine) Global(name string) *Map {
	if m.globals == nil {
		m.globals = map[string]*Map{}
	}
	if m.globals[name] == nil {
		m.once(func() { m.globals[name] = m.NewMap(nil) })
	}
	return m.globals[name]
}
