package impact

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// failures are the steps and the pipelines that fail, or that may.
type failures struct {
	step     func(*lineage.Step) bool
	pipeline func(*lineage.Pipeline) bool
}

// staleInputs finds the pipelines that run, but read what a broken pipeline
// writes, or what is written from such a source in turn.
func staleInputs(g *lineage.Graph) []lineage.Finding {
	findings := downstreamOf(g, failures{
		step:     func(s *lineage.Step) bool { return s.Status == lineage.Broken },
		pipeline: func(p *lineage.Pipeline) bool { return p.Status == lineage.Broken },
	})
	for i := range findings {
		f := &findings[i]
		culprit := g.Pipeline(f.Upstream).Name
		f.Status, f.Cause, f.Hint = lineage.Changed, culprit+" breaks", "mend "+culprit+" first"
		f.Message = fmt.Sprintf("%s goes stale, because %s breaks before it is written", f.Source, culprit)
	}
	return findings
}

// WithStaleInputs adds to a linked graph the stale inputs of the new failures that it has none for yet.
func WithStaleInputs(g *lineage.Graph) *lineage.Graph {
	isStale, fails := map[string]bool{}, map[string]bool{}
	for _, finding := range g.Findings {
		isStale[finding.Source] = isStale[finding.Source] || finding.Rule == rule.StaleInput && finding.Brought()
		for _, id := range finding.Pipelines {
			fails[id] = fails[id] || finding.Status == lineage.Broken && finding.Brought()
		}
	}
	more := slices.DeleteFunc(staleInputs(g), func(f lineage.Finding) bool { return isStale[f.Source] || !fails[f.Upstream] })
	for i := range more {
		more[i].State = lineage.New
	}
	return Adding(g, more)
}

// doubtfulInputs is staleInputs for the pipelines that a change may break, in a graph that has been compared.
func doubtfulInputs(g *lineage.Graph) []lineage.Finding {
	steps, doubts, affected := map[string]bool{}, map[string]*lineage.Finding{}, map[string]bool{}
	for i := range g.Findings {
		finding := &g.Findings[i]
		if !finding.Brought() {
			continue
		}
		mayBreak := finding.Status == lineage.Unknown && !finding.ImpactOnly || finding.Rule == rule.TextValues && finding.Question != ""
		steps[finding.Step] = steps[finding.Step] || mayBreak
		for _, id := range finding.Pipelines {
			if affected[id] = true; mayBreak && doubts[id] == nil {
				doubts[id] = finding
			}
		}
	}
	findings := downstreamOf(g, failures{
		// The step that stands for a job's unread code has no place in the order of the others.
		step:     func(s *lineage.Step) bool { return steps[s.ID] && (s.Exposure == nil || !s.Exposure.Job) },
		pipeline: func(p *lineage.Pipeline) bool { return doubts[p.ID] != nil },
	})
	for i := range findings {
		f := &findings[i]
		culprit, doubt := g.Pipeline(f.Upstream).Name, doubts[f.Upstream]
		f.Status, f.State, f.ImpactOnly, f.Cause = lineage.Unknown, lineage.New, true, culprit+" may break"
		f.Message, f.Question = fmt.Sprintf("%s goes stale if %s breaks", f.Source, culprit), doubt.Question
		f.Pipelines = slices.DeleteFunc(f.Pipelines, func(id string) bool { return affected[id] })
	}
	return slices.DeleteFunc(findings, func(f lineage.Finding) bool { return len(f.Pipelines) == 0 })
}

// downstreamOf gives a finding, with no verdict or words yet, for each source that a failure keeps from being written.
func downstreamOf(g *lineage.Graph, fails failures) []lineage.Finding {
	if !slices.ContainsFunc(g.Pipelines, fails.pipeline) {
		return nil
	}
	written := map[string][]*lineage.Source{}
	for _, source := range g.Sources {
		for _, writer := range source.Writers {
			written[writer] = append(written[writer], source)
		}
	}
	// An INSERT does not give a table its columns, and still feeds it.
	for _, step := range g.Steps {
		if source := g.Source(step.Target); source != nil && step.Op == lineage.OpInsert && written[step.ID] == nil {
			written[step.ID] = []*lineage.Source{source}
		}
	}
	if len(written) == 0 {
		return nil
	}
	var findings []lineage.Finding
	stale := map[*lineage.Source]bool{}
	for queue := stoppedWriters(g, fails); len(queue) > 0; queue = queue[1:] {
		for _, source := range written[queue[0].writer] {
			if stale[source] {
				continue
			}
			stale[source] = true
			finding := lineage.Finding{Rule: rule.StaleInput, Source: source.ID, At: source.At, Upstream: queue[0].culprit.ID}
			for _, pipeline := range g.PipelinesOf(source.ID) {
				reader := readerOf(source, pipeline)
				if reader < 0 {
					continue
				}
				if queue = append(queue, writersOf(pipeline, queue[0].culprit)...); fails.pipeline(pipeline) {
					continue
				}
				if finding.Pipelines = append(finding.Pipelines, pipeline.ID); finding.Step == "" {
					finding.Step, finding.At = pipeline.Steps[reader].ID, pipeline.Steps[reader].At
				}
			}
			if len(finding.Pipelines) > 0 {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// stoppage is a step that writes nothing fresh, and the pipeline to blame.
type stoppage struct {
	writer  string
	culprit *lineage.Pipeline
}

// stoppedWriters lists the writes of failing pipelines, and those that a program
// never reaches because it fails earlier.
func stoppedWriters(g *lineage.Graph, fails failures) []stoppage {
	var stopped []stoppage
	failed := map[string]*lineage.Pipeline{}
	for _, step := range g.Steps {
		if step.Target == "" && !fails.step(step) {
			continue
		}
		for _, pipeline := range g.PipelinesOf(step.ID) {
			inProgram := pipeline.Job != "" && (pipeline.Kind == lineage.ML || pipeline.Kind == lineage.DataFrame)
			if inProgram && fails.step(step) && fails.pipeline(pipeline) && failed[pipeline.Job] == nil {
				failed[pipeline.Job] = pipeline
			}
			switch {
			case step.Target == "":
			case fails.pipeline(pipeline):
				stopped = append(stopped, stoppage{step.ID, pipeline})
			case failed[pipeline.Job] != nil:
				stopped = append(stopped, stoppage{step.ID, failed[pipeline.Job]})
			}
		}
	}
	return stopped
}

// readerOf finds the step that takes a source's rows, or -1. An INSERT only looks
// at its table's columns.
func readerOf(source *lineage.Source, pipeline *lineage.Pipeline) int {
	return slices.IndexFunc(pipeline.Steps, func(s *lineage.Step) bool {
		return slices.Contains(s.Parents, source.ID) && (s.Op != lineage.OpInsert || s.Target != source.ID)
	})
}

func writersOf(pipeline, culprit *lineage.Pipeline) []stoppage {
	var stopped []stoppage
	for _, step := range pipeline.Steps {
		if step.Target != "" {
			stopped = append(stopped, stoppage{step.ID, culprit})
		}
	}
	return stopped
}
