package contract

import (
	"context"
	"errors"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// trial tests a contract with what-if changes to its source.
type trial struct {
	Project
	survey   *survey
	contract *Contract
}

// findings returns the graph after some changes, and the findings that they bring.
func (t *trial) findings(ctx context.Context, changes []schema.Change) (*lineage.Graph, []lineage.Finding, error) {
	g, err := t.Try(ctx, changes)
	if err != nil {
		return nil, nil, err
	}
	return g, slices.DeleteFunc(slices.Clone(g.Findings), func(f lineage.Finding) bool {
		return f.State != lineage.New || f.Rule == rule.StaleInput
	}), nil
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
	if err := t.addGuarded(ctx); err != nil {
		return err
	}
	return t.add(ctx)
}

// addGuarded makes a term of each column that only a guard names, and without which the program stops.
func (t *trial) addGuarded(ctx context.Context) error {
	var terms []*Term
	for _, candidate := range t.survey.guarded(t.contract) {
		terms = append(terms, &Term{Name: candidate.Name, Standing: Safe})
	}
	err := t.remove(ctx, terms, lineage.Broken)
	for _, term := range terms {
		if term.Standing == Needed {
			t.contract.Columns = append(t.contract.Columns, *term)
		}
	}
	return err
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
		if regardless[[2]string{f.Rule, f.Step}] = true; !slices.ContainsFunc(t.Graph.PipelinesOf(t.contract.Source), func(p *lineage.Pipeline) bool {
			return slices.Contains(f.Pipelines, p.ID)
		}) && f.Status == lineage.Unknown {
			continue // Code that may read any source says nothing of this one.
		}
		t.contract.Additions = append(t.contract.Additions, Objection{"", f.Status, f.At, f.Message})
	}
	var changes []schema.Change
	const mostNames = 500
	names := t.survey.namesBeside(t.contract)
	if t.contract.Untried = len(names) > mostNames; t.contract.Untried {
		return nil
	}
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
			return words.Same(f.Column, name) && !regardless[[2]string{f.Rule, f.Step}]
		})
		if i >= 0 {
			t.contract.Reserved = append(t.contract.Reserved, Objection{name, findings[i].Status, findings[i].At, findings[i].Message})
		}
	}
	return nil
}
