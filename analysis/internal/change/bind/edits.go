package bind

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/change/match"
	"faultline/analysis/internal/change/whatif"
	"faultline/analysis/schema"
)

// editor holds the sources as the what-if changes so far have left them.
type editor struct {
	*Scenario
	sources
	// made are the texts of the changes so far, each with its source.
	made  map[string]bool
	diffs map[string]*match.Diff
	// former are the sources' columns in the baseline.
	former map[string][]schema.Column
}

// BindChanges reads the what-if changes, and finds the source and column of each. They come on top of the new schemas.
func (s *Scenario) BindChanges(texts []string) error {
	return s.bindChanges(texts, func(text string) string { return fmt.Sprintf("change %q", text) })
}

func (s *Scenario) bindChanges(texts []string, subject func(text string) string) error {
	if len(texts) == 0 {
		return nil
	}
	e := editor{Scenario: s, sources: s.sources(), made: map[string]bool{}, diffs: map[string]*match.Diff{}, former: map[string][]schema.Column{}}
	unedited := s.base.Catalog.After(s.Change).WithDetectedFormat(s.GivenFiles())
	for i, was := range e.states {
		now := s.base.Catalog.Under(unedited, was.ID)
		e.diffs[was.ID], e.former[was.ID] = s.match(was, now), was.Columns
		now.Columns, now.Open = e.diffs[was.ID].After(), was.Open && !now.Described()
		e.states[i] = now
	}
	for i, text := range texts {
		if err := e.add(text); err != nil {
			return about(err, subject(text), InChanges, i)
		}
	}
	return nil
}

// BindColumn is BindChanges for one change that only serves to name a column, which is the subject of any error.
func (s *Scenario) BindColumn(text, column string) error {
	return s.bindChanges([]string{text}, func(string) string { return column })
}

func (s editor) add(text string) error {
	change, err := whatif.Parse(text)
	if err != nil {
		return err
	}
	if isView, err := s.addToView(change, text); isView {
		return err
	}
	to, err := s.targetOf(change)
	if err != nil {
		return err
	}
	for _, at := range to.sources {
		change.Source, change.Column, change.Tentative = s.states[at].ID, to.column, to.tentative
		// Two spellings of one dataset may both be named, and each means the other too.
		key := whatif.Format(change)
		if s.made[key] && len(to.sources) > 1 {
			continue
		}
		s.made[key] = true
		if err := s.apply(change, &s.states[at], Binding{Source: change.Source, File: text, Reason: to.reason}); err != nil {
			return err
		}
	}
	return nil
}

func (s editor) apply(change schema.Change, state *catalog.State, binding Binding) (err error) {
	switch {
	case state.Gone:
		return fmt.Errorf("%s is already gone", state.ID)
	case change.Column == "":
		state.Gone = true
		if change.Kind == schema.Rename && !state.Open {
			for _, id := range catalog.RenamedIDs(change) {
				s.Change.Schemas[id] = catalog.Described(slices.Clone(state.Columns), state.ID+", renamed")
			}
		}
	default:
		if !state.Open && s.confirms(change, *state) {
			return nil
		}
		if change, err = fitted(change, *state); err != nil {
			return err
		}
		s.diffs[state.ID].Apply(change, catalog.Index(state.Columns, change.Column))
		state.Columns = s.diffs[state.ID].After()
	}
	s.Change.Edits, s.Bindings = append(s.Change.Edits, change), append(s.Bindings, binding)
	return nil
}

// confirms takes a rename that a new schema has already made for the user's word
// that it is one.
func (s editor) confirms(change schema.Change, state catalog.State) bool {
	from, to := catalog.Index(s.former[state.ID], change.Column), catalog.Index(state.Columns, change.To)
	if change.Kind != schema.Rename || from < 0 || to < 0 {
		return false
	}
	rename := Rename{Source: state.ID, From: s.former[state.ID][from].Name, To: state.Columns[to].Name}
	has := func(columns []schema.Column, name string) bool {
		return slices.ContainsFunc(columns, func(c schema.Column) bool { return c.Name == name })
	}
	if has(state.Columns, rename.From) || has(s.former[state.ID], rename.To) {
		return false
	}
	s.renames = append(slices.Clip(s.renames), rename)
	return true
}

// fitted checks a change against its source's columns, and spells the column as
// the source does. A change to a struct's field becomes one to the struct's type.
func fitted(change schema.Change, state catalog.State) (schema.Change, error) {
	at := catalog.Index(state.Columns, change.Column)
	if head, rest, nested := strings.Cut(change.Column, "."); at < 0 && nested {
		if i := catalog.Index(state.Columns, head); i >= 0 && len(FieldsOf(state.Columns[i].Type)) > 0 {
			change.Column = rest
			return withinStruct(change, state.Columns[i])
		} else if i >= 0 && !state.Columns[i].Type.Known() {
			return change, nil
		}
	}
	clash := catalog.Index(state.Columns, change.To)
	switch {
	case state.Fixed:
		return change, fmt.Errorf("%s is read as %s, whose columns are always the same", state.ID, state.Format)
	case state.Open && (at < 0 || !state.Columns[at].Type.Known()):
		// Its columns are those that the code asks for, which may be written for the change already.
		if at >= 0 {
			change.Column = state.Columns[at].Name
		}
		return change, nil
	case change.Kind == schema.Reorder && (clash < 0 || clash == at):
		return change, fmt.Errorf("%s has no other column %q%s", state.ID, change.To, Suggestion(state.Columns, change.To))
	case change.Kind == schema.Add && at >= 0:
		return change, fmt.Errorf("%s already has a column %q", state.ID, state.Columns[at].Name)
	case change.Kind == schema.Rename && clash >= 0 && clash != at:
		return change, fmt.Errorf("%s already has a column %q", state.ID, state.Columns[clash].Name)
	case change.Kind != schema.Add && at < 0 && !state.Open:
		return change, fmt.Errorf("%s has no column %q%s", state.ID, change.Column, Suggestion(state.Columns, change.Column))
	case at >= 0:
		change.Column = state.Columns[at].Name
	}
	if change.Kind == schema.Reorder {
		change.To = state.Columns[clash].Name
	}
	return change, nil
}

// FieldsOf gives the fields of a struct, or of the structs in an array.
func FieldsOf(t schema.Type) []schema.Column {
	if t.Kind == schema.Array {
		return FieldsOf(t.Element())
	}
	if t.Kind != schema.Struct {
		return nil
	}
	return t.Fields
}

func withFields(t schema.Type, fields []schema.Column) schema.Type {
	if t.Kind == schema.Array {
		return schema.ArrayOf(withFields(t.Element(), fields))
	}
	return schema.StructOf(fields)
}

func withinStruct(change schema.Change, outer schema.Column) (schema.Change, error) {
	fields := FieldsOf(outer.Type)
	inner, err := fitted(change, catalog.State{ID: outer.Name, Columns: fields})
	if err != nil {
		return change, err
	}
	edited := match.Match(fields, fields, match.Hints{})
	edited.Apply(inner, catalog.Index(fields, inner.Column))
	change.Kind, change.Column, change.To, change.NewType = schema.Retype, outer.Name, "", withFields(outer.Type, edited.After())
	return change, nil
}

// Suggestion offers the column whose name is nearest, as the end of a message. It is empty if none is near.
func Suggestion(columns []schema.Column, name string) string {
	best, bestScore := "", 0.5
	for _, column := range columns {
		if score := match.Likeness(column.Name, name); score > bestScore {
			best, bestScore = column.Name, score
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(": did you mean %s?", whatif.Quote(best))
}
