package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// The checks in this file find where a change reaches something that cannot be followed or decided.

// undecidedReads finds the names that are now only asked for, where a source was known to have them or may have had them:
//
//	orders.join(customers, "id").select("country") // orders gets a header with no country
func (c *comparison) undecidedReads(pair stepPair) (found []difference) {
	if !slices.ContainsFunc(pair.now.Reads, func(r lineage.Read) bool { return r.Asked }) {
		return nil
	}
	for i, was := range formerReads(pair) {
		read := &pair.now.Reads[i]
		if was == nil || was.Missing || read.Missing || !read.Asked || read.Optional && !remakes(pair.now, read.Name) ||
			read.Carried && read.Use != lineage.UseFeature {
			continue
		}
		left := c.candidates(read)
		lost := slices.DeleteFunc(c.candidates(was), func(id string) bool { return slices.Contains(left, id) })
		if source := c.before.Source(read.From.Node); was.From == read.From && source != nil && !source.Open && len(source.Writers) == 0 {
			continue // Its schema is no longer known, which has a finding of its own.
		}
		if read.Undecided == nil && was.From.Node != read.From.Node && slices.Contains(was.Origins, read.From) {
			continue // A step that no longer runs had remade it of this very column.
		}
		if was.Asked && (was.Undecided == nil || len(lost) == 0) {
			continue
		}
		d := difference{Finding: lineage.Finding{Rule: rule.Undecided, Status: lineage.Unknown, Column: read.Name, At: read.At}, absorbs: true}
		if was.Asked {
			d.cause, d.Source = c.causes.own([]lineage.Port{{Node: lost[0], Column: read.Name}}), lost[0]
			d.Message = fmt.Sprintf("%s reads %q, which %s does not have now", pair.now.Kind, read.Name, list(lost))
		} else {
			d.cause = c.causes.behind(origins(was))
			d.Message = fmt.Sprintf("%s reads %q, which no longer comes from %s", pair.now.Kind, read.Name, maker(c.before, was.From))
		}
		if step := c.blindMaker(read); step != nil {
			d.Question = fmt.Sprintf("does %s at %s make %s?", step.Kind, step.At, read.Name)
		} else {
			d.Question = fmt.Sprintf("does %s have %s?", strings.Join(left, " or "), read.Name)
			d.Hint = "give its schema with --baseline"
		}
		found = append(found, d)
	}
	return found
}

// remakes reports whether a step puts a column that is used in the place of one of this name, as fillna does.
func remakes(step *lineage.Step, name string) bool {
	return slices.ContainsFunc(step.Writes, func(write lineage.Write) bool { return write.Used && write.Name == name })
}

// candidates are the sources that a read's column may come from, as it is.
func (c *comparison) candidates(read *lineage.Read) []string {
	if read.Undecided != nil {
		return slices.Clone(read.Undecided.Sources)
	}
	if c.after.Source(read.From.Node) != nil {
		return []string{read.From.Node}
	}
	return nil
}

// blindMaker is the step with unknown outputs that a column is asked of, or nil.
func (c *comparison) blindMaker(read *lineage.Read) *lineage.Step {
	if read.Undecided != nil {
		return c.after.Step(read.Undecided.Step)
	}
	return c.after.Step(read.From.Node)
}

// blindExposure is exposedColumns for a step whose unread code may also remake what was lost.
// Nothing that follows from it is certain.
func (c *comparison) blindExposure(pair stepPair) []difference {
	if !frame.IsBlind(pair.now.Result) && !frame.IsBlind(pair.old.Result) {
		return nil
	}
	found := c.exposedColumns(pair)
	for i := range found {
		found[i].absorbs = true
	}
	return found
}

// exposedColumns finds a change in the columns that a step shows to code which cannot be followed:
//
//	df.filter(os.environ["RULE"])
func (c *comparison) exposedColumns(pair stepPair) []difference {
	if pair.old.Exposure == nil && pair.now.Exposure == nil || c.causes.exact && pair.now.Exposure == nil {
		return nil
	}
	before, after := exposed(pair.old), exposed(pair.now)
	if pair.old.Exposure == nil || pair.now.Exposure == nil {
		before, after = inputs(c.before, pair.old), inputs(c.after, pair.now) // The change itself makes or ends the doubt.
	}
	// What is not followed may heed letter case, as pandas does.
	found := slices.Concat(c.differentColumns(before, after, func(name string) string { return name }, "column"), c.differentContents(before, after))
	return escaped(pair.now, found)
}

