package impact

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// staleInputs finds the pipelines that run, but read what a broken pipeline
// writes, or what is written from such a source in turn.
func staleInputs(g *lineage.Graph) []lineage.Finding {
	if !slices.ContainsFunc(g.Pipelines, func(p *lineage.Pipeline) bool { return p.Status == lineage.Broken }) {
		return nil
	}
	written := map[string][]*lineage.Source{}
	for _, source := range g.Sources {
		for _, writer := range source.Writers {
			written[writer] = append(written[writer], source)
		}
	}
	if len(written) == 0 {
		return nil
	}
	var findings []lineage.Finding
	stale := map[*lineage.Source]bool{}
	for queue := stoppedWriters(g); len(queue) > 0; queue = queue[1:] {
		for _, source := range written[queue[0].writer] {
			if stale[source] {
				continue
			}
			stale[source] = true
			if finding := staleFinding(g, source, queue[0].culprit); len(finding.Pipelines) > 0 {
				findings = append(findings, finding)
			}
			for _, pipeline := range g.PipelinesOf(source.ID) {
				if readerOf(source, pipeline) >= 0 {
					queue = append(queue, writersOf(pipeline, queue[0].culprit)...)
				}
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

// stoppedWriters lists the writes of broken pipelines, and those that a program
// never reaches because it fails earlier.
func stoppedWriters(g *lineage.Graph) []stoppage {
	var stopped []stoppage
	failed := map[string]*lineage.Pipeline{}
	for _, step := range g.Steps {
		if step.Target == "" && step.Status != lineage.Broken {
			continue
		}
		for _, pipeline := range g.PipelinesOf(step.ID) {
			inProgram := pipeline.Job != "" && (pipeline.Kind == lineage.ML || pipeline.Kind == lineage.DataFrame)
			if inProgram && step.Status == lineage.Broken && failed[pipeline.Job] == nil {
				failed[pipeline.Job] = pipeline
			}
			switch {
			case step.Target == "":
			case pipeline.Status == lineage.Broken:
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

func staleFinding(g *lineage.Graph, source *lineage.Source, culprit *lineage.Pipeline) lineage.Finding {
	finding := lineage.Finding{
		Rule: rule.StaleInput, Status: lineage.Changed, Source: source.ID, At: source.At,
		Message: fmt.Sprintf("%s goes stale, because %s breaks before it is written", source.ID, culprit.Name),
		Hint:    "mend " + culprit.Name + " first",
		Cause:   culprit.Name + " breaks", Upstream: culprit.ID,
	}
	for _, pipeline := range g.PipelinesOf(source.ID) {
		reader := readerOf(source, pipeline)
		if pipeline.Status == lineage.Broken || reader < 0 {
			continue
		}
		finding.Pipelines = append(finding.Pipelines, pipeline.ID)
		if finding.Step == "" {
			finding.Step, finding.At = pipeline.Steps[reader].ID, pipeline.Steps[reader].At
		}
	}
	return finding
}
