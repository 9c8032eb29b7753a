package lineage

import (
	"cmp"
	"slices"

	"faultline/analysis/span"
)

// Link derives the rest of a graph from its sources, steps, pipelines and
// findings: the edges, each pipeline's needs, each finding's pipelines, and the
// verdicts. It sorts the findings by place. Every producer of a graph calls it
// last, and calls it again after changing a Clone.
//
// A finding that already lists pipelines keeps them.
func Link(g *Graph) {
	g.index = newIndex(g)
	g.Edges = edgesOf(g.Steps)
	for _, pipeline := range g.Pipelines {
		pipeline.Needs = g.needsOf(pipeline)
	}
	for i := range g.Findings {
		finding := &g.Findings[i]
		finding.State = cmp.Or(finding.State, Existing)
		if len(finding.Pipelines) == 0 {
			finding.Pipelines = g.affectedBy(finding)
		}
	}
	slices.SortStableFunc(g.Findings, func(a, b Finding) int { return span.Compare(a.At, b.At) })
	g.judge()
}

// Clone returns a copy of the graph, whose sources, steps,
// pipelines and findings may be changed and linked again. The slices inside
// those are shared: replace them, and do not write into them.
func (g *Graph) Clone() *Graph {
	clone := &Graph{
		Sources:     cloneEach(g.Sources),
		Steps:       cloneEach(g.Steps),
		Pipelines:   cloneEach(g.Pipelines),
		Edges:       g.Edges,
		Findings:    slices.Clone(g.Findings),
		Assumptions: slices.Clone(g.Assumptions),
	}
	twins := make(map[*Step]*Step, len(g.Steps))
	for i, step := range g.Steps {
		twins[step] = clone.Steps[i]
	}
	for _, pipeline := range clone.Pipelines {
		pipeline.Steps = slices.Clone(pipeline.Steps)
		for i, step := range pipeline.Steps {
			pipeline.Steps[i] = cmp.Or(twins[step], step)
		}
	}
	clone.index = newIndex(clone)
	return clone
}

func cloneEach[T any](items []*T) []*T {
	values := make([]T, len(items))
	clones := make([]*T, len(items))
	for i, item := range items {
		values[i] = *item
		clones[i] = &values[i]
	}
	return clones
}

// edgesOf gives one edge for each pair of maker and reader, in the order of
// the reads.
func edgesOf(steps []*Step) []Edge {
	var edges []Edge
	for _, step := range steps {
		edgeFrom, slotOf := map[string]int{}, map[Port]int{}
		for i := range step.Reads {
			read := &step.Reads[i]
			if read.From.Node == "" || read.From.Node == step.ID || read.Optional && read.Missing {
				continue
			}
			if _, seen := edgeFrom[read.From.Node]; !seen {
				edgeFrom[read.From.Node] = len(edges)
				edges = append(edges, Edge{From: read.From.Node, To: step.ID})
			}
			edge := &edges[edgeFrom[read.From.Node]]
			if _, seen := slotOf[read.From]; !seen {
				slotOf[read.From] = len(edge.Columns)
				edge.Columns = append(edge.Columns, EdgeColumn{Name: cmp.Or(read.From.Column, read.Name)})
			}
			edge.Columns[slotOf[read.From]].add(read)
		}
	}
	return edges
}

func (c *EdgeColumn) add(read *Read) {
	c.Missing = c.Missing || read.Missing
	if read.Use != "" && !slices.Contains(c.Uses, read.Use) {
		c.Uses = append(c.Uses, read.Use)
	}
}

// needsOf lists the sources' columns behind a pipeline's reads, as they are
// first mentioned.
func (g *Graph) needsOf(pipeline *Pipeline) []Port {
	var needs []Port
	seen := map[Port]bool{}
	for _, step := range pipeline.Steps {
		for i := range step.Reads {
			for _, origin := range g.Needed(&step.Reads[i]) {
				if !seen[origin] {
					seen[origin] = true
					needs = append(needs, origin)
				}
			}
		}
	}
	return needs
}

// Needed returns the sources' own columns that a read cannot do without.
func (g *Graph) Needed(read *Read) []Port {
	switch {
	case read.Optional, read.Carried && read.Use != UseFeature:
		return nil
	case len(read.Origins) == 0 && g.Source(read.From.Node) != nil:
		return []Port{{Node: read.From.Node, Column: cmp.Or(read.From.Column, read.Name)}}
	}
	return read.Origins
}

// affectedBy returns the pipelines that hold a finding's step, else those that
// read its source. Failing both it takes those with code in its file, since a
// finding that reached no pipeline would leave the project green.
func (g *Graph) affectedBy(finding *Finding) []string {
	pipelines := g.PipelinesOf(finding.Step)
	if len(pipelines) == 0 {
		pipelines = g.PipelinesOf(finding.Source)
	}
	if len(pipelines) == 0 && finding.State != Resolved {
		pipelines = g.index.inFile[finding.At.File]
	}
	ids := make([]string, len(pipelines))
	for i, pipeline := range pipelines {
		ids[i] = pipeline.ID
	}
	return ids
}

// judge gives each step and pipeline the worst status of its open findings.
func (g *Graph) judge() {
	for _, step := range g.Steps {
		step.Status = OK
	}
	for _, pipeline := range g.Pipelines {
		pipeline.Status = OK
	}
	for i := range g.Findings {
		finding := &g.Findings[i]
		if !finding.Open() {
			continue
		}
		if step := g.Step(finding.Step); step != nil {
			step.Status = Worst(step.Status, finding.Status)
		}
		for _, id := range finding.Pipelines {
			if pipeline := g.Pipeline(id); pipeline != nil {
				pipeline.Status = Worst(pipeline.Status, finding.Status)
			}
		}
	}
}
