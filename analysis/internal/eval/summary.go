package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// A function that scores two strings, or walks a tree, tells nothing when it is given unknown values, and may take
// thousands of steps to do so. Once a job has seen that often enough, a summary stands for its further calls.

const (
	// summaryCost is how many steps the calls of one kind may waste, before the rest are summed up.
	summaryCost = 2_000
	// maxBarren is how long a job may go without work for the host, before so are the calls that do tell something.
	maxBarren = 10_000
)

// callKind is a function, with a bit for each of its receiver and arguments that is unknown.
type callKind struct {
	fn       *ir.Func
	unknowns uint64
}

// summary is what the calls of one kind have been seen to do.
type summary struct {
	calls, steps int
	// works says that one of them did work for the host, and matters that one gave a known value or changed something outside itself.
	works, matters bool
	// result is the latest one's.
	result Value
}

// callOrSumUp runs a function, unless its summary will do.
func (m *Machine) callOrSumUp(closure *Closure, c *Call) Value {
	kind := m.kindOf(closure, c)
	if kind.unknowns == 0 {
		return m.runClosure(closure, c)
	}
	seen := m.summaries[kind]
	if seen == nil {
		seen = &summary{}
		m.summaries[kind] = seen
	}
	wasteful := seen.calls > 1 && seen.steps > summaryCost && (!seen.matters || m.steps-m.progressed > maxBarren)
	if wasteful && !seen.works && !slices.ContainsFunc(c.Values(), m.mayDoWork) {
		return m.summarised(closure.Decl, c, seen)
	}
	start, observed, oldest := m.steps, m.observed, m.oldestWrite
	m.oldestWrite = start
	seen.result = m.runClosure(closure, c)
	seen.calls, seen.steps = seen.calls+1, seen.steps+m.steps-start
	seen.works = seen.works || m.progressed > start || m.observed > observed
	seen.matters = seen.matters || m.oldestWrite < start || m.tellsSomething(seen.result)
	m.oldestWrite = min(m.oldestWrite, oldest)
	return seen.result
}

func (m *Machine) summarised(fn *ir.Func, c *Call, seen *summary) Value {
	why := c.Unknown("it is the result of " + c.Name + "(), which is slow to follow with values that are not known")
	if seen.matters {
		for _, arg := range c.Values() {
			m.blur(arg, why)
		}
	}
	if seen.result == (Null{}) {
		return Null{}
	}
	return typed(why, fn.Result)
}

func (m *Machine) kindOf(closure *Closure, c *Call) callKind {
	kind := callKind{fn: closure.Decl}
	note := func(at int, v Value) {
		_, several := v.(*Choice)
		if text, isText := v.(Str); several || IsUnknown(v) || isText && !text.Known() {
			kind.unknowns |= 1 << min(at, 63)
		}
	}
	note(0, closure.self)
	for i, arg := range c.Args {
		note(1+i, arg)
	}
	for i, arg := range c.Named {
		note(1+len(c.Args)+i, arg.Value)
	}
	return kind
}

// mayDoWork reports whether an argument could have the host do what the earlier ones did not.
func (m *Machine) mayDoWork(v Value) bool {
	_, function := v.(*Closure)
	return function || m.mayHoldNative(v)
}

func (m *Machine) mayHoldNative(v Value) bool {
	_, native := m.First(v).(Native)
	return native || m.holdsNative(v, 2)
}

// tellsSomething reports whether a result may hold a name, or anything else that a library could go by.
func (m *Machine) tellsSomething(result Value) bool {
	_, several := result.(*Choice)
	return slices.ContainsFunc(m.Alternatives(result), func(v Value) bool {
		switch v := v.(type) {
		case *Unknown:
			return v.Provenance != (Provenance{}) || v.Input
		case Bool, Int, Float:
			return !several
		}
		return v != (Null{})
	})
}
