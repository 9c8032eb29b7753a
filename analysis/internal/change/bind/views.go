package bind

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/change/match"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// ViewNamed finds the view that a change's source means. A table of that very
// name comes first.
func ViewNamed(g *lineage.Graph, name string) *lineage.Pipeline {
	if name == "" || g.Source(catalog.TableID(name)) != nil {
		return nil
	}
	for _, pipeline := range slices.Backward(g.Pipelines) {
		if pipeline.Kind == lineage.View && (pipeline.ID == name || strings.EqualFold(pipeline.Name, name)) {
			return pipeline
		}
	}
	// A database may be left out on either side, if that leaves one view.
	found := slices.DeleteFunc(slices.Clone(g.Pipelines), func(view *lineage.Pipeline) bool {
		have, want := "."+strings.ToLower(view.Name), "."+strings.ToLower(name)
		return view.Kind != lineage.View || !strings.HasSuffix(have, want) && !strings.HasSuffix(want, have)
	})
	namesake := func(source *lineage.Source) bool {
		start, ends := strings.CutSuffix(strings.ToLower(source.ID), strings.ToLower(name))
		return ends && (start == "" || strings.TrimRight(start, "/.:") != start)
	}
	if len(found) != 1 || slices.ContainsFunc(g.Sources, namesake) {
		return nil
	}
	return found[0]
}

// addToView takes a what-if change that names a view, as VIEW:COLUMN or
// view.column. It reports false for any other.
func (s editor) addToView(change schema.Change, text string) (bool, error) {
	g := s.base.Graph
	view := ViewNamed(g, change.Source)
	if dot := strings.LastIndex(change.Column, "."); change.Source == "" && dot > 0 {
		view, change.Column = ViewNamed(g, change.Column[:dot]), change.Column[dot+1:]
	}
	switch {
	case view == nil && change.Kind == schema.Conditions:
		return true, fmt.Errorf("the project's SQL files define no view %q", change.Source)
	case view == nil:
		return false, nil
	}
	change.Source, change.OldIndex, change.NewIndex = catalog.TableID(view.Name), -1, -1
	if change.Column != "" {
		state := s.viewState(change.Source, view)
		var err error
		if change, err = fitted(change, state); err != nil {
			return true, err
		}
		if at := catalog.Index(state.Columns, change.Column); at >= 0 {
			change.OldType, change.OldIndex = state.Columns[at].Type, at
		}
	}
	s.Change.Edits, s.ViewChanges = append(s.Change.Edits, change), append(s.ViewChanges, change)
	s.Bindings = append(s.Bindings, Binding{Source: change.Source, File: text, Reason: reasonNamed})
	return true, nil
}

// viewState is a view's columns after the changes so far.
func (s editor) viewState(id string, view *lineage.Pipeline) catalog.State {
	result := view.Steps[len(view.Steps)-1].Result
	var columns []schema.Column
	for _, column := range result.Columns() {
		columns = append(columns, schema.Column{Name: column.Name, Type: column.Type})
	}
	edited := match.Match(columns, columns, match.Hints{})
	for _, change := range s.ViewChanges {
		if change.Source == id && change.Column != "" {
			edited.Apply(change, catalog.Index(edited.After(), change.Column))
		}
	}
	return catalog.State{ID: id, Columns: edited.After(), Open: result.Open()}
}

// ChangedConditions reports the views that are to select other rows. No schema
// shows that, and all that read them get those rows.
func (s *Scenario) ChangedConditions(g *lineage.Graph) (findings []lineage.Finding) {
	for _, change := range s.ViewChanges {
		if view := ViewNamed(g, change.Source); view != nil && change.Kind == schema.Conditions {
			findings = append(findings, lineage.Finding{
				Rule: rule.ConditionsChanged, Status: lineage.Changed, Step: view.Steps[len(view.Steps)-1].ID, Source: change.Source, At: view.At,
				Message: fmt.Sprintf("%s has other conditions, so whatever reads it gets other rows", view.Name),
				Hint:    "to keep the old rows for some readers, keep the view in two versions",
			})
		}
	}
	return findings
}
