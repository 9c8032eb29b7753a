package analysis

import (
	"context"
	"fmt"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/input/settings"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/internal/verdict/policy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// evaluation is the project under one catalog. It is not changed once it is made.
type evaluation struct {
	graph   *lineage.Graph
	catalog *catalog.Catalog
	// run is what the engine keeps of it, if the project is code.
	run *engine.Evaluation
	// misreads are the findings on the files that the catalog forgives.
	misreads []misread
	// before is its baseline, or nil if it is one.
	before *evaluation
	// artefacts are the findings that only its assumptions bring about, and that are left out.
	artefacts map[lineage.FindingKey]bool
}

// evidence is what the jobs show of the sources that have no schema. It may be nil.
func (e *evaluation) evidence() *evidence.Evidence {
	if e.run == nil {
		return nil
	}
	return e.run.Evidence
}

// Check evaluates the project before and after the request's schemas and
// changes, and compares the two. It parses nothing. Where it is not clear which
// source is meant, the error is a *BindingError.
func (p *Project) Check(ctx context.Context, request Request) (*Result, error) {
	c, after, err := p.evaluateRequest(ctx, request)
	if err != nil {
		return nil, err
	}
	return c.result(after), nil
}

// check is one request on its way to a result.
type check struct {
	project *Project
	request Request
	// plain is the baseline, and before the same with what the change tells of the past.
	plain, before *evaluation
	change        catalog.Change
	listed        listedChanges
	renames       []Rename
	bindings      []Binding
	notes         []string
	policy        *policy.Policy
	// viewChanges are the what-if changes to views, which no catalog holds.
	viewChanges []schema.Change
}

var sparkVersion = lazy.Pattern(`^([1-9](\.\d+){0,2})?$`)

// evaluateRequest gives a request's check, and the project after its changes.
func (p *Project) evaluateRequest(ctx context.Context, request Request) (*check, *evaluation, error) {
	c, err := p.prepare(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	after, err := c.evaluateAfter(ctx)
	return c, after, err
}

// prepare evaluates the baseline, and binds the request's inputs to its sources.
func (p *Project) prepare(ctx context.Context, request Request) (*check, error) {
	if !sparkVersion().MatchString(request.Spark) {
		return nil, fmt.Errorf("%q is no version of Spark: write one such as 3.5 or 4.1.2", request.Spark)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &check{project: p, request: request, renames: request.Renames}
	var err error
	if c.policy, err = request.Policy.parse(); err != nil {
		return nil, err
	}
	if c.before, err = p.baseline(ctx, request); err != nil {
		return nil, err
	}
	if c.plain = c.before; len(request.Baselines) > 0 {
		given, err := c.bindAll(InBaselines, request.Baselines)
		if err != nil {
			return nil, err
		}
		if c.before, err = p.evaluateBaseline(ctx, c.before.catalog.WithBaselines(given), request.Spark); err != nil {
			return nil, err
		}
	}
	c.plain = c.before
	if c.change.Schemas, err = c.bindAll(InSchemas, request.Schemas); err != nil {
		return nil, err
	}
	return c, c.bindChanges()
}

// baselineKey is what a baseline depends on, given schemas aside.
type baselineKey struct{ spark, against, commit string }

// baseline evaluates the project under the schemas that it holds, or once held.
func (p *Project) baseline(ctx context.Context, request Request) (found *evaluation, err error) {
	key := baselineKey{spark: request.Spark, against: request.Against}
	if key == (baselineKey{}) {
		return p.opened, nil
	}
	if key.against != "" {
		if key.commit, err = catalog.ResolveCommit(ctx, p.tree.Root, key.against); err != nil {
			return nil, err
		}
	}
	p.mutex.Lock()
	if p.lastKey == key {
		found = p.last
	}
	p.mutex.Unlock()
	if found != nil {
		return found, nil
	}
	revision, err := p.revision(ctx, key)
	if err != nil {
		return nil, err
	}
	if found, err = p.evaluateBaseline(ctx, catalog.Before(p.files, nil, revision), key.spark); err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.last, p.lastKey = found, key
	return found, nil
}

// revision opens the commit to take the baseline from, if there is one.
func (p *Project) revision(ctx context.Context, key baselineKey) (*catalog.Revision, error) {
	if key.commit == "" {
		return nil, nil
	}
	revision, err := catalog.OpenRevision(ctx, p.tree, key.against, key.commit)
	if err != nil {
		return nil, err
	}
	text, err := revision.Bytes(settings.Name)
	if err != nil {
		return nil, fmt.Errorf("%s at %s: %w", settings.Name, key.against, err)
	}
	then, err := settings.Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("at %s, %w", key.against, err)
	}
	revision.Snapshot = remembered(then, " at "+key.against).Snapshot
	return revision, nil
}

// evaluate evaluates the project. before is nil for a baseline, and earlier is
// the evaluation that is most like this one, if there is any.
func (p *Project) evaluate(ctx context.Context, sources *catalog.Catalog, spark string, before, earlier *evaluation) (*evaluation, error) {
	done, err := p.program.evaluate(ctx, inputs{sources: sources, spark: spark, settings: p.settings, before: before, earlier: earlier})
	if err == nil && before != nil {
		done.before, done.graph = before, without(done.graph, before.artefacts)
	}
	return done, err
}

// evaluateAfter evaluates the project again, unless no read would notice.
func (c *check) evaluateAfter(ctx context.Context) (_ *evaluation, err error) {
	changed := func(before *evaluation) *catalog.Catalog {
		if c.request.ColumnsOnly {
			return before.catalog.After(c.change).Forgiving(c.givenFiles())
		}
		return before.catalog.After(c.change)
	}
	sources := changed(c.plain)
	if len(c.change.Schemas)+len(c.change.Edits) == 0 && !c.plain.catalog.DiffersUnder(sources) {
		return c.before, nil
	}
	changes := c.changes(sources)
	if c.before, err = c.informed(ctx, c.plain, changes, c.firstSchemas(sources)); err != nil {
		return nil, err
	}
	sources = changed(c.before)
	c.listed = listedChanges{sources, changes}
	literal, err := c.project.evaluate(ctx, sources, c.request.Spark, c.before, c.before)
	if err != nil {
		return nil, err
	}
	literal.misreads = stillMisread(c.before.misreads, sources)
	verdicts := func(after *evaluation) *lineage.Graph {
		return impact.Compare(c.before.graph, after.graph, c.changes(after.catalog), c.project.contextOf(c.before, after))
	}
	return c.project.forgive(ctx, literal, c.request.Spark, c.before, verdicts)
}

func (c *check) result(after *evaluation) *Result {
	p := c.project
	r := &Result{Name: p.Name(), Root: p.Root(), Status: lineage.OK, Bindings: c.bindings, LeftOut: p.leftOut()}
	was := c.before.withMisreads(c.request.ColumnsOnly)
	if after == c.before {
		if r.Graph = impact.Compare(was, was, nil, impact.Context{}); c.request.givesChange() {
			r.Graph = r.Graph.Clone() // Its pipelines get an impact.
		}
		r.Before = r.Graph
	} else {
		r.Changes = slices.Clone(c.changes(after.catalog))
		now := impact.Adding(after.withMisreads(c.request.ColumnsOnly), c.changedConditions(after.graph))
		r.Before, r.Graph = was, impact.Compare(was, now, r.Changes, p.contextOf(c.before, after))
		adviseOnModels(r.Graph, r.Changes)
	}
	faulty := p.suppress(r.Graph)
	for _, pipeline := range r.Graph.Pipelines {
		r.Status = lineage.Worst(r.Status, pipeline.Status)
	}
	if c.request.givesChange() || len(r.Changes) > 0 {
		r.Impact = impact.Judge(r.Graph)
	}
	if len(r.Graph.Pipelines) == 0 {
		r.doubtAll()
	}
	r.Problems = slices.Concat(p.tree.Problems, p.program.problems(), unreadable(after), faulty)
	r.Notes = slices.Concat(c.notes, c.qualify(after, r.Changes), c.unreadColumns(r))
	r.dropIdleGuesses()
	if c.request.Policy != nil {
		r.Policy = r.decide(c.policy)
	}
	return r
}

// contextOf answers a comparison's questions. It looks for a new column in the files after a
// change, and for a lost one in those before.
func (p *Project) contextOf(before, after *evaluation) impact.Context {
	return impact.Context{
		IsGapless: func(change *schema.Change) bool {
			return change.Kind == schema.Add && after.catalog.IsGapless(change.Source, change.Column) ||
				change.Kind == schema.Drop && before.catalog.IsGapless(change.Source, change.Column)
		},
		Mentions: p.mentions,
	}
}
