package lineage

import (
	"cmp"
	"slices"
	"sync"

	"faultline/analysis/internal/parallel"
	"faultline/analysis/span"
)

// Link derives the rest of a graph from its sources, steps, pipelines and
// findings: the edges, each pipeline's needs, each finding's pipelines, and the
// verdicts. It sorts the findings by place. Every producer of a graph calls it
// last, and calls it again after changing a Clone.
//
// To change a linked step's Reads, replace the slice. A finding that already lists pipelines keeps them.
// A step or a pipeline that another graph has linked is never written to, but replaced by a copy.
func Link(g *Graph) {
	g.unshare()
	each := parallel.All
	if len(g.Steps) < manySteps {
		each = inTurn
	}
	all := make([]*derived, len(g.Steps))
	half := len(all) / 2
	each(func() { g.index = newIndex(g, g.index.ids) }, func() { prepare(g.Steps[:half], all) }, func() { prepare(g.Steps[half:], all[half:]) })
	each(g.linkFindings, func() { g.Edges = joinEdges(all) }, func() {
		for _, pipeline := range g.Pipelines {
			g.linkNeeds(pipeline)
		}
	})
	g.judge()
}

// manySteps are so many that linking them on several cores pays.
const manySteps = 2000

func inTurn(works ...func()) {
	for _, work := range works {
		work()
	}
}

// prepare takes the verdicts off some steps, and fills all with what is derived from them.
func prepare(steps []*Step, all []*derived) {
	for i, step := range steps {
		// A step that stays as it is may be shared, and is not written to.
		if !step.derived.fits(step) {
			step.derived = derive(step)
		}
		if step.Status != OK {
			step.Status = OK
		}
		all[i] = step.derived
	}
}

func (g *Graph) linkFindings() {
	for i := range g.Findings {
		finding := &g.Findings[i]
		finding.State = cmp.Or(finding.State, Existing)
		if len(finding.Pipelines) == 0 {
			finding.Pipelines = g.affectedBy(finding)
		}
	}
	slices.SortStableFunc(g.Findings, func(a, b Finding) int { return span.Compare(a.At, b.At) })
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
	for _, pipeline := range clone.Pipelines {
		pipeline.Steps = slices.Clone(pipeline.Steps)
	}
	clone.adoptSteps(g)
	clone.index = newIndex(clone, g.index.ids)
	return clone
}

// adoptSteps makes a clone's pipelines hold its own steps, and not the original's.
func (g *Graph) adoptSteps(original *Graph) {
	positions := sync.OnceValue(func() map[*Step]int {
		all := make(map[*Step]int, len(original.Steps))
		for i, step := range original.Steps {
			all[step] = i
		}
		return all
	})
	next := 0 // Most steps follow the one before, which spares the search.
	for _, pipeline := range g.Pipelines {
		for i, step := range pipeline.Steps {
			at, listed := next, next < len(original.Steps) && original.Steps[next] == step
			if !listed {
				at, listed = positions()[step]
			}
			if listed {
				pipeline.Steps[i], next = g.Steps[at], at+1
			}
		}
	}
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

// Needed returns the sources' own columns that a read cannot do without.
func (g *Graph) Needed(read *Read) []Port {
	switch {
	case !read.named(), read.Undecided != nil:
		return nil
	case len(read.Origins) == 0 && g.Source(read.From.Node) != nil:
		return []Port{{Node: read.From.Node, Column: cmp.Or(read.From.Column, read.Name)}}
	}
	return read.Origins
}

// named reports whether the step cannot do without the column.
func (r *Read) named() bool { return !r.Optional && (!r.Carried || r.Use == UseFeature) }

// affectedBy returns the pipelines that hold a finding's step, else those that
// read its source. Failing both it takes those with code in its file, since a
// finding that reached no pipeline would leave the project green. One that a
// change has brought counts towards the impact all the same.
func (g *Graph) affectedBy(finding *Finding) []string {
	pipelines := g.PipelinesOf(finding.Step)
	if len(pipelines) == 0 {
		pipelines = g.PipelinesOf(finding.Source)
	}
	if len(pipelines) == 0 && finding.State != Resolved && (finding.Change == nil || finding.Step+finding.Source != "") {
		pipelines = g.index.inFile()[finding.At.File]
	}
	ids := make([]string, len(pipelines))
	for i, pipeline := range pipelines {
		ids[i] = pipeline.ID
	}
	return ids
}

// judge gives each pipeline, and each step that is ok so far, the worst status of its open findings.
func (g *Graph) judge() {
	for _, pipeline := range g.Pipelines {
		pipeline.Status = OK
	}
	for i := range g.Findings {
		finding := &g.Findings[i]
		if !finding.Open() || finding.ImpactOnly {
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
