package launch

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/span"
)

// databricksShapes are the kinds of task in the Jobs API.
var databricksShapes = map[string]func(*search, *config.Node, scope){
	"notebooktask": func(s *search, spec *config.Node, in scope) {
		command := in.command(nil)
		// The job's parameters outweigh the task's.
		if command.Parameters = in.table(map[string]string{}, field(spec, "baseparameters")); len(in.parameters) > 0 {
			maps.Copy(command.Parameters, in.parameters)
		}
		s.addNotebook(in.task(spec, command), in.text(field(spec, "notebookpath")))
	},
	"sparkpythontask": func(s *search, spec *config.Node, in scope) {
		s.addScript(in.task(spec, in.command(field(spec, "parameters"))), in.text(field(spec, "pythonfile")))
	},
	"sparkjartask": func(s *search, spec *config.Node, in scope) {
		s.addClass(in.task(spec, in.command(field(spec, "parameters"))), in.text(field(spec, "mainclassname")))
	},
	"sparksubmittask": func(s *search, spec *config.Node, in scope) {
		s.addSubmit(in.task(spec, in.command(field(spec, "parameters"))))
	},
	"pythonwheeltask": func(s *search, spec *config.Node, in scope) {
		command := in.command(field(spec, "parameters"))
		if command.Args == nil {
			command.Args = flags(in.table(in.parameters, field(spec, "namedparameters")))
		}
		s.addEntryPoint(in.task(spec, command), in.text(field(spec, "packagename")), in.text(field(spec, "entrypoint")))
	},
}

// flags turns named values into a command line.
func flags(values map[string]string) (args []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		args = append(args, "--"+strings.TrimLeft(name, "-"), values[name])
	}
	return args
}

// withJobSettings takes in the parameters of a Databricks job, and the variables and settings of its clusters.
func (in scope) withJobSettings(n *config.Node) scope {
	if declared := field(n, "parameters", "parameter"); declared != nil && field(n, "tasks", "task") != nil {
		in.parameters, in.values = map[string]string{}, maps.Collect(maps.All(in.values))
		for _, parameter := range declared.Items {
			if name, value := in.text(field(parameter, "name")), in.text(field(parameter, "default")); value != "" {
				in.parameters[name], in.values["job.parameters."+name] = value, value
			}
		}
	}
	for _, holder := range append([]*config.Node{n}, items(field(n, "jobclusters", "jobcluster"))...) {
		cluster := field(holder, "newcluster")
		in.environment, in.settings = in.table(in.environment, field(cluster, "sparkenvvars")), in.table(in.settings, field(cluster, "sparkconf"))
	}
	return in
}

func isBundle(file string) bool { return stem(file) == "databricks" }

// bundleFiles lists a bundle's own file, and those that it includes.
func (s *search) bundleFiles(file string, root *config.Node) []string {
	return append([]string{file}, slices.DeleteFunc(s.ending(".yml", ".yaml"), func(other string) bool {
		return other == file || !slices.ContainsFunc(items(root.Get("include")), func(glob *config.Node) bool {
			matches, _ := doublestar.Match(path.Join(path.Dir(file), glob.Text), other)
			return matches
		})
	})...)
}

// findBundles reads Databricks Asset Bundles.
func findBundles(s *search) {
	for _, file := range slices.DeleteFunc(s.ending(".yml", ".yaml"), func(file string) bool { return !isBundle(file) }) {
		root := s.tree(file, s.text(file))
		if root == nil {
			continue
		}
		layers := []*config.Node{root}
		for _, included := range s.bundleFiles(file, root)[1:] {
			if layer := s.tree(included, s.text(included)); layer != nil && layer.Kind == config.Map {
				layers = append(layers, layer)
			}
		}
		s.addBundle(config.Layered(layers))
	}
}

