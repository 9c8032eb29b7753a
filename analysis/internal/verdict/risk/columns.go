package risk

import (
	"slices"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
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
		var last []use
		for _, step := range pipeline.Steps {
			own, known := uses[step]
			if !known {
				own = usesOf(g, step)
				uses[step] = own
			}
			if slices.Equal(own, last) {
				continue
			}
			last = own
			for _, u := range own {
				column := port(u.column.Node, u.column.Column)
				raises[column] = raises[column] || u.vital && !declared[column.Node]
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
	handOn(g, losses)
	return losses
}

// handOn adds to a column's loss that of its copies in what the project writes:
// a job that only passes it on runs without it, and those who read the copy do not.
func handOn(g *lineage.Graph, losses map[lineage.Port]Loss) {
	position := make(map[string]int, len(g.Pipelines))
	for i, pipeline := range g.Pipelines {
		position[pipeline.ID] = i
	}
	// Writers come before their readers, so a copy's own loss is complete first.
	for _, step := range slices.Backward(g.Steps) {
		if g.Source(step.Target) == nil || step.Result == nil {
			continue
		}
		for _, column := range slices.Concat(step.Result.Columns(), unnamedCopies(g, step)) {
			if g.Source(column.From.Node) == nil || column.From.Node == step.Target {
				continue
			}
			own := port(column.From.Node, column.From.Column)
			loss, further := losses[own], losses[port(step.Target, column.Name)]
			stops := func(writer *lineage.Pipeline) bool { return slices.Contains(loss.Breaks, writer.ID) }
			if !slices.ContainsFunc(g.PipelinesOf(step.ID), stops) {
				losses[own] = loss.plus(position, further)
			}
		}
	}
}

// unnamedCopies are the columns that a step writes without naming them, from a source with no schema.
func unnamedCopies(g *lineage.Graph, step *lineage.Step) (copies []lineage.Column) {
	if !step.Result.Open() {
		return nil
	}
	for _, source := range g.Sources {
		if !source.Open || !frame.PassesOn(step.Result, source.ID) {
			continue
		}
		for _, column := range source.Columns {
			named := func(c lineage.Column) bool { return words.Same(c.Name, column.Name) }
			if !slices.ContainsFunc(step.Result.Columns(), named) {
				copies = append(copies, lineage.Column{Name: column.Name, From: lineage.Port{Node: source.ID, Column: column.Name}})
			}
		}
	}
	return copies
}

// plus joins two losses, in the order of the graph's pipelines.
func (l Loss) plus(position map[string]int, other Loss) (both Loss) {
	if other.Breaks == nil && other.Silent == nil {
		return l
	}
	inOrder := func(a, b []string) []string {
		return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(a, b)), func(x, y string) int { return position[x] - position[y] }))
	}
	both.Breaks = inOrder(l.Breaks, other.Breaks)
	both.Silent = slices.DeleteFunc(inOrder(l.Silent, other.Silent), func(id string) bool { return slices.Contains(both.Breaks, id) })
	return both
}

func port(source, column string) lineage.Port {
	return lineage.Port{Node: source, Column: words.Fold(column)}
}

// declaredSources are those that a pipeline reads only under a schema of its
// own. A column that they lose turns null or shifts, and raises nothing.
func declaredSources(pipeline *lineage.Pipeline) map[string]bool {
	declares := func(step *lineage.Step) bool { return step.Role == lineage.Input && len(step.Writes) > 0 }
	if !slices.ContainsFunc(pipeline.Steps, declares) {
		return nil
	}
	declared := map[string]bool{}
	for _, step := range pipeline.Steps {
		for _, source := range step.Parents {
			was, seen := declared[source]
			declared[source] = declares(step) && (was || !seen)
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
		// A vector outlives one of its features. If that is named, it is vital where it goes in.
		maker := g.Step(read.From.Node)
		assembled := maker != nil && maker.Stage && len(read.Origins) > 1
		for _, column := range g.Needed(read) {
			uses = append(uses, use{column, !read.Carried && !assembled})
		}
	}
	if inserts(step) {
		// With one column fewer in the table, it gives one value too many.
		for _, write := range step.Writes {
			if column := (lineage.Port{Node: step.Target, Column: write.Name}); !onEverySide(step, column) {
				uses = append(uses, use{column, true})
			}
		}
	}
	return uses
}

// inserts reports whether a step is an INSERT or an insertInto. A CREATE TABLE AS
// binds by position too, but makes its table and does not read it.
func inserts(step *lineage.Step) bool {
	return step.Positional && (step.Op == lineage.OpWrite || step.Op == lineage.OpInsert && slices.Contains(step.Parents, step.Target))
}

// onEverySide reports whether a union pairs a column with itself alone, or an
// insert puts it back into its own table, so that all sides would lose it together.
func onEverySide(step *lineage.Step, column lineage.Port) bool {
	if inserts(step) {
		return column.Node == step.Target && slices.ContainsFunc(step.Writes, func(write lineage.Write) bool { return slices.Contains(write.From, column) })
	}
	return len(step.Parents) > 1 && step.Role != lineage.Input &&
		slices.ContainsFunc(step.Writes, func(write lineage.Write) bool { return len(write.Origins) == 1 && write.Origins[0] == column })
}
