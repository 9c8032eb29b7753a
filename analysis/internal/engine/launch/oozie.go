package launch

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
)

type oozieProperty struct {
	Name  string `xml:"name"`
	Value string `xml:"value"`
}

type oozieWorkflow struct {
	Name       string          `xml:"name,attr"`
	Parameters []oozieProperty `xml:"parameters>property"`
	// Defaults are those of config-default.xml.
	Defaults []oozieProperty `xml:"property"`
	Actions  []struct {
		Name      string   `xml:"name,attr"`
		Class     string   `xml:"spark>class"`
		Jar       string   `xml:"spark>jar"`
		Args      []string `xml:"spark>arg"`
		MainClass string   `xml:"java>main-class"`
		JavaArgs  []string `xml:"java>arg"`
	} `xml:"action"`
}

func parseOozie(text string) (workflow oozieWorkflow, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return workflow, decoder.Decode(&workflow)
}

// findOozie reads the spark and java actions of workflows.
func findOozie(s *search) {
	for _, file := range s.ending(".xml") {
		if !strings.Contains(strings.ToLower(file), "workflow") && !strings.Contains(strings.ToLower(file), "oozie") {
			continue
		}
		text := s.text(file)
		if !strings.Contains(text, "<workflow-app") {
			continue
		}
		workflow, err := parseOozie(text)
		if err != nil {
			s.unreadable(file, "is not valid XML: "+err.Error())
			continue
		}
		source, fill := ir.NewSource(file, text), s.oozieFiller(file, workflow)
		for _, action := range workflow.Actions {
			offset := max(0, strings.Index(text, `<action name="`+action.Name+`"`))
			task := Task{Name: action.Name, group: fill(workflow.Name), At: source.Pos(offset, offset).Span()}
			for _, arg := range append(action.Args, action.JavaArgs...) {
				task.Command.Args = append(task.Command.Args, fill(arg))
			}
			s.addProgram(task, fill(action.Jar), fill(cmp.Or(action.Class, action.MainClass)))
		}
	}
}

// oozieFiller returns the function that puts in a workflow's properties. One that has no
// value is the workflow's own: two workflows do not share their ${workingDir}.
func (s *search) oozieFiller(file string, workflow oozieWorkflow) func(string) string {
	values, folder := map[string]string{}, path.Dir(file)
	defaults, _ := parseOozie(s.text(path.Join(folder, "config-default.xml"))) // There need be none.
	for _, property := range append(workflow.Parameters, defaults.Defaults...) {
		values[property.Name] = cmp.Or(strings.TrimSpace(property.Value), values[property.Name])
	}
	for _, name := range []string{path.Join(path.Dir(folder), "job.properties"), path.Join(folder, "job.properties")} {
		properties, _ := config.Properties.Parse(name, s.text(name))
		entries(properties, func(key string, value *config.Node) { values[key] = value.Text })
	}
	owner := strings.Trim(symbol(workflow.Name), "${}") + "."
	return func(text string) string {
		text = eval.Substitute(strings.TrimSpace(text), func(name string) (string, bool) { return values[name], values[name] != "" })
		return strings.ReplaceAll(strings.ReplaceAll(text, "${nameNode}", ""), "${", "${"+owner)
	}
}
