package launch

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// findAirflow evaluates the files that make a DAG, and collects their operators.
func findAirflow(s *search) {
	variables := sync.OnceValue(s.airflowVariables)
	for _, file := range s.programsWith("airflow") {
		if !words.AnyIn(s.Programs[file], "DAG", "dag") || !strings.HasSuffix(file, ".py") {
			continue
		}
		collector := &dagCollector{dag: scope{group: stem(file), values: variables()}, variables: variables()}
		m, parsed := s.machine(collector, nil), s.Parse(file)
		m.Load(parsed)
		m.RunIn(parsed, func() {
			for _, made := range collector.operators {
				s.addOperator(made.spec(m), made.in)
			}
		})
	}
}

// airflowVariables reads the files that `airflow variables import` takes, by the names that a template has for
// their values. A name to which two files give different values stays symbolic.
func (s *search) airflowVariables() map[string]string {
	values, disputed := map[string]string{}, words.Set{}
	set := func(name string, n *config.Node) {
		if text := (scope{}).text(n); text != "" {
			disputed[name], values[name] = disputed[name] || values[name] != "" && values[name] != text, text
		}
	}
	for _, file := range s.ending(".json") {
		if lower := strings.ToLower(file); words.AnyIn(lower, "airflow", "dags/") && words.AnyIn(lower, "variables", "conf") {
			root, _ := config.JSON.Parse(file, s.text(file)) // It need not be Airflow's.
			entries(root, func(name string, value *config.Node) {
				set("var.value."+name, value)
				entries(value, func(key string, inner *config.Node) { set("var.json."+name+"."+key, inner) })
			})
		}
	}
	maps.DeleteFunc(values, func(name, _ string) bool { return disputed[name] })
	return values
}

// dagCollector stands in for Airflow.
type dagCollector struct {
	// dag is the scope of the latest DAG.
	dag       scope
	variables map[string]string
	operators []operator
}

// operator is a call that makes one. object is the instance, if its class is the project's.
type operator struct {
	call   eval.Call
	object *eval.Object
	in     scope
}

// Static implements eval.Library.
func (d *dagCollector) Static(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Bare:
	case c.Name == "DAG" || c.Name == "dag":
		d.enterDAG(c)
	case strings.HasSuffix(c.Path, "Variable.get"):
		name := c.M.Text(cmp.Or(c.Arg(0, "key"), eval.Value(eval.Null{})), c.Whole).Symbolic()
		if value := d.variables["var.value."+name]; value != "" {
			return eval.Plain(value), true
		}
		return cmp.Or(c.Arg(1, "default_var", "default"), eval.Value(&eval.Unknown{Reason: "it is a variable of Airflow", At: c.Whole, Label: "var.value." + name, Input: true})), true
	case c.Arg(-1, "task_id") != nil:
		d.operators = append(d.operators, operator{call: *c, in: d.dag})
		return c.Unknown("it is an operator"), true
	}
	return nil, false
}

// Method implements eval.Library, for the project's own subclasses.
func (d *dagCollector) Method(c *eval.Call) (eval.Value, bool) {
	object, isObject := c.Recv.(*eval.Object)
	switch {
	case !isObject || c.Name != "__init__":
		return nil, false
	case c.Arg(-1, "task_id") != nil:
		d.operators = append(d.operators, operator{*c, object, d.dag})
	default:
		d.enterDAG(c)
	}
	return eval.Null{}, true
}

func (d *dagCollector) enterDAG(c *eval.Call) {
	if id, known := eval.KnownString(c.Arg(0, "dag_id")); known {
		d.dag = scope{group: id, values: d.variables}.withParams(treeOf(c.M, c.Arg(-1, "params"), c.Whole, 0))
	}
}

// withParams gives {{ params.name }} a value.
func (in scope) withParams(params *config.Node) scope {
	prefixed := &config.Node{Kind: config.Map}
	entries(params, func(name string, value *config.Node) {
		if value.Kind != config.Unknown || strings.Count(value.Spelt, "${") == 0 {
			prefixed.Put("params."+name, value)
		}
	})
	in.values = in.table(in.values, prefixed)
	return in
}

