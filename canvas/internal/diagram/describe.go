package diagram

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/canvas/internal/typeset"
)

// Difference is one change of a schema, in words.
type Difference struct {
	Kind schema.ChangeKind
	Text string
}

// Differences lists the changes to the sources in the picture.
func (d *Diagram) Differences() []Difference {
	var list []Difference
	for _, c := range d.Result.Changes {
		if d.Home(Ref{Kind: Source, ID: c.Source}) == nil && !slices.ContainsFunc(d.Pipelines, func(p *lineage.Pipeline) bool { return p.Name == c.Source }) {
			continue
		}
		name := shortName(c.Source)
		if card := d.Home(Ref{Kind: Source, ID: c.Source}); card != nil && strings.Contains(c.Source, "${") {
			name = card.Title
		}
		list = append(list, Difference{c.Kind, typeset.OneLine(name + ": " + strings.TrimSpace(spelt(c.Column)+" "+whatBecame(c)))})
	}
	return slices.Compact(list)
}

func whatBecame(c schema.Change) string {
	what := map[schema.ChangeKind]string{
		schema.Add:        "added",
		schema.Drop:       "dropped",
		schema.Rename:     "renamed to " + spelt(c.To),
		schema.Retype:     "was " + typeName(c.OldType) + ", is now " + typeName(c.NewType),
		schema.Reorder:    "moved",
		schema.Conditions: "selects other rows",
	}[c.Kind]
	if c.Kind == schema.Retype && !c.OldType.Known() {
		what = "is now " + typeName(c.NewType)
	}
	if c.Guessed {
		what += " (a guess)"
	}
	return what
}

// Summary says what the picture shows, for the line under an export's title.
func (d *Diagram) Summary() string {
	if d.Trail != nil {
		return typeset.OneLine(d.Trail.Title)
	}
	var scope string
	if all := len(d.Result.Graph.Pipelines); len(d.Pipelines) < all {
		scope = fmt.Sprintf("%d more not shown", all-len(d.Pipelines))
	}
	if d.Result.Impact != "" && d.Options.Only.Kind == "" {
		return typeset.OneLine(d.Result.Answer())
	}
	if d.Detail == Folders {
		return count(len(commonest(jobsOf(d.Pipelines))), "job") + ", by their folders"
	}
	return joinParts(Tally(d.Pipelines), scope)
}

func jobsOf(pipelines []*lineage.Pipeline) (jobs []string) {
	for _, p := range pipelines {
		jobs = append(jobs, p.Job)
	}
	return jobs
}

// Word names a verdict, which after a change is that of its impact.
func (d *Diagram) Word(status lineage.Status) string {
	if d.Result.Impact != "" {
		return status.Impact().Phrase()
	}
	return string(status)
}

// Title names the project and sums the picture up, on one line.
func (d *Diagram) Title() string { return typeset.OneLine(d.Result.Name) + ": " + d.Summary() }

// Describe returns a few lines about a thing, in full where the picture abbreviates.
func (d *Diagram) Describe(ref Ref) []string {
	const width, most = 64, 4
	node := d.Home(ref)
	if node == nil {
		return nil
	}
	var lines []string
	switch step := d.Result.Graph.Step(ref.ID); {
	case ref.Column != "":
		lines = []string{ref.Column, d.reachOf(ref)}
	case ref.Kind == Source:
		lines = []string{ref.ID}
		if source := d.Result.Graph.Source(ref.ID); source != nil {
			lines = append(lines, wrapAt(source.Origin, width, most)...)
		}
	case ref.Kind == Step && step != nil:
		lines = []string{step.Kind, step.At.String()}
		for _, f := range d.findings[step.ID][:min(most, len(d.findings[step.ID]))] {
			lines = append(lines, wrapAt(string(f.Status)+": "+f.Message, width, most)...)
		}
	case ref.Kind == Pipeline && len(node.Pipelines) == 1:
		lines = []string{joinParts(node.Title, d.Word(node.Status)), node.Pipelines[0].At.String()}
	default:
		lines = []string{node.Title}
		for _, p := range node.Pipelines[:min(2*most, len(node.Pipelines))] {
			lines = append(lines, joinParts(p.Name, d.Word(p.Status)))
		}
	}
	if value, ok := d.Value(ref); ok {
		lines = append(lines, d.Options.Shading.Name+": "+Number(value))
	}
	for i := range lines {
		lines[i] = typeset.OneLine(lines[i])
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func (d *Diagram) reachOf(ref Ref) string {
	steps := map[string]bool{}
	for _, hop := range d.Result.Graph.Downstream(lineage.Port{Node: ref.ID, Column: ref.Column}) {
		steps[hop.To] = true
	}
	if len(steps) == 0 {
		return "no step reads it"
	}
	return "reaches " + count(len(steps), "step")
}
