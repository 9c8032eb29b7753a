package pylib

import (
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
)

var fileFunctions = map[string]function{
	"open":        open,
	"io.open":     open,
	"codecs.open": open,

	"json.load":      load(config.JSON),
	"json.loads":     load(config.JSON),
	"yaml.load":      load(config.YAML),
	"yaml.safe_load": load(config.YAML),
	"yaml.full_load": load(config.YAML),
	"strictyaml.load": func(c *eval.Call) eval.Value {
		document := &record{name: "YAML", fields: c.M.NewMap(nil)}
		c.M.Put(document.fields, eval.Plain("data"), loadFrom(c, config.YAML, c.Arg(0, "yaml_string")))
		return document
	},
	"tomllib.load":  load(config.TOML),
	"tomllib.loads": load(config.TOML),
	"tomli.load":    load(config.TOML),
	"toml.loads":    load(config.TOML),
	"toml.load":     loadByName(config.TOML),

	// These give a dict whose keys are attributes too, as every dict's are here.
	"omegaconf.OmegaConf.load":         loadByName(config.YAML),
	"omegaconf.OmegaConf.to_container": first,
	"omegaconf.OmegaConf.create":       first,
	"box.Box":                          first,
	"box.ConfigBox":                    first,
	"addict.Dict":                      first,
	"dotmap.DotMap":                    first,
	"munch.Munch.fromDict":             first,
	"easydict.EasyDict":                first,
	"munch.munchify":                   first,
	"hydra.main":                       hydraMain,

	"configparser.ConfigParser":     newSettings,
	"configparser.RawConfigParser":  newSettings,
	"configparser.SafeConfigParser": newSettings,
	"ConfigParser.ConfigParser":     newSettings,
	"ConfigParser.RawConfigParser":  newSettings,
	"ConfigParser.SafeConfigParser": newSettings,
}

// maxFile is the size of the largest file that is taken for a part of the program.
const maxFile = 512 << 10

// dataExtensions mark the files whose content is what a check varies, so that
// the project's copy says nothing.
var dataExtensions = []string{".csv", ".tsv", ".data", ".dat", ".jsonl", ".ndjson", ".log"}

// file is an open file. Its text is a hole unless the project holds it.
type file struct{ name, text eval.Str }

func (file) TypeName() string { return "TextIOWrapper" }

func open(c *eval.Call) eval.Value { return openFile(c, text(c, c.Arg(0, "file")), c.Arg(1, "mode")) }

func openFile(c *eval.Call, name eval.Str, mode eval.Value) file {
	unread := func(why string) file {
		return file{name, eval.HoleFor(c.Unknown("it is read from " + name.Symbolic() + ", " + why))}
	}
	if strings.ContainsAny(text(c, mode).S, "wax") || slices.Contains(dataExtensions, path.Ext(name.S)) {
		return unread("whose content is data")
	}
	found, ok := config.Locate(c.M.Project.Named, c.M.File().Path, name.S)
	if !ok && !name.Known() {
		return file{name, eval.HoleFor(name.Hole().Derive(".read()"))}
	}
	if !ok {
		return unread("which the project does not hold")
	}
	src := c.M.Project.Read(found)
	if src == nil || len(src.Text) > maxFile {
		return unread("which is too large, or not text")
	}
	return file{name, eval.Literal(src.Text, src.Pos(0, len(src.Text)))}
}

// Iterate implements eval.Iterable.
func (f file) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) {
	if hole := f.text.Hole(); hole != nil {
		return nil, hole
	}
	return m.Items(lines(&eval.Call{M: m}, f.text, true))
}

// Invoke implements eval.Native.
func (f file) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "name":
		return f.name, c.Bare
	case "read":
		return f.text, len(c.Args) == 0
	case "readlines":
		return chain(c, []eval.Value{f}, nil), true
	case "write", "writelines":
		return nil, false // The host hears what goes into it.
	}
	return c.Unknown("the value of " + c.Whole.Brief() + " is not followed"), !c.Operator
}

// parse reads an open file or a string. It returns the reason if that can't be done.
func parse(c *eval.Call, format config.Format, from eval.Value) (*config.Node, *eval.Unknown) {
	s := text(c, from)
	if f, ok := from.(file); ok {
		s = f.text
	}
	if hole := s.Hole(); hole != nil {
		return nil, &eval.Unknown{Reason: hole.Reason, At: hole.At}
	}
	c.M.Spend(len(s.S)/4, c.Whole)
	at, exact := s.Locate(0, len(s.S))
	name, isFile := "the text", exact && len(s.S) == len(at.Src.Text)
	if isFile {
		name = at.Src.File
	}
	root, err := format.Parse(name, s.S)
	if err != nil {
		return nil, c.Unknown(err.Error())
	}
	if !isFile {
		root.Relocate(s)
	}
	return root, nil
}

func load(format config.Format) function {
	return func(c *eval.Call) eval.Value { return loadFrom(c, format, c.Arg(0, "stream", "fp")) }
}

func loadByName(format config.Format) function {
	return func(c *eval.Call) eval.Value {
		if _, isOpen := c.Arg(0).(file); isOpen {
			return loadFrom(c, format, c.Arg(0))
		}
		return loadFrom(c, format, openFile(c, text(c, c.Arg(0)), nil))
	}
}

func loadFrom(c *eval.Call, format config.Format, from eval.Value) eval.Value {
	root, why := parse(c, format, from)
	if why != nil {
		return why
	}
	return root.Value(c.M)
}

// hydraMain is the decorator that passes a function its configuration file.
func hydraMain(made *eval.Call) eval.Value {
	name := eval.Concat(text(made, or(made.Arg(0, "config_path"), eval.Plain("."))), eval.Plain("/"), text(made, made.Arg(1, "config_name")))
	if path.Ext(name.S) == "" {
		name = eval.Concat(name, eval.Plain(".yaml"))
	}
	return &eval.Builtin{Name: "main", Do: func(decorating *eval.Call) eval.Value {
		return &eval.Builtin{Name: "main", Do: func(c *eval.Call) eval.Value {
			return c.Apply(orNone(decorating, 0), loadFrom(c, config.YAML, openFile(c, name, nil)))
		}}
	}}
}
