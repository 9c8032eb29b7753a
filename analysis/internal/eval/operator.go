package eval

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// Operate applies an operator: see ir.Op.
func (m *Machine) Operate(name string, at ir.Pos, operands ...Value) Value {
	if len(operands) == 0 {
		return &Unknown{Reason: "the operator has no operands", At: at}
	}
	split := operands
	if name == "[]=" {
		split = operands[:len(operands)-1]
	}
	m.callFrame.site = at
	return m.Split(split, func() Value {
		c := &Call{M: m, Name: name, Operator: true, Args: m.decideAll(operands), At: at, Whole: at}
		result := m.reenter(at, func() Value { return m.supply(m.based(m.operate(c), c)) })
		if _, undecided := result.(*Unknown); undecided && (name == "is" || slices.Contains(relations, name)) {
			m.noteComparison(c)
		}
		return result
	})
}

// relations are the operators that hold one value against another.
var relations = []string{"==", "!=", "<", "<=", ">", ">="}

// comparisons are the operators that look at no more than a value's identity.
var comparisons = []string{"==", "!=", "is", "in"}

func isOutside(v Value) bool {
	_, choice := v.(*Choice)
	return !choice && IsUnknown(v)
}

func isNative(v Value) bool {
	_, native := v.(Native)
	return native
}

func (m *Machine) operate(c *Call) Value {
	for _, operand := range c.Args {
		if native, ok := operand.(Native); ok {
			c.Recv = native
			if v, ok := native.Invoke(c); ok {
				return v
			}
		}
	}
	if !slices.Contains(comparisons, c.Name) && slices.ContainsFunc(c.Args, isOutside) && (c.Name != "[]=" || isOutside(c.Args[0])) {
		// acme.sink << df, registry["orders"] = df
		if stays := func(v Value) bool { return isOutside(v) || c.Name != "[]=" && !isNative(v) }; slices.ContainsFunc(c.Args, func(v Value) bool { return !stays(v) }) {
			m.leak(c.At.Brief(), c.At, slices.DeleteFunc(slices.Clone(c.Args), stays)...)
		}
	}
	c.Recv = c.Args[0]
	if _, outside := c.Recv.(*Ref); !outside {
		if v := m.libraryMethod(c); v != nil {
			return v
		}
	}
	if v := m.plainOperator(c); v != nil {
		return v
	}
	for _, operand := range c.Args {
		if IsUnknown(operand) {
			why := m.Why(operand, c.At)
			return &Unknown{Reason: why.Reason, At: why.At}
		}
	}
	return c.Unknown("the value of " + c.At.Brief() + " is not understood")
}

func (m *Machine) plainOperator(c *Call) Value {
	a := c.Args[0]
	switch {
	case c.Name == "!":
		return m.Not(a, c.At)
	case c.Name == "neg":
		return arithmetic("-", Int(0), a)
	case len(c.Args) < 2:
		return nil
	}
	b := c.Args[1]
	if length, ok := a.(*Unknown); ok && length.atLeast > 0 && slices.Contains(relations, c.Name) {
		// A bound that lies above the other side compares as the length does.
		if other, ok := b.(Int); ok && (int(other) < length.atLeast || int(other) == length.atLeast && (c.Name == ">=" || c.Name == "<")) {
			a = Int(length.atLeast)
		}
	}
	switch c.Name {
	case "==", "is":
		return m.equality(a, b, c.At)
	case "!=":
		return m.Not(m.equality(a, b, c.At), c.At)
	case "<", "<=", ">", ">=":
		return m.compare(c.Name, a, b)
	case "in":
		return m.membership(a, b, c.At)
	case "[]":
		return m.Index(a, b, c.At)
	case "[]=":
		return m.setIndex(a, b, c.Args[len(c.Args)-1], c.At)
	}
	_, leftText := a.(Str)
	_, rightText := b.(Str)
	if c.Name == "+" && (leftText || rightText) {
		joined := Concat(m.Text(a, c.At), m.Text(b, c.At))
		m.steps += len(joined.S)/256 + len(joined.parts())/8
		return joined
	}
	return arithmetic(c.Name, a, b)
}

// Truth reports whether a value counts as true, and whether that is known.
func (m *Machine) Truth(v Value) (truth, known bool) {
	switch v := m.Decide(v).(type) {
	case Bool:
		return bool(v), true
	case Null:
		return false, true
	case Int:
		return v != 0, true
	case Float:
		return v != 0, true
	case Str:
		return v.S != "", strings.ReplaceAll(v.S, Hole, "") != "" || v.S == ""
	case *List:
		state := m.listState(v)
		some := len(state.items) > 0 || state.filled
		return some, some || state.rest == nil
	case *Map:
		keys, _, rest := m.Entries(v)
		return len(keys) > 0, len(keys) > 0 || rest == nil
	case *Unknown:
		if v.atLeast > 0 {
			return true, true
		}
		return v.cond != nil && v.cond.outcome != v.negated, v.cond != nil && v.cond.assumed
	case Tabular:
		return false, false
	case *Ref:
		return m.Truth(m.outside(v))
	case *Choice:
		a, sure := m.Truth(v.then)
		b, alsoSure := m.Truth(v.els)
		return a, sure && alsoSure && a == b
	case *Object:
		if truth, ok := m.Language().Method(&Call{M: m, Name: "truth", Operator: true, Recv: v, Args: []Value{v}}); ok {
			return m.Truth(truth)
		}
	}
	return true, true
}

// Not negates a value. The result of an unknown is decided together with it.
func (m *Machine) Not(v Value, at ir.Pos) Value {
	if truth, known := m.Truth(v); known {
		return Bool(!truth)
	}
	unknown := m.Why(v, at)
	if unknown.cond == nil {
		m.conditionOf(unknown, at).At = unknown.At
	}
	return &Unknown{Reason: unknown.Reason, At: unknown.At, cond: unknown.cond, negated: !unknown.negated}
}
