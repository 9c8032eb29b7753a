package engine

import (
	"slices"

	"github.com/dominikbraun/graph"
)

// writersFirst orders jobs so that each comes after those whose output it reads,
// and otherwise as they were. In a cycle the job that was first stays first.
func writersFirst(jobs []*jobState) ([]*jobState, writers) {
	all, writers := writersAmong(jobs), make([][]int, len(jobs))
	for i, s := range jobs {
		for _, lookup := range s.Lookups {
			for _, writer := range all[lookup.ID] {
				if writer != s {
					writers[i] = append(writers[i], writer.position)
				}
			}
		}
		slices.Sort(writers[i])
	}
	sorted := make([]*jobState, 0, len(jobs))
	component := components(writers)
	placed := make([]bool, len(jobs))
	var place func(job int)
	place = func(job int) {
		if placed[job] {
			return
		}
		placed[job] = true
		for _, writer := range writers[job] {
			if component[writer] != component[job] {
				place(writer)
			}
		}
		sorted = append(sorted, jobs[job])
	}
	for job := range jobs {
		place(job)
	}
	for position, s := range sorted {
		s.position = position
	}
	for _, list := range all {
		slices.SortFunc(list, func(a, b *jobState) int { return a.position - b.position })
	}
	return sorted, all
}

// components numbers the jobs so that those in one cycle share a number.
func components(writers [][]int) []int {
	component := make([]int, len(writers))
	for job := range component {
		component[job] = -job - 1
	}
	if acyclic(writers) {
		return component
	}
	// The library loses a vertex whose key is 0, so keys start at 1.
	g := graph.New(graph.IntHash, graph.Directed())
	for job, from := range writers {
		for _, writer := range from {
			// Adding what is there already is the only error, and does no harm.
			_, _ = g.AddVertex(job+1), g.AddVertex(writer+1)
			_ = g.AddEdge(writer+1, job+1)
		}
	}
	cycles, _ := graph.StronglyConnectedComponents(g)
	for number, jobs := range cycles {
		for _, job := range jobs {
			component[job-1] = number
		}
	}
	return component
}

// acyclic spares most projects the search for components, which would take a
// good part of a recheck.
func acyclic(writers [][]int) bool {
	entered, left := make([]bool, len(writers)), make([]bool, len(writers))
	var loops func(job int) bool
	loops = func(job int) bool {
		if entered[job] {
			return !left[job]
		}
		entered[job] = true
		left[job] = !slices.ContainsFunc(writers[job], loops)
		return !left[job]
	}
	for job := range writers {
		if loops(job) {
			return false
		}
	}
	return true
}
