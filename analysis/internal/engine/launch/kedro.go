package launch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/notebook"
)

// findKedro evaluates the functions that build a pipeline, and makes a task of each node that may use Spark.
func findKedro(s *search) {
	catalogs, seen := map[string]*kedroCatalog{}, map[string]bool{}
	for _, file := range s.programsWith("kedro") {
		if !strings.HasSuffix(file, ".py") || !strings.Contains(s.Programs[file], "ode(") {
			continue
		}
		conf := s.kedroConf(file)
		if catalogs[conf] == nil {
			catalogs[conf] = s.readKedroCatalog(conf)
		}
		parsed := s.Parse(file)
		for _, builder := range pipelineBuilders(parsed) {
			collector := &nodeCollector{}
			for _, made := range collector.collect(s.machine(collector, nil), parsed, builder) {
				node := catalogs[conf].node(made)
				if !seen[conf+node.key] && s.mayUseSpark(made, node) {
					seen[conf+node.key] = true
					s.add(Task{Name: made.name, group: notebook.Name(strings.TrimSuffix(file, "/pipeline.py")), At: made.at.Span(), Func: builder, Node: node}, file)
				}
			}
		}
	}
}

// pipelineBuilders names the functions that Kedro may call. The empty name stands for the module's own code.
func pipelineBuilders(file *ir.File) []string {
	names := []string{""}
	for _, fn := range file.Funcs {
		needsArguments := slices.ContainsFunc(fn.Params, func(p ir.Param) bool { return p.Default == nil && !p.Rest && !p.Keywords })
		if fn.Class == nil && strings.Contains(fn.Name, "pipeline") && !needsArguments {
			names = append(names, fn.Name)
		}
	}
	return names
}

func (s *search) mayUseSpark(made *kedroNode, node *Node) bool {
	if fn, ok := made.fn.(*eval.Closure); ok && fn.Decl.File != nil && strings.Contains(s.Programs[fn.Decl.File.Path], "spark") {
		return true
	}
	return slices.ContainsFunc(slices.Concat(node.inputs, node.outputs), func(p port) bool { return p.path+p.table != "" })
}

// kedroFunction builds the pipeline again in a job's own machine, for the function of one node.
func kedroFunction(m *eval.Machine, file *ir.File, task *Task) (eval.Value, ir.Pos) {
	collector := &nodeCollector{}
	m.Libraries = append([]eval.Library{collector}, m.Libraries...)
	for _, made := range collector.collect(m, file, task.Func) {
		if made.key() == task.Node.key {
			return made.fn, made.at
		}
	}
	return nil, ir.Pos{}
}

// kedroNode is a node as the code declares it. Its ports have labels and names alone.
type kedroNode struct {
	name            string
	fn              eval.Value
	at              ir.Pos
	inputs, outputs []port
	// reused says that a modular pipeline has made a copy of it, with other datasets.
	reused bool
}

func (*kedroNode) TypeName() string { return "Node" }

func (n *kedroNode) key() string { return fmt.Sprint(n.name, n.inputs, n.outputs) }

// nodeCollector stands in for Kedro. A pipeline is a list of nodes.
type nodeCollector struct {
	nodes []*kedroNode
	// objects are the instances of the project's own subclasses.
	objects map[eval.Value]*kedroNode
}

// collect runs a builder, and returns the nodes that count.
func (k *nodeCollector) collect(m *eval.Machine, file *ir.File, builder string) []*kedroNode {
	k.objects = map[eval.Value]*kedroNode{}
	m.Load(file)
	if at := slices.IndexFunc(file.Funcs, func(fn *ir.Func) bool { return fn.Name == builder && fn.Class == nil }); at >= 0 {
		result, _ := m.RunFunc(file.Funcs[at], nil)
		for _, node := range k.within(m, result) {
			node.reused = false
		}
	}
	return slices.DeleteFunc(k.nodes, func(node *kedroNode) bool { return node.reused })
}

