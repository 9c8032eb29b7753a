package diagram

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/canvas/internal/typeset"
)

// mostJobs are drawn one by one in a trail. The others are counted, in a module for each verdict.
const mostJobs = 20

// trailOf returns the trail that some options ask for, or nil.
func trailOf(result *analysis.Result, options Options) *analysis.Trail {
	if options.Trail == nil && options.AffectedOnly && options.Detail == Auto && options.Only.IsZero() && result.Impact != "" {
		return result.ImpactTrail()
	}
	return options.Trail
}

// IsStory reports whether the diagram is that of one column. It shows no verdicts.
func (d *Diagram) IsStory() bool { return d.Trail != nil && len(d.Trail.Hops) > 0 }

// unit is a job on a trail, with the steps of it that the trail passes.
type unit struct {
	id        string
	pipelines []*lineage.Pipeline
	steps     []*lineage.Step
	status    lineage.Status
}

// addTrail draws a card for each dataset with just the trail's columns, and a lane for each job with just the trail's steps.
func (d *Diagram) addTrail() {
	d.Detail = cmp.Or(d.Options.Detail, Columns)
	legs := d.nearestFirst()
	units := d.trailUnits(legs)
	for _, u := range units[:min(len(units), mostJobs)] {
		d.addUnit(u)
	}
	d.linkLegs(legs, d.addCrowds(units[min(len(units), mostJobs):]))
	for _, change := range d.Result.Changes {
		if len(d.Trail.Legs) == 0 && len(d.Nodes) < mostJobs && d.Result.Graph.Source(change.Source) != nil {
			d.card(change.Source)
		}
	}
	for _, hop := range d.Trail.Hops {
		if hop.Distance == 0 {
			d.card(hop.Dataset)
		}
	}
	for _, node := range d.Nodes {
		if node.Form == Card {
			d.fillTrailCard(node)
		}
	}
	d.finishCards()
}

// trailUnits lists the jobs that the legs touch, the gravest first.
func (d *Diagram) trailUnits(legs []analysis.Leg) []*unit {
	graph := d.Result.Graph
	var units []*unit
	byID := map[string]*unit{}
	for _, leg := range legs {
		for _, end := range []string{leg.From, leg.To} {
			id, pipeline := d.Trail.JobAt(end)
			if id == "" {
				continue
			}
			if byID[id] == nil {
				byID[id] = &unit{id: id, status: lineage.OK}
				units = append(units, byID[id])
			}
			u := byID[id]
			if step := graph.Step(end); step != nil && !slices.Contains(u.steps, step) {
				u.steps = append(u.steps, step)
			}
			if p := graph.Pipeline(pipeline); !slices.Contains(u.pipelines, p) {
				u.pipelines, u.status, d.Pipelines = append(u.pipelines, p), lineage.Worst(u.status, p.Status), append(d.Pipelines, p)
			}
			if d.IsStory() {
				u.status = lineage.NoSchema
			}
		}
	}
	slices.SortStableFunc(units, func(a, b *unit) int {
		return slices.Index(Gravity, b.status) - slices.Index(Gravity, a.status)
	})
	return units
}

func (d *Diagram) addUnit(u *unit) {
	first := u.pipelines[0]
	node := &Node{Ref: Ref{Kind: Job, ID: u.id}, Form: Module, Title: shortName(u.id), Status: u.status, Steps: u.steps, Pipelines: u.pipelines}
	if u.id == first.ID {
		node.Ref.Kind, node.Title = Pipeline, typeset.OneLine(cmp.Or(first.Name, first.ID))
	}
	node.Details, d.Nodes = []string{""}, append(d.Nodes, node)
	d.houseUnit(u, node)
	if len(u.steps) == 0 {
		node.Details[0] = d.suffering(first)
		return
	}
	if node.Opens = node.Ref; !d.decide(node.Ref, d.Detail == Columns) {
		worst := slices.MaxFunc(u.steps, func(a, b *lineage.Step) int { return slices.Index(Gravity, a.Status) - slices.Index(Gravity, b.Status) })
		node.Details[0] = joinParts(typeset.OneLine(worst.Kind), within(worst, u.id))
		return
	}
	node.Form, node.Details[0] = Lane, ""
	if node.Ref.Kind == Pipeline && first.Job != first.Name {
		node.Details[0] = shortName(first.Job)
	}
	for _, step := range u.steps {
		box := &Node{
			Ref: stepRef(step), Title: typeset.OneLine(step.Kind), Details: []string{within(step, first.Job)}, Steps: []*lineage.Step{step},
			Blind: step.Role == lineage.Opaque || step.Role == lineage.Escape,
		}
		if !d.IsStory() {
			box.Fault = faultOf(step)
		}
		d.addBox(node, box, Ref{})
	}
}

