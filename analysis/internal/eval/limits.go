package eval

import "faultline/analysis/internal/ir"

// The budgets. What exceeds one is unknown, and the host hears of it.
const (
	// MaxString and MaxItems bound one string's bytes and one collection's items.
	MaxString = 4 << 20
	MaxItems  = 200_000

	// maxSteps bounds the work of one entry.
	maxSteps = 6_000_000
	// maxCalls bounds the call stack, and maxGuessedRecursion how often one
	// function may be on it while conditions are only assumed.
	maxCalls            = 120
	maxGuessedRecursion = 3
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
	if m.steps <= maxSteps {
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
