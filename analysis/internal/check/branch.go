package check

import (
	"context"
	"maps"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/settings"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/branch"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// A branch is checked in two parts.
//
// What it does to datasets becomes an ordinary change: today's code is evaluated under the columns that
// they had, and then under those that they have. Both evaluations have the same steps, so all that
// is found for a what-if is found here.
//
// What it does to its own code shows in the findings of the two revisions, which package branch matches.

// comparison is the two revisions, each evaluated as it stands.
type comparison struct {
	base    *base
	now     *evaluation
	sides   branch.Sides
	changes []branch.Change
	// were and are hold each side's sources, by id.
	were, are map[string]catalog.State
}

func (p *Project) compareWith(ctx context.Context, request Request) (*comparison, error) {
	b, err := p.openBase(ctx, request.Base, request.Spark)
	if err != nil {
		return nil, err
	}
	now, err := p.present(ctx, request.Spark)
	if err != nil {
		return nil, err
	}
	c := &comparison{base: b, now: now, were: statesOf(b.state), are: statesOf(now)}
	judged := func(e *evaluation) *lineage.Graph {
		g := e.withMisreads(request.ColumnsOnly)
		return impact.Compare(g, g, nil, impact.Context{})
	}
	c.sides = branch.Sides{Was: judged(b.state), Now: judged(now), Shown: b.state.evidence(), IsDefined: func(id string) bool {
		return c.were[id].Described() && c.are[id].Described()
	}}
	c.changes = append(c.sides.Changes(), c.droppedTables(p.Files)...)
	return c, nil
}

func statesOf(e *evaluation) map[string]catalog.State {
	states := map[string]catalog.State{}
	for _, state := range e.catalog.States() {
		states[state.ID] = state
	}
	return states
}

// droppedTables are those that a script which is still there no longer defines, and that nothing else makes.
func (c *comparison) droppedTables(today *files.Set) (changes []branch.Change) {
	datasets := branch.Datasets(c.sides.Now)
	for _, id := range slices.Sorted(maps.Keys(c.were)) {
		was, d := c.were[id], datasets[id]
		if was.Version == nil || was.Version.Script == "" || c.are[id].Version != nil || d != nil && len(d.Writers) > 0 {
			continue
		}
		if _, kept := today.Find(was.Version.Script); kept && len(c.sides.Was.Source(id).Writers) == 0 {
			gone := schema.Change{Source: id, Kind: schema.Drop, OldIndex: -1, NewIndex: -1}
			changes = append(changes, branch.Change{Change: gone, Was: &branch.Dataset{ID: id}})
		}
	}
	return changes
}

// asChange gives the versions that today's sources had at the base, and what leads from those to today.
func (c *comparison) asChange() (baselines map[string]*catalog.Version, change catalog.Change) {
	baselines, change.Schemas = map[string]*catalog.Version{}, map[string]*catalog.Version{}
	for _, found := range c.changes {
		id := found.Source
		source, isRead := c.sides.Now.Source(id), c.are[id].ID != ""
		switch {
		case found.OldWriter == nil && isRead:
			baselines[id], change.Schemas[id] = c.were[id].Version, c.are[id].Version
		case found.Now == nil, found.Tentative, found.LeavesNulls(), found.Misfits():
		case isRead && c.are[id].Written && !source.Open:
			baselines[id] = catalog.Described(c.formerColumns(found.Was, source), "written at "+c.base.key.against)
		case found.IsLoss() && (isRead && source.Open || found.Now.IsView && found.Writer.Result.Open()):
			// No list of columns can say what an open source lacks.
			change.Edits = append(change.Edits, schema.Change{Source: id, Kind: schema.Drop, Column: found.Column, OldIndex: -1, NewIndex: -1})
		}
	}
	return baselines, change
}

// formerColumns are those that a reader found at the base, or else today's with the changes taken back.
func (c *comparison) formerColumns(was *branch.Dataset, now *lineage.Source) []schema.Column {
	if was.Source != nil && !was.Source.Open && c.were[was.ID].Written {
		return was.Source.Columns
	}
	columns := slices.Clone(now.Columns)
	for _, change := range c.changes {
		if change.Source != now.ID {
			continue
		}
		switch at := catalog.Index(columns, change.Column); {
		case change.Kind == schema.Drop && at < 0:
			columns = append(columns, schema.Column{Name: change.Column, Type: change.OldType})
		case change.Kind == schema.Add && at >= 0:
			columns = slices.Delete(columns, at, at+1)
		case change.Kind == schema.Retype && at >= 0:
			columns[at].Type = change.OldType
		case change.Kind == schema.Rename && catalog.Index(columns, change.To) >= 0:
			columns[catalog.Index(columns, change.To)].Name = change.Column
		}
	}
	return columns
}

// changesUnder lists the changes that lead to a catalog. What a job writes is better known from its code than from the columns alone.
func (c *Check) changesUnder(after *catalog.Catalog) []schema.Change {
	changes := slices.Clone(c.scenario.Changes(after))
	if c.branch == nil {
		return changes
	}
	var own []schema.Change
	for _, found := range c.branch.changes {
		same := func(change schema.Change) bool { return change.Source == found.Source }
		if found.OldWriter != nil && !c.asked[found.Source] {
			changes = slices.DeleteFunc(changes, same)
		}
		if !slices.ContainsFunc(changes, same) {
			own = append(own, found.Change)
		}
	}
	return append(own, changes...)
}

// addBranch turns the result of the change to datasets into that of the whole branch.
func (c *Check) addBranch(r *Result) {
	b := c.branch
	edits := &branch.Edits{Files: files.Edited(b.base.Files, c.project.Files), Then: &branch.Texts{Read: b.base.Text}, Now: &branch.Texts{Read: c.project.Text}}
	causes := b.sides.Causes(b.changes, edits, func(id string) string { return definedIn(b.are[id], b.were[id]) })
	for _, cause := range causes {
		r.addCause(cause)
	}
	r.Changes = c.changesUnder(c.after.catalog)
	if len(c.scenario.Change.Edits) > 0 {
		// A column that is gone from a source with no schema is gone from its copies too.
		further := b.sides
		further.Now = c.after.graph
		for _, found := range further.Changes() {
			if found.Kind == schema.Drop && !slices.ContainsFunc(r.Changes, func(listed schema.Change) bool {
				return listed.Source == found.Source && words.Same(listed.Column, found.Column)
			}) {
				r.Changes = append(r.Changes, found.Change)
			}
		}
	}
	findings := slices.DeleteFunc(slices.Clone(r.Graph.Findings), func(f lineage.Finding) bool { return f.State != lineage.New || c.isMoot(f, r) })
	taken := map[lineage.FindingKey]bool{}
	for _, finding := range findings {
		taken[finding.Key()] = true
	}
	for _, finding := range slices.Concat(b.sides.Faults(edits), b.sides.Findings(causes), b.sides.UnmadeColumns(), b.sides.Doubts(), b.sides.TrippedGuards(edits)) {
		if b.sides.Blame(&finding, b.changes, edits); !taken[finding.Key()] {
			finding.Pipelines = slices.DeleteFunc(slices.Clone(finding.Pipelines), func(id string) bool { return r.Graph.Pipeline(id) == nil })
			findings = append(findings, finding)
		}
	}
	r.Graph = r.Graph.Clone()
	r.Graph.Findings = findings
	lineage.Link(r.Graph)
	r.Graph = impact.WithStaleInputs(r.Graph)
	r.Notes = append(r.Notes, b.base.notes...)
}

// isMoot reports whether a silent change shows only because today's code was tried on the old columns, which it has never met.
func (c *Check) isMoot(f lineage.Finding, r *Result) bool {
	if f.Status == lineage.Broken || f.Rule == rule.StaleInput || f.Change != nil && c.asked[f.Change.Source] {
		return false
	}
	if step := r.Graph.Step(f.Step); step != nil && step.Target != "" && f.Rule == rule.OutputChanged {
		// The two revisions have shown whether that dataset changes.
		isToTarget := func(change schema.Change) bool { return change.Source == step.Target }
		return !slices.ContainsFunc(r.Changes, isToTarget) ||
			slices.ContainsFunc(r.Causes, func(cause Cause) bool {
				return slices.ContainsFunc(cause.Changes, isToTarget)
			})
	}
	return slices.ContainsFunc(f.Pipelines, func(id string) bool {
		was := r.Before.Pipeline(id)
		return was != nil && was.Status == lineage.Broken && r.Graph.Pipeline(id).Status != lineage.Broken
	})
}

func (r *Result) addCause(cause branch.Cause) {
	own := Cause{At: cause.At, Message: cause.Message()}
	for _, change := range cause.Changes {
		own.Changes = append(own.Changes, change.Change)
	}
	r.Causes = append(r.Causes, own)
}

// definedIn is the data file or the script that gives a source its columns, in the first of some states that has one.
func definedIn(states ...catalog.State) string {
	for _, state := range states {
		if v := state.Version; v != nil && v.Script+v.Path != "" {
			return v.Script + v.Path
		}
	}
	return settings.Name
}
