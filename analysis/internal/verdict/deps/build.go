package deps

import (
	"cmp"
	"slices"
	"strconv"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
)

type builder struct {
	lineage *lineage.Graph
	graph   *Graph
	// owners holds the steps of views and subqueries, which other pipelines list too.
	owners map[string]*Module
	writes map[lineage.Port]*lineage.Write
	// outputs are keyed by the step that writes.
	outputs map[string]*Module
}

// Of builds the modules of a linked graph.
func Of(g *lineage.Graph) *Graph { return build(g, false) }

// WithOutputs also gives each path or table that a job writes a module, of the
// steps that lead to it, so that a policy can freeze one of several.
func WithOutputs(g *lineage.Graph) *Graph { return build(g, true) }

func build(g *lineage.Graph, outputs bool) *Graph {
	b := &builder{lineage: g, graph: &Graph{byID: map[string]*Module{}}, owners: map[string]*Module{}, writes: map[lineage.Port]*lineage.Write{}}
	for _, step := range g.Steps {
		for i := range step.Writes {
			b.writes[lineage.Port{Node: step.ID, Column: step.Writes[i].Name}] = &step.Writes[i]
		}
	}
	for _, source := range g.Sources {
		b.addSource(source)
	}
	if b.addPipelines(); outputs {
		b.addOutputs()
	}
	for _, m := range b.graph.Modules {
		(&tracer{builder: b, module: m, traced: map[lineage.Port][]Attr{}}).connect()
	}
	for _, source := range g.Sources {
		b.connectWriters(source)
	}
	b.graph.sort()
	return b.graph
}

func (b *builder) add(m *Module) *Module {
	m.Conditions = map[Attr]bool{}
	b.graph.Modules = append(b.graph.Modules, m)
	if m.Within == nil && m.Writer == nil {
		b.graph.byID[m.ID] = m
	}
	return m
}

func (b *builder) addSource(source *lineage.Source) {
	m := b.add(&Module{ID: source.ID, Name: source.ID, Kind: Relation})
	for _, column := range source.Columns {
		m.Outputs = append(m.Outputs, Output{Name: column.Name})
	}
}

// addPipelines hands out the steps. A view lists those of the views behind it,
// so the shortest takes its own first.
func (b *builder) addPipelines() {
	var views, others []*Module
	for _, pipeline := range b.lineage.Pipelines {
		m := b.add(&Module{ID: pipeline.ID, Name: pipeline.Name, Kind: Query, Pipeline: pipeline})
		if pipeline.Kind == lineage.View {
			m.Kind, views = View, append(views, m)
		} else {
			others = append(others, m)
		}
	}
	slices.SortStableFunc(views, func(a, b *Module) int { return len(a.Pipeline.Steps) - len(b.Pipeline.Steps) })
	for _, m := range slices.Concat(views, others) {
		b.claimSteps(m)
	}
}

func (b *builder) claimSteps(m *Module) {
	subqueries := map[string]*Module{}
	for _, step := range m.Pipeline.Steps {
		if b.owners[step.ID] != nil {
			continue
		}
		owner := m
		if name := subqueryOf(step); name != "" {
			if subqueries[name] == nil {
				number, _ := strconv.Atoi(name[1:])
				subqueries[name] = b.add(&Module{ID: m.ID, Name: name, Kind: Query, Pipeline: m.Pipeline, Within: m, number: number})
			}
			owner = subqueries[name]
		}
		if owner.steps = append(owner.steps, step); !m.Job() {
			b.owners[step.ID] = owner
		}
	}
}

func (b *builder) addOutputs() {
	b.outputs = map[string]*Module{}
	for _, job := range b.graph.Modules {
		for _, step := range job.steps {
			if job.Job() && step.Target != "" && b.outputs[step.ID] == nil {
				output := &Module{ID: job.ID, Name: step.Target, Kind: Query, Pipeline: job.Pipeline, Writer: step, steps: leadingTo(step, job.steps)}
				b.outputs[step.ID] = b.add(output)
			}
		}
	}
}

// leadingTo picks, of steps in execution order, one and those whose rows reach it.
func leadingTo(last *lineage.Step, steps []*lineage.Step) (leading []*lineage.Step) {
	wanted := map[string]bool{last.ID: true}
	for _, step := range slices.Backward(steps) {
		if wanted[step.ID] {
			leading = append(leading, step)
			for _, parent := range step.Parents {
				wanted[parent] = true
			}
		}
	}
	slices.Reverse(leading)
	return leading
}

func subqueryOf(step *lineage.Step) string {
	for _, param := range step.Params {
		if param.Name == sql.SubqueryParam && !step.Stage {
			return param.Value
		}
	}
	return ""
}

// connectWriters makes a table depend on the statement or job that gives it its
// columns. An INSERT gives it none.
func (b *builder) connectWriters(source *lineage.Source) {
	table := b.graph.byID[source.ID]
	for _, id := range source.Writers {
		step := b.lineage.Step(id)
		pipelines := b.lineage.PipelinesOf(id)
		if step == nil || step.Positional && step.Op == lineage.OpInsert || len(pipelines) == 0 {
			continue
		}
		writer := cmp.Or(b.outputs[id], b.graph.byID[pipelines[0].ID])
		input := table.input(writer, "")
		for i := range table.Outputs {
			output := &table.Outputs[i]
			input.add(words.Fold(output.Name))
			output.From, output.Passed = append(output.From, Attr{writer, words.Fold(output.Name)}), true
		}
	}
}

