package engine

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

// entry is a place where evaluation starts: a script, a singleton whose body is
// the program, or a function with the class that it is called on.
type entry struct {
	name  string
	file  *ir.File
	class *ir.Class
	fn    *ir.Func
	// document, unless nil, runs in place of code.
	document *job.Document
	// budget is the number of steps that it may take.
	budget int
}

// start runs it, and returns what a function leaves to its caller.
func (e entry) start(j *job.Job, m *eval.Machine) (result, receiver eval.Value) {
	switch {
	case e.document != nil:
		e.document.Run(j, m)
	case e.fn != nil:
		return m.RunFunc(e.fn, e.class)
	case e.class != nil:
		m.RunSingleton(e.class)
	default:
		m.RunScript(e.file)
	}
	return nil, nil
}

// entries are a project's programs, and the code to run if they do not reach it.
type entries struct {
	programs, spare []entry
	// common are the names of functions that lead to a library, and that too many have to follow a call.
	common map[string]bool
}

// starts are what the entries are made of. A program's function is not yet paired with its classes.
type starts struct {
	programs, classes []entry
	// funcs may be called from outside, and working are those that lead to a library.
	funcs, working []*ir.Func
}

func (p *Program) findStarts() (found starts) {
	startsWork, buildsPipeline := p.hints(job.StartsWork), p.hints(job.BuildsPipeline)
	for _, file := range p.parsed {
		test := p.units[file.Path].isTest
		if file.Script && !test {
			found.programs = append(found.programs, entry{name: stem(file.Path), file: file})
		}
		for _, class := range file.Classes {
			if made := (entry{name: class.Name, file: file, class: class}); class.Main {
				found.programs = append(found.programs, made)
			} else if !class.Abstract && mentions(class.Init, startsWork) && (!test || mentions(class.Init, buildsPipeline)) {
				found.classes = append(found.classes, made)
			}
		}
		for _, fn := range file.Funcs {
			switch {
			case fn.Main:
				found.programs = append(found.programs, entry{fn: fn})
			case fn.Body != nil && (!test || slices.ContainsFunc(fn.Mentions, buildsPipeline)):
				found.funcs = append(found.funcs, fn)
			}
		}
	}
	found.working = outermostFirst(found.funcs, startsWork)
	return found
}

func (p *Program) findEntries(starts starts) (found entries) {
	for _, program := range starts.programs {
		if program.fn == nil {
			found.programs = append(found.programs, program)
		} else {
			found.programs = append(found.programs, p.calls(program.fn)...)
		}
	}
	for _, fn := range starts.working {
		found.spare = append(found.spare, p.calls(fn)...)
	}
	found.common = commonNames(starts)
	found.spare = append(found.spare, starts.classes...)
	distinguish(found.programs, found.spare)
	share(found.programs, programSteps, leastProgramSteps, eval.MaxSteps)
	share(found.spare, spareSteps, leastSpareSteps, mostSpareSteps)
	return found
}

// The steps that all programs share, and all spare entries, and the bounds of one
// share. Code that is run with unknown arguments forks at every turn and tells little.
const (
	programSteps, leastProgramSteps             = 40_000_000, 300_000
	spareSteps, leastSpareSteps, mostSpareSteps = 10_000_000, 20_000, 100_000
)

// share divides a budget evenly, so that no job's depends on how another has fared.
func share(entries []entry, total, least, most int) {
	for i := range entries {
		entries[i].budget = min(max(total/len(entries), least), most)
	}
}

// isTest reports whether a file uses a test framework, or is named and placed like
// a JVM test, where it may inherit one. Tests feed code with made-up frames, and with wrong
// ones on purpose.
func isTest(file, text string) bool {
	return strings.Contains(file, "/test/") && testName().MatchString(file) || words.AnyIn(text, testMarks...)
}

var (
	testMarks = []string{"import org.junit", "org.scalatest", "import org.testng", "import pytest", "import unittest", "from unittest import Test"}
	testName  = lazy.Pattern(`(?:^|/)src[\w.-]*/test/.*(?:Suite|Suites|Spec|Test|Tests)(?:Base|Trait|Utils?)?\.(?:java|scala)$`)
)

// calls lists the ways to call a function: once for each class that inherits it
// from an abstract one.
func (p *Program) calls(fn *ir.Func) []entry {
	classes := []*ir.Class{fn.Class}
	if fn.Class != nil && !fn.Static {
		// Making an instance of a suite would run all its tests.
		concrete := slices.DeleteFunc(p.project.Concrete(fn.Class), func(class *ir.Class) bool { return p.units[class.File.Path].isTest })
		if len(concrete) > 0 {
			classes = concrete
		}
	}
	var all []entry
	for _, class := range classes {
		made := entry{name: stem(fn.File.Path), file: fn.File, class: class, fn: fn}
		if class != nil {
			made.name = class.Name
		}
		if !fn.Main && !fn.Constructor {
			made.name += "." + fn.Name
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
func distinguish(lists ...[]entry) {
	for depth := 1; depth <= 4; depth++ {
		files := map[string]*ir.File{}
		shared := map[string]bool{}
		for _, e := range slices.Concat(lists...) {
			if other := files[e.name]; other != nil && other != e.file {
				shared[e.name] = true
			}
			files[e.name] = e.file
		}
		if len(shared) == 0 {
			return
		}
		for _, list := range lists {
			for i, e := range list {
				folders := strings.Split(path.Dir(e.file.Path), "/")
				if shared[e.name] && depth <= len(folders) && folders[0] != "." {
					list[i].name = folders[len(folders)-depth] + "/" + e.name
				}
			}
		}
	}
}
