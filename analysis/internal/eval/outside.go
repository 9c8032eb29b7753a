package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// missingMember handles a member that no class of the project declares.
func (m *Machine) missingMember(c *Call) Value {
	if object, ok := c.Recv.(*Object); ok && object.constructs(c.Name) {
		m.initialise(object, object.Class, c)
		return Null{}
	}
	return m.plain(c, func(c *Call) Value {
		if native, ok := c.Recv.(Native); ok {
			if v, ok := native.Invoke(c); ok {
				return m.supply(v)
			}
		}
		if v := m.libraryMethod(c); v != nil {
			return m.supply(v)
		}
		if v := m.extension(c); v != nil {
			return v
		}
		switch recv := c.Recv.(type) {
		case *Object:
			if v := m.fromParent(recv, c); v != nil {
				return v
			}
		case Null:
			// It would raise, and the code runs today: so code that was not followed has set it.
			if !c.Operator && c.Receiver.Src != nil {
				return m.Invoke(m.outside(&Ref{Path: c.Receiver.Brief(), At: c.Receiver}), c)
			}
		case *Closure, *Builtin:
			if !c.Bare && (c.Name == "apply" || m.Language().Traits().SeparateMethods) {
				return m.Apply(c.Recv, c)
			}
		}
		return m.unfollowed(c)
	})
}

func (m *Machine) libraryMethod(c *Call) Value {
	if v, ok := m.Language().Method(c); ok {
		return m.based(orNull(v), c)
	}
	for _, library := range m.Libraries {
		if v, ok := library.Method(c); ok {
			return orNull(v)
		}
	}
	return nil
}

// static asks the libraries for a name from outside, or returns nil.
func (m *Machine) static(ref *Ref, c *Call) Value {
	if c.Name = ref.Name(); c.Name == ir.Parameter {
		return m.parameter(c)
	}
	if ref.Imported && c.Bare && c.Name == ref.Path && ref.file != nil && !ref.file.Hoisted {
		return nil // It is a package, even if it is called spark.
	}
	if ref.host != nil && !c.New {
		inherited := new(*c)
		inherited.Recv = ref.host
		if v := m.libraryMethod(inherited); v != nil {
			return v
		}
	}
	for i := 0; i <= len(ref.Via); i++ {
		c.Path = ref.Path
		if i < len(ref.Via) {
			c.Path = ref.Via[i] + "." + ref.Path
		}
		if v, ok := m.Language().Static(c); ok {
			return m.supply(m.based(orNull(v), c))
		}
		for _, library := range m.Libraries {
			if v, ok := library.Static(c); ok {
				return orNull(v)
			}
		}
	}
	return nil
}

// extension calls a method that the project adds to values of other classes.
func (m *Machine) extension(c *Call) Value {
	if m.Language().Traits().NoExtensions {
		return nil
	}
	m.Project.note(question{kind: extensions, name: c.Name})
	for _, fn := range m.visibleFirst(m.Project.extensions[c.Name], c.At) {
		params := fn.Params
		if !fn.Extension {
			params = fn.Class.Params
		}
		if len(params) == 0 || m.suits(c.Recv, params[0].Type) < 0 {
			continue
		}
		call := *c
		call.Recv = nil
		if !fn.Extension {
			wrapper := m.Apply(m.ClassOf(fn.Class), &Call{Name: fn.Class.Name, Args: []Value{c.Recv}, New: true, At: c.At, Whole: c.Whole})
			if _, ok := wrapper.(*Object); ok {
				return m.Invoke(wrapper, &call)
			}
			continue
		}
		call.Args = append([]Value{c.Recv}, c.Args...)
		return m.Apply(m.closureOf(fn, nil), &call)
	}
	return nil
}

// visibleFirst puts before their namesakes the extensions that the calling code has in scope.
func (m *Machine) visibleFirst(all []*ir.Func, at ir.Pos) []*ir.Func {
	caller := m.caller
	if len(all) < 2 || caller == nil {
		return all
	}
	var visible, others []*ir.Func
	for _, fn := range all {
		found := fn.File == m.callFrame.file
		if fn.Extension {
			closure, _ := m.lookup(caller, fn.Name, at, true).(*Closure)
			found = found || closure != nil && closure.Decl.File == fn.File
		} else if class, ok := m.lookup(caller, fn.Class.Name, at, false).(*Class); ok {
			found = class.Decl == fn.Class
		}
		if found {
			visible = append(visible, fn)
		} else {
			others = append(others, fn)
		}
	}
	m.caller = caller
	return append(visible, others...)
}

