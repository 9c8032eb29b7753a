package engine

import (
	"reflect"
	"slices"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang/words"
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
	edited   words.Set
	scripted bool
	// now is today's code, or nil if it is the very same.
	now *eval.Project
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
	comparable := earlier.program == p.Program
	if !comparable {
		r.now = p.project
		r.edited, comparable = p.editedSince(earlier.program)
	}
	if comparable {
		r.jobs = earlier.jobs
	}
	return r
}

// outdated reports whether code that a job has seen has changed, or a name that it has looked up now leads elsewhere.
func (r reusable) outdated(j *run) bool {
	return r.scripted && j.SawScripts || r.now != nil && j.watch != nil && !j.watch.Holds(r.now, r.edited)
}

// editedSince lists the files that differ from those of another program, or are in only one of the
// two. It reports false if the programs differ in a way that could matter to any job.
func (p *Program) editedSince(old *Program) (edited words.Set, comparable bool) {
	if p.files.Only != old.files.Only || !slices.Equal(p.used, old.used) {
		return nil, false
	}
	edited = words.Set{}
	for _, path := range files.Edited(old.files, p.files) {
		edited[path] = true
	}
	for path, now := range p.units {
		was := old.units[path]
		if was != nil && was.isNotebook != now.isNotebook {
			return nil, false
		}
		if was != now && (was == nil || was.unreadable == nil || now.unreadable == nil) {
			edited[path] = true
		}
	}
	return edited, true
}
