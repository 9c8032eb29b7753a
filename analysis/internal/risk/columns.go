package risk

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// Breaks gives, for each source column in lower case, the ids of the pipelines
// that would raise an error without it.
func Breaks(g *lineage.Graph) map[lineage.Port][]string {
	breaks := map[lineage.Port][]string{}
	vital := map[*lineage.Step][]lineage.Port{}
	for _, pipeline := range g.Pipelines {
		declared := declaredSources(pipeline)
		for _, step := range pipeline.Steps {
			if _, known := vital[step]; !known {
				vital[step] = vitalTo(g, step)
			}
			for _, column := range vital[step] {
				column.Column = strings.ToLower(column.Column)
				if ids := breaks[column]; !declared[column.Node] && (len(ids) == 0 || ids[len(ids)-1] != pipeline.ID) {
					breaks[column] = append(ids, pipeline.ID)
				}
			}
		}
	}
	return breaks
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

// vitalTo lists the source columns that a step names, or counts on by position.
func vitalTo(g *lineage.Graph, step *lineage.Step) []lineage.Port {
	var columns []lineage.Port
	for i := range step.Reads {
		read := &step.Reads[i]
		switch {
		case !read.Carried:
			columns = append(columns, g.Needed(read)...)
		case step.Positional && len(read.Origins) == 1 && !onEverySide(step, read.Origins[0]):
			columns = append(columns, read.Origins[0])
		}
	}
	return columns
}

// onEverySide reports whether a union pairs a column with itself alone, so that
// all its sides would lose it together.
func onEverySide(step *lineage.Step, column lineage.Port) bool {
	return len(step.Parents) > 1 && step.Role != lineage.Input && !strings.HasPrefix(step.Kind, "insert") &&
		slices.ContainsFunc(step.Writes, func(write lineage.Write) bool { return len(write.Origins) == 1 && write.Origins[0] == column })
}
