package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// RunScript runs a file's top level as the program.
func (m *Machine) RunScript(file *ir.File) *Module {
	defer m.leave(m.restart(file.Path, file))
	return m.load(file, true)
}

// RunIn calls run as code of a file, for a library that has work left when the program has ended.
func (m *Machine) RunIn(file *ir.File, run func()) {
	defer m.leave(m.restart(file.Path, file))
	run()
}

// RunSingleton runs an object whose body is the program.
func (m *Machine) RunSingleton(class *ir.Class) {
	defer m.leave(m.restart(class.File.Path, class.File))
	m.anyInstance(class)
}

// RunFunc calls a function with arguments that are not known. A method is called
// on an instance of class, which may be nil for the class that declares it.
func (m *Machine) RunFunc(fn *ir.Func, class *ir.Class) (result, receiver Value) {
	if class == nil {
		class = fn.Class
	}
	label := fn.File.Path
	if class != nil {
		label += ":" + class.QualifiedName()
	}
	defer m.leave(m.restart(label, fn.File))
	c := &Call{M: m, Name: fn.Name, At: fn.Pos, Whole: fn.Pos}
	overloads := slices.DeleteFunc(slices.Clone(fn.File.Funcs), func(other *ir.Func) bool { return other.Name != fn.Name || other.Class != fn.Class })
	c.ordinal = int32(max(0, slices.Index(overloads, fn)))
	if fn.Main && len(fn.Params) == 1 && (fn.Params[0].Rest || fn.Params[0].Type.Name == "Array") {
		c.Args = []Value{m.Arguments(fn.Params[0].Name, fn.Params[0].Pos)}
	}
	callee := m.closureOf(fn, class)
	if method, ok := callee.(*Closure); ok {
		receiver = method.self
	}
	if object, ok := receiver.(*Object); ok && IsHook(fn) && len(m.Outside(object.Class)) > 0 {
		m.RunOverrides(object, c)
		return Null{}, receiver
	}
	return m.Apply(callee, c), receiver
}

// closureOf finds a declared function from the outside.
func (m *Machine) closureOf(fn *ir.Func, class *ir.Class) Value {
	if fn.Class == nil {
		module := m.Load(fn.File)
		// What a decorator made of it may know more, such as its options' defaults.
		if decorated := m.own(module.scope, fn.Name); len(fn.Decorators) > 0 && decorated != nil {
			switch decorated.(type) {
			case *Builtin, Native:
				return decorated
			}
		}
		return &Closure{Decl: fn, scope: module.scope, language: m.Languages[fn.File.Language]}
	}
	owner, ok := m.ClassOf(fn.Class).(*Class)
	if !ok {
		return &Unknown{Reason: "its class cannot be found", At: fn.Pos}
	}
	if fn.Static {
		return m.bindMethod(owner, owner, fn)
	}
	if class == nil {
		class = fn.Class
	}
	return m.bindMethod(m.anyInstance(class), owner, fn)
}

// ClassOf finds a declared class from the outside.
func (m *Machine) ClassOf(decl *ir.Class) Value {
	var found Value
	if decl.Outer == nil {
		found = m.own(m.Load(decl.File).scope, decl.Name)
	} else if outer, ok := m.ClassOf(decl.Outer).(*Class); ok {
		var holder Value = outer
		if outer.Decl.Singleton {
			holder = m.singleton(outer)
		}
		found = m.nestedClass(holder, []*Class{outer}, decl.Name)
	}
	class, ok := found.(*Class)
	switch {
	case ok && class.Decl == decl:
		return class
	case ok && class.Decl.Companion == decl:
		return class.companion
	case decl.Outer == nil:
		// It is defined again further on, or in a branch that was not taken.
		defer m.leave(m.restart(decl.File.Path, decl.File))
		return m.newClass(decl, m.Load(decl.File).scope)
	}
	return &Unknown{Reason: "the class " + decl.Name + " cannot be found", At: decl.Pos}
}

// Instance makes an object of a class as a framework does, with arguments that are not known.
func (m *Machine) Instance(decl *ir.Class) Value { return m.anyInstance(decl) }

// anyInstance makes an instance of a class with arguments that are not known.
func (m *Machine) anyInstance(decl *ir.Class) Value {
	found := m.ClassOf(decl)
	class, ok := found.(*Class)
	if !ok {
		return found
	}
	if decl.Singleton {
		return m.singleton(class)
	}
	defer m.leave(m.restartIn(class))
	return m.callClass(class, &Call{M: m, Name: "new", New: true, At: decl.Pos, Whole: decl.Pos})
}

// NewCall makes a call that no code holds, as the first of its name where the machine runs.
func (m *Machine) NewCall(name string, at ir.Pos, args ...Value) *Call {
	return &Call{M: m, Name: name, Args: args, At: at, Whole: at, ordinal: 1}
}
