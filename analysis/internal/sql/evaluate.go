package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// evaluation is one evaluation of a project.
type evaluation struct {
	*Project
	session *Session
	changes []schema.Change
	results map[*unit]*frame.Frame
	// named are all definitions of each name; the session holds the first.
	named map[string][]candidate
	// variables are those that each file declares.
	variables map[string]variables
}

// candidate is one of the views and tables of a name.
type candidate struct {
	by    *unit
	entry *entry
}

// Evaluate runs the statements of one part, each after the views and tables that it reads.
// It returns their pipelines.
//
// Of the changes it applies those whose Source is a view: to a column, or with
// no Column to the view itself.
func (p *Project) Evaluate(part int, rec *frame.Recorder, catalog Catalog, changes []schema.Change) []*lineage.Pipeline {
	defer func(old frame.Settings) { rec.Settings = old }(rec.Settings)
	e := p.newEvaluation(rec, catalog, changes)
	first := len(rec.Steps())
	entries := e.defineAll()
	for _, u := range p.parts[part] {
		if made := entries[u]; made != nil {
			made.force()
		} else if u.dated {
			e.results[u] = rec.Begin(u.id+".0", "past migration", lineage.OpOther, u.at).Create(nil, false)
		} else if !u.skipped {
			e.run(u)
		}
	}
	for _, def := range p.tables {
		if def.main != nil || part > 0 {
			continue
		}
		if table := e.session.entries[def.key].table; table.Name != "" {
			table.At = table.DefinedAt
			catalog.Declare(table)
		}
	}
	return e.pipelines(p.parts[part], rec.Steps()[first:])
}

func (p *Project) newEvaluation(rec *frame.Recorder, catalog Catalog, changes []schema.Change) *evaluation {
	return &evaluation{
		Project: p, session: NewSession(rec, catalog), changes: changes,
		results: map[*unit]*frame.Frame{}, named: map[string][]candidate{}, variables: map[string]variables{},
	}
}

// OnDemand returns a session that holds the project's views and tables, and
// evaluates each only when it is read, by a call of within. Their steps have the
// ids that Evaluate gives them. The session that is active stays so.
func (p *Project) OnDemand(rec *frame.Recorder, catalog Catalog, changes []schema.Change, within func(evaluate func())) *Session {
	runQuery, variables := rec.RunQuery, rec.Variables
	defer func() { rec.RunQuery, rec.Variables = runQuery, variables }()
	e := p.newEvaluation(rec, catalog, changes)
	for _, made := range e.defineAll() {
		evaluate := made.make
		made.make = func() { within(evaluate) }
	}
	return e.session
}

// defineAll enters every name, and returns the entries that a statement makes.
func (e *evaluation) defineAll() map[*unit]*entry {
	entries := map[*unit]*entry{}
	disputed := map[string][]*definition{}
	for _, def := range e.tables {
		if def.main != nil {
			disputed[def.key] = append(disputed[def.key], def, def.main)
		}
	}
	for _, def := range e.tables {
		made := &entry{table: def.table, rivals: disputed[def.key], foreign: def.by.foreign, placed: def.by.command.(*createTable).name.placed}
		if def.by.command.(*createTable).query != nil {
			made.make = func() { e.fillTable(def, made) }
			entries[def.by] = made
		}
		e.define(def.key, def.by, made, def.main == nil)
		for _, by := range def.also {
			e.define(def.key, by, made, false)
		}
	}
	for _, u := range e.units {
		var key string
		switch c := u.command.(type) {
		case *createView:
			key = c.key()
		case *unreadable:
			key = c.view
		case *control:
			e.newRun(u).variables.declare(c.declares)
		}
		if key != "" {
			made := &entry{model: u.model}
			made.make = func() { e.makeView(u, made) }
			entries[u] = made
			if u.model {
				e.noteRivals(key, made)
			}
			// A view's later definition in one file replaces the earlier.
			e.define(key, u, made, len(e.named[key]) == 0 || e.named[key][0].by.file == u.file)
		}
	}
	return entries
}

func (e *evaluation) noteRivals(key string, model *entry) {
	for _, c := range e.named[key] {
		if c.by.model {
			c.entry.rivalled, model.rivalled = true, true
		}
	}
}

// define enters a name. The usual definition is the one that programs see.
func (e *evaluation) define(key string, by *unit, made *entry, usual bool) {
	if usual {
		e.session.define(key, made)
	}
	made.key, e.named[key] = key, append(e.named[key], candidate{by, made})
}

