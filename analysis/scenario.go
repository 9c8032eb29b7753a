package analysis

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/diff"
	"faultline/analysis/internal/whatif"
	"faultline/analysis/schema"
)

// scenario is the sources as the what-if changes so far have left them.
type scenario struct {
	*check
	states []catalog.State
	diffs  map[string]*diff.Diff
	// former are the sources' columns in the baseline.
	former map[string][]schema.Column
}

// bindChanges reads the what-if changes, and finds the source and column of each.
func (c *check) bindChanges() error {
	if len(c.request.Changes) == 0 {
		return nil
	}
	s := scenario{check: c, diffs: map[string]*diff.Diff{}, former: map[string][]schema.Column{}}
	unedited := c.before.catalog.After(c.change).Forgiving(c.givenFiles())
	for _, was := range c.before.catalog.States() {
		now := c.before.catalog.Under(unedited, was.ID)
		s.diffs[was.ID], s.former[was.ID] = c.match(was, now), was.Columns
		now.Columns, now.Open = s.diffs[was.ID].After(), was.Open && !now.Described()
		s.states = append(s.states, now)
	}
	for i, text := range c.request.Changes {
		if err := s.add(text); err != nil {
			return about(err, fmt.Sprintf("change %q", text), InChanges, i)
		}
	}
	return nil
}

func (s scenario) add(text string) error {
	change, err := whatif.Parse(text)
	if err != nil {
		return err
	}
	if isView, err := s.addToView(change, text); isView {
		return err
	}
	at, reason, err := s.sourceOf(&change)
	if err != nil {
		return err
	}
	state := &s.states[at]
	change.Source = state.ID
	switch {
	case state.Gone:
		return fmt.Errorf("%s is already gone", state.ID)
	case change.Column == "":
		state.Gone = true
		if change.Kind == schema.Rename && !state.Open {
			for _, id := range catalog.RenamedIDs(change) {
				s.change.Schemas[id] = catalog.Described(slices.Clone(state.Columns), state.ID+", renamed")
			}
		}
	default:
		if s.confirms(change, *state) {
			return nil
		}
		if change, err = fitted(change, *state); err != nil {
			return err
		}
		s.diffs[state.ID].Apply(change, catalog.Index(state.Columns, change.Column))
		state.Columns = s.diffs[state.ID].After()
	}
	s.change.Edits = append(s.change.Edits, change)
	s.bindings = append(s.bindings, Binding{Source: state.ID, File: text, Reason: reason})
	return nil
}

// confirms takes a rename that a new schema has already made for the user's word
// that it is one.
func (s scenario) confirms(change schema.Change, state catalog.State) bool {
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

// sourceOf finds the source of a change, as an index of the states.
func (s scenario) sourceOf(change *schema.Change) (at int, reason string, err error) {
	if change.Source != "" {
		at, err = named(s.states, change.Source)
		return at, reasonNamed, err
	}
	has := func(state catalog.State) bool {
		if change.Kind == schema.Rename && catalog.Index(s.former[state.ID], change.Column) >= 0 && catalog.Index(state.Columns, change.To) >= 0 {
			return true
		}
		head, _, _ := strings.Cut(change.Column, ".")
		i := catalog.Index(state.Columns, head)
		return !state.Gone && (catalog.Index(state.Columns, change.Column) >= 0 || i >= 0 && state.Columns[i].Type.Kind == schema.Struct)
	}
	holders := indexes(s.states, has)
	if dot := strings.LastIndex(change.Column, "."); len(holders) == 0 && dot > 0 {
		if at, err := named(s.states, change.Column[:dot]); err == nil && s.states[at].Format == catalog.Table {
			change.Column = change.Column[dot+1:] // emp.salary, as SQL has it
			return at, reasonNamed, nil
		}
	}
	inputs := indexes(s.states, isInput)
	upstream := indexes(s.states, func(state catalog.State) bool { return isInput(state) && has(state) })
	switch isNew := change.Kind == schema.Add && !strings.Contains(change.Column, "."); {
	case len(s.states) == 1:
		return 0, reasonOnly, nil
	case isNew && len(inputs) == 1:
		return inputs[0], reasonOnlyInput, nil
	case isNew:
		return 0, "", unsure("say which source gains the column, as SOURCE:COLUMN", s.states, describeSize)
	case len(holders) == 1:
		return holders[0], "only source with the column", nil
	case len(upstream) == 1:
		return upstream[0], "only source with the column that comes from outside", nil
	case len(holders) > 1:
		return 0, "", unsure("several sources have the column: say which, as SOURCE:COLUMN", pick(s.states, holders), describeSize)
	}
	if open := indexes(s.states, func(state catalog.State) bool { return state.Open && isInput(state) }); len(open) > 0 {
		return 0, "", unsure("no source is known to have the column: say which has, as SOURCE:COLUMN", pick(s.states, open), describeSize)
	}
	var all []schema.Column
	for _, state := range s.states {
		all = append(all, state.Columns...)
	}
	return 0, "", fmt.Errorf("no source has a column %q%s", change.Column, suggestion(all, change.Column))
}

// fitted checks a change against its source's columns, and spells the column as
// the source does. A change to a struct's field becomes one to the struct's type.
func fitted(change schema.Change, state catalog.State) (schema.Change, error) {
	at := catalog.Index(state.Columns, change.Column)
	if head, rest, nested := strings.Cut(change.Column, "."); at < 0 && nested {
		if i := catalog.Index(state.Columns, head); i >= 0 && state.Columns[i].Type.Kind == schema.Struct {
			change.Column = rest
			return withinStruct(change, state.Columns[i])
		}
	}
	clash := catalog.Index(state.Columns, change.To)
	switch {
	case state.Fixed:
		return change, fmt.Errorf("%s is read as %s, whose columns are always the same", state.ID, state.Format)
	case change.Kind == schema.Add && at >= 0:
		return change, fmt.Errorf("%s already has a column %q", state.ID, state.Columns[at].Name)
	case change.Kind == schema.Rename && clash >= 0 && clash != at:
		return change, fmt.Errorf("%s already has a column %q", state.ID, state.Columns[clash].Name)
	case change.Kind != schema.Add && at < 0 && !state.Open:
		return change, fmt.Errorf("%s has no column %q%s", state.ID, change.Column, suggestion(state.Columns, change.Column))
	case at >= 0:
		change.Column = state.Columns[at].Name
	}
	return change, nil
}

func withinStruct(change schema.Change, outer schema.Column) (schema.Change, error) {
	fields := outer.Type.Fields
	inner, err := fitted(change, catalog.State{ID: outer.Name, Columns: fields})
	if err != nil {
		return change, err
	}
	edited := diff.Match(fields, fields, diff.Hints{})
	edited.Apply(inner, catalog.Index(fields, inner.Column))
	change.Kind, change.Column, change.To, change.NewType = schema.Retype, outer.Name, "", schema.StructOf(edited.After())
	return change, nil
}

func suggestion(columns []schema.Column, name string) string {
	best, bestScore := "", 0.5
	for _, column := range columns {
		if score := diff.Likeness(column.Name, name); score > bestScore {
			best, bestScore = column.Name, score
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(": did you mean %s?", whatif.Quote(best))
}