// spec gives the operator's arguments as a tree. A subclass may keep some of them in its fields.
func (o operator) spec(m *eval.Machine) *config.Node {
	spec := &config.Node{Pos: o.call.Whole, Kind: config.Map}
	if o.object != nil {
		spec.Pos = o.object.At
		entries(treeOf(m, m.Fields(o.object), spec.Pos, 0), func(name string, value *config.Node) { spec.Put(strings.TrimLeft(name, "_"), value) })
	}
	for _, arg := range o.call.Named {
		spec.Put(arg.Name.S, treeOf(m, arg.Value, spec.Pos, 0))
	}
	return spec
}

// treeOf converts a value, which may be nil.
func treeOf(m *eval.Machine, v eval.Value, at ir.Pos, depth int) *config.Node {
	const deepest = 12
	n := &config.Node{Pos: at}
	if v == nil || depth > deepest || !m.Spend(1, at) {
		return n
	}
	switch v := m.Decide(v).(type) {
	case eval.Null:
	case *eval.List:
		list, rest := m.Items(v)
		n.Kind, n.Open = config.List, rest != nil
		for _, item := range list {
			n.Items = append(n.Items, treeOf(m, item, at, depth+1))
		}
	case *eval.Map:
		keys, values, _ := m.Entries(v)
		n.Kind = config.Map
		for i, key := range keys {
			n.Put(m.Text(key, at).S, treeOf(m, values[i], at, depth+1))
		}
	default:
		text := m.Text(v, at)
		if n.Kind, n.Text = config.String, text.Spelt(); text.S == eval.Hole {
			n.Kind, n.Spelt = config.Unknown, symbol(text.Symbolic())
		}
	}
	return n
}

// addOperator goes by the arguments and not by the class, of which each provider and each team has its own.
func (s *search) addOperator(spec *config.Node, in scope) {
	in.name = in.text(spec.Get("task_id"))
	in = in.withParams(spec.Get("params"))
	in.environment, in.settings = in.table(nil, field(spec, "envvars", "env")), in.table(nil, field(spec, "conf"))
	task := in.task(spec, in.command(field(spec, "applicationargs", "arguments", "args")))
	script, class := field(spec, "application", "main", "file"), field(spec, "javaclass", "mainclass", "classname")
	switch shell := field(spec, "bashcommand", "command", "cmds"); {
	case script != nil || class != nil:
		s.addProgram(task, in.text(script), in.text(class))
	case shell != nil && shell.Kind == config.List:
		task.Command.Args = slices.Concat(in.command(shell).Args, task.Command.Args)
		s.addCommandLine(task)
	case shell != nil:
		// A template's statements are no valid shell. The ${symbols} are kept from the shell's own expansion.
		_ = s.addShell(shellSymbols(in.text(shell)), func(int) Task { return task })
	case field(spec, "scriptargs", "scriptlocation") != nil:
		arguments := in.table(in.table(nil, field(field(spec, "createjobkwargs"), "defaultarguments")), field(spec, "scriptargs"))
		s.glue.started = append(s.glue.started, glueJob{task, in.text(field(spec, "jobname")), in.text(field(spec, "scriptlocation")), arguments})
	case field(spec, "notebookpath") != nil:
		task.Command.Parameters = in.table(nil, field(spec, "notebookparams"))
		s.addNotebook(task, in.text(field(spec, "notebookpath")))
	default:
		s.walk(spec, in)
	}
}

// shellSymbols makes each ${symbol} a name that the shell takes for a variable.
func shellSymbols(text string) string {
	return eval.MapSymbols(text, func(name string) string {
		if strings.Contains(name, ":-") {
			return "${" + name + "}"
		}
		return "${" + strings.Join(slices.Collect(words.In(name)), "_") + "}"
	})
}
