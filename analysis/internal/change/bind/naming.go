package bind

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/change/match"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// sources finds what a person's word means among a project's sources. It gives them as indexes of the states.
type sources struct {
	states []catalog.State
	graph  *lineage.Graph
	shown  *evidence.Evidence
	linked func(id string) []string
}

func (s *Scenario) sources() sources {
	return sources{s.base.Catalog.States(), s.base.Graph, s.base.Evidence, s.base.Catalog.Linked}
}

// Named gives the ids of the sources that a person's word means.
func (s *Scenario) Named(written string) ([]string, error) {
	all := s.sources()
	found, err := all.named(written, "")
	ids := make([]string, len(found))
	for i, at := range found {
		ids[i] = all.states[at].ID
	}
	return ids, err
}

func nameOf(state catalog.State) dataset.Name {
	if state.Format == catalog.Table {
		return dataset.Table(state.ID)
	}
	return dataset.Path(state.ID)
}

// named finds every spelling of the dataset that was written. The column, which may be empty, is one that it has.
func (s sources) named(written, column string) ([]int, error) {
	found, err := s.spelt(written, column)
	ids := []string{catalog.TableID(written), strings.TrimSuffix(written, "/")}
	for _, at := range found {
		ids = append(ids, s.states[at].ID)
	}
	// A table and the path under it are one, though the project may read only the other.
	linked := indexes(s.states, func(state catalog.State) bool {
		return slices.ContainsFunc(ids, func(id string) bool {
			return slices.Contains(s.linked(id), state.ID) || slices.Contains(s.linked(state.ID), id)
		})
	})
	if linked = s.where(linked, func(at int) bool { return !slices.Contains(found, at) && s.mayHave(at, column) }); len(linked) > 0 {
		return append(found, linked...), nil
	}
	return found, err
}

func (s sources) spelt(written, column string) ([]int, error) {
	exact, loose := s.endingIn(written)
	meant := s.meantBy(dataset.Written(written))
	if len(exact) == 1 && s.states[exact[0]].ID == written {
		meant = s.where(meant, func(at int) bool { return !dataset.OtherFormat(written, s.states[at].ID) })
	}
	if len(exact) == 1 && (s.states[exact[0]].ID == written || s.mayHave(exact[0], column) || len(meant) < 2) {
		return s.withSpellings(exact, meant, column), nil
	}
	found := slices.Compact(slices.Sorted(slices.Values(slices.Concat(exact, meant))))
	if len(found) == 0 {
		found = loose
	}
	if len(found) == 0 {
		return nil, s.unknown(written, column)
	}
	if able := s.where(found, func(at int) bool { return s.mayHave(at, column) }); len(able) > 0 {
		found = able
	}
	if s.areOne(found) {
		return found, nil
	}
	if holders := s.where(found, func(at int) bool { return s.has(at, column) }); len(holders) > 0 && s.areOne(holders) {
		return s.withSpellings(holders, found, column), nil
	}
	return nil, ambiguous(fmt.Sprintf("several sources end with %q", written), pick(s.states, found), describeSize)
}

func (s sources) meantBy(name dataset.Name) []int {
	return indexes(s.states, func(state catalog.State) bool { return name.Means(nameOf(state)) })
}

