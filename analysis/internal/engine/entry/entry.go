// Package entry finds where jobs start: scripts, mains, and the functions that nothing may call.
package entry

import (
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// Entry is a place where evaluation starts: a script, a singleton whose body is
// the program, or a function with the class that it is called on.
type Entry struct {
	Name  string
	File  *ir.File
	class *ir.Class
	Func  *ir.Func
	// Document, unless nil, runs in place of code.
	Document *job.Document
	// Budget is the number of steps that it may take.
	Budget int
}

// Start runs it, and returns what a function leaves to its caller.
func (e Entry) Start(j *job.Job, m *eval.Machine) (result, receiver eval.Value) {
	switch {
	case e.Document != nil:
		e.Document.Run(j, m)
	case e.Func != nil:
		return m.RunFunc(e.Func, e.class)
	case e.class != nil:
		m.RunSingleton(e.class)
	default:
		m.RunScript(e.File)
	}
	return nil, nil
}

// All are a project's programs, and the code to run if they do not reach it.
type All struct {
	Programs, Uncalled []Entry
	// Common are the names of functions that lead to a library, and that too many have to follow a call.
	Common map[string]bool
}

// finder looks for the entries of some files.
type finder struct {
	files   []*ir.File
	project *eval.Project
	isTest  func(*ir.File) bool
	// hints returns the test of whether a library gives a name a hint.
	hints func(job.Hint) func(name string) bool
}

// Find lists the entries of some files of a project.
func Find(files []*ir.File, project *eval.Project, isTest func(*ir.File) bool, hints func(job.Hint) func(name string) bool) All {
	p := &finder{files, project, isTest, hints}
	return p.findEntries(p.findStarts())
}

// starts are what the entries are made of. A program's function is not yet paired with its classes.
type starts struct {
	programs, classes []Entry
	// funcs may be called from outside, and working are those that lead to a library.
	funcs, working []*ir.Func
}

func (p *finder) findStarts() (found starts) {
	startsWork, buildsPipeline := p.hints(job.StartsWork), p.hints(job.BuildsPipeline)
	for _, file := range p.files {
		test := p.isTest(file)
		if file.Script && !test {
			found.programs = append(found.programs, Entry{Name: Stem(file.Path), File: file})
		}
		for _, class := range file.Classes {
			if made := (Entry{Name: class.Name, File: file, class: class}); class.Main {
				found.programs = append(found.programs, made)
			} else if !class.Abstract && mentions(class.Init, startsWork) && (!test || mentions(class.Init, buildsPipeline)) {
				found.classes = append(found.classes, made)
			}
		}
		for _, fn := range file.Funcs {
			switch {
			case fn.Main:
				found.programs = append(found.programs, Entry{Func: fn})
			case fn.Body != nil && (!test || slices.ContainsFunc(fn.Mentions, buildsPipeline)):
				found.funcs = append(found.funcs, fn)
			}
		}
	}
	found.working = outermostFirst(found.funcs, startsWork)
	return found
}

func (p *finder) findEntries(starts starts) (found All) {
	for _, program := range starts.programs {
		if program.Func == nil {
			found.Programs = append(found.Programs, program)
		} else {
			found.Programs = append(found.Programs, p.calls(program.Func)...)
		}
	}
	for _, fn := range starts.working {
		found.Uncalled = append(found.Uncalled, p.calls(fn)...)
	}
	found.Common = commonNames(starts)
	found.Uncalled = append(found.Uncalled, starts.classes...)
	distinguish(found.Programs, found.Uncalled)
	share(found.Programs, programSteps, leastProgramSteps, eval.MaxSteps)
	share(found.Uncalled, uncalledSteps, leastUncalledSteps, MostUncalledSteps)
	return found
}

// The steps that all programs share, and all uncalled entries, and the bounds of one
// share. Code that is run with unknown arguments forks at every turn and tells little.
const (
	programSteps, leastProgramSteps                      = 40_000_000, 300_000
	uncalledSteps, leastUncalledSteps, MostUncalledSteps = 10_000_000, 20_000, 100_000
)

// share divides a budget evenly, so that no job's depends on how another has fared.
func share(entries []Entry, total, least, most int) {
	for i := range entries {
		entries[i].Budget = min(max(total/len(entries), least), most)
	}
}

// IsTest reports whether a file uses a test framework, or is named and placed like
// a JVM test, where it may inherit one. Tests feed code with made-up frames, and with wrong
// ones on purpose.
func IsTest(file, text string) bool {
	return strings.Contains(file, "/test/") && testName().MatchString(file) || words.AnyIn(text, testMarks...)
}

var (
	testMarks = []string{"import org.junit", "org.scalatest", "import org.testng", "import pytest", "import unittest", "from unittest import Test"}
	testName  = lazy.Pattern(`(?:^|/)src[\w.-]*/test/.*(?:Suite|Suites|Spec|Test|Tests)(?:Base|Trait|Utils?)?\.(?:java|scala)$`)
)

// calls lists the ways to call a function: once for each class that inherits it
// from an abstract one.
func (p *finder) calls(fn *ir.Func) []Entry {
	classes := []*ir.Class{fn.Class}
	if fn.Class != nil && !fn.Static {
		// Making an instance of a suite would run all its tests.
		concrete := slices.DeleteFunc(p.project.Concrete(fn.Class), func(class *ir.Class) bool { return p.isTest(class.File) })
		if len(concrete) > 0 {
			classes = concrete
		}
	}
	var all []Entry
	for _, class := range classes {
		made := Entry{Name: Stem(fn.File.Path), File: fn.File, class: class, Func: fn}
		if class != nil {
			made.Name = class.Name
		}
		if !fn.Main && !fn.Constructor {
			made.Name += "." + fn.Name
		}
		all = append(all, made)
	}
	return all
}

func mentions(nodes []ir.Node, wanted func(name string) bool) (found bool) {
	for _, node := range nodes {
		ir.Walk(node, func(node ir.Node) bool {
			switch n := node.(type) {
			case *ir.Get:
				found = found || wanted(n.Name)
			case *ir.Name:
				found = found || wanted(n.Name)
			}
			return !found
		})
	}
	return found
}

// mostNamesakes bounds the functions of one name, since one that many classes use says little about which is called.
const mostNamesakes = 16

func commonNames(starts starts) map[string]bool {
	counts, common := map[string]int{}, map[string]bool{}
	for _, fn := range starts.funcs {
		counts[fn.Name]++
	}
	for _, fn := range starts.working {
		if counts[fn.Name] > mostNamesakes && !fn.Constructor {
			common[fn.Name] = true
		}
	}
	return common
}

// outermostFirst picks the functions that build a stage or read data, or call
// one that does, and puts callers before those they call. Calls go by name.
func outermostFirst(funcs []*ir.Func, starts func(name string) bool) []*ir.Func {
	byName := map[string][]*ir.Func{}
	for _, fn := range funcs {
		byName[fn.Name] = append(byName[fn.Name], fn)
	}
	works, visited := map[*ir.Func]bool{}, map[*ir.Func]bool{}
	var calleesFirst []*ir.Func
	var visit func(fn *ir.Func)
	visit = func(fn *ir.Func) {
		if visited[fn] {
			return
		}
		visited[fn] = true
		for _, name := range fn.Mentions {
			works[fn] = works[fn] || starts(name)
			if callees := byName[name]; len(callees) <= mostNamesakes {
				for _, callee := range callees {
					visit(callee)
					works[fn] = works[fn] || works[callee]
				}
			}
		}
		if works[fn] {
			calleesFirst = append(calleesFirst, fn)
		}
	}
	for _, fn := range slices.Backward(funcs) {
		visit(fn)
	}
	slices.Reverse(calleesFirst)
	return calleesFirst
}

// distinguish puts the folder before a name that entries in several files have.
func distinguish(lists ...[]Entry) {
	for depth := 1; depth <= 4; depth++ {
		files := map[string]*ir.File{}
		shared := map[string]bool{}
		for _, e := range slices.Concat(lists...) {
			if other := files[e.Name]; other != nil && other != e.File {
				shared[e.Name] = true
			}
			files[e.Name] = e.File
		}
		if len(shared) == 0 {
			return
		}
		for _, list := range lists {
			for i, e := range list {
				folders := strings.Split(path.Dir(e.File.Path), "/")
				if shared[e.Name] && depth <= len(folders) && folders[0] != "." {
					list[i].Name = folders[len(folders)-depth] + "/" + e.Name
				}
			}
		}
	}
}

// Stem is the name of a file, or of the package that it opens.
func Stem(file string) string {
	if path.Base(file) == "__init__.py" {
		return path.Base(path.Dir(file))
	}
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}
