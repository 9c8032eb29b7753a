package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/buildfile"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/notebook"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Program is a project's code, parsed. It is safe for concurrent use.
type Program struct {
	// Problems are the files, or parts of files, that could not be read.
	Problems []lineage.Problem

	plugins Plugins
	// used are the positions of the libraries that its files mention.
	used      []int
	documents []*job.Document
	files     *files.Set
	units     map[string]*unit
	project   *eval.Project
	// scripts are the SQL files, of which there are scriptCount.
	scripts      *sql.Project
	scriptCount  int
	firstScript  string
	scriptPanics []lineage.Problem
	// parsed are the files that use a library, and those that call into them.
	parsed []*ir.File
	// unread are the files that may hold a pipeline, and could not be read.
	unread []lineage.Problem
	// leftOut are the files that may start or hold a job, and are not parsed.
	leftOut  []lineage.LeftOut
	entries  entry.All
	launched launched
	// onlyTests says that all its code lies in folders of tests, which then tell nothing.
	onlyTests bool
	versions  buildfile.Versions
	// sources caches the configuration files that programs open.
	sources sync.Map
}

// Options say how a project is loaded.
type Options struct {
	Plugins
	// Environment is the one that the orchestrators' files are read for. Empty is production.
	Environment string
	// Progress, unless nil, hears how many of the files are done.
	Progress func(done, total int)
}

// Load reads a project's code. What previous, which may be nil, has parsed of
// files that are unchanged is not parsed again.
func Load(ctx context.Context, set *files.Set, options Options, previous *Program) (*Program, error) {
	plugins, progress := options.Plugins, options.Progress
	p := &Program{plugins: plugins, files: set, units: map[string]*unit{}}
	documents, err := plugins.documents(set)
	if err != nil {
		return nil, err
	}
	listed := slices.DeleteFunc(slices.Clone(set.Files), func(file files.File) bool { return !mayBeCode(file) || documents[job.Instead] != nil })
	units := make([]*unit, len(listed))
	var mutex sync.Mutex
	done := 0
	err = inParallel(ctx, len(listed), func(i int) {
		if units[i] = previous.unchanged(listed[i]); units[i] == nil {
			units[i] = readUnit(set, listed[i], plugins.Libraries)
		}
		if u := units[i]; u.parsedFromStart() && !u.isTest && !u.amongTests && (set.Only == "" || set.Only == u.Path) {
			units[i].file()
		}
		if progress != nil {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			progress(done, len(listed))
		}
	})
	if err != nil {
		return nil, err
	}
	for _, u := range units {
		p.units[u.Path] = u
	}
	p.used = plugins.usedBy(units)
	p.onlyTests = !slices.ContainsFunc(units, func(u *unit) bool { return (u.isSQL || u.use != job.Unrelated) && !u.amongTests })
	parsed := p.filesToParse(units)
	if err := inParallel(ctx, len(parsed), func(i int) { parsed[i].file() }); err != nil {
		return nil, err
	}
	parallel.All(func() { p.index(units, parsed); p.findEntries(ctx, options.Environment, previous) }, func() { p.loadScripts(units, previous) }, func() { p.versions = buildfile.Read(set) })
	p.Problems, p.unread = append(p.Problems, p.scriptPanics...), slices.Concat(p.unread, p.scriptPanics, set.Problems)
	switch {
	case documents[job.Instead] != nil:
		p.addDocuments(documents[job.Instead])
	case len(p.parsed)+p.scriptCount+len(p.unread)+len(documents[job.Beside]) == 0:
		p.addDocuments(documents[job.Otherwise])
	default:
		p.addDocuments(documents[job.Beside])
	}
	return p, nil
}

func (p *Program) unchanged(file files.File) *unit {
	if p == nil {
		return nil
	}
	if u := p.units[file.Path]; u != nil && u.Same(file) && u.unreadable == nil {
		return u
	}
	return nil
}

