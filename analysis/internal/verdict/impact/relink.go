package impact

import (
	"slices"

	"faultline/analysis/lineage"
)

// relink links a shallow copy of a graph, in which findings have been added and steps
// replaced. It copies just what Link writes to: the pipelines, and the steps with findings.
// In a large project a whole Clone would take longer than the jobs that a change concerns.
func relink(g, original *lineage.Graph) *lineage.Graph {
	judged := map[*lineage.Step]bool{}
	for i := range g.Findings {
		judged[original.Step(g.Findings[i].Step)] = true
	}
	copies := map[*lineage.Step]*lineage.Step{}
	g.Steps = slices.Clone(g.Steps)
	for i, step := range original.Steps {
		if g.Steps[i] == step && judged[step] {
			g.Steps[i] = new(*step)
		}
		if g.Steps[i] != step {
			copies[step] = g.Steps[i]
		}
	}
	held := map[*lineage.Pipeline]bool{}
	for step := range copies {
		for _, pipeline := range original.PipelinesOf(step.ID) {
			held[pipeline] = true
		}
	}
	pipelines := make([]lineage.Pipeline, len(original.Pipelines))
	g.Pipelines = make([]*lineage.Pipeline, len(pipelines))
	for i, pipeline := range original.Pipelines {
		if pipelines[i], g.Pipelines[i] = *pipeline, &pipelines[i]; held[pipeline] {
			pipelines[i].Steps = replaced(pipeline.Steps, copies)
		}
	}
	lineage.Link(g)
	return g
}

func replaced(steps []*lineage.Step, copies map[*lineage.Step]*lineage.Step) []*lineage.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if own := copies[step]; own != nil {
			steps[i] = own
		}
	}
	return steps
}

// Adding returns a linked graph with more findings, and leaves the given one as it is.
func Adding(g *lineage.Graph, findings []lineage.Finding) *lineage.Graph {
	if len(findings) == 0 {
		return g
	}
	more := new(*g)
	more.Findings = slices.Concat(g.Findings, findings)
	return relink(more, g)
}

// Judge gives each pipeline of a compared graph the impact of the change, and returns the worst.
// That also counts a finding which no pipeline is left to bear. The pipelines must be the graph's own.
func Judge(g *lineage.Graph) lineage.Impact {
	for _, pipeline := range g.Pipelines {
		pipeline.Impact = lineage.ImpactNone
	}
	worst := lineage.OK
	for _, finding := range g.Findings {
		if !finding.Brought() {
			continue
		}
		worst = lineage.Worst(worst, finding.Status)
		for _, id := range finding.Pipelines {
			if pipeline := g.Pipeline(id); pipeline != nil {
				pipeline.Impact = lineage.Worst(pipeline.Impact.Status(), finding.Status).Impact()
			}
		}
	}
	return worst.Impact()
}
