package analysis

import (
	"slices"

	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/trail"
	"faultline/analysis/lineage"
)

// Shown returns the graph as a person is shown it. After a change its verdicts are those of the impact. With none, a source
// that has no schema is no finding, and a pipeline that is unknown for that alone has the status NoSchema.
func (r *Result) Shown() *lineage.Graph {
	isUsual := func(f lineage.Finding) bool { return f.Rule == rule.OpenSource || f.Redundant }
	if !slices.ContainsFunc(r.Graph.Findings, isUsual) {
		return r.Graph.ByImpact()
	}
	if r.Impact != "" {
		shown := r.Graph.ByImpact().Clone()
		shown.Findings = slices.DeleteFunc(slices.Clone(r.Graph.Findings), func(f lineage.Finding) bool { return isUsual(f) && !f.Brought() })
		return shown
	}
	shown := r.Graph.Clone()
	shown.Findings = slices.DeleteFunc(shown.Findings, isUsual)
	lineage.Link(shown)
	for i, pipeline := range shown.Pipelines {
		if pipeline.Status == lineage.OK && r.Graph.Pipelines[i].Status != lineage.OK {
			pipeline.Status = lineage.NoSchema
		}
	}
	return shown
}

// Spellings gives, for each source that the code spells in several ways, the id under which a person is shown it.
// The first spelling has no entry.
func (r *Result) Spellings() map[string]string { return trail.Spellings(r.Graph) }

// Tally counts a project's jobs by their worst status, or after a change by that of their impact. Where
// it has only one job, or only SQL and models, it counts pipelines. noun says which: "job" or "pipeline".
func (r *Result) Tally() (noun string, counts map[lineage.Status]int) {
	jobs, hasProgram := map[string]lineage.Status{}, false
	counts = map[lineage.Status]int{}
	for _, p := range r.Graph.Pipelines {
		status := p.Status
		if r.Impact != "" {
			status = p.Impact.Status()
		}
		counts[status]++
		jobs[p.Job], hasProgram = lineage.Worst(jobs[p.Job], status), hasProgram || p.Kind == lineage.DataFrame
	}
	if len(jobs) < 2 || !hasProgram {
		return "pipeline", counts
	}
	clear(counts)
	for _, status := range jobs {
		counts[status]++
	}
	return "job", counts
}
