package analysis

import (
	"context"

	"faultline/analysis/internal/verdict/contract"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Contract is what a project relies on in one source: what to tell its owner.
type Contract struct {
	Source string
	// Open says that the schema is not known, so Columns are only those that the code names.
	Open    bool
	Columns []Term
	// Undecided are the columns that it or another source must have, where no job shows which.
	Undecided []UndecidedTerm
	// Reserved are the names that must not be added.
	Reserved []Objection
	// Additions say what any new column would do, whatever its name.
	Additions []Objection
	// Project is the name of the project that relies on it.
	Project string
	// Untried says that the project or the source is too large for each name to be tried, so that Reserved is empty.
	Untried bool
}

// Standing says whether a column may be removed.
type Standing string

// The standings.
const (
	// Needed means that the code names it, counts on its position, or learns from it.
	Needed Standing = "needed"
	// Passed means that it is only handed on to an output, which would lose it.
	Passed Standing = "passed"
	// Unsure means that code which cannot be followed may use it.
	Unsure Standing = "unknown"
	// Safe means that it was removed in a trial, and nothing changed.
	Safe Standing = "safe"
)

// Term is one column of a contract.
type Term struct {
	Name     string
	Type     schema.Type
	Standing Standing
	// Position is where the column must stay, from 1. It is 0 if it may move.
	Position int
	// Users are those who rely on it, one for each pipeline.
	Users []User
}

// UndecidedTerm is a column that one of several sources must have.
type UndecidedTerm struct {
	Name    string
	Sources []string
	// Elsewhere says that code which cannot be followed may make it instead.
	Elsewhere bool
	Users     []User
}

// User is a pipeline that relies on a column, and the first place where it does.
type User struct {
	// Pipeline is its id, and Name its name.
	Pipeline, Name string
	// How is a few words, such as "feature of VectorAssembler".
	How string
	At  span.Span
}

// Objection is what would happen if a column were added.
type Objection struct {
	// Column is the name at fault, or empty for any.
	Column  string
	Status  lineage.Status
	At      span.Span
	Message string
}

// Contracts gives each source's contract, under the schemas that the request
// leads to. What it calls safe or reserved, it has tried as a what-if change.
func (p *Project) Contracts(ctx context.Context, request Request) ([]Contract, error) {
	return p.ContractsOf(ctx, request, "")
}

// ContractsOf is Contracts for one dataset, by its id or by what people call it. There is a
// contract for each of its spellings. If source is empty, all are meant.
func (p *Project) ContractsOf(ctx context.Context, request Request, source string) ([]Contract, error) {
	c, _, err := p.run(ctx, request)
	if err != nil {
		return nil, err
	}
	contracts, err := c.Contracts(ctx, source)
	return converted(contracts, p.contractOf), err
}

func (p *Project) contractOf(c contract.Contract) Contract {
	user := func(u contract.User) User { return User(u) }
	objection := func(o contract.Objection) Objection { return Objection(o) }
	return Contract{
		Project: p.Name(), Source: c.Source, Open: c.Open, Untried: c.Untried, Reserved: converted(c.Reserved, objection), Additions: converted(c.Additions, objection),
		Columns: converted(c.Columns, func(t contract.Term) Term {
			return Term{t.Name, t.Type, Standing(t.Standing), t.Position, converted(t.Users, user)}
		}),
		Undecided: converted(c.Undecided, func(t contract.UndecidedTerm) UndecidedTerm {
			return UndecidedTerm{t.Name, t.Sources, t.Elsewhere, converted(t.Users, user)}
		}),
	}
}
