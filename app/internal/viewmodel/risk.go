package viewmodel

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/canvas/scene"
)

// Metric is a measure of a module, in one direction if it has two.
type Metric struct {
	Group, Direction string
	Of               func(analysis.ModuleRisk) float64
}

// Name tells the metric from all others.
func (m Metric) Name() string { return strings.TrimSpace(m.Group + " " + m.Direction) }

// Breaks names the one metric of columns.
const Breaks = "Pipelines that its loss breaks"

// Metrics lists the measures of modules.
var Metrics = slices.Concat(
	inAndOut("Degree", func(m analysis.ModuleRisk) analysis.InOut { return m.Degree }),
	inAndOut("Transitive degree", func(m analysis.ModuleRisk) analysis.InOut { return m.TransitiveDegree }),
	inAndOut("Strength", func(m analysis.ModuleRisk) analysis.InOut { return m.Strength }),
	inAndOut("Transitive strength", func(m analysis.ModuleRisk) analysis.InOut { return m.TransitiveStrength }),
	[]Metric{{Group: "Entropy", Of: func(m analysis.ModuleRisk) float64 { return m.Entropy }}},
)

func inAndOut(group string, of func(analysis.ModuleRisk) analysis.InOut) []Metric {
	return []Metric{
		{group, "in", func(m analysis.ModuleRisk) float64 { return float64(of(m).In) }},
		{group, "out", func(m analysis.ModuleRisk) float64 { return float64(of(m).Out) }},
	}
}

func metricNamed(name string) (Metric, bool) {
	i := slices.IndexFunc(Metrics, func(m Metric) bool { return m.Name() == name })
	return Metrics[max(i, 0)], i >= 0
}

// Order is how a table is sorted: by a metric, the greatest first, or else by name.
type Order struct {
	By       string
	Reversed bool
}

func sorted[T any](rows []T, order Order, compare func(a, b T) int) []T {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b T) int {
		if order.Reversed {
			return compare(b, a)
		}
		return compare(a, b)
	})
}

// Modules returns the modules in this order.
func (o Order) Modules(risk analysis.Risk) []analysis.ModuleRisk {
	metric, measured := metricNamed(o.By)
	return sorted(risk.Modules, o, func(a, b analysis.ModuleRisk) int {
		if measured {
			return cmp.Compare(metric.Of(b), metric.Of(a))
		}
		return strings.Compare(a.Name, b.Name)
	})
}

// Columns returns the columns in this order.
func (o Order) Columns(risk analysis.Risk) []analysis.ColumnRisk {
	if o.By != Breaks {
		return sorted(risk.Columns, o, func(a, b analysis.ColumnRisk) int { return strings.Compare(a.Column, b.Column) })
	}
	ranked := slices.Clone(risk.Columns) // the analysis gives them by what they break
	if o.Reversed {
		slices.Reverse(ranked)
	}
	return ranked
}

// RefOfModule returns the source or the pipeline that a module is, or is part of.
func RefOfModule(module analysis.Module) scene.Ref {
	if module.Kind == "source" {
		return scene.Ref{Kind: scene.Source, ID: module.ID}
	}
	return scene.Ref{Kind: scene.Pipeline, ID: module.ID}
}

// Shading returns a metric's values for the picture, or nil if there is no such metric.
func Shading(risk analysis.Risk, name string) *scene.Shading {
	values := map[scene.Ref]float64{}
	switch metric, measured := metricNamed(name); {
	case name == Breaks:
		for _, column := range risk.Columns {
			values[scene.Ref{Kind: scene.Source, ID: column.Source, Column: column.Column}] = float64(len(column.Pipelines))
		}
	case measured:
		for _, module := range risk.Modules {
			if module.Kind != "subquery" {
				values[RefOfModule(module.Module)] = metric.Of(module)
			}
		}
	default:
		return nil
	}
	return &scene.Shading{Name: name, Values: values}
}
