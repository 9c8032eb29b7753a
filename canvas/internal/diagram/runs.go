package diagram

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/typeset"
)

// passesThrough reports whether a step only tidies its rows or columns, and does so without fault.
func passesThrough(step *lineage.Step) bool {
	reshapes := func(r lineage.Read) bool { return r.Use == lineage.UseJoin || r.Use == lineage.UseGroup }
	return step.Role == lineage.Transform && !step.Stage && faultOf(step) == "" &&
		len(step.Parents) <= 1 && !slices.ContainsFunc(step.Reads, reshapes)
}

// runLength counts the first steps that can fold into one box. A stage that is
// applied twice is listed once, so steps that follow each other may stand on
// both sides of it; as one box they would make a loop.
func (d *Diagram) runLength(steps []*lineage.Step) int {
	members, downstream := map[string]bool{}, map[string]bool{}
	var reach func(id string)
	reach = func(id string) {
		for _, reader := range d.readers[id] {
			if !downstream[reader] {
				downstream[reader] = true
				reach(reader)
			}
		}
	}
	loops := func(r lineage.Read) bool { return downstream[r.From.Node] && !members[r.From.Node] }
	for n, step := range steps {
		if !passesThrough(step) || slices.ContainsFunc(step.Reads, loops) {
			return n
		}
		members[step.ID] = true
		reach(step.ID)
	}
	return len(steps)
}

func runBox(run Ref, steps []*lineage.Step) *Node {
	const named = 2
	var kinds []string
	for _, step := range steps {
		if !slices.Contains(kinds, step.Kind) {
			kinds = append(kinds, step.Kind)
		}
	}
	if len(kinds) > named {
		kinds = append(kinds[:named], "…")
	}
	return &Node{Ref: run, Title: count(len(steps), "step"), Details: []string{typeset.OneLine(strings.Join(kinds, ", "))}, Steps: steps}
}

// oneCall reports whether the first two steps are the way into and the way out of one call that is not followed.
func oneCall(steps []*lineage.Step) bool {
	return len(steps) > 1 && steps[0].Role == lineage.Escape && steps[0].Kind == steps[1].Kind && steps[0].At == steps[1].At
}
