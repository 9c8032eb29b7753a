package impact

import (
	"slices"

	"faultline/analysis/lineage"
)

// Adding returns a linked graph with more findings, and leaves the given one as it is.
func Adding(g *lineage.Graph, findings []lineage.Finding) *lineage.Graph {
	if len(findings) == 0 {
		return g
	}
	more := new(*g)
	more.Findings = slices.Concat(g.Findings, findings)
	lineage.Link(more)
	return more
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
