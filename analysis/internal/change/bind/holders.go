package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/schema"
)

// target is the sources that a what-if change goes to.
type target struct {
	sources []int
	// column is the change's, without a source's name before it.
	column, reason string
	// tentative says that nothing shows which of the sources has the column, if any has.
	tentative bool
}

// targetOf finds the sources of a change.
func (s editor) targetOf(change schema.Change) (t target, err error) {
	t = target{column: change.Column, reason: reasonNamed}
	if column, dotted := strings.CutPrefix(change.Column, Every+"."); change.Source == Every || dotted && change.Source == "" {
		return s.everyHolder(change.Kind, column)
	}
	if change.Source != "" {
		// A choice among sources puts one before the whole of orders.total.
		if own, column, split := splitAt(change.Column, strings.LastIndex(change.Column, ".")); split && dataset.Written(own).Means(dataset.Written(change.Source)) {
			if found, err := s.named(change.Source, ""); err == nil && !s.has(found[0], change.Column) {
				t.column = column
			}
		}
		t.sources, err = s.named(change.Source, heldColumn(change.Kind, t.column))
		return t, err
	}
	holders := s.where(s.all(), func(at int) bool { return s.holds(at, change) })
	if len(holders) == 0 {
		if t, named, err := s.bySourceName(change); named {
			return t, err
		}
		holders = s.where(s.all(), func(at int) bool { return !s.states[at].Gone && s.has(at, change.Column) })
	}
	inputs := indexes(s.states, isInput)
	switch isNew := change.Kind == schema.Add && !strings.Contains(change.Column, "."); {
	case len(s.states) == 1:
		t.sources, t.reason = []int{0}, reasonOnly
	case isNew && len(inputs) == 1:
		t.sources, t.reason = inputs, reasonOnlyInput
	case isNew:
		err = ambiguous("say which source gains the column, as SOURCE:COLUMN", s.states, describeSize)
	case len(holders) > 0:
		return s.amongHolders(holders, change.Column)
	default:
		return s.amongCandidates(change.Column)
	}
	return t, err
}

// Every stands, in place of a source, for all that have a column.
const Every = "*"

// everyHolder finds all the sources that have a column from outside. Those that jobs copy it into lose it through them.
func (s editor) everyHolder(kind schema.ChangeKind, column string) (target, error) {
	if kind == schema.Add {
		return target{}, errors.New("say which source gains the column, as SOURCE:COLUMN")
	}
	holders := s.where(s.all(), func(at int) bool { return s.holds(at, schema.Change{Column: column}) && !s.states[at].Fixed })
	if outside := s.where(holders, func(at int) bool { return !s.states[at].Written }); len(outside) > 0 {
		holders = outside
	}
	if len(holders) == 0 {
		return s.amongCandidates(column)
	}
	return target{sources: holders, column: column, reason: "has the column"}, nil
}

// heldColumn is the column that a change's source must have before it, if any.
func heldColumn(kind schema.ChangeKind, column string) string {
	if kind == schema.Add {
		return ""
	}
	return column
}

func splitAt(text string, dot int) (before, after string, split bool) {
	if dot <= 0 {
		return "", text, false
	}
	return text[:dot], text[dot+1:], true
}

func (s editor) all() []int { return indexes(s.states, func(catalog.State) bool { return true }) }

// holds reports whether a source is known to have the very column, or a struct with such a field.
func (s editor) holds(at int, change schema.Change) bool {
	state := s.states[at]
	if change.Kind == schema.Rename && catalog.Index(s.former[state.ID], change.Column) >= 0 && catalog.Index(state.Columns, change.To) >= 0 {
		return true
	}
	head, _, _ := strings.Cut(change.Column, ".")
	i := catalog.Index(state.Columns, head)
	return !state.Gone && (catalog.Index(state.Columns, change.Column) >= 0 || i >= 0 && len(FieldsOf(state.Columns[i].Type)) > 0)
}

