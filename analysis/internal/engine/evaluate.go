package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Inputs are what a program is evaluated against.
type Inputs struct {
	Catalog *catalog.Catalog
	// Spark is a version such as "3.5". If it is empty, the build files decide.
	Spark string
	Supplied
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
	models job.Models
	merged job.Merged
	cache
}

// pass is an evaluation under way.
type pass struct {
	*Program
	ctx         context.Context
	inputs      Inputs
	languages   map[string]eval.Language
	trained     job.Models
	viewChanges []schema.Change
	earlier     reusable
	// before is the baseline's graph, or nil in a baseline.
	before   *lineage.Graph
	evidence *evidence.Evidence

	// base holds the runs of the SQL files' parts, which all jobs come after. They see the jobs' tables too.
	base    []*jobState
	baseHas map[string][]*job.Output

	// programs are the states of the entries of that name, and states those of all others.
	programs []jobState
	mutex    sync.Mutex
	states   map[entry.Entry]*jobState
	ran      int
}

// jobState holds the latest run of an entry.
type jobState struct {
	entry.Entry
	once sync.Once
	*run
	// reads are the job's under this evaluation's catalog. stale says that it must
	// run again, since they are answered otherwise or its code has changed.
	reads catalog.Reads
	stale bool
	// overturned counts how often the evidence has made it stale.
	overturned int
	// position is the job's in the order.
	position int
}

// Evaluate runs the SQL files and every job, on all cores. It parses nothing that
// it has parsed before.
func (p *Program) Evaluate(ctx context.Context, inputs Inputs) (*Evaluation, error) {
	pass := p.newPass(ctx, inputs)
	const attempts = 8
	var order []*jobState
	for attempt, settled := 1, false; !settled && attempt <= attempts && ctx.Err() == nil; attempt++ {
		var all writers
		order, all = writersFirst(pass.choose())
		if attempt == 1 {
			pass.updateEvidence(order) // The first runs show most of it, which saves many a job its third.
		}
		settled = pass.rerunStale(order, all, attempt == attempts)
		if attempt < attempts && !pass.rerunStaleScripts(order) {
			settled = false
		}
		if attempt < attempts && !pass.updateEvidence(order) {
			settled = false
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	scripts, jobs := pass.outcomes(pass.base), append(pass.outcomes(order), pass.blindSpots()...)
	var earlier job.Merged
	if inputs.Earlier != nil {
		earlier = inputs.Earlier.merged
	}
	done := &Evaluation{Evidence: pass.evidence, ran: pass.ran}
	parallel.All(
		func() { done.merged = job.Merge(inputs.Catalog, pass.evidence, scripts, jobs, earlier) },
		func() { done.models, done.cache = job.Saved(jobs), pass.keep(order) })
	done.Graph = done.merged.Graph
	done.Graph.Assumptions = slices.Concat(p.launched.Assumptions, done.Graph.Assumptions)
	return done, nil
}

// outcomes gives those of some states, whose reads the catalog then counts.
func (p *pass) outcomes(states []*jobState) []*job.Outcome {
	outcomes := make([]*job.Outcome, len(states))
	for i, s := range states {
		p.inputs.Catalog.Note(s.reads)
		outcomes[i] = s.Outcome
	}
	return outcomes
}

func (p *Program) newPass(ctx context.Context, inputs Inputs) *pass {
	fresh := &pass{
		Program: p, ctx: ctx, inputs: inputs, languages: lang.Libraries(),
		programs: make([]jobState, len(p.entries.Programs)), states: map[entry.Entry]*jobState{},
	}
	if fresh.evidence = inputs.Evidence; inputs.Before != nil {
		fresh.trained, fresh.before, fresh.evidence = inputs.Before.models, inputs.Before.Graph, cmp.Or(fresh.evidence, inputs.Before.Evidence)
	}
	if fresh.evidence == nil && inputs.Earlier != nil {
		fresh.evidence = inputs.Earlier.Evidence // It is a guess, which updateEvidence corrects.
	}
	for _, edit := range inputs.Catalog.Edits() {
		if inputs.Before == nil || inputs.Before.Graph.Source(edit.Source) == nil {
			fresh.viewChanges = append(fresh.viewChanges, edit)
		}
	}
	fresh.earlier = fresh.lookUp(inputs.Earlier)
	fresh.startScripts()
	return fresh
}

// reuse fills a state with an earlier job, if there is one.
func (p *pass) reuse(s *jobState, earlier *run) bool {
	if earlier == nil {
		return false
	}
	var confirmed bool
	s.reads, confirmed = p.inputs.Catalog.Confirm(earlier.ReadLog)
	s.run, s.stale = earlier, !confirmed || p.earlier.outdated(earlier) || !p.evidence.Bears(earlier.Needs)
	return true
}

// stateOf returns the filled state of an entry that is no program.
func (p *pass) stateOf(e entry.Entry) *jobState {
	p.mutex.Lock()
	s := p.states[e]
	if s == nil {
		s = &jobState{}
		p.states[e] = s
	}
	p.mutex.Unlock()
	return p.fill(s, e, nil)
}

// fill gives a state some run of an entry, once: an earlier one, or else one in
// which it sees what the SQL files and these jobs have written.
func (p *pass) fill(s *jobState, e entry.Entry, after []*jobState) *jobState {
	s.once.Do(func() {
		if s.Entry = e; !p.reuse(s, p.earlier.jobs[e]) {
			s.run, s.reads = p.count(p.runJob(e, func(id string) []*job.Output { return p.publishedBy(after, id) }))
		}
	})
	return s
}

func (p *pass) count(j *run, reads catalog.Reads) (*run, catalog.Reads) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ran++
	return j, reads
}
