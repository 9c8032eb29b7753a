package branch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// What a branch does to the columns that no code names cannot be listed as changes. It still shows in how a dataset is written.

// Doubts finds the datasets whose unknown columns a step now remakes, with their readers, and those that start or cease to get all of a source's columns.
func (s Sides) Doubts() (findings []lineage.Finding) {
	was := Datasets(s.Was)
	pairs := counterparts(was, Datasets(s.Now))
	for _, old := range sorted(was) {
		d := pairs[old]
		if d == nil || old.hasSchema() && d.hasSchema() && s.IsDefined(d.ID) {
			continue
		}
		for _, w := range pairWriters(old, d) {
			switch before, after := shapeOf(w.old), shapeOf(w.now); {
			case frame.IsRemade(before):
			case frame.IsRemade(after):
				findings = append(findings, s.readersInDoubt(d.ID)...)
			case before.Open() && !after.Open():
				findings = append(findings, s.otherColumns(w.now, d.ID, "no longer gets", before))
			case !before.Open() && after.Open():
				findings = append(findings, s.otherColumns(w.now, d.ID, "now gets", after))
			}
		}
	}
	return findings
}

func (s Sides) otherColumns(writer *lineage.Step, id, gets string, open lineage.Shape) lineage.Finding {
	from := cmp.Or(strings.Join(frame.PassedOn(open), " and "), "its input")
	return lineage.Finding{
		Rule: rule.OutputChanged, Status: lineage.Unknown, ImpactOnly: true, State: lineage.New, Step: writer.ID, At: writer.At,
		Pipelines: s.pipelinesOf([]*lineage.Step{writer}), Message: fmt.Sprintf("%s %s all the columns of %s, which are not known", id, gets, from),
		Question: fmt.Sprintf("does %s have other columns than the code names?", from), Hint: "give its schema with --baseline",
	}
}

func (s Sides) readersInDoubt(id string) (findings []lineage.Finding) {
	for _, step := range s.Now.Steps {
		if slices.Contains(step.Parents, id) {
			findings = append(findings, lineage.Finding{
				Rule: rule.Escaped, Status: lineage.Unknown, ImpactOnly: true, State: lineage.New, Step: step.ID, At: step.At, Source: id,
				Message: id + " is now made by a step whose columns are not known", Question: "does " + id + " keep its columns?", Hint: "check that code by hand",
			})
		}
	}
	return findings
}

// TrippedGuards finds the throws to which the columns now surely lead a program that is not edited, where they are not all known.
func (s Sides) TrippedGuards(edits *Edits) (findings []lineage.Finding) {
	for _, step := range s.Now.Steps {
		old := s.Was.Step(step.ID)
		if old == nil {
			continue
		}
		for stop := range frame.ReactionsOf(step.Result) {
			if stop.Kind == frame.Stops && stop.Sure && frame.ReactionsOf(old.Result)[stop] == 0 && !slices.Contains(edits.Files, stop.At.File) {
				findings = append(findings, lineage.Finding{
					Rule: rule.Raises, Status: lineage.Broken, State: lineage.New, Step: step.ID, At: stop.At, Message: rule.StopsHere,
				})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b lineage.Finding) int { return strings.Compare(a.At.String(), b.At.String()) })
	return findings
}
