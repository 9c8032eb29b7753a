package lineage

import (
	"container/heap"
	"slices"

	"github.com/dominikbraun/graph"
)

// Order sorts steps so that each follows those whose columns it reads, by
// Kahn's algorithm; steps that are free to stay keep their order. Steps that
// read from each other in a circle stay together, and are returned as a cycle.
func Order(steps []*Step) (sorted []*Step, cycles [][]*Step) {
	groups, successors := condense(store(steps))
	waiting := map[int]int{}
	for _, next := range successors {
		for _, leader := range next {
			waiting[leader]++
		}
	}
	ready := &vertexHeap{}
	for leader := range groups {
		if waiting[leader] == 0 {
			heap.Push(ready, leader)
		}
	}
	for ready.Len() > 0 {
		leader := heap.Pop(ready).(int)
		start := len(sorted)
		for _, vertex := range groups[leader] {
			sorted = append(sorted, steps[vertex-1])
		}
		if group := sorted[start:]; len(group) > 1 {
			cycles = append(cycles, slices.Clone(group))
		}
		for _, next := range successors[leader] {
			if waiting[next]--; waiting[next] == 0 {
				heap.Push(ready, next)
			}
		}
	}
	return sorted, cycles
}

// store puts steps in a graph under their positions from 1, because the
// library's search for components loses the vertex 0.
//
// Errors are dropped here and in condense: the store in memory fails only on a
// vertex or an edge that is absent or repeated, and edgesOf repeats none.
func store(steps []*Step) graph.Graph[int, int] {
	stored := graph.New(graph.IntHash, graph.Directed())
	vertexOf := make(map[string]int, len(steps))
	for i, step := range steps {
		vertexOf[step.ID] = i + 1
		_ = stored.AddVertex(i + 1)
	}
	for _, edge := range edgesOf(steps) {
		if from, isStep := vertexOf[edge.From]; isStep {
			_ = stored.AddEdge(from, vertexOf[edge.To])
		}
	}
	return stored
}

// condense merges each strongly connected component into its lowest vertex,
// the leader. It returns the members and the successors of each leader.
func condense(stored graph.Graph[int, int]) (groups, successors map[int][]int) {
	components, _ := graph.StronglyConnectedComponents(stored)
	adjacent, _ := stored.AdjacencyMap()
	groups, successors = map[int][]int{}, map[int][]int{}
	leaderOf := map[int]int{}
	for _, members := range components {
		slices.Sort(members)
		groups[members[0]] = members
		for _, vertex := range members {
			leaderOf[vertex] = members[0]
		}
	}
	for vertex, edges := range adjacent {
		for next := range edges {
			if from, to := leaderOf[vertex], leaderOf[next]; from != to {
				successors[from] = append(successors[from], to)
			}
		}
	}
	return groups, successors
}

// vertexHeap hands out the lowest vertex, whatever order they came in.
type vertexHeap []int

func (h vertexHeap) Len() int           { return len(h) }
func (h vertexHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h vertexHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *vertexHeap) Push(vertex any)   { *h = append(*h, vertex.(int)) }

func (h *vertexHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
