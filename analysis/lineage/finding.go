package lineage

import (
	"slices"
	"strings"

	"faultline/analysis/schema"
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

// NoSchema is no verdict of a check. In a graph that is made for showing, it stands for
// an Unknown whose only cause is that a source has no schema, which is the usual case.
const NoSchema Status = "no schema"

var (
	bySeverity = []Status{OK, Unknown, Changed, Broken}
	asShown    = []Status{OK, NoSchema, Unknown, Changed, Broken}
)

// Worst returns the graver of two verdicts.
func Worst(a, b Status) Status {
	if slices.Index(asShown, b) > slices.Index(asShown, a) {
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
	// Question is the one fact that would settle an unknown impact, as in
	// "does crm.customers have country?".
	Question string
	// ImpactOnly says that the doubt is about the change and not about the pipeline, which
	// so keeps its Status.
	ImpactOnly bool
	// Raises is the error that would be raised. Library names the one that raises it, unless that is Spark.
	Raises, Library string
	// Condition is the branch that must be taken for it to happen.
	Condition string
	// Change is the change behind it, or nil if there is none to tell.
	Change *schema.Change
	// Upstream is the id of the pipeline whose failure it follows from, if it does.
	Upstream string
	// Cause words either of those, as in `age was renamed`, for a heading.
	Cause string
	// Subject is who reads, such as "VectorAssembler".
	Subject string
	// Reason says why a blind spot cannot be followed, as a clause.
	Reason string
	// Caught says that the program catches the error and goes on.
	Caught bool
	// Redundant marks a blind spot that only repeats that a frame's columns are not all known.
	Redundant bool
	// Suppressed is the reason for which the project accepts it, if it does.
	Suppressed string
}

// FindingKey is equal for two findings that are the same one, whether two jobs or
// two evaluations of one project have made them. No wording is part of it.
type FindingKey struct {
	rule, step, column, source string
	at                         span.Span
}

// Key identifies the finding. The source counts only where there is no step, since
// the source that is blamed for a step's fault may differ with the schemas.
func (f Finding) Key() FindingKey {
	key := FindingKey{rule: f.Rule, step: f.Step, column: strings.ToLower(f.Column), at: f.At}
	if f.Step == "" {
		key.source = f.Source
	}
	return key
}

// Open reports whether the finding counts towards verdicts: it is neither
// resolved nor suppressed.
func (f Finding) Open() bool { return f.State != Resolved && f.Suppressed == "" }

// Problem is an input that could not be read, or only in part.
type Problem struct {
	At      span.Span
	Message string
}

// LeftOut is code that was not followed, or not in full, although it could be read.
type LeftOut struct {
	File, Reason string
	// Test says that the file is a test, and so no part of any job.
	Test bool
}
