package risk

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// Loss holds the ids of the pipelines that use a column.
type Loss struct {
	// Breaks would raise an error without it, and Silent would run on.
	Breaks, Silent []string
}

// Losses gives the loss of each source column, which it names in lower case.
func Losses(g *lineage.Graph) map[lineage.Port]Loss {
	losses := map[lineage.Port]Loss{}
	uses := map[*lineage.Step][]use{}
	for _, pipeline := range g.Pipelines {
		declared, raises := declaredSources(pipeline), map[lineage.Port]bool{}
		for _, step := range pipeline.Steps {
			if _, known := uses[step]; !known {
				uses[step] = usesOf(g, step)
			}
			for _, u := range uses[step] {
				u.column.Column = strings.ToLower(u.column.Column)
				raises[u.column] = raises[u.column] || u.vital && !declared[u.column.Node]
			}
		}
		for column, broken := range raises {
			loss := losses[column]
			if broken {
				loss.Breaks = append(loss.Breaks, pipeline.ID)
			} else {
				loss.Silent = append(loss.Silent, pipeline.ID)
			}
			losses[column] = loss
		}
	}
	return losses
}

// declaredSources are those that a pipeline reads only under a schema of its
// own. A column that they lose turns null or shifts, and raises nothing.
func declaredSources(pipeline *lineage.Pipeline) map[string]bool {
	declared := map[string]bool{}
	for _, step := range pipeline.Steps {
		for _, source := range step.Parents {
			was, seen := declared[source]
			declared[source] = step.Role == lineage.Input && len(step.Writes) > 0 && (was || !seen)
		}
	}
	return declared
}

// use is a step's use of a source column.
type use struct {
	column lineage.Port
	// vital says that the step names it, or counts on it by position. Otherwise
	// it is a feature that was swept in.
	vital bool
}

func usesOf(g *lineage.Graph, step *lineage.Step) []use {
	var uses []use
	for i := range step.Reads {
		read := &step.Reads[i]
		if read.Carried && step.Positional && len(read.Origins) == 1 && !onEverySide(step, read.Origins[0]) {
			uses = append(uses, use{read.Origins[0], true})
		}
		for _, column := range g.Needed(read) {
			uses = append(uses, use{column, !read.Carried})
		}
	}
	return uses
}

// onEverySide reports whether a union pairs a column with itself alone, so that
// all its sides would lose it together.
func onEverySide(step *lineage.Step, column lineage.Port) bool {
	return len(step.Parents) > 1 && step.Role != lineage.Input && !strings.HasPrefix(step.Kind, "insert") &&
		slices.ContainsFunc(step.Writes, func(write lineage.Write) bool { return len(write.Origins) == 1 && write.Origins[0] == column })
}