// exposed lists the columns that a step exposes.
func exposed(step *lineage.Step) []lineage.Column {
	if step.Exposure == nil {
		return nil
	}
	return columnsOf(step.Exposure.Frames)
}

// inputs lists the columns of the frames that earlier steps hand to a step.
func inputs(g *lineage.Graph, step *lineage.Step) []lineage.Column {
	var shapes []lineage.Shape
	for _, id := range step.Parents {
		if parent := g.Step(id); parent != nil && parent.Result != nil {
			shapes = append(shapes, parent.Result)
		}
	}
	return columnsOf(shapes)
}

// columnsOf lists the columns of some frames, each once.
func columnsOf(shapes []lineage.Shape) (columns []lineage.Column) {
	seen := map[lineage.Port]bool{}
	for _, shape := range shapes {
		for _, column := range shape.Columns() {
			if key := (lineage.Port{Node: column.From.Node, Column: column.Name}); !seen[key] {
				seen[key], columns = true, append(columns, column)
			}
		}
	}
	return columns
}

// escaped makes doubts of the differences in a frame that a step hands to unread code.
func escaped(step *lineage.Step, found []difference) []difference {
	for i := range found {
		d := &found[i]
		d.Rule, d.Status, d.Hint = rule.Escaped, lineage.Unknown, "what happens to it there cannot be followed: check that code by hand"
		d.Question = fmt.Sprintf("does %s at %s depend on %s?", step.Kind, step.At, cmp.Or(d.Column, "the order of the columns"))
	}
	return joinByCause(found, "the frame that goes into "+step.Kind+" ")
}

// displacedColumns finds, where all of a source's unknown columns are delivered or counted, one that the code
// overwrites. That keeps the position of a column which is there, and appends one which is not:
//
//	df.withColumn("loaded", current_date()).write.insertInto("t") // the source loses loaded
func (c *comparison) displacedColumns(pair stepPair) (found []difference) {
	shapes := []lineage.Shape{}
	if pair.now.Result != nil && pair.now.Result.Open() && delivers(c.after, pair.now) {
		shapes = append(shapes, pair.now.Result)
	}
	for _, pairing := range pair.now.Pairings {
		if pairing.By == lineage.ByPosition {
			shapes = append(shapes, pairing.Left, pairing.Right)
		}
	}
	for _, shape := range shapes {
		if shape == nil || !shape.Open() {
			continue
		}
		for _, column := range shape.Columns() {
			changes := c.causes.byColumn[words.Fold(column.Name)]
			if len(changes) > 0 && overwrites(c.before, column) != overwrites(c.after, column) {
				found = append(found, difference{cause: changes[0], Finding: lineage.Finding{
					Rule: rule.OutputChanged, Status: lineage.Unknown, ImpactOnly: true, Column: column.Name,
					Message:  fmt.Sprintf("%s may get %q in another position, since it is overwritten where the source has it, and appended where not", pair.now.Kind, column.Name),
					Question: fmt.Sprintf("is %s the last column of %s?", column.Name, changes[0].Source), Hint: "select the columns by name first",
				}})
			}
		}
	}
	return found
}

// overwrites reports whether the step that makes a column gets one of that name.
func overwrites(g *lineage.Graph, column lineage.Column) bool {
	step := g.Step(column.From.Node)
	return step != nil && step.Op == lineage.OpSetColumn &&
		slices.ContainsFunc(inputs(g, step), func(c lineage.Column) bool { return words.Same(c.Name, column.Name) })
}

