package engine

import (
	"reflect"
	"slices"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/schema"
)

// cache is what an evaluation keeps for the next: its jobs, and all that they
// depend on and do not note themselves.
type cache struct {
	program     *Program
	spark       string
	supplied    Supplied
	viewChanges []schema.Change

	base  []*run
	jobs  map[entry.Entry]*run
	order []entry.Entry
}

func (p *pass) keep(order []*jobState) cache {
	m := cache{
		program: p.Program, spark: p.inputs.Spark, supplied: p.inputs.Supplied, viewChanges: p.viewChanges,
		jobs: make(map[entry.Entry]*run, len(order)),
	}
	for _, s := range p.base {
		m.base = append(m.base, s.run)
	}
	for _, s := range order {
		m.jobs[s.Entry], m.order = s.run, append(m.order, s.Entry)
	}
	return m
}

// reusable is the part of a cache that may serve an evaluation.
type reusable struct {
	base []*run
	jobs map[entry.Entry]*run
	// edited are the paths of the files that have changed since, and scripted says
	// that the SQL files, or the changes to their views, have.
	edited   map[string]bool
	scripted bool
}

func (p *pass) lookUp(earlier *Evaluation) reusable {
	if earlier == nil || earlier.spark != p.inputs.Spark || !reflect.DeepEqual(earlier.program.versions, p.versions) ||
		!reflect.DeepEqual(earlier.supplied, p.inputs.Supplied) {
		return reusable{}
	}
	r := reusable{scripted: earlier.program.scripts != p.scripts || !reflect.DeepEqual(earlier.viewChanges, p.viewChanges)}
	if !r.scripted {
		r.base = earlier.base
	}
	var comparable bool
	if r.edited, comparable = p.editedSince(earlier.program); comparable {
		r.jobs = earlier.jobs
	}
	return r
}

// outdated reports whether code that a job has seen has changed.
func (r reusable) outdated(j *run) bool {
	return r.scripted && j.SawScripts || slices.ContainsFunc(j.consulted, func(path string) bool { return r.edited[path] })
}

// editedSince lists the files that differ from those of another program. It
// reports false if a name might now lead elsewhere, which could matter to any job.
func (p *Program) editedSince(old *Program) (edited map[string]bool, comparable bool) {
	if p == old {
		return nil, true
	}
	if p.files.Only != old.files.Only || !slices.Equal(p.used, old.used) || !slices.EqualFunc(p.files.Files, old.files.Files, func(a, b files.File) bool { return a.Path == b.Path }) ||
		!slices.EqualFunc(p.parsed, old.parsed, sameOutline) {
		return nil, false
	}
	edited = map[string]bool{}
	for i, file := range p.files.Files {
		now, was := p.units[file.Path], old.units[file.Path]
		if file.Same(old.files.Files[i]) && (now == was || now != nil && was != nil && now.unreadable != nil && was.unreadable != nil) {
			continue
		}
		if (now == nil) != (was == nil) || now != nil && (now.isProgram() != was.isProgram() || !slices.Equal(now.declares, was.declares) || !slices.Equal(now.packages, was.packages)) {
			return nil, false
		}
		edited[file.Path] = true
	}
	return edited, true
}

// sameOutline reports whether two versions of a file add the same to the
// project's indexes of subclasses and extension methods.
func sameOutline(a, b *ir.File) bool {
	return a == b || a.Path == b.Path && slices.Equal(eval.Outline(a), eval.Outline(b))
}
