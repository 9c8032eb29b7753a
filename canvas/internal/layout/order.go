package layout

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// order sorts each layer so that few segments cross. Small graphs get several
// tries from shuffled starts; the first, which follows the input, wins a tie.
func (l *layered) order() {
	const effort, mostTries = 3000, 10
	size := 1
	for _, layer := range l.layers {
		size += len(layer)
	}
	defer l.feedFromOutside()()
	l.orderByDescent()
	best, fewest := l.snapshot(), l.crossings()
	random := rand.New(rand.NewPCG(1, 1))
	for try := 0; try < min(mostTries, 1+effort/size) && fewest > 0; try++ {
		if try > 0 {
			for _, layer := range l.layers {
				random.Shuffle(len(layer), func(i, j int) { layer[i], layer[j] = layer[j], layer[i] })
				renumber(layer)
			}
		}
		if layers, count := l.improve(try%2 == 0); count < fewest {
			best, fewest = layers, count
		}
	}
	l.restore(best)
	l.keepHints()
	l.gatherLabels()
}

// gatherLabels sets labels in the order of the boxes that they lead to, where that
// costs no crossing. Edges that must cross then do so before they are named.
func (l *layered) gatherLabels() {
	leadsOn := func(v *vertex) bool { return len(v.out) > 0 }
	for i, layer := range slices.Backward(l.layers) {
		if i == 0 || !slices.ContainsFunc(layer, func(v *vertex) bool { return v.role == label }) {
			continue
		}
		before, crossed := slices.Clone(layer), crossingsAfter(l.layers[i-1:i+1])
		sorted := slices.DeleteFunc(slices.Clone(layer), func(v *vertex) bool { return !leadsOn(v) })
		slices.SortStableFunc(sorted, func(a, b *vertex) int { return cmp.Compare(barycentre(a.out, false), barycentre(b.out, false)) })
		if refill(layer, sorted, leadsOn); crossingsAfter(l.layers[i-1:i+1]) > crossed {
			copy(layer, before)
			renumber(layer)
		}
	}
}

// feedFromOutside adds a vertex whose ports lead to the Left nodes in turn, and
// returns the function that takes it away again.
func (l *layered) feedFromOutside() (remove func()) {
	pins := slices.DeleteFunc(slices.Clone(l.boxes), func(v *vertex) bool { return l.Nodes[v.node].Side != Left })
	if len(pins) == 0 {
		return func() {}
	}
	outside := l.add(wire, 0, pins[0].layer-1, 0, float64(2*len(pins)))
	for i, pin := range pins {
		join(outside, float64(i), pin, 0).weight = 1
	}
	return func() {
		l.layers[outside.layer] = nil
		for _, pin := range pins {
			pin.in = nil
		}
	}
}

// orderByDescent starts from a depth-first walk, which draws any tree without crossings.
func (l *layered) orderByDescent() {
	seen := map[*vertex]bool{}
	layers := make([][]*vertex, len(l.layers))
	var visit func(*vertex)
	visit = func(v *vertex) {
		if seen[v] {
			return
		}
		seen[v] = true
		layers[v.layer] = append(layers[v.layer], v)
		slices.SortStableFunc(v.out, func(a, b *segment) int { return cmp.Compare(a.fromY, b.fromY) })
		for _, s := range v.out {
			visit(s.to)
		}
	}
	for _, layer := range l.layers {
		for _, v := range layer {
			visit(v)
		}
	}
	l.restore(layers)
}

// improve sweeps to and fro until that stops helping, and returns the best order seen.
func (l *layered) improve(rightwards bool) (best [][]*vertex, fewest int) {
	const mostSweeps, patience = 24, 4
	for sweep, stale := 0, 0; sweep < mostSweeps && stale < patience; sweep++ {
		l.sweep(rightwards, func([]*vertex) {})
		l.transpose(sweep%4 >= 2)
		rightwards = !rightwards
		count := l.crossings()
		if stale++; best == nil || count < fewest-fewest/200 {
			stale = 0
		}
		if best == nil || count < fewest {
			best, fewest = l.snapshot(), count
		}
		if fewest == 0 {
			break
		}
	}
	return best, fewest
}

