package evidence

import (
	"maps"
	"slices"

	"faultline/analysis/internal/lang/words"
)

func (e *Evidence) find(name string) *column {
	if e == nil {
		return nil
	}
	return e.columns[words.Fold(name)]
}

// Has reports whether a source is shown to have a column.
func (e *Evidence) Has(source, name string) bool {
	c := e.find(name)
	return c != nil && c.has[source]
}

// Lacks reports whether a source is shown to have no column of this name.
func (e *Evidence) Lacks(source, name string) bool {
	c := e.find(name)
	return c != nil && c.lacks(source)
}

// Holders lists the sources that are shown to have a column, in the order of their ids.
func (e *Evidence) Holders(name string) []string {
	c := e.find(name)
	if c == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.has)), c.lacks)
}

// Names lists every column that is asked for, in alphabetical order.
func (e *Evidence) Names() (names []string) {
	if e == nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(e.columns)) {
		names = append(names, e.columns[key].name)
	}
	return names
}

// Undecided lists the needs of a column whose source nothing settles, with those that pass
// back through copies. Each has its Choice under this evidence. One that was passed back
// has no Step.
func (e *Evidence) Undecided(name string) (needs []Need) {
	c := e.find(name)
	if c == nil {
		return nil
	}
	for _, need := range slices.Concat(c.needs, e.passedBack(c)) {
		if need.Choice = e.Choose(&need); !need.Choice.Decided && len(need.Choice.Sources) > 0 {
			needs = append(needs, need)
		}
	}
	return needs
}

// Origins lists the sources that a dataset's column may be copied from, however many
// jobs lie between. It is the dataset itself if no job copies the column into it.
func (e *Evidence) Origins(dataset, name string) (origins []string) {
	seen := map[string]bool{}
	for pending := []string{dataset}; len(pending) > 0; pending = pending[1:] {
		target := pending[0]
		if seen[target] {
			continue
		}
		seen[target] = true
		var from []string
		if e != nil {
			for _, copied := range e.copies[target] {
				from = append(from, e.Choose(&Need{Column: name, Sources: copied.sourcesOf(name)}).Sources...)
			}
		}
		if pending = append(pending, from...); len(from) == 0 {
			origins = append(origins, target)
		}
	}
	return origins
}
