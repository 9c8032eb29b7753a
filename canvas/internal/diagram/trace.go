package diagram

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// Trace is what lights up with a thing.
type Trace struct {
	Hops  map[lineage.Hop]bool
	Nodes map[*Node]bool
}

// Trace follows a column or a step all the way upstream and downstream, also
// through the files and tables that join one job to the next. For a pipeline or
// a job it gives the steps, and the columns that they read.
func (d *Diagram) Trace(ref Ref) Trace {
	t := tracer{d, Trace{map[lineage.Hop]bool{}, map[*Node]bool{}}, map[followed]bool{}}
	node := d.Home(ref)
	if node == nil {
		return t.Trace
	}
	t.Trace.Nodes[node] = true
	switch step := d.Result.Graph.Step(ref.ID); {
	case ref.Column != "":
		t.upstream(lineage.Port{Node: ref.ID, Column: ref.Column})
		t.downstream(lineage.Port{Node: ref.ID, Column: ref.Column})
	case ref.Kind == Step && step != nil:
		t.around(step)
	case ref.Kind == Run:
		for _, step := range node.Steps {
			t.around(step)
		}
	case ref.Kind == Shared:
		t.inputs(node.Steps)
	case ref.Kind != Source:
		touches := d.touching(ref)
		for _, p := range d.Pipelines {
			if touches(p) {
				t.inputs(p.Steps)
			}
		}
	}
	return t.Trace
}

type followed struct {
	port lineage.Port
	up   bool
}

type tracer struct {
	*Diagram
	Trace
	done map[followed]bool
}

func (t tracer) light(id string) {
	if node := t.Home(t.RefOf(lineage.Port{Node: id})); node != nil {
		t.Trace.Nodes[node] = true
	}
}

func (t tracer) take(hop lineage.Hop) {
	t.Hops[hop] = true
	t.light(hop.From.Node)
	t.light(hop.To)
}

func hopOf(step *lineage.Step, read lineage.Read) lineage.Hop {
	if read.From.Column == "" {
		read.From.Column = read.Name
	}
	return lineage.Hop{From: read.From, To: step.ID}
}

func (t tracer) inputs(steps []*lineage.Step) {
	for _, step := range steps {
		t.light(step.ID)
		t.light(step.Target)
		for _, read := range step.Reads {
			t.take(hopOf(step, read))
		}
		for _, column := range delivered(step) {
			t.take(lineage.Hop{From: column.From, To: step.ID})
		}
	}
}

func (t tracer) around(step *lineage.Step) {
	t.inputs([]*lineage.Step{step})
	for _, read := range step.Reads {
		t.upstream(read.From)
	}
	for _, write := range step.Writes {
		t.downstream(lineage.Port{Node: step.ID, Column: write.Name})
	}
}

func (t tracer) first(port lineage.Port, up bool) bool {
	again := t.done[followed{port, up}]
	t.done[followed{port, up}] = true
	return !again
}

func (t tracer) upstream(port lineage.Port) {
	if !t.first(port, true) {
		return
	}
	graph := t.Result.Graph
	for _, hop := range graph.Upstream(port) {
		t.take(hop)
		if graph.Source(hop.From.Node) != nil {
			t.upstream(hop.From)
		}
	}
	if source := graph.Source(port.Node); source != nil {
		for _, id := range source.Writers {
			t.intoWriter(graph.Step(id), port.Column)
		}
	}
}

func (t tracer) intoWriter(writer *lineage.Step, column string) {
	if writer == nil {
		return
	}
	for _, read := range writer.Reads {
		if strings.EqualFold(read.Name, column) {
			t.take(hopOf(writer, read))
			t.upstream(read.From)
		}
	}
	for _, written := range delivered(writer) {
		if strings.EqualFold(written.Name, column) {
			t.take(lineage.Hop{From: written.From, To: writer.ID})
			t.upstream(written.From)
		}
	}
}

func (t tracer) downstream(port lineage.Port) {
	if !t.first(port, false) {
		return
	}
	graph := t.Result.Graph
	t.deliver(port)
	for _, hop := range graph.Downstream(port) {
		t.arrive(hop)
		for _, write := range graph.Step(hop.To).Writes {
			if slices.Contains(write.From, hop.From) {
				t.deliver(lineage.Port{Node: hop.To, Column: write.Name})
			}
		}
	}
}

// deliver follows a column into the writes that take it unnamed.
func (t tracer) deliver(port lineage.Port) {
	for _, writer := range t.writers[port] {
		t.arrive(lineage.Hop{From: port, To: writer})
	}
}

// arrive takes a hop, and goes on through what its step writes out.
func (t tracer) arrive(hop lineage.Hop) {
	t.take(hop)
	if target := t.Result.Graph.Step(hop.To).Target; target != "" {
		t.light(target)
		t.downstream(lineage.Port{Node: target, Column: hop.From.Column})
	}
}
