// Package launch reads what a project's orchestrators start: which program, under
// which name, and with which arguments. Each orchestrator is a finder in a file of its own.
package launch

import (
	"context"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Task is one start of a program. It is plain data, so two can be compared.
type Task struct {
	// Name is unique among a project's tasks, and At is where the orchestrator declares it.
	Name string
	At   span.Span
	// File holds the program. Class is its main class on the JVM, and Func the function that is called in place of a script.
	File, Class, Func string
	Command           eval.Command
	// Node, unless nil, makes it a function that a framework hands datasets to.
	Node *Node

	// group is the DAG, job or workflow that it belongs to.
	group string
}

// Project is what the finders look at.
type Project struct {
	Files *files.Set
	// Paths are those of Files that may declare a task, and Programs the texts of those that are code.
	Paths    []string
	Programs map[string]string
	// Parse gives the IR of one of Programs.
	Parse     func(path string) *ir.File
	Code      *eval.Project
	Languages map[string]eval.Language
	// Environment is the user's choice, or empty for production.
	Environment string
}

// Found is all that the orchestrators tell.
type Found struct {
	Tasks       []*Task
	Links       []catalog.Link
	Assumptions []lineage.Assumption
	// Problems are the orchestrators' files that could not be read.
	Problems []lineage.Problem
	// Environments are all that the project names, sorted.
	Environments []string
	// Crowded are the programs that have more tasks than are followed.
	Crowded []string
}

// A finder adds the tasks of one kind of orchestrator to a search.
type finder func(*search)

// finders run side by side. findNotebookRuns comes after them, since it goes on from their tasks.
var finders = []finder{findTerraform, findBundles, findJobFiles, findAirflow, findDagster, findKedro, findFoundry, findDbt, findOozie, findSynapse, findShell}

// MayDeclare reports whether a finder may look into a program with this text.
func MayDeclare(text string) bool {
	return words.AnyIn(text, "airflow", "dagster", "kedro", "transforms.api", "def model(dbt", "notebook.run(")
}

// search is one finder's work.
type search struct {
	*Project
	Found
	ctx   context.Context
	named func(name string) []string
	glue  glueJobs
}

// Find runs all finders. A panic in one costs its tasks alone, and is reported in the words of failed.
func Find(ctx context.Context, project *Project, failed func(panicked error) string) Found {
	named := config.ByName(project.Paths)
	run := func(s *search, find finder) {
		defer func() {
			if panicked := recover(); panicked != nil {
				s.Problems = append(s.Problems, lineage.Problem{At: span.Span{File: "."}, Message: failed(parallel.Traced(panicked))})
			}
		}()
		find(s)
	}
	searches := make([]search, len(finders))
	parallel.Each(len(finders), func(i int) {
		searches[i] = search{Project: project, ctx: ctx, named: named}
		run(&searches[i], finders[i])
	})
	all := &search{Project: project, ctx: ctx, named: named}
	for _, s := range searches {
		all.Tasks, all.Links = append(all.Tasks, s.Tasks...), append(all.Links, s.Links...)
		all.Assumptions, all.Problems = append(all.Assumptions, s.Assumptions...), append(all.Problems, s.Problems...)
		all.Environments = append(all.Environments, s.Environments...)
		all.glue.defined, all.glue.started = append(all.glue.defined, s.glue.defined...), append(all.glue.started, s.glue.started...)
	}
	all.startGlueJobs()
	run(all, findNotebookRuns)
	all.dropRepeats()
	all.distinguish()
	all.Environments = slices.Compact(slices.Sorted(slices.Values(all.Environments)))
	return all.Found
}

// ending lists the files with one of some extensions.
func (s *search) ending(extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(s.Paths), func(file string) bool { return !slices.Contains(extensions, strings.ToLower(path.Ext(file))) })
}

// programsWith lists the programs whose text has one of some words.
func (s *search) programsWith(marks ...string) []string {
	return slices.DeleteFunc(slices.Clone(s.Paths), func(file string) bool { return !words.AnyIn(s.Programs[file], marks...) })
}

// maxFile is the size of the largest file that may declare tasks.
const maxFile = 1 << 20

// text is that of a file, or empty if it is too large or cannot be read: most such files are data.
func (s *search) text(file string) string {
	if listed, found := s.Files.Find(file); !found || listed.Size > maxFile || s.ctx.Err() != nil {
		return ""
	}
	text, _ := s.Files.Read(file)
	return text
}

// tree parses a file of configuration, and reports it if that fails. The result is then nil.
func (s *search) tree(file, text string) *config.Node {
	format, _ := config.FormatOf(file)
	root, err := format.Parse(file, text)
	if err != nil && !words.AnyIn(text, "{{", "{%", "${") { // A template is valid only once it is filled in.
		s.unreadable(file, strings.TrimPrefix(err.Error(), file+" "))
	}
	return root
}

func (s *search) unreadable(file, cause string) {
	s.Problems = append(s.Problems, lineage.Problem{At: span.Span{File: file}, Message: "the jobs that it starts were not read: it " + cause})
}

// machine makes one that runs an orchestrator's own code, with a library that collects what it declares.
func (s *search) machine(collector eval.Library, command *eval.Command) *eval.Machine {
	const budget = 200_000
	return eval.New(s.ctx, eval.Config{Project: s.Code, Languages: s.Languages, Libraries: []eval.Library{collector}, Command: command, Budget: budget})
}
