package check

import (
	"context"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// A change tells of the past: "drop orders:status" says that orders has status, and
// "add orders:region" that it has no region. So where a source has no schema, the baseline is
// evaluated once more with those columns known. They are then on both sides of the
// comparison, which works as it does with a schema.

// past is what some changes tell of the sources that have no schema.
type past struct {
	graph   *lineage.Graph
	assumed []catalog.Assumed
	facts   []evidence.Fact
	// arriving are the names that some source gains.
	arriving []string
	// adapted are the columns that the code asks for by their new names already.
	adapted map[lineage.Port]bool
}

// informed evaluates base again in the light of some changes, unless they tell nothing new. headers are the
// columns of the sources that get their first schema.
func (c *Check) informed(ctx context.Context, base *evaluation, changes []schema.Change, headers map[string][]schema.Column) (*evaluation, error) {
	p := past{graph: base.graph, adapted: map[lineage.Port]bool{}}
	for _, change := range changes {
		if change.Kind == schema.Rename && slices.Contains(base.evidence().Holders(change.To), change.Source) {
			p.adapted[lineage.Port{Node: change.Source, Column: change.To}] = true
		}
	}
	for _, source := range base.graph.Sources {
		p.keep(source.ID, headers[source.ID], changes)
	}
	for _, change := range changes {
		p.learn(change)
	}
	shown := base.evidence().With(p.facts)
	// A new name may collide with a column that the jobs show another source to have.
	for _, name := range p.arriving {
		for _, holder := range shown.Holders(name) {
			if !p.adapted[lineage.Port{Node: holder, Column: name}] {
				p.assumed = append(p.assumed, catalog.Assumed{Source: holder, Path: []string{name}})
			}
		}
	}
	if len(p.assumed) == 0 {
		return base, nil
	}
	again, err := c.project.run(ctx, engine.Inputs{Catalog: base.catalog.Assuming(p.assumed), Spark: c.request.Spark, Evidence: shown}, base.before, base)
	if err != nil {
		return nil, err
	}
	again.misreads, again.before, again.artefacts = base.misreads, base.before, artefacts(again.graph, base.graph)
	failures := again.graph.Findings
	again.graph = without(again.graph, again.artefacts)
	for _, failure := range failures {
		// The code may leave out the column itself, as it may any sparse one. It does not today, so the change is still to blame.
		if failure.Condition != "" && slices.ContainsFunc(changes, func(change schema.Change) bool { return takesAway(change, failure.Column) }) {
			delete(again.artefacts, failure.Key())
		}
	}
	return again, nil
}

func takesAway(change schema.Change, column string) bool {
	return (change.Kind == schema.Drop || change.Kind == schema.Rename) && column != "" && words.Same(change.Column, column)
}

// keep takes a first schema's columns to have been there before, but for those that are known to be new.
func (p *past) keep(source string, header []schema.Column, changes []schema.Change) {
	for _, column := range header {
		if !slices.ContainsFunc(changes, func(change schema.Change) bool {
			return change.Source == source && words.Same(arrivingName(change), column.Name)
		}) {
			p.assumed = append(p.assumed, catalog.Assumed{Source: source, Path: []string{column.Name}})
		}
	}
}

// arrivingName is the name that a change brings, or empty.
func arrivingName(change schema.Change) string {
	switch {
	case change.Kind == schema.Add:
		return change.Column
	case change.Kind == schema.Rename && change.Column != "" && !words.Same(change.Column, change.To):
		return change.To
	}
	return ""
}

func (p *past) learn(change schema.Change) {
	source := p.graph.Source(change.Source)
	if source == nil || change.Column == "" {
		return
	}
	path := []string{change.Column}
	if catalog.Index(source.Columns, change.Column) < 0 {
		path = strings.Split(change.Column, ".")
	}
	parent, arriving := path[:len(path)-1], arrivingName(change)
	if arriving != "" && len(parent) == 0 {
		p.arriving = append(p.arriving, arriving)
	}
	if !source.Open && len(parent) == 0 {
		return
	}
	if change.Kind != schema.Add {
		p.note(change, path, true)
	}
	switch {
	case change.Kind == schema.Reorder && change.To != "":
		p.note(change, []string{change.To}, true)
	case change.Kind == schema.Add:
		p.note(change, path, false)
	case arriving != "":
		p.note(change, append(slices.Clone(parent), arriving), false)
	}
}

func (p *past) note(change schema.Change, path []string, has bool) {
	p.assumed = append(p.assumed, catalog.Assumed{Source: change.Source, Path: path, Lacks: !has, Changing: true})
	if !change.Tentative && !p.adapted[lineage.Port{Node: change.Source, Column: path[0]}] {
		p.facts = append(p.facts, evidence.Fact{Source: change.Source, Column: path[0], Has: has || len(path) > 1})
	}
}

// artefacts are the failures that only the assumed columns bring about. The code runs today, so
// they show an assumption to be too bold, as when several sources are each taken to have the column.
func artefacts(informed, plain *lineage.Graph) map[lineage.FindingKey]bool {
	found := map[lineage.FindingKey]bool{}
	for _, finding := range informed.Findings {
		if finding.Status == lineage.Broken || finding.Raises != "" && finding.Reason != "" { // The latter is a failure that rests on a guess.
			found[finding.Key()] = true
		}
	}
	for _, finding := range plain.Findings {
		delete(found, finding.Key())
	}
	return found
}

// without returns a graph that lacks some findings, and leaves the given one as it is.
func without(g *lineage.Graph, findings map[lineage.FindingKey]bool) *lineage.Graph {
	if len(findings) == 0 {
		return g
	}
	g = g.Clone()
	g.Findings = slices.DeleteFunc(g.Findings, func(f lineage.Finding) bool { return findings[f.Key()] })
	lineage.Link(g)
	return g
}
