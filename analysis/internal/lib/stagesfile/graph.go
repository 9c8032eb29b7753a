package stagesfile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/job"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Format is the job.Format of a stages.txt: one that is opened by itself, or that is all that a folder holds.
func Format(set *files.Set) ([]*job.Document, error) {
	name, rank := "stages.txt", job.Otherwise
	if strings.EqualFold(path.Ext(set.Only), ".txt") {
		name, rank = set.Only, job.Instead
	} else if set.Only != "" {
		return nil, nil
	}
	text, err := set.Read(name)
	if err == nil && !Is(text) {
		err = errors.New(`is no stages.txt: it has no line "------ start of pipeline0-----"`)
	}
	switch {
	case err == nil:
		file, problems := Parse(name, text)
		run := func(j *job.Job, _ *eval.Machine) { file.AddTo(j.Graph(), j.Sources()) }
		return []*job.Document{{Name: name, Path: name, Rank: rank, Problems: problems, Texts: map[string]string{name: text}, Run: run}}, nil
	case rank == job.Instead:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return nil, nil
}

// AddTo adds the file's pipelines to a graph, checked against the columns that the catalog gives its headers.
func (f *File) AddTo(g *lineage.Graph, schemas catalog.Reader) {
	taken := map[string]int{}
	for _, p := range f.pipelines {
		id := p.name
		if taken[p.name]++; taken[p.name] > 1 {
			id = fmt.Sprintf("%s#%d", p.name, taken[p.name])
		}
		b := builder{graph: g, schemas: schemas, id: id, source: schemas.Read(p.header.read())}
		b.build(p)
	}
}

// read describes a header as a reader that takes a file however it is saved.
func (h *header) read() catalog.Read {
	read := catalog.Read{Path: h.source, At: h.at, DefinedAt: h.at,
		Options: map[string]string{"header": "true", "inferschema": "true", "sep": catalog.Unset}}
	for _, column := range h.columns {
		read.Defined = append(read.Defined, schema.Column{Name: column.text})
	}
	return read
}

// builder turns one pipeline into steps.
type builder struct {
	graph   *lineage.Graph
	schemas catalog.Reader
	id      string
	source  catalog.Answer
	// frame has the columns made so far, and later those that any node makes,
	// both by their names in lower case.
	frame, later map[string]lineage.Column
}

func (b *builder) build(p *pipeline) {
	b.frame, b.later = map[string]lineage.Column{}, map[string]lineage.Column{}
	for _, column := range b.source.Columns {
		port := lineage.Port{Node: b.source.Source.ID, Column: column.Name}
		b.frame[strings.ToLower(column.Name)] = lineage.Column{Name: column.Name, Type: column.Type, From: port}
	}
	for i, n := range slices.Backward(p.nodes) {
		for _, output := range n.outputs {
			b.later[strings.ToLower(output.text)] = lineage.Column{From: lineage.Port{Node: b.stepID(i), Column: output.text}}
		}
	}
	steps := make([]*lineage.Step, len(p.nodes))
	for i, n := range p.nodes {
		steps[i] = b.step(b.stepID(i), n)
	}
	steps, cycles := lineage.Order(steps)
	for _, cycle := range cycles {
		b.reportCycle(cycle)
	}
	b.trace(steps)
	b.reportGaps(p)
	b.graph.Steps = append(b.graph.Steps, steps...)
	b.graph.Pipelines = append(b.graph.Pipelines, &lineage.Pipeline{ID: b.id, Name: p.name, Kind: lineage.ML, Job: b.id, At: p.at, Steps: steps})
}

func (b *builder) stepID(i int) string { return fmt.Sprintf("%s/%d", b.id, i+1) }

// overwriting are the stages that may write a column that is already there.
var overwriting = []string{"Imputer", "TargetEncoder", "Interaction", "SQLTransformer"}

func (b *builder) step(id string, n *node) *lineage.Step {
	first, _ := utf8.DecodeRuneInString(n.kind)
	step := &lineage.Step{ID: id, Kind: n.kind, At: n.at, Stage: unicode.IsUpper(first)}
	if n.kind == dropKind {
		for _, input := range n.inputs {
			delete(b.frame, strings.ToLower(input.text))
		}
		return step
	}
	use := lineage.UseValue
	if step.Stage {
		use = lineage.UseFeature
	}
	var from []lineage.Port
	for _, input := range n.inputs {
		from = append(from, b.read(step, input, use))
	}
	for _, label := range n.labels {
		b.read(step, label, lineage.UseLabel)
	}
	for i, output := range n.outputs {
		if b.frame[strings.ToLower(output.text)].Name == output.text && step.Stage && !slices.Contains(overwriting, n.kind) {
			b.report(step, rule.OutputExists, output, fmt.Sprintf("%s writes %q, which is already there", n.kind, output.text))
		}
		write := lineage.Write{Name: output.text, From: from, Used: true}
		if len(from) == len(n.outputs) {
			write.From = from[i : i+1]
		}
		step.Writes = append(step.Writes, write)
		b.frame[strings.ToLower(output.text)] = lineage.Column{Name: output.text, From: lineage.Port{Node: id, Column: output.text}}
	}
	return step
}

// read links a name to its nearest maker above, else to one below, since the
// file's order does not bind.
func (b *builder) read(step *lineage.Step, input name, use lineage.Use) lineage.Port {
	column, found := b.frame[strings.ToLower(input.text)]
	if below, made := b.later[strings.ToLower(input.text)]; !found && made && below.From.Node != step.ID {
		column, found = below, true
	}
	if !found {
		column.From = lineage.Port{Node: b.source.Source.ID, Column: input.text}
		absent := slices.ContainsFunc(b.source.Absent, func(name string) bool { return strings.EqualFold(name, input.text) })
		if found = b.source.Open && !absent; found {
			b.schemas.Need(column.From.Node, input.text)
		} else {
			b.report(step, rule.MissingColumn, input, fmt.Sprintf("%s reads %q, which neither the file nor another stage has", step.Kind, input.text))
		}
	}
	step.Reads = append(step.Reads, lineage.Read{
		Name: input.text, From: column.From, Type: column.Type, Use: use, At: input.at, Literal: input.literal, Missing: !found,
	})
	return column.From
}

// trace fills in parents and origins, given steps that follow their makers.
func (b *builder) trace(steps []*lineage.Step) {
	origins := map[lineage.Port][]lineage.Port{}
	parent := b.source.Source.ID
	for _, step := range steps {
		step.Parents, parent = []string{parent}, step.ID
		for i := range step.Reads {
			read := &step.Reads[i]
			if read.From.Node == b.source.Source.ID {
				origins[read.From] = []lineage.Port{read.From}
			}
			read.Origins = origins[read.From]
		}
		for i := range step.Writes {
			write := &step.Writes[i]
			seen := map[lineage.Port]bool{}
			for _, from := range write.From {
				for _, origin := range origins[from] {
					if !seen[origin] {
						seen[origin] = true
						write.Origins = append(write.Origins, origin)
					}
				}
			}
			origins[lineage.Port{Node: step.ID, Column: write.Name}] = write.Origins
		}
	}
}

func (b *builder) report(step *lineage.Step, id string, column name, message string) {
	b.graph.Findings = append(b.graph.Findings, lineage.Finding{
		Rule: id, Status: lineage.Broken, Step: step.ID, Source: b.source.Source.ID, Column: column.text, At: column.at, Message: message,
	})
}

func (b *builder) reportCycle(cycle []*lineage.Step) {
	names := make([]string, len(cycle))
	for i, step := range cycle {
		names[i] = fmt.Sprintf("%s (line %d)", step.Kind, step.At.Line)
	}
	b.graph.Findings = append(b.graph.Findings, lineage.Finding{
		Rule: rule.Cycle, Status: lineage.Broken, Step: cycle[0].ID, At: cycle[0].At,
		Message: "these stages form a cycle, each waiting for a column of another: " + strings.Join(names, ", "),
	})
}

// reportGaps keeps a pipeline from passing on what was not read, is not given or is gone.
func (b *builder) reportGaps(p *pipeline) {
	gap := lineage.Finding{Status: lineage.Unknown, Pipelines: []string{b.id}}
	for _, problem := range p.unread {
		gap.Rule, gap.At, gap.Message = rule.BlindSpot, problem.At, problem.Message
		b.graph.Findings = append(b.graph.Findings, gap)
	}
	if id := b.source.Source.ID; b.source.Gone {
		b.graph.Findings = append(b.graph.Findings, lineage.Finding{
			Rule: rule.MissingColumn, Status: lineage.Broken, Pipelines: []string{b.id}, Source: id, At: p.at,
			Message: p.name + " reads " + id + ", which is gone",
		})
	}
	if b.source.Open {
		gap.Rule, gap.At, gap.Source = rule.OpenSource, p.at, b.source.Source.ID
		gap.Message, gap.Hint = "no columnsOfFile line lists the columns for "+p.name, "add one, or give a header with --schema"
		b.graph.Findings = append(b.graph.Findings, gap)
	}
}