func (k *nodeCollector) within(m *eval.Machine, v eval.Value) (nodes []*kedroNode) {
	if node := k.objects[v]; node != nil {
		return []*kedroNode{node}
	}
	if list, ok := m.Decide(v).(*eval.List); ok {
		inner, _ := m.Items(list)
		for i := 0; i < len(inner) && m.Spend(1, ir.Pos{}); i++ {
			if inner[i] != v {
				nodes = append(nodes, k.within(m, inner[i])...)
			}
		}
	}
	return nodes
}

// Static implements eval.Library.
func (k *nodeCollector) Static(c *eval.Call) (eval.Value, bool) {
	switch name := strings.ToLower(c.Name); {
	case c.Bare || !strings.HasPrefix(c.Path, "kedro."):
	case name == "node":
		return k.declare(c, nil, c.Whole), true
	case name == "pipeline":
		return k.pipeline(c), true
	}
	return nil, false
}

// Method implements eval.Library.
func (k *nodeCollector) Method(c *eval.Call) (eval.Value, bool) {
	object, isObject := c.Recv.(*eval.Object)
	if !isObject || c.Name != "__init__" || !slices.ContainsFunc(c.M.Outside(object.Class), func(parent *eval.Ref) bool { return parent.Name() == "Node" }) {
		return nil, false
	}
	k.declare(c, object, object.At)
	return eval.Null{}, true
}

func (k *nodeCollector) declare(c *eval.Call, object eval.Value, at ir.Pos) eval.Value {
	node := &kedroNode{fn: c.Arg(0, "func"), at: at, inputs: ports(c, c.Arg(1, "inputs")), outputs: ports(c, c.Arg(2, "outputs"))}
	if fn, ok := node.fn.(*eval.Closure); ok {
		node.name = fn.Decl.Name
	}
	if name := c.Arg(-1, "name"); name != nil && name != (eval.Null{}) {
		node.name = c.M.Text(name, at).Spelt()
	}
	k.objects[cmp.Or(object, eval.Value(node))] = node
	if node.fn != nil {
		k.nodes = append(k.nodes, node)
	}
	return node
}

// ports reads a name, a list of names or a dict of them.
func ports(c *eval.Call, v eval.Value) (all []port) {
	tree := treeOf(c.M, v, c.Whole, 0)
	if name := (scope{}).text(tree); name != "" {
		return []port{{name: name}}
	}
	for i, item := range tree.Items {
		if all = append(all, port{name: scope{}.text(item)}); tree.Kind == config.Map {
			all[i].label = tree.Keys[i].Text
		}
	}
	return all
}

// pipeline gathers nodes. With a namespace or other names for its datasets it makes copies of them.
func (k *nodeCollector) pipeline(c *eval.Call) eval.Value {
	namespace := scope{}.text(treeOf(c.M, c.Arg(-1, "namespace"), c.Whole, 0))
	renamed := map[string]string{}
	for _, p := range slices.Concat(ports(c, c.Arg(-1, "inputs")), ports(c, c.Arg(-1, "outputs"))) {
		renamed[cmp.Or(p.label, p.name)] = p.name
	}
	for _, p := range ports(c, c.Arg(-1, "parameters")) {
		renamed["params:"+strings.TrimPrefix(cmp.Or(p.label, p.name), "params:")] = "params:" + strings.TrimPrefix(p.name, "params:")
	}
	rename := func(old []port) (all []port) {
		for _, p := range old {
			if parameter, isParameter := strings.CutPrefix(p.name, "params:"); renamed[p.name] != "" {
				p.name = renamed[p.name]
			} else if isParameter && namespace != "" {
				p.name = "params:" + namespace + "." + parameter
			} else if namespace != "" && p.name != "parameters" {
				p.name = namespace + "." + p.name
			}
			all = append(all, p)
		}
		return all
	}
	list := c.M.Seq()
	for _, node := range k.within(c.M, c.Arg(0, "pipe", "nodes")) {
		if namespace != "" || len(renamed) > 0 {
			node.reused = true
			node = &kedroNode{name: strings.TrimPrefix(namespace+"."+node.name, "."), fn: node.fn, at: node.at, inputs: rename(node.inputs), outputs: rename(node.outputs)}
			k.nodes = append(k.nodes, node)
		}
		k.objects[node] = node
		c.M.Append(list, node)
	}
	return list
}
