package analysis

import (
	"context"
	"errors"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/impact"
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
	c, today, err := p.evaluateRequest(ctx, request)
	if err != nil {
		return nil, err
	}
	survey := newSurvey(today.graph, p.program.problems())
	undecided := undecidedTerms(today.graph, today.evidence())
	contracts := make([]Contract, len(today.graph.Sources))
	for i, source := range today.graph.Sources {
		contracts[i] = survey.contract(source)
		contracts[i].Undecided = undecided[source.ID]
		t := trial{check: c, today: today, survey: survey, contract: &contracts[i]}
		if err := t.run(ctx); err != nil {
			return nil, err
		}
	}
	return contracts, nil
}

// trial tests a contract with what-if changes to its source.
type trial struct {
	check    *check
	today    *evaluation
	survey   *survey
	contract *Contract
}

func (t *trial) run(ctx context.Context) error {
	var unused, passed []*Term
	for i := range t.contract.Columns {
		if term := &t.contract.Columns[i]; term.Standing == Safe {
			unused = append(unused, term)
		} else if term.Standing != Needed && t.survey.feedsAJob(t.contract.Source) {
			passed = append(passed, term)
		}
	}
	if err := t.remove(ctx, unused, lineage.Unknown); err != nil {
		return err
	}
	// A job that reads the copy may need what this one only passes on.
	if err := t.remove(ctx, passed, lineage.Broken); err != nil {
		return err
	}
	return t.add(ctx)
}

// findings returns the graph after some more changes, and the findings that they bring.
func (t *trial) findings(ctx context.Context, changes []schema.Change) (*lineage.Graph, []lineage.Finding, error) {
	asked := t.check.change
	today, err := t.check.informed(ctx, t.today, changes, nil)
	if err != nil {
		return nil, nil, err
	}
	sources := today.catalog.After(catalog.Change{Schemas: asked.Schemas, Edits: slices.Concat(asked.Edits, changes)})
	after, err := t.check.project.evaluate(ctx, sources, t.check.request.Spark, today, today)
	if err != nil {
		return nil, nil, err
	}
	g := impact.Compare(today.graph, after.graph, changes, t.check.project.contextOf(today, after))
	return g, slices.DeleteFunc(slices.Clone(g.Findings), func(f lineage.Finding) bool {
		return f.State != lineage.New || f.Rule == rule.StaleInput
	}), nil
}

// remove drops columns together, and halves the set until it knows which bring findings of some gravity.
func (t *trial) remove(ctx context.Context, terms []*Term, least lineage.Status) error {
	if len(terms) == 0 {
		return nil
	}
	changes := make([]schema.Change, len(terms))
	for i, term := range terms {
		changes[i] = schema.Change{Source: t.contract.Source, Kind: schema.Drop, Column: term.Name}
	}
	g, findings, err := t.findings(ctx, changes)
	findings = slices.DeleteFunc(findings, func(f lineage.Finding) bool { return lineage.Worst(f.Status, least) != f.Status })
	if err != nil || len(findings) == 0 {
		return err
	}
	if len(terms) > 1 {
		return errors.Join(t.remove(ctx, terms[:len(terms)/2], least), t.remove(ctx, terms[len(terms)/2:], least))
	}
	breaks := func(f lineage.Finding) bool { return f.Status == lineage.Broken }
	if slices.ContainsFunc(findings, breaks) {
		// The jobs that only copy it on the way do not need it.
		findings = slices.DeleteFunc(findings, func(f lineage.Finding) bool { return f.Rule == rule.OutputChanged })
	}
	for _, finding := range findings {
		standing := Needed
		switch {
		case finding.Status == lineage.Unknown:
			standing = Unsure
		case finding.Rule == rule.OutputChanged:
			standing = Passed
		}
		for _, id := range finding.Pipelines {
			terms[0].rely(standing, g.Pipeline(id), "without it, "+finding.Message, finding.At)
		}
		terms[0].raise(standing)
	}
	return nil
}

// anyName stands for a column whose name the project does not know.
const anyName = "any_new_column"

// add appends a column of no consequence, and then one for each name that the
// source's pipelines use for something else.
func (t *trial) add(ctx context.Context) error {
	addition := func(name string) schema.Change {
		return schema.Change{Source: t.contract.Source, Kind: schema.Add, Column: name, NewType: schema.Of(schema.Double)}
	}
	_, findings, err := t.findings(ctx, []schema.Change{addition(anyName)})
	if err != nil {
		return err
	}
	regardless := map[[2]string]bool{}
	for _, f := range findings {
		if regardless[[2]string{f.Rule, f.Step}] = true; !slices.ContainsFunc(t.today.graph.PipelinesOf(t.contract.Source), func(p *lineage.Pipeline) bool {
			return slices.Contains(f.Pipelines, p.ID)
		}) && f.Status == lineage.Unknown {
			continue // Code that may read any source says nothing of this one.
		}
		t.contract.Additions = append(t.contract.Additions, Objection{"", f.Status, f.At, f.Message})
	}
	var changes []schema.Change
	names := t.survey.namesBeside(t.contract)
	for _, name := range names {
		changes = append(changes, addition(name))
	}
	if len(changes) == 0 {
		return nil
	}
	if _, findings, err = t.findings(ctx, changes); err != nil {
		return err
	}
	for _, name := range names {
		i := slices.IndexFunc(findings, func(f lineage.Finding) bool {
			return strings.EqualFold(f.Column, name) && !regardless[[2]string{f.Rule, f.Step}]
		})
		if i >= 0 {
			t.contract.Reserved = append(t.contract.Reserved, Objection{name, findings[i].Status, findings[i].At, findings[i].Message})
		}
	}
	return nil
}
