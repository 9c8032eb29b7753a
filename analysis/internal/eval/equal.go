package eval

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// Equal reports whether two values are equal, and whether that is known.
func (m *Machine) Equal(a, b Value) (equal, known bool) { return m.equal(a, b, 16) }

func (m *Machine) equal(a, b Value, depth int) (equal, known bool) {
	a, b = m.Decide(a), m.Decide(b)
	if m.same(a, b) {
		return true, true
	}
	if IsUnknown(a) || IsUnknown(b) || depth == 0 {
		return false, false
	}
	if a, ok := a.(Comparable); ok {
		return a.Equal(b)
	}
	if b, ok := b.(Comparable); ok {
		return b.Equal(a)
	}
	switch a := a.(type) {
	case Str:
		b, ok := b.(Str)
		return false, !ok || a.Known() && b.Known()
	case Int, Float:
		x, _ := number(a)
		y, ok := number(b)
		return ok && x == y, true
	case *List:
		if b, ok := b.(*List); ok {
			return m.equalLists(a, b, depth)
		}
	case *Map:
		_, ok := b.(*Map)
		return false, !ok
	case *Object:
		if b, ok := b.(*Object); ok && a.Class.Decl == b.Class.Decl && a.Class.Decl.Record {
			return m.equalItems(m.RecordValues(a), m.RecordValues(b), depth)
		}
	}
	return false, true
}

// Comparable is a Native that equals more than itself.
type Comparable interface {
	Equal(other Value) (equal, known bool)
}

func (m *Machine) equalLists(a, b *List, depth int) (equal, known bool) {
	left, leftRest := m.Items(a)
	right, rightRest := m.Items(b)
	switch {
	case leftRest != nil || rightRest != nil:
		return false, m.lacksSome(left, leftRest, right) || m.lacksSome(right, rightRest, left)
	case len(left) != len(right):
		return false, true
	case a.Kind != ir.Set:
		return m.equalItems(left, right, depth)
	}
	for _, item := range left {
		if found, known := m.Contains(right, nil, item); !found {
			return false, known
		}
	}
	return true, true
}

// lacksSome reports whether a collection is known to lack one of some names.
func (m *Machine) lacksSome(items []Value, rest *Unknown, names []Value) bool {
	return slices.ContainsFunc(names, func(name Value) bool {
		if _, isName := KnownString(name); !isName {
			return false
		}
		found, known := m.Contains(items, rest, name)
		return known && !found
	})
}

func (m *Machine) equalItems(left, right []Value, depth int) (equal, known bool) {
	known = m.Spend(len(left)/4+1, m.callFrame.site)
	for i := 0; i < len(left) && !m.spent; i++ {
		same, sure := m.equal(left[i], right[i], depth-1)
		if sure && !same {
			return false, true
		}
		known = known && sure
	}
	return known, known
}

// equality compares, and gives the same unknown each time that an unknown is
// compared with the same constant.
func (m *Machine) equality(a, b Value, at ir.Pos) Value {
	if equal, known := m.Equal(a, b); known {
		return Bool(equal)
	}
	if IsUnknown(b) {
		a, b = b, a
	}
	constant, ok := hashed(b)
	if !IsUnknown(a) || !ok {
		return &Unknown{Reason: m.Why(a, at).Reason, At: at}
	}
	subject := m.Why(a, at)
	for _, cond := range m.assumed {
		if cond.subject == subject && cond.outcome {
			return Bool(cond.equals == constant)
		}
	}
	result := subject.Derive(" == " + m.Text(b, at).S)
	if result.cond == nil {
		result.Input = false
		result.cond = &Cond{At: at, subject: subject, equals: constant}
	}
	return result
}

func (m *Machine) compare(op string, a, b Value) Value {
	var order int
	x, leftNumber := number(a)
	y, rightNumber := number(b)
	left, leftText := KnownString(a)
	right, rightText := KnownString(b)
	switch {
	case leftNumber && rightNumber:
		order = cmp.Compare(x, y)
	case leftText && rightText:
		order = cmp.Compare(left, right)
	default:
		return nil
	}
	return Bool(order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && len(op) == 2)
}

func (m *Machine) membership(item, in Value, at ir.Pos) Value {
	if text, ok := in.(Str); ok {
		if part, ok := KnownString(item); ok && (text.Known() || strings.Contains(text.S, part)) {
			return Bool(strings.Contains(text.S, part))
		}
		return nil
	}
	items, rest := m.Iterate(in, at)
	if found, known := m.Contains(items, rest, item); known {
		return Bool(found)
	}
	if name, known := KnownString(item); known {
		if candidates := m.Candidates(in); candidates != nil && !hasCandidate(candidates, name) {
			return Bool(false)
		}
	}
	if rest != nil {
		return rest.Derive(hasSuffix + m.Text(item, at).Symbolic())
	}
	return nil
}
