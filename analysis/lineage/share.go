package lineage

import "slices"

// Graphs share the steps and pipelines that a change leaves alone. So that linking one
// graph can never alter another, Link writes only to what is that graph's own, and
// puts a copy in the place of anything else that it must write to.

// owner says which graph has linked a value. self tells the value from a copy, which is no graph's yet.
type owner[T any] struct {
	graph *byte
	self  *T
}

// isShared reports whether a value belongs to another graph than this one.
func (o owner[T]) isShared(value *T, graph *byte) bool { return o.self == value && o.graph != graph }

// unshare makes the graph's own all that Link is about to write to.
func (g *Graph) unshare() {
	if g.owner.self != g {
		g.owner = owner[Graph]{new(byte), g}
		g.Steps, g.Pipelines = slices.Clone(g.Steps), slices.Clone(g.Pipelines)
	}
	judged := make(map[string]bool, len(g.Findings))
	for i := range g.Findings {
		judged[g.Findings[i].Step] = true
	}
	copies := map[string]*Step{}
	for i, step := range g.Steps {
		if step.owner.isShared(step, g.owner.graph) && (step.Status != OK || judged[step.ID] || !step.derived.fits(step)) {
			step = new(*step)
			g.Steps[i] = step
		}
		if step.owner.self != step {
			if step.owner.self != nil {
				copies[step.ID] = step
			}
			step.owner = owner[Step]{g.owner.graph, step}
		}
	}
	for i, pipeline := range g.Pipelines {
		if pipeline.owner.isShared(pipeline, g.owner.graph) {
			pipeline = new(*pipeline)
		}
		pipeline.owner, pipeline.Steps, g.Pipelines[i] = owner[Pipeline]{g.owner.graph, pipeline}, replaced(pipeline.Steps, copies), pipeline
	}
}

// replaced returns steps, or a new list in which copies stand for their originals.
func replaced(steps []*Step, copies map[string]*Step) []*Step {
	cloned := false
	for i := 0; i < len(steps) && len(copies) > 0; i++ {
		if own := copies[steps[i].ID]; own != nil && own != steps[i] {
			if !cloned {
				steps, cloned = slices.Clone(steps), true
			}
			steps[i] = own
		}
	}
	return steps
}
