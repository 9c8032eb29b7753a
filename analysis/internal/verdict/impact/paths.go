package impact

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// addChangedPaths finds the code that a condition on the columns now skips, or
// newly runs:
//
//	if "cancelled" in df.columns:
//	    df = df.filter(~df.cancelled)
func (c *comparison) addChangedPaths() {
	if len(c.causes.all) == 0 {
		return
	}
	// A new failure ends its job early, and a source without a schema sends it down every branch.
	unsettled := map[string]bool{}
	for _, finding := range c.after.Findings {
		if finding.State == lineage.New && finding.Status == lineage.Broken {
			markJobs(unsettled, c.after, finding.Pipelines)
		}
	}
	for _, finding := range c.before.Findings {
		if now := c.after.Source(finding.Source); finding.Rule == rule.OpenSource && (now == nil || !now.Open) || finding.Status == lineage.Broken {
			markJobs(unsettled, c.before, finding.Pipelines)
		}
	}
	var skipped, added []lineage.Finding
	parallel.All(
		func() { skipped = c.oneSided(c.before, c.after, unsettled, "no longer runs") },
		func() { added = c.oneSided(c.after, c.before, unsettled, "now runs") })
	c.after.Findings = slices.Concat(c.after.Findings, skipped, added)
}

func markJobs(jobs map[string]bool, g *lineage.Graph, pipelines []string) {
	for _, id := range pipelines {
		if pipeline := g.Pipeline(id); pipeline != nil {
			jobs[pipeline.Job] = true
		}
	}
}

// oneSided reports the weighty steps of g at places that other never reaches.
func (c *comparison) oneSided(g, other *lineage.Graph, unsettled map[string]bool, happens string) (findings []lineage.Finding) {
	var own []*lineage.Step
	reached := map[span.Span]bool{}
	for i, step := range g.Steps {
		if i < len(other.Steps) && (other.Steps[i] == step || other.Steps[i].At == step.At && step.Target == "") || !affectsRows(step) {
			continue
		}
		if twin := other.Step(step.ID); twin == nil || twin.At != step.At {
			own, reached[step.At] = append(own, step), false
		}
	}
	if len(own) == 0 {
		return nil
	}
	for _, step := range other.Steps {
		if _, asked := reached[step.At]; asked {
			reached[step.At] = true
		}
	}
	reported := map[span.Span]bool{}
	for _, step := range own {
		pipelines := g.PipelinesOf(step.ID)
		if reached[step.At] && (reported[step.At] || !c.writesForChangedColumn(step)) || len(pipelines) == 0 || unsettled[pipelines[0].Job] {
			continue
		}
		reached[step.At], reported[step.At] = true, true
		finding := lineage.Finding{
			Rule: rule.PathChanged, Status: lineage.Changed, State: lineage.New, At: step.At,
			Message: fmt.Sprintf("%s %s, because the code's path depends on the columns", step.Kind, happens),
			Hint:    "check the condition or the loop around it",
		}
		if g == c.after {
			finding.Step = step.ID
		}
		var columns []lineage.Port
		for i := range step.Reads {
			columns = append(columns, origins(&step.Reads[i])...)
		}
		blame(&finding, c.causes.behind(columns))
		doubtIfTentative(&finding)
		for _, pipeline := range pipelines {
			finding.Pipelines = append(finding.Pipelines, pipeline.ID)
		}
		finding.Pipelines = c.surviving(finding.Pipelines)
		findings = append(findings, finding)
	}
	return findings
}

// writesForChangedColumn reports whether a step writes in a loop's turn for a column that comes, goes or has a new name.
func (c *comparison) writesForChangedColumn(step *lineage.Step) bool {
	return step.Target != "" && slices.ContainsFunc(c.causes.all, func(change schema.Change) bool {
		return strings.Contains(step.ID, "["+change.Column+"]/") || strings.Contains(step.ID, "["+change.To+"]/")
	})
}

// affectsRows reports whether a step picks rows, trains or writes. The effect of
// any other shows in the columns downstream.
func affectsRows(step *lineage.Step) bool {
	constants := frame.ConstantsOf(step.Result)
	return step.Target != "" || step.Op == lineage.OpJoin || constants[frame.Setup] != nil || constants[""] != nil ||
		slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return isKey(&r) })
}
