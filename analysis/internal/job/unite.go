package job

import (
	"slices"

	"faultline/analysis/lineage"
)

func respelled(step *lineage.Step, spellings map[lineage.Port]string) *lineage.Step {
	differs := func(ports ...lineage.Port) bool {
		return slices.ContainsFunc(ports, func(port lineage.Port) bool { return spellings[port] != "" })
	}
	if spellings == nil || !slices.ContainsFunc(step.Reads, func(read lineage.Read) bool { return differs(read.From) || differs(read.Origins...) }) &&
		!slices.ContainsFunc(step.Writes, func(write lineage.Write) bool { return differs(write.From...) || differs(write.Origins...) }) {
		return step
	}
	all := func(ports ...lineage.Port) []lineage.Port {
		if !differs(ports...) {
			return ports
		}
		ports = slices.Clone(ports)
		for i, port := range ports {
			if first, differs := spellings[port]; differs {
				ports[i].Column = first
			}
		}
		return ports
	}
	twin := *step
	twin.Reads, twin.Writes = slices.Clone(step.Reads), slices.Clone(step.Writes)
	for i, read := range step.Reads {
		twin.Reads[i].From, twin.Reads[i].Origins = all(read.From)[0], all(read.Origins...)
	}
	for i, write := range step.Writes {
		twin.Writes[i].From, twin.Writes[i].Origins = all(write.From...), all(write.Origins...)
	}
	return &twin
}

// unite adds to a step what another job has recorded on it. It replaces the
// slices that it changes, since they belong to an outcome.
func unite(into, other *lineage.Step) {
	if into.Role == lineage.Transform {
		into.Role = other.Role
	}
	if into.Exposure == nil {
		into.Exposure = other.Exposure
	}
	into.Parents = union(into.Parents, other.Parents, func(id *string) string { return *id })
	type mention struct {
		name, via string
		from      lineage.Port
		use       lineage.Use
		start     int
	}
	into.Reads = union(into.Reads, other.Reads, func(r *lineage.Read) mention { return mention{r.Name, r.Via, r.From, r.Use, r.At.Start} })
	into.Writes = union(into.Writes, other.Writes, func(w *lineage.Write) string { return w.Name })
	owned := false
	for i, write := range other.Writes {
		if into.Writes[i].Name != write.Name {
			i = slices.IndexFunc(into.Writes, func(w lineage.Write) bool { return w.Name == write.Name })
		}
		have, port := into.Writes[i], func(p *lineage.Port) lineage.Port { return *p }
		from, origins := union(have.From, write.From, port), union(have.Origins, write.Origins, port)
		if write.Used && !have.Used || len(from) > len(have.From) || len(origins) > len(have.Origins) {
			if !owned {
				into.Writes, owned = slices.Clone(into.Writes), true
			}
			into.Writes[i].Used, into.Writes[i].From, into.Writes[i].Origins = have.Used || write.Used, from, origins
		}
	}
}

// union returns have, or a copy that is followed by the items that only more holds.
func union[T any, K comparable](have, more []T, key func(*T) K) []T {
	alike := 0
	for alike < min(len(have), len(more)) && key(&have[alike]) == key(&more[alike]) {
		alike++
	}
	if alike == len(more) {
		return have
	}
	seen := make(map[K]bool, len(have))
	for i := range have {
		seen[key(&have[i])] = true
	}
	have = slices.Clip(have)
	for i := alike; i < len(more); i++ {
		if !seen[key(&more[i])] {
			have = append(have, more[i])
		}
	}
	return have
}
