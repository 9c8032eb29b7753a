package diagram

import (
	"cmp"
	"slices"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/typeset"
)

// addLanes gives each group a lane, a module, or a share in its job's module.
func (d *Diagram) addLanes(groups []*group) {
	const lanesOpenedWithJob = 8
	byJob := map[string][]*group{}
	d.parts = d.Result.Parts()
	for _, g := range groups {
		byJob[g.job()] = append(byJob[g.job()], g)
	}
	for _, g := range groups {
		job, siblings := Ref{Kind: Job, ID: g.job()}, byJob[g.job()]
		if d.Detail != Overview || len(siblings) == 1 || job.ID == "" {
			d.addLane(g, Ref{}, d.Detail == Columns)
		} else if d.decide(job, false) {
			d.addLane(g, job, len(siblings) <= lanesOpenedWithJob)
		} else if g == siblings[0] {
			d.addJob(job, siblings)
		}
		if d.homes[job] == nil {
			d.homes[job] = g.node
		}
	}
	// A step that is not drawn is found at its pipeline's lane.
	for _, p := range d.Pipelines {
		for _, step := range p.Steps {
			if ref := stepRef(step); d.homes[ref] == nil {
				d.homes[ref] = d.homes[Ref{Kind: Pipeline, ID: p.ID}]
			}
		}
	}
}

func stepRef(step *lineage.Step) Ref { return Ref{Kind: Step, ID: step.ID} }

func (g *group) ref() Ref {
	if g.owner == nil {
		return Ref{Kind: Shared, ID: g.steps[0].ID}
	}
	return Ref{Kind: Pipeline, ID: g.owner.ID}
}

// house makes a node the home of a group, which lies inside some things that can be closed.
func (d *Diagram) house(g *group, node *Node, within ...Ref) {
	g.node, d.homes[g.ref()], d.enclosures[g.ref()] = node, node, within
	node.Steps = append(node.Steps, g.steps...)
	for _, step := range g.steps {
		d.homes[stepRef(step)], d.enclosures[stepRef(step)] = node, within
	}
}

func (d *Diagram) addJob(job Ref, groups []*group) {
	node := &Node{Ref: job, Form: Module, Title: shortName(job.ID), Opens: job, Status: lineage.OK}
	for _, g := range groups {
		d.house(g, node, job, g.ref())
		if g.owner != nil {
			node.Pipelines = append(node.Pipelines, g.owner)
			node.Status = lineage.Worst(node.Status, g.owner.Status)
			node.Mark = cmp.Or(node.Mark, d.marks[g.owner.ID])
		}
	}
	node.Details = []string{Tally(node.Pipelines)}
	d.Nodes = append(d.Nodes, node)
}

func (d *Diagram) addLane(g *group, job Ref, open bool) {
	node := &Node{Ref: g.ref(), Form: Module, Opens: g.ref(), Job: job, Pipelines: g.pipelines}
	if p := g.owner; p != nil {
		node.Title, node.Status, node.Mark = typeset.OneLine(cmp.Or(p.Name, p.ID)), p.Status, d.marks[p.ID]
		node.Details, node.Pipelines = []string{place(p.At, node.Title)}, []*lineage.Pipeline{p}
		if part := d.parts[p.ID]; part != "" {
			node.Title, node.Details[0] = typeset.OneLine(part), node.Title
		}
	} else {
		node.Title, node.Status = "Shared by "+count(len(g.pipelines), "pipeline"), sharedStatus(g)
		node.Details = []string{place(g.steps[0].At, "")}
	}
	if job.IsZero() {
		d.house(g, node, g.ref())
	} else {
		d.house(g, node, job, g.ref())
		node.Details = []string{shortName(job.ID)}
	}
	if len(g.steps) == 0 {
		node.Opens = Ref{}
		d.enclosures[g.ref()] = slices.DeleteFunc(d.enclosures[g.ref()], func(r Ref) bool { return r == g.ref() })
	} else if d.decide(node.Ref, open) {
		node.Form = Lane
		d.fillLane(node)
	} else if job.IsZero() {
		node.Details[0] = joinParts(count(len(g.steps), "step"), node.Details[0])
	}
	d.Nodes = append(d.Nodes, node)
}

