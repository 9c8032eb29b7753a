package entry

import (
	"slices"

	"faultline/analysis/internal/engine/launch"
	"faultline/analysis/internal/lang/ir"
)

// withTasks puts a program's tasks in its place, and adds those that call a function.
func (p *finder) withTasks(programs []Entry) (all []Entry) {
	byFile := map[string][]*launch.Task{}
	for _, task := range p.Launched.Tasks {
		if task.Func == "" && task.Node == nil {
			byFile[task.File] = append(byFile[task.File], task)
		}
	}
	for _, program := range programs {
		file := program.File
		if program.class != nil {
			file = program.class.File
		}
		tasks := slices.DeleteFunc(slices.Clone(byFile[file.Path]), func(task *launch.Task) bool {
			return task.Class != "" && (program.class == nil || program.class.Name != task.Class)
		})
		bare := len(tasks) == 0 || slices.Contains(p.Launched.Crowded, file.Path)
		if bare {
			all = append(all, program)
		}
		for _, task := range tasks {
			program.Name, program.Task, program.Shared = task.Name, task, bare || len(tasks) > 1
			all = append(all, program)
		}
	}
	for _, task := range p.Launched.Tasks {
		if task.Func == "" && task.Node == nil {
			continue
		}
		made := Entry{Name: task.Name, File: p.Parse(task.File), Task: task, Shared: true}
		if at := slices.IndexFunc(made.File.Funcs, func(fn *ir.Func) bool { return fn.Name == task.Func && fn.Class == nil }); at >= 0 && task.Node == nil {
			made.Func = made.File.Funcs[at]
			// The script does no more than call it.
			all = slices.DeleteFunc(all, func(e Entry) bool { return e.File == made.File && e.Task == nil && e.Func == nil })
		}
		if made.Func != nil || task.Node != nil {
			all = append(all, made)
		}
	}
	return all
}
