package terraform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"faultline/analysis/internal/input/config"
)

// Inputs are what an apply is given.
type Inputs struct {
	// VariableFiles are .tfvars files, of which the last wins.
	VariableFiles []string
	Workspace     string
}

// Resource is one instance of a resource. In its body, each kind of nested block is a list.
type Resource struct {
	Kind, Name string
	Body       *config.Node
}

// Evaluate gives the resources of the wanted kinds, in a root module and in all that it calls.
func (p *Project) Evaluate(root string, inputs Inputs, wanted func(kind string) bool) []Resource {
	e := &evaluation{Project: p, root: root, workspace: inputs.Workspace}
	e.functions = e.allFunctions()
	given := map[string]cty.Value{}
	for _, file := range inputs.VariableFiles {
		for name, attribute := range p.parse(file, p.read(file)).Attributes {
			given[name], _ = attribute.Expr.Value(nil) // What fails is unknown.
		}
	}
	return e.newInstance(p.modules[root], "", func(name string) (cty.Value, bool) {
		value, ok := given[name]
		return value, ok
	}).resources(wanted)
}

// The bounds on the expressions of one evaluation, and on modules that call modules.
const maxWork, maxDepth = 500_000, 8

type evaluation struct {
	*Project
	root, workspace string
	functions       map[string]function.Function
	work            int
}

// instance is one call of a module. Each of its values is worked out when it is first needed.
type instance struct {
	*evaluation
	*module
	// address is that of its call, with a dot after it, or empty for the root.
	address string
	input   func(name string) (cty.Value, bool)
	values  map[string]cty.Value
	copies  map[string]*copies
}

func (e *evaluation) newInstance(m *module, address string, input func(string) (cty.Value, bool)) *instance {
	return &instance{evaluation: e, module: m, address: address, input: input, values: map[string]cty.Value{}, copies: map[string]*copies{}}
}

// name is its address as symbols have it.
func (in *instance) name() string { return strings.ReplaceAll(in.address, "module.", "") }

// copies are what count or for_each makes of a block.
type copies struct {
	all []replica
	// counted and keyed say which of the two it has.
	counted, keyed bool
}

type replica struct {
	key string
	// locals are each or count.
	locals map[string]cty.Value
	// called is set for a call of one of the project's modules.
	called *instance
}

// once gives a value that is kept. One that depends on itself is unknown.
func (in *instance) once(key string, compute func() cty.Value) cty.Value {
	if _, known := in.values[key]; !known {
		in.values[key] = cty.DynamicVal
		in.values[key] = compute()
	}
	return in.values[key]
}

// value evaluates an expression. What fails in it is unknown.
func (in *instance) value(expression hcl.Expression, locals map[string]cty.Value) cty.Value {
	if in.work++; in.work > maxWork {
		return cty.DynamicVal
	}
	value, _ := expression.Value(in.context(expression, locals))
	if value == cty.NilVal {
		return cty.DynamicVal
	}
	return value
}

func (in *instance) copiesOf(address string) *copies {
	if known := in.copies[address]; known != nil {
		return known
	}
	block, made := in.blocks[address], &copies{}
	in.copies[address] = made
	const most = 500
	if count := block.Body.Attributes["count"]; count != nil {
		size := int64(1)
		if n := in.value(count.Expr, nil); n.Type() == cty.Number && n.IsKnown() && !n.IsNull() {
			size, _ = n.AsBigFloat().Int64()
		}
		made.counted = true
		for i := range min(size, most) {
			index := cty.NumberIntVal(i)
			made.all = append(made.all, replica{key: textOf(index), locals: map[string]cty.Value{"count": cty.ObjectVal(map[string]cty.Value{"index": index})}})
		}
	} else if each := block.Body.Attributes["for_each"]; each != nil {
		made.keyed, made.all = true, replicasOver(in.value(each.Expr, nil), "each", in.address+address)
		made.all = made.all[:min(len(made.all), most)]
	} else {
		made.all = []replica{{}}
	}
	called := in.called(in.module, block)
	for i := 0; called != nil && strings.Count(in.address, "module.") < maxDepth && i < len(made.all); i++ {
		own := &made.all[i]
		own.called = in.newInstance(called, strings.TrimSuffix(in.address+address+"."+own.key, ".")+".", func(name string) (cty.Value, bool) {
			if attribute := block.Body.Attributes[name]; attribute != nil {
				return in.value(attribute.Expr, own.locals), true
			}
			return cty.NilVal, false
		})
	}
	return made
}

// replicasOver makes one for each element of a collection, under a name such as each. One stands for all of a collection that is not known.
func replicasOver(collection cty.Value, name, address string) (all []replica) {
	add := func(key, value cty.Value) {
		all = append(all, replica{key: textOf(key), locals: map[string]cty.Value{name: cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})}})
	}
	if !collection.IsKnown() || !collection.IsNull() && !collection.CanIterateElements() {
		add(symbol(address+".key"), cty.DynamicVal)
	} else if !collection.IsNull() {
		for key, value := range collection.Elements() {
			add(key, value)
		}
	}
	return all
}

func (in *instance) variable(name string) cty.Value {
	return in.once("var."+name, func() cty.Value {
		if given, ok := in.input(name); ok {
			return given
		}
		block := in.blocks["var."+name]
		if block == nil {
			return cty.DynamicVal
		}
		if fallback := block.Body.Attributes["default"]; fallback != nil {
			return in.value(fallback.Expr, nil)
		}
		if kind := block.Body.Attributes["type"]; kind != nil && hcl.ExprAsKeyword(kind.Expr) != "string" {
			return cty.DynamicVal
		}
		return symbol(in.name() + "var." + name)
	})
}