// sharedStatus is the best verdict among the pipelines that share some steps:
// the steps are not to blame for what goes wrong in only one of them.
func sharedStatus(g *group) lineage.Status {
	best := g.pipelines[0].Status
	for _, p := range g.pipelines {
		if lineage.Worst(best, p.Status) == best {
			best = p.Status
		}
	}
	return best
}

// fillLane adds a lane's boxes. In a long lane each run of plain steps is one box.
func (d *Diagram) fillLane(lane *Node) {
	const longLane, shortestRun = 12, 3
	for steps := lane.Steps; len(steps) > 0; {
		n, run := 0, Ref{Kind: Run, ID: steps[0].ID}
		if len(lane.Steps) > longLane {
			n = d.runLength(steps)
		}
		switch {
		case oneCall(steps):
			box := d.stepBox(steps[1])
			n, box.Steps, box.Blind = 2, steps[:2], true
			if fault := faultOf(steps[0]); fault != "" {
				box.Fault = lineage.Worst(fault, box.Fault)
			}
			d.addBox(lane, box, Ref{})
		case n < shortestRun:
			n = 1
			d.addBox(lane, d.stepBox(steps[0]), Ref{})
		case d.decide(run, d.Options.Unfolded):
			for _, step := range steps[:n] {
				d.addBox(lane, d.stepBox(step), run)
			}
		default:
			d.addBox(lane, runBox(run, steps[:n]), run)
		}
		steps = steps[n:]
	}
}

func (d *Diagram) addBox(lane, box *Node, run Ref) {
	box.Form, box.Lane, box.Status, box.Opens = Box, lane, lane.Status, run
	lane.Children = append(lane.Children, box)
	d.homes[box.Ref] = box
	for _, step := range box.Steps {
		ref := stepRef(step)
		d.homes[ref] = box
		if !run.IsZero() {
			d.enclosures[ref] = append(slices.Clip(d.enclosures[ref]), run)
		}
	}
}

func (d *Diagram) stepBox(step *lineage.Step) *Node {
	box := &Node{
		Ref: stepRef(step), Title: typeset.OneLine(step.Kind), Fault: faultOf(step), Steps: []*lineage.Step{step},
		Blind: step.Role == lineage.Opaque || step.Role == lineage.Escape,
	}
	if step.Inferred {
		box.Details = append(box.Details, "(inferred)")
	}
	if box.Blind {
		box.Details = append(box.Details, wrap(d.blindReason(step))...)
	} else if names := d.lastWrites(step); len(names) > 0 {
		box.Details = append(box.Details, "→ "+typeset.OneLine(names[0])+andMore(len(names)-1))
	}
	for _, read := range step.Reads {
		if read.Missing && !read.Optional && (read.From.Node == "" || read.From.Node == step.ID) {
			box.Details = append(box.Details, "no column "+typeset.OneLine(read.Name))
			break
		}
	}
	if (box.Blind || len(box.Details) == 0 && !step.Stage) && step.At.Line > 0 {
		box.Details = append(box.Details, line(step.At))
	}
	return box
}

// lastWrites names the columns that a step makes and that no edge shows.
func (d *Diagram) lastWrites(step *lineage.Step) []string {
	var names []string
	for _, write := range step.Writes {
		if !d.read[lineage.Port{Node: step.ID, Column: write.Name}] {
			names = append(names, write.Name)
		}
	}
	if step.Stage {
		slices.Reverse(names) // a classifier makes its prediction last
	}
	return names
}

func (d *Diagram) blindReason(step *lineage.Step) string {
	for _, param := range step.Params {
		if param.Name == "reason" {
			return param.Value
		}
	}
	if findings := d.findings[step.ID]; len(findings) > 0 {
		// The box has the step's name above, and its dashes say that it is not followed.
		return cmp.Or(findings[0].Reason, findings[0].Message)
	}
	if step.Role == lineage.Escape {
		return "not followed from here"
	}
	return "its columns cannot be read"
}
