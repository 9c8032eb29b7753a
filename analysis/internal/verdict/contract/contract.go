// Package contract works out what a project relies on in each source.
package contract

import (
	"context"
	"slices"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/verdict/embedded"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Contract is what a project relies on in one source. Package analysis documents its fields, and those of its parts.
type Contract struct {
	Source    string
	Open      bool
	Columns   []Term
	Undecided []UndecidedTerm
	Reserved  []Objection
	Additions []Objection
	Untried   bool
}

// Standing says whether a column may be removed.
type Standing string

// The standings.
const (
	Needed Standing = "needed"
	Passed Standing = "passed"
	Unsure Standing = "unknown"
	Safe   Standing = "safe"
)

// Term is one column of a contract.
type Term struct {
	Name     string
	Type     schema.Type
	Standing Standing
	Position int
	Users    []User

	// listed are the pipelines among Users, and needing those of them that would break.
	listed  map[string]bool
	needing []User
}

// UndecidedTerm is a column that one of several sources must have.
type UndecidedTerm struct {
	Name      string
	Sources   []string
	Elsewhere bool
	Users     []User
}

// User is a pipeline that relies on a column, and the first place where it does.
type User struct {
	Pipeline, Name string
	How            string
	At             span.Span
}

// Objection is what would happen if a column were added.
type Objection struct {
	Column  string
	Status  lineage.Status
	At      span.Span
	Message string
}

// Project is what contracts are drawn from.
type Project struct {
	Graph *lineage.Graph
	// Only, unless nil, are the ids of the sources whose contracts are wanted.
	Only []string
	// Evidence may be nil.
	Evidence *evidence.Evidence
	// Unparsed is the code that could not be read, which may use any source.
	Unparsed []lineage.Problem
	Embedded embedded.Code
	// Try compares the project with itself after some what-if changes.
	Try func(context.Context, []schema.Change) (*lineage.Graph, error)
}

// All gives each source's contract. What it calls safe or reserved, it has tried.
func All(ctx context.Context, p Project) ([]Contract, error) {
	survey := newSurvey(p.Graph, p.Unparsed)
	undecided := undecidedTerms(p.Graph, p.Evidence)
	sources := slices.DeleteFunc(slices.Clone(p.Graph.Sources), func(source *lineage.Source) bool { return p.Only != nil && !slices.Contains(p.Only, source.ID) })
	contracts := make([]Contract, len(sources))
	for i, source := range sources {
		contracts[i] = survey.contract(source)
		contracts[i].Undecided = undecided[source.ID]
	}
	p.doubtEmbedded(contracts)
	if p.Only == nil && tooLargeToTry(p.Graph, len(sources)) {
		for i := range contracts {
			contracts[i].Columns = append(contracts[i].Columns, survey.guarded(&contracts[i])...)
		}
		return contracts, p.complete(ctx, contracts)
	}
	for i := range contracts {
		t := trial{Project: p, survey: survey, contract: &contracts[i]}
		if err := t.run(ctx); err != nil {
			return nil, err
		}
	}
	return contracts, nil
}

// doubtEmbedded calls no column safe that SQL outside the jobs may use.
func (p Project) doubtEmbedded(contracts []Contract) {
	var terms []*Term
	var columns []embedded.Column
	for _, c := range contracts {
		for i := range c.Columns {
			if term := &c.Columns[i]; term.Standing == Safe {
				terms, columns = append(terms, term), append(columns, embedded.Column{Dataset: c.Source, Name: term.Name})
			}
		}
	}
	for _, use := range p.Embedded.Uses(columns) {
		term, at := terms[use.Index], use.Places[0]
		term.raise(Unsure)
		term.Users = append(term.Users, User{Name: at.File, How: "code that is not followed", At: at})
	}
}
