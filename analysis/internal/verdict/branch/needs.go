package branch

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// The code at the base has run, and today's has not. So what today's asks of a source with no schema is not known to be there.

// UnmadeColumns finds the columns that a job made itself, and now takes from a source which nothing shows to have them:
//
//	orders.select("id", "vat") # the withColumn("vat", …) above it is gone
func (s Sides) UnmadeColumns() (findings []lineage.Finding) {
	made, asked := map[[2]string]bool{}, map[[2]string]bool{}
	for _, pipeline := range s.Was.Pipelines {
		for _, step := range pipeline.Steps {
			for i := range step.Reads {
				read := &step.Reads[i]
				key := [2]string{pipeline.Job, words.Fold(read.Name)}
				asked[key] = asked[key] || read.Asked
				made[key] = made[key] || !read.Missing && !read.Carried && isMade(s.Was, lineage.Column{Name: read.Name, From: read.From, Origins: read.Origins})
			}
		}
	}
	for _, pipeline := range s.Now.Pipelines {
		for _, step := range pipeline.Steps {
			for i := range step.Reads {
				read := &step.Reads[i]
				if !read.Asked || read.Optional {
					continue
				}
				sources := []string{read.From.Node}
				if read.Undecided != nil {
					sources = read.Undecided.Sources
				}
				key := [2]string{pipeline.Job, words.Fold(read.Name)}
				if !made[key] || asked[key] || len(sources) == 0 || s.Now.Source(sources[0]) == nil ||
					slices.ContainsFunc(sources, func(source string) bool { return s.Shown.Has(source, read.Name) }) {
					continue
				}
				asked[key] = true
				findings = append(findings, lineage.Finding{
					Rule: rule.MissingColumn, Status: lineage.Unknown, State: lineage.New, Step: step.ID, At: read.At, Column: read.Name, Source: sources[0],
					Message:  fmt.Sprintf("%s reads %q, which the job no longer makes", step.Kind, read.Name),
					Question: fmt.Sprintf("does %s have %s?", sources[0], read.Name), Hint: "restore the column, or take it out of the code",
				})
			}
		}
	}
	return findings
}
