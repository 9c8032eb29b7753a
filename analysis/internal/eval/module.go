package eval

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// Module is a file whose top level has run.
type Module struct {
	File *ir.File
	// Main says that the file is the entry, and not imported by it.
	Main  bool
	scope *scope
	// foreign are the scopes of a notebook's cells in other languages.
	foreign map[string]*scope
	// searching guards against wildcard imports that form a cycle.
	searching bool
}

func (*Module) TypeName() string { return "module" }

// Load runs a file's top level, once.
func (m *Machine) Load(file *ir.File) *Module { return m.load(file, false) }

// IsMain reports whether the running file is the entry, and not imported by it.
func (m *Machine) IsMain() bool {
	module := m.modules[m.callFrame.file]
	return module != nil && module.Main
}

func (m *Machine) load(file *ir.File, main bool) *Module {
	if module := m.modules[file]; module != nil {
		return module
	}
	if !main && !file.Hoisted {
		// Python runs a package's __init__.py before any of its modules.
		above := ""
		if path.Base(file.Path) == "__init__.py" {
			above = "."
		}
		if parent := m.Project.Module(file, above); parent != nil && parent != file {
			m.Load(parent)
		}
		if module := m.modules[file]; module != nil {
			return module
		}
	}
	module := &Module{File: file, Main: main, scope: &scope{top: true}, foreign: map[string]*scope{}}
	m.modules[file] = module
	m.Project.saw(file.Path)
	defer m.leave(m.restart(file.Path, file))
	m.once(func() { m.block(file.Body, module.scope) })
	return module
}

// exported looks for ref's name in a module, and in what that imports whole.
func (m *Machine) exported(module *Module, ref *Ref, calling bool) Value {
	if v := m.own(module.scope, ref.Path); v != nil || module.searching {
		return v
	}
	module.searching = true
	defer func() { module.searching = false }()
	return m.imported(module.scope, ref, calling)
}

func (m *Machine) moduleMember(module *Module, name string, at ir.Pos, calling bool) Value {
	ref := Ref{Path: name, At: at, file: module.File}
	// `from . import x` in a package's own file binds x to what is being looked for.
	if cell := module.scope.vars.get(name); cell == nil || !underway(cell) {
		if v := m.exported(module, &ref, calling); v != nil {
			return v
		}
	}
	if file := m.Project.Module(module.File, "."+name); file != nil {
		return m.Load(file)
	}
	return new(ref)
}

func underway(cell *Cell) bool {
	lazy, ok := cell.value.(*thunk)
	if !ok || lazy.compute != nil {
		return false
	}
	_, unknown := lazy.value.(*Unknown)
	return unknown
}

func (m *Machine) importNode(n *ir.Import, s *scope) Value {
	activation := m.callFrame.activation
	target := &thunk{compute: func() Value {
		defer m.leave(m.enter(label{name: "import"}))
		m.callFrame.activation = activation
		return m.resolveImport(n, s)
	}}
	if n.Alias == "" {
		s.wildcards = append(s.wildcards, target)
		return Null{}
	}
	// An import in a class's body is not a field.
	fields := s.fields
	s.fields = nil
	m.declare(s, n.Alias, target)
	s.fields = fields
	return Null{}
}

// Import finds what the running file would get by importing a path.
func (m *Machine) Import(path []string, at ir.Pos) Value {
	return m.resolveImport(&ir.Import{Pos: at, Path: path}, nil)
}

