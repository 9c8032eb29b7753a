package engine

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/spark"
)

// job is one run of an entry. Jobs share nothing while they run, and a job never
// changes, so a later evaluation can take it over.
type job struct {
	*spark.Outcome
	reached []*ir.Func
	// consulted are the paths of the code and the configuration that it has seen.
	consulted []string
}

func (p *pass) options(file string, others spark.Shelf) spark.Options {
	return spark.Options{
		Catalog: p.inputs.Catalog.Journal(), Shelf: others, Trained: p.trained, Outputs: p.inputs.Outputs,
		Scripts: p.scripts, ScriptMajor: p.versions.major(p.inputs.Spark, ""), ViewChanges: p.viewChanges,
		Major: p.versions.major(p.inputs.Spark, file), Evidence: p.evidence, Before: p.before,
	}
}

// contain runs one job. A panic costs that job alone, which is then a blind spot.
func (p *pass) contain(name, file string, others spark.Shelf, do func(*spark.Run)) (outcome *spark.Outcome, reads catalog.Reads) {
	defer contained(func(message string) {
		run := spark.NewRun(name, file, p.options(file, others))
		run.GaveUp(ir.Pos{}, message)
		outcome, reads = run.End()
	})
	run := spark.NewRun(name, file, p.options(file, others))
	do(run)
	return run.End()
}

// blindSpots makes a job of each file that could not be read, so that the project is not green.
func (p *pass) blindSpots() (outcomes []*spark.Outcome) {
	for _, file := range p.unread {
		outcome, _ := p.contain(stem(file.At.File), file.At.File, nil, func(run *spark.Run) { run.GaveUp(ir.Pos{}, file.Message) })
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func (p *pass) runJob(e entry, others spark.Shelf) (j *job, reads catalog.Reads) {
	j = &job{consulted: []string{e.file.Path}}
	project := p.project.Watched(func(path string) {
		if !slices.Contains(j.consulted, path) {
			j.consulted = append(j.consulted, path)
		}
	})
	var m *eval.Machine
	j.Outcome, reads = p.contain(e.name, e.file.Path, others, func(run *spark.Run) {
		m = eval.New(p.ctx, eval.Config{
			Project: project, Languages: p.languages, Libraries: []eval.Library{run}, Host: run, Supplied: p.inputs.Values, Budget: e.budget,
		})
		run.Begin(m)
		defer func() { j.reached = m.Reached() }()
		// What the job has found up to a panic still stands.
		defer contained(func(message string) { run.GaveUp(ir.Pos{}, message) })
		if result, receiver := e.run(m); e.fn != nil && !e.fn.Main {
			run.Returned(m, e.fn, result, receiver)
		}
		run.Finish(m)
		p.reportUnparsed(run, e, m.Reached())
	})
	if m != nil {
		m.Release()
	}
	return j, reads
}

// reportUnparsed makes blind spots of the syntax errors that lie in a job's way:
// in the functions that it has called, and outside any function in its own file.
func (p *pass) reportUnparsed(run *spark.Run, e entry, reached []*ir.Func) {
	holds := func(fn *ir.Func, problem ir.Problem) bool {
		if fn.Body == nil {
			return false
		}
		body := fn.Body.Where()
		return body.Src == problem.Src && body.Start <= problem.Start && problem.End <= body.End
	}
	for _, problem := range e.file.Problems {
		if p.units[e.file.Path].usesSpark && !slices.ContainsFunc(e.file.Funcs, func(fn *ir.Func) bool { return holds(fn, problem) }) {
			run.GaveUp(problem.Pos, problem.Message)
		}
	}
	for _, fn := range reached {
		for _, problem := range cmp.Or(fn.File, &ir.File{}).Problems {
			if holds(fn, problem) {
				run.GaveUp(problem.Pos, problem.Message)
			}
		}
	}
}

// sameCourse reports whether two runs of an entry would have the same jobs run,
// and in the same order.
func sameCourse(a, b *job) bool {
	return slices.Equal(a.reached, b.reached) && slices.Equal(a.Files, b.Files) &&
		slices.EqualFunc(a.Lookups, b.Lookups, func(x, y *spark.Lookup) bool { return x.ID == y.ID }) &&
		slices.EqualFunc(a.Published, b.Published, func(x, y *spark.Publication) bool { return x.ID == y.ID })
}
