package eval

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// followsObservation reports whether the code that is running was reached
// because of something that the program observed, and not by an assumption.
func (m *Machine) followsObservation() bool {
	return m.observed > 0 && (m.decided || len(m.forks) == 0 || m.forks[len(m.forks)-1].observed < m.observed)
}

// Throw raises an error, as a failed assertion does. With nothing to catch it
// and no other branch to go on with, evaluation goes on past it: the code that
// follows still needs its verdict.
func (m *Machine) Throw(at ir.Pos, message string) Value {
	caught := slices.ContainsFunc(m.tries, func(try *ir.Try) bool { return slices.ContainsFunc(try.Catches, swallows) })
	if !caught {
		m.host.MayStop(at, m.Unconditional())
	}
	switch {
	case m.followsObservation() && (!caught || !m.Probing()):
		m.host.Raised(at, message, m.Swallowed(func(class string) bool { return strings.Contains(message, class) }))
	case caught || len(m.forks) > 0:
		m.Set(m.exit, &jump{ir.Throw, Null{}})
	}
	return &Unknown{Reason: "an error is raised before it has a value", At: at}
}

// RuleOut says that a call raises with these arguments. If they are one of several alternatives, the program goes on with the others.
func (c *Call) RuleOut() Value {
	if m := c.M; len(m.forks) > 0 && m.forks[len(m.forks)-1].site == c.Whole {
		m.Set(m.exit, &jump{ir.Throw, Null{}})
	}
	return c.Unknown("an error is raised before it has a value")
}

// Exit ends the program with a status, which may be nil.
func (m *Machine) Exit(at ir.Pos, status Value) Value {
	fails := status != nil && status != Int(0) && status != (Null{})
	if fails {
		m.host.MayStop(at, m.Unconditional())
	}
	if fails && m.decided && m.followsObservation() {
		m.host.Raised(at, at.Brief(), false)
		return Null{}
	}
	m.Set(m.exit, &jump{ir.Exit, Null{}})
	return Null{}
}

// Stopped reports whether a callback has thrown or exited.
func (m *Machine) Stopped() bool {
	_, left := m.Get(m.exit).(*jump)
	return left || m.spent
}

// swallows reports whether a handler lets the program go on.
func swallows(catch ir.Catch) bool {
	goesOn := true
	ir.Walk(catch.Body, func(node ir.Node) bool {
		switch n := node.(type) {
		case *ir.Jump:
			goesOn = goesOn && n.Kind != ir.Throw && n.Kind != ir.Exit
		case *ir.Call:
			goesOn = goesOn && ir.CalleeName(n) != "exit"
		}
		return goesOn
	})
	return goesOn
}

// takesAll are the classes that a handler names to catch any error.
var takesAll = map[string]bool{"Exception": true, "BaseException": true, "Throwable": true, "NonFatal": true}

// Swallowed reports whether an error raised now would be caught and ignored.
// catches says whether a handler for the named class would take it.
func (m *Machine) Swallowed(catches func(class string) bool) bool {
	for _, try := range slices.Backward(m.tries) {
		for _, catch := range try.Catches {
			takes := len(catch.Types) == 0 || slices.ContainsFunc(catch.Types, func(name string) bool { return takesAll[words.Last(name)] || catches(words.Last(name)) })
			if takes && swallows(catch) {
				return true
			}
			if takes {
				break
			}
		}
	}
	return false
}

// Probing reports whether the innermost try is so short that it is there to
// test something, as in `try: df[name]; return True`.
func (m *Machine) Probing() bool {
	if len(m.tries) == 0 {
		return false
	}
	body := m.tries[len(m.tries)-1].Body
	calls := 0
	ir.Walk(body, func(node ir.Node) bool {
		if _, ok := node.(*ir.Call); ok {
			calls++
		}
		return true
	})
	return calls <= 1 && within(m.callFrame.site, body.Where())
}

func within(inner, outer ir.Pos) bool {
	return inner.Src == outer.Src && outer.Start <= inner.Start && inner.End <= outer.End
}

// Fail makes the innermost try take its handler.
func (m *Machine) Fail() { m.Set(m.exit, &jump{ir.Throw, Null{}}) }

// FailAs is Fail with an exception's class, which picks the handler that names it.
func (m *Machine) FailAs(class string) { m.Set(m.exit, &jump{ir.Throw, Plain(class)}) }

// Attempt calls run as the body of a try that catches everything, and reports
// whether it threw.
func (m *Machine) Attempt(at ir.Pos, run func() Value) (v Value, threw bool) {
	return m.attempt(&ir.Try{Pos: at, Body: &ir.Null{Pos: at}, Catches: []ir.Catch{{}}}, run)
}

func (m *Machine) attempt(n *ir.Try, run func() Value) (v Value, threw bool) {
	m.tries = append(m.tries, n)
	v = run()
	m.tries = m.tries[:len(m.tries)-1]
	if j, ok := m.Get(m.exit).(*jump); ok && j.kind == ir.Throw && len(n.Catches) > 0 {
		m.Set(m.exit, running{})
		return j.value, true
	}
	return v, false
}

// Recovers reports whether the innermost try has a handler that computes
// something in place of what failed.
func (m *Machine) Recovers() bool { return len(m.tries) > 0 && recovers(m.tries[len(m.tries)-1]) }

func recovers(n *ir.Try) (found bool) {
	for _, catch := range n.Catches {
		ir.Walk(catch.Body, func(node ir.Node) bool {
			if call, ok := node.(*ir.Call); ok {
				found = found || startsOver(ir.CalleeName(call))
			}
			return !found
		})
	}
	return found
}

// startsOver reports whether a function's name says that it makes anew what could not be loaded.
func startsOver(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"fit", "train", "create", "build", "compute", "prepare", "make"}, func(verb string) bool { return strings.HasPrefix(name, verb) })
}

func (m *Machine) tryNode(n *ir.Try, s *scope) Value {
	v, threw := m.attempt(n, func() Value { return m.eval(n.Body, s) })
	if threw {
		class, _ := KnownString(v)
		takes := func(catch ir.Catch) bool {
			return class != "" && (len(catch.Types) == 0 || slices.Contains(catch.Types, class))
		}
		catch := n.Catches[max(0, slices.IndexFunc(n.Catches, takes))]
		if catch.Name != "" {
			m.declare(s, catch.Name, &Unknown{Reason: "it is an exception", At: n.Pos})
		}
		v = m.eval(catch.Body, s)
	}
	if n.Finally != nil {
		exit := m.Get(m.exit)
		m.Set(m.exit, running{})
		m.eval(n.Finally, s)
		m.Set(m.exit, exit)
	}
	return v
}