func (s *search) addBundle(bundle *config.Node) {
	targets := field(bundle, "targets", "environments")
	var names []string
	fallback, marked := "", ""
	entries(targets, func(name string, target *config.Node) {
		names = append(names, name)
		if (scope{}).text(target.Get("mode")) == "production" {
			marked = name
		} else if (scope{}).text(target.Get("default")) == "true" || fallback == "" {
			fallback = name
		}
	})
	chosen := s.choose(names, cmp.Or(marked, fallback), span.Span{File: bundle.Span().File})
	target := targets.Get(chosen)
	in := scope{fill: func(text string) string {
		return eval.Substitute(text, func(name string) (string, bool) {
			if name == "bundle.target" || name == "bundle.environment" {
				return chosen, chosen != ""
			}
			value := cmp.Or(target.At(name), bundle.At(name))
			if variable, isVariable := strings.CutPrefix(name, "var."); isVariable {
				value = bundleVariable(variable, target.Get("variables"), bundle.Get("variables"))
			}
			text := scope{}.text(value)
			return text, text != ""
		})
	}}
	for _, resources := range []*config.Node{bundle.Get("resources"), target.Get("resources")} {
		entries(resources.Get("jobs"), func(key string, job *config.Node) {
			in.group = key
			s.walk(withOverrides(job, target.Get("resources").Get("jobs").Get(key), bundle.Get("resources").Get("jobs").Get(key)), in)
		})
		entries(resources.Get("pipelines"), func(key string, pipeline *config.Node) { s.addDeclarativePipeline(key, pipeline, in) })
	}
}

// bundleVariable finds a variable, or a field of a complex one, in the first of some maps that gives it a value.
func bundleVariable(dotted string, layers ...*config.Node) *config.Node {
	name, inner, nested := strings.Cut(dotted, ".")
	for _, variables := range layers {
		value := variables.Get(name)
		if value = cmp.Or(value.Get("default"), value); nested {
			value = value.At(inner)
		}
		if value != nil && value.Kind != config.Map {
			return value
		}
	}
	return nil
}

// withOverrides lays a target's version of a job over the bundle's. Tasks and parameters are matched by their keys.
func withOverrides(job, over, under *config.Node) *config.Node {
	if over == nil || under == nil || over.Kind != config.Map {
		return job
	}
	merged := config.Layered([]*config.Node{over, under})
	for list, key := range map[string]string{"tasks": "task_key", "parameters": "name", "job_clusters": "job_cluster_key"} {
		all := &config.Node{Pos: job.Pos, Kind: config.List, Items: slices.Clone(items(under.Get(list)))}
		for _, item := range items(over.Get(list)) {
			same := func(other *config.Node) bool { return scope{}.text(other.Get(key)) == scope{}.text(item.Get(key)) }
			if at := slices.IndexFunc(all.Items, same); at >= 0 {
				all.Items[at] = config.Layered([]*config.Node{item, all.Items[at]})
			} else {
				all.Items = append(all.Items, item)
			}
		}
		merged.Put(list, all)
	}
	return merged
}

// addDeclarativePipeline starts each of a pipeline's sources with its configuration, and with the schema that its tables go to.
func (s *search) addDeclarativePipeline(name string, pipeline *config.Node, in scope) {
	in.name, in.group = "", name
	in.settings = in.table(map[string]string{}, pipeline.Get("configuration"))
	qualifiers := []string{in.text(pipeline.Get("catalog")), in.text(field(pipeline, "schema", "target"))}
	in.settings[eval.PipelineSchema] = strings.Trim(strings.Join(qualifiers, "."), ".")
	for _, library := range items(field(pipeline, "libraries", "library")) {
		if source := field(field(library, "notebook", "file"), "path"); source != nil {
			s.addNotebook(in.task(source, in.command(nil)), in.text(source))
		}
		if glob := field(field(library, "glob"), "include"); glob != nil {
			pattern := path.Join(path.Dir(glob.Span().File), in.text(glob))
			for _, file := range s.Paths {
				if matches, _ := doublestar.Match(pattern, file); matches {
					s.add(in.task(glob, in.command(nil)), file)
				}
			}
		}
	}
}
