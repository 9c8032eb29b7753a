// Package lineage is the model that every kind of pipeline is read into:
// sources, steps, the column edges between them, and findings.
package lineage

import (
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Source is a file, folder or table that the project reads.
type Source struct {
	// ID is a path relative to the project, a table's name, or a symbolic path
	// such as "args[0]".
	ID      string
	Format  string
	Columns []schema.Column
	// Open says that no schema is known. Columns are then those asked of it.
	Open bool
	// Origin says in words where the columns come from.
	Origin string
	// At is where the project first reads or declares it.
	At span.Span
	// Writers are the ids of the project's steps that write it.
	Writers []string
}

// PipelineKind says what sort of work a pipeline is.
type PipelineKind string

// The kinds of pipeline.
const (
	ML        PipelineKind = "ml"
	DataFrame PipelineKind = "dataframe"
	View      PipelineKind = "view"
	Query     PipelineKind = "query"
	Stream    PipelineKind = "stream"
	Bistro    PipelineKind = "bistro"
)

// Pipeline is a view of the graph: the steps that make one result. Pipelines
// may share steps.
type Pipeline struct {
	ID, Name string
	Kind     PipelineKind
	// Job names the program, script or file that runs it.
	Job string
	// At is where its stages are listed, or its first step.
	At span.Span
	// Steps are in execution order.
	Steps []*Step
	// Needs are the sources' columns that it cannot do without.
	Needs []Port
	// UndecidedNeeds are those of which nothing shows the source.
	UndecidedNeeds []UndecidedNeed
	Status         Status
	// Impact is what the change does to it. It is empty if no change was given.
	Impact Impact

	// basis is what Needs was worked out from.
	basis []*derived
	owner owner[Pipeline]
}

// Edge leads from the node that makes columns to a step that reads them.
type Edge struct {
	From, To string
	// Columns are named as From names them.
	Columns []EdgeColumn
}

// EdgeColumn is one column on an edge.
type EdgeColumn struct {
	Name string
	Uses []Use
	// Missing says that the step needs the column and does not get it.
	Missing bool
}

// Assumption is a value that was taken on trust, such as an argument's default.
type Assumption struct {
	At      span.Span
	Message string
}

// Graph is a project under one set of schemas. Do not change one that a check
// has returned.
type Graph struct {
	Sources []*Source
	// Steps are in execution order.
	Steps       []*Step
	Pipelines   []*Pipeline
	Edges       []Edge
	Findings    []Finding
	Assumptions []Assumption

	index index
	owner owner[Graph]
}
