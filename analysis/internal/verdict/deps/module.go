// Package deps zooms a lineage graph out to its modules: tables and files,
// views, queries and Spark pipelines, each with the columns that it takes from
// the others. Policies and risk metrics work on this graph.
package deps

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// Kind says what a module is to a policy. A Spark pipeline is a Query.
type Kind string

// The kinds.
const (
	Relation Kind = "relation"
	View     Kind = "view"
	Query    Kind = "query"
)

// Module is a source, a pipeline, or a subquery in an expression.
type Module struct {
	// ID is that of its source or pipeline. A subquery has its statement's.
	ID, Name string
	Kind     Kind
	// Pipeline is nil for a source.
	Pipeline *lineage.Pipeline
	// Within is the statement that holds a subquery.
	Within *Module
	// Writer is set if the module is one output of a job, named by its target.
	Writer  *lineage.Step
	Inputs  []*Input
	Outputs []Output
	// Conditions are the attributes that decide its rows: those in a filter, a
	// join, a grouping or an order.
	Conditions map[Attr]bool
	Groups     bool
	// Consumers are the modules that have it as an input, each once.
	Consumers []*Module

	steps []*lineage.Step
	// number is a subquery's Q number.
	number int
}

// Input is one entry of a FROM clause, with the columns that are used of it.
type Input struct {
	Provider *Module
	Alias    string
	// Columns are in lower case.
	Columns []string

	has map[string]bool
}

// Attr is a column of a provider, in lower case.
type Attr struct {
	Provider *Module
	Column   string
}

// Output is a column that a module delivers.
type Output struct {
	Name string
	// From are the attributes that it is computed from.
	From []Attr
	// Passed says that it is From[0] under the same name.
	Passed bool
}

// Graph holds the modules, every provider before its consumers.
type Graph struct {
	Modules []*Module
	byID    map[string]*Module
}

// Find returns the module of a source or a pipeline, or nil.
func (g *Graph) Find(id string) *Module { return g.byID[id] }

// Origin returns the module that a change to a source or a view starts from.
func (g *Graph) Origin(source string) *Module {
	if m := g.byID[source]; m != nil {
		return m
	}
	for _, m := range slices.Backward(g.Modules) {
		if m.Kind == View && words.Same(m.Name, source) {
			return m
		}
	}
	return nil
}

// Job reports whether the module is a program's pipeline and not SQL or a source.
func (m *Module) Job() bool {
	return m.Pipeline != nil && m.Pipeline.Kind != lineage.View && m.Pipeline.Kind != lineage.Query
}

// Steps are its own, without those of the views and subqueries that it reads.
func (m *Module) Steps() []*lineage.Step { return m.steps }

// Providers lists the modules that it reads, each once.
func (m *Module) Providers() []*Module {
	var providers []*Module
	for _, input := range m.Inputs {
		if !slices.Contains(providers, input.Provider) {
			providers = append(providers, input.Provider)
		}
	}
	return providers
}

// Has reports whether the input holds a column, given in lower case.
func (in *Input) Has(column string) bool { return in.has[column] }

func (in *Input) add(column string) {
	if !in.has[column] {
		in.has[column], in.Columns = true, append(in.Columns, column)
	}
}

// input finds or adds an input. Without an alias any of the provider's will do.
func (m *Module) input(provider *Module, alias string) *Input {
	for _, input := range m.Inputs {
		if input.Provider == provider && (alias == "" || strings.EqualFold(input.Alias, alias)) {
			return input
		}
	}
	input := &Input{Provider: provider, Alias: alias, has: map[string]bool{}}
	m.Inputs = append(m.Inputs, input)
	return input
}
