package analysis

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/risk"
	"faultline/analysis/lineage"
)

// Risk ranks a project's modules and columns, the most exposed first.
type Risk struct {
	Modules []ModuleRisk
	Columns []ColumnRisk
}

// Module names a source, a pipeline, or a part of one that a policy can name: a
// subquery in an expression, or one output of a job.
type Module struct {
	// ID is the source's or the pipeline's. A part has that of its pipeline.
	ID, Name string
	// Kind is "source", "subquery", "output", or the pipeline's kind.
	Kind string
}

// ModuleRisk holds one module's metrics.
type ModuleRisk struct {
	Module
	// Degree counts its neighbours, and Strength the columns that pass between
	// them and it. The transitive forms count along every path.
	Degree, TransitiveDegree, Strength, TransitiveStrength InOut
	// Entropy, in bits, is high when it depends on many modules alike.
	Entropy float64
}

// InOut is a metric in both directions.
type InOut struct {
	// In looks at the modules that depend on it, and Out at those it depends on.
	In, Out int
}

// ColumnRisk says what the loss of a source's column would break.
type ColumnRisk struct {
	Source, Column string
	// Pipelines are the ids of those that would raise an error.
	Pipelines []string
	// Silent are the ids of those that use it, but would run on without it.
	Silent []string
}

// Risk measures the project as it is after the change.
func (r *Result) Risk() Risk {
	var ranked Risk
	for _, m := range risk.Measure(deps.Of(r.Graph)) {
		ranked.Modules = append(ranked.Modules, ModuleRisk{
			Module: moduleOf(m.Module), Entropy: m.Entropy,
			Degree: InOut(m.Degree), TransitiveDegree: InOut(m.TransitiveDegree),
			Strength: InOut(m.Strength), TransitiveStrength: InOut(m.TransitiveStrength),
		})
	}
	slices.SortStableFunc(ranked.Modules, func(a, b ModuleRisk) int {
		return cmp.Or(b.TransitiveStrength.Out-a.TransitiveStrength.Out, b.TransitiveStrength.In-a.TransitiveStrength.In)
	})
	losses := risk.Losses(r.Graph)
	for _, source := range r.Graph.Sources {
		for _, column := range source.Columns {
			loss := losses[lineage.Port{Node: source.ID, Column: strings.ToLower(column.Name)}]
			ranked.Columns = append(ranked.Columns, ColumnRisk{source.ID, column.Name, loss.Breaks, loss.Silent})
		}
	}
	slices.SortStableFunc(ranked.Columns, func(a, b ColumnRisk) int {
		return cmp.Or(len(b.Pipelines)-len(a.Pipelines), len(b.Silent)-len(a.Silent))
	})
	return ranked
}

func moduleOf(m *deps.Module) Module {
	switch {
	case m.Pipeline == nil:
		return Module{m.ID, m.Name, "source"}
	case m.Writer != nil:
		return Module{m.ID, m.Name, "output"}
	case m.Within != nil:
		return Module{m.ID, m.Name, "subquery"}
	}
	return Module{m.ID, m.Name, string(m.Pipeline.Kind)}
}
