package viewmodel

import (
	"slices"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Difference sets a source's columns before and after side by side.
type Difference struct {
	Source *lineage.Source
	// Origin says where the columns before came from.
	Origin string
	// Bindings are the new schema and the what-if changes that were given for it.
	Bindings []analysis.Binding
	// Whole is set if the change is to the source itself, and not to a column.
	Whole *schema.Change
	Pairs []Pair
	// Changed counts the pairs that differ.
	Changed int
}

// Compared reports whether the source has an after that is not simply its before.
func (d Difference) Compared() bool { return d.Changed > 0 || len(d.Bindings) > 0 || d.Whole != nil }

// Pair is one column before and after. Either side may be nil.
type Pair struct {
	Before, After *schema.Column
	Changes       []schema.Change
}

// Name is the column's name now or, if it has gone, before.
func (p Pair) Name() string {
	if p.After != nil {
		return p.After.Name
	}
	return p.Before.Name
}

// differences lists the sources, those with a new schema or a change first.
func differences(result *analysis.Result) []Difference {
	changes, bindings := map[string][]schema.Change{}, map[string][]analysis.Binding{}
	whole := map[string]*schema.Change{}
	for _, change := range result.Changes {
		if change.Column == "" {
			whole[change.Source] = &change
		} else {
			changes[change.Source] = append(changes[change.Source], change)
		}
	}
	for _, binding := range result.Bindings {
		bindings[binding.Source] = append(bindings[binding.Source], binding)
	}
	var touched, others []Difference
	for _, source := range slices.Concat(result.Graph.Sources, changedViews(result)) {
		d := Difference{Source: source, Origin: source.Origin, Bindings: bindings[source.ID], Whole: whole[source.ID]}
		before := source
		if old := result.Before.Source(source.ID); old != nil {
			before, d.Origin = old, old.Origin
		}
		d.Pairs = pairs(before.Columns, source.Columns, changes[source.ID])
		for _, pair := range d.Pairs {
			d.Changed += min(len(pair.Changes), 1)
		}
		if d.Compared() {
			touched = append(touched, d)
		} else {
			others = append(others, d)
		}
	}
	return append(touched, others...)
}

// changedViews stands a source in for each view that a what-if has changed.
func changedViews(result *analysis.Result) []*lineage.Source {
	var views []*lineage.Source
	for _, change := range result.Changes {
		listed := slices.ContainsFunc(views, func(view *lineage.Source) bool { return view.ID == change.Source })
		if !listed && result.Graph.Source(change.Source) == nil {
			views = append(views, &lineage.Source{ID: change.Source, Origin: "its definition"})
		}
	}
	return views
}

// pairs follows the new order, and keeps each dropped column near its old place.
func pairs(before, after []schema.Column, changes []schema.Change) []Pair {
	old, byNewName := map[string]*schema.Column{}, map[string][]schema.Change{}
	for i := range before {
		old[before[i].Name] = &before[i]
	}
	all := make([]Pair, len(after))
	for i := range after {
		all[i] = Pair{Before: old[after[i].Name], After: &after[i]}
		byNewName[after[i].Name] = nil
	}
	renamed := map[string]string{}
	for _, change := range changes {
		if change.Kind == schema.Rename {
			renamed[change.Column] = change.To
		}
	}
	var apart []schema.Change
	for _, change := range changes {
		name := change.Column
		if to, ok := renamed[name]; ok && change.Kind != schema.Add {
			name = to
		}
		if _, present := byNewName[name]; present && change.Kind != schema.Drop {
			byNewName[name] = append(byNewName[name], change)
		} else {
			apart = append(apart, change)
		}
	}
	for i := range all {
		all[i].Changes = byNewName[all[i].After.Name]
		if len(all[i].Changes) > 0 {
			all[i].Before = alone(all[i].Changes[0]).Before
		}
	}
	return merged(all, apart)
}

// merged adds the changes that belong to no present column: dropped ones, and
// those to the fields of a struct.
func merged(present []Pair, apart []schema.Change) []Pair {
	slices.SortStableFunc(apart, func(a, b schema.Change) int { return a.OldIndex - b.OldIndex })
	all := make([]Pair, 0, len(present)+len(apart))
	for _, change := range apart {
		kept := max(min(change.OldIndex-len(all), len(present)), 0)
		all = append(append(all, present[:kept]...), alone(change))
		present = present[kept:]
	}
	return append(all, present...)
}

func alone(change schema.Change) Pair {
	pair := Pair{
		Before:  &schema.Column{Name: change.Column, Type: change.OldType},
		After:   &schema.Column{Name: change.Column, Type: change.NewType},
		Changes: []schema.Change{change},
	}
	switch change.Kind {
	case schema.Add:
		pair.Before = nil
	case schema.Drop:
		pair.After = nil
	case schema.Rename:
		pair.After.Name = change.To
	}
	return pair
}
