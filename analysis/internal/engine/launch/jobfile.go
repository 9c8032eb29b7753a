package launch

import (
	"slices"
	"strings"

	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/words"
)

// jobMarks are words of which a file that describes a job to some service has one.
var jobMarks = []string{
	"notebook_task", "spark_python_task", "spark_jar_task", "spark_submit_task", "python_wheel_task",
	"startJobRun", "ScriptLocation", "HadoopJarStep", "parkSubmit", "mainPythonFileUri", "mainApplicationFile",
}

// findJobFiles reads the JSON and YAML that is given to a service as it is: a Databricks job, a
// state machine, a CloudFormation template, a Dataproc workflow, a SparkApplication.
func findJobFiles(s *search) {
	var bundled []string
	for _, file := range s.ending(".yml", ".yaml") {
		if isBundle(file) {
			root, _ := config.YAML.Parse(file, s.text(file)) // findBundles reports it.
			bundled = append(bundled, s.bundleFiles(file, root)...)
		}
	}
	isTemplate := len(s.ending(".tf")) > 0
	for _, file := range s.ending(".json", ".yml", ".yaml") {
		if _, isNotebook := s.Programs[file]; isNotebook || slices.Contains(bundled, file) {
			continue
		}
		// Terraform fills in the templates that lie beside it.
		if text := s.text(file); words.AnyIn(text, jobMarks...) && (!isTemplate || !strings.Contains(text, "${")) {
			s.walk(s.tree(file, text), scope{group: stem(file)})
		}
	}
}

// dataprocShapes are its jobs and batches, under the names of the API and of Terraform.
var dataprocShapes = map[string]func(*search, *config.Node, scope){
	"pysparkjob": dataprocJob, "pysparkbatch": dataprocJob, "pysparkconfig": dataprocJob,
	"sparkjob": dataprocJob, "sparkbatch": dataprocJob, "sparkconfig": dataprocJob,
}

func dataprocJob(s *search, spec *config.Node, in scope) {
	in.settings = in.table(in.settings, field(spec, "properties"))
	s.addProgram(in.task(spec, in.command(field(spec, "args"))), in.text(field(spec, "mainpythonfileuri")), in.text(field(spec, "mainclass")))
}

// addSparkApplication reads the spec that Spark's operator for Kubernetes takes.
func (s *search) addSparkApplication(spec *config.Node, in scope) {
	if file := spec.Get("mainApplicationFile"); file != nil {
		in.settings = in.table(in.settings, spec.Get("sparkConf"))
		s.addProgram(in.task(file, in.command(spec.Get("arguments"))), in.text(file), in.text(spec.Get("mainClass")))
	}
}
