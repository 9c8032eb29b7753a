package streams

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/lineage"
)

// evaluation is one pass over a container.
type evaluation struct {
	container *Container
	schemas   catalog.Reader
	out       lineage.Graph

	streams, sinks map[string]*element
	processes      []*process
	// flows are the items that leave each stream and queue.
	flows map[string]item
	// models are those of the pass before, since a prediction may stand above its learner.
	models, learnt map[string]model
	// ids counts the uses of each id.
	ids map[string]int
}

// process is a chain of processors between an input and an output.
type process struct {
	*evaluation
	element       *element
	id, name      string
	started, done bool
	// ends are the steps at which its items leave for a sink.
	ends []string
}

// AddTo adds a pipeline for each of the container's processes to a graph.
// Supplied values take the place of -D options.
func (c *Container) AddTo(g *lineage.Graph, schemas catalog.Reader, supplied map[string]string) {
	known := maps.Clone(c.variables)
	for name, value := range supplied {
		known[name] = eval.Plain(value)
	}
	e := c.evaluate(schemas, known, nil)
	if len(e.learnt) > 0 {
		e = c.evaluate(schemas, known, e.learnt)
	}
	markUsed(e.out.Steps)
	g.Steps, g.Pipelines, g.Findings = append(g.Steps, e.out.Steps...), append(g.Pipelines, e.out.Pipelines...), append(g.Findings, e.out.Findings...)
	g.Assumptions = append(g.Assumptions, e.out.Assumptions...)
}

func (c *Container) evaluate(schemas catalog.Reader, known variables, models map[string]model) *evaluation {
	e := &evaluation{
		container: c, schemas: schemas, models: models,
		streams: map[string]*element{}, sinks: map[string]*element{}, flows: map[string]item{}, learnt: map[string]model{}, ids: map[string]int{},
	}
	for _, child := range c.root.children {
		for _, twin := range copiesOf(child, known) {
			if twin.is("stream") {
				e.streams[twin.get("id").S] = twin
			} else if twin.is("sink") || twin.is("queue") && twin.core() == "" {
				e.sinks[twin.get("id").S] = twin
			} else if twin.is("process") {
				name := cmp.Or(twin.get("id").Symbolic(), twin.get("input", "source").Symbolic(), "process")
				e.processes = append(e.processes, &process{evaluation: e, element: twin, name: name, id: e.unique(c.path + "/" + name)})
			}
		}
	}
	for _, p := range e.processes {
		// An id such as "2" says nothing among the pipelines of a project.
		if file := strings.TrimSuffix(path.Base(c.path), path.Ext(c.path)); len(e.processes) == 1 {
			p.name = file
		} else if strings.Trim(p.name, "0123456789") == "" || p.element.get("id").S == "" {
			p.name = file + ": " + p.name
		}
		p.start()
	}
	return e
}

// maxCopies bounds the copies that are drawn. They differ only in their ids.
const maxCopies = 64

func copiesOf(e *element, known variables) []*element {
	var ids []eval.Str
	copies := known.expand(e.get("copies"))
	if count, err := strconv.Atoi(copies.S); err == nil {
		for i := range min(count, maxCopies) {
			ids = append(ids, eval.Plain(strconv.Itoa(i)))
		}
	} else if copies.Known() && !strings.Contains(copies.S, "[") {
		ids = commaList(copies)
	}
	if len(ids) == 0 {
		return []*element{known.apply(e)}
	}
	var twins []*element
	own := maps.Clone(known)
	for _, own["copy.id"] = range ids[:min(len(ids), maxCopies)] {
		twins = append(twins, own.apply(e))
	}
	return twins
}

func (e *evaluation) unique(id string) string {
	if e.ids[id]++; e.ids[id] > 1 {
		return fmt.Sprintf("%s#%d", id, e.ids[id])
	}
	return id
}

func (p *process) feeds(queue string) bool {
	is := func(name eval.Str) bool { return name.S == queue }
	found := slices.ContainsFunc(commaList(p.element.get("output")), is)
	p.element.walk(func(e *element) { found = found || slices.ContainsFunc(queuesOf(e), is) })
	return found
}

// send hands items to a queue, or to a sink, which works like a processor.
func (p *process) send(queue string, it item) {
	p.flows[queue] = p.flows[queue].or(it)
	if sink := p.sinks[queue]; sink != nil && queuesOf(sink) == nil {
		p.ends = append(p.ends, p.run([]*element{{at: sink.at, tag: sink.tag, attributes: sink.attributes}}, it, nil).parents...)
	}
}

