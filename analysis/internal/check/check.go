package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/verdict/consumer"
	"faultline/analysis/internal/verdict/contract"
	"faultline/analysis/internal/verdict/embedded"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Request is what analysis.Request says, but for the policy.
type Request struct {
	Schemas, Baselines []bind.Input
	Changes            []string
	Against, Base      string
	Contracts          []bind.Input
	Spark              string
	ColumnsOnly        bool
	Renames            []bind.Rename
}

// givesChange reports whether there is a before and an after to tell apart.
func (r Request) givesChange() bool {
	return len(r.Schemas)+len(r.Baselines)+len(r.Changes) > 0 || r.Against+r.Base != ""
}

// Check is a request that has been evaluated.
type Check struct {
	project  *Project
	request  Request
	scenario *bind.Scenario
	// plain is the baseline, and before the same with what the change tells of the past.
	// after is before itself if nothing has changed.
	plain, before, after *evaluation
	// branch is nil unless the code is compared too.
	branch *comparison
	// asked holds the sources that the request itself gives a schema or a change for.
	asked     map[string]bool
	consumers []*consumer.Contract
}

var sparkVersion = lazy.Pattern(`^([1-9](\.\d+){0,2})?$`)

// Run evaluates the baseline, binds the request's inputs to its sources, and evaluates the project after them.
func (p *Project) Run(ctx context.Context, request Request) (c *Check, err error) {
	if !sparkVersion().MatchString(request.Spark) {
		return nil, fmt.Errorf("%q is no version of Spark: write one such as 3.5 or 4.1.2", request.Spark)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c = &Check{project: p, request: request, asked: map[string]bool{}}
	for _, in := range request.Contracts {
		read, err := consumer.Read(in.Path, in.Data)
		if err != nil {
			return nil, err
		}
		c.consumers = append(c.consumers, read)
	}
	switch {
	case request.Base == "":
		c.plain, err = p.baseline(ctx, request)
	case request.Against != "":
		err = errors.New("give --base or --against, not both: --base compares the schemas too")
	default:
		if c.branch, err = p.compareWith(ctx, request); err == nil {
			c.plain = c.branch.now
		}
	}
	if err != nil {
		return nil, err
	}
	if err := c.bind(ctx); err != nil {
		return nil, err
	}
	c.before = c.plain
	c.after, err = c.evaluateAfter(ctx)
	return c, err
}

// bind makes the scenario: what the branch does to datasets, and the request's inputs on top of that.
func (c *Check) bind(ctx context.Context) (err error) {
	request, baselines, branched := c.request, map[string]*catalog.Version{}, catalog.Change{}
	if c.branch != nil {
		baselines, branched = c.branch.asChange()
	}
	if c.scenario = bind.New(c.plain.asBaseline(), request.Renames); len(request.Baselines) > 0 {
		given, err := c.scenario.BindBaselines(request.Baselines, request.Schemas)
		if err != nil {
			return err
		}
		for id, version := range given {
			baselines[id], c.asked[id] = version, true
		}
	}
	if len(baselines) > 0 {
		if c.plain, err = c.project.evaluateBaseline(ctx, c.plain.catalog.WithBaselines(baselines), request.Spark); err != nil {
			return err
		}
		c.scenario.Rebase(c.plain.asBaseline())
	}
	if err := c.scenario.BindSchemas(request.Schemas); err != nil {
		return err
	}
	if err := c.scenario.BindChanges(request.Changes); err != nil {
		return err
	}
	change := &c.scenario.Change
	for id := range change.Schemas {
		c.asked[id] = true
	}
	for _, edit := range change.Edits {
		c.asked[edit.Source] = true
	}
	if c.branch != nil {
		maps.Copy(branched.Schemas, change.Schemas)
		*change = catalog.Change{Schemas: branched.Schemas, Edits: append(branched.Edits, change.Edits...)}
	}
	return nil
}

// evaluateAfter evaluates the project again, unless no read would notice.
func (c *Check) evaluateAfter(ctx context.Context) (_ *evaluation, err error) {
	changed := func(before *evaluation) *catalog.Catalog {
		if c.request.ColumnsOnly {
			return before.catalog.After(c.scenario.Change).WithDetectedFormat(c.scenario.GivenFiles())
		}
		return before.catalog.After(c.scenario.Change)
	}
	sources := changed(c.plain)
	if len(c.scenario.Change.Schemas)+len(c.scenario.Change.Edits) == 0 && !c.plain.catalog.DiffersUnder(sources) {
		return c.before, nil
	}
	changes := c.changesUnder(sources)
	if c.before, err = c.informed(ctx, c.plain, changes, c.scenario.FirstSchemas(sources)); err != nil {
		return nil, err
	}
	sources = changed(c.before)
	c.scenario.Keep(sources, changes)
	literal, err := c.project.evaluate(ctx, sources, c.request.Spark, c.before, c.before)
	if err != nil {
		return nil, err
	}
	literal.misreads = stillMisread(c.before.misreads, sources)
	verdicts := func(after *evaluation) *lineage.Graph {
		return impact.Compare(c.before.graph, after.graph, c.changesUnder(after.catalog), c.project.contextOf(c.before, after))
	}
	return c.project.retryWithDetectedFormat(ctx, literal, c.request.Spark, c.before, verdicts)
}

// Contracts gives each source's contract, as the project is after the change. A source that is not empty names the one to give.
func (c *Check) Contracts(ctx context.Context, source string) (_ []contract.Contract, err error) {
	var only []string
	if source != "" {
		if only, err = c.scenario.Named(source); err != nil {
			return nil, err
		}
	}
	return contract.All(ctx, contract.Project{
		Only: only, Graph: c.after.graph, Evidence: c.after.evidence(), Unparsed: c.project.program.Problems, Embedded: c.project.embedded(c.after), Try: c.try,
	})
}

// try compares the project after the change with itself after some more.
func (c *Check) try(ctx context.Context, changes []schema.Change) (*lineage.Graph, error) {
	today, err := c.informed(ctx, c.after, changes, nil)
	if err != nil {
		return nil, err
	}
	asked := c.scenario.Change
	sources := today.catalog.After(catalog.Change{Schemas: asked.Schemas, Edits: slices.Concat(asked.Edits, changes)})
	after, err := c.project.evaluate(ctx, sources, c.request.Spark, today, today)
	if err != nil {
		return nil, err
	}
	return impact.Compare(today.graph, after.graph, changes, c.project.contextOf(today, after)), nil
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

func (p *Project) embedded(e *evaluation) embedded.Code {
	return embedded.Code{Graph: e.graph, Passages: e.run.Passages, Mentions: p.mentions}
}
