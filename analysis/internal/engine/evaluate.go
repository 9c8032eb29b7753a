package engine

import (
	"cmp"
	"context"
	"sync"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Inputs are what a program is evaluated against.
type Inputs struct {
	Catalog *catalog.Catalog
	// Spark is a version such as "3.5". If it is empty, the build files decide.
	Spark string
	// Values and Outputs are what the user has supplied for blind spots.
	Values, Outputs map[string][]string
	// Before is the evaluation of the baseline, or nil if this is it.
	Before *Evaluation
	// Evidence, if set, is taken for what the jobs show of their sources. Otherwise a
	// baseline works that out, and an evaluation after a change takes its baseline's.
	Evidence *evidence.Evidence
	// Earlier is any evaluation of this project, or nil. Its jobs are not run again
	// where nothing that they depend on differs, which saves time and alters nothing.
	Earlier *Evaluation
}

// Evaluation is a project under one set of schemas.
type Evaluation struct {
	// Graph is linked.
	Graph *lineage.Graph
	// Evidence is what its jobs went by, for the sources that have no schema.
	Evidence *evidence.Evidence

	// ran counts the runs of jobs that it took.
	ran    int
	models spark.Models
	merged spark.Merged
	memory
}

// pass is an evaluation under way.
type pass struct {
	*Program
	ctx         context.Context
	inputs      Inputs
	languages   map[string]eval.Language
	trained     spark.Models
	viewChanges []schema.Change
	earlier     recollection
	// before is the baseline's graph, or nil in a baseline.
	before   *lineage.Graph
	evidence *evidence.Evidence

	// base holds the runs of the SQL files' parts, which all jobs come after. They see the jobs' tables too.
	base    []*slot
	baseHas map[string][]*spark.Publication

	// programs are the slots of the entries of that name, and slots those of all others.
	programs []slot
	mutex    sync.Mutex
	slots    map[entry]*slot
	ran      int
}

// slot holds the latest run of an entry.
type slot struct {
	entry
	once sync.Once
	*job
	// reads are the job's under this evaluation's catalog. stale says that it must
	// run again, since they are answered otherwise or its code has changed.
	reads catalog.Reads
	stale bool
	// position is the job's in the order.
	position int
}

// Evaluate runs the SQL files and every job, on all cores. It parses nothing that
// it has parsed before.
//
// Which jobs there are, and which must come first, is only known once they have
// run. So each runs on a guess, and those for which it was wrong run again,
// until all have seen what the jobs before them have left.
func (p *Program) Evaluate(ctx context.Context, inputs Inputs) (*Evaluation, error) {
	run := p.newPass(ctx, inputs)
	const attempts = 8
	var order []*slot
	for attempt, settled := 1, false; !settled && attempt <= attempts && ctx.Err() == nil; attempt++ {
		var all writers
		order, all = writersFirst(run.choose())
		settled = run.settle(order, all, attempt == attempts)
		if attempt < attempts && !run.settleScripts(order) {
			settled = false
		}
		if attempt < attempts && !run.settleEvidence(order) {
			settled = false
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	scripts, jobs := run.outcomes(run.base), append(run.outcomes(order), run.blindSpots()...)
	var earlier spark.Merged
	if inputs.Earlier != nil {
		earlier = inputs.Earlier.merged
	}
	done := &Evaluation{Evidence: run.evidence, ran: run.ran}
	parallel.All(
		func() { done.merged = spark.Merge(inputs.Catalog, run.evidence, scripts, jobs, earlier) },
		func() { done.models, done.memory = spark.Saved(jobs), run.remember(order) })
	done.Graph = done.merged.Graph
	p.addBistro(ctx, inputs, done.Graph)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return done, nil
}

// outcomes gives those of some slots, whose reads the catalog then counts.
func (p *pass) outcomes(slots []*slot) []*spark.Outcome {
	outcomes := make([]*spark.Outcome, len(slots))
	for i, s := range slots {
		p.inputs.Catalog.Note(s.reads)
		outcomes[i] = s.Outcome
	}
	return outcomes
}

func (p *Program) newPass(ctx context.Context, inputs Inputs) *pass {
	run := &pass{
		Program: p, ctx: ctx, inputs: inputs, languages: languages(),
		programs: make([]slot, len(p.entries.programs)), slots: map[entry]*slot{},
	}
	if run.evidence = inputs.Evidence; inputs.Before != nil {
		run.trained, run.before, run.evidence = inputs.Before.models, inputs.Before.Graph, cmp.Or(run.evidence, inputs.Before.Evidence)
	}
	if run.evidence == nil && inputs.Earlier != nil {
		run.evidence = inputs.Earlier.Evidence // It is a guess, which settleEvidence corrects.
	}
	for _, edit := range inputs.Catalog.Edits() {
		if inputs.Before == nil || inputs.Before.Graph.Source(edit.Source) == nil {
			run.viewChanges = append(run.viewChanges, edit)
		}
	}
	run.earlier = run.recall(inputs.Earlier)
	run.startScripts()
	return run
}

// takeOver fills a slot with an earlier job, if there is one.
func (p *pass) takeOver(s *slot, earlier *job) bool {
	if earlier == nil {
		return false
	}
	var confirmed bool
	s.reads, confirmed = p.inputs.Catalog.Confirm(earlier.Journal)
	s.job, s.stale = earlier, !confirmed || p.earlier.outdated(earlier) || !p.evidence.Bears(earlier.Needs)
	return true
}

// slotOf returns the filled slot of an entry that is no program.
func (p *pass) slotOf(e entry) *slot {
	p.mutex.Lock()
	s := p.slots[e]
	if s == nil {
		s = &slot{}
		p.slots[e] = s
	}
	p.mutex.Unlock()
	return p.fill(s, e, nil)
}

// fill gives a slot some run of an entry, once: an earlier one, or else one in
// which it sees what the SQL files and these jobs have written.
func (p *pass) fill(s *slot, e entry, after []*slot) *slot {
	s.once.Do(func() {
		if s.entry = e; !p.takeOver(s, p.earlier.jobs[e]) {
			s.job, s.reads = p.count(p.runJob(e, func(id string) []*spark.Publication { return p.publishedBy(after, id) }))
		}
	})
	return s
}

func (p *pass) count(j *job, reads catalog.Reads) (*job, catalog.Reads) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ran++
	return j, reads
}
