package check

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// qualify says what a comparison could not check, and why a type changed.
func (c *Check) qualify(after *evaluation, changes []schema.Change) (notes []string) {
	if after == c.before {
		return nil
	}
	for _, state := range after.catalog.States() {
		if given := c.scenario.Change.Schemas[state.ID]; given != nil && state.Untyped {
			notes = append(notes, fmt.Sprintf("%s has names alone, so the types of %s were not checked", given.Name, state.ID))
		}
		for _, change := range changes {
			if why := state.Why[change.Column]; change.Source == state.ID && change.Kind == schema.Retype && why != "" {
				notes = append(notes, fmt.Sprintf("in %s, %q is a string because of %s", state.Version.Name, change.Column, why))
			}
		}
	}
	for _, mismatch := range after.catalog.FormatMismatches() {
		reported := slices.ContainsFunc(after.misreads, func(m misread) bool { return m.Source == mismatch.Source })
		switch text := mismatch.Version.Name + " " + mismatch.Cause; {
		case c.request.ColumnsOnly && mismatch.AsDetected:
			notes = append(notes, text+"; only its columns were compared")
		case !reported && c.scenario.Change.Schemas[mismatch.Source] != nil:
			notes = append(notes, text+"; no step fails because of it")
		}
	}
	return notes
}

// unreadColumns tells of the what-if changes to a column that no job names, in case it was mistyped,
// and of the code that was left out and names a changed column.
func (c *Check) unreadColumns(r *Result) (notes []string) {
	for _, edit := range c.scenario.Change.Edits {
		column, _, _ := strings.Cut(edit.Column, ".")
		if column == "" || !c.asked[edit.Source] || edit.Kind == schema.Add || edit.Kind == schema.Reorder || r.Before.Source(edit.Source) == nil {
			continue
		}
		note := ""
		if named, others := namesRead(r.Before, edit.Source, column); !named && r.Impact != lineage.ImpactBreaks && !isQueried(r.Graph, column) {
			if note = fmt.Sprintf("%s of %s: nothing reads it by name", column, edit.Source); edit.Tentative {
				note = column + ": nothing reads it by name"
				others = namesShown(c.plain)
			}
			if r.Before.Source(edit.Source).Open {
				note += strings.Replace(bind.Suggestion(others, column), ":", ";", 1)
			}
		}
		for _, note := range []string{c.leftOutNaming(r, column), note} {
			if note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// isQueried reports whether SQL that is not followed may use a column.
func isQueried(g *lineage.Graph, column string) bool {
	return slices.ContainsFunc(g.Findings, func(f lineage.Finding) bool {
		step := g.Step(f.Step)
		return f.Brought() && step != nil && step.Op == lineage.OpUnreadQuery && words.Same(f.Column, column)
	})
}

// namesShown are all the columns that jobs ask of sources without a schema.
func namesShown(e *evaluation) (columns []schema.Column) {
	for _, name := range e.evidence().Names() {
		columns = append(columns, schema.Column{Name: name})
	}
	return columns
}

// namesRead reports whether a pipeline of a source names a column, and lists the other names that they read.
func namesRead(g *lineage.Graph, source, column string) (named bool, others []schema.Column) {
	for _, pipeline := range g.PipelinesOf(source) {
		for _, step := range pipeline.Steps {
			for i := range step.Reads {
				if read := &step.Reads[i]; !read.Carried && words.Same(read.Name, column) {
					return true, nil
				} else if read.Asked {
					others = append(others, schema.Column{Name: read.Name})
				}
			}
		}
	}
	return false, others
}

func (c *Check) leftOutNaming(r *Result, column string) string {
	const most = 3
	var files []string
	for _, left := range r.LeftOut {
		if !left.Test && !lang.IsSQL(left.File) && !slices.Contains(files, left.File) && c.project.mentions(left.File, column) {
			files = append(files, left.File)
		}
	}
	if len(files) > most {
		files = append(files[:most], fmt.Sprintf("%d more files", len(files)-most))
	}
	if len(files) == 0 {
		return ""
	}
	return fmt.Sprintf("%s is named in %s, of which some code was left out", column, strings.Join(files, ", "))
}

// mentions reports whether a file has a word in any letter case, or cannot be read.
func (p *Project) mentions(file, word string) bool {
	text, err := p.Text(span.Span{File: file})
	return err != nil || words.Has(text, word)
}

// unreadable lists the project's data files that gave no schema.
func unreadable(e *evaluation) (problems []lineage.Problem) {
	for _, state := range e.catalog.States() {
		if v := state.Version; v != nil && v.Err != nil && !state.Fixed {
			problems = append(problems, lineage.Problem{At: span.Span{File: v.Name}, Message: "no schema was read: it " + v.Err.Error()})
		}
	}
	return problems
}
