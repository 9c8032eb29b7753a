package terraform

import (
	"errors"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"faultline/analysis/internal/input/config"
)

// allFunctions are those that names and paths are made with. A call of any other is unknown.
func (e *evaluation) allFunctions() map[string]function.Function {
	return map[string]function.Function{
		"try": tryfunc.TryFunc, "can": tryfunc.CanFunc, "coalesce": stdlib.CoalesceFunc, "lookup": stdlib.LookupFunc,
		"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc, "substr": stdlib.SubstrFunc,
		"format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc, "split": stdlib.SplitFunc,
		"trim": stdlib.TrimFunc, "trimspace": stdlib.TrimSpaceFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc,
		"merge": stdlib.MergeFunc, "concat": stdlib.ConcatFunc, "flatten": stdlib.FlattenFunc, "compact": stdlib.CompactFunc, "distinct": stdlib.DistinctFunc,
		"keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc, "element": stdlib.ElementFunc, "contains": stdlib.ContainsFunc, "zipmap": stdlib.ZipmapFunc,
		"jsondecode": stdlib.JSONDecodeFunc, "tostring": stdlib.MakeToFunc(cty.String), "tonumber": stdlib.MakeToFunc(cty.Number),
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tolist": untyped(first), "tomap": untyped(first), "abspath": untyped(first),
		"length": untyped(length), "replace": untyped(replace), "jsonencode": untyped(jsonEncode),
		"basename": untyped(func(args []cty.Value) (cty.Value, error) { return cty.StringVal(path.Base(textOf(args[0]))), nil }),
		"file": untyped(func(args []cty.Value) (cty.Value, error) {
			return cty.StringVal(e.read(path.Join(e.root, textOf(args[0])))), nil
		}),
		"fileset": untyped(e.fileSet), "templatefile": untyped(e.templateFile), "yamldecode": untyped(yamlDecode),
	}
}

// untyped makes a function of one or more known values. Too few of them make it fail, as any panic does.
func untyped(do func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType}, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return do(args) },
	})
}

func first(args []cty.Value) (cty.Value, error) { return args[0], nil }

func length(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.String {
		return stdlib.Strlen(args[0])
	}
	return cty.NumberIntVal(int64(args[0].LengthInt())), nil
}

// replace takes a /pattern/ or a plain text. It leaves a string with ${symbols} alone if a pattern could garble them.
func replace(args []cty.Value) (cty.Value, error) {
	pattern := textOf(args[1])
	switch {
	case len(pattern) < 2 || pattern[0] != '/' || pattern[len(pattern)-1] != '/':
		return stdlib.Replace(args[0], args[1], args[2])
	case strings.Contains(textOf(args[0]), "${"):
		return args[0], nil
	}
	return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
}

func jsonEncode(args []cty.Value) (cty.Value, error) {
	known, err := cty.Transform(args[0], func(_ cty.Path, value cty.Value) (cty.Value, error) {
		if !value.IsKnown() {
			return symbol("unknown"), nil
		}
		return value, nil
	})
	if err != nil {
		return cty.NilVal, err
	}
	return stdlib.JSONEncode(known)
}

func yamlDecode(args []cty.Value) (cty.Value, error) {
	root, err := config.YAML.Parse("the text", textOf(args[0]))
	if err != nil {
		return cty.NilVal, err
	}
	budget := maxWork
	return valueOf(root, &budget), nil
}

// valueOf is the reverse of treeOf. YAML's aliases can make a small tree endless, so it has a budget.
func valueOf(n *config.Node, budget *int) cty.Value {
	if *budget--; *budget < 0 || n.Kind == config.Unknown {
		return cty.DynamicVal
	}
	list, entries := make([]cty.Value, len(n.Items)), map[string]cty.Value{}
	for i, item := range n.Items {
		if list[i] = valueOf(item, budget); n.Kind == config.Map {
			entries[n.Keys[i].Text] = list[i]
		}
	}
	switch n.Kind {
	case config.List:
		return cty.TupleVal(list)
	case config.Map:
		return cty.ObjectVal(entries)
	case config.Null:
		return cty.NullVal(cty.DynamicPseudoType)
	case config.Bool:
		return cty.BoolVal(n.Text == "true")
	}
	return cty.StringVal(n.Text)
}

func (e *evaluation) fileSet(args []cty.Value) (cty.Value, error) {
	folder := strings.TrimPrefix(path.Join(e.root, textOf(args[0]))+"/", "./")
	var names []cty.Value
	for _, file := range e.paths {
		if name, inside := strings.CutPrefix(file, folder); inside && doublestar.MatchUnvalidated(textOf(args[1]), name) {
			names = append(names, cty.StringVal(name))
		}
	}
	if names == nil {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(names), nil
}

func (e *evaluation) templateFile(args []cty.Value) (cty.Value, error) {
	file := path.Join(e.root, textOf(args[0]))
	text := e.read(file)
	if e.work += len(text) / 100; tooDeep(text) || e.work > maxWork {
		return cty.NilVal, errors.New("the template is too large")
	}
	template, problems := hclsyntax.ParseTemplate([]byte(text), file, hcl.InitialPos)
	if problems.HasErrors() {
		return cty.NilVal, problems
	}
	keepSymbols(template, text)
	value, _ := template.Value(&hcl.EvalContext{Variables: args[1].AsValueMap(), Functions: e.functions})
	return value, nil
}
