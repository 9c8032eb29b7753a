package analysis

import (
	"context"

	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/verdict/trail"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Trail is the way of one column, or of one change, across jobs.
type Trail struct {
	// Title says in a sentence what it shows.
	Title string
	// Result is the one whose graph its ids are in.
	Result *Result
	Legs   []Leg
	// Hops are a column's stations, from its origins down. The trail of a change has none.
	Hops []Hop
}

// Leg is one edge of a trail. It passes over the steps that only hand a column on.
type Leg struct {
	// From and To are the ids of datasets, of steps, or of pipelines that stand for their whole job. From may be empty.
	From, To string
	// Column is the name that the column has there, or empty where rows are meant.
	Column string
	// Missing says that it is needed, and does not arrive.
	Missing bool
}

// Hop is a dataset's column on a trail.
type Hop struct {
	Dataset, Column string
	// Distance counts the jobs from the column that was asked for. It is negative upstream.
	Distance int
	// Job is the one that writes it or, with Read, that names it. How is "written", or the kind of the step that names it.
	Job, How string
	Read     bool
	// At is where the job makes it or names it, or else where the dataset is first read.
	At span.Span
}

// What says in a few words what happens to the column there.
func (h Hop) What() string {
	switch {
	case h.Read:
		return h.How + " in " + h.Job
	case h.Job != "":
		return "written by " + h.Job
	}
	return "from outside"
}

// ImpactTrail leads from what has changed to the steps that fail or change, and to the jobs and datasets downstream.
func (r *Result) ImpactTrail() *Trail {
	return &Trail{Title: r.Answer(), Result: r, Legs: legsOf(trail.Impact(r.Before, r.Graph))}
}

// Trace tells where a column comes from and where it goes. It is written as in a what-if
// change: total, orders.total or SOURCE:COLUMN. No schema is needed.
func (p *Project) Trace(ctx context.Context, column string) (*Trail, error) {
	graph, starts, err := p.loaded.Carrying(ctx, column)
	if err != nil {
		return nil, bindingError(err)
	}
	return (&Result{Name: p.Name(), Root: p.Root(), Graph: graph, Before: graph}).Follow(starts...), nil
}

// Follow is Trace for a column that the graph has, be it a source's or one that a step makes. Several ports are spellings of one.
func (r *Result) Follow(column ...lineage.Port) *Trail {
	hops, legs := trail.Story(r.Graph, column)
	t := &Trail{Result: r, Legs: legsOf(legs), Hops: converted(hops, func(h trail.Hop) Hop { return Hop(h) })}
	if len(column) > 0 {
		name := column[0].Column
		if r.Graph.Step(column[0].Node) == nil {
			own, _ := DatasetName(column[0].Node)
			name = own + "." + name
		}
		t.Title = "Where " + name + " comes from and goes"
	}
	return t
}

// JobAt gives the job in which the trail shows a leg's end, and the id of the end's pipeline. A model or a
// statement stands for itself, so both are its id. For a dataset both are empty.
func (t *Trail) JobAt(end string) (job, pipeline string) {
	p := t.Result.Graph.Pipeline(end)
	if t.Result.Graph.Step(end) != nil {
		p = trail.Owner(t.Result.Graph, end)
	}
	if p == nil {
		return "", ""
	}
	return trail.Unit(p), p.ID
}

func legsOf(legs []trail.Leg) []Leg { return converted(legs, func(l trail.Leg) Leg { return Leg(l) }) }

// DatasetName gives what people call the dataset with an id, and the database or the folder that it lies in, as far as the code spells them.
func DatasetName(id string) (name, within string) { return dataset.Label(id) }
