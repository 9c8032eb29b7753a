package branch

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Findings are those that follow from the causes themselves: an output that has changed, and an input that nothing writes any more.
func (s Sides) Findings(causes []Cause) (findings []lineage.Finding) {
	for _, cause := range causes {
		change := cause.Changes[0]
		if change.OldWriter == nil {
			continue
		}
		own := lineage.Finding{
			Rule: rule.OutputChanged, Status: lineage.Changed, State: lineage.New, At: cause.At, Column: change.Column,
			Message: cause.Message(), Change: &change.Change, Cause: rule.Cause(&change.Change), Hint: "tell those who read it",
		}
		if change.Tentative {
			own.Status, own.ImpactOnly = lineage.Unknown, true
			own.Question = fmt.Sprintf("does the code that cannot be followed give %s its %s?", change.Source, change.Column)
		}
		if change.Writer != nil {
			own.Step, own.Pipelines = change.Writer.ID, s.pipelinesOf(append([]*lineage.Step{change.Writer}, change.Others...))
		}
		findings = append(findings, own)
		if change.Misfits() {
			own.Rule, own.Status, own.Raises, own.Source = rule.ColumnCount, lineage.Broken, "AnalysisException INSERT_COLUMN_ARITY_MISMATCH", change.Source
			own.Message = fmt.Sprintf("%s gives %s to %s, whose other writers give %d", change.Writer.Kind,
				words.Count(len(shapeOf(change.Writer).Columns()), "value"), change.Source, len(shapeOf(change.OldWriter).Columns()))
			own.Hint = "give one value for each column, and list the columns after the table's name"
			findings = append(findings, own)
		}
		for _, change := range cause.Changes {
			if change.LeavesNulls() {
				findings = append(findings, s.nulled(&change.Change)...)
			}
		}
		for _, change := range cause.Changes {
			if source := s.Now.Source(change.Source); change.Now == nil && source != nil {
				findings = append(findings, s.orphaned(source, &change.Change)...)
			}
		}
	}
	return findings
}

func (s Sides) pipelinesOf(steps []*lineage.Step) (ids []string) {
	for _, step := range steps {
		for _, pipeline := range s.Now.PipelinesOf(step.ID) {
			if !slices.Contains(ids, pipeline.ID) {
				ids = append(ids, pipeline.ID)
			}
		}
	}
	return ids
}

// nulled gives a finding for each step that names a column which is no longer filled.
func (s Sides) nulled(change *schema.Change) (findings []lineage.Finding) {
	for _, step := range s.Now.Steps {
		for i := range step.Reads {
			if read := &step.Reads[i]; read.From.Node == change.Source && words.Same(read.Name, change.Column) && !read.Carried && step.Target != change.Source {
				findings = append(findings, lineage.Finding{
					Rule: rule.NullValues, Status: lineage.Changed, State: lineage.New, Step: step.ID, At: read.At, Source: change.Source, Column: read.Name,
					Message: fmt.Sprintf("%s reads %q, which is null in the new rows of %s", step.Kind, read.Name, change.Source),
					Change:  change, Cause: rule.Cause(change), Hint: "restore the column, or take it out of the code",
				})
				break
			}
		}
	}
	return findings
}

// orphaned gives a finding for each read of a source that has lost its writer.
func (s Sides) orphaned(source *lineage.Source, change *schema.Change) (findings []lineage.Finding) {
	for _, step := range s.Now.Steps {
		if slices.Contains(step.Parents, source.ID) {
			findings = append(findings, lineage.Finding{
				Rule: rule.StaleInput, Status: lineage.Changed, State: lineage.New, Step: step.ID, At: step.At, Source: source.ID,
				Message: source.ID + " goes stale, because nothing in the project writes it any more", Change: change, Cause: source.ID + " is no longer written",
				Hint: "restore the job that wrote it, or read another source",
			})
		}
	}
	return findings
}

// Blame ties a new failure to the loss of its column from a view, or from a source, that its pipeline reads.
// It is then certain, even where those columns were a guess: the code ran with the column, and it is gone.
// So is a wrong number of columns, at a step that had the right one, and the throw of a guard that is not edited.
func (s Sides) Blame(finding *lineage.Finding, changes []Change, edits *Edits) {
	step := s.Now.Step(finding.Step)
	if finding.State != lineage.New || finding.Change != nil || step == nil {
		return
	}
	isDoubted := finding.Raises != "" && finding.Reason != "" && finding.Condition == ""
	if old := s.Was.Step(step.ID); finding.Rule == rule.ColumnCount && isDoubted && old != nil && old.Kind == step.Kind && old.Target == step.Target {
		finding.Status, finding.Reason, finding.Hint = lineage.Broken, "", "give one value for each column"
		finding.Message = step.Kind + " pairs columns by position, and the two sides no longer have as many"
	}
	isGuard := finding.Rule == rule.Raises && finding.Reason != "" && finding.Condition == "" && !slices.Contains(edits.Files, finding.At.File)
	if finding.Rule != rule.MissingColumn && !isGuard {
		return
	}
	steps, sources := behind(s.Now, step)
	for _, change := range changes {
		reads := slices.Contains(sources, change.Source) || change.Writer != nil && change.Now.IsView &&
			slices.ContainsFunc(steps, func(step *lineage.Step) bool { return step.ID == change.Writer.ID })
		if isGuard && reads && !change.Tentative {
			finding.Status, finding.Reason, finding.Message, finding.Hint = lineage.Broken, "", rule.StopsHere, ""
			finding.Change, finding.Cause = &change.Change, rule.Cause(&change.Change)
			return
		}
		if change.IsLoss() && !change.Tentative && words.Same(change.Column, finding.Column) && reads {
			finding.Change, finding.Cause = &change.Change, rule.Cause(&change.Change)
			if isDoubted {
				finding.Status, finding.Reason = lineage.Broken, ""
				finding.Message, finding.Hint = rule.WordLoss(*finding, &change.Change)
			}
			return
		}
	}
}