// endingIn finds the sources whose id is what was written, or else ends with it as a whole part. The loose ones end with it anyhow.
func (s sources) endingIn(written string) (exact, loose []int) {
	name := strings.ToLower(path.Clean(strings.ReplaceAll(written, `\`, "/")))
	ids := func(fits func(id string) bool) []int {
		return indexes(s.states, func(state catalog.State) bool { return fits(strings.ToLower(path.Clean(state.ID))) })
	}
	if exact = indexes(s.states, func(state catalog.State) bool { return state.ID == written }); len(exact) == 0 {
		exact = ids(func(id string) bool { return id == name })
	}
	if len(exact) == 0 {
		exact = ids(func(id string) bool {
			start, ends := strings.CutSuffix(id, name)
			return ends && strings.TrimRight(start, "/.:") != start || strings.HasSuffix(id, ":${"+name+"}")
		})
	}
	if loose = ids(func(id string) bool { return strings.HasSuffix(id, name) }); len(loose) == 0 {
		// The path as the code has it, where the file was found by its name.
		loose = ids(func(id string) bool {
			return strings.HasSuffix(name, "/"+id) || strings.Contains(name, "/") && path.Base(id) == path.Base(name)
		})
	}
	return exact, loose
}

// withSpellings adds to one dataset's sources those of some others that are not known to differ from them, or from each other.
func (s sources) withSpellings(own, others []int, column string) []int {
	others = s.where(others, func(at int) bool {
		return !slices.Contains(own, at) && s.mayHave(at, column) && s.areOne(append(slices.Clone(own), at))
	})
	if !s.areOne(others) {
		return own
	}
	return slices.Concat(own, others)
}

// areOne reports whether no two of the sources are known to differ.
func (s sources) areOne(some []int) bool {
	for i, a := range some {
		if slices.ContainsFunc(some[:i], func(b int) bool { return s.differ(s.states[a], s.states[b]) }) {
			return false
		}
	}
	return true
}

func (s sources) differ(a, b catalog.State) bool {
	return nameOf(a).Differs(nameOf(b)) || s.feeds(a.ID, b.ID) || s.feeds(b.ID, a.ID) ||
		a.Described() && b.Described() && (a.Format != catalog.Table || b.Format != catalog.Table || !schema.StructOf(a.Columns).Equal(schema.StructOf(b.Columns)))
}

// feeds reports whether a job makes one source of another.
func (s sources) feeds(from, to string) bool {
	return slices.ContainsFunc(s.graph.PipelinesOf(from), func(p *lineage.Pipeline) bool {
		return slices.ContainsFunc(p.Steps, func(step *lineage.Step) bool { return step.Target == to })
	})
}

// has reports whether a source is known to have a column, or the column that holds such a field.
func (s sources) has(at int, column string) bool {
	head, _, _ := strings.Cut(column, ".")
	return column != "" && (catalog.Index(s.states[at].Columns, column) >= 0 || catalog.Index(s.states[at].Columns, head) >= 0)
}

func (s sources) mayHave(at int, column string) bool {
	return column == "" || s.states[at].Open || s.has(at, column)
}

func (s sources) where(some []int, holds func(at int) bool) []int {
	return slices.DeleteFunc(slices.Clone(some), func(at int) bool { return !holds(at) })
}

// unknown offers the nearest names for one that fits no source, and then the sources that have the column.
func (s sources) unknown(written, column string) error {
	name := dataset.Written(written)
	if at := slices.IndexFunc(s.graph.Steps, func(step *lineage.Step) bool {
		return step.Target != "" && (name.Means(dataset.Table(step.Target)) || name.Means(dataset.Path(step.Target)))
	}); at >= 0 {
		return fmt.Errorf("%s is written at %s, and nothing in the project reads it", s.graph.Steps[at].Target, s.graph.Steps[at].At)
	}
	const near, holding = 0.6, 0.5
	nearness, reasons := map[string]float64{}, map[string]string{}
	for at, state := range s.states {
		nearness[state.ID], reasons[state.ID] = match.Likeness(nameOf(state).Short(), name.Short()), describeSize(state)
		if s.has(at, column) {
			nearness[state.ID], reasons[state.ID] = max(nearness[state.ID], holding), "has "+column
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(s.states), func(a, b catalog.State) int { return cmp.Compare(nearness[b.ID], nearness[a.ID]) })
	reason := fmt.Sprintf("the project reads no source %q", written)
	if len(ranked) > 0 && nearness[ranked[0].ID] >= near {
		reason += "; did you mean " + ranked[0].ID + "?"
	}
	return ambiguous(reason, ranked, func(state catalog.State) string { return reasons[state.ID] })
}