func (e *evaluation) newRun(u *unit) *run {
	r := e.session.newRun(u.id, u.name)
	if e.variables[u.file] == nil {
		e.variables[u.file] = variables{}
	}
	r.at, r.firstSubquery, r.variables, r.foreign = u.at, u.firstSubquery, e.variables[u.file], u.foreign
	r.mayMeanRival = func(found *entry) bool {
		_, isQuery := u.command.(*selection)
		return !isQuery || slices.ContainsFunc(found.rivals, func(rival *definition) bool {
			others := slices.DeleteFunc(slices.Clone(rival.table.Columns), func(c schema.Column) bool { return found.table.find(c.Name) >= 0 })
			return len(rival.table.Columns) == 0 || u.namesAny(others)
		})
	}
	r.local = func(id string) *entry {
		found := e.session.find(id, u.database)
		if found == nil {
			return nil
		}
		if e.macroTables[id] && found.key != id {
			return &entry{key: id, table: Table{Name: id}} // It is not another database's table of that name.
		}
		if found = e.choose(found, u); found.rivalled && !u.model {
			return nil
		}
		return found
	}
	return r
}

// choose picks, of the definitions of one name, the last above the statement in
// its own file, else the one whose file is nearest. Of two as near, it means one whose
// columns it names, if it names none of the other's. A view that replaces another
// never means itself.
func (e *evaluation) choose(usual *entry, u *unit) *entry {
	best, bestRank := usual, -1
	candidates := e.named[usual.key]
	for _, c := range candidates {
		rank := 4 * words.Nearness(c.by.file, u.file)
		switch {
		case c.by == u, c.by.model && !u.model:
			continue
		case c.by.file == u.file && c.by.at.Start < u.at.Start:
			rank += 4 + c.by.at.Start
		case c.entry == usual:
			rank++
		}
		if len(candidates) > 1 && c.by.file != u.file && u.namesAny(c.entry.table.Columns) {
			rank += 2
		}
		if rank > bestRank {
			best, bestRank = c.entry, rank
		}
	}
	return best
}

func (s *statement) namesAny(columns []schema.Column) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool {
		return t.kind == wordToken && slices.ContainsFunc(columns, func(c schema.Column) bool { return strings.EqualFold(c.Name, t.key) })
	})
}

func (e *evaluation) run(u *unit) {
	r := e.newRun(u)
	defer r.enter()()
	switch c := u.command.(type) {
	case *selection:
		op, result := c.query.evaluate(r)
		e.results[u] = op.Output(op.Own(result), "").After(r.side...)
	case *createTable:
		if c.query != nil {
			written := c.fill(r, r.targetID(c.name))
			e.results[u] = written.After(r.side...)
		}
	case *insert, *modification, *prefixed, *unreadable, *control, *maintenance, *skipped:
		e.results[u] = r.execute(u.statement)
	}
}

func (e *evaluation) fillTable(def *definition, made *entry) {
	r, create := e.newRun(def.by), def.by.command.(*createTable)
	defer r.enter()()
	table := create.definition()
	written := create.fill(r, def.id())
	table.Written = written.After(r.side...)
	e.results[def.by], made.table = table.Written, def.named(def.altered(table))
}

func (e *evaluation) makeView(u *unit, made *entry) {
	r := e.newRun(u)
	c, readable := u.command.(*createView)
	if !readable {
		made.view = u.command.(*unreadable).evaluate(r)
		e.results[u] = made.view
		return
	}
	defer r.enter()()
	op, result := c.evaluate(r)
	var changes []schema.Change
	for _, change := range e.changes {
		if !strings.EqualFold(change.Source, c.name.id()) {
			continue
		}
		if change.Column != "" {
			changes = append(changes, change)
		} else {
			made.gone = change.Kind == schema.Drop || change.Kind == schema.Rename
		}
	}
	made.view = op.View(result, u.name, changes).After(r.side...)
	e.results[u] = made.view
}

// pipelines gives each statement its steps and those of the views behind it,
// since it fails with any of them.
func (e *evaluation) pipelines(units []*unit, steps []*lineage.Step) []*lineage.Pipeline {
	all := frame.PositionsIn(steps)
	var pipelines []*lineage.Pipeline
	var behind []*lineage.Step
	for _, u := range units {
		result := e.results[u]
		if result == nil {
			continue
		}
		pipeline := &lineage.Pipeline{ID: u.id, Name: u.name, Kind: lineage.Query, Job: u.file, At: u.at}
		if _, isView := u.command.(*createView); isView {
			pipeline.Kind = lineage.View
		}
		// They come last first, so that those of a chain of views are then in order.
		behind = e.session.rec.AppendStepsBehind(behind[:0], result)
		slices.Reverse(behind)
		positions := all.Of(behind)
		slices.Sort(positions)
		pipeline.Steps = make([]*lineage.Step, 0, len(positions))
		for _, at := range slices.Compact(positions) {
			pipeline.Steps = append(pipeline.Steps, steps[at])
		}
		pipelines = append(pipelines, pipeline)
	}
	return pipelines
}
