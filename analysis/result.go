// Package analysis is Faultline's front door. Open reads a project once, and
// Check evaluates it against any number of schemas.
package analysis

import (
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Result is the outcome of one check. It never changes, so goroutines may
// share it.
type Result struct {
	// Name is the project's name, and Root its folder as an absolute path.
	Name, Root string
	// Status is the worst of the pipelines' verdicts. With no pipeline it is unknown.
	Status lineage.Status
	// Impact is the worst that the change does. It is empty if no change was given.
	Impact lineage.Impact
	// Graph is the project after the change, with verdicts and findings.
	Graph *lineage.Graph
	// Before is the project under its baseline. It is Graph when nothing was given.
	Before *lineage.Graph
	// Bindings say which source each given schema went to, and why.
	Bindings []Binding
	Changes  []schema.Change
	// Base is the revision that the code was compared with, or empty. Before is then today's code under the old schemas.
	Base string
	// Causes are the edits behind the changes, in a comparison with a revision.
	Causes []Cause
	// Problems are the inputs that could not be read.
	Problems []lineage.Problem
	// LeftOut is the code that was not followed, such as tests.
	LeftOut []lineage.LeftOut
	// Notes qualify the result, such as that types were not checked.
	Notes []string
	// Policy is what the request's policy makes of the changes, or nil if it has none.
	Policy *PolicyResult
}

// Cause is an edited line that changes a dataset.
type Cause struct {
	// At is in today's file, unless that is gone. In a notebook it is mostly a line of the file, and not of a cell.
	At span.Span
	// Message follows the place in a sentence: "no longer writes card_entry to gold.payments".
	Message string
	// Changes are of one kind, and to one dataset.
	Changes []schema.Change
}

// Binding ties a schema file to a source.
type Binding struct {
	Source, File, Reason string
}
