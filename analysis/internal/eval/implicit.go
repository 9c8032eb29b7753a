package eval

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// offer is the second list in Scala's f(a)(b). It is for f's implicit
// parameters if it has any, and else for the function that f returns.
type offer struct {
	args  []ir.Arg
	scope *scope
	taken bool
}

// offered evaluates the argument of a call's next list that is for the implicit
// parameter at a position, or returns nil.
func (m *Machine) offered(c *Call, params []ir.Param, position int) Value {
	if c.offer == nil {
		return nil
	}
	index := position - slices.IndexFunc(params, func(param ir.Param) bool { return param.Implicit })
	for i, arg := range c.offer.args {
		if arg.Name == params[position].Name || arg.Name == "" && i == index {
			c.offer.taken = true
			return m.eval(arg.Value, c.offer.scope)
		}
	}
	return nil
}

// implicitArg finds the nearest implicit value of a parameter's type, or else
// what the caller has in scope under the parameter's name.
func (m *Machine) implicitArg(param ir.Param, caller *scope) Value {
	if caller == nil {
		return nil
	}
	for s := caller; s != nil; s = s.parent {
		for _, bound := range cmp.Or(s.fields, s).vars.sorted(ir.ImplicitPrefix) {
			if v := m.Get(bound.cell); v != nil && m.suits(v, param.Type) > 0 {
				return v
			}
		}
	}
	if v := m.lookup(caller, param.Name, param.Pos, false); v.TypeName() != "" && m.suits(v, param.Type) >= 0 {
		return v
	}
	return nil
}
