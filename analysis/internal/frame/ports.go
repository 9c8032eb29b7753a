package frame

import (
	"slices"

	"faultline/analysis/lineage"
)

// portsOf says where values enter the step, looking through those that the
// step has made itself.
func (op *Op) portsOf(values []*Value) []lineage.Port {
	ports := slices.Grow([]lineage.Port(nil), len(values))
	for _, value := range values {
		switch {
		case value.maker == op.Step && value.From.Node == op.Step.ID:
			ports = append(ports, op.Step.Writes[value.write].From...)
		case value.From.Node != "" && value.From.Node != op.Step.ID:
			ports = append(ports, value.From)
		}
	}
	if len(ports) == 0 {
		return nil
	}
	return tight(distinct(ports))
}

func originsOf(values []*Value) []lineage.Port {
	if len(values) == 1 {
		return values[0].Origins
	}
	size := 0
	for _, value := range values {
		size += len(value.Origins)
	}
	origins := slices.Grow([]lineage.Port(nil), size)
	for _, value := range values {
		origins = append(origins, value.Origins...)
	}
	return tight(distinct(origins))
}

// united leaves both lists as they are. A stage that is fitted and then applied gives the same twice.
func united(a, b []lineage.Port) []lineage.Port {
	if slices.Equal(a, b) {
		return a
	}
	return distinct(slices.Concat(a, b))
}

// tight lets go of a list's unused capacity, since it lasts as long as the graph.
func tight(ports []lineage.Port) []lineage.Port {
	if len(ports) < cap(ports)-1 {
		return exact(ports)
	}
	return ports
}

// distinct removes repeats in place, keeping the order.
func distinct(ports []lineage.Port) []lineage.Port {
	const scanUpTo = 16
	kept := ports[:0]
	if len(ports) <= scanUpTo {
		for _, port := range ports {
			if !slices.Contains(kept, port) {
				kept = append(kept, port)
			}
		}
		return kept
	}
	seen := make(map[lineage.Port]bool, len(ports))
	for _, port := range ports {
		if !seen[port] {
			seen[port] = true
			kept = append(kept, port)
		}
	}
	return kept
}
