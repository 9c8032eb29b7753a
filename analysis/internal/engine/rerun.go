package engine

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/job"
)

// writers lists, by id, the jobs that publish it, in their order.
type writers map[string][]*jobState

func writersAmong(states []*jobState) writers {
	all := make(writers, len(states))
	for i, s := range states {
		s.position = i
		for _, published := range s.Outputs {
			all[published.ID] = append(all[published.ID], s)
		}
	}
	return all
}

// add enters what a job publishes now that it has run again.
func (w writers) add(s *jobState) {
	for _, published := range s.Outputs {
		list := w[published.ID]
		if at, listed := slices.BinarySearchFunc(list, s, func(a, b *jobState) int { return a.position - b.position }); !listed {
			w[published.ID] = slices.Insert(list, at, s)
		}
	}
}

// upstreamOf gives a job what the SQL files and the jobs before it have published.
func (p *pass) upstreamOf(reader *jobState, all writers) job.Outputs {
	return func(id string) []*job.Output {
		before := all[id]
		if at := slices.IndexFunc(before, func(writer *jobState) bool { return writer.position >= reader.position }); at >= 0 {
			before = before[:at]
		}
		return p.publishedBy(before, id)
	}
}

// publishedBy lists what the SQL files and some jobs have published under an id.
func (p *pass) publishedBy(jobs []*jobState, id string) []*job.Output {
	found := slices.Clip(p.baseHas[id])
	for _, writer := range jobs {
		if at := slices.IndexFunc(writer.Outputs, func(p *job.Output) bool { return p.ID == id }); at >= 0 {
			found = append(found, writer.Outputs[at])
		}
	}
	return found
}

// rerunStale runs again each job that has not seen what it would see in this order.
// It reports whether that has left the jobs and their order as they were. Taken
// one by one, all jobs are right for this order even if not.
func (p *pass) rerunStale(order []*jobState, all writers, oneByOne bool) (settled bool) {
	settled = true
	for _, wave := range waves(order, all, oneByOne) {
		outdated := slices.DeleteFunc(wave, func(s *jobState) bool { return !s.stale && p.holds(s, all) })
		// The longest start first, so that the cores end together.
		slices.SortStableFunc(outdated, func(a, b *jobState) int { return b.Size() - a.Size() })
		// Each is held twice until its batch is done.
		const batch = 256
		for states := range slices.Chunk(outdated, batch) {
			settled = p.runAgain(states, all) && settled
		}
	}
	return settled
}

// updateEvidence works out, in a baseline, what the jobs together show of the sources that have no
// schema. It marks the jobs that would now find a column in another source, and reports whether there are none.
func (p *pass) updateEvidence(order []*jobState) (settled bool) {
	if p.inputs.Before != nil || p.inputs.Evidence != nil || p.ctx.Err() != nil {
		return true
	}
	states := slices.Concat(p.base, order)
	outcomes := make([]*job.Outcome, len(states))
	for i, s := range states {
		outcomes[i] = s.Outcome
	}
	solved := job.Evidence(outcomes)
	stale := slices.DeleteFunc(states, func(s *jobState) bool { return solved.Bears(s.Needs) })
	if len(stale) > 0 && !slices.ContainsFunc(stale, func(s *jobState) bool { return s.overturned < 2 }) {
		return true // Their choices and the evidence swing to and fro. That which they have run with stands.
	}
	for _, s := range stale {
		s.stale = true
		s.overturned++
	}
	p.evidence = solved
	return len(stale) == 0
}

// runAgain runs some jobs at once, and reports whether each has taken the same course.
func (p *pass) runAgain(states []*jobState, all writers) (same bool) {
	jobs, reads := make([]*run, len(states)), make([]catalog.Reads, len(states))
	if inParallel(p.ctx, len(states), func(i int) { jobs[i], reads[i] = p.count(p.runJob(states[i].Entry, p.upstreamOf(states[i], all))) }) != nil {
		return false
	}
	same = true
	for i, s := range states {
		same = same && sameDependencies(s.run, jobs[i])
		s.run, s.reads, s.stale = jobs[i], reads[i], false
		all.add(s)
	}
	return same
}

func (p *pass) holds(s *jobState, all writers) bool {
	upstream := p.upstreamOf(s, all)
	return !slices.ContainsFunc(s.Lookups, func(l *job.Lookup) bool { return !l.Holds(upstream, p.trained) })
}

// waves groups jobs so that each reads only from those of earlier groups.
func waves(order []*jobState, all writers, oneByOne bool) [][]*jobState {
	if oneByOne {
		return slices.Collect(slices.Chunk(slices.Clone(order), 1))
	}
	var grouped [][]*jobState
	level := make([]int, len(order))
	for i, s := range order {
		for _, lookup := range s.Lookups {
			for _, writer := range all[lookup.ID] {
				if writer.position < i {
					level[i] = max(level[i], level[writer.position]+1)
				}
			}
		}
		if level[i] == len(grouped) {
			grouped = append(grouped, nil)
		}
		grouped[level[i]] = append(grouped[level[i]], s)
	}
	return grouped
}
