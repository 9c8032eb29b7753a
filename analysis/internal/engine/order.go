package engine

import (
	"slices"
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

// components numbers the jobs so that those in one cycle share a number. It is Tarjan's algorithm, on slices: a table with many
// writers and readers makes so many edges that the graph library would take most of a recheck.
func components(writers [][]int) []int {
	// order counts the jobs from 1 as they are entered. A job has no component while it is on the stack.
	order, component := make([]int, len(writers)), make([]int, len(writers))
	var stack []int
	entered := 0
	var visit func(job int) (low int)
	visit = func(job int) (low int) {
		entered++
		order[job], low, stack = entered, entered, append(stack, job)
		for _, writer := range writers[job] {
			if order[writer] == 0 {
				low = min(low, visit(writer))
			} else if component[writer] == 0 {
				low = min(low, order[writer])
			}
		}
		for low == order[job] && component[job] == 0 {
			component[stack[len(stack)-1]], stack = low, stack[:len(stack)-1]
		}
		return low
	}
	for job := range writers {
		if order[job] == 0 {
			visit(job)
		}
	}
	return component
}
