package jvm

import (
	"slices"
	"strings"
	"unicode"

	"faultline/analysis/internal/config"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lazy"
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
		members("ConfigFactory", "parseFile parseResources parseReader parseURL"): func(c call) eval.Value {
			return &settings{lib: c.lib, layers: []*config.Node{c.readConfig(c.arg(0), config.HOCON)}}
		},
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

// readConfig reads a file in the format that its name implies, or else the usual one.
func (c call) readConfig(name eval.Value, usual config.Format) *config.Node {
	source := c.source(name)
	if source == nil || !c.M.Spend(len(source.Text)/8, c.Whole) {
		return nil
	}
	if format, ok := config.FormatOf(source.File); ok && usual != config.Properties {
		usual = format
	}
	return parsed(usual.Parse(source.File, source.Text))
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
	case c.Name == "getConfig" || c.Name == "at":
		return &settings{s.lib, s.layers, s.prefix + key.S + "."}, true
	case c.Name == "hasPath" && (known || key.Known() && len(found) == 0 && len(s.layers) > 0):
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

// placeholder is Spring's ${key} or ${key:default}.
var placeholder = lazy.Pattern(`\$\{([^${}:]+)(:([^{}]*))?\}`)

// splitExpression is the usual way to inject a list: #{'${key}'.split(',')}.
var splitExpression = lazy.Pattern(`^#\{'(.*)'\.split\(', ?'\)\}$`)

// springSetting finds a key in Spring's files, as written or with dashes.
func (c call) springSetting(key string) eval.Value {
	files := &settings{layers: c.layers("application.properties", "application.yml", "application.yaml")}
	var dashed strings.Builder
	for _, r := range key {
		if unicode.IsUpper(r) {
			dashed.WriteByte('-')
		}
		dashed.WriteRune(unicode.ToLower(r))
	}
	if found := append(files.find(key), files.find(dashed.String())...); len(found) > 0 && found[0] != nil {
		return found[0].Value(c.M)
	}
	return nil
}

func inject(c call) eval.Value {
	template := c.text(c.arg(0))
	if match := splitExpression().FindStringSubmatchIndex(template.S); match != nil {
		template = groups(template, match)[1]
	} else if strings.HasPrefix(template.S, "#{") {
		return c.Unknown("it is a Spring expression")
	}
	if match := placeholder().FindStringSubmatch(template.S); match != nil && match[0] == template.S {
		v := c.springSetting(match[1])
		if v == nil && len(c.Args) > 1 {
			return c.arg(1)
		} else if isCollection(v) {
			return v
		}
	}
	const nesting = 4
	return c.expand(template, nesting)
}

// expand fills in placeholders, and those in their values down to a depth.
func (c call) expand(template eval.Str, depth int) eval.Str {
	return substitute(template, placeholder(), -1, func(parts []eval.Str) eval.Str {
		switch v := c.springSetting(parts[1].S); {
		case v != nil && depth > 0:
			return c.expand(c.text(v), depth-1)
		case parts[2].S != "":
			return c.text(c.M.Default(parts[1].S, parts[3], c.Whole))
		}
		return eval.HoleFor(c.unset(parts[1].S))
	})
}

// springProperty serves an injected org.springframework.core.env.Environment.
func springProperty(c call) eval.Value {
	if SimpleName(c.Recv.TypeName()) != "Environment" {
		return nil
	}
	template := eval.Concat(eval.Plain("${"), c.text(c.arg(0)), eval.Plain("}"))
	if _, text := c.arg(1).(eval.Str); text {
		return inject(c.on(null, template, c.arg(1)))
	}
	return inject(c.on(null, template))
}
