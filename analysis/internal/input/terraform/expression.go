package terraform

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"faultline/analysis/internal/input/config"
)

func symbol(name string) cty.Value { return cty.StringVal("${" + name + "}") }

// textOf is a string, a number or a boolean as text. It is empty for any other value.
func textOf(value cty.Value) string {
	if text, err := convert.Convert(value, cty.String); err == nil && text.IsKnown() && !text.IsNull() {
		return text.AsString()
	}
	return ""
}

// treeOf converts a value. The name stands for it if it is not known.
func treeOf(value cty.Value, name string) *config.Node {
	switch {
	case !value.IsKnown():
		return &config.Node{Kind: config.Unknown, Spelt: textOf(symbol(name))}
	case value.IsNull():
		return &config.Node{}
	case !value.CanIterateElements():
		return &config.Node{Kind: config.String, Text: textOf(value)}
	}
	n := &config.Node{Kind: config.List}
	for key, item := range value.Elements() {
		if inner := treeOf(item, name+"."+strings.TrimLeft(textOf(key), "-")); value.Type().IsMapType() || value.Type().IsObjectType() {
			n.Kind = config.Map
			n.Put(textOf(key), inner)
		} else {
			n.Items = append(n.Items, inner)
		}
	}
	return n
}

// symbolic is a part of a template, whose text stands for it where its value is not known.
type symbolic struct {
	*hclsyntax.ParenthesesExpr
	text string
}

// instanceVariable holds the address of the module's call, in a name that no expression can have.
const instanceVariable = " instance"

func (s symbolic) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if value, _ := s.Expression.Value(ctx); value != cty.NilVal && value.IsWhollyKnown() && !value.IsNull() {
		return value, nil
	}
	for ; ctx != nil; ctx = ctx.Parent() {
		if address, found := ctx.Variables[instanceVariable]; found {
			return symbol(textOf(address) + s.text), nil
		}
	}
	return symbol(s.text), nil
}

// lenient is an argument that is unknown where it fails, in place of the whole call.
type lenient struct{ *hclsyntax.ParenthesesExpr }

func (l lenient) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, _ := l.Expression.Value(ctx)
	return value, nil
}

// keepSymbols changes the templates and the calls in a tree, so that one unknown part does not make the whole unknown.
func keepSymbols(root hclsyntax.Node, text string) {
	// The visitor reports nothing.
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name != "try" && call.Name != "can" {
			for i, arg := range call.Args {
				call.Args[i] = lenient{&hclsyntax.ParenthesesExpr{Expression: arg, SrcRange: arg.Range()}}
			}
		}
		template, _ := node.(*hclsyntax.TemplateExpr)
		for i := 0; template != nil && i < len(template.Parts); i++ {
			part := template.Parts[i]
			if _, literal := part.(*hclsyntax.LiteralValueExpr); !literal {
				name := strings.Join(strings.FieldsFunc(string(part.Range().SliceBytes([]byte(text))), func(r rune) bool { return strings.ContainsRune("{}\"\\/ \t\r\n", r) }), "")
				template.Parts[i] = symbolic{&hclsyntax.ParenthesesExpr{Expression: part, SrcRange: part.Range()}, name}
			}
		}
		return nil
	})
}

// context has just the values that an expression refers to.
func (in *instance) context(expression hcl.Expression, locals map[string]cty.Value) *hcl.EvalContext {
	// wanted are the attributes that are asked of each address.
	wanted := map[string][]string{}
	for _, traversal := range expression.Variables() {
		names := []string{traversal.RootName()}
		for _, step := range traversal {
			if attribute, ok := step.(hcl.TraverseAttr); ok {
				names = append(names, attribute.Name)
			}
		}
		length := 2
		if names[0] == "data" {
			length = 3
		}
		if _, local := locals[names[0]]; !local && len(names) >= length {
			address := strings.Join(names[:length], ".")
			wanted[address] = append(wanted[address], append(names, "")[length])
		}
	}
	values := map[string]cty.Value{}
	for _, address := range slices.Sorted(maps.Keys(wanted)) {
		values[address] = in.reference(address, wanted[address])
	}
	variables := nested(values)
	maps.Copy(variables, locals)
	variables[instanceVariable] = cty.StringVal(in.name())
	return &hcl.EvalContext{Variables: variables, Functions: in.functions}
}

func (in *instance) reference(address string, attributes []string) cty.Value {
	switch kind, name, _ := strings.Cut(address, "."); {
	case kind == "var":
		return in.variable(name)
	case kind == "local" && in.locals[name] != nil:
		return in.once(address, func() cty.Value { return in.value(in.locals[name], nil) })
	case address == "terraform.workspace":
		return cty.StringVal(in.workspace)
	case address == "path.module":
		relative, _ := filepath.Rel(in.root, in.folder) // Both are relative to the project.
		return cty.StringVal(path.Clean(filepath.ToSlash(relative)))
	case kind == "path":
		return cty.StringVal(".")
	}
	return in.object(address, attributes)
}

// nested turns values with dotted names into objects.
func nested(values map[string]cty.Value) map[string]cty.Value {
	all, inner := map[string]cty.Value{}, map[string]map[string]cty.Value{}
	for name, value := range values {
		first, rest, dotted := strings.Cut(name, ".")
		if !dotted {
			all[name] = value
			continue
		}
		if inner[first] == nil {
			inner[first] = map[string]cty.Value{}
		}
		inner[first][rest] = value
	}
	for first, rest := range inner {
		all[first] = cty.ObjectVal(nested(rest))
	}
	return all
}
