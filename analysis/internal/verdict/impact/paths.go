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
	var skipped, added []*lineage.Step
	parallel.All(func() { skipped = oneSided(c.before, c.after) }, func() { added = oneSided(c.after, c.before) })
	c.after.Findings = slices.Concat(c.after.Findings,
		c.changedPaths(c.before, c.after, skipped, added, unsettled, "no longer runs"), c.changedPaths(c.after, c.before, added, skipped, unsettled, "now runs"))
}

func markJobs(jobs map[string]bool, g *lineage.Graph, pipelines []string) {
	for _, id := range pipelines {
		if pipeline := g.Pipeline(id); pipeline != nil {
			jobs[pipeline.Job] = true
		}
	}
}

// oneSided lists the weighty steps of g that other lacks.
func oneSided(g, other *lineage.Graph) (own []*lineage.Step) {
	for i, step := range g.Steps {
		if i < len(other.Steps) && (other.Steps[i] == step || other.Steps[i].At == step.At && step.Target == "") || !affectsRows(step) {
			continue
		}
		if twin := other.Step(step.ID); twin == nil || twin.At != step.At {
			own = append(own, step)
		}
	}
	return own
}

// changedPaths reports those of g's own steps whose place other never reaches, and the writes of a loop's turn that it has none for.
func (c *comparison) changedPaths(g, other *lineage.Graph, own, theirs []*lineage.Step, unsettled map[string]bool, happens string) (findings []lineage.Finding) {
	reported, replaced := map[span.Span]bool{}, map[span.Span]bool{}
	for _, step := range theirs {
		replaced[step.At] = true
	}
	for _, step := range own {
		pipelines := g.PipelinesOf(step.ID)
		isLoneWrite := step.Target != "" && (!replaced[step.At] || c.isForChangedColumn(step))
		if reported[step.At] || c.runsAt(other, step.At) && !isLoneWrite || len(pipelines) == 0 || unsettled[pipelines[0].Job] {
			continue
		}
		reported[step.At] = true
		finding := lineage.Finding{
			Rule: rule.PathChanged, Status: lineage.Changed, State: lineage.New, At: step.At,
			Message: fmt.Sprintf("%s %s, because the code's path depends on the columns", step.Kind, happens),
			Hint:    "check the condition or the loop around it",
		}
		if g == c.after {
			finding.Step = step.ID
		}
		blame(&finding, c.causes.behind(stepOrigins(step)))
		doubtIfTentative(&finding)
		for _, pipeline := range pipelines {
			finding.Pipelines = append(finding.Pipelines, pipeline.ID)
		}
		finding.Pipelines = c.surviving(finding.Pipelines)
		findings = append(findings, finding)
	}
	return findings
}

// isForChangedColumn reports whether a step runs in a loop's turn for a column that comes, goes or has a new name.
func (c *comparison) isForChangedColumn(step *lineage.Step) bool {
	return slices.ContainsFunc(c.causes.all, func(change schema.Change) bool {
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
