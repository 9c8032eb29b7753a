package layout

import (
	"math"
	"slices"
)

// A long column of leaves that hang from a few nodes is dealt into shelves, like
// text into newspaper columns. Each feeding node's edges run along the top as one
// line, and down beside each shelf as a bus. Shelved nodes are grouped by
// feeder, keep the order in which they are listed, and take no part in ordering and placing the rest.

// shelve moves leaves to later ranks. It returns each node's shelf, from 1, or 0 if
// it has none, and the order of those that have one.
func shelve(g Graph, ranks []int) (shelves, order []int) {
	const shortColumn, leavesPerFeeder = 18, 3
	shelves, feeds := make([]int, len(g.Nodes)), make([]bool, len(g.Nodes))
	if !g.Buses {
		return shelves, nil
	}
	lastFeeder := make([]int, len(g.Nodes))
	for _, e := range g.Edges {
		feeds[e.From], lastFeeder[e.To] = true, max(lastFeeder[e.To], e.From)
	}
	leaves, feeders, seen := make([][]int, len(g.Nodes)+1), map[int]int{}, map[[2]int]bool{}
	for v := range g.Nodes {
		if !feeds[v] {
			leaves[ranks[v]] = append(leaves[ranks[v]], v)
		}
	}
	for _, e := range g.Edges {
		if key := [2]int{e.From, ranks[e.To]}; !feeds[e.To] && !seen[key] {
			seen[key] = true
			feeders[ranks[e.To]]++
		}
	}
	for rank, column := range leaves {
		if len(column) > shortColumn && len(column) >= leavesPerFeeder*feeders[rank] {
			slices.SortStableFunc(column, func(a, b int) int { return lastFeeder[a] - lastFeeder[b] })
			deal(g, column, shelves)
			order = append(order, column...)
		}
	}
	for v, shelf := range shelves {
		ranks[v] += max(0, shelf-1)
	}
	return shelves, order
}

// deal leaves the nodes on the shelves that they had, if most had one, and
// otherwise chooses as many shelves as suit a screen.
func deal(g Graph, leaves, shelves []int) {
	var widths, heights []float64
	shelf, known := 1, 0
	for _, v := range leaves {
		n := g.Nodes[v]
		if n.Hint != nil && n.Hint.Shelf > 0 {
			shelf = n.Hint.Shelf
			known++
		}
		shelves[v], widths, heights = shelf, append(widths, n.W+2*busMargin), append(heights, n.H+g.NodeGap)
	}
	if 2*known > len(leaves) {
		return
	}
	slices.Sort(widths)
	slices.Sort(heights)
	count := int(math.Round(math.Sqrt(screenAspect * float64(len(leaves)) * heights[len(leaves)/2] / widths[len(leaves)/2])))
	for i, v := range leaves {
		shelves[v] = 1 + i*count/len(leaves)
	}
}

// feed returns a segment from a port to the bundle that first leads to. The
// bundle itself runs level with the highest such port if it is for the shelves,
// and otherwise with their mean.
func (l *layered) feed(first *segment, e Edge) *segment {
	toShelves := l.boxes[e.To].shelf > 0
	if toShelves {
		first.fromY = min(first.fromY, e.FromY)
	} else {
		first.fromY += (e.FromY - first.fromY) * edgeWeight / float64(first.weight)
	}
	l.feeds = append(l.feeds, &segment{from: first.from, to: first.to, fromY: e.FromY, toShelves: toShelves})
	return l.feeds[len(l.feeds)-1]
}

// stockShelves puts the shelved boxes into their layers, level with each other, under all else there.
func (l *layered) stockShelves() {
	for _, s := range l.feeds {
		s.from.out = append(s.from.out, s)
	}
	top := 0.0
	for _, v := range l.boxes {
		if v.shelf > 0 && len(l.layers[v.layer]) > 0 {
			last := l.layers[v.layer][len(l.layers[v.layer])-1]
			top = max(top, last.y+last.h/2+l.NodeGap)
		}
	}
	for _, node := range l.shelved {
		v := l.boxes[node]
		layer := l.layers[v.layer]
		v.y, v.pos = top+v.h/2, len(layer)
		if len(layer) > 0 {
			v.y = max(v.y, layer[len(layer)-1].y+l.pitch(layer[len(layer)-1], v))
		}
		l.layers[v.layer] = append(layer, v)
		for _, s := range v.in {
			s.from.out = append(s.from.out, s)
		}
	}
}