func (m *Machine) unfollowed(c *Call) Value {
	m.runCallbacks(c)
	if v := m.host.Unfollowed(c); v != nil {
		return v
	}
	m.openResults(c)
	result := m.resultOf(c)
	result.Provenance = m.provenanceOf(c)
	m.based(result, c)
	m.noteAssertion(result, c)
	return m.supply(result)
}

// resultOf is the unknown that a call which is not followed gives.
func (m *Machine) resultOf(c *Call) *Unknown {
	if unknown, ok := c.Recv.(*Unknown); ok {
		if c.Bare {
			return unknown.Derive("." + c.Name)
		}
		if _, plain := hashed(c.Arg(0)); plain && len(c.Args) == 1 {
			return unknown.Derive(applied(c.Name) + "(" + m.Text(c.Args[0], c.At).S + ")")
		}
		return &Unknown{Reason: unknown.Reason, At: unknown.At, Input: unknown.Input, Maker: unknown.Maker}
	}
	if c.Bare {
		return c.Unknown("the value of " + c.Whole.Brief() + " is not understood")
	}
	result := c.Unknown("it is the result of " + c.Name + "(), which is not followed")
	result.Maker, result.Imported = c.Path, c.imported
	return result
}

func applied(method string) string {
	if method == "apply" {
		return ""
	}
	return "." + method
}

// openResults handles the empty collections that are passed to a call which is
// not followed. There is little else that it could do with them than fill them.
func (m *Machine) openResults(c *Call) {
	for _, arg := range c.Args {
		why := func() *Unknown { return c.Unknown("it is passed to " + c.Name + "(), which is not followed") }
		switch arg := arg.(type) {
		case *List:
			if items, rest := m.Items(arg); len(items) == 0 && rest == nil && (arg.Kind == ir.Sequence || arg.Kind == ir.Set) {
				m.SetItems(arg, nil, why())
			}
		case *Map:
			if keys, _, rest := m.Entries(arg); len(keys) == 0 && rest == nil {
				m.SetEntries(arg, nil, nil, why())
			}
		}
	}
}

// runCallbacks runs the functions that are passed to a call which is not followed,
// with arguments that are not known, since the columns that they use are needed
// all the same:
//
//	fmin(fn=objective, space=space)
//
// A decorator only keeps its function for later.
func (m *Machine) runCallbacks(c *Call) {
	if len(c.Args)+len(c.Named) == 0 {
		return
	}
	for _, v := range c.Values() {
		if v == c.Recv {
			continue
		}
		for _, fn := range m.callbacksIn(v) {
			if fn.Decl.File == nil || slices.Contains(m.stack, fn.Decl) ||
				slices.ContainsFunc(fn.Decl.Decorators, func(d ir.Node) bool { return d.Where() == c.Whole }) {
				continue
			}
			why := c.Unknown("it depends on how " + c.Name + "() calls " + fn.Decl.Brief())
			m.Repeat(why, func() { m.leak(c.Name, c.At, c.Apply(fn, &Unknown{Reason: why.Reason, At: why.At, Many: true})) })
		}
	}
}

// callbacksIn finds the functions in an argument: itself, the items of a list of
// them, or the method of a Runnable or a Callable.
func (m *Machine) callbacksIn(v Value) []*Closure {
	candidates := []Value{v}
	switch v := v.(type) {
	case *List:
		if items, _ := m.Items(v); len(items) > 0 && items[0].TypeName() == "Function" {
			candidates = items
		}
	case *Object:
		if m.Extends(v.Class, "Runnable") || m.Extends(v.Class, "Callable") {
			candidates = []Value{m.Member(v, "run"), m.Member(v, "call")}
		}
	}
	var found []*Closure
	for _, candidate := range candidates {
		if fn, ok := candidate.(*Closure); ok {
			found = append(found, fn)
		}
	}
	return found
}
