package launch

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
)

// Node is a function to which a framework hands datasets, and whose results it stores: a Kedro node, a Dagster asset, a Foundry transform or a dbt model.
type Node struct {
	// key tells it from the other nodes that the task's function builds. It is empty if that function is the node.
	key             string
	inputs, outputs []port
	// dbtModel, unless empty, is the name of a model, which asks for its inputs itself.
	dbtModel string
}

// port is one input or output.
type port struct {
	// label is the parameter, or the key of a result that is a dict. It is empty for one that goes by position.
	label string
	// name is the framework's for the dataset.
	name string
	// Spark reads it from a path or a table, unless both are empty.
	path, table, format string
	options             map[string]string
	// foreign says that another library reads it, and value, unless nil, that it is configuration.
	foreign bool
	value   *config.Node
	// wrapped says that the function gets an object which reads or writes it when asked.
	wrapped bool
}

// Run runs a task that has a node, as the framework would: through Spark's own API. It
// returns the results that are stored in some other way, and the node's place.
func (t *Task) Run(m *eval.Machine, file *ir.File) (others eval.Value, at ir.Pos) {
	fn, at := t.function(m, file)
	if fn == nil {
		return eval.Null{}, at
	}
	m.RunIn(file, func() {
		call := m.NewCall(t.Name, at)
		if t.Node.dbtModel != "" {
			call.Args = []eval.Value{&dbtContext{t.Node.dbtModel}, session(call)}
		}
		for _, input := range t.Node.inputs {
			if v := input.load(m.NewCall(input.name, at)); input.label == "" {
				call.Args = append(call.Args, v)
			} else {
				call.Named = append(call.Named, eval.Named{Name: eval.Plain(input.label), Value: v})
			}
		}
		others = m.Distribute(m.Apply(fn, call), func(result eval.Value) eval.Value { return t.Node.store(m, result, at) })
	})
	return cmp.Or(others, eval.Value(eval.Null{})), at
}

// function finds what the node calls, and where that is said.
func (t *Task) function(m *eval.Machine, file *ir.File) (eval.Value, ir.Pos) {
	if t.Node.key != "" {
		return kedroFunction(m, file, t)
	}
	at := slices.IndexFunc(file.Funcs, func(fn *ir.Func) bool { return fn.Name == t.Func && fn.Class == nil })
	return m.Member(m.Load(file), t.Func), file.Funcs[at].Pos
}

// load gives an input. One that is passed in memory is a table of its own name, should it turn out to be a frame.
func (p port) load(c *eval.Call) eval.Value {
	if p.value != nil {
		return p.value.Value(c.M)
	}
	if p.wrapped {
		p.wrapped = false
		return &transformDataset{p}
	}
	if p.path == "" && p.table == "" {
		input := &eval.Unknown{Reason: "it is the dataset " + p.name, At: c.At, Label: p.name}
		if !p.foreign {
			input.Dataset = p.name
		}
		return input
	}
	if p.path == "" {
		return c.Invoke(session(c), "table", c.M.Expand(p.table, c.At))
	}
	return c.Invoke(p.configure(c, c.Invoke(session(c), "read")), "load", c.M.Expand(p.path, c.At))
}

func session(c *eval.Call) eval.Value {
	return c.M.Apply(&eval.Ref{Path: "pyspark.sql.SparkSession.getActiveSession", Imported: true}, c.M.NewCall(c.Name, c.At))
}

func (p port) configure(c *eval.Call, readerOrWriter eval.Value) eval.Value {
	args := flags(p.options)
	for pair := range slices.Chunk(args, 2) {
		readerOrWriter = c.Invoke(readerOrWriter, "option", eval.Plain(pair[0][2:]), c.M.Expand(pair[1], c.At))
	}
	return c.Invoke(readerOrWriter, "format", eval.Plain(p.format))
}

// store writes the results that are frames, and returns the rest.
func (n *Node) store(m *eval.Machine, result eval.Value, at ir.Pos) eval.Value {
	results := []eval.Value{result}
	switch several := result.(type) {
	case *eval.List:
		results, _ = m.Items(several)
	case *eval.Map:
		results = nil
		for _, output := range n.outputs {
			results = append(results, m.Lookup(several, eval.Plain(output.label)))
		}
	}
	if len(results) != len(n.outputs) || slices.Contains(results, nil) {
		return result
	}
	others := m.Seq()
	for i, output := range n.outputs {
		m.Append(others, m.Distribute(results[i], func(v eval.Value) eval.Value { return output.save(m.NewCall(output.name, at), v) }))
	}
	return others
}

func (p port) save(c *eval.Call, v eval.Value) (unsaved eval.Value) {
	if typed, ok := v.(eval.Typed); !ok || !typed.InstanceOf("DataFrame") || p.foreign {
		return v
	}
	switch writer := c.Invoke(v, "write"); {
	case p.path != "":
		c.Invoke(p.configure(c, writer), "save", c.M.Expand(p.path, c.At))
	case p.table != "":
		c.Invoke(writer, "saveAsTable", c.M.Expand(p.table, c.At))
	default:
		// Nothing is stored, so no format's limits hold.
		c.Invoke(c.Invoke(writer, "format", eval.Plain("memory")), "saveAsTable", eval.Plain(p.name))
	}
	return eval.Null{}
}