// suffering says why a pipeline with no step of its own on the trail is there.
func (d *Diagram) suffering(p *lineage.Pipeline) string {
	switch {
	case p.Status != lineage.Changed:
		return place(p.At, "")
	case slices.ContainsFunc(d.Result.Graph.Findings, func(f lineage.Finding) bool {
		return f.Upstream != "" && f.Brought() && slices.Contains(f.Pipelines, p.ID)
	}):
		return "gets a stale input"
	}
	return "runs on changed data"
}

// within says where a step is, with its file unless that is its job's.
func within(step *lineage.Step, job string) string {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	if step.At.Line > 0 && stem(step.At.File) == stem(job) {
		return line(step.At)
	}
	return place(step.At, "")
}

func (d *Diagram) houseUnit(u *unit, node *Node) {
	d.homes[node.Ref] = node
	for _, p := range u.pipelines {
		d.homes[Ref{Kind: Pipeline, ID: p.ID}] = node
	}
	for _, step := range u.steps {
		d.homes[stepRef(step)], d.enclosures[stepRef(step)] = node, []Ref{node.Ref}
	}
}

// addCrowds gives the jobs that are only counted a module for each verdict, and returns those modules.
func (d *Diagram) addCrowds(units []*unit) map[*Node]bool {
	crowds := map[*Node]bool{}
	for _, status := range slices.Backward(Gravity) {
		members := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.status != status })
		if len(members) == 0 {
			continue
		}
		node := &Node{Ref: Ref{Kind: Shared, ID: string(status)}, Form: Module, Title: count(len(members), "more job"), Status: status}
		node.Details, d.Nodes, crowds[node] = []string{shortName(members[0].id) + andMore(len(members)-1)}, append(d.Nodes, node), true
		for _, u := range members {
			node.Pipelines = append(node.Pipelines, u.pipelines...)
			d.houseUnit(u, node)
		}
	}
	return crowds
}

// linkLegs adds the links. Nothing leads out of a crowd, or from a dataset that only crowds write; and a change's trail never leads back.
func (d *Diagram) linkLegs(legs []analysis.Leg, crowds map[*Node]bool) {
	const intoCrowd = 3
	job := func(id string) *Node {
		return cmp.Or(d.homes[Ref{Kind: Step, ID: id}], d.homes[Ref{Kind: Pipeline, ID: id}])
	}
	end := func(id string) *Node {
		if node := job(id); node != nil || id == "" || d.Result.Graph.Step(id) != nil {
			return node
		}
		return d.card(id)
	}
	k, hidden, entering := &linker{Diagram: d, byEnds: map[[2]*Node]*Link{}}, map[string]bool{}, map[*Node]int{}
	for _, leg := range legs {
		if crowds[job(leg.From)] || hidden[leg.From] && d.Home(Ref{Kind: Source, ID: leg.From}) == nil {
			hidden[leg.To] = job(leg.To) == nil
			continue
		}
		from, to := end(leg.From), end(leg.To)
		if from == nil || to == nil || k.byEnds[[2]*Node{from, to}] == nil && (crowds[to] && entering[to] >= intoCrowd ||
			!d.IsStory() && from.Outermost() != to.Outermost() && d.leadsTo(to.Outermost(), from.Outermost())) {
			continue
		}
		if k.byEnds[[2]*Node{from, to}] == nil {
			entering[to]++
		}
		if link := k.between(from, to); link != nil && leg.Column != "" {
			hop := lineage.Hop{From: lineage.Port{Node: leg.From, Column: leg.Column}, To: leg.To}
			link.Columns = append(link.Columns, Column{Hop: hop, Missing: leg.Missing, Row: Header})
		}
	}
}

// nearestFirst puts the legs in the order of their distance from where the trail begins.
func (d *Diagram) nearestFirst() []analysis.Leg {
	place := func(end string) string {
		job, _ := d.Trail.JobAt(end)
		return cmp.Or(job, end)
	}
	leaving, isFed := map[string][]analysis.Leg{}, map[string]bool{}
	for _, leg := range d.Trail.Legs {
		leaving[place(leg.From)], isFed[place(leg.To)] = append(leaving[place(leg.From)], leg), true
	}
	var legs []analysis.Leg
	take := func(end string) {
		legs = append(legs, leaving[place(end)]...)
		delete(leaving, place(end))
	}
	for i, leg := range d.Trail.Legs {
		if i == 0 || !isFed[place(leg.From)] {
			take(leg.From)
		}
	}
	for next, loose := 0, 0; len(leaving) > 0; next++ {
		for ; next == len(legs); loose++ { // Only a cycle leads here.
			take(d.Trail.Legs[loose].From)
		}
		take(legs[next].To)
	}
	return legs
}
