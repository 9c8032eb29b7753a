package layout

import "slices"

const (
	// portMargin is kept free above a box's first port and below its last.
	portMargin = 10
	// barePitch is the distance between ports whose edges have no label.
	barePitch = 9
	// tallest is how tall a box may grow to take its edges in level.
	tallest = 240
)

// spreadSegments returns the segments that may enter a box anywhere, from the top down.
func (v *vertex) spreadSegments() []*segment {
	segments := slices.DeleteFunc(slices.Clone(v.in), func(s *segment) bool { return !s.spread })
	slices.SortStableFunc(segments, topDown)
	return segments
}

// spreadPorts deals the edges that enter a box along its side, in the order in
// which they arrive and, where there is room, as far apart as their labels.
func (l *layered) spreadPorts() {
	for _, v := range l.boxes {
		ports := v.spreadSegments()
		if len(ports) < 2 {
			continue
		}
		extent := 0.0
		for i, s := range ports[1:] {
			if above := ports[i].from; above.role == label && s.from.role == label {
				extent += l.pitch(above, s.from)
			} else {
				extent += barePitch
			}
			s.toY = extent
		}
		if v.h > 0 && extent+2*portMargin <= tallest {
			v.h = max(v.h, extent+2*portMargin)
		} else if v.h > 0 {
			v.h = max(v.h, min(tallest, float64(len(ports)-1)*barePitch+2*portMargin))
		}
		squeeze := min(1, max(0, v.h-2*portMargin)/extent)
		for _, s := range ports {
			s.toY = (s.toY - extent/2) * squeeze
		}
	}
}

// levelPorts slides the ports of each placed box towards their edges, which takes
// the last small kinks out.
func (l *layered) levelPorts() {
	const margin = portMargin - 3
	for _, v := range l.boxes {
		ports := v.spreadSegments()
		if len(ports) < 2 {
			continue
		}
		reach := max(0, v.h/2-margin)
		pitch := min(barePitch, 2*reach/float64(len(ports)-1))
		top := -reach
		for i, s := range ports {
			s.toY = min(max(s.startY()-v.y, top), reach-pitch*float64(len(ports)-1-i))
			top = s.toY + pitch
		}
	}
}
