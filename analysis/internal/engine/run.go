package engine

import (
	"cmp"
	"maps"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// run is one run of an entry. Jobs share nothing while they run, and a job never
// changes, so a later evaluation can take it over.
type run struct {
	*job.Outcome
	reached []*ir.Func
	// watch has the code and the configuration that it has seen. It is nil for the SQL files.
	watch *eval.Watch
	// values are the labels of the supplied values that it has used.
	values map[string]bool
	// asked are the names, in lower case, of the parameters that it has looked for.
	asked words.Set
}

func (p *pass) options(e entry.Entry, upstream job.Outputs) job.Options {
	major := p.versions.Major(p.inputs.Spark, e.File.Path)
	if e.Document != nil && p.inputs.Spark == "" {
		major = cmp.Or(e.Document.Major, major)
	}
	return job.Options{
		Catalog: p.inputs.Catalog.NewReadLog(), Upstream: upstream, Trained: p.trained, Values: p.inputs.valuesOf(e), Added: p.inputs.Outputs,
		Scripts: p.scripts, ScriptMajor: p.versions.Major(p.inputs.Spark, ""), ViewChanges: p.viewChanges,
		IsNotebook: func(file string) bool { return p.units[file] != nil && p.units[file].isNotebook },
		Uncalled:   e.Func != nil && !e.Func.Main && e.Task == nil, Major: major, Evidence: p.evidence, Before: p.before,
	}
}

// contain runs one job. A panic costs that job alone, which is then a blind spot.
func (p *pass) contain(e entry.Entry, upstream job.Outputs, do func(*job.Job)) (outcome *job.Outcome, reads catalog.Reads) {
	defer recoverPanic(func(message string) {
		j := job.New(e.Name, e.File.Path, p.options(e, upstream))
		j.GaveUp(ir.Pos{}, message)
		outcome, reads = j.End()
	})
	j := job.New(e.Name, e.File.Path, p.options(e, upstream))
	do(j)
	return j.End()
}

// blindSpots makes a job of each file that could not be read, so that the project is not green.
func (p *pass) blindSpots() (outcomes []*job.Outcome) {
	for _, file := range p.unread {
		outcome, _ := p.contain(entry.Entry{Name: entry.Stem(file.At.File), File: &ir.File{Path: file.At.File}}, nil, func(j *job.Job) { j.GaveUp(ir.Pos{}, file.Message) })
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func (p *pass) runJob(e entry.Entry, upstream job.Outputs) (done *run, reads catalog.Reads) {
	done = &run{watch: eval.NewWatch(e.File.Path)}
	project := p.project.Watched(done.watch)
	done.Outcome, reads = p.contain(e, upstream, func(j *job.Job) {
		m := eval.New(p.ctx, eval.Config{
			Project: project, Languages: p.languages, Host: j, Supplied: j.Values, Command: e.Command(), Budget: e.Budget,
			StaysSymbolic: func(label string) bool { return p.inputs.storedUnder(e, label) },
		})
		j.Start(m, p.libraries())
		defer func() {
			done.reached, done.values, done.asked = m.Reached(), m.Taken(), m.Asked
			maps.Copy(done.asked, j.Tables.Session.Asked)
		}()
		// What the job has found up to a panic still stands.
		defer recoverPanic(func(message string) { j.GaveUp(ir.Pos{}, message) })
		e.Start(j, m)
		j.Conclude(m)
		p.reportUnparsed(j, e, m.Reached())
	})
	return done, reads
}

// reportUnparsed makes blind spots of the syntax errors that lie in a job's way:
// in the functions that it has called, and outside any function in its own file.
func (p *pass) reportUnparsed(j *job.Job, e entry.Entry, reached []*ir.Func) {
	holds := func(fn *ir.Func, problem ir.Problem) bool {
		if fn.Body == nil {
			return false
		}
		body := fn.Body.Where()
		return body.Src == problem.Src && body.Start <= problem.Start && problem.End <= body.End
	}
	for _, problem := range e.File.Problems {
		if p.units[e.File.Path].use != job.Unrelated && !slices.ContainsFunc(e.File.Funcs, func(fn *ir.Func) bool { return holds(fn, problem) }) {
			j.GaveUp(problem.Pos, problem.Message)
		}
	}
	for _, fn := range reached {
		for _, problem := range cmp.Or(fn.File, &ir.File{}).Problems {
			if holds(fn, problem) {
				j.GaveUp(problem.Pos, problem.Message)
			}
		}
	}
}

// sameDependencies reports whether two runs of an entry would have the same jobs run,
// and in the same order.
func sameDependencies(a, b *run) bool {
	return slices.Equal(a.reached, b.reached) && slices.Equal(a.Files, b.Files) && maps.Equal(a.asked, b.asked) &&
		slices.EqualFunc(a.Lookups, b.Lookups, func(x, y *job.Lookup) bool { return x.ID == y.ID }) &&
		slices.EqualFunc(a.Outputs, b.Outputs, func(x, y *job.Output) bool { return x.ID == y.ID })
}