// aliases say which attributes a computed one is usually equal to.
var aliases = map[string][]string{"id": {"bucket", "name", "key", "path"}, "url": {"name"}, "workspace_path": {"path"}}

// attribute is one of a resource or a data source, or an output of a module.
func (in *instance) attribute(address string, of replica, name string) cty.Value {
	return in.once(address+"["+of.key+"]."+name, func() cty.Value {
		block := in.blocks[address]
		if of.called != nil {
			if output := of.called.blocks["output."+name]; output != nil && output.Body.Attributes["value"] != nil {
				return of.called.value(output.Body.Attributes["value"].Expr, nil)
			}
		}
		for _, own := range append([]string{name}, aliases[name]...) {
			if attribute := block.Body.Attributes[own]; attribute != nil && block.Type != "module" {
				value := in.value(attribute.Expr, of.locals)
				if name == "url" && block.Labels[0] == "google_storage_bucket" {
					return cty.StringVal("gs://" + textOf(value))
				} else if name != "url" || own == name {
					return value
				}
			}
		}
		return symbol(strings.TrimSuffix(in.name()+block.Labels[len(block.Labels)-1]+"."+name, ".value"))
	})
}

// object gives a block as an expression sees it, with the named attributes. An empty name stands for all.
func (in *instance) object(address string, names []string) cty.Value {
	if in.blocks[address] == nil {
		return cty.DynamicVal
	}
	made := in.copiesOf(address)
	list, byKey := make([]cty.Value, len(made.all)), map[string]cty.Value{}
	for i, one := range made.all {
		attributes := map[string]cty.Value{}
		for _, name := range in.attributeNames(address, one, names) {
			attributes[name] = in.attribute(address, one, name)
		}
		list[i] = cty.ObjectVal(attributes)
		byKey[one.key] = list[i]
	}
	switch {
	case made.counted:
		return cty.TupleVal(list)
	case made.keyed || len(list) == 0:
		return cty.ObjectVal(byKey)
	}
	return list[0]
}

func (in *instance) attributeNames(address string, of replica, names []string) []string {
	if !slices.Contains(names, "") {
		return names
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
	if of.called == nil {
		return slices.Concat(names, []string{"id", "arn", "name"}, slices.Sorted(maps.Keys(in.blocks[address].Body.Attributes)))
	}
	for _, own := range slices.Sorted(maps.Keys(of.called.blocks)) {
		if name, isOutput := strings.CutPrefix(own, "output."); isOutput {
			names = append(names, name)
		}
	}
	return names
}

// resources lists the wanted ones, with those of the modules that it calls.
func (in *instance) resources(wanted func(kind string) bool) (all []Resource) {
	for _, address := range in.order {
		block := in.blocks[address]
		called := in.called(in.module, block)
		if called != nil && !in.has(called, wanted) || called == nil && (block.Type == "module" || !wanted(block.Labels[0])) {
			continue
		}
		for _, one := range in.copiesOf(address).all {
			if one.called != nil {
				all = append(all, in.placed(one.called.resources(wanted), block)...)
			} else if called == nil && in.work < maxWork {
				all = append(all, in.placed([]Resource{{Kind: block.Labels[0], Body: in.body(block.Body, one.locals)}}, block)...)
			}
		}
	}
	return all
}

// placed names and places resources by a block. The outermost one, which is the last, tells most.
func (in *instance) placed(all []Resource, block *hclsyntax.Block) []Resource {
	at := block.DefRange()
	for i := range all {
		all[i].Name = block.Labels[len(block.Labels)-1]
		all[i].Body.MoveTo(in.sources[at.Filename].Pos(at.Start.Byte, at.End.Byte))
	}
	return all
}

// notNeeded are the attributes that tell nothing of a job, and may take much work.
var notNeeded = []string{"count", "for_each", "depends_on", "tags", "provider", "etag", "source_hash"}

func (in *instance) body(body *hclsyntax.Body, locals map[string]cty.Value) *config.Node {
	n := &config.Node{Kind: config.Map}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if !slices.Contains(notNeeded, name) {
			n.Put(name, treeOf(in.value(body.Attributes[name].Expr, locals), in.address+name))
		}
	}
	add := func(kind string, inner *config.Node) {
		list := cmp.Or(n.Get(kind), &config.Node{Kind: config.List})
		list.Items = append(list.Items, inner)
		n.Put(kind, list)
	}
	for _, block := range body.Blocks {
		each := block.Body.Attributes["for_each"]
		if block.Type != "dynamic" || len(block.Labels) != 1 || each == nil || len(block.Body.Blocks) == 0 {
			add(block.Type, in.body(block.Body, locals))
			continue
		}
		iterator := block.Labels[0]
		if named := block.Body.Attributes["iterator"]; named != nil {
			iterator = hcl.ExprAsKeyword(named.Expr)
		}
		for _, one := range replicasOver(in.value(each.Expr, locals), iterator, in.address+iterator) {
			maps.Copy(one.locals, locals)
			add(block.Labels[0], in.body(block.Body.Blocks[0].Body, one.locals))
		}
	}
	return n
}
