package lineage

import "sync"

// index finds the parts of a linked graph. What few callers ask for is built
// on first use.
type index struct {
	sources   map[string]*Source
	steps     map[string]*Step
	pipelines map[string]*Pipeline
	// users are the pipelines that hold a step or read a source, by its id.
	users  map[string][]*Pipeline
	inFile map[string][]*Pipeline
	flow   func() *flow
}

func newIndex(g *Graph) index {
	ix := index{
		sources:   make(map[string]*Source, len(g.Sources)),
		steps:     make(map[string]*Step, len(g.Steps)),
		pipelines: make(map[string]*Pipeline, len(g.Pipelines)),
		users:     make(map[string][]*Pipeline, len(g.Steps)),
		inFile:    map[string][]*Pipeline{},
		flow:      sync.OnceValue(func() *flow { return newFlow(g.Steps) }),
	}
	for _, source := range g.Sources {
		ix.sources[source.ID] = source
	}
	for _, step := range g.Steps {
		ix.steps[step.ID] = step
	}
	for _, pipeline := range g.Pipelines {
		ix.pipelines[pipeline.ID] = pipeline
		enlist(ix.inFile, pipeline.At.File, pipeline)
		for _, step := range pipeline.Steps {
			ix.addUses(pipeline, step)
		}
	}
	return ix
}

func (ix index) addUses(pipeline *Pipeline, step *Step) {
	enlist(ix.users, step.ID, pipeline)
	enlist(ix.inFile, step.At.File, pipeline)
	for _, parent := range step.Parents {
		if ix.sources[parent] != nil {
			enlist(ix.users, parent, pipeline)
		}
	}
	for i := range step.Reads {
		if from := step.Reads[i].From.Node; ix.sources[from] != nil {
			enlist(ix.users, from, pipeline)
		}
	}
}

// enlist adds a pipeline once. Pipelines come one after another, so a repeat
// can only be the last.
func enlist(lists map[string][]*Pipeline, key string, pipeline *Pipeline) {
	if list := lists[key]; key != "" && (len(list) == 0 || list[len(list)-1] != pipeline) {
		lists[key] = append(list, pipeline)
	}
}

// Source returns the source with this id in a linked graph, or nil.
func (g *Graph) Source(id string) *Source { return g.index.sources[id] }

// Step returns the step with this id in a linked graph, or nil.
func (g *Graph) Step(id string) *Step { return g.index.steps[id] }

// Pipeline returns the pipeline with this id in a linked graph, or nil.
func (g *Graph) Pipeline(id string) *Pipeline { return g.index.pipelines[id] }

// PipelinesOf returns the pipelines that hold the step, or read the source,
// with this id.
func (g *Graph) PipelinesOf(id string) []*Pipeline { return g.index.users[id] }
