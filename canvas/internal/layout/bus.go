package layout

import (
	"cmp"
	"math"
	"slices"

	"faultline/canvas/internal/geom"
)

const (
	busRadius = 8  // of the corners onto and off a bus
	busPitch  = 9  // between two buses
	busMargin = 26 // between a bus and a layer
)

// crowded reports whether the segments of a gap would smear into a band as curves.
func crowded(segments []*segment) bool {
	const most, mostSteep, steep, widestFan = 120, 12, 520, 11
	fans, steeps := map[port]int{}, 0
	for _, s := range segments {
		from := port{node: s.from.pos, y: s.fromY}
		if fans[from]++; fans[from] > widestFan || s.to.shelf > 0 || s.toShelves {
			return true
		}
		if math.Abs(s.endY()-s.startY()) > steep {
			steeps++
		}
	}
	return len(segments) > most || steeps > mostSteep
}

// bus is the upright line that the segments from one node share.
type bus struct {
	top, bottom float64
	segments    []*segment
}

// layBuses gives the segments of a gap that starts at left their channels, and
// returns the gap's width. Buses that do not meet share a channel.
func layBuses(segments []*segment, left float64) float64 {
	var buses []*bus
	byNode := map[port]*bus{}
	for _, s := range segments {
		key := port{node: s.from.node, apart: s.apart}
		b := byNode[key]
		if b == nil {
			b = &bus{top: s.startY(), bottom: s.startY()}
			byNode[key], buses = b, append(buses, b)
		}
		b.top, b.bottom = min(b.top, s.startY(), s.endY()), max(b.bottom, s.startY(), s.endY())
		b.segments = append(b.segments, s)
	}
	slices.SortStableFunc(buses, func(a, b *bus) int { return cmp.Compare(a.top, b.top) })
	var takenTo []float64
	for _, b := range buses {
		channel := slices.IndexFunc(takenTo, func(y float64) bool { return y+busPitch < b.top })
		if channel < 0 {
			channel, takenTo = len(takenTo), append(takenTo, 0)
		}
		takenTo[channel] = b.bottom
		for _, s := range b.segments {
			s.channel = left + busMargin + float64(channel)*busPitch
		}
	}
	return 2*busMargin + float64(len(takenTo)-1)*busPitch
}

// viaBus leads level from a to the upright line at x, along it, and level to b.
func viaBus(a, b geom.Point, x float64) geom.Path {
	step := math.Copysign(busRadius, b.Y-a.Y)
	on := geom.Corner(geom.Pt(x-busRadius, a.Y), geom.Pt(x, a.Y), geom.Pt(x, a.Y+step))
	off := geom.Corner(geom.Pt(x, b.Y-step), geom.Pt(x, b.Y), geom.Pt(x+busRadius, b.Y))
	return geom.Path{geom.Line(a, on.A), on, geom.Line(on.B, off.A), off, geom.Line(off.B, b)}
}
