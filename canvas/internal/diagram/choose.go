package diagram

import (
	"cmp"
	"slices"
	"strconv"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// choosePipelines applies the filters.
func (d *Diagram) choosePipelines() []*lineage.Pipeline {
	touches := d.touching(d.Options.Only)
	return slices.DeleteFunc(slices.Clone(d.Result.Graph.Pipelines), func(p *lineage.Pipeline) bool {
		return d.Options.AffectedOnly && (p.Status == lineage.OK || p.Status == lineage.NoSchema) || !touches(p)
	})
}

// touching returns a test for the pipelines that hold, read or write a thing.
func (d *Diagram) touching(ref Ref) func(*lineage.Pipeline) bool {
	graph := d.Result.Graph
	switch ref.Kind {
	case "":
		return func(*lineage.Pipeline) bool { return true }
	case Pipeline:
		return func(p *lineage.Pipeline) bool { return p.ID == ref.ID }
	case Job:
		return func(p *lineage.Pipeline) bool { return p.Job == ref.ID }
	case Folder:
		folders := d.Result.Folders()
		i := slices.IndexFunc(folders, func(f analysis.Folder) bool { return f.Path == ref.ID })
		return func(p *lineage.Pipeline) bool { return i >= 0 && slices.Contains(folders[i].Pipelines, p) }
	}
	nodes := map[string]bool{}
	if ref.Kind != Source || ref.Column == "" {
		nodes[ref.ID] = true
		for id, first := range d.spellings {
			nodes[id] = nodes[id] || first == ref.ID
		}
	}
	for _, hop := range graph.Downstream(lineage.Port{Node: ref.ID, Column: ref.Column}) {
		nodes[hop.To] = true
	}
	for _, step := range graph.Steps {
		if ref.Column == "" && step.Target == ref.ID {
			nodes[step.ID] = true
		}
	}
	users := map[*lineage.Pipeline]bool{}
	for id, touched := range nodes {
		for _, p := range graph.PipelinesOf(id) {
			users[p] = users[p] || touched
		}
	}
	return func(p *lineage.Pipeline) bool { return users[p] }
}

// group is the steps that belong to exactly the same pipelines: one lane. Each
// step is drawn once, and each pipeline has one group for its own.
type group struct {
	steps     []*lineage.Step
	pipelines []*lineage.Pipeline
	// owner is the pipeline that it is titled after, or nil if it is only shared.
	owner *lineage.Pipeline
	node  *Node
}

func (g *group) job() string { return cmp.Or(g.owner, g.pipelines[0]).Job }

func groupSteps(graph *lineage.Graph, pipelines []*lineage.Pipeline) []*group {
	drawn := drawnSteps(graph, pipelines)
	signatures := map[string][]byte{}
	for i := range pipelines {
		for _, step := range drawn[i] {
			signatures[step.ID] = append(strconv.AppendInt(signatures[step.ID], int64(i), 36), ' ')
		}
	}
	var groups []*group
	bySignature, byStep := map[string]*group{}, map[string]*group{}
	for i, p := range pipelines {
		var own *group
		for _, step := range drawn[i] {
			g := byStep[step.ID]
			if g == nil {
				signature := string(signatures[step.ID])
				if g = bySignature[signature]; g == nil {
					g = &group{}
					bySignature[signature], groups = g, append(groups, g)
				}
				byStep[step.ID], g.steps = g, append(g.steps, step)
			}
			if !slices.Contains(g.pipelines[max(0, len(g.pipelines)-1):], p) {
				g.pipelines = append(g.pipelines, p)
			}
			// Its own group is the least shared, and of those the last.
			if g.owner == nil && (own == nil || len(signatures[step.ID]) <= len(signatures[own.steps[0].ID])) {
				own = g
			}
		}
		if own == nil {
			own = &group{pipelines: []*lineage.Pipeline{p}}
			groups = append(groups, own)
		}
		own.owner = p
	}
	return groups
}

// drawnSteps lists, for each pipeline, the steps that tell the reader something.
func drawnSteps(graph *lineage.Graph, pipelines []*lineage.Pipeline) [][]*lineage.Step {
	linked := map[string]bool{}
	for _, edge := range graph.Edges {
		linked[edge.From], linked[edge.To] = true, true
	}
	for _, p := range pipelines {
		if len(p.Steps) > 0 && !slices.ContainsFunc(p.Steps, func(s *lineage.Step) bool { return linked[s.ID] || telling(s) }) {
			linked[p.Steps[len(p.Steps)-1].ID] = true
		}
	}
	drawn := make([][]*lineage.Step, len(pipelines))
	for i, p := range pipelines {
		for _, step := range p.Steps {
			if linked[step.ID] || telling(step) {
				drawn[i] = append(drawn[i], step)
			}
		}
	}
	return drawn
}

// telling reports whether a step is worth drawing even with no column edge.
func telling(step *lineage.Step) bool {
	if step.Role == lineage.Input {
		return faultOf(step) != "" // its source's card says the rest
	}
	return step.Stage || len(step.Writes) > 0 || faultOf(step) != "" || step.Role != lineage.Transform
}

func faultOf(step *lineage.Step) lineage.Status {
	if step.Status == lineage.OK {
		return ""
	}
	return step.Status
}

// MostSpan bounds the layers that the edges of a picture pass in all. The time and the memory of a layout follow that.
const MostSpan = 100_000

func tooLarge(groups []*group) bool {
	span := 0
	for _, g := range groups {
		layers := make(map[string]int, len(g.steps))
		for _, step := range g.steps {
			for _, parent := range step.Parents {
				layers[step.ID] = max(layers[step.ID], layers[parent]+1)
			}
			for _, parent := range step.Parents {
				span += layers[step.ID] - layers[parent]
			}
		}
	}
	return span > MostSpan
}

// chooseDetail resolves Auto: every column while that can still be read, and
// otherwise the coarsest level that leaves more than a box or two.
func chooseDetail(detail Detail, groups []*group) Detail {
	const fewLanes, manyLanes, manySteps, fewJobs = 6, 20, 220, 3
	if detail != Auto {
		return detail
	}
	steps, jobs := 0, map[string]bool{}
	for _, g := range groups {
		steps += len(g.steps)
		jobs[g.job()] = true
	}
	switch {
	case tooLarge(groups) && len(jobs) <= fewJobs:
		return Modules
	case tooLarge(groups):
		return Overview
	case len(groups) <= fewLanes || len(groups) <= manyLanes && steps <= manySteps:
		return Columns
	case len(jobs) <= fewJobs:
		return Modules
	}
	return Overview
}
