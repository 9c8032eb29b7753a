package eval

import (
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/lang/ir"
)

// host notes where a machine gives up.
type host struct {
	Host
	gaveUp []string
}

func (h *host) GaveUp(_ ir.Pos, reason string) { h.gaveUp = append(h.gaveUp, reason) }

var code = ir.NewSource("job.py", "wide tall")

// run gives do a machine with no program and no language.
func run(t *testing.T, budget int, do func(m *Machine)) *host {
	h := &host{}
	m := New(t.Context(), Config{Project: NewProject(nil), Host: h, Budget: budget})
	m.RunIn(&ir.File{Path: "job.py"}, func() { do(m) })
	return h
}

func texts(m *Machine, v Value) (all []string) {
	for _, alternative := range m.Alternatives(v) {
		all = append(all, alternative.(Str).S)
	}
	slices.Sort(all)
	return all
}

func set(m *Machine, cell *Cell, text string) func() Value {
	return func() Value {
		m.Set(cell, Plain(text))
		return Null{}
	}
}

func TestAKnownConditionRunsOneBranch(t *testing.T) {
	run(t, 1000, func(m *Machine) {
		cell := m.NewCell(Plain("before"))
		m.Branch(Bool(false), code.Pos(0, 4), set(m, cell, "then"), set(m, cell, "else"))
		if got := texts(m, m.Get(cell)); !slices.Equal(got, []string{"else"}) {
			t.Errorf("the cell holds %q", got)
		}
	})
}

func TestEachBranchOfAForkStartsFromTheSameHeap(t *testing.T) {
	run(t, 1000, func(m *Machine) {
		cell, untouched := m.NewCell(Plain("before")), m.NewCell(Plain("same"))
		var seen []string
		m.Branch(&Unknown{Reason: "a flag"}, code.Pos(0, 4), set(m, cell, "then"), func() Value {
			seen = texts(m, m.Get(cell))
			return Null{}
		})
		if !slices.Equal(seen, []string{"before"}) {
			t.Errorf("the second branch sees %q", seen)
		}
		if got := texts(m, m.Get(cell)); !slices.Equal(got, []string{"before", "then"}) {
			t.Errorf("after the join the cell holds %q", got)
		}
		if got := texts(m, m.Get(untouched)); len(got) != 1 {
			t.Errorf("a cell that no branch wrote holds %q", got)
		}
	})
}

func TestChoicesOfOneConditionAreSplitTogether(t *testing.T) {
	run(t, 1000, func(m *Machine) {
		a, b := m.NewCell(Null{}), m.NewCell(Null{})
		both := func(text string) func() Value {
			return func() Value {
				set(m, a, text)()
				return set(m, b, text)()
			}
		}
		m.Branch(&Unknown{Reason: "a flag"}, code.Pos(0, 4), both("x"), both("y"))
		var pairs []string
		m.Split([]Value{m.Get(a), m.Get(b)}, func() Value {
			pairs = append(pairs, m.Decide(m.Get(a)).(Str).S+m.Decide(m.Get(b)).(Str).S)
			return Null{}
		})
		if slices.Sort(pairs); !slices.Equal(pairs, []string{"xx", "yy"}) {
			t.Errorf("a library is called with %q", pairs)
		}
	})
}

func TestABranchKnowsItsCondition(t *testing.T) {
	run(t, 1000, func(m *Machine) {
		var inside string
		m.Branch(&Unknown{Reason: "a flag", At: code.Pos(0, 4)}, code.Pos(0, 4), func() Value {
			inside = m.Condition()
			return Null{}
		}, func() Value { return Null{} })
		if !strings.Contains(inside, "wide") || m.Condition() != "" {
			t.Errorf("inside it is %q, and after it %q", inside, m.Condition())
		}
	})
}

func TestASpentBudgetIsReportedOnce(t *testing.T) {
	h := run(t, 100, func(m *Machine) {
		at := code.Pos(0, 4)
		if !m.Spend(60, at) || m.Spend(60, at) || m.Spend(1, at) {
			t.Error("100 steps do not end between 60 and 120")
		}
	})
	if len(h.gaveUp) != 1 {
		t.Errorf("the host is told %q", h.gaveUp)
	}
}

func TestAStringRemembersItsLiterals(t *testing.T) {
	name := Concat(Literal("wide", code.Pos(0, 4)), Plain("_"), Literal("tall", code.Pos(5, 9)))
	if at, exact := name.Locate(5, 9); !exact || at.Text() != "tall" {
		t.Errorf("its end is at %q, %v", at.Text(), exact)
	}
	if _, exact := name.Locate(0, 9); exact {
		t.Error("a name of several parts has one exact place")
	}
}