func (m *Machine) resolveImport(n *ir.Import, s *scope) Value {
	from, path := m.callFrame.file, n.Path
	if len(path) == 0 {
		return &Unknown{Reason: "the import names nothing", At: n.Pos}
	}
	if file := m.Project.Module(from, strings.Join(path, ".")); file != nil {
		return cmp.Or(m.reexported(n), Value(m.Load(file)))
	}
	if last := len(path) - 1; last > 0 {
		if file := m.Project.Module(from, strings.Join(path[:last], ".")); file != nil {
			return m.moduleMember(m.Load(file), path[last], n.Pos, false)
		}
	}
	var v Value = &Ref{Path: path[0], Imported: true, At: n.Pos, file: from}
	if own, rest := m.ownPackage(path, n.Pos); own != nil {
		v, path = own, rest
	} else if n.Lexical && path[0] != n.Alias {
		if found := m.lookup(s, path[0], n.Pos, false); !IsUnknown(found) {
			v = found
		} else if ref, ok := found.(*Ref); ok && ref.Imported {
			v = ref
		} else if relative := from.Package + "." + path[0]; len(path) > 1 && m.declared(relative, path[1]) != nil {
			v = &Ref{Path: relative, Imported: true, At: n.Pos, file: from}
		}
	}
	for i, name := range path[1:] {
		if i == len(path)-2 && n.Alias != "" {
			if found := m.member(m.settle(v, n.Pos), name, n.Pos, false); found != nil {
				return found
			}
		}
		v = m.Invoke(m.settle(v, n.Pos), &Call{Name: name, Bare: true, At: n.Pos, Whole: n.Pos})
	}
	if n.Alias == "" && !IsUnknown(v) {
		return m.settle(v, n.Pos)
	}
	return v
}

// reexported finds what a package has bound over the name of one of its modules, or returns nil:
//
//	from .orders import orders
func (m *Machine) reexported(n *ir.Import) Value {
	last := len(n.Path) - 1
	if n.Alias == "" || last == 0 {
		return nil
	}
	if file := m.Project.Module(m.callFrame.file, strings.Join(n.Path[:last], ".")); file != nil && file != m.callFrame.file {
		if cell := m.Load(file).scope.vars.get(n.Path[last]); cell != nil && !underway(cell) {
			return m.Get(cell)
		}
	}
	return nil
}

// ownPackage follows a path as far as it names one of the project's packages, or a
// class in one, which may be named like a library's constant such as spark. The
// rest starts with the last name taken.
func (m *Machine) ownPackage(path []string, at ir.Pos) (Value, []string) {
	for end := len(path); end > 0 && m.callFrame.file.Hoisted; end-- {
		name := strings.Join(path[:end], ".")
		if m.Project.note(question{kind: isPackage, name: name}); !m.Project.packages[name] {
			continue
		}
		if end < len(path) {
			if v := m.declared(name, path[end]); v != nil {
				return v, path[end:]
			}
		}
		if end > 1 {
			return &Ref{Path: name, Imported: true, At: at, file: m.callFrame.file}, path[end-1:]
		}
	}
	return nil, nil
}

// refMember extends a dotted name, which may lead into the project.
func (m *Machine) refMember(ref *Ref, name string, at ir.Pos) Value {
	path := ref.Path + "." + name
	if v := m.declared(ref.Path, name); v != nil {
		return v
	}
	if ref.Imported && ref.file != nil && !ref.file.Hoisted {
		if file := m.Project.Module(ref.file, path); file != nil {
			return m.Load(file)
		}
	}
	if len(path) > 4*maxLabel {
		return m.outside(ref)
	}
	return &Ref{Path: path, Imported: ref.Imported, Via: ref.Via, At: at, file: ref.file}
}

func (m *Machine) include(n *ir.Include, s *scope) Value {
	file := m.Project.Include(m.callFrame.file, n.Path)
	if file == nil || slices.Contains(m.included, file) {
		// What it would define is unknown where it is used.
		return Null{}
	}
	m.included = append(m.included, file)
	defer func() { m.included = m.included[:len(m.included)-1] }()
	if file.Language != m.callFrame.file.Language {
		s = m.foreignScope(file.Language)
	}
	defer m.leave(m.restart(file.Path, file))
	m.block(file.Body, s)
	m.absorb(ir.Exit, ir.Return)
	return Null{}
}

func (m *Machine) foreignScope(language string) *scope {
	module := m.modules[m.callFrame.file]
	if module == nil {
		return &scope{top: true}
	}
	if module.foreign[language] == nil {
		module.foreign[language] = &scope{top: true}
	}
	return module.foreign[language]
}

func (m *Machine) foreign(n *ir.Foreign) Value {
	language := m.Languages[n.Language]
	if language == nil {
		return Null{}
	}
	defer m.leave(m.enter(label{name: n.Language}))
	m.callFrame.language = language
	return m.block(n.Body, m.foreignScope(n.Language))
}
