package engine

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/notebook"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lang/scala"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// maxSource is the size of the largest source file that is parsed. Larger ones are generated.
const maxSource = 8 << 20

// unit is one file of code. It is parsed when it is first needed, and shared by
// the programs of all reloads until the file changes.
type unit struct {
	files.File
	text string
	// unreadable is why there is no text.
	unreadable error
	// harmless says that it is known to use no library all the same.
	harmless   bool
	isNotebook bool
	isSQL      bool
	isJVM      bool
	// use is the most that it has to do with any library, and libraries are those that it mentions.
	use       job.Use
	libraries []int
	// otherLibrary names the one that it uses in their place, if any.
	otherLibrary string
	declares     []string
	// packages are those that it may lie in.
	packages []string
	// importLines are the stretches of its text in which it may import, run or extend another file.
	importLines []string
	// isTest says that it is written as a test, and amongTests that it lies in a folder of them.
	isTest, amongTests bool
	// mayQuery reports whether a program's text may hold SQL.
	mayQuery func() bool

	// cells are those of a notebook, until it is parsed.
	cells  *notebook.Notebook
	once   sync.Once
	parsed *ir.File
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

// mayBeCode reports whether a file is worth reading, by its name. Zeppelin and Synapse keep notebooks in .json files.
func mayBeCode(file files.File) bool {
	return extension(file.Path) == ".json" || lang.Of(file.Path).Name != "" || notebook.MayBe(file.Path)
}

// readUnit reads a file, and finds out what it is without parsing it.
func readUnit(set *files.Set, file files.File, libraries []job.Library) (u *unit) {
	defer recoverPanic(func(message string) { u = &unit{File: file, unreadable: errors.New(message)} })
	u = &unit{File: file, mayQuery: sync.OnceValue(func() bool { return sql.MayQuery(u.text) })}
	if extension(file.Path) == ".json" {
		// Nearly all are data, which need not be read.
		if head, err := set.Head(file.Path, notebook.HeadSize); err != nil || !notebook.Is(file.Path, head) {
			return u
		}
	}
	language := lang.Of(file.Path)
	u.text, u.unreadable = set.Read(file.Path)
	u.isNotebook = u.unreadable == nil && notebook.MayBe(file.Path) && notebook.Is(file.Path, u.text)
	switch {
	case u.unreadable != nil:
	case u.isNotebook:
		u.cells = notebook.Read(file.Path, u.text)
		cells := u.cells.Code()
		u.scan(libraries, func(library job.Library) job.Use {
			if slices.ContainsFunc(cells, func(code string) bool { return words.AnyIn(code, library.Keywords()...) }) {
				return job.Uses
			}
			return job.Unrelated
		})
	case language.Name == lang.SQL:
		u.isSQL = true
	case len(u.text) > maxSource:
		u.unreadable = fmt.Errorf("is larger than %d MB", maxSource>>20)
		u.harmless = !slices.ContainsFunc(libraries, func(l job.Library) bool { return words.AnyIn(u.text, l.Keywords()...) })
		u.text = ""
	case language.Parse != nil:
		if u.scan(libraries, func(library job.Library) job.Use { return library.Use(u.text) }); u.use == job.Implements {
			return &unit{File: file, text: u.text, mayQuery: u.mayQuery} // It declares nothing, so that calls into it reach the library.
		}
		if u.isJVM = language.Declares != nil; u.isJVM {
			u.declares, u.packages = language.Declares(u.text), packageNames(u.text)
		}
	}
	u.isTest, u.amongTests = u.isProgram() && entry.IsTest(file.Path, u.text), entry.LiesAmongTests(file.Path, u.text)
	if u.isProgram() && !u.parsedFromStart() {
		u.importLines, u.otherLibrary = u.findImportLines(), otherLibrary(u)
	}
	return u
}

func (u *unit) scan(libraries []job.Library, useOf func(job.Library) job.Use) {
	for i, library := range libraries {
		if use := useOf(library); use != job.Unrelated {
			u.use, u.libraries = max(u.use, use), append(u.libraries, i)
		}
	}
}

// mayHideWork reports whether a file that could not be read may hold a pipeline.
// macOS leaves a binary ._Job.scala beside each Job.scala in an archive.
func (u *unit) mayHideWork() bool {
	return u.unreadable != nil && !u.harmless && !strings.HasPrefix(path.Base(u.Path), "._")
}

// mayLieIn goes by the last segment alone, which holds however the package's clauses are laid out.
func (u *unit) mayLieIn(pkg string) bool {
	last := pkg[strings.LastIndexByte(pkg, '.')+1:]
	return last == "" || slices.ContainsFunc(u.packages, func(name string) bool { return strings.HasSuffix(name, last) || strings.HasSuffix(name, ".") })
}

// isProgram reports whether the file can be parsed to IR.
func (u *unit) isProgram() bool {
	return u.unreadable == nil && (u.isNotebook || lang.Of(u.Path).Parse != nil)
}

// file parses the unit, once. A panic in a parser costs this file only.
func (u *unit) file() *ir.File {
	u.once.Do(func() {
		defer recoverPanic(func(message string) {
			at := ir.NewSource(u.Path, "").Pos(0, 0)
			u.parsed = &ir.File{Path: u.Path, Language: python.Name, Problems: []ir.Problem{{Pos: at, Message: message}}}
		})
		if u.isNotebook {
			u.parsed, u.cells = u.cells.Parse(notebook.Languages{Python: python.Cell, Scala: scala.Cell}), nil
			return
		}
		u.parsed = lang.Of(u.Path).Parse(u.Path, u.text)
	})
	return u.parsed
}

// recoverPanic, when deferred, ends a panic and has it reported.
func recoverPanic(report func(message string)) {
	if panicked := recover(); panicked != nil {
		report(fmt.Sprintf("%s (%s)", panicMessage, parallel.Traced(panicked)))
	}
}

const panicMessage = "Faultline failed on this file"

// problems lists what could not be read of a file that is parsed from the start.
func (u *unit) problems() []lineage.Problem {
	if u.unreadable != nil {
		return []lineage.Problem{{At: span.Span{File: u.Path}, Message: u.unreadable.Error()}}
	}
	var problems []lineage.Problem
	for _, problem := range u.file().Problems {
		at := problem.Span()
		at.File = u.Path
		problems = append(problems, lineage.Problem{At: at, Message: problem.Message})
	}
	return problems
}
