package engine

import (
	"slices"

	"github.com/dominikbraun/graph"

	"faultline/analysis/internal/spark"
)

// writersFirst orders jobs so that each comes after those whose output it reads,
// and otherwise as they were. In a cycle the job that was first stays first.
func writersFirst(jobs []entry, dependencies []spark.Dependency) (sorted []entry, changed bool) {
	writers := make([][]int, len(jobs))
	for _, d := range dependencies {
		writers[d.Reader] = append(writers[d.Reader], d.Writer)
	}
	component := components(writers)
	placed := make([]bool, len(jobs))
	var place func(job int)
	place = func(job int) {
		if placed[job] {
			return
		}
		placed[job] = true
		for _, writer := range slices.Sorted(slices.Values(writers[job])) {
			if component[writer] != component[job] {
				place(writer)
			}
		}
		sorted = append(sorted, jobs[job])
	}
	for job := range jobs {
		place(job)
	}
	return sorted, !slices.Equal(sorted, jobs)
}

// components numbers the jobs so that those in one cycle share a number.
func components(writers [][]int) []int {
	// The library loses a vertex whose key is 0, so keys start at 1.
	g := graph.New(graph.IntHash, graph.Directed())
	component := make([]int, len(writers))
	for job, from := range writers {
		component[job] = -job - 1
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