// bySourceName reads silver.people.name as a source and a column, as SQL does. The longest name that fits counts.
func (s editor) bySourceName(change schema.Change) (t target, named bool, err error) {
	for dot := strings.LastIndex(change.Column, "."); dot > 0; dot = strings.LastIndex(change.Column[:dot], ".") {
		source, column, _ := splitAt(change.Column, dot)
		if exact, _ := s.endingIn(source); len(exact)+len(s.meantBy(dataset.Written(source))) > 0 {
			t = target{column: column, reason: reasonNamed}
			t.sources, err = s.named(source, heldColumn(change.Kind, column))
			return t, true, err
		}
	}
	source, column, split := splitAt(change.Column, strings.LastIndex(change.Column, "."))
	head, _, _ := strings.Cut(change.Column, ".")
	if !split || len(s.states) == 1 || len(s.shown.Undecided(head)) > 0 || slices.ContainsFunc(s.all(), func(at int) bool { return s.has(at, head) }) {
		return t, false, nil
	}
	return t, true, s.unknown(source, column)
}

// amongHolders chooses among the sources that are known to have a column. It prefers those that come
// from outside, and of those the ones with a name.
func (s editor) amongHolders(holders []int, column string) (target, error) {
	t := target{sources: holders, column: column, reason: "only source with the column"}
	if upstream := s.where(holders, func(at int) bool { return isInput(s.states[at]) }); len(upstream) > 0 && len(upstream) < len(holders) {
		t.sources, t.reason = upstream, "only source with the column that comes from outside"
	} else if len(upstream) == 0 && s.madeOfUndecided(holders, column) {
		return s.amongCandidates(column)
	}
	named := s.where(t.sources, func(at int) bool { return !s.states[at].Open || nameOf(s.states[at]).Short() != "" })
	switch {
	case len(named) == 0:
		t.reason = "needs the column, under a name that only run time knows"
	case !s.areOne(named):
		return t, ambiguous("several sources have the column: say which, as SOURCE:COLUMN", pick(s.states, holders), describeSize)
	default:
		t.sources = s.withSpellings(named, s.meantBy(dataset.Table(nameOf(s.states[named[0]]).Short())), column)
	}
	return t, nil
}

// madeOfUndecided reports whether jobs write some sources from one that may have the column.
func (s editor) madeOfUndecided(written []int, column string) bool {
	return slices.ContainsFunc(s.shown.Undecided(column), func(need evidence.Need) bool {
		return !slices.Equal(s.originsOf(written, column), written) || slices.ContainsFunc(need.Choice.Sources, func(from string) bool {
			return slices.ContainsFunc(written, func(at int) bool { return s.feeds(from, s.states[at].ID) })
		})
	})
}

// originsOf gives, for sources that jobs copy a column into, the sources that it is copied from.
func (s editor) originsOf(some []int, column string) []int {
	var ids []string
	for _, at := range some {
		ids = append(ids, s.shown.Origins(s.states[at].ID, column)...)
	}
	return indexes(s.states, func(state catalog.State) bool { return slices.Contains(ids, state.ID) })
}

// amongCandidates is for a column that no source is known to have. It goes from all that may have it.
func (s editor) amongCandidates(column string) (target, error) {
	t := target{column: column, reason: Whichever, tentative: true}
	head, _, _ := strings.Cut(column, ".")
	var groups [][]int
	for _, need := range s.shown.Undecided(head) {
		groups = append(groups, s.originsOf(indexes(s.states, func(state catalog.State) bool { return slices.Contains(need.Choice.Sources, state.ID) }), head))
	}
	if t.sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(groups...)))); len(groups) > 0 {
		if !slices.ContainsFunc(t.sources, func(at int) bool {
			return !slices.ContainsFunc(groups, func(group []int) bool { return !slices.Contains(group, at) })
		}) {
			return t, ambiguous("several sources have the column, and no job shows which: say it, as SOURCE:COLUMN", pick(s.states, t.sources), describeSize)
		}
		return t, nil
	}
	if t.sources = indexes(s.states, func(state catalog.State) bool { return state.Open && isInput(state) && !state.Gone }); len(t.sources) > 0 {
		return t, nil
	}
	var all []schema.Column
	for _, state := range s.states {
		all = append(all, state.Columns...)
	}
	return t, fmt.Errorf("no source has a column %q%s", column, Suggestion(all, column))
}
