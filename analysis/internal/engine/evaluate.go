package engine

import (
	"context"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/ir"
	"faultline/analysis/internal/spark"
	"faultline/analysis/lineage"
)

// Inputs are what a program is evaluated against.
type Inputs struct {
	Catalog *catalog.Catalog
	// Spark is a version such as "3.5". If it is empty, the build files decide.
	Spark string
	// Values and Outputs are what the user has supplied for blind spots.
	Values, Outputs map[string][]string
	// Before is the evaluation of the baseline, or nil if this is it.
	Before *Evaluation
}

// Evaluation is a project under one set of schemas.
type Evaluation struct {
	// Graph is linked.
	Graph  *lineage.Graph
	models spark.Models
}

// Evaluate runs the SQL files and every job. It parses nothing that it has
// parsed before.
func (p *Program) Evaluate(ctx context.Context, inputs Inputs) (*Evaluation, error) {
	var first []entry
	if known := p.order.Load(); known != nil {
		first = *known
	}
	pass := p.newPass(ctx, inputs)
	pass.runAll(first)
	// A job that ran too early has taken a missing input for an unknown one, and
	// may have hidden what it writes in turn.
	const attempts = 4
	for range attempts {
		sorted, changed := writersFirst(pass.ran, pass.run.Dependencies())
		if !changed || ctx.Err() != nil {
			break
		}
		inputs.Catalog.Reset()
		pass = p.newPass(ctx, inputs)
		pass.runAll(sorted)
		if inputs.Before == nil && first == nil && ctx.Err() == nil {
			p.order.Store(&sorted)
		}
	}
	graph := pass.run.Graph()
	p.addBistro(ctx, inputs, graph)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &Evaluation{Graph: graph, models: pass.run.Models()}, nil
}

// pass is one run through all jobs.
type pass struct {
	*Program
	ctx    context.Context
	inputs Inputs
	run    *spark.Run
	config eval.Config

	ran     []entry
	done    map[entry]bool
	reached map[*ir.Func]bool
	// touched are the files that some job has run code of.
	touched map[*ir.File]bool
}

func (p *Program) newPass(ctx context.Context, inputs Inputs) *pass {
	options := spark.Options{Catalog: inputs.Catalog, Major: p.versions.major(inputs.Spark, ""), Outputs: inputs.Outputs}
	if inputs.Before != nil {
		options.Trained = inputs.Before.models
	}
	run := spark.NewRun(options)
	return &pass{
		Program: p, ctx: ctx, inputs: inputs, run: run,
		config: eval.Config{Project: p.project, Languages: languages(), Libraries: []eval.Library{run}, Host: run, Supplied: inputs.Values},
		done:   map[entry]bool{}, reached: map[*ir.Func]bool{}, touched: map[*ir.File]bool{},
	}
}

// runAll runs first, then the other programs, then what they have not reached.
func (p *pass) runAll(first []entry) {
	p.run.Scripts(p.scripts, p.inputs.Catalog.Edits())
	for _, e := range slices.Concat(first, p.entries.programs) {
		p.runJob(e)
	}
	// A method that several classes inherit is spare for all of them or for none.
	var current *ir.Func
	for _, e := range p.entries.spare {
		if e.fn != nil && (e.fn == current || !p.reached[e.fn]) || e.fn == nil && !p.run.HasStepsIn(e.file.Path) {
			current = e.fn
			p.runJob(e)
		}
	}
	for _, file := range p.parsed {
		if len(file.Problems) > 0 && !p.touched[file] && p.units[file.Path].usesSpark {
			p.runJob(entry{name: stem(file.Path), file: file})
		}
	}
}

func (p *pass) runJob(e entry) {
	if p.done[e] || p.ctx.Err() != nil {
		return
	}
	p.done[e] = true
	p.ran = append(p.ran, e)
	p.config.Budget = e.budget
	m := eval.New(p.ctx, p.config)
	p.run.Job(spark.Job{Name: e.name, File: e.file.Path, Major: p.versions.major(p.inputs.Spark, e.file.Path)}, m, func() {
		defer func() {
			if fault := recover(); fault != nil {
				p.run.GaveUp(ir.Pos{}, internalError(fault))
			}
		}()
		e.run(m)
		p.run.Finish(m)
		p.reportUnparsed(e, m.Reached())
	})
	for _, fn := range m.Reached() {
		p.reached[fn], p.touched[fn.File] = true, true
	}
	p.touched[e.file] = true
}

// reportUnparsed makes blind spots of the syntax errors that lie in a job's way:
// in the functions that it has called, and outside any function in its own file.
func (p *pass) reportUnparsed(e entry, reached []*ir.Func) {
	holds := func(fn *ir.Func, problem ir.Problem) bool {
		if fn.Body == nil {
			return false
		}
		body := fn.Body.Where()
		return body.Src == problem.Src && body.Start <= problem.Start && problem.End <= body.End
	}
	for _, problem := range e.file.Problems {
		if p.units[e.file.Path].usesSpark && !slices.ContainsFunc(e.file.Funcs, func(fn *ir.Func) bool { return holds(fn, problem) }) {
			p.run.GaveUp(problem.Pos, problem.Message)
		}
	}
	for _, fn := range reached {
		if fn.File == nil {
			continue
		}
		for _, problem := range fn.File.Problems {
			if holds(fn, problem) {
				p.run.GaveUp(problem.Pos, problem.Message)
			}
		}
	}
}
