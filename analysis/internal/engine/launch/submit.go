package launch

import (
	"maps"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
)

var submitCommand = lazy.Pattern(`(?i)^(?:\$\{)?spark[23]?[-_]submit(?:\.sh|\.cmd|\})?$`)

// addCommandLine adds a task whose arguments are a whole command, if that runs spark-submit.
func (s *search) addCommandLine(task Task) {
	words := task.Command.Args
	if at := slices.IndexFunc(words, func(word string) bool { return submitCommand().MatchString(path.Base(word)) }); at >= 0 {
		task.Command.Args = words[at+1:]
		s.addSubmit(task)
	}
}

// addSubmit adds a task whose arguments are those of spark-submit.
func (s *search) addSubmit(task Task) {
	words, class := task.Command.Args, ""
	task.Command.Settings = maps.Collect(maps.All(task.Command.Settings))
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		option, value, joined := strings.Cut(word, "=")
		switch {
		case !strings.HasPrefix(word, "-"):
			// A variable that holds more options may stand before the application.
			if isApplication(word) || len(words) == 0 || !strings.HasPrefix(word, "${") || !slices.ContainsFunc(words, isApplication) {
				task.Command.Args = words
				s.addProgram(task, word, class)
				return
			}
		case !joined && len(words) > 0 && !slices.Contains([]string{"-v", "--verbose", "--supervise"}, word):
			value, words = words[0], words[1:]
		}
		if key, setting, isSetting := strings.Cut(value, "="); option == "--class" {
			class = value
		} else if isSetting && (option == "--conf" || option == "-c") {
			task.Command.Settings[key] = setting
		}
	}
}

func isApplication(word string) bool {
	return strings.HasSuffix(word, ".py") || strings.HasSuffix(word, ".jar")
}

// addProgram adds a task that names a script, or a main class.
func (s *search) addProgram(task Task, script, class string) {
	if class != "" && !strings.HasSuffix(script, ".py") && !strings.HasSuffix(script, ".scala") {
		s.addClass(task, class)
	} else {
		s.addScript(task, script)
	}
}
