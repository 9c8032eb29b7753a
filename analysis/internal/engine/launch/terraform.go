package launch

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/input/terraform"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/span"
)

// resources read the kinds of resource that start a job, or that put a table over a path.
var resources = map[string]func(*search, *config.Node, scope){
	"aws_glue_job": (*search).walk, "aws_glue_trigger": glueTrigger, "aws_emr_cluster": (*search).walk, "databricks_job": (*search).walk,
	"google_dataproc_job": (*search).walk, "google_dataproc_batch": (*search).walk, "google_dataproc_workflow_template": (*search).walk,
	"aws_sfn_state_machine": stateMachine, "aws_glue_catalog_table": glueTable, "aws_glue_crawler": glueCrawler,
	"databricks_sql_table": databricksTable,
	"databricks_pipeline":  func(s *search, n *config.Node, in scope) { s.addDeclarativePipeline(in.group, n, in) },
}

// uploads are the kinds of resource that deploy a file of the project, with the attribute that says where to.
var uploads = map[string]string{
	"aws_s3_object": "key", "aws_s3_bucket_object": "key", "google_storage_bucket_object": "name",
	"databricks_notebook": "path", "databricks_workspace_file": "path", "databricks_dbfs_file": "path",
}

// findTerraform evaluates each root module, with the variables of one environment.
func findTerraform(s *search) {
	texts, relevant := map[string]string{}, false
	for _, file := range s.ending(".tf") {
		texts[file] = s.text(file)
		for kind := range resources {
			relevant = relevant || strings.Contains(texts[file], kind)
		}
	}
	if !relevant {
		return
	}
	project := terraform.Parse(texts, s.Paths, s.text)
	for _, root := range project.Roots(func(kind string) bool { return resources[kind] != nil }) {
		found := project.Evaluate(root, s.terraformInputs(project, root), func(kind string) bool { return resources[kind] != nil || uploads[kind] != "" })
		local := s.deployedFiles(root, found)
		for _, resource := range found {
			if read := resources[resource.Kind]; read != nil {
				read(s, resource.Body, scope{group: resource.Name, fill: local})
			}
		}
	}
	for _, problem := range project.Problems {
		s.unreadable(problem.At.File, problem.Message)
	}
}

// terraformInputs chooses the workspace and the files of variables.
func (s *search) terraformInputs(project *terraform.Project, root string) (inputs terraform.Inputs) {
	byEnvironment, nearest := map[string]string{}, map[string]int{}
	var names []string
	for _, file := range s.ending(".tfvars") {
		name, folder := stem(file), path.Dir(file)
		if name == "terraform" || name == "variables" || strings.HasSuffix(name, ".auto") {
			if name = path.Base(folder); folder == root {
				inputs.VariableFiles = append(inputs.VariableFiles, file)
				continue
			}
		}
		// Those of another root module are not this one's.
		if near := words.Nearness(file, root+"/") + 1; near > nearest[name] && (folder == root || !project.IsModule(folder)) {
			byEnvironment[name], nearest[name], names = file, near, append(names, name)
		}
	}
	at := span.Span{File: root}
	if chosen := s.choose(names, "", at); chosen != "" {
		inputs.VariableFiles = append(inputs.VariableFiles, byEnvironment[chosen])
	}
	if workspaces, used := project.Workspaces(root); used {
		fallback := "prod"
		if slices.Contains(workspaces, "default") {
			fallback = "default"
		}
		if s.Environment != "" && !slices.Contains(names, s.Environment) {
			workspaces = append(workspaces, s.Environment)
		}
		inputs.Workspace = s.choose(append(workspaces, "another workspace"), fallback, at)
		s.Environments = slices.DeleteFunc(s.Environments, func(name string) bool { return name == "another workspace" })
	}
	return inputs
}

// deployedFiles returns the function that turns the path of an uploaded program back into the project's own.
func (s *search) deployedFiles(root string, all []terraform.Resource) func(string) string {
	var keys, sources []string
	for _, resource := range all {
		key, source := scope{}.text(resource.Body.Get(uploads[resource.Kind])), scope{}.text(resource.Body.Get("source"))
		if _, isProgram := s.Programs[path.Join(root, source)]; isProgram && key != "" {
			keys, sources = append(keys, "/"+strings.TrimPrefix(key, "/")), append(sources, path.Join(root, source))
		}
	}
	return func(text string) string {
		if at := slices.IndexFunc(keys, func(key string) bool { return strings.HasSuffix(text, key) }); at >= 0 {
			return "/" + sources[at]
		}
		return text
	}
}

// glueTrigger leaves its actions without a name, so that each has its job's.
func glueTrigger(s *search, n *config.Node, in scope) { s.walk(n.Get("actions"), in) }

func stateMachine(s *search, n *config.Node, in scope) {
	definition, err := config.JSON.Parse("definition", in.text(n.Get("definition")))
	if err == nil { // Otherwise a part of it is known only once it is applied.
		definition.MoveTo(n.Pos)
		s.walk(definition, scope{group: in.text(n.Get("name"))})
	}
}

func glueTable(s *search, n *config.Node, in scope) {
	s.link(catalog.Link{Path: in.text(field(n.Get("storage_descriptor"), "location")), Table: in.text(n.Get("database_name")) + "." + in.text(n.Get("name"))})
}

func databricksTable(s *search, n *config.Node, in scope) {
	table := in.text(n.Get("catalog_name")) + "." + in.text(n.Get("schema_name")) + "." + in.text(n.Get("name"))
	s.link(catalog.Link{Path: in.text(n.Get("storage_location")), Table: table})
}

func glueCrawler(s *search, n *config.Node, in scope) {
	settings, _ := config.JSON.Parse("configuration", in.text(n.Get("configuration"))) // There need be none.
	level, _ := strconv.Atoi(in.text(settings.At("Grouping.TableLevelConfiguration")))
	for _, target := range items(n.Get("s3_target")) {
		s.link(catalog.Link{Path: in.text(target.Get("path")), Table: in.text(n.Get("database_name")) + "." + in.text(n.Get("table_prefix")), Crawled: true, Level: level})
	}
}

func (s *search) link(link catalog.Link) {
	if link.Path != "" {
		s.Links = append(s.Links, link)
	}
}
