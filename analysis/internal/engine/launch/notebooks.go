package launch

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/notebook"
)

// findNotebookRuns evaluates the notebooks that run others. A notebook passes on what
// it was given itself, so each round starts from the tasks that the one before has found.
func findNotebookRuns(s *search) {
	callers, given := s.programsWith("notebook.run("), s.Tasks
	known := map[string][]*Task{}
	const depth = 4
	for range depth {
		found := slices.Clone(given)
		for _, file := range callers {
			for _, command := range commandsOf(file, s.Tasks) {
				key := fmt.Sprint(file, command)
				if _, done := known[key]; !done {
					known[key] = s.notebookRuns(file, command)
				}
				found = append(found, known[key]...)
			}
		}
		s.Tasks = found
	}
}

// commandsOf lists the ways in which some tasks start a file: at least one.
func commandsOf(file string, tasks []*Task) (commands []eval.Command) {
	for _, task := range tasks {
		if task.File == file && len(commands) < MaxTasks {
			commands = append(commands, task.Command)
		}
	}
	if commands == nil {
		return []eval.Command{{}}
	}
	return commands
}

func (s *search) notebookRuns(file string, command eval.Command) []*Task {
	inner := &search{Project: s.Project, ctx: s.ctx, named: s.named}
	s.machine(runCollector{inner, notebook.Name(file)}, &command).RunScript(s.Parse(file))
	return slices.DeleteFunc(inner.Tasks, func(task *Task) bool { return task.File == file })
}

// runCollector stands in for dbutils, mssparkutils and notebookutils.
type runCollector struct {
	*search
	caller string
}

// Static implements eval.Library.
func (r runCollector) Static(c *eval.Call) (eval.Value, bool) {
	target := c.Arg(0, "path")
	if !strings.HasSuffix(c.Path, "utils.notebook.run") || target == nil {
		return nil, false
	}
	task := Task{group: r.caller, At: c.Whole.Span()}
	task.Command.Parameters = scope{}.table(nil, treeOf(c.M, c.Arg(2, "arguments"), c.Whole, 0))
	r.addNotebook(task, c.M.Text(target, c.Whole).Spelt())
	return c.Unknown("it is what another notebook returns"), true
}

// Method implements eval.Library.
func (runCollector) Method(*eval.Call) (eval.Value, bool) { return nil, false }
