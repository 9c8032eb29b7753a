// Package evidence works out which columns a source has when no schema says so. It
// rests on one fact: the code runs today, so each name in it resolves, to one column.
//
//	orders.select("total")                         // orders has total
//	orders.join(customers, "id").select("total")   // so customers has none
//	customers.join(regions, "zip").select("total") // so regions has it
package evidence

import (
	"slices"

	"faultline/analysis/span"
)

// Need is a column that code asks of a frame whose columns are not all known.
type Need struct {
	Column string
	// Sources are those that may have it. Outer are those of the queries around a
	// correlated subquery, which count only if none of Sources has it.
	Sources, Outer []string
	// Exclusive says that the name would be ambiguous if two of Sources had it.
	Exclusive bool
	// Elsewhere says that something else may supply it, such as a step that cannot be followed.
	Elsewhere bool
	// Required says that the job could not run without it. The name in a drop is not.
	Required bool
	// Choice is what the job has made of it.
	Choice Choice
	// Step is the id of the step that asks, and At its place.
	Step string
	At   span.Span
}

// Choice is what is left of a need's sources in the light of the evidence.
type Choice struct {
	Sources []string
	// Decided says that there is one, and that it has the column.
	Decided bool
}

// Choose narrows a need's sources. The evidence may be nil.
func (e *Evidence) Choose(need *Need) Choice {
	if len(need.Sources) == 1 && len(need.Outer) == 0 && !need.Elsewhere {
		return Choice{need.Sources, true}
	}
	shown := slices.DeleteFunc(slices.Clone(need.Sources), func(source string) bool { return !e.Has(source, need.Column) })
	if len(shown) > 1 && need.Exclusive {
		return Choice{Sources: shown} // The jobs contradict each other.
	}
	if len(shown) > 0 {
		return Choice{shown[:1], true}
	}
	left := slices.DeleteFunc(slices.Concat(need.Sources, need.Outer), func(source string) bool { return e.Lacks(source, need.Column) })
	if len(left) == 0 && !need.Elsewhere {
		left = need.Sources
	}
	return Choice{left, len(left) == 1 && !need.Elsewhere}
}

// Bears reports whether a job would make the same of its needs under this evidence.
func (e *Evidence) Bears(needs []Need) bool {
	for i := range needs {
		if choice := e.Choose(&needs[i]); choice.Decided != needs[i].Choice.Decided || !slices.Equal(choice.Sources, needs[i].Choice.Sources) {
			return false
		}
	}
	return true
}

// Copy says that a job writes a dataset whose unknown columns are those of other sources.
type Copy struct {
	Target string
	// From are the sources, of which one has each such column.
	From []Passage
	// Elsewhere says that a step that cannot be followed may have added columns too.
	Elsewhere bool
	// Made are the columns that the job is known to write.
	Made []string
}

// Passage is a source whose columns are passed on, but for some.
type Passage struct {
	Source string
	Except []string
}
