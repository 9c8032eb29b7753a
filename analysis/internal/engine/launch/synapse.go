package launch

import (
	"cmp"
	"path"
	"strings"

	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// findSynapse reads the pipelines of Synapse, Fabric and Data Factory, which share one form.
func findSynapse(s *search) {
	for _, file := range s.ending(".json") {
		if !strings.Contains(strings.ToLower(file), "pipeline") {
			continue
		}
		if text := s.text(file); strings.Contains(text, `"activities"`) && words.AnyIn(text, `Notebook"`, `"DatabricksSpark`, `"SparkJob"`) {
			root := s.tree(file, text)
			pipeline := dataPipeline{s, cmp.Or(scope{}.text(root.Get("name")), stem(path.Dir(file))), root.Get("properties")}
			pipeline.addActivities(pipeline.properties)
		}
	}
}

type dataPipeline struct {
	*search
	name       string
	properties *config.Node
}

// addActivities goes into loops and conditions too.
func (p dataPipeline) addActivities(n *config.Node) {
	for _, inner := range items(n) {
		p.addActivities(inner)
	}
	spec, kind := n.Get("typeProperties"), scope{}.text(n.Get("type"))
	if spec == nil {
		return
	}
	task := Task{Name: scope{}.text(n.Get("name")), group: p.name, At: spec.Span()}
	task.Command.Parameters = map[string]string{}
	entries(field(spec, "parameters", "baseparameters"), func(name string, value *config.Node) {
		task.Command.Parameters[name] = p.value(value, name)
	})
	if args := field(spec, "parameters", "args"); args != nil && args.Kind == config.List {
		for _, arg := range args.Items {
			task.Command.Args = append(task.Command.Args, p.value(arg, "argument"))
		}
	}
	switch kind {
	case "SynapseNotebook":
		p.addNotebook(task, "/notebook/"+p.value(spec.At("notebook.referenceName"), "notebook"))
	case "TridentNotebook":
		p.addNotebook(task, cmp.Or(p.fabricNotebook(p.value(spec.Get("notebookId"), "id")), task.Name))
	case "DatabricksNotebook":
		p.addNotebook(task, p.value(spec.Get("notebookPath"), "notebook"))
	case "DatabricksSparkPython", "DatabricksSparkJar":
		p.addProgram(task, p.value(spec.Get("pythonFile"), ""), p.value(spec.Get("mainClassName"), ""))
	case "SparkJob":
		p.addJobDefinition(task, p.value(spec.At("sparkJob.referenceName"), ""))
	}
}

// fabricNotebook finds the notebook whose .platform file has an id.
func (p dataPipeline) fabricNotebook(id string) string {
	for _, file := range p.named(".platform") {
		if name, isNotebook := strings.CutSuffix(path.Dir(file), ".Notebook"); isNotebook && id != "" && strings.Contains(p.text(file), id) {
			return "/" + name
		}
	}
	return ""
}

func (p dataPipeline) addJobDefinition(task Task, name string) {
	for _, file := range p.named(name + ".json") {
		if job := p.tree(file, p.text(file)).At("properties.jobProperties"); job != nil {
			if task.Command.Args == nil {
				task.Command = scope{}.command(job.Get("args"))
			}
			p.addProgram(task, p.value(job.Get("file"), ""), p.value(job.Get("className"), ""))
		}
	}
}

var (
	interpolation = lazy.Pattern(`@\{(.*?)\}`)
	// operand is a text, a parameter or a variable, and the comma after it.
	operand = lazy.Pattern(`^\s*(?:'([^']*)'|pipeline\(\)\.parameters\.(\w+)|variables\('(\w+)'\))\s*(?:,|$)`)
)

// value gives a parameter's. What an expression makes at run time is symbolic, under the parameter's name.
func (p dataPipeline) value(n *config.Node, name string) string {
	for n.Get("value") != nil {
		n = n.Get("value")
	}
	text := scope{}.text(n)
	if strings.HasPrefix(text, "@") && !strings.HasPrefix(text, "@{") {
		return p.evaluate(text[1:], name)
	}
	return interpolation().ReplaceAllStringFunc(text, func(whole string) string { return p.evaluate(whole[2:len(whole)-1], name) })
}

func (p dataPipeline) evaluate(expression, name string) (text string) {
	if operands, isConcat := strings.CutPrefix(expression, "concat("); isConcat {
		expression = strings.TrimSuffix(operands, ")")
	}
	for expression != "" {
		match := operand().FindStringSubmatch(expression)
		if match == nil {
			return symbol(name)
		}
		if expression = expression[len(match[0]):]; match[2] != "" {
			text += cmp.Or(scope{}.text(p.properties.Get("parameters").Get(match[2]).Get("defaultValue")), symbol(match[2]))
		} else if match[3] != "" {
			text += symbol(match[3]) // An activity may set it.
		}
		text += match[1]
	}
	return text
}
