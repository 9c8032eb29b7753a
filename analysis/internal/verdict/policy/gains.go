package policy

import (
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// GainsBetween answers Gains from the graphs before and after a change.
func GainsBetween(before, after *lineage.Graph) Gains {
	return func(job *deps.Module, column string) bool { return gains(before, after, job, column) }
}

func gains(before, after *lineage.Graph, job *deps.Module, column string) bool {
	named := func(c schema.Column) bool { return words.Same(c.Name, column) }
	// Another source may have had a column of this name all along.
	isNew := func(origin lineage.Port) bool {
		was := before.Source(origin.Node)
		return words.Same(origin.Column, column) && (was == nil || was.Open || !slices.ContainsFunc(was.Columns, named))
	}
	pipeline := after.Pipeline(job.ID)
	return pipeline != nil && slices.ContainsFunc(pipeline.Steps, func(step *lineage.Step) bool {
		delivers := step.Role == lineage.Output && (job.Writer == nil || job.Writer.ID == step.ID)
		return delivers && step.Result != nil && slices.ContainsFunc(step.Result.Columns(), func(c lineage.Column) bool {
			return slices.ContainsFunc(c.Origins, isNew)
		})
	})
}
