package engine

import (
	"slices"
	"sync"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/parallel"
)

// choice is the jobs of an evaluation, while they are being chosen.
type choice struct {
	states []*jobState
	// mutex guards what the workers that run ahead look at.
	mutex   sync.Mutex
	reached map[*ir.Func]bool
	// current is the uncalled function that was taken last. A method that several
	// classes inherit is uncalled for all of them or for none.
	current *ir.Func
	// touched are the files that some job has run code of, and hasSteps those in which a step stands.
	touched  map[*ir.File]bool
	hasSteps map[string]bool
}

// choose lists the programs, then the code that they have not reached.
func (p *pass) choose() []*jobState {
	states := p.fillPrograms()
	if p.ctx.Err() != nil {
		return nil
	}
	if len(p.entries.Uncalled) == 0 && len(p.Problems) == 0 {
		return states
	}
	c := &choice{
		states:  make([]*jobState, 0, len(states)),
		reached: map[*ir.Func]bool{}, touched: make(map[*ir.File]bool, len(states)), hasSteps: make(map[string]bool, len(states)),
	}
	for _, s := range states {
		c.take(s)
	}
	p.chooseUncalled(c)
	for _, file := range p.parsed {
		if len(file.Problems) > 0 && !c.touched[file] && p.units[file.Path].use != job.Unrelated && !p.isTest(p.units[file.Path]) {
			c.take(p.stateOf(entry.Entry{Name: entry.Stem(file.Path), File: file, Budget: entry.MostUncalledSteps}))
		}
	}
	return c.states
}

// fillPrograms runs neighbours in turn, so that each sees what those before it have written.
// That is mostly all that it will ever see, which saves its second run. Who are
// neighbours does not depend on the cores. A task that repeats a neighbour is no job.
func (p *pass) fillPrograms() []*jobState {
	starts := batchStarts(p.entries.Programs)
	batches := make([][]*jobState, len(starts)-1)
	parallel.Each(len(batches), func(batch int) {
		for i := starts[batch]; i < starts[batch+1] && p.ctx.Err() == nil; i++ {
			if e := p.entries.Programs[i]; !slices.ContainsFunc(batches[batch], func(earlier *jobState) bool { return p.repeats(e, earlier) }) {
				batches[batch] = append(batches[batch], p.fill(&p.programs[i], e, batches[batch]))
			}
		}
	})
	return slices.Concat(batches...)
}

// batchStarts cuts the programs into batches, and gives the start of each and the end of the last.
// The tasks of one notebook stay together.
func batchStarts(programs []entry.Entry) []int {
	const leastBatches, mostNeighbours = 32, 16
	size, starts := min(1+len(programs)/leastBatches, mostNeighbours), []int{0}
	for i := 1; i <= len(programs); i++ {
		if i == len(programs) || i-starts[len(starts)-1] >= size && !differInParameters(programs[i-1], programs[i]) {
			starts = append(starts, i)
		}
	}
	return starts
}

// chooseUncalled goes through the uncalled entries in order, since each may reach the
// next. The first time, other cores run ahead on the guess that it will not.
func (p *pass) chooseUncalled(c *choice) {
	uncalled := p.entries.Uncalled
	var ahead sync.WaitGroup
	if p.earlier.jobs == nil && len(uncalled) > 1 {
		ahead.Go(func() {
			// A cancelled evaluation is noticed below.
			_ = inParallel(p.ctx, len(uncalled), func(i int) {
				if c.lacks(uncalled[i]) {
					p.stateOf(uncalled[i])
				}
			})
		})
	}
	for _, e := range uncalled {
		if c.lacks(e) && p.ctx.Err() == nil {
			c.take(p.stateOf(e))
		}
	}
	ahead.Wait()
}

func (c *choice) lacks(e entry.Entry) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e.Func == nil {
		return !c.hasSteps[e.File.Path]
	}
	return e.Func == c.current || !c.reached[e.Func]
}

func (c *choice) take(s *jobState) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.states, c.touched[s.File] = append(c.states, s), true
	if c.current = nil; s.Func != nil && !s.Func.Main && s.Task == nil {
		c.current = s.Func
	}
	for _, fn := range s.reached {
		c.reached[fn], c.touched[fn.File] = true, true
	}
	for _, file := range s.Files {
		c.hasSteps[file] = true
	}
}
