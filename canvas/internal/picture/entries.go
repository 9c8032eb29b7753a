package picture

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
)

// arrange lays everything out. A lane's entries are put in order before it is known
// where their edges will come from, so it tries again with what it has learnt.
func (p *Picture) arrange(previous *Picture) {
	const mostTries = 3
	sizes := map[*item]geom.Rect{}
	for _, it := range p.items {
		sizes[it] = it.rect
	}
	try := func(entries approaches) *arranger {
		for it, size := range sizes {
			it.rect = size
		}
		p.entries = entries
		return p.arrangeOnce(previous)
	}
	if p.Continues(previous) {
		try(previous.entries)
		return
	}
	previous = nil
	last := try(nil)
	best, fewest := p.entries, last.crossings
	for tries := 1; tries < mostTries && !last.entersInOrder(); tries++ {
		if last = try(last.found); last.crossings < fewest {
			best, fewest = p.entries, last.crossings
		}
	}
	if !maps.Equal(best, p.entries) {
		try(best)
	}
}

// entry names an edge into a lane across rechecks.
type entry struct {
	from, to diagram.Ref
	column   string
}

// approaches give the height from which each edge comes to its lane.
type approaches map[entry]float64

func entryOf(e *edge) entry {
	key := entry{from: e.From.Ref, to: e.To.Ref}
	if len(e.strands) == 1 && e.strands[0].row >= 0 {
		key.column = e.From.Rows[e.strands[0].row].Column
	}
	return key
}

func (by approaches) compare(e, f *edge) int { return cmp.Compare(by[entryOf(e)], by[entryOf(f)]) }

// sort puts edges in the order of their approach. One that is new stays behind the one before it.
func (by approaches) sort(edges []*edge) {
	heights, height := map[*edge]float64{}, math.Inf(-1)
	for _, e := range edges {
		if known, ok := by[entryOf(e)]; ok {
			height = known
		}
		heights[e] = height
	}
	slices.SortStableFunc(edges, func(e, f *edge) int { return cmp.Compare(heights[e], heights[f]) })
}

// entersInOrder reports whether each lane took its edges in the order in which they came.
func (a *arranger) entersInOrder() bool {
	for _, in := range a.interiors {
		if !slices.IsSortedFunc(in.entering, a.found.compare) {
			return false
		}
	}
	return true
}
