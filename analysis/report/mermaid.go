package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// flowchart is the way of a change from job to dataset to job, in Mermaid.
type flowchart struct {
	ids   map[string]string
	lines []string
}

var mermaidStyles = map[lineage.Impact]string{
	lineage.ImpactBreaks:  "fill:#fde7e7,stroke:#c62828,stroke-width:2px,color:#5f1414",
	lineage.ImpactChanges: "fill:#fff4d6,stroke:#b7791f,color:#4d3308",
	lineage.ImpactUnknown: "fill:#f1f1f1,stroke:#757575,stroke-dasharray:4 3,color:#333333",
}

// affectedPath draws the gravest of some findings. It is empty if none has a way to show.
func (l listing) affectedPath(findings []lineage.Finding) string {
	const mostNodes = 14
	c := flowchart{ids: map[string]string{}}
	for _, f := range findings {
		source := f.Source
		if f.Change != nil {
			source = cmp.Or(source, f.Change.Source)
		}
		step := l.Graph.Step(f.Step)
		for _, id := range f.Pipelines {
			pipeline := l.Graph.Pipeline(id)
			switch {
			case len(c.ids) >= mostNodes || pipeline == nil || source == "" || !f.Brought():
			case f.Rule == rule.OutputChanged && f.Source == "":
				c.edge(c.job(pipeline), c.dataset(source), "")
			default:
				l.drawWriters(&c, source)
				c.edge(c.dataset(source), c.job(pipeline), f.Column)
				if f.Rule == rule.OutputChanged && step != nil && step.Target != "" {
					c.edge(c.job(pipeline), c.dataset(step.Target), "")
				}
			}
		}
	}
	if len(c.lines) == 0 {
		return ""
	}
	for _, impact := range []lineage.Impact{lineage.ImpactBreaks, lineage.ImpactChanges, lineage.ImpactUnknown} {
		c.add(fmt.Sprintf("classDef %s %s", impact, mermaidStyles[impact]))
	}
	return "```mermaid\nflowchart LR\n  " + strings.Join(c.lines, "\n  ") + "\n```\n"
}

// drawWriters leads to a dataset from the first of its writers that the change affects.
func (l listing) drawWriters(c *flowchart, id string) {
	source := l.Graph.Source(id)
	if source == nil {
		return
	}
	for _, writer := range source.Writers {
		for _, pipeline := range l.Graph.PipelinesOf(writer) {
			if pipeline.Impact != lineage.ImpactNone {
				c.edge(c.job(pipeline), c.dataset(id), "")
				return
			}
		}
	}
}

func (c *flowchart) add(line string) {
	if !slices.Contains(c.lines, line) {
		c.lines = append(c.lines, line)
	}
}

func (c *flowchart) node(key, shape string) string {
	if c.ids[key] == "" {
		c.ids[key] = fmt.Sprint("n", len(c.ids))
		c.add(c.ids[key] + shape)
	}
	return c.ids[key]
}

func (c *flowchart) dataset(id string) string {
	return c.node("dataset "+id, "[("+mermaidText(cmp.Or(dataset.Written(id).Short(), id))+")]")
}

func (c *flowchart) job(p *lineage.Pipeline) string {
	name := p.Name
	if p.Kind == lineage.DataFrame {
		name = cmp.Or(p.Job, name)
	}
	return c.node(fmt.Sprint("job ", name, p.Impact), "["+mermaidText(marks[p.Impact.Status()]+"\u00a0"+name)+"]:::"+string(p.Impact))
}

func (c *flowchart) edge(from, to, column string) {
	if column != "" {
		to = "|" + mermaidText(column) + "| " + to
	} else {
		to = " " + to
	}
	c.add(from + " -->" + to)
}

// mermaidText quotes a label, with all that Mermaid could act on as entities. Of a long one it keeps both ends.
func mermaidText(text string) string {
	const half = 22
	runes := []rune(Printable(text))
	if len(runes) > 2*half {
		runes = slices.Concat(runes[:half], []rune("…"), runes[len(runes)-half:])
	}
	var out strings.Builder
	for _, r := range runes {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII || strings.ContainsRune(" ./,", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}
