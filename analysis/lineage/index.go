package lineage

import (
	"slices"
	"sync"
)

// index finds the parts of a linked graph. A recheck makes several graphs and asks
// little of most, so the larger tables are built on first use.
type index struct {
	sources   map[string]*Source
	pipelines map[string]*Pipeline
	steps     []*Step
	ids       *stepIDs
	// holders are the pipelines of each of the steps, and readers those of each source, by its id.
	holders func() [][]*Pipeline
	readers func() map[string][]*Pipeline
	inFile  func() map[string][]*Pipeline
	flow    func() *flow
}

// stepIDs finds the positions of steps. It serves all graphs that have the same ids.
type stepIDs struct {
	all       []string
	positions func() map[string]int32
}

func newStepIDs(steps []*Step) *stepIDs {
	all := make([]string, len(steps))
	for i, step := range steps {
		all[i] = step.ID
	}
	return &stepIDs{all, sync.OnceValue(func() map[string]int32 {
		positions := make(map[string]int32, len(all))
		for i, id := range all {
			positions[id] = int32(i)
		}
		return positions
	})}
}

// newIndex indexes a graph. ids, which may be nil, are taken over if they still fit.
func newIndex(g *Graph, ids *stepIDs) index {
	steps, pipelines := slices.Clone(g.Steps), slices.Clone(g.Pipelines)
	if ids == nil || !slices.EqualFunc(ids.all, steps, func(id string, step *Step) bool { return id == step.ID }) {
		ids = newStepIDs(steps)
	}
	sources := make(map[string]*Source, len(g.Sources))
	for _, source := range g.Sources {
		sources[source.ID] = source
	}
	ix := index{
		sources: sources, pipelines: make(map[string]*Pipeline, len(pipelines)), steps: steps, ids: ids,
		holders: sync.OnceValue(func() [][]*Pipeline { return holdersOf(pipelines, steps, ids) }),
		readers: sync.OnceValue(func() map[string][]*Pipeline { return readersOf(pipelines, sources) }),
		inFile:  sync.OnceValue(func() map[string][]*Pipeline { return byFile(pipelines) }),
		flow:    sync.OnceValue(func() *flow { return newFlow(steps) }),
	}
	for _, pipeline := range pipelines {
		ix.pipelines[pipeline.ID] = pipeline
	}
	return ix
}

func holdersOf(pipelines []*Pipeline, steps []*Step, ids *stepIDs) [][]*Pipeline {
	holders := make([][]*Pipeline, len(steps))
	var next int32 // Most steps follow the one before, which spares the search.
	for i, pipeline := range pipelines {
		for _, step := range pipeline.Steps {
			at, listed := next, int(next) < len(steps) && steps[next] == step
			if !listed {
				at, listed = ids.positions()[step.ID]
			}
			next = at + 1
			switch {
			case !listed:
			case holders[at] == nil:
				holders[at] = pipelines[i : i+1 : i+1] // Most steps have one, which takes no room.
			default:
				holders[at] = enlisted(holders[at], pipeline)
			}
		}
	}
	return holders
}

func readersOf(pipelines []*Pipeline, sources map[string]*Source) map[string][]*Pipeline {
	readers := make(map[string][]*Pipeline, len(sources))
	for _, pipeline := range pipelines {
		last := ""
		note := func(node string) {
			if node != last && sources[node] != nil {
				readers[node], last = enlisted(readers[node], pipeline), node
			}
		}
		for _, step := range pipeline.Steps {
			for _, parent := range step.Parents {
				note(parent)
			}
			d := derive(step)
			for _, edge := range d.edges {
				note(edge.From)
			}
			for i := 0; d.edgeless && i < len(step.Reads); i++ {
				note(step.Reads[i].From.Node)
			}
		}
	}
	return readers
}

func byFile(pipelines []*Pipeline) map[string][]*Pipeline {
	files := map[string][]*Pipeline{}
	for _, pipeline := range pipelines {
		last := pipeline.At.File
		files[last] = enlisted(files[last], pipeline)
		for _, step := range pipeline.Steps {
			if step.At.File != last {
				files[step.At.File], last = enlisted(files[step.At.File], pipeline), step.At.File
			}
		}
	}
	delete(files, "")
	return files
}

// enlisted adds a pipeline once. Pipelines come one after another, so a repeat
// can only be the last.
func enlisted(list []*Pipeline, pipeline *Pipeline) []*Pipeline {
	if len(list) > 0 && list[len(list)-1] == pipeline {
		return list
	}
	return append(list, pipeline)
}

func (ix *index) position(id string) (at int32, found bool) {
	if ix.ids != nil && id != "" {
		at, found = ix.ids.positions()[id]
	}
	return at, found
}

// Source returns the source with this id in a linked graph, or nil.
func (g *Graph) Source(id string) *Source { return g.index.sources[id] }

// Step returns the step with this id in a linked graph, or nil.
func (g *Graph) Step(id string) *Step {
	at, found := g.index.position(id)
	switch {
	case !found:
		return nil
	case int(at) < len(g.Steps) && g.Steps[at].ID == id:
		return g.Steps[at] // It may have been replaced by a copy since.
	}
	return g.index.steps[at]
}

// Pipeline returns the pipeline with this id in a linked graph, or nil.
func (g *Graph) Pipeline(id string) *Pipeline { return g.index.pipelines[id] }

// PipelinesOf returns the pipelines that hold the step, or read the source,
// with this id.
func (g *Graph) PipelinesOf(id string) []*Pipeline {
	if at, found := g.index.position(id); found {
		return g.index.holders()[at]
	}
	if g.Source(id) == nil {
		return nil
	}
	return g.index.readers()[id]
}
