package engine

import (
	"context"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/bistro"
	"faultline/analysis/lineage"
)

func (p *Program) usesBistro() bool {
	return slices.ContainsFunc(p.parsed, func(file *ir.File) bool { return p.units[file.Path].usesBistro })
}

func (p *Program) bistroEntries(funcs []*ir.Func) (found []entry) {
	if p.usesBistro() {
		for _, fn := range outermostFirst(funcs, bistro.StartsWork) {
			found = append(found, p.calls(fn)...)
		}
	}
	return found
}

// addBistro runs the entries once more, with Bistro for their library, if the
// project uses it. Its jobs share nothing with Spark's, nor with each other.
func (p *Program) addBistro(ctx context.Context, inputs Inputs, g *lineage.Graph) {
	if !p.usesBistro() {
		return
	}
	reached := map[*ir.Func]bool{}
	for i, e := range slices.Concat(p.entries.programs, p.entries.bistro) {
		if i >= len(p.entries.programs) && reached[e.fn] || ctx.Err() != nil {
			continue
		}
		job := bistro.NewJob(e.name, e.file.Path, inputs.Catalog)
		m := eval.New(ctx, eval.Config{Project: p.project, Languages: languages(), Libraries: []eval.Library{job}, Host: job, Supplied: inputs.Values, Budget: e.budget})
		runBistro(e, m, job)
		job.AddTo(g)
		for _, fn := range m.Reached() {
			reached[fn] = true
		}
	}
	g.Sources = inputs.Catalog.Sources()
	lineage.Link(g)
}

func runBistro(e entry, m *eval.Machine, job *bistro.Job) {
	defer contained(func(message string) { job.GaveUp(ir.Pos{}, message) })
	e.run(m)
	for _, fn := range m.Reached() {
		if fn.File != nil {
			for _, problem := range fn.File.Problems {
				job.GaveUp(problem.Pos, problem.Message)
			}
		}
	}
}
