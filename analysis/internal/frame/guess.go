package frame

import (
	"cmp"

	"faultline/analysis/lineage"
)

// Guess says why a source's names, and why its types, may not be its true ones. Each is empty if they are certain.
type Guess struct{ Names, Types string }

// Wholly is a guess at both.
func Wholly(reason string) Guess { return Guess{reason, reason} }

// Or fills in from another what this one is certain of.
func (g Guess) Or(other Guess) Guess {
	return Guess{cmp.Or(g.Names, other.Names), cmp.Or(g.Types, other.Types)}
}

// Loss says how a column came to be missing.
type Loss int

const (
	// NeverThere is a column that no step is known to have had.
	NeverThere Loss = iota
	// Removed is one that an earlier step does not pass on.
	Removed
	// AutomaticName is one that was to be renamed from a name which Spark makes up, such as count(id).
	AutomaticName
	// OfDatabase is a name such as ids.nextval, or sales.start_date where sales is the database of a table.
	OfDatabase
	// InForeignSQL is one that was never there, as far as Spark's rules show, in another database's SQL.
	InForeignSQL
)

// LossOf tells it for a finding.
func (r *Recorder) LossOf(finding lineage.Finding) Loss { return r.losses[finding.Key()] }
