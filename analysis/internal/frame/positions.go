package frame

import "faultline/analysis/lineage"

// Positions finds steps in a list. Those of a pipeline mostly follow each other there, which spares the search.
type Positions struct {
	steps []*lineage.Step
	index map[*lineage.Step]int
}

// PositionsIn indexes a list.
func PositionsIn(steps []*lineage.Step) Positions {
	index := make(map[*lineage.Step]int, len(steps))
	for i, step := range steps {
		index[step] = i
	}
	return Positions{steps, index}
}

// Of gives the positions of those of some steps that are in the list.
func (p Positions) Of(some []*lineage.Step) []int {
	positions, next := make([]int, 0, len(some)), 0
	for _, step := range some {
		at, listed := next, next < len(p.steps) && p.steps[next] == step
		if !listed {
			at, listed = p.index[step]
		}
		if listed {
			positions, next = append(positions, at), at+1
		}
	}
	return positions
}
