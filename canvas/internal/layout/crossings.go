package layout

import (
	"cmp"
	"slices"
)

// crossings counts the pairs of edges that cross between adjacent layers.
func (l *layered) crossings() int { return crossingsAfter(l.layers) }

// drawnCrossings counts a crossing once, however many edges share the two lines.
func (l *layered) drawnCrossings() int {
	return weighCrossings(l.layers, func(*segment) int { return 1 })
}

// crossingsAfter counts those in the gap to the right of each of some layers.
func crossingsAfter(layers [][]*vertex) int {
	return weighCrossings(layers, func(s *segment) int { return s.weight })
}

func weighCrossings(layers [][]*vertex, weight func(*segment) int) int {
	total := 0
	var ends, scratch []weightedEnd
	for _, layer := range layers {
		ends = ends[:0]
		for _, v := range layer {
			if len(v.out) > 1 {
				slices.SortStableFunc(v.out, topDown)
			}
			for _, s := range v.out {
				ends = append(ends, weightedEnd{s.end(false), weight(s)})
			}
		}
		scratch = slices.Grow(scratch[:0], len(ends))
		total += inversions(ends, scratch)
	}
	return total
}

// topDown orders the segments of one gap by where they start, then by where they end.
func topDown(a, b *segment) int {
	return cmp.Or(cmp.Compare(a.end(true), b.end(true)), cmp.Compare(a.end(false), b.end(false)))
}

type weightedEnd struct {
	at     float64
	weight int
}

// inversions merge-sorts the ends and returns the weight of the pairs that were out of order.
func inversions(ends, scratch []weightedEnd) int {
	if len(ends) < 2 {
		return 0
	}
	mid := len(ends) / 2
	count := inversions(ends[:mid], scratch) + inversions(ends[mid:], scratch)
	left, right := append(scratch[:0], ends[:mid]...), ends[mid:]
	overtaken := 0
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && right[0].at < left[0].at {
			overtaken += right[0].weight
			ends[i], right = right[0], right[1:]
		} else {
			count += overtaken * left[0].weight
			ends[i], left = left[0], left[1:]
		}
	}
	return count
}
