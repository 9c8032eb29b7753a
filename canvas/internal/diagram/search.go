package diagram

import (
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// Search lists the things whose name or file contains a query, in any case.
// Exact names come first, and of sources those that are read most.
func Search(result *analysis.Result, query string) []Ref {
	query = strings.ToLower(strings.TrimSpace(query))
	if query == "" {
		return nil
	}
	var exact, partial []Ref
	seen := map[Ref]bool{}
	try := func(ref Ref, texts ...string) {
		switch {
		case seen[ref]:
		case strings.ToLower(texts[0]) == query:
			exact, seen[ref] = append(exact, ref), true
		case slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), query) }):
			partial, seen[ref] = append(partial, ref), true
		}
	}
	sources := slices.Clone(result.Graph.Sources)
	slices.SortStableFunc(sources, func(a, b *lineage.Source) int {
		return len(result.Graph.PipelinesOf(b.ID)) - len(result.Graph.PipelinesOf(a.ID))
	})
	for _, source := range sources {
		try(Ref{Kind: Source, ID: source.ID}, source.ID)
		for _, column := range source.Columns {
			try(Ref{Kind: Source, ID: source.ID, Column: column.Name}, column.Name)
		}
	}
	for _, change := range result.Changes {
		try(Ref{Kind: Source, ID: change.Source, Column: change.Column}, change.Column)
	}
	for _, p := range result.Graph.Pipelines {
		try(Ref{Kind: Pipeline, ID: p.ID}, p.Name, p.At.File)
	}
	for _, step := range result.Graph.Steps {
		try(stepRef(step), step.Kind)
		for _, write := range step.Writes {
			try(Ref{Kind: Step, ID: step.ID, Column: write.Name}, write.Name)
		}
		for _, read := range step.Reads {
			if read.Missing && result.Graph.Source(read.From.Node) != nil {
				try(Ref{Kind: Source, ID: read.From.Node, Column: hopOf(step, read).From.Column}, read.Name)
			}
			if read.Missing {
				try(stepRef(step), read.Name)
			}
		}
	}
	return append(exact, partial...)
}
