package eval

import "faultline/analysis/internal/lang/ir"

// maxContents bounds the values that Contents looks at, since a configuration or a tree of objects may be large.
const maxContents = 4096

// Contents visits the values that are no containers among some values, and within them: in lists and their rests, maps,
// the fields of objects, the receivers of methods, and every alternative of a choice.
func (m *Machine) Contents(values []Value, visit func(Value)) {
	var seen map[Value]bool
	enters := func(container Value) bool {
		if seen == nil {
			seen = map[Value]bool{}
		}
		fresh := !seen[container] && len(seen) < maxContents
		seen[container] = true
		return fresh
	}
	var walk func(values ...Value)
	walk = func(values ...Value) {
		for _, v := range values {
			switch v := m.Decide(v).(type) {
			case nil, Int, Float, Bool, Null:
			case *listState:
				if walk(v.items...); v.rest != nil {
					visit(v.rest)
				}
				for _, candidate := range v.candidates {
					visit(candidate.Name)
				}
			case *List, *Map, *Object, *Closure, *Choice:
				if enters(v) {
					walk(m.parts(v)...)
				}
			default:
				visit(v)
			}
		}
	}
	walk(values...)
	m.steps += len(seen) / 8
}

func (m *Machine) parts(container Value) (parts []Value) {
	switch v := container.(type) {
	case *List:
		return []Value{v.cell.value}
	case *Map:
		keys, values, _ := m.Entries(v)
		return append(values, keys...)
	case *Object:
		for _, field := range v.fields.vars.all {
			parts = append(parts, field.cell.value)
		}
	case *Closure:
		return []Value{v.self}
	case *Choice:
		return m.Alternatives(v)
	}
	return parts
}

// leak tells the host of values that are stored in, or given to, something that is not followed.
func (m *Machine) leak(name string, at ir.Pos, values ...Value) {
	if len(values) > 0 {
		m.host.Leaked(&Call{M: m, Name: name, Args: values, At: at, Whole: at})
	}
}
