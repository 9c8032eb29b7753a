package launch

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/notebook"
	"faultline/analysis/internal/lang/words"
)

// The functions here find the program that a task means, and add the task if the project has it.

// addScript takes a path as it is once deployed, such as s3://code/jobs/orders.py.
func (s *search) addScript(task Task, deployed string) {
	if file, found := config.Locate(s.named, task.At.File, eval.WithHoles(deployed)); found {
		s.add(task, file)
	}
}

func (s *search) addNotebook(task Task, target string) {
	if file, found := notebook.Resolve(task.At.File, target, s.Paths); found && target != "" {
		s.add(task, file)
	}
}

func (s *search) addClass(task Task, qualified string) {
	qualified = strings.TrimSuffix(strings.TrimSpace(qualified), "$")
	task.Class = words.Last(qualified)
	pkg := strings.TrimSuffix(strings.TrimSuffix(qualified, task.Class), ".")
	for _, file := range s.Code.Declaring(pkg, task.Class) {
		if file.Package == pkg {
			s.add(task, file.Path)
			return
		}
	}
}

// addEntryPoint takes the name of a wheel's entry point, or else of a function of its package.
func (s *search) addEntryPoint(task Task, pkg, name string) {
	module, from := strings.ReplaceAll(pkg, "-", "_"), task.At.File
	task.Func = name
	declared := regexp.MustCompile(`(?m)(?:^|[\s"'])` + regexp.QuoteMeta(name) + `["']?\s*=\s*["']?([\w.]+):(\w+)`)
	best := -1
	for _, file := range slices.Concat(s.named("pyproject.toml"), s.named("setup.py"), s.named("setup.cfg")) {
		if match, near := declared.FindStringSubmatch(s.text(file)), words.Nearness(file, task.At.File); match != nil && near > best {
			module, task.Func, from, best = match[1], match[2], file, near
		}
	}
	if file := s.Code.Module(&ir.File{Path: from}, module); file != nil {
		s.add(task, file.Path)
	}
}

func (s *search) add(task Task, file string) {
	if _, isProgram := s.Programs[file]; isProgram {
		task.File, task.Name = file, cmp.Or(strings.TrimSpace(task.Name), notebook.Name(file))
		s.Tasks = append(s.Tasks, &task)
	}
}

// MaxTasks bounds the tasks of one program. One that has more also runs with no arguments known.
const MaxTasks = 40

// dropRepeats keeps the first of the tasks that start a program in the same way.
func (s *search) dropRepeats() {
	seen, counts := map[string]bool{}, map[string]int{}
	s.Tasks = slices.DeleteFunc(s.Tasks, func(task *Task) bool {
		if task.Node != nil {
			return false
		}
		program := task.File + " " + task.Class + " " + task.Func
		key := fmt.Sprint(program, task.Command)
		if seen[key] {
			return true
		}
		seen[key] = true
		if counts[program]++; counts[program] == MaxTasks+1 {
			s.Crowded = append(s.Crowded, task.File)
		}
		return counts[program] > MaxTasks
	})
}

// distinguish puts its group before a name that several tasks have, and numbers those that are still alike.
func (s *search) distinguish() {
	groups := map[string][]string{}
	for _, task := range s.Tasks {
		groups[task.Name] = append(groups[task.Name], task.group)
	}
	counts := map[string]int{}
	for _, task := range s.Tasks {
		if task.group != "" && slices.ContainsFunc(groups[task.Name], func(other string) bool { return other != task.group }) {
			task.Name = task.group + "/" + task.Name
		}
		if counts[task.Name]++; counts[task.Name] > 1 {
			task.Name += fmt.Sprintf(" (%d)", counts[task.Name])
		}
	}
}

// stem is a file's name without its folder and its extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
