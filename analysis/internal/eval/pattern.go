package eval

import (
	"fmt"
	"slices"
	"strconv"

	"faultline/analysis/internal/lang/ir"
)

// fit is the outcome of a test that may not be decidable.
type fit int8

const (
	never fit = iota
	maybe
	always
)

func fitOf(truth, known bool) fit {
	switch {
	case !known:
		return maybe
	case truth:
		return always
	}
	return never
}

func (m *Machine) matchNode(n *ir.Match, s *scope) Value {
	v := m.Distribute(m.eval(n.Subject, s), func(subject Value) Value { return m.cases(n, 0, subject, s) })
	if n.Breakable {
		m.absorb(ir.Break)
	}
	return v
}

func (m *Machine) cases(n *ir.Match, from int, subject Value, s *scope) Value {
	if from == len(n.Cases) {
		// An expression that no case fits has no value to join with.
		return nil
	}
	arm := n.Cases[from]
	inner := s
	if m.callFrame.file.Hoisted {
		inner = m.newScope(s)
	}
	next := func() Value { return m.cases(n, from+1, subject, s) }
	body := func() Value {
		if arm.Guard == nil {
			return m.eval(arm.Body, inner)
		}
		return m.Branch(m.eval(arm.Guard, inner), arm.Guard.Where(), func() Value { return m.eval(arm.Body, inner) }, next)
	}
	outcome := m.match(arm.Pattern, subject, inner, false)
	if p := arm.Pattern; p == nil || p.Equal == nil && p.Type.Name == "" && !p.Unpack && len(p.AnyOf) == 0 {
		// What takes every value decides nothing.
		return body()
	}
	var test Value = Bool(outcome == always)
	if outcome == maybe {
		test = &Unknown{At: arm.Pattern.Pos}
		if literal, ok := arm.Pattern.Equal.(*ir.String); ok {
			test = m.Operate("==", arm.Pattern.Pos, subject, Plain(literal.Value))
		}
	}
	return m.Branch(test, arm.Pattern.Pos, body, next)
}

// match tests a value and binds its parts. With bindOnly it tests nothing.
func (m *Machine) match(p *ir.Pattern, v Value, s *scope, bindOnly bool) fit {
	if p == nil {
		return always
	}
	v = m.Decide(v)
	if outcome, ok := m.extract(p, v, s, bindOnly); ok {
		return outcome
	}
	outcome := always
	if !bindOnly {
		if outcome = m.test(p, v, s); outcome == never {
			return never
		}
	}
	if p.Bind != "" {
		m.declare(s, p.Bind, m.named(p.Bind, v))
	}
	if p.Store != nil {
		m.store(p.Store, v, false, s)
	}
	if p.Unpack {
		outcome = min(outcome, m.unpack(p, v, s, bindOnly))
	}
	return outcome
}

func (m *Machine) test(p *ir.Pattern, v Value, s *scope) fit {
	outcome := always
	if p.Equal != nil {
		outcome = m.testEqual(p.Equal, v, s)
	}
	if p.Type.Name != "" {
		outcome = min(outcome, fitOf(m.InstanceOf(v, p.Type.Name)))
	}
	if len(p.AnyOf) > 0 {
		best := never
		for _, alternative := range p.AnyOf {
			best = max(best, m.match(alternative, v, s, false))
		}
		outcome = min(outcome, best)
	}
	return outcome
}

func (m *Machine) testEqual(node ir.Node, v Value, s *scope) fit {
	if name, ok := node.(*ir.Name); ok {
		if object, ok := v.(*Object); ok {
			if constant, ok := KnownString(m.Field(object, ir.EnumName)); ok && m.isConstant(object.Class, name.Name) {
				return fitOf(constant == name.Name, true)
			}
		}
	}
	return fitOf(m.Equal(m.eval(node, s), v))
}

func (m *Machine) isConstant(class *Class, name string) bool {
	return slices.ContainsFunc(m.lineage(class), func(c *Class) bool {
		return slices.ContainsFunc(c.Decl.Constants, func(constant ir.Constant) bool { return constant.Name == name })
	})
}

func (m *Machine) unpack(p *ir.Pattern, v Value, s *scope, bindOnly bool) fit {
	var items []Value
	var rest *Unknown
	if object, ok := v.(*Object); ok && object.Class.Decl.Record {
		items = m.RecordValues(object)
	} else if native, ok := v.(Unpacker); ok && p.Type.Name != "" {
		items = native.Parts(m)
	} else {
		items, rest = m.Iterate(v, p.Pos)
	}
	fixed := len(p.Parts)
	if slices.ContainsFunc(p.Parts, func(part *ir.Pattern) bool { return part != nil && part.Rest }) {
		fixed--
	}
	outcome := always
	switch {
	case rest != nil:
		// Known items are known to be there, but not where.
		outcome, items = maybe, nil
	case len(items) < fixed || len(items) > fixed && fixed == len(p.Parts):
		if !bindOnly {
			return never
		}
		if slices.ContainsFunc(items, m.isColumnName) {
			m.Throw(p.Pos, fmt.Sprintf("%s, which is given %d values", p.Brief(), len(items)))
		}
		rest = &Unknown{Reason: "the value has fewer parts than " + p.Brief(), At: p.Pos}
	}
	next := 0
	for i, part := range p.Parts {
		var item Value
		switch {
		case part != nil && part.Rest:
			end := len(items)
			if rest == nil {
				end -= len(p.Parts) - i - 1
			}
			next = min(next, end)
			item, next = m.NewList(ir.Sequence, items[next:end], rest), end
		case next < len(items):
			item = items[next]
			next++
		default:
			item = m.supply(rest.Derive("[" + strconv.Itoa(i) + "]"))
		}
		outcome = min(outcome, m.match(part, item, s, bindOnly))
	}
	return outcome
}

// isColumnName reports whether a value is, or starts with, a name that comes from a schema.
func (m *Machine) isColumnName(v Value) bool {
	text, ok := m.textIn(v)
	return ok && text.IsCarried(0, len(text.S))
}