func inParallel(ctx context.Context, count int, do func(i int)) error {
	parallel.Each(count, func(i int) {
		if ctx.Err() == nil {
			do(i)
		}
	})
	return ctx.Err()
}

// index prepares what evaluations look things up in.
func (p *Program) index(units, parsed []*unit) {
	for _, u := range parsed {
		p.parsed = append(p.parsed, u.file())
		p.Problems = append(p.Problems, u.problems()...)
	}
	declaring := map[string][]*unit{}
	for _, u := range units {
		if u.unreadable != nil && (p.files.Only == "" || p.files.Only == u.Path) {
			p.Problems = append(p.Problems, u.problems()...)
			if u.mayHideWork() {
				p.unread = append(p.unread, lineage.Problem{At: span.Span{File: u.Path}, Message: "the file " + u.unreadable.Error()})
			}
		}
		for _, name := range u.declares {
			declaring[name] = append(declaring[name], u)
		}
	}
	paths := p.files.Paths()
	modules := sync.OnceValue(func() *python.Modules { return python.NewModules(paths) })

	p.project = eval.NewProject(p.parsed)
	for _, u := range units {
		p.project.AddPackages(u.packages)
	}
	p.project.Named, p.project.Read = config.ByName(paths), p.source
	p.project.Declaring = func(pkg, name string) []*ir.File {
		var files []*ir.File
		for _, u := range declaring[name] {
			if u.mayLieIn(pkg) {
				files = append(files, u.file())
			}
		}
		return files
	}
	p.project.Declares = func(name string) bool { return declaring[name] != nil }
	p.project.Module = func(from *ir.File, dotted string) *ir.File {
		if from.Hoisted {
			return nil
		}
		module, _ := modules().Find(from.Path, strings.Split(dotted, "."))
		return p.fileAt(module.File)
	}
	p.project.Include = func(from *ir.File, target string) *ir.File {
		found, _ := notebook.Resolve(from.Path, target, paths)
		return p.fileAt(found)
	}
}

func (p *Program) findEntries(ctx context.Context, environment string, previous *Program) {
	p.findTasks(ctx, environment, previous)
	p.Problems = append(p.Problems, p.launched.Problems...)
	p.entries = entry.Find(entry.Code{
		Files: p.parsed, Project: p.project, Hints: p.hints, Launched: p.launched.Found, Parse: p.fileAt,
		IsTest: func(file *ir.File) bool { return p.isTest(p.units[file.Path]) },
	})
}

func (p *Program) isTest(u *unit) bool { return u.isTest || u.amongTests && !p.onlyTests }

func (p *Program) fileAt(path string) *ir.File {
	if u := p.units[path]; u != nil && u.isProgram() {
		return u.file()
	}
	return nil
}

// source reads a configuration file, or returns nil.
func (p *Program) source(path string) *ir.Source {
	if cached, ok := p.sources.Load(path); ok {
		return cached.(*ir.Source)
	}
	var source *ir.Source
	if file, listed := p.files.Find(path); listed && file.Size < maxSource {
		if text, err := p.files.Read(path); err == nil {
			source = ir.NewSource(path, text)
		}
	}
	cached, _ := p.sources.LoadOrStore(path, source)
	return cached.(*ir.Source)
}

// Text returns the text of the file, or of the notebook's cell, that holds a place.
func (p *Program) Text(at span.Span) (string, error) {
	for _, document := range p.documents {
		if text, ok := document.Texts[at.File]; ok {
			return text, nil
		}
	}
	u := p.units[at.File]
	if u == nil || u.text == "" {
		return p.files.Read(at.File)
	}
	if !at.InCell {
		return u.text, nil
	}
	text, found := "", false
	for _, node := range u.file().Body {
		ir.Walk(node, func(node ir.Node) bool {
			if src := node.Where().Src; src != nil && src.InCell && src.Cell == at.Cell {
				text, found = src.Text, true
			}
			return !found
		})
	}
	if !found {
		return "", fmt.Errorf("has no code in cell %d", at.Cell)
	}
	return text, nil
}
