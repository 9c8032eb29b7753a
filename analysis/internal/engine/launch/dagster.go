package launch

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// findDagster makes a task of each asset that uses Spark. An asset stands for a table of its name, and its parameters for other assets.
func findDagster(s *search) {
	for _, file := range s.programsWith("dagster") {
		if text := s.Programs[file]; !strings.Contains(text, "asset") || !strings.Contains(strings.ToLower(text), "spark") {
			continue
		}
		for _, fn := range s.Parse(file).Funcs {
			if at := slices.IndexFunc(fn.Decorators, isAssetDecorator); at >= 0 && fn.Class == nil {
				s.addAsset(fn, fn.Decorators[at])
			}
		}
	}
}

func isAssetDecorator(decorator ir.Node) bool {
	switch n := decorator.(type) {
	case *ir.Call:
		return ir.CalleeName(n) == "asset"
	case *ir.Get:
		return n.Name == "asset"
	case *ir.Name:
		return n.Name == "asset"
	}
	return false
}

func (s *search) addAsset(fn *ir.Func, decorator ir.Node) {
	name := cmp.Or(assetKey(keyword(decorator, "name")), assetKey(keyword(decorator, "key")), fn.Name)
	node := &Node{outputs: []port{{name: strings.TrimPrefix(assetKey(keyword(decorator, "key_prefix"))+"."+name, ".")}}}
	ins, _ := keyword(decorator, "ins").(*ir.Map)
	for _, param := range fn.Params {
		if param.Name == "context" || param.Rest || param.Keywords || param.Type.Name != "" && !strings.HasSuffix(param.Type.Name, "DataFrame") {
			continue
		}
		input := port{label: param.Name, name: param.Name}
		for i := 0; ins != nil && i < len(ins.Keys); i++ {
			if assetKey(ins.Keys[i]) == param.Name {
				prefix := assetKey(keyword(ins.Values[i], "key_prefix"))
				input.name = strings.TrimPrefix(prefix+"."+cmp.Or(assetKey(ins.Values[i]), param.Name), ".")
			}
		}
		if input.foreign = strings.HasPrefix(param.Type.Name, "p") && !strings.HasPrefix(param.Type.Name, "pyspark"); param.Type.Name != "" && !input.foreign {
			input.table = input.name
		}
		node.inputs = append(node.inputs, input)
	}
	s.add(Task{Name: name, At: fn.Span(), Func: fn.Name, Node: node}, fn.File.Path)
}

// keyword is the named argument of a call, or nil.
func keyword(node ir.Node, name string) ir.Node {
	if call, ok := node.(*ir.Call); ok {
		if at := slices.IndexFunc(call.Args, func(arg ir.Arg) bool { return arg.Name == name }); at >= 0 {
			return call.Args[at].Value
		}
	}
	return nil
}

// assetKey spells "orders", ["raw", "orders"], or an AssetIn or AssetKey of those, with dots. It is empty for anything else.
func assetKey(node ir.Node) string {
	switch n := node.(type) {
	case *ir.String:
		return n.Value
	case *ir.List:
		parts := make([]string, len(n.Items))
		for i, item := range n.Items {
			parts[i] = assetKey(item)
		}
		return strings.Join(parts, ".")
	case *ir.Call:
		if len(n.Args) > 0 && n.Args[0].Name == "" {
			return assetKey(n.Args[0].Value)
		}
		return assetKey(keyword(n, "key"))
	}
	return ""
}
