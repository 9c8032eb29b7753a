package analysis

import (
	"fmt"
	"slices"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// qualify says what a comparison could not check, and why a type changed.
func (c *check) qualify(after *evaluation, changes []schema.Change) (notes []string) {
	if after == c.before {
		return nil
	}
	for _, state := range after.catalog.States() {
		if given := c.change.Schemas[state.ID]; given != nil && state.Untyped {
			notes = append(notes, fmt.Sprintf("%s has names alone, so the types of %s were not checked", given.Name, state.ID))
		}
		for _, change := range changes {
			if why := state.Why[change.Column]; change.Source == state.ID && change.Kind == schema.Retype && why != "" {
				notes = append(notes, fmt.Sprintf("in %s, %q is a string because of %s", state.Version.Name, change.Column, why))
			}
		}
	}
	for _, suspect := range after.catalog.Suspects() {
		reported := slices.ContainsFunc(after.misreads, func(m misread) bool { return m.Source == suspect.Source })
		switch text := suspect.Version.Name + " " + suspect.Cause; {
		case c.request.ColumnsOnly && suspect.Forgiven:
			notes = append(notes, text+"; only its columns were compared")
		case !reported && c.change.Schemas[suspect.Source] != nil:
			notes = append(notes, text+"; no step fails because of it")
		}
	}
	return notes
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