// sweep sorts each layer by the mean position of its neighbours in the layer
// just sorted, and then lets adjust have its say.
func (l *layered) sweep(rightwards bool, adjust func([]*vertex)) {
	var movable []*vertex
	for i := range l.layers {
		layer := l.layers[i]
		if !rightwards {
			layer = l.layers[len(l.layers)-1-i]
		}
		movable = movable[:0]
		for _, v := range layer {
			if segments := v.side(rightwards); len(segments) > 0 {
				v.key = barycentre(segments, rightwards)
				movable = append(movable, v)
			}
		}
		slices.SortFunc(movable, func(a, b *vertex) int { return cmp.Or(cmp.Compare(a.key, b.key), a.pos-b.pos) })
		refill(layer, movable, func(v *vertex) bool { return len(v.side(rightwards)) > 0 })
		adjust(layer)
	}
}

// refill puts the sorted vertices into the places of those that are chosen.
func refill(layer, sorted []*vertex, chosen func(*vertex) bool) {
	for i, v := range layer {
		if chosen(v) {
			layer[i], sorted = sorted[0], sorted[1:]
		}
	}
	renumber(layer)
}

func (v *vertex) side(in bool) []*segment {
	if in {
		return v.in
	}
	return v.out
}

// end is the position of one end of a segment in its layer. The fraction tells
// the ports of one vertex apart.
func (s *segment) end(from bool) float64 {
	if from {
		return float64(s.from.pos) + s.fromY/(s.from.h+1)
	}
	return float64(s.to.pos) + s.toY/(s.to.h+1)
}

func barycentre(segments []*segment, from bool) float64 {
	sum, weight := 0.0, 0
	for _, s := range segments {
		sum += s.end(from) * float64(s.weight)
		weight += s.weight
	}
	return sum / float64(weight)
}

// transpose swaps neighbours while that removes crossings. Swapping on a tie as
// well gets out of some dead ends.
func (l *layered) transpose(onTie bool) {
	const mostPasses = 4
	for pass, gained := 0, true; gained && pass < mostPasses; pass++ {
		gained = false
		for _, layer := range l.layers {
			for i := 1; i < len(layer); i++ {
				a, b := layer[i-1], layer[i]
				inNow, inSwapped := pairCrossings(a.in, b.in, true)
				outNow, outSwapped := pairCrossings(a.out, b.out, false)
				now, swapped := inNow+outNow, inSwapped+outSwapped
				if swapped < now || onTie && swapped == now && now > 0 {
					layer[i-1], layer[i], a.pos, b.pos = b, a, i, i-1
					gained = gained || swapped < now
				}
			}
		}
	}
}

// pairCrossings counts how the segments of two neighbours cross, as they stand
// and if they swapped.
func pairCrossings(upper, lower []*segment, from bool) (now, swapped int) {
	for _, a := range upper {
		end := a.end(from)
		for _, b := range lower {
			if other := b.end(from); end > other {
				now += a.weight * b.weight
			} else if end < other {
				swapped += a.weight * b.weight
			}
		}
	}
	return now, swapped
}

// keepHints restores the order that the hinted nodes had in an earlier layout.
func (l *layered) keepHints() {
	hinted := func(v *vertex) bool { return v.role == box && l.Nodes[v.node].Hint != nil }
	byHint := func(a, b *vertex) int { return cmp.Compare(l.Nodes[a.node].Hint.Y, l.Nodes[b.node].Hint.Y) }
	moved := false
	restore := func(layer []*vertex) {
		nodes := slices.DeleteFunc(slices.Clone(layer), func(v *vertex) bool { return !hinted(v) })
		moved = moved || !slices.IsSortedFunc(nodes, byHint)
		slices.SortStableFunc(nodes, byHint)
		refill(layer, nodes, hinted)
	}
	for _, layer := range l.layers {
		restore(layer)
	}
	if moved {
		for sweep := range 4 {
			l.sweep(sweep%2 == 1, restore)
		}
	}
}

func (l *layered) snapshot() [][]*vertex {
	layers := make([][]*vertex, len(l.layers))
	for i, layer := range l.layers {
		layers[i] = slices.Clone(layer)
	}
	return layers
}

func (l *layered) restore(layers [][]*vertex) {
	l.layers = layers
	for _, layer := range layers {
		renumber(layer)
	}
}

func renumber(layer []*vertex) {
	for i, v := range layer {
		v.pos = i
	}
}
