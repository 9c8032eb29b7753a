package launch

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// findFoundry makes a task of each function that Foundry's @transform or @transform_df gives datasets to.
func findFoundry(s *search) {
	for _, file := range s.programsWith("transforms.api") {
		for _, fn := range s.Parse(file).Funcs {
			for _, decorator := range fn.Decorators {
				if call, ok := decorator.(*ir.Call); ok && fn.Class == nil && slices.Contains([]string{"transform", "transform_df"}, ir.CalleeName(call)) {
					s.addTransform(fn, call)
				}
			}
		}
	}
}

func (s *search) addTransform(fn *ir.Func, decorator *ir.Call) {
	node := &Node{}
	for _, arg := range decorator.Args {
		made, _ := arg.Value.(*ir.Call)
		path := assetKey(arg.Value)
		if made == nil || path == "" {
			continue
		}
		dataset := port{label: arg.Name, name: path, path: path, format: "parquet", wrapped: ir.CalleeName(decorator) == "transform"}
		if !strings.HasPrefix(path, "/") {
			dataset.path, dataset.table = "", path // It is a resource's id.
		}
		if ir.CalleeName(made) == "Output" && !dataset.wrapped {
			node.outputs = append(node.outputs, dataset)
		} else if arg.Name != "" {
			node.inputs = append(node.inputs, dataset)
		}
	}
	s.add(Task{At: fn.Span(), Func: fn.Name, Node: node}, fn.File.Path)
}

// transformDataset is what @transform passes for an Input or an Output.
type transformDataset struct{ port port }

func (*transformDataset) TypeName() string { return "TransformInput" }

// Invoke implements eval.Native.
func (d *transformDataset) Invoke(c *eval.Call) (eval.Value, bool) {
	switch rows := c.Arg(0, "df"); {
	case c.Name == "dataframe":
		return d.port.load(c), true
	case c.Name == "write_dataframe" && rows != nil:
		d.port.save(c, rows)
		return eval.Null{}, true
	}
	return nil, false
}
