package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const (
	labelGap = 3 // between two labels
	wireGap  = 8 // between a passing edge and anything else
)

// gap is the least room between two vertices of a layer.
func (l *layered) gap(a, b *vertex) float64 {
	switch {
	case a.role == label && b.role == label:
		return labelGap
	case a.role == box && b.role == box && a.h > 0 && b.h > 0:
		return l.NodeGap
	}
	return wireGap
}

// pitch is the least distance between the middles of two vertices of a layer.
func (l *layered) pitch(a, b *vertex) float64 { return (a.h+b.h)/2 + l.gap(a, b) }

// block is a chain of vertices that move as one, so that the segments between
// them stay level.
type block struct {
	members []*vertex
	y       float64
	// above and below are the blocks that it must keep its distance from, and
	// pulls those that its segments lead to.
	above, below, pulls []tie
	// waiting, down and up are scratch values.
	waiting  int
	down, up float64
}

// tie relates a block to another: its y against the other's y plus an offset.
type tie struct {
	other  *block
	offset float64
}

// place gives each vertex its y. Blocks are drawn towards their neighbours and
// pushed apart again, and at last snap level with a neighbour where they can.
func (l *layered) place() {
	const rounds, snaps, gravity = 40, 4, 0.1
	blocks := l.tieBlocks(l.align())
	separate(blocks)
	for round := range rounds {
		// A fading pull to the middle keeps loosely tied parts from drifting off.
		keep := 1 - gravity*max(0, 1-1.25*float64(round)/rounds)
		for _, b := range blocks {
			b.y = keep * (b.y + 2*b.meanPull()) / 3
		}
		separate(blocks)
	}
	for range snaps {
		for _, b := range blocks {
			b.snap()
		}
		slices.Reverse(blocks)
	}
	l.closeUp(blocks)
}

// closeUp gives the vertices their places from zero down, without the bands that are empty in all layers.
func (l *layered) closeUp(blocks []*block) {
	for _, b := range blocks {
		b.up, b.down = math.Inf(1), math.Inf(-1)
		for _, v := range b.members {
			b.up, b.down = min(b.up, b.y+v.offset-v.h/2), max(b.down, b.y+v.offset+v.h/2)
		}
	}
	slices.SortStableFunc(blocks, func(a, b *block) int { return cmp.Compare(a.up, b.up) })
	var lift, bottom float64
	for i, b := range blocks {
		if i == 0 {
			lift, bottom = b.up, b.down
		}
		lift += max(0, b.up-bottom-max(l.NodeGap, wireGap))
		bottom = max(bottom, b.down)
		for _, v := range b.members {
			v.y = b.y + v.offset - lift
		}
	}
}

// align chains the vertices into blocks along segments that both their ends
// prefer. No two such segments cross, so the blocks can be stacked.
func (l *layered) align() []*block {
	var blocks []*block
	for _, layer := range l.layers {
		var candidates []*segment
		for _, v := range layer {
			if v.block == nil {
				v.block = &block{}
				blocks = append(blocks, v.block)
			}
			v.block.members = append(v.block.members, v)
			if s := preferred(v.out); s != nil && preferred(s.to.in) == s {
				candidates = append(candidates, s)
			}
		}
		for _, s := range uncrossed(candidates) {
			s.to.block, s.to.offset = s.from.block, s.from.offset+s.fromY-s.toY
		}
	}
	return blocks
}

// preferred picks the segment to keep level on one side of a vertex: the one
// that carries on a long edge, or else the middle one.
func preferred(segments []*segment) *segment {
	for _, s := range segments {
		if s.from.role == wire && s.to.role == wire {
			return s
		}
	}
	if len(segments)%2 == 0 {
		return nil
	}
	slices.SortStableFunc(segments, topDown)
	return segments[len(segments)/2]
}

// uncrossed returns the most segments that do not cross, of some that are
// sorted by their starts: a longest increasing subsequence.
func uncrossed(segments []*segment) []*segment {
	var tails []int
	before := make([]int, len(segments))
	for i, s := range segments {
		n := sort.Search(len(tails), func(k int) bool { return segments[tails[k]].to.pos > s.to.pos })
		if n > 0 {
			before[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	for n := len(tails) - 1; n > 0; n-- {
		tails[n-1] = before[tails[n]]
	}
	kept := make([]*segment, len(tails))
	for n, i := range tails {
		kept[n] = segments[i]
	}
	return kept
}

// tieBlocks records the ties between blocks, and returns them from top to bottom.
func (l *layered) tieBlocks(blocks []*block) []*block {
	for _, layer := range l.layers {
		for i, v := range layer {
			if i > 0 {
				u := layer[i-1]
				distance := u.offset + l.pitch(u, v) - v.offset
				v.block.above = append(v.block.above, tie{u.block, distance})
				u.block.below = append(u.block.below, tie{v.block, -distance})
				v.block.waiting++
			}
			for _, s := range v.out {
				if from, to := v.block, s.to.block; from != to {
					level := v.offset + s.fromY - s.to.offset - s.toY
					to.pulls, from.pulls = append(to.pulls, tie{from, level}), append(from.pulls, tie{to, -level})
				}
			}
		}
	}
	sorted := slices.DeleteFunc(blocks, func(b *block) bool { return b.waiting > 0 })
	for i := 0; i < len(sorted); i++ {
		for _, t := range sorted[i].below {
			if t.other.waiting--; t.other.waiting == 0 {
				sorted = append(sorted, t.other)
			}
		}
	}
	return sorted
}

// separate removes all overlaps. Pushing blocks down would, and so would pushing
// them up; the mean of the two does too, and leans neither way.
func separate(blocks []*block) {
	for _, b := range blocks {
		b.down = b.y
		for _, t := range b.above {
			b.down = max(b.down, t.other.down+t.offset)
		}
	}
	for _, b := range slices.Backward(blocks) {
		b.up = b.y
		for _, t := range b.below {
			b.up = min(b.up, t.other.up+t.offset)
		}
		b.y = (b.down + b.up) / 2
	}
}

func (b *block) meanPull() float64 {
	if len(b.pulls) == 0 {
		return b.y
	}
	sum := 0.0
	for _, t := range b.pulls {
		sum += t.other.y + t.offset
	}
	return sum / float64(len(b.pulls))
}

// snap moves a block level with its nearest neighbour, if that is only a little
// way off: a slight slope looks like a mistake, where a clear bend does not.
func (b *block) snap() {
	const reach = 12
	if len(b.pulls) == 0 {
		return
	}
	distance := func(t tie) float64 { return math.Abs(t.other.y + t.offset - b.y) }
	nearest := slices.MinFunc(b.pulls, func(s, t tie) int { return cmp.Compare(distance(s), distance(t)) })
	if distance(nearest) > reach && len(b.pulls) > 1 {
		return
	}
	b.y = nearest.other.y + nearest.offset
	for _, t := range b.above {
		b.y = max(b.y, t.other.y+t.offset)
	}
	for _, t := range b.below {
		b.y = min(b.y, t.other.y+t.offset)
	}
}
