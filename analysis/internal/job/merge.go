package job

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
)

// merger makes one graph of many jobs. Jobs that import one module, or read one
// view, each have its steps under the same ids; in the graph those are one step.
type merger struct {
	*lineage.Graph
	sources *catalog.Catalog
	// position finds the steps by id. As long as they have the ids of an earlier graph's
	// steps, which are then in expected, it is that graph's, and must not be changed.
	position map[string]int
	expected []*lineage.Step
	// The steps are the outcomes' own, but for those that are copied, which alone may be changed.
	copied map[int]bool
	// scripted counts the steps of the SQL files, which come first.
	scripted int
	// placed are the pipelines with the positions of their steps, and endingIn finds those by the last.
	placed      []placed
	endingIn    map[int][][]int
	pipelineIDs map[string]int
	reported    map[lineage.FindingKey]int
	assumed     map[lineage.Assumption]bool
}

// Merged is a linked graph, with what speeds up the making of a similar one.
type Merged struct {
	Graph    *lineage.Graph
	position map[string]int
	steps    []*lineage.Step
}

// Merge makes one graph of the outcomes of the SQL files' parts and of the jobs. The
// catalog must have been given their reads. shown may be nil, and earlier the zero value.
func Merge(sources *catalog.Catalog, shown *evidence.Evidence, scripts, jobs []*Outcome, earlier Merged) Merged {
	outcomes := slices.Concat(scripts, jobs)
	steps := 0
	for _, o := range outcomes {
		steps += len(o.steps)
	}
	m := &merger{
		Graph: &lineage.Graph{Steps: make([]*lineage.Step, 0, steps)}, sources: sources,
		position: earlier.position, expected: earlier.steps, copied: map[int]bool{}, endingIn: make(map[int][][]int, len(outcomes)),
		pipelineIDs: make(map[string]int, len(outcomes)), reported: map[lineage.FindingKey]int{}, assumed: map[lineage.Assumption]bool{},
	}
	if earlier.Graph != nil {
		// Link then takes over the earlier graph's index, if it fits.
		fresh := m.Steps
		*m.Graph = *earlier.Graph
		m.Steps, m.Pipelines, m.Findings, m.Assumptions = fresh, nil, nil, nil
	}
	if len(m.expected) == 0 {
		m.diverge()
	}
	for _, o := range scripts {
		m.add(o)
	}
	m.scripted = len(m.Steps)
	sql.SortPipelines(m.Pipelines)
	for _, o := range jobs {
		m.add(o)
	}
	for _, column := range shown.Names() {
		// These include the needs that pass back through a job that only copies the column.
		for _, source := range shown.Holders(column) {
			sources.Need(source, column)
		}
	}
	m.Sources = sources.Sources()
	m.linkWriters(outcomes)
	told := map[string]bool{}
	for _, o := range jobs {
		for _, source := range o.toldOpen {
			told[source] = true
		}
	}
	for _, source := range m.Sources {
		if source.Open && len(source.Writers) == 0 && !told[source.ID] {
			m.Findings = append(m.Findings, lineage.Finding{
				Rule: rule.OpenSource, Status: lineage.Unknown, Source: source.ID, At: source.At,
				Message: "the columns of " + source.ID + " are not known",
				Hint:    "give its schema with --schema, or drop a file on the window",
			})
		}
	}
	m.fillPipelines()
	lineage.Link(m.Graph)
	dropRedundantBlindSpots(m.Graph)
	return Merged{m.Graph, m.position, slices.Clone(m.Steps)}
}

func (m *merger) add(o *Outcome) {
	spellings := m.addNeeds(o)
	positions := make([]int, len(o.steps))
	for i, step := range o.steps {
		positions[i] = m.addStep(respelled(step, spellings))
	}
	for _, pipeline := range o.pipelines {
		m.addPipeline(pipeline, positions)
	}
	for _, finding := range o.findings {
		m.addFinding(finding)
	}
	for _, assumption := range o.assumptions {
		if !m.assumed[assumption] {
			m.assumed[assumption], m.Assumptions = true, append(m.Assumptions, assumption)
		}
	}
}

// addNeeds passes on what a job asks of open sources. It returns the columns that
// an earlier job has spelled in another letter case.
func (m *merger) addNeeds(o *Outcome) (spellings map[lineage.Port]string) {
	for _, need := range o.Needs {
		if !need.Choice.Decided {
			continue
		}
		if first := m.sources.Need(need.Choice.Sources[0], need.Column); first != need.Column {
			if spellings == nil {
				spellings = map[lineage.Port]string{}
			}
			spellings[lineage.Port{Node: need.Choice.Sources[0], Column: need.Column}] = first
		}
	}
	return spellings
}

