package bistro

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Finish implements job.Finisher. Each column that is computed is one pipeline, so
// that a change names the columns that it breaks and spares the others.
func (j *run) Finish(*eval.Machine) {
	ids := map[string]int{}
	for _, d := range j.schemas {
		b := &builder{
			database: d, id: j.File + ":" + j.Name + "/" + d.name, out: j.Graph(), ids: ids,
			ports: map[*column]lineage.Port{}, types: map[lineage.Port]schema.Type{}, makers: map[*column]*node{}, fillers: map[*table][]*node{},
		}
		b.build()
		b.order()
		b.addPipelines()
		b.out.Findings = append(b.out.Findings, b.findings...)
	}
}

// order sorts the steps as Bistro evaluates them, and traces each column to the sources.
func (b *builder) order() {
	steps, nodes := make([]*lineage.Step, len(b.nodes)), map[*lineage.Step]*node{}
	for i, n := range b.nodes {
		steps[i], nodes[n.Step] = n.Step, n
	}
	sorted, cycles := lineage.Order(steps)
	origins := map[lineage.Port][]lineage.Port{}
	for i, step := range sorted {
		b.nodes[i] = nodes[step]
		if slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return r.From.Node == step.ID }) {
			cycles = append(cycles, []*lineage.Step{step})
		}
		trace(step, origins)
	}
	for _, cycle := range cycles {
		titles := make([]string, len(cycle))
		for i, step := range cycle {
			titles[i] = nodes[step].title
		}
		message := titles[0] + " is defined by itself"
		if len(cycle) > 1 {
			message = "these columns form a cycle, each defined by another: " + strings.Join(titles, ", ")
		}
		b.report(nodes[cycle[len(cycle)-1]], lineage.Finding{Rule: rule.Cycle, Status: lineage.Broken, Message: message})
	}
}

// trace fills in what a step's column is made of. origins holds that of the steps before.
func trace(step *lineage.Step, origins map[lineage.Port][]lineage.Port) {
	var from, all []lineage.Port
	for i := range step.Reads {
		read := &step.Reads[i]
		if read.Origins == nil {
			read.Origins = origins[read.From]
		}
		if read.From.Node != "" {
			from, all = append(from, read.From), append(all, read.Origins...)
		}
	}
	for i := range step.Writes {
		write := &step.Writes[i]
		if step.Role != lineage.Input && !step.Positional {
			write.From, write.Origins = distinct(from), distinct(all)
		}
		origins[lineage.Port{Node: step.ID, Column: write.Name}] = write.Origins
	}
}

func distinct(ports []lineage.Port) []lineage.Port {
	seen := make(map[lineage.Port]bool, len(ports))
	return slices.DeleteFunc(slices.Clone(ports), func(port lineage.Port) bool {
		repeated := seen[port]
		seen[port] = true
		return repeated
	})
}

func (b *builder) addPipelines() {
	places := make(map[string]int, len(b.nodes))
	for i, n := range b.nodes {
		places[n.ID] = i
	}
	// needs are, for each step, those whose columns or rows it depends on.
	needs := make([][]int, len(b.nodes))
	for i, n := range b.nodes {
		for _, t := range n.tables {
			for _, filler := range b.fillers[t] {
				at := places[filler.ID]
				if needs[i] = append(needs[i], at); at < i && n.Role != lineage.Input && !slices.Contains(n.Parents, filler.ID) {
					n.Parents = append(n.Parents, filler.ID)
				}
			}
		}
		for _, read := range n.Reads {
			if at, computed := places[read.From.Node]; computed {
				needs[i] = append(needs[i], at)
			}
		}
	}
	placed := make([]bool, len(b.nodes))
	add := func(last int, name string) {
		n := b.nodes[last]
		pipeline := &lineage.Pipeline{ID: n.ID + "/pipeline", Name: name, Kind: lineage.Bistro, Job: b.job.Name, At: n.At}
		for _, at := range upstream(needs, last) {
			pipeline.Steps, placed[at] = append(pipeline.Steps, b.nodes[at].Step), true
		}
		b.out.Pipelines = append(b.out.Pipelines, pipeline)
	}
	for i, n := range b.nodes {
		if n.title != "" {
			add(i, n.title)
		}
	}
	for i, n := range b.nodes {
		// A table from which nothing is computed is still read.
		if !placed[i] {
			add(i, n.tables[0].title())
		}
		b.out.Steps = append(b.out.Steps, n.Step)
	}
}

// upstream lists a step and all that it depends on, in order.
func upstream(needs [][]int, last int) []int {
	found, seen := []int{last}, map[int]bool{last: true}
	for i := 0; i < len(found); i++ {
		for _, needed := range needs[found[i]] {
			if !seen[needed] {
				seen[needed], found = true, append(found, needed)
			}
		}
	}
	slices.Sort(found)
	return found
}
