package launch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/input/config"
)

// emrShapes are a step of a cluster, and a job of EMR Serverless or EMR on EKS.
var emrShapes = map[string]func(*search, *config.Node, scope){
	"hadoopjarstep": func(s *search, spec *config.Node, in scope) {
		s.addCommandLine(in.task(spec, in.command(field(spec, "args"))))
	},
	"sparksubmit": emrJob, "sparksubmitjobdriver": emrJob,
}

func emrJob(s *search, spec *config.Node, in scope) {
	command := in.command(field(spec, "entrypointarguments"))
	command.Args = slices.Concat(strings.Fields(in.text(field(spec, "sparksubmitparameters"))), []string{in.text(field(spec, "entrypoint"))}, command.Args)
	s.addSubmit(in.task(spec, command))
}

// glueJobs are put together last, since one file may define a job and another start it.
type glueJobs struct{ defined, started []glueJob }

// glueJob is the definition of a job, or one start of it.
type glueJob struct {
	task        Task
	job, script string
	arguments   map[string]string
}

// noteGlueJob reads a map if it defines a job, or starts one as a trigger or a state machine does.
func (s *search) noteGlueJob(n *config.Node, in scope) {
	if script := field(field(n, "command"), "scriptlocation"); script != nil {
		in.name = cmp.Or(in.text(field(n, "name")), in.name)
		arguments := in.table(in.table(nil, field(n, "defaultarguments")), field(n, "nonoverridablearguments"))
		s.glue.defined = append(s.glue.defined, glueJob{in.task(script, in.command(nil)), in.name, in.text(script), arguments})
	} else if job, given := field(n, "jobname"), field(n, "arguments"); job != nil && given != nil {
		arguments := map[string]string{}
		for key, value := range in.table(nil, given) {
			if name, isPath := strings.CutSuffix(key, ".$"); isPath {
				key, value = name, symbol("args."+strings.TrimLeft(name, "-")) // It comes from the state's input.
			}
			arguments[key] = value
		}
		s.glue.started = append(s.glue.started, glueJob{task: in.task(job, in.command(nil)), job: in.text(job), arguments: arguments})
	}
}

// startGlueJobs adds a task for each start, and one for each job that nothing starts with arguments of its own.
func (s *search) startGlueJobs() {
	started := map[string]bool{}
	start := func(run, job glueJob) {
		arguments := maps.Collect(maps.All(job.arguments))
		maps.Copy(arguments, run.arguments)
		// These are Glue's own, and would make two starts differ that do not.
		maps.DeleteFunc(arguments, func(key, _ string) bool {
			return key == "--TempDir" || strings.HasPrefix(key, "--spark-event-") || strings.HasPrefix(key, "--extra-") || strings.HasPrefix(key, "--enable-")
		})
		run.task.Name = cmp.Or(run.task.Name, run.job)
		run.task.Command.Args, run.task.Command.Open = flags(arguments), true
		s.addProgram(run.task, cmp.Or(run.script, job.script, run.job+".py"), arguments["--class"])
	}
	for _, run := range s.glue.started {
		var job glueJob
		if at := slices.IndexFunc(s.glue.defined, func(job glueJob) bool { return job.job == run.job }); at >= 0 {
			job = s.glue.defined[at]
		}
		started[run.job] = true
		start(run, job)
	}
	for _, job := range s.glue.defined {
		if !started[job.job] {
			start(job, job)
		}
	}
}
