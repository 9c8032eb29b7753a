package jvm

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
)

// settings is a Typesafe Config: layers of files, of which the first wins.
type settings struct {
	lib *library
	// layers may hold nil, for a file that cannot be read and so may set anything.
	layers []*config.Node
	prefix string
}

func configStatics() table {
	return table{
		"ConfigFactory.load ConfigFactory.defaultApplication": loadConfig,
		"ConfigFactory.empty": func(c call) eval.Value { return &settings{lib: c.lib} },
		members("ConfigFactory", "parseFile parseResources parseReader parseURL"): parseConfig,
		"ConfigFactory.parseString": func(c call) eval.Value {
			var root *config.Node
			if text, ok := eval.KnownString(c.arg(0)); ok {
				if root = parsed(config.HOCON.Parse("", text)); root != nil {
					root.Relocate(c.text(c.arg(0)))
				}
			}
			return &settings{lib: c.lib, layers: []*config.Node{root}}
		},
		"ResourceBundle.getBundle": func(c call) eval.Value {
			return &settings{lib: c.lib, layers: []*config.Node{c.readConfig(eval.Concat(c.text(c.arg(0)), eval.Plain(".properties")), config.Properties)}}
		},
		"Yaml": func(c call) eval.Value { return yamlLoader{c.lib} },
	}
}

// parsed is nil for a file that is not valid, so that what it would set is unknown.
func parsed(root *config.Node, err error) *config.Node {
	if err != nil {
		return nil
	}
	return root
}

type configKey struct {
	source *ir.Source
	format config.Format
}

// readConfig reads a file in the format that its name implies, or else the usual one.
func (c call) readConfig(name eval.Value, usual config.Format) *config.Node {
	source := c.source(name)
	if source == nil || !c.M.Spend(len(source.Text)/8, c.Whole) {
		return nil
	}
	if format, ok := config.FormatOf(source.File); ok && usual != config.Properties {
		usual = format
	}
	key := configKey{source, usual}
	root, known := c.lib.configs.Load(key)
	if !known {
		root, _ = c.lib.configs.LoadOrStore(key, parsed(usual.Parse(source.File, source.Text)))
	}
	return root.(*config.Node)
}

// layers reads those of some files that the project has.
func (c call) layers(names ...string) []*config.Node {
	var found []*config.Node
	for _, name := range names {
		if c.findFile(name) != "" {
			found = append(found, c.readConfig(eval.Plain(name), config.HOCON))
		}
	}
	return found
}

func parseConfig(c call) eval.Value {
	return &settings{lib: c.lib, layers: []*config.Node{c.readConfig(c.arg(0), config.HOCON)}}
}

func loadConfig(c call) eval.Value {
	base := eval.Plain("application")
	if len(c.Args) > 0 {
		if given, ok := c.arg(0).(*settings); ok {
			return given
		}
		base = c.text(c.arg(0))
	}
	layers := c.layers(base.S+".conf", base.S+".json", base.S+".properties")
	if _, named := config.FormatOf(base.S); named || !base.Known() {
		layers = []*config.Node{c.readConfig(base, config.HOCON)}
	}
	return &settings{lib: c.lib, layers: append(layers, c.layers("reference.conf")...)}
}

func (*settings) TypeName() string { return "Config" }

// find gives what each layer has at a path, down to a nil for one that is not known.
func (s *settings) find(key string) []*config.Node {
	var found []*config.Node
	for _, layer := range s.layers {
		if node := layer.At(s.prefix + key); node != nil {
			found = append(found, node)
		} else if layer == nil || layer.Open {
			return append(found, nil)
		}
	}
	return found
}

// getters name the method that converts the text of what they get.
var getters = map[string]string{
	"getString": "toString", "getInt": "toInt", "getLong": "toLong", "getDouble": "toDouble", "getBoolean": "toBoolean",
	"getStringList": MethodItems, "getIntList": MethodItems, "getDoubleList": MethodItems,
}

func (s *settings) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, s.lib}
	key := c.text(c.arg(0))
	found := s.find(key.S)
	known := key.Known() && len(found) > 0 && found[0] != nil
	switch {
	case c.Name == "resolve":
		return s, true
	case c.Name == "withFallback":
		other, ok := c.arg(0).(*settings)
		if !ok || other.prefix != s.prefix {
			other = &settings{layers: []*config.Node{nil}}
		}
		return &settings{s.lib, slices.Concat(s.layers, other.layers), s.prefix}, true
	case c.Name == "loadOrThrow":
		v := s.bind(c)
		return v, v != nil
	case c.Name == "load" && len(c.Types) > 0:
		if v := s.bind(c); v != nil {
			return c.some(v), true
		}
	case c.Name == "getConfig" || c.Name == "at":
		return &settings{s.lib, s.layers, s.prefix + key.S + "."}, true
	case c.Name == "hasPath" && (known && found[0].Kind != config.Unknown || key.Known() && len(found) == 0 && len(s.layers) > 0):
		return eval.Bool(known && found[0].Kind != config.Null), true
	case c.Name == "getConfigList" && known:
		var items []eval.Value
		for _, item := range found[0].Items {
			items = append(items, &settings{lib: s.lib, layers: []*config.Node{item}})
		}
		return c.M.Seq(items...), true
	case getters[c.Name] != "" && known:
		return c.Invoke(found[0].Value(c.M), getters[c.Name]), true
	case strings.HasPrefix(c.Name, "get"):
		return c.unset(s.prefix + key.Symbolic()), true
	}
	return nil, false
}

func (c call) unset(key string) *eval.Unknown {
	return &eval.Unknown{Reason: "no configuration file of the project sets " + key, At: c.Whole, Label: key}
}

func loadProperties(c call) eval.Value {
	root := c.readConfig(c.arg(0), config.Properties)
	if root == nil {
		c.M.SetEntries(c.entries(), nil, nil, &eval.Unknown{
			Reason: "it is read from " + c.text(c.arg(0)).Symbolic() + ", which is not in the project", At: c.Whole, Label: "properties", Input: true,
		})
		return null
	}
	for i, key := range root.Keys {
		c.M.Put(c.entries(), eval.Literal(key.Text, key.Pos), c.text(root.Items[i].Value(c.M)))
	}
	return null
}

// yamlLoader is SnakeYAML's Yaml.
type yamlLoader struct{ lib *library }

func (yamlLoader) TypeName() string { return "Yaml" }

func (y yamlLoader) Invoke(raw *eval.Call) (eval.Value, bool) {
	if c := (call{raw, y.lib}); c.Name == "loadAs" {
		v := c.bindFile(config.YAML)
		return v, v != nil
	} else if c.Name == "load" {
		if root := c.readConfig(c.arg(0), config.YAML); root != nil && root.Kind == config.Map {
			return c.javaMap(c.contentOf(root.Value(c.M))), true
		}
	}
	return nil, false
}
