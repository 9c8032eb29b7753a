// Package entry finds where jobs start: scripts, mains, and the functions that nothing may call.
package entry

import (
	"math/bits"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/engine/launch"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/notebook"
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
	// Task, unless nil, is the orchestrator's that starts it. Shared says that other jobs run the same code with other arguments.
	Task   *launch.Task
	Shared bool
	// Budget is the number of steps that it may take.
	Budget int
}

// Command is what it is started with, or nil if that is not known.
func (e Entry) Command() *eval.Command {
	if e.Task == nil {
		return nil
	}
	return &e.Task.Command
}

// Start runs it.
func (e Entry) Start(j *job.Job, m *eval.Machine) {
	if e.Shared {
		j.Within("", e.Name+"|")
	}
	switch {
	case e.Document != nil:
		e.Document.Run(j, m)
	case e.Task != nil && e.Task.Node != nil:
		others, at := e.Task.Run(m, e.File)
		j.Returned(m, &ir.Func{Pos: at, Name: e.Name, File: e.File}, others)
	case e.Func != nil:
		if result, receiver := m.RunFunc(e.Func, e.class); !e.Func.Main {
			j.Returned(m, e.Func, result, receiver)
		}
	case e.class != nil:
		m.RunSingleton(e.class)
	default:
		m.RunScript(e.File)
	}
}

// All are a project's programs, and the code to run if they do not reach it.
type All struct {
	Programs, Uncalled []Entry
	// Common are the names of functions that lead to a library, and that too many have to follow a call.
	Common map[string]bool
}

// Code is what entries are looked for in.
type Code struct {
	Files   []*ir.File
	Project *eval.Project
	IsTest  func(*ir.File) bool
	// Hints returns the test of whether a library gives a name a hint.
	Hints func(job.Hint) func(name string) bool
	// Launched are the orchestrators' tasks, whose files Parse gives.
	Launched launch.Found
	Parse    func(path string) *ir.File
}

type finder struct{ Code }

// Find lists the entries.
func Find(code Code) All {
	p := &finder{code}
	return p.findEntries(p.findStarts())
}

// starts are what the entries are made of. A program's function is not yet paired with its classes.
type starts struct {
	programs, classes []Entry
	// funcs may be called from outside, and working are those that lead to a library.
	funcs, working []*ir.Func
	// transforms are the others that work on a frame.
	transforms []*ir.Func
}

func (p *finder) findStarts() (found starts) {
	startsWork, buildsPipeline := p.Hints(job.StartsWork), p.Hints(job.BuildsPipeline)
	for _, file := range p.Files {
		test := p.IsTest(file)
		if file.Script && !test {
			found.programs = append(found.programs, Entry{Name: Stem(file.Path), File: file})
		}
		for _, class := range file.Classes {
			if made := (Entry{Name: class.Name, File: file, class: class}); class.Main && (!test || mentions(class.Init, buildsPipeline)) {
				found.programs = append(found.programs, made)
			} else if !class.Abstract && (mentions(class.Init, startsWork) || class.Singleton && mentions(parentArguments(class), startsWork)) && (!test || mentions(class.Init, buildsPipeline)) {
				found.classes = append(found.classes, made)
			}
		}
		for _, fn := range file.Funcs {
			switch {
			case fn.Main && (!test || slices.ContainsFunc(fn.Mentions, buildsPipeline)):
				found.programs = append(found.programs, Entry{Func: fn})
			case fn.Body != nil && (!test || slices.ContainsFunc(fn.Mentions, buildsPipeline)):
				found.funcs = append(found.funcs, fn)
			}
		}
	}
	found.working = outermostFirst(found.funcs, startsWork)
	works := map[*ir.Func]bool{}
	for _, fn := range found.working {
		works[fn] = true
	}
	found.transforms = slices.DeleteFunc(outermostFirst(found.funcs, p.Hints(job.Transforms)), func(fn *ir.Func) bool { return works[fn] || p.IsTest(fn.File) })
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
	found.Programs = p.withTasks(found.Programs)
	for _, fn := range starts.working {
		found.Uncalled = append(found.Uncalled, p.calls(fn)...)
	}
	found.Common = commonNames(starts)
	found.Uncalled = append(found.Uncalled, starts.classes...)
	share(found.Programs, programSteps, leastProgramSteps, eval.MaxSteps)
	share(found.Uncalled, uncalledSteps, leastUncalledSteps, MostUncalledSteps)
	var transforms []Entry
	for _, fn := range starts.transforms {
		transforms = append(transforms, p.calls(fn)...)
	}
	share(transforms, uncalledSteps, leastUncalledSteps, MostUncalledSteps)
	found.Uncalled = append(found.Uncalled, transforms...)
	distinguish(found.Programs, found.Uncalled)
	return found
}

// The steps that all programs share, and all uncalled entries, and the bounds of one
// share. Code that is run with unknown arguments forks at every turn and tells little.
const (
	programSteps, leastProgramSteps                      = 40_000_000, 300_000
	uncalledSteps, leastUncalledSteps, MostUncalledSteps = 10_000_000, 20_000, 100_000
)

// share divides a budget evenly, so that no job's depends on how another has fared.
// The number of jobs is rounded down to three binary digits, so that one more seldom alters how far the others are followed.
func share(entries []Entry, total, least, most int) {
	rest := max(bits.Len(uint(len(entries)))-3, 0)
	for i := range entries {
		entries[i].Budget = min(max(total/(len(entries)>>rest<<rest), least), most)
	}
}

// calls lists the ways to call a function: once for each class that inherits it
// from an abstract one.
func (p *finder) calls(fn *ir.Func) []Entry {
	classes := []*ir.Class{fn.Class}
	if fn.Class != nil && !fn.Static {
		// Making an instance of a suite would run all its tests.
		concrete := slices.DeleteFunc(p.Project.Concrete(fn.Class), func(class *ir.Class) bool { return p.IsTest(class.File) })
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

func parentArguments(class *ir.Class) (nodes []ir.Node) {
	for _, parent := range class.Parents {
		for _, arg := range parent.Args {
			nodes = append(nodes, arg.Value)
		}
	}
	return nodes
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
				if shared[e.Name] && e.Task == nil && depth <= len(folders) && folders[0] != "." {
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
	return notebook.Name(file)
}
