package lineage

import (
	"slices"

	"faultline/analysis/span"
)

// Status is a verdict.
type Status string

// The verdicts, from best to worst.
const (
	// OK means that everything needed is there, with a type that fits.
	OK Status = "ok"
	// Unknown means that the answer cannot be read from the source.
	Unknown Status = "unknown"
	// Changed means that the job runs, and silently does something else.
	Changed Status = "changed"
	// Broken means that the job would raise an error.
	Broken Status = "broken"
)

var bySeverity = []Status{OK, Unknown, Changed, Broken}

// Worst returns the graver of two verdicts.
func Worst(a, b Status) Status {
	if slices.Index(bySeverity, b) > slices.Index(bySeverity, a) {
		return b
	}
	return a
}

// State says how a finding stands against the baseline.
type State string

// The states. With no change to compare, every finding is Existing.
const (
	New      State = "new"
	Existing State = "existing"
	Resolved State = "resolved"
)

// Finding is one cause of a verdict other than OK.
type Finding struct {
	// Rule is the id of the rule that explains this kind of finding.
	Rule   string
	Status Status
	State  State
	// Pipelines are the ids of all pipelines that it affects.
	Pipelines []string
	// Step, Source and Column say what it is about; any may be empty.
	Step, Source, Column string
	At                   span.Span
	// Message names the thing and the cause in one sentence.
	Message string
	// Hint is the way out, if one is known.
	Hint string
	// Raises is the error that Spark would raise.
	Raises string
	// Condition is the branch that must be taken for it to happen.
	Condition string
	// Cause is the change behind it, such as `age was renamed`. Findings with
	// the same cause belong together.
	Cause string
	// Suppressed is the reason for which the project accepts it, if it does.
	Suppressed string
}

// Open reports whether the finding counts towards verdicts: it is neither
// resolved nor suppressed.
func (f Finding) Open() bool { return f.State != Resolved && f.Suppressed == "" }

// Problem is an input that could not be read, or only in part.
type Problem struct {
	At      span.Span
	Message string
}
