package spark

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// Outcome is all that one job has found, and all that it has asked of the world
// around it. It never changes, so it serves every evaluation in which the answers
// are the same.
type Outcome struct {
	Journal   *catalog.Journal
	Lookups   []*Lookup
	Published []*Publication
	// Files are those that its steps stand in.
	Files []string
	// SawScripts says that it has looked for a table or a view in the SQL files.
	SawScripts bool
	// Needs are what it has asked of sources without a schema.
	Needs []evidence.Need

	steps       []*lineage.Step
	pipelines   []placed
	findings    []lineage.Finding
	assumptions []lineage.Assumption
	links       []link
	// defined are the tables whose columns it has from a CREATE TABLE.
	defined []string
}

// placed is a pipeline, with the positions of its steps among those of its job.
type placed struct {
	*lineage.Pipeline
	positions []int
}

// link says that a job reads a source which a step writes.
type link struct{ step, source string }

// End turns the job's steps into pipelines. It returns them with the job's reads,
// and lets go of all else.
func (r *Run) End() (*Outcome, catalog.Reads) {
	r.rec.Condition, r.rec.Guard = nil, nil
	r.endJob()
	o := &Outcome{
		Journal: r.Catalog, Lookups: r.shelf.lookups, Published: r.shelf.published, SawScripts: r.tables.sawScripts,
		assumptions: r.rec.Assumptions(), Needs: r.rec.Needs(), links: r.links,
	}
	o.place(r.rec.Steps(), r.pipelines)
	for i, finding := range r.rec.Findings() {
		if !r.probes[i] {
			finding.Message = rule.Word(finding)
			o.findings = append(o.findings, finding)
		}
	}
	for _, p := range o.Published {
		if p.definition != nil {
			o.defined = append(o.defined, p.definition.Table)
		}
	}
	r.rec.Close()
	// The copies in each graph then have their edges and needs already.
	lineage.Link(&lineage.Graph{Steps: o.steps, Pipelines: r.pipelines})
	return o, r.Catalog.Close()
}

// place keeps the steps that belong to some pipeline.
func (o *Outcome) place(steps []*lineage.Step, pipelines []*lineage.Pipeline) {
	position := make(map[*lineage.Step]int, len(steps))
	for _, pipeline := range pipelines {
		for _, step := range pipeline.Steps {
			position[step] = 0
		}
	}
	for _, step := range steps {
		if _, kept := position[step]; kept {
			position[step], o.steps = len(o.steps), append(o.steps, step)
		}
		if len(o.Files) == 0 || o.Files[len(o.Files)-1] != step.At.File {
			o.Files = append(o.Files, step.At.File)
		}
	}
	slices.Sort(o.Files)
	o.Files = slices.Compact(o.Files)
	for _, pipeline := range pipelines {
		positions := make([]int, len(pipeline.Steps))
		for i, step := range pipeline.Steps {
			positions[i] = position[step]
		}
		o.pipelines = append(o.pipelines, placed{pipeline, positions})
	}
}

// Saved returns the models that jobs have saved, given in their order.
func Saved(outcomes []*Outcome) Models {
	models := Models{}
	for _, o := range outcomes {
		for _, p := range o.Published {
			if p.model != nil {
				models[p.ID] = agreed(models[p.ID], p.model)
			} else if len(models) > 0 {
				delete(models, p.ID)
			}
		}
	}
	return models
}

// Evidence works out what some jobs together show of the sources that have no schema.
func Evidence(outcomes []*Outcome) *evidence.Evidence {
	var needs []evidence.Need
	var copies []evidence.Copy
	for _, o := range outcomes {
		needs = append(needs, o.Needs...)
		for _, p := range o.Published {
			copies = append(copies, p.copies...)
		}
	}
	return evidence.Solve(needs, copies)
}

// Size is the number of its steps.
func (o *Outcome) Size() int { return len(o.steps) }
