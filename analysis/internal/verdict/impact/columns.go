package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// changedFeatures finds the columns that were swept into or out of a stage:
//
//	VectorAssembler(inputCols=[c for c in df.columns if c != "label"])
func (c *comparison) changedFeatures(pair stepPair) []difference {
	if !pair.now.Stage || columnWise(pair.old) || columnWise(pair.now) {
		return nil
	}
	before, after := features(pair.old), features(pair.now)
	for i := range min(len(before), len(after)) {
		// A feature that has only been renamed trains the same model.
		rename := c.causes.own(before[i].Origins, schema.Rename)
		if rename != nil && !rename.Guessed && c.causes.same(before[i].Origins, after[i].Origins) {
			before[i].Name = after[i].Name
		}
	}
	found := c.differentColumns(before, after, words.Fold, "feature")
	for i := range found {
		found[i].Rule, found[i].Status = rule.FeaturesChanged, lineage.Changed
		found[i].Hint = "retrain the model, or list the features by name"
		found[i].alters = writtenBy(pair.now)
	}
	return joinByCause(found, pair.now.Kind+" ")
}

func writtenBy(step *lineage.Step) (columns []lineage.Port) {
	for _, write := range step.Writes {
		columns = append(columns, lineage.Port{Node: step.ID, Column: write.Name})
	}
	return columns
}

// columnWise reports whether a stage treats each of several columns apart, as
// an Imputer does. What it sweeps in matters only to the step that uses it.
func columnWise(stage *lineage.Step) bool {
	return len(stage.Writes) > 1 && len(stage.Writes) == len(features(stage)) && stage.Op != lineage.OpFormula &&
		!slices.ContainsFunc(stage.Writes, func(w lineage.Write) bool { return len(w.From) != 1 })
}

// features lists a stage's inputs, each once although it may be applied often.
func features(stage *lineage.Step) []lineage.Column {
	var columns []lineage.Column
	seen := map[string]bool{}
	for i := range stage.Reads {
		if read := &stage.Reads[i]; read.Use == lineage.UseFeature && !seen[words.Fold(read.Name)] {
			seen[words.Fold(read.Name)] = true
			columns = append(columns, lineage.Column{Name: read.Name, From: read.From, Origins: origins(read)})
		}
	}
	return columns
}

// differentColumns words the columns that came and went, or else a new order.
func (c *comparison) differentColumns(before, after []lineage.Column, key func(string) string, noun string) []difference {
	var found []difference
	gone, keptBefore := split(before, after, key)
	come, keptAfter := split(after, before, key)
	note := func(verb string, columns []lineage.Column) {
		for _, column := range columns {
			found = append(found, difference{
				Finding: lineage.Finding{Column: column.Name, Message: fmt.Sprintf("%s the %s %q", verb, noun, column.Name)},
				cause:   c.causes.behind(column.Origins), swept: true,
			})
		}
	}
	note("gains", come)
	note("loses", gone)
	for i, column := range keptAfter {
		if was := keptBefore[i]; key(was.Name) != key(column.Name) {
			moved := slices.Concat(column.Origins, was.Origins)
			return append(found, difference{
				Finding: lineage.Finding{Message: fmt.Sprintf("has its %ss in another order: %q stands where %q stood", noun, column.Name, was.Name)},
				cause:   cmp.Or(c.causes.own(moved, schema.Reorder), c.causes.shifting(moved), c.causes.behind(moved)),
			})
		}
	}
	return found
}

// split parts columns into those that others lacks and those that it has too.
func split(columns, others []lineage.Column, key func(string) string) (only, shared []lineage.Column) {
	left := make(map[string]int, len(others))
	for _, other := range others {
		left[key(other.Name)]++
	}
	for _, column := range columns {
		if left[key(column.Name)]--; left[key(column.Name)] < 0 {
			only = append(only, column)
		} else {
			shared = append(shared, column)
		}
	}
	return only, shared
}

// changedResult finds an output, or a frame that escapes, whose columns differ.
func (c *comparison) changedResult(pair stepPair) []difference {
	step := pair.now
	if !delivers(c.after, step) || step.Result == nil || pair.old.Result == nil {
		return nil
	}
	before, after := pair.old.Result.Columns(), step.Result.Columns()
	if step.Role == lineage.Output {
		before, after = c.withoutUnlisted(before, step.Result), c.withoutUnlisted(after, pair.old.Result)
	}
	found := c.differentColumns(before, after, func(name string) string { return name }, "column")
	found = append(found, c.differentContents(before, after)...)
	if step.Role == lineage.Escape {
		return escaped(step, found)
	}
	subject := "the output of " + step.Kind + " "
	if step.Target != "" {
		subject = "what is written to " + step.Target + " "
	} else if statement := statementEndingIn(c.after, step); statement != nil {
		subject = statement.Name + " "
	}
	// The certain come first, since they speak for their cause.
	slices.SortStableFunc(found, func(a, b difference) int { return strings.Compare(a.Question, b.Question) })
	for i := range found {
		d := &found[i]
		d.Rule, d.Status, d.Hint = rule.OutputChanged, lineage.Changed, "to keep it as it was, select its columns by name"
		if d.Question != "" {
			d.Rule, d.Status, d.ImpactOnly, d.Hint = rule.UncheckedType, lineage.Unknown, true, "give the old schema with --baseline"
		}
		if step.Target != "" && d.swept {
			// A reader may still find the column, where the target keeps it or several jobs write there.
			d.alters = []lineage.Port{{Node: step.Target, Column: d.Column}}
		}
	}
	return joinByCause(found, subject)
}

