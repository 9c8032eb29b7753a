package job

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
)

// Outcome is all that one job has found, and all that it has asked of the world
// around it. It never changes, so it serves every evaluation in which the answers
// are the same.
type Outcome struct {
	ReadLog *catalog.ReadLog
	Lookups []*Lookup
	Outputs []*Output
	// Files are those that its steps stand in.
	Files []string
	// SawScripts says that it has looked for a table or a view in the SQL files.
	SawScripts bool
	// Needs are what it has asked of sources without a schema.
	Needs []evidence.Need
	// SuppliedSteps are the keys of Options.Added that it has used.
	SuppliedSteps words.Set
	// Passages are the SQL and the tables that it hands to code which is not followed.
	Passages []sql.Passage

	steps       []*lineage.Step
	pipelines   []placed
	findings    []lineage.Finding
	assumptions []lineage.Assumption
	links       []link
	// defined are the tables whose columns it has from a CREATE TABLE.
	defined []string
	// toldOpen are the sources of which a library has said, in its own words, that they have no schema.
	toldOpen []string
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
func (j *Job) End() (*Outcome, catalog.Reads) {
	j.Recorder.Condition, j.Recorder.Guard = nil, nil
	j.doubtGuesses()
	j.endJob()
	o := &Outcome{
		ReadLog: j.Catalog, Lookups: j.Exchange.lookups, Outputs: j.Exchange.published, SawScripts: j.Tables.sawScripts,
		assumptions: slices.Concat(j.Recorder.Assumptions(), j.added.Assumptions), Needs: append(j.Recorder.Needs(), j.needs...), links: j.links,
		findings: j.addedFindings(), SuppliedSteps: j.suppliedSteps, Passages: j.passages,
	}
	j.pipelines = append(j.pipelines, j.added.Pipelines...)
	o.place(slices.Concat(j.added.Steps, j.Recorder.Steps()), j.pipelines)
	for i, finding := range j.Recorder.Findings() {
		if !j.retracted[i] {
			finding.Message = rule.Word(finding)
			o.findings = append(o.findings, finding)
		}
	}
	for _, finding := range j.added.Findings {
		if finding.Rule == rule.OpenSource {
			o.toldOpen = append(o.toldOpen, finding.Source)
		}
	}
	for _, p := range o.Outputs {
		if p.definition != nil {
			o.defined = append(o.defined, p.definition.Table)
		}
	}
	j.Recorder.Close()
	// The copies in each graph then have their edges and needs already.
	lineage.Link(&lineage.Graph{Steps: o.steps, Pipelines: j.pipelines})
	return o, j.Catalog.Close()
}

// addedFindings are those of the pipelines that were built without frames. A throw stops all of them.
func (j *Job) addedFindings() []lineage.Finding {
	findings := j.added.Findings
	for _, finding := range j.raised {
		for _, pipeline := range j.added.Pipelines {
			finding.Pipelines = append(finding.Pipelines, pipeline.ID)
		}
		if finding.Message = rule.Word(finding); finding.Pipelines != nil {
			findings = append(findings, finding)
		}
	}
	return findings
}

// place keeps the steps that belong to some pipeline.
func (o *Outcome) place(steps []*lineage.Step, pipelines []*lineage.Pipeline) {
	all, kept := frame.PositionsIn(steps), make([]bool, len(steps))
	for _, pipeline := range pipelines {
		positions := all.Of(pipeline.Steps)
		for _, at := range positions {
			kept[at] = true
		}
		o.pipelines = append(o.pipelines, placed{pipeline, positions})
	}
	moved := make([]int, len(steps))
	for i, step := range steps {
		if kept[i] {
			moved[i], o.steps = len(o.steps), append(o.steps, step)
		}
		if len(o.Files) == 0 || o.Files[len(o.Files)-1] != step.At.File {
			o.Files = append(o.Files, step.At.File)
		}
	}
	slices.Sort(o.Files)
	o.Files = slices.Compact(o.Files)
	for _, pipeline := range o.pipelines {
		for i, at := range pipeline.positions {
			pipeline.positions[i] = moved[at]
		}
	}
}

// Saved returns the models that jobs have saved, given in their order.
func Saved(outcomes []*Outcome) Models {
	models := Models{}
	for _, o := range outcomes {
		for _, p := range o.Outputs {
			if p.Model != nil {
				models[p.ID] = agreed(models[p.ID], p.Model)
			} else if len(models) > 0 {
				delete(models, p.ID)
			}
		}
	}
	return models
}

// Evidence works out what some jobs together show of the sources that have no schema.
func Evidence(outcomes []*Outcome) *evidence.Evidence {
	needs := make([][]evidence.Need, len(outcomes))
	var copies []evidence.Copy
	for i, o := range outcomes {
		needs[i] = o.Needs
		for _, p := range o.Outputs {
			copies = append(copies, p.copies...)
		}
	}
	return evidence.Solve(slices.Concat(needs...), copies)
}

// Size is the number of its steps.
func (o *Outcome) Size() int { return len(o.steps) }