// start runs a process, after those that feed it.
func (p *process) start() {
	if p.started {
		return
	}
	p.started = true
	result := p.run(p.element.children, p.input(), nil)
	for _, queue := range commaList(p.element.get("output")) {
		p.send(queue.S, result)
	}
	p.done = true
	p.out.Pipelines = append(p.out.Pipelines, &lineage.Pipeline{
		ID: p.id, Name: p.name, Kind: lineage.Stream, Job: p.container.path, At: p.element.at.Span(), Steps: upstream(p.out.Steps, slices.Concat(result.parents, p.ends)),
	})
}

func (p *process) input() item {
	id := p.element.get("input", "source")
	if stream := p.streams[id.S]; stream != nil {
		if _, open := p.flows[id.S]; !open {
			s := p.newStep(p.container.path+"/stream "+id.Symbolic(), stream, item{}, nil)
			s.readStream()
			p.flows[id.S] = s.finish()
		}
		return p.flows[id.S]
	}
	circular := false
	for _, writer := range p.processes {
		if writer.feeds(id.S) {
			writer.start()
			circular = circular || !writer.done
		}
	}
	it, fed := p.flows[id.S]
	if fed && !circular {
		return it
	}
	s := p.newStep(p.id+"/queue", &element{at: p.element.at, tag: "queue"}, it, nil)
	if circular {
		s.blind("the items of " + id.Symbolic() + " come round again")
	} else {
		s.blind("nothing in this file writes to " + id.Symbolic())
	}
	return s.finish()
}

// upstream lists some steps and all before them, in order. A step follows its parents.
func upstream(steps []*lineage.Step, last []string) []*lineage.Step {
	var found []*lineage.Step
	wanted := map[string]bool{}
	for _, id := range last {
		wanted[id] = true
	}
	for _, s := range slices.Backward(steps) {
		if wanted[s.ID] {
			found = append(found, s)
			for _, id := range s.Parents {
				wanted[id] = true
			}
		}
	}
	slices.Reverse(found)
	return found
}

func (p *process) newStep(id string, e *element, it item, guards []key) *step {
	s := &step{process: p, element: e, item: it, guards: guards}
	s.Step = &lineage.Step{ID: p.unique(id), Kind: e.class(), At: e.at.Span(), Parents: it.parents}
	for _, a := range e.attributes {
		s.Params = append(s.Params, lineage.Param{Name: a.name, Value: a.value.Symbolic()})
	}
	s.item.parents = []string{s.ID}
	p.out.Steps = append(p.out.Steps, s.Step)
	return s
}

func (s *step) finish() item {
	if s.Result == nil {
		s.Result = new(s.item)
	}
	return s.item
}

// whenUnknown says what a processor does with a condition on a key that is missing.
var whenUnknown = map[string]string{"If": "that test never holds", "Skip": "that test drops no item"}

func (p *process) run(elements []*element, it item, guards []key) item {
	for _, e := range elements {
		if e.is("property") || e.is("properties") {
			continue
		}
		s := p.newStep(p.id+"/"+e.class(), e, it, guards)
		condition := e.get("condition")
		s.guards = append(slices.Clip(guards), s.expression(condition, lineage.UseFilter, cmp.Or(whenUnknown[s.Kind], "that test always holds"))...)
		before := s.item
		p.processor(e)(s)
		if condition.S != "" {
			s.item = before.or(s.item)
		}
		it = s.finish()
	}
	return it
}

func (p *process) processor(e *element) func(*step) {
	if known, ok := processors[e.core()]; ok {
		return known
	}
	// Whatever a prediction takes its model from is a learner.
	predicts := false
	if id := e.get("id").S; id != "" {
		p.container.root.walk(func(other *element) { predicts = predicts || other.get(modelAttributes...).S == id })
	}
	if predicts {
		return learner
	}
	return infer
}

func markUsed(steps []*lineage.Step) {
	used := map[lineage.Port]bool{}
	for _, s := range steps {
		for _, read := range s.Reads {
			used[read.From] = used[read.From] || !read.Optional
		}
	}
	for _, s := range steps {
		for i := range s.Writes {
			write := &s.Writes[i]
			write.Used = used[lineage.Port{Node: s.ID, Column: write.Name}] || s.Role == lineage.Input && len(write.From) > 0 && used[write.From[0]]
		}
	}
}