func (m *merger) addStep(step *lineage.Step) (position int) {
	position = len(m.Steps)
	if position >= len(m.expected) || m.expected[position] != step && m.expected[position].ID != step.ID {
		if at, shared := m.find(step.ID); shared {
			unite(m.own(at), step)
			return at
		}
		if m.expected != nil {
			m.diverge()
		}
		m.position[step.ID] = position
	}
	m.Steps = append(m.Steps, step)
	return position
}

// find gives the position of a step that has been added.
func (m *merger) find(id string) (position int, found bool) {
	position, found = m.position[id]
	return position, found && position < len(m.Steps)
}

// diverge gives the merger an index of its own.
func (m *merger) diverge() {
	m.position, m.expected = make(map[string]int, cap(m.Steps)), nil
	for at, step := range m.Steps {
		m.position[step.ID] = at
	}
}

// own returns a step as a copy that may be changed.
func (m *merger) own(position int) *lineage.Step {
	if !m.copied[position] {
		m.copied[position], m.Steps[position] = true, new(*m.Steps[position])
	}
	return m.Steps[position]
}

// addPipeline leaves out one that an earlier job has found, as when two scripts import it.
func (m *merger) addPipeline(own placed, positions []int) {
	pipeline := *own.Pipeline
	order := make([]int, len(own.positions))
	for i, at := range own.positions {
		order[i] = positions[at]
	}
	slices.Sort(order)
	if len(order) > 0 && (pipeline.Kind == lineage.ML || pipeline.Kind == lineage.DataFrame) {
		last := order[len(order)-1]
		if slices.ContainsFunc(m.endingIn[last], func(other []int) bool { return slices.Equal(other, order) }) {
			return
		}
		m.endingIn[last] = append(m.endingIn[last], order)
	}
	if m.pipelineIDs[pipeline.ID]++; m.pipelineIDs[pipeline.ID] > 1 {
		pipeline.ID += fmt.Sprintf("~%d", m.pipelineIDs[pipeline.ID])
	}
	m.Pipelines, m.placed = append(m.Pipelines, &pipeline), append(m.placed, placed{&pipeline, order})
}

// fillPipelines gives the pipelines their steps.
func (m *merger) fillPipelines() {
	for _, pipeline := range m.placed {
		pipeline.Steps = make([]*lineage.Step, len(pipeline.positions))
		for i, at := range pipeline.positions {
			pipeline.Steps[i] = m.Steps[at]
		}
	}
}

// addFinding adds each finding once. What a job finds in a view of the SQL files
// has been found there, and without regard to the job's branches and handlers.
func (m *merger) addFinding(finding lineage.Finding) {
	if at, known := m.find(finding.Step); known && at < m.scripted {
		return
	}
	key := finding.Key()
	at, seen := m.reported[key]
	switch {
	case !seen:
		m.reported[key], m.Findings = len(m.Findings), append(m.Findings, finding)
	case lineage.Worst(m.Findings[at].Status, finding.Status) != m.Findings[at].Status:
		m.Findings[at] = finding
	case finding.Condition == "":
		m.Findings[at].Condition = ""
	}
}

// linkWriters ties each source to the steps that write what is read of it, and
// to the statements that fill a defined table.
func (m *merger) linkWriters(outcomes []*Outcome) {
	byID := make(map[string]*lineage.Source, len(m.Sources))
	for _, source := range m.Sources {
		byID[source.ID] = source
	}
	linked := map[link]bool{}
	add := func(l link) {
		if source := byID[l.source]; source != nil && !linked[l] {
			linked[l], source.Writers = true, append(source.Writers, l.step)
		}
	}
	defined := map[string]bool{}
	for _, o := range outcomes {
		for _, l := range o.links {
			if at, kept := m.find(l.step); kept && m.Steps[at].Target != l.source && byID[m.Steps[at].Target] == nil {
				m.own(at).Target = l.source
			}
			add(l)
		}
		for _, table := range o.defined {
			defined[table] = true
		}
	}
	for _, step := range m.Steps {
		if step.Target != "" && defined[step.Target] {
			add(link{step.ID, step.Target})
		}
	}
}

// dropRedundantBlindSpots removes the blind spots that only repeat that a frame is open, where
// each of their pipelines has a finding that says why it is.
func dropRedundantBlindSpots(g *lineage.Graph) {
	redundant := func(f lineage.Finding) bool { return f.Redundant }
	if !slices.ContainsFunc(g.Findings, redundant) {
		return
	}
	explained := words.Set{}
	for _, f := range g.Findings {
		for _, id := range f.Pipelines {
			explained[id] = explained[id] || f.Status == lineage.Unknown && !redundant(f)
		}
	}
	g.Findings = slices.DeleteFunc(g.Findings, func(f lineage.Finding) bool {
		return redundant(f) && !slices.ContainsFunc(f.Pipelines, func(id string) bool { return !explained[id] })
	})
	lineage.Link(g)
}