// uncheckedTypes finds a column with a new type that must go together with one of an unknown type.
func (c *comparison) uncheckedTypes(pair stepPair) (found []difference) {
	for _, pairing := range pair.now.Pairings {
		if pairing.By != lineage.ByType {
			continue
		}
		known, other := pairing.Left.Columns()[0], pairing.Right.Columns()[0]
		cause := c.causes.retyping(known.Origins)
		if cause != nil && !slices.ContainsFunc(pair.old.Pairings, func(was lineage.Pairing) bool {
			return was.By == lineage.ByType && was.Left.Columns()[0].From == known.From && was.Left.Columns()[0].Type.Equal(known.Type)
		}) {
			found = append(found, uncheckedType(pair.now, known, cause, portText(other)))
		}
	}
	for _, sides := range alignedPairings(pair) {
		for _, side := range sides.all() {
			for _, column := range side.retyped() {
				found = append(found, uncheckedType(pair.now, column, c.causes.behind(column.Origins), "the column on the other side"))
			}
		}
	}
	return found
}

func uncheckedType(step *lineage.Step, column lineage.Column, cause *schema.Change, other string) difference {
	return difference{cause: cause, Finding: lineage.Finding{
		Rule: rule.UncheckedType, Status: lineage.Unknown, Column: column.Name, Question: "which type does " + other + " have?",
		Message: fmt.Sprintf("%s puts %q, which has another type now, together with a column whose type is not known", step.Kind, column.Name),
		Hint:    "give the schema with --baseline",
	}}
}

// portText names the source's column behind a column, if there is just one.
func portText(column lineage.Column) string {
	if len(column.Origins) == 1 {
		return column.Origins[0].Node + "." + column.Origins[0].Column
	}
	return column.Name
}

// firstSchemas are the sources that had no schema before the change, and have one after it.
func (c *comparison) firstSchemas() (ids []string) {
	for _, was := range c.before.Sources {
		if now := c.after.Source(was.ID); was.Open && now != nil && !now.Open {
			ids = append(ids, was.ID)
		}
	}
	return ids
}

// addMissingBaselines finds the pipelines that depend on all the columns of a source which gets its first schema.
func (c *comparison) addMissingBaselines() {
	for _, id := range c.firstSchemas() {
		reported := map[string]bool{}
		for _, pipeline := range c.before.PipelinesOf(id) {
			at := slices.IndexFunc(pipeline.Steps, func(step *lineage.Step) bool { return TakesAll(c.before, step, id) })
			if at < 0 || reported[pipeline.Steps[at].ID] || c.settled(pipeline) {
				continue
			}
			step := pipeline.Steps[at]
			reported[step.ID] = true
			finding := lineage.Finding{
				Rule: rule.NoBaseline, Status: lineage.Unknown, State: lineage.New, ImpactOnly: true, Source: id, At: step.At,
				Message:  fmt.Sprintf("%s takes all the columns of %s, and those before the change are not known", step.Kind, id),
				Question: "which columns did " + id + " have before?", Hint: "give its old schema with --baseline",
			}
			for _, holder := range c.before.PipelinesOf(step.ID) {
				finding.Pipelines = append(finding.Pipelines, holder.ID)
			}
			if finding.Pipelines = c.surviving(finding.Pipelines); c.after.Step(step.ID) != nil {
				finding.Step = step.ID
			}
			c.after.Findings = append(c.after.Findings, finding)
		}
	}
}

// settled reports whether the change is known to break or change a pipeline, so that a doubt would add nothing.
func (c *comparison) settled(pipeline *lineage.Pipeline) bool {
	return slices.ContainsFunc(c.after.Findings, func(f lineage.Finding) bool {
		return f.State == lineage.New && f.Status != lineage.Unknown && f.Open() && slices.Contains(f.Pipelines, pipeline.ID)
	})
}

// TakesAll reports whether a step depends on those columns of a source that the code does not name.
func TakesAll(g *lineage.Graph, step *lineage.Step, source string) bool {
	passesOn := func(shape lineage.Shape) bool { return frame.PassesOn(shape, source) }
	wholesale := delivers(g, step) || step.Stage && step.Role == lineage.Opaque || len(unnamedKeys(step)) > 0
	return wholesale && passesOn(step.Result) || step.Exposure != nil && slices.ContainsFunc(step.Exposure.Frames, passesOn) ||
		slices.ContainsFunc(step.Pairings, func(p lineage.Pairing) bool { return passesOn(p.Left) || passesOn(p.Right) })
}
