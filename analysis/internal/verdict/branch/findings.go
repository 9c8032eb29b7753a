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
			own.Step = change.Writer.ID
		}
		findings = append(findings, own)
		if source := s.Now.Source(change.Source); change.Now == nil && source != nil {
			findings = append(findings, s.orphaned(source, &change.Change)...)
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
func (s Sides) Blame(finding *lineage.Finding, changes []Change) {
	step := s.Now.Step(finding.Step)
	if finding.State != lineage.New || finding.Rule != rule.MissingColumn || finding.Change != nil || step == nil {
		return
	}
	steps, sources := behind(s.Now, step)
	for _, change := range changes {
		reads := slices.Contains(sources, change.Source) || change.Writer != nil && change.Now.IsView &&
			slices.ContainsFunc(steps, func(step *lineage.Step) bool { return step.ID == change.Writer.ID })
		if change.IsLoss() && !change.Tentative && words.Same(change.Column, finding.Column) && reads {
			finding.Change, finding.Cause = &change.Change, rule.Cause(&change.Change)
			if finding.Raises != "" && finding.Reason != "" && finding.Condition == "" {
				finding.Status, finding.Reason = lineage.Broken, ""
				finding.Message, finding.Hint = rule.WordLoss(*finding, &change.Change)
			}
			return
		}
	}
}
