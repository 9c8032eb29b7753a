package eval

import "faultline/analysis/internal/lang/ir"

// The budgets. What exceeds one is unknown, and the host hears of it.
const (
	// MaxString and MaxItems bound one string's bytes and one collection's items.
	MaxString = 4 << 20
	MaxItems  = 200_000

	// MaxSteps bounds the work of one entry. An entry may be given less, and then
	// earns stepsPerColumn for each column of the widest thing that it handles.
	MaxSteps       = 2_000_000
	stepsPerColumn = 200
	// A loop is unrolled until it has run for maxIdle steps without a call into the
	// host's library, or for maxArithmetic without so much as a string.
	maxIdle       = 40_000
	maxArithmetic = 2_000
	// Nor is one that has done nothing for the host, and spent maxBlind steps in loops over what is not known.
	maxBlind = 1_000
	// maxCalls bounds the call stack, and maxGuessedRecursion how often one
	// function may be on it while conditions are only assumed, or with the same arguments.
	maxCalls            = 120
	maxGuessedRecursion = 3
	// maxReentries bounds how deep libraries may call back into the machine, which one may do for ever on a value that holds itself.
	maxReentries = 5_000
	// maxForks bounds the unknown conditions that are assumed at once.
	maxForks = 400
	// maxAlternatives is how many values a join keeps, and maxSplits how many
	// conditions one library call is repeated for.
	maxAlternatives = 8
	maxSplits       = 5
	// maxTurns is how many turns of a loop are unrolled.
	maxTurns = 60_000
	// maxCounted is that limit for a while loop, which is seldom about columns.
	maxCounted = 5_000

	maxParts = 4096
	maxLabel = 80
)

// Spend charges work to the entry's budget, and reports whether there is any
// left. A library calls it for work that grows with its input.
func (m *Machine) Spend(steps int, at ir.Pos) bool {
	m.steps += steps
	if m.steps <= min(m.Budget+stepsPerColumn*m.widest, MaxSteps) {
		return true
	}
	if !m.spent {
		m.spent = true
		m.host.GaveUp(at, "the program takes too many steps to follow")
	}
	return false
}

// giveUp tells the host that code at a place was not followed.
func (m *Machine) giveUp(at ir.Pos, reason string) *Unknown {
	m.host.GaveUp(at, reason)
	return &Unknown{Reason: reason, At: at}
}

// reenter runs an operator or a call that a library may have asked for.
func (m *Machine) reenter(at ir.Pos, do func() Value) Value {
	if m.reentries >= maxReentries {
		m.Spend(MaxSteps, at)
		return m.giveUp(at, "calls are nested too deeply")
	}
	m.reentries++
	v := do()
	m.reentries--
	return orNull(v)
}

// Progress spends steps on something that the host cares about, done to a thing of some size.
func (m *Machine) Progress(steps, size int, at ir.Pos) {
	m.widest = max(m.widest, size)
	m.Spend(steps, at)
	m.progressed, m.spelled = m.steps, m.steps
}

// maxRepeats is how much a loop may have the host do again, with nothing new between.
const maxRepeats = 48

// Repeated says whether the host's latest work was the same as some before.
func (m *Machine) Repeated(same bool) {
	if m.repeats++; !same {
		m.repeats = 0
	}
}

// loopStart is the machine's counts when a loop began.
type loopStart struct{ steps, repeats, blind int }

func (m *Machine) beginLoop() loopStart { return loopStart{m.steps, m.repeats, m.blind} }

// idling says why a loop that began at a step is not worth unrolling further, or
// is nil. Its remaining turns are then taken as one, with values that are unknown.
func (m *Machine) idling(began loopStart, at ir.Pos) *Unknown {
	gropes := m.blind-began.blind > maxBlind && m.progressed <= began.steps
	if !gropes && m.repeats-began.repeats <= maxRepeats && m.steps-max(began.steps, m.spelled) <= maxArithmetic &&
		m.steps-max(began.steps, m.progressed) <= maxIdle+stepsPerColumn*m.widest {
		return nil
	}
	return &Unknown{Reason: "it comes from a loop that is too long to unroll", At: at}
}
