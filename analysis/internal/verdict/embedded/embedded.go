// Package embedded finds the uses of a column that no job's graph shows: SQL that a database's client, an
// orchestrator, a shell script or a language that is not read may run, and tables that are named to other libraries.
package embedded

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Code is a project's.
type Code struct {
	// Graph shows what its jobs run.
	Graph *lineage.Graph
	// Passages lists at least those that may use one of some columns of one of some tables. With no columns, any counts.
	Passages func(tables, columns words.Set) []sql.Passage
	// Mentions says whether a file's text has a word.
	Mentions func(file, word string) bool
}

// Column is one of a dataset, or with no name the dataset itself.
type Column struct{ Dataset, Name string }

// Use says that a passage may use the column at an index.
type Use struct {
	Index int
	sql.Passage
}

// Uses lists the first use of each column in each file.
func (code Code) Uses(wanted []Column) (uses []Use) {
	byTable, tables, columns, names := map[string][]int{}, words.Set{}, words.Set{}, make([]dataset.Name, len(wanted))
	for i, column := range wanted {
		if names[i] = code.nameOf(column.Dataset); names[i].Short() != "" {
			byTable[names[i].Short()] = append(byTable[names[i].Short()], i)
			tables[firstWord(names[i].Short())], columns[firstWord(column.Name)] = true, true
		}
	}
	if len(tables) == 0 {
		return nil
	}
	if columns[""] {
		columns = nil
	}
	type key struct {
		index int
		file  string
	}
	seen, run := map[key]bool{}, code.stepsByFile()
	for _, passage := range code.Passages(tables, columns) {
		for _, table := range passage.Tables {
			name, file := dataset.Table(table), passage.Places[0].File
			for _, i := range byTable[name.Short()] {
				if !seen[key{i, file}] && !name.Differs(names[i]) && code.mayUse(passage, wanted[i], run) {
					seen[key{i, file}], uses = true, append(uses, Use{i, passage})
				}
			}
		}
	}
	return uses
}

func firstWord(name string) string {
	for word := range words.In(words.Fold(name)) {
		return word
	}
	return ""
}

func (code Code) nameOf(id string) dataset.Name {
	if source := code.Graph.Source(id); source != nil && source.Format == "table" {
		return dataset.Table(id)
	}
	return dataset.Written(strings.TrimPrefix(id, "jdbc:"))
}

func (code Code) stepsByFile() map[string][]*lineage.Step {
	steps := map[string][]*lineage.Step{}
	for _, step := range code.Graph.Steps {
		steps[step.At.File] = append(steps[step.At.File], step)
	}
	return steps
}

func (code Code) mayUse(passage sql.Passage, column Column, run map[string][]*lineage.Step) bool {
	for _, place := range passage.Places {
		if passage.Text != "" && slices.ContainsFunc(run[place.File], func(step *lineage.Step) bool { return holds(place, step.At) }) {
			return false // A job runs it, so the graph has its columns.
		}
	}
	name, _, _ := strings.Cut(column.Name, ".")
	if passage.Reach == sql.AnyColumn || name == "" || words.Has(passage.Text, name) {
		return true
	}
	// Where a job reads the table, as JDBC does with SELECT *, the graph tells what the rest of the file needs.
	file := passage.Places[0].File
	readsTable := func(step *lineage.Step) bool {
		return step.Role == lineage.Input && slices.Contains(step.Parents, column.Dataset)
	}
	return passage.Reach == sql.NamedInFile && code.Mentions(file, name) && (passage.Text == "" || !slices.ContainsFunc(run[file], readsTable))
}

func holds(outer, inner span.Span) bool {
	return outer.Cell == inner.Cell && outer.Start <= inner.Start && inner.Start < outer.End
}

// Add returns a graph with a pipeline for each file that may use a column which a change takes away or retypes.
func (code Code) Add(g *lineage.Graph, changes []schema.Change) *lineage.Graph {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c schema.Change) bool {
		return c.Kind == schema.Add || c.Kind == schema.Reorder || c.Kind == schema.Rename && words.Same(c.Column, c.To)
	})
	wanted := make([]Column, len(changes))
	for i, change := range changes {
		wanted[i] = Column{change.Source, change.Column}
	}
	doubted := words.Set{}
	for _, finding := range g.Findings {
		if finding.Brought() && finding.Rule == rule.Escaped {
			doubted[finding.At.File] = true
		}
	}
	var steps []*lineage.Step
	var findings []lineage.Finding
	for _, use := range code.Uses(wanted) {
		if at := use.Places[0]; !doubted[at.File] {
			doubted[at.File] = true
			step := &lineage.Step{ID: at.File + "/unread SQL", Kind: cmp.Or(use.Callee, "unread SQL"), Op: lineage.OpUnreadQuery, Role: lineage.Escape, At: at}
			if source := changes[use.Index].Source; g.Source(source) != nil {
				step.Parents = []string{source}
			}
			steps, findings = append(steps, step), append(findings, doubt(step, use, &changes[use.Index]))
		}
	}
	if steps == nil {
		return g
	}
	g = g.Clone()
	g.Steps, g.Findings = append(g.Steps, steps...), append(g.Findings, findings...)
	for _, step := range steps {
		added := &lineage.Pipeline{ID: step.ID, Name: step.At.File, Kind: lineage.Query, Job: step.At.File, At: step.At, Steps: []*lineage.Step{step}}
		if at := slices.IndexFunc(g.Pipelines, func(p *lineage.Pipeline) bool { return p.At.File == step.At.File }); at >= 0 {
			added.Job, added.Name = g.Pipelines[at].Job, g.Pipelines[at].Job+": "+step.Kind
		}
		g.Pipelines = append(g.Pipelines, added)
	}
	lineage.Link(g)
	return g
}

func doubt(step *lineage.Step, use Use, change *schema.Change) lineage.Finding {
	subject := strings.TrimPrefix(change.Column+" of "+change.Source, " of ")
	message := "the SQL here is not followed, and may use " + subject
	if use.Text == "" {
		message = fmt.Sprintf("%s is given the table %s, and cannot be followed", use.Callee, use.Tables[0])
	}
	return lineage.Finding{
		Rule: rule.Escaped, Status: lineage.Unknown, State: lineage.New, Step: step.ID, At: step.At, Column: change.Column, Source: change.Source,
		Change: change, Cause: rule.Cause(change), Message: message, Hint: "check that code by hand", Question: fmt.Sprintf("does the code at %s use %s?", step.At, subject),
	}
}
