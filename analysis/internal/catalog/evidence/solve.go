package evidence

import (
	"maps"
	"slices"

	"faultline/analysis/internal/lang/words"
)

// Evidence is what all jobs together show of their sources. It never changes.
type Evidence struct {
	needs  []Need
	copies map[string][]Copy
	// columns are keyed by the name in lower case.
	columns map[string]*column
}

// Fact says that a source has a column, or has none of that name.
type Fact struct {
	Source, Column string
	Has            bool
}

// column is all that is known of one name. Names say nothing about each other.
type column struct {
	// name is its first spelling.
	name  string
	needs []Need
	// has holds a source only if it is known either way.
	has map[string]bool
}

// Solve draws the conclusions from all jobs' needs. Their order makes no difference.
func Solve(needs []Need, copies []Copy) *Evidence {
	e := &Evidence{needs: needs, copies: map[string][]Copy{}, columns: map[string]*column{}}
	for _, copied := range copies {
		e.copies[copied.Target] = append(e.copies[copied.Target], copied)
	}
	for _, need := range needs {
		c := e.column(need.Column)
		c.needs = append(c.needs, need)
	}
	for _, c := range e.columns {
		e.propagate(c)
	}
	return e
}

func (e *Evidence) column(name string) *column {
	key := words.Fold(name)
	if e.columns[key] == nil {
		e.columns[key] = &column{name: name, has: map[string]bool{}}
	}
	return e.columns[key]
}

// With returns the evidence with facts that the user has stated, which outweigh what the code suggests.
func (e *Evidence) With(facts []Fact) *Evidence {
	if e == nil {
		e = Solve(nil, nil)
	}
	with := &Evidence{needs: e.needs, copies: e.copies, columns: maps.Clone(e.columns)}
	stated := map[*column]bool{}
	for _, fact := range facts {
		c := with.column(fact.Column)
		if !stated[c] {
			c = &column{name: c.name, needs: c.needs, has: map[string]bool{}}
			with.columns[words.Fold(fact.Column)], stated[c] = c, true
		}
		c.has[fact.Source] = fact.Has
	}
	for c := range stated {
		with.propagate(c)
	}
	return with
}

// propagate is unit propagation, in rounds. Within a round every conclusion is drawn
// from the round before, and "has" goes before "lacks", so that no order matters.
func (e *Evidence) propagate(c *column) {
	for {
		found := map[string]bool{}
		conclude := func(source string, has bool) {
			if _, known := c.has[source]; !known {
				found[source] = found[source] || has
			}
		}
		for _, need := range slices.Concat(c.needs, e.passedBack(c)) {
			c.apply(need, conclude)
		}
		for _, need := range c.needs {
			for _, source := range slices.Concat(need.Sources, need.Outer) {
				if e.inherits(c, source, 0) {
					conclude(source, true)
				}
			}
		}
		if len(found) == 0 {
			return
		}
		maps.Copy(c.has, found)
	}
}

func (c *column) apply(need Need, conclude func(source string, has bool)) {
	if !need.Required || need.Elsewhere {
		return
	}
	possible := slices.DeleteFunc(slices.Concat(need.Sources, need.Outer), c.lacks)
	if len(possible) == 1 {
		conclude(possible[0], true)
	}
	if need.Exclusive && slices.ContainsFunc(need.Sources, func(source string) bool { return c.has[source] }) {
		for _, source := range need.Sources {
			conclude(source, false)
		}
	}
}

func (c *column) lacks(source string) bool {
	has, known := c.has[source]
	return known && !has
}

// passedBack gives the needs that follow from a copy's having the column.
func (e *Evidence) passedBack(c *column) (needs []Need) {
	for _, target := range slices.Sorted(maps.Keys(c.has)) {
		for _, copied := range e.copies[target] {
			if from := copied.sourcesOf(c.name); c.has[target] && len(from) > 0 {
				needs = append(needs, Need{Column: c.name, Sources: from, Elsewhere: copied.Elsewhere, Required: true})
			}
		}
	}
	return needs
}

// longestChain bounds a walk along copies, which may form a cycle.
const longestChain = 8

// inherits reports whether a dataset is a copy of one that has the column.
func (e *Evidence) inherits(c *column, target string, depth int) bool {
	return depth < longestChain && slices.ContainsFunc(e.copies[target], func(copied Copy) bool {
		return !copied.Elsewhere && slices.ContainsFunc(copied.sourcesOf(c.name), func(source string) bool {
			return c.has[source] || len(e.copies[target]) == 1 && e.inherits(c, source, depth+1)
		})
	})
}

func (c Copy) sourcesOf(column string) (sources []string) {
	named := func(name string) bool { return words.Same(name, column) }
	if slices.ContainsFunc(c.Made, named) {
		return nil
	}
	for _, passage := range c.From {
		if passage.Source != c.Target && !slices.ContainsFunc(passage.Except, named) && !slices.Contains(sources, passage.Source) {
			sources = append(sources, passage.Source)
		}
	}
	return sources
}
