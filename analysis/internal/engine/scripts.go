package engine

import (
	"cmp"
	"slices"
	"sync"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// loadScripts parses the SQL files, unless none of them has changed.
func (p *Program) loadScripts(units []*unit, previous *Program) {
	var texts []sql.Text
	same := previous != nil
	for _, u := range units {
		if u.isSQL && !p.isTest(u) && (p.files.Only == "" || lang.IsSQL(p.files.Only)) {
			p.firstScript = cmp.Or(p.firstScript, u.Path)
			texts = append(texts, sql.FileText(u.Path, u.text))
			same = same && previous.units[u.Path] == u
		}
	}
	p.scriptCount = len(texts)
	if same && previous.scriptCount == len(texts) {
		p.scripts, p.scriptPanics = previous.scripts, previous.scriptPanics
	} else {
		p.scripts = p.parseScripts(texts)
	}
}

// parseScripts confines a panic of the parser to the files that cause it.
func (p *Program) parseScripts(texts []sql.Text) *sql.Project {
	parse := func(texts ...sql.Text) (project *sql.Project, panicked string) {
		defer recoverPanic(func(message string) { panicked = message })
		return sql.Parse(texts), ""
	}
	project, panicked := parse(texts...)
	if panicked == "" {
		return project
	}
	for i, text := range texts {
		if _, own := parse(text); own != "" {
			at, _ := text.Place(0, 0)
			p.scriptPanics, texts[i] = append(p.scriptPanics, lineage.Problem{At: at, Message: own}), sql.FileText(at.File, "")
		}
	}
	if project, panicked = parse(texts...); panicked != "" {
		p.scriptPanics, project = append(p.scriptPanics, lineage.Problem{At: span.Span{File: p.firstScript}, Message: panicked}), sql.Parse(nil)
	}
	return project
}

// Scripts are the project's SQL files.
func (p *Program) Scripts() *sql.Project { return p.scripts }

// startScripts runs those parts of the SQL files that no earlier run stands for.
func (p *pass) startScripts() {
	p.base = make([]*jobState, p.scripts.Parts())
	for part := range p.base {
		p.base[part] = &jobState{position: -1}
	}
	p.runScripts(func(string) []*job.Output { return nil }, func(part int) bool {
		return p.earlier.base == nil || !p.reuse(p.base[part], p.earlier.base[part]) || p.base[part].stale
	})
}

// rerunStaleScripts runs a part of the SQL files again if it reads a table that only a
// job makes, and has not seen it as it is. It reports whether all had.
func (p *pass) rerunStaleScripts(order []*jobState) (settled bool) {
	all := sync.OnceValue(func() writers { return writersAmong(order) })
	upstream := func(id string) []*job.Output {
		if p.baseHas[id] != nil {
			return nil
		}
		return p.upstreamOf(&jobState{position: len(order)}, all())(id)
	}
	isOutdated := func(s *jobState) bool {
		return s.stale || slices.ContainsFunc(s.Lookups, func(l *job.Lookup) bool { return !l.Holds(upstream, p.trained) })
	}
	if !slices.ContainsFunc(p.base, isOutdated) {
		return true
	}
	p.runScripts(upstream, func(part int) bool { return isOutdated(p.base[part]) })
	return false
}

// runScripts runs the wanted parts on all cores, and notes what all parts publish.
func (p *pass) runScripts(others job.Outputs, wanted func(part int) bool) {
	parallel.Each(len(p.base), func(part int) {
		if wanted(part) {
			outcome, reads := p.contain(entry.Entry{Name: "SQL", File: &ir.File{Path: p.firstScript}}, others, func(j *job.Job) { j.RunScripts(part) })
			p.base[part].run, p.base[part].reads, p.base[part].stale = &run{Outcome: outcome}, reads, false
		}
	})
	p.baseHas = map[string][]*job.Output{}
	for _, s := range slices.Backward(p.base) {
		for _, published := range s.Outputs {
			p.baseHas[published.ID] = []*job.Output{published}
		}
	}
}
