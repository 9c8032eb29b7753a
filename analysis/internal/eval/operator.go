package eval

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/ir"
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
	m.frame.site = at
	return m.Split(split, func() Value {
		c := m.borrow()
		c.M, c.Name, c.Operator, c.Args, c.At, c.Whole = m, name, true, make([]Value, len(operands)), at, at
		for i, operand := range operands {
			c.Args[i] = m.Decide(operand)
		}
		return m.supply(m.done(c, m.operate(c)))
	})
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
	c.Recv = c.Args[0]
	if _, outside := c.Recv.(*Ref); !outside {
		if v := m.libraryMethod(c); v != nil {
			return v
		}
	}
	c.spent = true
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
		items, rest := m.Items(v)
		return len(items) > 0, len(items) > 0 || rest == nil
	case *Map:
		keys, _, rest := m.Entries(v)
		return len(keys) > 0, len(keys) > 0 || rest == nil
	case *Unknown:
		return v.cond != nil && v.cond.outcome != v.negated, v.cond != nil && v.cond.assumed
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
		unknown.cond = &Cond{At: unknown.At}
	}
	return &Unknown{Reason: unknown.Reason, At: unknown.At, cond: unknown.cond, negated: !unknown.negated}
}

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
	case Comparable:
		return a.Equal(b)
	}
	if b, ok := b.(Comparable); ok {
		return b.Equal(a)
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
		return false, false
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

func (m *Machine) equalItems(left, right []Value, depth int) (equal, known bool) {
	known = m.Spend(len(left)/4+1, m.frame.site)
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
	if rest != nil {
		return rest.Derive(" has " + m.Text(item, at).Symbolic())
	}
	return nil
}

// Index reads a list's item, counted from the end if key is negative, or a
// map's entry. What is not there is unknown, as is any item of a list with a rest.
func (m *Machine) Index(of, key Value, at ir.Pos) Value {
	switch of := of.(type) {
	case *Map:
		if IsUnknown(key) && m.mapState(of).rest == nil {
			if v := m.OneOf(m.mapState(of).values, at); v != nil {
				return v
			}
		}
		if v := m.Lookup(of, key); v != nil {
			return v
		}
	case *List:
		items, rest := m.Items(of)
		i, ok := key.(Int)
		if rest != nil && rest.Like != nil && len(items) == 1 && items[0] == rest.Like && (ok || IsUnknown(key)) {
			return rest.Like
		}
		if !ok {
			if v := m.OneOf(items, at); v != nil && rest == nil && IsUnknown(key) {
				return v
			}
			return &Unknown{Reason: m.Why(key, at).Reason, At: at}
		}
		if i < 0 && rest == nil {
			i += Int(len(items))
		}
		if i >= 0 && int(i) < len(items) && rest == nil {
			return items[i]
		}
		if rest != nil {
			return m.supply(rest.Derive("[" + strconv.Itoa(int(i)) + "]"))
		}
	case *Unknown, *Ref:
		return m.supply(m.Why(of, at).Derive("[" + m.Text(key, at).Symbolic() + "]"))
	}
	return &Unknown{Reason: at.Brief() + " is not there", At: at}
}

func (m *Machine) setIndex(of, key, v Value, at ir.Pos) Value {
	switch of := of.(type) {
	case *Map:
		m.Put(of, key, v)
	case *List:
		items, rest := m.Items(of)
		i, known := key.(Int)
		if known && i < 0 && rest == nil {
			i += Int(len(items))
		}
		if !known || i < 0 || int(i) >= len(items) {
			m.SetItems(of, nil, m.Why(key, at))
			break
		}
		items = slices.Clone(items)
		items[i] = v
		m.SetItems(of, items, rest)
	}
	return v
}

func number(v Value) (float64, bool) {
	switch v := v.(type) {
	case Int:
		return float64(v), true
	case Float:
		return float64(v), true
	}
	return 0, false
}

// arithmetic computes as the JVM does, or returns nil.
func arithmetic(op string, a, b Value) Value {
	if x, ok := a.(Bool); ok {
		if y, ok := b.(Bool); ok {
			return map[string]Value{"&": x && y, "|": x || y, "^": Bool(x != y)}[op]
		}
	}
	if x, ok := a.(Int); ok {
		if y, ok := b.(Int); ok {
			return wholeArithmetic(op, x, y)
		}
	}
	x, leftNumber := number(a)
	y, rightNumber := number(b)
	if !leftNumber || !rightNumber {
		return nil
	}
	switch op {
	case "+":
		return Float(x + y)
	case "-":
		return Float(x - y)
	case "*":
		return Float(x * y)
	case "/":
		return Float(x / y)
	case "%":
		return Float(math.Mod(x, y))
	}
	return nil
}

func wholeArithmetic(op string, x, y Int) Value {
	switch {
	case op == "+":
		return x + y
	case op == "-":
		return x - y
	case op == "*":
		return x * y
	case op == "/" && y != 0:
		return x / y
	case op == "%" && y != 0:
		return x % y
	case op == "&":
		return x & y
	case op == "|":
		return x | y
	case op == "^":
		return x ^ y
	}
	return nil
}
