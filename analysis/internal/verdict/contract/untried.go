package contract

import (
	"cmp"
	"context"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Trials cost a few checks for each source. In a large project the contracts are read from the graph instead,
// and one trial for all sources confirms what is called safe. What that cannot show is unknown.

// mostTrialWork bounds the sources times the steps of a project whose contracts are tried one by one.
// mostHeldSteps bounds the steps of its pipelines, each counted for all that hold it, as the first of a chain of views is.
const mostTrialWork, mostHeldSteps = 20_000, 200_000

func tooLargeToTry(g *lineage.Graph, sources int) bool {
	held := 0
	for _, pipeline := range g.Pipelines {
		held += len(pipeline.Steps)
	}
	return sources > 1 && sources*len(g.Steps) > mostTrialWork || held > mostHeldSteps
}

// complete does for all contracts at once what trials would do for each.
func (p Project) complete(ctx context.Context, contracts []Contract) error {
	terms := map[lineage.Port]*Term{}
	for i := range contracts {
		c := &contracts[i]
		c.Untried, c.Additions = true, p.additions(c)
		for j := range c.Columns {
			terms[port(c.Source, c.Columns[j].Name)] = &c.Columns[j]
		}
	}
	p.handBack(terms)
	// Dropped together, the columns that a union pairs would do no harm.
	for _, step := range p.Graph.Steps {
		for _, read := range step.Reads {
			for _, origin := range read.Origins {
				if term := terms[port(origin.Node, origin.Column)]; term != nil && term.Standing == Safe {
					term.raise(Unsure)
				}
			}
		}
	}
	return p.confirmSafe(ctx, contracts)
}

func port(source, column string) lineage.Port {
	return lineage.Port{Node: source, Column: words.Fold(column)}
}

// handBack makes a column needed if a job needs its copy.
func (p Project) handBack(terms map[lineage.Port]*Term) {
	originals := map[*Term][]*Term{}
	var needed []*Term
	for _, source := range p.Graph.Sources {
		named := map[string][]lineage.Port{}
		for _, id := range source.Writers {
			if step := p.Graph.Step(id); step != nil && step.Result != nil {
				for _, column := range step.Result.Columns() {
					named[words.Fold(column.Name)] = append(named[words.Fold(column.Name)], column.Origins...)
				}
			}
		}
		for _, column := range source.Columns {
			copied := terms[port(source.ID, column.Name)]
			origins, isNamed := named[words.Fold(column.Name)]
			if !isNamed && len(source.Writers) > 0 {
				for _, id := range p.Evidence.Origins(source.ID, column.Name) {
					origins = append(origins, lineage.Port{Node: id, Column: column.Name})
				}
			}
			for _, origin := range origins {
				if term := terms[port(origin.Node, origin.Column)]; term != nil && term != copied {
					originals[copied] = append(originals[copied], term)
				}
			}
			if copied.Standing == Needed {
				needed = append(needed, copied)
			}
		}
	}
	for ; len(needed) > 0; needed = needed[1:] {
		for _, term := range originals[needed[0]] {
			if term.Standing == Needed {
				continue
			}
			term.Standing, needed = Needed, append(needed, term)
			for _, user := range needed[0].needing {
				term.use(Needed, user)
			}
		}
	}
}

// additions says what a new column of a source would do, as far as the graph shows.
func (p Project) additions(c *Contract) (objections []Objection) {
	pipelines := p.Graph.PipelinesOf(c.Source)
	if !c.Open && len(pipelines) > 0 {
		return []Objection{{Status: lineage.Unknown, At: pipelines[0].At, Message: "what a new column would do was not tried"}}
	}
	for _, pipeline := range pipelines {
		for _, step := range pipeline.Steps {
			if !impact.TakesAll(p.Graph, step, c.Source) {
				continue
			}
			objection := Objection{Status: lineage.Unknown, At: step.At, Message: step.Kind + " would get it, and may depend on it"}
			if step.Role == lineage.Output && len(step.Pairings) == 0 {
				objection.Status, objection.Message = lineage.Changed, cmp.Or(step.Target, "the output of "+step.Kind)+" would gain it"
			}
			if !slices.Contains(objections, objection) {
				objections = append(objections, objection)
			}
		}
	}
	return objections
}

// confirmSafe drops every column that is called safe. If that brings a finding, its source has none that is.
func (p Project) confirmSafe(ctx context.Context, contracts []Contract) error {
	var changes []schema.Change
	for _, c := range contracts {
		for _, term := range c.Columns {
			if term.Standing == Safe && !c.Open && len(p.Graph.Source(c.Source).Writers) == 0 {
				changes = append(changes, schema.Change{Source: c.Source, Kind: schema.Drop, Column: term.Name})
			}
		}
	}
	doubted := map[string]bool{}
	if changes != nil {
		g, err := p.Try(ctx, changes)
		if err != nil {
			return err
		}
		for _, f := range g.Findings {
			for _, id := range f.Pipelines {
				doubted[id] = doubted[id] || f.State == lineage.New && f.Rule != rule.StaleInput
			}
		}
	}
	for _, c := range contracts {
		if c.Open || len(p.Graph.Source(c.Source).Writers) > 0 ||
			slices.ContainsFunc(p.Graph.PipelinesOf(c.Source), func(pipeline *lineage.Pipeline) bool { return doubted[pipeline.ID] }) {
			for i := range c.Columns {
				if c.Columns[i].Standing == Safe {
					c.Columns[i].Standing = Unsure
				}
			}
		}
	}
	return nil
}