// tracer follows one module's columns back to its providers.
type tracer struct {
	*builder
	module *Module
	traced map[lineage.Port][]Attr
}

// provider returns the module that a node belongs to, unless that is the one
// being traced or a query around it.
func (t *tracer) provider(node string) *Module {
	if t.lineage.Source(node) != nil {
		return t.graph.byID[node]
	}
	owner := t.owners[node]
	if owner == nil || owner == t.module || owner.Pipeline == t.module.Pipeline && owner.number <= t.module.number {
		return nil
	}
	return owner
}

func (t *tracer) attrs(port lineage.Port) []Attr {
	if provider := t.provider(port.Node); provider != nil {
		return []Attr{{provider, words.Fold(port.Column)}}
	}
	attrs, seen := t.traced[port]
	if write := t.writes[port]; !seen && write != nil {
		t.traced[port] = nil
		have := map[Attr]bool{}
		for _, from := range write.From {
			for _, attr := range t.attrs(from) {
				if !have[attr] {
					have[attr], attrs = true, append(attrs, attr)
				}
			}
		}
		t.traced[port] = attrs
	}
	return attrs
}

// passed reports whether a column comes from a provider under this name all the way.
func (t *tracer) passed(port lineage.Port, name string) bool {
	for range len(t.lineage.Steps) + 1 {
		if !words.Same(port.Column, name) {
			return false
		}
		if t.provider(port.Node) != nil {
			return true
		}
		write := t.writes[port]
		if write == nil || len(write.From) == 0 || len(write.From) > 1 && !t.lineage.Step(port.Node).Positional {
			return false
		}
		port = write.From[0]
	}
	return false
}

var decidesRows = []lineage.Use{lineage.UseFilter, lineage.UseJoin, lineage.UseGroup, lineage.UseSort}

func (t *tracer) connect() {
	m := t.module
	for _, step := range m.steps {
		for i := range step.Reads {
			t.note(&step.Reads[i])
		}
	}
	for _, step := range m.steps {
		for _, parent := range step.Parents {
			if provider := t.provider(parent); provider != nil {
				m.input(provider, "")
			}
		}
	}
	for _, step := range m.results() {
		for _, column := range step.Result.Columns() {
			t.deliver(column)
		}
	}
}

func (t *tracer) note(read *lineage.Read) {
	if read.Optional {
		return
	}
	m, port := t.module, lineage.Port{Node: read.From.Node, Column: cmp.Or(read.From.Column, read.Name)}
	via := ""
	if t.provider(port.Node) != nil {
		via = read.Via
	}
	m.Groups = m.Groups || read.Use == lineage.UseGroup
	for _, attr := range t.attrs(port) {
		if via != "" || !m.uses(attr) {
			m.input(attr.Provider, via).add(attr.Column)
		}
		if slices.Contains(decidesRows, read.Use) {
			m.Conditions[attr] = true
		}
	}
}

func (m *Module) uses(attr Attr) bool {
	return slices.ContainsFunc(m.Inputs, func(in *Input) bool { return in.Provider == attr.Provider && in.Has(attr.Column) })
}

// deliver adds an output. A program passes columns on without reading them; the
// star of EXISTS (SELECT * …) delivers nothing.
func (t *tracer) deliver(column lineage.Column) {
	m := t.module
	output := Output{Name: column.Name, From: t.attrs(column.From), Passed: t.passed(column.From, column.Name)}
	for _, attr := range output.From {
		if !m.uses(attr) && !m.Job() {
			return
		} else if !m.uses(attr) {
			m.input(attr.Provider, "").add(attr.Column)
		}
	}
	m.Outputs = append(m.Outputs, output)
}

// results are the steps that deliver the module's columns: its outputs, or else
// its last step.
func (m *Module) results() []*lineage.Step {
	var outputs, last []*lineage.Step
	for _, step := range m.steps {
		if step.Result == nil {
			continue
		}
		if last = []*lineage.Step{step}; step.Role == lineage.Output {
			outputs = append(outputs, step)
		}
	}
	if len(outputs) > 0 {
		return outputs
	}
	return last
}

// sort puts providers first. It cuts an input that would close a cycle, as when
// a job overwrites the table that it reads.
func (g *Graph) sort() {
	const visiting, visited = 1, 2
	state := make(map[*Module]int, len(g.Modules))
	sorted := make([]*Module, 0, len(g.Modules))
	var visit func(m *Module)
	visit = func(m *Module) {
		if state[m] != 0 {
			return
		}
		state[m] = visiting
		m.Inputs = slices.DeleteFunc(m.Inputs, func(in *Input) bool { return state[in.Provider] == visiting })
		for _, provider := range m.Providers() {
			visit(provider)
			provider.Consumers = append(provider.Consumers, m)
		}
		state[m], sorted = visited, append(sorted, m)
	}
	for _, kinds := range [][]Kind{{View, Query}, {Relation}} {
		for _, m := range g.Modules {
			if slices.Contains(kinds, m.Kind) {
				visit(m)
			}
		}
	}
	g.Modules = sorted
}
