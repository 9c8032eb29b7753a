package jvm

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
)

// bindingStatics are the libraries that fill a class from a configuration file.
func bindingStatics() table {
	return table{
		"ObjectMapper YAMLMapper Gson GsonBuilder": func(c call) eval.Value { return mapper{c.lib} },
		"ConfigSource.fromConfig":                  argument,
		"ConfigSource.file ConfigSource.resources": parseConfig,
		"loadConfigOrThrow":                        func(c call) eval.Value { return c.when(len(c.Args) == 0, loadConfig(c.on(null)).(*settings).bind(c)) },
	}
}

// mapper is Jackson's ObjectMapper, or Gson.
type mapper struct{ lib *library }

func (mapper) TypeName() string { return "ObjectMapper" }

func (m mapper) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, m.lib}
	if c.Name != "readValue" && c.Name != "fromJson" {
		// Its other methods set it up, or write.
		return m, !c.Operator && !strings.HasPrefix(c.Name, "read") && !strings.HasPrefix(c.Name, "write") && !strings.HasPrefix(c.Name, "to") && !strings.HasPrefix(c.Name, "convert")
	}
	v := c.bindFile(config.JSON)
	return v, v != nil
}

// bindFile reads the first argument, a text or the name of a file, as the class that the second does, or gives nil.
func (c call) bindFile(usual config.Format) eval.Value {
	class, ok := c.arg(1).(*eval.Class)
	if !ok {
		return nil
	}
	var root *config.Node
	if text := c.text(c.arg(0)); text.Known() && strings.ContainsAny(text.S, "{[") {
		if root = parsed(usual.Parse("", text.S)); root != nil && c.M.Spend(len(text.S)/8, c.Whole) {
			root.Relocate(text)
		}
	} else {
		root = c.readConfig(c.arg(0), usual)
	}
	switch {
	case root == nil:
	case root.Kind == config.Map:
		return c.instance(class, root, 0)
	case root.Kind == config.List: // An array's class is lowered as its element's.
		return c.bound(class, ir.Type{Name: "Array", Args: []ir.Type{{Name: class.Decl.Name}}}, root, 0)
	}
	return nil
}

// bind is PureConfig's loadOrThrow[T].
func (s *settings) bind(c call) eval.Value {
	if len(c.Types) == 0 || len(s.layers) == 0 {
		return nil
	}
	root := config.Layered(s.layers)
	if s.prefix != "" {
		root = root.At(strings.TrimSuffix(s.prefix, "."))
	}
	if class, ok := c.M.Resolve(c.Types[0].Name, c.At).(*eval.Class); ok && root != nil {
		return c.instance(class, root, 0)
	}
	return nil
}

// instance makes an object of a map's entries, whose keys may be in any case, with dashes or underscores.
func (c call) instance(class *eval.Class, node *config.Node, depth int) eval.Value {
	plain := func(name string) string { return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name)) }
	entry := func(name string, declared ir.Type) eval.Value {
		at := slices.IndexFunc(node.Keys, func(key *config.Node) bool { return plain(key.Text) == plain(name) })
		if at < 0 {
			return c.when(declared.Name == "Option", c.none())
		}
		return c.bound(class, declared, node.Items[at], depth+1)
	}
	made := &eval.Call{Name: class.Decl.Name, New: true, At: c.At, Whole: c.Whole}
	for _, param := range class.Decl.Params {
		if v := entry(param.Name, param.Type); v != nil {
			made.Named = append(made.Named, eval.Named{Name: eval.Plain(param.Name), Value: v})
		}
	}
	object := c.M.Apply(class, made)
	for _, member := range class.Decl.Init {
		if field, ok := member.(*ir.Assign); ok {
			name := field.Target.Where().Text()
			if v := entry(name, field.Type); v != nil {
				c.M.SetField(object, name, v)
			}
		}
	}
	return object
}

// bound converts a node to the type that a field of owner declares.
func (c call) bound(owner *eval.Class, declared ir.Type, node *config.Node, depth int) eval.Value {
	const deepest = 12
	declared, class := c.M.ResolveType(owner, declared)
	switch {
	case depth > deepest:
	case len(declared.Args) == 1 && (declared.Name == "Option" || declared.Name == "Optional"):
		return c.perhaps(c.bound(owner, declared.Args[0], node, depth+1))
	case node.Kind == config.List && len(declared.Args) == 1:
		items := make([]eval.Value, len(node.Items))
		for i, item := range node.Items {
			items[i] = c.bound(owner, declared.Args[0], item, depth+1)
		}
		return c.M.Seq(items...)
	case node.Kind == config.Map && class != nil:
		return c.instance(class, node, depth)
	case node.Kind == config.Map && len(declared.Args) == 2:
		entries := c.M.NewMap(nil)
		for i, key := range node.Keys {
			c.M.Put(entries, eval.Literal(key.Text, key.Pos), c.bound(owner, declared.Args[1], node.Items[i], depth+1))
		}
		return entries
	case declared.Name == "String" && node.Kind != config.Null:
		return c.text(node.Value(c.M))
	}
	return node.Value(c.M)
}
