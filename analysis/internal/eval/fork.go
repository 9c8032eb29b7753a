package eval

import (
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// Cond is a condition whose outcome is not known.
type Cond struct {
	At ir.Pos
	// reason is why it is not known. If that is the data, about is the subject of the loop's turn that has tested it.
	reason, about string
	// assumed says that outcome holds in the current branch.
	assumed, outcome bool
	// ofCandidate says that it is whether a collection holds one of its candidates.
	ofCandidate bool
	// schemaTest, unless nil, is the test of the unknown part of a schema's names that it stands for.
	schemaTest *Unknown
	// subject and equals say that the condition is `subject == equals`.
	subject *Unknown
	equals  plainKey
	// observed is the machine's count of observations when it first tried a branch on this.
	observed int
	tried    bool
}

// Choice is one of two values, depending on a condition. Choices that share a
// condition are decided together.
type Choice struct {
	cond      *Cond
	then, els Value
	leaves    int
}

func (*Choice) TypeName() string { return "" }

// fork is a branch that is being evaluated.
type fork struct {
	cond *Cond
	// observed is the machine's count when the branch began.
	observed int
	// site is the call that was under way.
	site ir.Pos
}

// Decide resolves a choice as far as the current branch allows.
func (m *Machine) Decide(v Value) Value {
	for {
		choice, ok := v.(*Choice)
		if !ok || !choice.cond.assumed {
			return v
		}
		v = choice.els
		if choice.cond.outcome {
			v = choice.then
		}
	}
}

// decideAll decides each of some values. The result may be the same slice, and must not be changed.
func (m *Machine) decideAll(values []Value) []Value {
	if !m.chosen || !slices.ContainsFunc(values, func(v Value) bool { choice, ok := v.(*Choice); return ok && choice.cond.assumed }) {
		return slices.Clip(values)
	}
	decided := make([]Value, len(values))
	for i, v := range values {
		decided[i] = m.Decide(v)
	}
	return decided
}

// Alternatives lists the values that v may be in the current branch.
func (m *Machine) Alternatives(v Value) []Value {
	return m.appendAlternatives(make([]Value, 0, leaves(v)), v)
}

func (m *Machine) appendAlternatives(all []Value, v Value) []Value {
	v = m.Decide(v)
	if choice, ok := v.(*Choice); ok {
		return m.appendAlternatives(m.appendAlternatives(all, choice.then), choice.els)
	}
	return append(all, v)
}

// First is the first of the alternatives.
func (m *Machine) First(v Value) Value {
	v = m.Decide(v)
	if choice, ok := v.(*Choice); ok {
		return m.First(choice.then)
	}
	return v
}

// Distribute calls do with each alternative of v, each in its own branch.
func (m *Machine) Distribute(v Value, do func(Value) Value) Value {
	choice, ok := m.Decide(v).(*Choice)
	if !ok {
		return do(m.Decide(v))
	}
	return m.fork(choice.cond,
		func() Value { return m.Distribute(choice.then, do) },
		func() Value { return m.Distribute(choice.els, do) })
}

// Branch evaluates then or els by the truth of test, or both if it is not known.
func (m *Machine) Branch(test Value, at ir.Pos, then, els func() Value) Value {
	if choice, ok := m.Decide(test).(*Choice); ok && choice.leaves > 2 {
		if truth, known := m.Truth(choice); known {
			test = Bool(truth)
		} else {
			test = &Unknown{At: at}
		}
	}
	if truth, known := m.Truth(test); known {
		decided := m.decided
		m.decided = true
		defer func() { m.decided = decided }()
		if truth {
			return then()
		}
		return els()
	}
	if choice, ok := m.Decide(test).(*Choice); ok {
		return m.Distribute(choice, func(v Value) Value {
			truth, known := m.Truth(v)
			switch {
			case !known || choice.cond.observed < m.observed:
				return m.Branch(v, at, then, els)
			case truth:
				// Nothing was observed since the ways parted, so the columns do not decide this.
				return then()
			}
			return els()
		})
	}
	unknown := m.Why(test, at)
	if m.conditionOf(unknown, at).At.Src == nil && !unknown.negated {
		unknown.cond.At = at
	}
	if unknown.cond.reason = unknown.Reason; unknown.Reason == DependsOnData && unknown.cond.about == "" {
		unknown.cond.about = m.turnSubject()
	}
	if unknown.negated {
		then, els = els, then
	}
	return m.fork(unknown.cond, then, els)
}

// outcome is what one branch of a fork did.
type outcome struct {
	value  Value
	writes []write
	// left is the throw or exit by which the branch leaves the join.
	left *jump
	// returned says that it returns from the running function.
	returned bool
}

func (m *Machine) fork(cond *Cond, then, els func() Value) Value {
	if len(m.forks) >= maxForks {
		return m.giveUp(cond.At, "too many conditions are nested")
	}
	a, b := m.try(cond, true, then), m.try(cond, false, els)
	switch {
	case a.left != nil && b.left == nil:
		return m.adopt(cond, false, b)
	case b.left != nil:
		return m.adopt(cond, true, a)
	case a.returned && !b.returned:
		m.keepLocals(&b, &a)
	case b.returned && !a.returned:
		m.keepLocals(&a, &b)
	}
	m.merge(a.writes, b.writes, func(x, y Value) Value { return m.join(cond, x, y) })
	return m.join(cond, a.value, b.value)
}

// keepLocals gives the local variables the values of the branch that goes on,
// since the other is done with them.
func (m *Machine) keepLocals(goesOn, returns *outcome) {
	local := func(w write) bool { return w.cell.depth > 0 && int(w.cell.depth) == len(m.stack) }
	for _, w := range goesOn.writes {
		if local(w) {
			m.Set(w.cell, w.old)
		}
	}
	goesOn.writes, returns.writes = slices.DeleteFunc(goesOn.writes, local), slices.DeleteFunc(returns.writes, local)
}

// try runs one branch and undoes it.
func (m *Machine) try(cond *Cond, truth bool, run func() Value) outcome {
	branch, decided, mark, assumed := m.branch, m.decided, len(m.trail), len(m.assumed)
	m.branches++
	m.branch, m.decided = m.branches, false
	m.forks = append(m.forks, fork{cond, m.observed, m.callFrame.site})
	if !cond.tried {
		cond.tried, cond.observed = true, m.observed
	}
	m.assume(cond, truth)

	result := outcome{value: m.Decide(run())}
	if j, ok := m.Get(m.exit).(*jump); ok && (j.kind == ir.Throw || j.kind == ir.Exit) {
		result.left = j
	} else {
		result.returned = ok && j.kind == ir.Return
	}
	result.writes = m.undo(mark)

	for _, cond := range m.assumed[assumed:] {
		cond.assumed = false
	}
	m.branch, m.decided, m.assumed, m.forks = branch, decided, m.assumed[:assumed], m.forks[:len(m.forks)-1]
	return result
}

func (m *Machine) assume(cond *Cond, truth bool) {
	cond.assumed, cond.outcome = true, truth
	m.assumed = append(m.assumed, cond)
}

// adopt goes on with the one branch that stays, so its condition holds from here.
func (m *Machine) adopt(cond *Cond, truth bool, stays outcome) Value {
	m.assume(cond, truth)
	for _, w := range stays.writes {
		m.Set(w.cell, w.old)
	}
	return stays.value
}

// merge stores, in each cell that either branch wrote, what join makes of the two values.
func (m *Machine) merge(a, b []write, join func(x, y Value) Value) {
	if len(a)+len(b) == 0 {
		return
	}
	other := make(map[*Cell]Value, len(b))
	for _, w := range b {
		other[w.cell] = w.old
	}
	for _, w := range a {
		y, both := other[w.cell]
		if !both {
			y = w.cell.value
		}
		delete(other, w.cell)
		m.Set(w.cell, join(w.old, y))
	}
	for _, w := range b {
		if _, alone := other[w.cell]; alone {
			m.Set(w.cell, join(w.cell.value, w.old))
		}
	}
	m.steps += len(a) + len(b)
}

// Condition spells the assumptions under which the current code runs.
func (m *Machine) Condition() string {
	const most = 3
	var texts []string
	for i := len(m.forks) - 1; i >= 0 && len(texts) < most; i-- {
		cond := m.forks[i].cond
		text := cond.At.Brief()
		if text == "" {
			continue
		}
		if cond.ofCandidate {
			text = strconv.Quote(cond.about) + " in " + text
		}
		if !cond.outcome {
			text = "not (" + text + ")"
		}
		texts = append(texts, text)
	}
	slices.Reverse(texts)
	return strings.Join(texts, " and ")
}

// Unconditional reports whether the current code runs under no condition that is unknown.
func (m *Machine) Unconditional() bool { return len(m.forks) == 0 }

// Assumes reports whether the current code runs under a condition that is unknown for such a reason.
func (m *Machine) Assumes(reason func(string) bool) bool {
	return slices.ContainsFunc(m.forks, func(f fork) bool { return reason(f.cond.reason) })
}
