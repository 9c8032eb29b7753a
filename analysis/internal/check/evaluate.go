package check

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/input/files"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/input/settings"
	"faultline/analysis/lineage"
)

// evaluation is the project under one catalog. It is not changed once it is made.
type evaluation struct {
	graph   *lineage.Graph
	catalog *catalog.Catalog
	// run is what the engine keeps of it.
	run *engine.Evaluation
	// misreads are the findings on the files that the catalog takes in their detected format.
	misreads []misread
	// before is its baseline, or nil if it is one.
	before *evaluation
	// artefacts are the findings that only its assumptions bring about, and that are left out.
	artefacts map[lineage.FindingKey]bool
}

// evidence is what the jobs show of the sources that have no schema. It may be nil.
func (e *evaluation) evidence() *evidence.Evidence {
	return e.run.Evidence
}

func (e *evaluation) asBaseline() bind.Baseline {
	return bind.Baseline{Catalog: e.catalog, Graph: e.graph, Evidence: e.evidence()}
}

// evaluate evaluates the project. before is nil for a baseline, and earlier is
// the evaluation that is most like this one, if there is any.
func (p *Project) evaluate(ctx context.Context, sources *catalog.Catalog, spark string, before, earlier *evaluation) (*evaluation, error) {
	done, err := p.run(ctx, engine.Inputs{Catalog: sources, Spark: spark}, before, earlier)
	if err == nil && before != nil {
		done.before, done.graph = before, without(done.graph, before.artefacts)
	}
	return done, err
}

// baselineKey is what a baseline depends on, given schemas aside.
type baselineKey struct{ spark, against, commit string }

// baseline evaluates the project under the schemas that it holds, or once held.
func (p *Project) baseline(ctx context.Context, request Request) (found *evaluation, err error) {
	key := baselineKey{spark: request.Spark, against: request.Against}
	if key == (baselineKey{}) {
		return p.opened, nil
	}
	var commits files.Commits
	if key.against != "" {
		if commits, err = p.listed.Resolve(ctx, key.against, false); err != nil {
			return nil, err
		}
		key.commit = fmt.Sprint(commits)
	}
	p.mutex.Lock()
	if p.lastKey == key {
		found = p.last
	}
	p.mutex.Unlock()
	if found != nil {
		return found, nil
	}
	revision, err := p.revision(ctx, key.against, commits)
	if err != nil {
		return nil, err
	}
	if found, err = p.evaluateBaseline(ctx, catalog.Before(p.data, nil, revision), key.spark); err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.last, p.lastKey = found, key
	return found, nil
}

// revision opens the commit to take the baseline from, if there is one.
func (p *Project) revision(ctx context.Context, name string, commits files.Commits) (*catalog.Revision, error) {
	if commits == nil {
		return nil, nil
	}
	set, err := p.listed.At(ctx, commits)
	if err != nil {
		return nil, fmt.Errorf("git cannot list %s: %w", name, err)
	}
	then, err := settingsAt(set, name)
	if err != nil {
		return nil, err
	}
	revision := catalog.NewRevision(name, set, p.Files)
	revision.Snapshot = storedSchemas(then, " at "+name).Snapshot
	return revision, nil
}

func suppliedIn(saved *settings.Settings) engine.Supplied {
	texts := func(values map[string]settings.Value) map[string][]string {
		all := map[string][]string{}
		for name, value := range values {
			all[name] = value
		}
		return all
	}
	supplied := engine.Supplied{Values: texts(saved.Values), Outputs: saved.Outputs, Jobs: map[string]map[string][]string{}}
	for name, job := range saved.Jobs {
		supplied.Jobs[name] = texts(job.Values)
	}
	supplied.Stored = slices.DeleteFunc(slices.Sorted(maps.Keys(saved.Sources)), func(id string) bool { return !strings.ContainsAny(id, "$[") })
	return supplied
}

// run completes the engine's inputs, and has it evaluate the project. before and earlier may be nil.
func (p *Project) run(ctx context.Context, inputs engine.Inputs, before, earlier *evaluation) (*evaluation, error) {
	inputs.Supplied = p.supplied
	if before != nil {
		inputs.Before = before.run
	}
	if earlier != nil {
		inputs.Earlier = earlier.run
	}
	run, err := p.program.Evaluate(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return &evaluation{graph: run.Graph, catalog: inputs.Catalog, run: run}, nil
}
