package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// A class whose parent is another library's is a part of that library's design: the parent
// keeps what its constructor is given, and calls the methods that the class overrides.

// keptByParent is the field that holds the values which were passed to such a parent.
const keptByParent = "$kept"

// keepForParent notes the arguments of a parent's constructor.
func (m *Machine) keepForParent(object *Object, c *Call) {
	m.declare(object.fields, keptByParent, m.Seq(slices.DeleteFunc(c.Values(), func(v Value) bool { return v == Value(object) })...))
}

// wrapperFields are the names under which a wrapper class gives back its frame.
var wrapperFields = words.Of("df _df dataframe data_frame dataFrame frame")

// fromParent answers for a member that only a parent from outside can have, or returns nil.
func (m *Machine) fromParent(object *Object, c *Call) Value {
	if c.Operator || len(m.Outside(object.Class)) == 0 {
		return nil
	}
	if c.Name == "__init__" {
		m.keepForParent(object, c)
		return Null{}
	}
	if kept, ok := m.Field(object, keptByParent).(*List); ok && wrapperFields[c.Name] {
		items, _ := m.Items(kept)
		if at := slices.IndexFunc(items, func(v Value) bool { return IsUnknown(v) || m.holdsNative(v, 0) }); at >= 0 {
			return items[at]
		}
	}
	if starts[c.Name] && c.Receiver.Src != nil {
		m.RunOverrides(object, c)
	}
	return nil
}

// starts are the names of the methods with which a framework's base class does a whole job.
var starts = words.Of("run execute start launch main etl")

// RunOverrides calls the methods that an object has for its parent from outside to call, as an
// ETL class calls extract and transform. Those that make a value come before those that take one of its type.
func (m *Machine) RunOverrides(object *Object, c *Call) {
	var hooks []*Closure
	order := m.lineage(object.Class)
	for _, class := range order {
		for _, fn := range class.Decl.Methods {
			if IsHook(fn) && !slices.Contains(m.stack, fn) && !slices.ContainsFunc(hooks, func(h *Closure) bool { return h.Decl.Name == fn.Name }) {
				hooks = append(hooks, m.bindMethod(object, class, fn))
			}
		}
	}
	slices.SortStableFunc(hooks, func(a, b *Closure) int { return hookPhase(a.Decl.Name) - hookPhase(b.Decl.Name) })
	var latest Value
	for _, hook := range hooks {
		var args []Value
		if params := hook.params(); latest != nil && len(params) > 0 && !params[0].Implicit {
			args = []Value{latest}
		}
		if result := c.Apply(hook, args...); result != (Null{}) {
			latest = result
		}
	}
	m.leak(c.Name, c.At, orNull(latest))
}

// phases are the verbs that the steps of an ETL class start with, in their order.
var phases = []words.Set{words.Of("extract read"), words.Of("transform process"), words.Of("load write")}

// hookPhase is the place of a method among the phases, or -1.
func hookPhase(name string) int {
	verb := name
	for i, r := range name {
		if r == '_' || 'A' <= r && r <= 'Z' {
			verb = name[:i]
			break
		}
	}
	return slices.IndexFunc(phases, func(verbs words.Set) bool { return verbs[verb] })
}

// IsHook reports whether a method is one of the steps that an ETL base class calls.
func IsHook(fn *ir.Func) bool {
	phase := hookPhase(fn.Name)
	return fn.Body != nil && !fn.Static && phase >= 0 && (fn.Override || phases[phase][fn.Name])
}

// lacksReceiver reports whether a method that is called on its class would lack an argument, and get a
// library's value for self. What was taken for the class is then an instance that a framework has made.
func (m *Machine) lacksReceiver(method *Closure, c *Call) bool {
	fn := method.Decl
	if !fn.Self || fn.Static || method.class == nil || method.passesSelf() || len(c.Args) == 0 || len(c.Args) >= len(fn.Params) || len(c.Named) > 0 {
		return false
	}
	_, native := m.First(c.Args[0]).(Native)
	return native && fn.Params[len(c.Args)].Default == nil
}

// decorated gives what its decorators make of a method, or nil if they leave it alone.
func (m *Machine) decorated(method *Closure) Value {
	fn, class := method.Decl, method.class
	if len(fn.Decorators) == 0 || class == nil || method.undecorated {
		return nil
	}
	name, statics := "$decorated "+fn.Name, m.statics(class)
	if m.own(statics, name) == nil {
		bare := &Closure{Decl: fn, scope: method.scope, language: method.language, class: class, undecorated: true}
		defer m.leave(m.restartIn(class))
		m.once(func() {
			m.declare(statics, name, bare)
			m.declare(statics, name, m.decorate(bare, statics))
		})
	}
	if wrapper, ok := m.own(statics, name).(*Closure); ok && wrapper.Decl != fn {
		return wrapper
	}
	return nil
}