// withoutUnlisted leaves out the columns that an open result passes on from their source without listing them.
// Which of those it lists depends on the branches that were kept apart.
func (c *comparison) withoutUnlisted(columns []lineage.Column, other lineage.Shape) []lineage.Column {
	if !other.Open() {
		return columns
	}
	listed := words.Set{}
	for _, name := range frame.Lacking(other) {
		listed[name] = true
	}
	for _, column := range other.Columns() {
		listed[column.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(columns), func(column lineage.Column) bool {
		if listed[column.Name] || len(column.Origins) != 1 || column.Origins[0].Column != column.Name {
			return false
		}
		source := c.after.Source(column.Origins[0].Node)
		return source != nil && len(source.Writers) == 0 && frame.PassesOn(other, source.ID) && c.causes.own(column.Origins) == nil
	})
}

// delivers reports whether a step hands on all the columns of its result.
func delivers(g *lineage.Graph, step *lineage.Step) bool {
	if step.Role == lineage.Output || step.Role == lineage.Escape {
		return true
	}
	statement := statementEndingIn(g, step)
	return statement != nil && statement.Kind == lineage.View
}

// statementEndingIn returns the query or view whose result a step makes, unless
// something reads it. A view with no reader in the project is there for others.
func statementEndingIn(g *lineage.Graph, step *lineage.Step) *lineage.Pipeline {
	pipelines := g.PipelinesOf(step.ID)
	if len(pipelines) != 1 {
		return nil
	}
	if p := pipelines[0]; (p.Kind == lineage.View || p.Kind == lineage.Query) && p.Steps[len(p.Steps)-1].ID == step.ID {
		return p
	}
	return nil
}

// differentContents words the columns that keep their name, and have another
// maker or type.
func (c *comparison) differentContents(before, after []lineage.Column) []difference {
	var found []difference
	former := map[string][]lineage.Column{}
	for _, column := range before {
		former[column.Name] = append(former[column.Name], column)
	}
	for _, column := range after {
		if len(former[column.Name]) == 0 {
			continue
		}
		was := former[column.Name][0]
		former[column.Name] = former[column.Name][1:]
		was.From, column.From = c.behindRenames(was.From, column.From)
		d := difference{Finding: lineage.Finding{Column: column.Name}}
		switch retype := c.causes.retyping(column.Origins); {
		case !c.sameMaker(was.From, column.From) && was.From.Node != "" && len(was.Origins)+len(column.Origins) > 0 && (len(was.Origins) > 0 || !c.causes.exact):
			d.Message = fmt.Sprintf("gets %q from %s instead of %s", column.Name, maker(c.after, column.From), maker(c.before, was.From))
			d.cause = c.causes.behind(slices.Concat(column.Origins, was.Origins))
		case was.From.Node != column.From.Node && !c.causes.exact && len(column.Origins) == 0 && c.madeOfOtherConstants(was.From, column.From):
			d.Message, d.cause = fmt.Sprintf("has another constant in %q", column.Name), c.causes.behind(nil)
		case !was.Type.Equal(column.Type) && (evidence.IsPartial(was.Type) || was.Type.Known() && was.Type.String() == column.Type.String()):
			d.Message, d.cause = fmt.Sprintf("has other fields in %q", column.Name), c.causes.behind(column.Origins)
		case !was.Type.Known() && retype != nil && !retype.OldType.Known():
			d.Message, d.cause = fmt.Sprintf("has %q as %s now", column.Name, column.Type), retype
			if len(column.Origins) > 1 || !words.Same(column.Name, retype.Column) || !column.Type.Equal(retype.NewType) {
				d.Message = fmt.Sprintf("may have %q in another type", column.Name)
				d.Question = fmt.Sprintf("which type did %s of %s have before?", retype.Column, retype.Source)
			}
		case was.Type.Known() && column.Type.Known() && !was.Type.Equal(column.Type):
			d.Message = fmt.Sprintf("has %q as %s instead of %s", column.Name, column.Type, was.Type)
			d.cause = cmp.Or(c.causes.own(column.Origins, schema.Retype), c.causes.behind(column.Origins))
		default:
			continue
		}
		found = append(found, d)
	}
	return found
}
