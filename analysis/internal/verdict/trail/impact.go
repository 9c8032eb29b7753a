package trail

import (
	"cmp"
	"slices"
	"sync"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Each job shows this many of its findings, and of its stale inputs.
const (
	findingsShown = 3
	inputsShown   = 2
)

// impact is the trail of a change in the making.
type impact struct {
	*legs
	// A lost column has its way in the graph before the change, and a new one in that after.
	before, after func() *flow
	searches      map[lineage.Port]search
	// shown counts the findings that each job has in the trail.
	shown map[string]int
}

// Impact leads from the changed columns to each step that fails or changes, and on to the jobs that those feed.
func Impact(before, after *lineage.Graph) []Leg {
	t := impact{
		legs: newLegs(after), searches: map[lineage.Port]search{}, shown: map[string]int{},
		before: sync.OnceValue(func() *flow { return newFlow(before) }), after: sync.OnceValue(func() *flow { return newFlow(after) }),
	}
	findings := slices.DeleteFunc(slices.Clone(after.Findings), func(f lineage.Finding) bool { return !f.Brought() })
	gravity := []lineage.Status{lineage.Broken, lineage.Changed, lineage.Unknown}
	slices.SortStableFunc(findings, func(a, b lineage.Finding) int {
		return slices.Index(gravity, a.Status) - slices.Index(gravity, b.Status)
	})
	isStale := func(f lineage.Finding) bool { return f.Rule == rule.StaleInput }
	ends := make([]string, len(findings))
	for i, f := range findings {
		if !isStale(f) {
			ends[i] = t.addFinding(f)
		}
	}
	direct := map[string]bool{}
	for job := range t.shown {
		direct[job] = true
	}
	for _, f := range findings {
		if isStale(f) {
			t.addStale(f, direct)
		}
	}
	// What is left is affected through a step of another pipeline.
	for i, f := range findings {
		for _, id := range f.Pipelines {
			if job := Unit(after.Pipeline(id)); job != "" && t.shown[job] == 0 {
				t.shown[job]++
				t.addDownstream(f, after.Pipeline(id), cmp.Or(ends[i], f.Source))
			}
		}
	}
	return t.all
}

// addDownstream leads to a pipeline that a finding reaches, through a dataset that another of them writes, or else from the finding's own end.
func (t *impact) addDownstream(f lineage.Finding, p *lineage.Pipeline, end string) {
	for _, source := range t.graph.Sources {
		id := source.ID
		if !slices.Contains(t.graph.PipelinesOf(id), p) {
			continue
		}
		for _, writer := range source.Writers {
			for _, upstream := range t.graph.PipelinesOf(writer) {
				if Unit(upstream) != Unit(p) && slices.Contains(f.Pipelines, upstream.ID) {
					column := t.nameIn(f.Change, id)
					t.add(Leg{From: upstream.ID, To: id, Column: column})
					t.add(Leg{From: id, To: p.ID, Column: column})
					return
				}
			}
		}
	}
	t.add(Leg{From: end, To: p.ID})
}

// Unit names what a trail shows a pipeline as: its job, unless it is a model or a statement, which stand for themselves.
func Unit(p *lineage.Pipeline) string {
	switch {
	case p == nil:
		return ""
	case p.Kind == lineage.DataFrame && p.Job != "":
		return p.Job
	}
	return p.ID
}

// addFinding adds the way to a finding's step, and returns the node at which it ends, or "".
func (t *impact) addFinding(f lineage.Finding) (end string) {
	step := t.graph.Step(f.Step)
	if step == nil || len(t.graph.PipelinesOf(step.ID)) == 0 {
		return ""
	}
	job := Unit(Owner(t.graph, step.ID))
	if t.shown[job]++; t.shown[job] > findingsShown {
		return ""
	}
	isOwnWrite := f.Rule == rule.OutputChanged && f.Source == "" && f.Change != nil
	if isOwnWrite {
		t.add(Leg{From: step.ID, To: f.Change.Source, Column: f.Column})
		return f.Change.Source
	}
	last := Leg{From: f.Source, To: step.ID, Missing: f.Rule == rule.MissingColumn && f.Status == lineage.Broken}
	if f.Change != nil {
		last.From = f.Change.Source
	}
	if at, found := t.wayTo(f.Change, step.ID); found {
		last.From, last.Column = at.Node, at.Column
	} else if last.Missing {
		last.Column = f.Column
	}
	t.add(last)
	if f.Rule == rule.OutputChanged && step.Target != "" {
		t.add(Leg{From: step.ID, To: step.Target, Column: f.Column})
		return step.Target
	}
	return step.ID
}

// Owner is the pipeline in which a trail shows a step: the first of those with the gravest impact.
func Owner(g *lineage.Graph, step string) (owner *lineage.Pipeline) {
	for _, p := range g.PipelinesOf(step) {
		if owner == nil || lineage.Worst(owner.Impact.Status(), p.Impact.Status()) != owner.Impact.Status() {
			owner = p
		}
	}
	return owner
}

// reach finds all that is made of a changed column.
func (t *impact) reach(change *schema.Change) (*flow, search) {
	if change == nil || change.Column == "" {
		return nil, search{}
	}
	f, start := t.before(), lineage.Port{Node: change.Source, Column: change.Column}
	if change.Kind == schema.Add {
		f = t.after()
	}
	if _, searched := t.searches[start]; !searched {
		t.searches[start] = f.search(start, false)
	}
	return f, t.searches[start]
}

// nameIn is the name that a changed column has in a dataset downstream, or "".
func (t *impact) nameIn(change *schema.Change, dataset string) string {
	_, reached := t.reach(change)
	if i := slices.IndexFunc(reached.order, func(port lineage.Port) bool { return port.Node == dataset }); i >= 0 {
		return reached.order[i].Column
	}
	return ""
}

// wayTo adds the way of a changed column up to a step, and returns it as the step gets it.
func (t *impact) wayTo(change *schema.Change, step string) (at lineage.Port, found bool) {
	f, reached := t.reach(change)
	for _, port := range reached.order {
		if slices.ContainsFunc(f.takers[key(port)], func(taker *lineage.Step) bool { return taker.ID == step }) {
			way := reached.way(port, false)
			for _, l := range way {
				if f.isDataset(l.to.Node) {
					t.shown[Unit(Owner(t.graph, l.step.ID))]++
				}
			}
			return t.follow(f, reached.order[0], way), true
		}
	}
	return at, false
}

// addStale leads from the job that writes a source, or would have, to those that read it.
func (t *impact) addStale(f lineage.Finding, direct map[string]bool) {
	writer := f.Upstream
	if source := t.graph.Source(f.Source); source != nil {
		for _, id := range source.Writers {
			if p := Owner(t.graph, id); p != nil && p.Impact != lineage.ImpactNone {
				writer = p.ID
			}
		}
	}
	seen := map[string]bool{}
	for _, id := range f.Pipelines {
		job := Unit(t.graph.Pipeline(id))
		if job == "" || seen[job] || direct[job] || t.shown[job] >= inputsShown || job == Unit(t.graph.Pipeline(writer)) {
			continue
		}
		seen[job] = true
		t.shown[job]++
		t.add(Leg{From: writer, To: f.Source})
		t.add(Leg{From: f.Source, To: id})
	}
}
