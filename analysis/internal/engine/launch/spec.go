package launch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lazy"
)

// A service's description of a job has one shape, whether it stands in JSON, YAML, Terraform or
// an Airflow operator. Each of those is made into a tree, in which walk looks for the shapes.

// scope is what the parts of a description inherit from those around them.
type scope struct {
	name, group string
	// fill puts in the variables of the file's own syntax. It may be nil.
	fill func(text string) string
	// values are those of {{ references }}. parameters, environment and settings are passed to every task.
	values, parameters, environment, settings map[string]string
}

// shapes read the value of a key, which is spelt as plain does. They are set in init, since some walk on.
var shapes map[string]func(s *search, spec *config.Node, in scope)

func init() {
	shapes = map[string]func(*search, *config.Node, scope){}
	for _, table := range []map[string]func(*search, *config.Node, scope){databricksShapes, emrShapes, dataprocShapes} {
		maps.Copy(shapes, table)
	}
}

// plain spells notebook_task, notebookTask and NotebookTask alike.
func plain(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

// field is the value under the first of some plain keys that a map has, or nil.
func field(n *config.Node, keys ...string) *config.Node {
	if n = only(n); n == nil {
		return nil
	}
	for _, wanted := range keys {
		if at := slices.IndexFunc(n.Keys, func(key *config.Node) bool { return plain(key.Text) == wanted }); at >= 0 && n.Items[at].Kind != config.Null {
			return n.Items[at]
		}
	}
	return nil
}

// only takes a block of Terraform out of its list.
func only(n *config.Node) *config.Node {
	if n != nil && n.Kind == config.List && len(n.Items) == 1 {
		return n.Items[0]
	}
	return n
}

func items(n *config.Node) []*config.Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// entries visits those of a map, which may be nil.
func entries(n *config.Node, visit func(key string, value *config.Node)) {
	for i := 0; n != nil && i < len(n.Keys); i++ {
		visit(n.Keys[i].Text, n.Items[i])
	}
}

var reference = lazy.Pattern(`\{\{-?\s*(.*?)\s*-?\}\}`)

// text gives a value as a command has it. A {{ reference }} that has no value here stays symbolic.
func (in scope) text(n *config.Node) string {
	if n == nil || n.Kind == config.List || n.Kind == config.Map {
		return ""
	}
	text := n.Text
	if n.Kind == config.Unknown {
		text = cmp.Or(n.Spelt, "${"+n.Brief()+"}")
	}
	if in.fill != nil {
		text = in.fill(text)
	}
	return reference().ReplaceAllStringFunc(text, func(whole string) string {
		name := reference().FindStringSubmatch(whole)[1]
		return cmp.Or(in.values[name], symbol(name))
	})
}

// symbol stands for a value that only run time knows. It is one word, and one part of a path.
func symbol(name string) string {
	return "${" + strings.Map(func(r rune) rune {
		if strings.ContainsRune("{}/ \t\n", r) {
			return -1
		}
		return r
	}, name) + "}"
}

// command makes one of a list of arguments.
func (in scope) command(args *config.Node) eval.Command {
	command := eval.Command{Parameters: in.parameters, Environment: in.environment, Settings: in.settings}
	for _, item := range items(args) {
		command.Args = append(command.Args, in.text(item))
	}
	command.Open = args != nil && (args.Open || args.Kind == config.Unknown)
	return command
}

// table adds the entries of a map to some others. An empty value is a place to be filled in.
func (in scope) table(under map[string]string, n *config.Node) map[string]string {
	if n = only(n); n == nil || len(n.Keys) == 0 {
		return under
	}
	all := map[string]string{}
	maps.Copy(all, under)
	entries(n, func(key string, value *config.Node) {
		if text := in.text(value); text != "" {
			all[key] = text
		}
	})
	return all
}

func (in scope) task(at *config.Node, command eval.Command) Task {
	return Task{Name: in.name, group: in.group, At: at.Span(), Command: command}
}

// walk adds the tasks that a tree describes.
func (s *search) walk(root *config.Node, in scope) {
	const most = 200_000 // YAML's aliases can make a small file endless.
	visited := 0
	var visit func(n *config.Node, in scope)
	visit = func(n *config.Node, in scope) {
		if visited++; n == nil || visited > most {
			return
		}
		if n.Kind == config.Map {
			in = in.enter(n)
			s.noteGlueJob(n, in)
			s.addSparkApplication(n, in)
		}
		for i, item := range n.Items {
			if n.Kind == config.List {
				visit(item, in)
			} else if shape := shapes[plain(n.Keys[i].Text)]; shape != nil && only(item).Kind == config.Map {
				shape(s, only(item), in)
			} else {
				visit(item, in.under(n.Keys[i].Text, item))
			}
		}
	}
	visit(root, in)
}

// enter takes the names and the settings that a map gives to all within it.
func (in scope) enter(n *config.Node) scope {
	if key := field(n, "taskkey", "stepid"); key != nil {
		in.name = in.text(key)
	} else if name := field(n, "name"); name != nil && field(n, "tasks", "task") != nil {
		in.group = in.text(name)
	} else if name != nil && (in.name == "" || field(n, "hadoopjarstep") != nil) {
		in.name = in.text(name)
	}
	return in.withJobSettings(n)
}

// under names a state of AWS Step Functions by its key.
func (in scope) under(key string, value *config.Node) scope {
	if kind := value.Get("Type"); kind != nil && kind.Text == "Task" {
		in.name = key
	}
	return in
}
