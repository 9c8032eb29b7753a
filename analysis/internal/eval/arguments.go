package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// overload picks by arity, then by the kinds of the values. Where those do not tell, one that is running gives way:
//
//	def text(row: Row, name: String) = text(row, row.fieldIndex(name))
func (m *Machine) overload(first *Closure, c *Call) *Closure {
	if first.next == nil {
		return first
	}
	best, bestScore := first, -1<<20
	for candidate := first; candidate != nil; candidate = candidate.next {
		if !m.accepts(candidate.params(), c) {
			continue
		}
		score := 4 * m.score(candidate.params(), c)
		if candidate.Decl.Body == nil {
			score -= 2
		}
		if slices.Contains(m.stack, candidate.Decl) {
			score--
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

func (m *Machine) accepts(params []ir.Param, c *Call) bool {
	room := 0
	for i, param := range params {
		switch {
		case param.Rest:
			return true
		case param.Keywords:
			continue
		case i >= len(c.Args) && param.Default == nil && !param.Implicit && c.Arg(-1, param.Name) == nil:
			return false
		}
		room++
	}
	return len(c.Args) <= room
}

func (m *Machine) score(params []ir.Param, c *Call) int {
	score := 0
	for i, param := range params {
		if param.Rest {
			return score - 1
		}
		if arg := c.Arg(i, param.Name); arg != nil {
			score += 2 * m.suits(arg, param.Type)
		}
	}
	return score
}

// suits is positive if v is of a declared type, negative if it cannot be, and
// else 0.
func (m *Machine) suits(v Value, declared ir.Type) int {
	name := words.Last(declared.Name)
	if name == "" || name == "Object" || name == "Any" || v == (Null{}) {
		return 0
	}
	is, known := m.InstanceOf(m.First(v), name)
	switch {
	case !known:
		return 0
	case is:
		return 1
	case len(name) <= 2 || familyOf[name] == "Double" && v.TypeName() == "Int":
		// A type variable takes anything, and a whole number widens.
		return 0
	}
	return -4
}

// bind declares parameters from a call's arguments.
func (m *Machine) bind(params []ir.Param, c *Call, s *scope) {
	args := c.Args
	if list, ok := c.Arg(0).(*List); ok && len(args) == 1 && list.Kind == ir.Tuple && m.callFrame.file.Hoisted && len(params) > 1 && !m.accepts(params, c) {
		// Scala 3 untuples, as in pairs.map((name, kind) => …).
		args, _ = m.Items(list)
	}
	var open *Unknown
	if len(args) > 0 {
		if last, ok := args[len(args)-1].(*Unknown); ok && last.Many {
			args, open = args[:len(args)-1], last
		}
	}
	caller := m.caller
	for i, param := range params {
		var v Value
		switch {
		case param.Rest:
			v, args = m.restArgs(param, args, open), nil
		case param.Keywords:
			v = m.keywordArgs(params, c)
		case len(args) > 0:
			v, args = args[0], args[1:]
		case param.Implicit && c.Arg(-1, param.Name) == nil:
			if v = m.offered(c, params, i); v == nil {
				v = m.implicitArg(param, caller)
			}
		}
		if v == nil {
			v = m.absentArg(param, c, s, open)
		}
		v = m.named(param.Name, typed(v, param.Type))
		m.declare(s, param.Name, v)
		if param.Implicit {
			m.declare(s, ir.ImplicitPrefix+param.Name, v)
		}
	}
}

func (m *Machine) restArgs(param ir.Param, args []Value, open *Unknown) Value {
	if len(args) == 1 && m.Language().Traits().ArrayVarargs {
		element := param.Type
		if element.Name == "Array" && len(element.Args) > 0 {
			element = element.Args[0]
		}
		if list, ok := m.First(args[0]).(*List); ok && list.Kind == ir.Sequence && familyOf[words.Last(element.Name)] != "List" {
			return args[0]
		}
	}
	return m.NewList(ir.Sequence, args, open)
}

func (m *Machine) keywordArgs(params []ir.Param, c *Call) Value {
	keywords := m.NewMap(nil)
	for _, arg := range c.Named {
		if !slices.ContainsFunc(params, func(param ir.Param) bool { return param.Name == arg.Name.S && !param.Keywords }) {
			m.Put(keywords, arg.Name, arg.Value)
		}
	}
	return keywords
}

func (m *Machine) absentArg(param ir.Param, c *Call, s *scope, open *Unknown) Value {
	if v := c.Arg(-1, param.Name); v != nil {
		return v
	}
	for _, arg := range c.Named {
		if hole := arg.Name.Hole(); hole != nil {
			open = hole
		}
	}
	switch {
	case open != nil:
		return m.supply(open.Derive("." + param.Name))
	case param.Default != nil:
		return m.eval(param.Default, s)
	}
	return m.inject(param.Name, param.Type, param.Pos, s, "nothing in the project passes "+param.Name)
}
