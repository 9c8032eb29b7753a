package jvm

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// The parsers of a command line: scopt, Scallop, Commons CLI, and those that fill annotated
// fields. An option has the value that the job is started with, or else its default.

// OpOption is the value of a field that JCommander, picocli or args4j fills. Its operands are
// the field's name, its first value, and the option's spellings.
const OpOption = "$option"

func fromCommandLine(label string, at ir.Pos) *eval.Unknown {
	return &eval.Unknown{Reason: "it comes from the command line", At: at, Label: label, Input: true}
}

// orDefault is an option's value. A switch or an empty default says nothing of what a run is given.
func (c call) orDefault(label string, fallback eval.Value, names ...string) eval.Value {
	if given := c.M.Option(label, c.Whole, names...); given != nil {
		return given
	}
	if fallback != nil && fallback.TypeName() != "Boolean" {
		if set, _ := c.M.Truth(fallback); set {
			return c.M.Default(label, fallback, c.Whole)
		}
	}
	return fromCommandLine(label, c.Whole)
}

func (c call) texts(values []eval.Value) (all []string) {
	for _, v := range c.varargs(values).items {
		all = append(all, c.text(v).S)
	}
	return all
}

func annotatedOption(c call) eval.Value {
	return c.orDefault(c.text(c.arg(0)).S, c.arg(1), c.texts(c.from(2))...)
}

// convertedText gives an option's text the type that the code declares for it.
func (c call) convertedText(v eval.Value, declared []ir.Type) eval.Value {
	if _, text := v.(eval.Str); !text || len(declared) == 0 {
		return v
	}
	switch name := declared[0].Name; name {
	case "String", "File", "Path", "URI":
		return v
	case "Int", "Long", "Double", "Boolean":
		return c.Invoke(v, "to"+name)
	case "Seq", "List":
		return c.Invoke(v, "split", eval.Plain(","))
	}
	return c.because(v, c.notFollowed())
}

// declareOption is opt and its kin, of Scallop or of scopt.
func declareOption(c call) eval.Value {
	if owner, ok := c.Recv.(*eval.Object); ok && (c.M.Extends(owner.Class, "ScallopConf") || c.M.Extends(owner.Class, "Subcommand")) {
		return newScallopOption(c)
	}
	if c.Name != "opt" || len(c.Types) == 0 {
		return nil
	}
	return &scoptOption{lib: c.lib, names: c.texts(c.Args), types: c.Types}
}

// scoptOption is an option of scopt, whose action puts its value into the configuration.
type scoptOption struct {
	lib    *library
	names  []string
	types  []ir.Type
	action eval.Value
}

func (*scoptOption) TypeName() string { return "OptionDef" }

// scoptOptions names the map of those that have an action.
const scoptOptions = "scopt"

// Invoke implements eval.Native.
func (o *scoptOption) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "action" {
		o.action = c.Arg(0)
		c.M.Put(c.M.Global(scoptOptions), eval.Plain(strings.Join(o.names, " ")), o)
	}
	return o, !c.Operator
}

// parseOptions is scopt's parse, whose last argument is the configuration with its defaults.
func parseOptions(c call) eval.Value {
	defaults, ok := c.arg(-1).(*eval.Object)
	if parser, isObject := c.Recv.(*eval.Object); !ok || !defaults.Class.Decl.Record || isObject && !c.M.Extends(parser.Class, "OptionParser") {
		return nil
	}
	// The actions run first, so that a default which is not used is not reported.
	given := eval.Value(defaults)
	_, options, _ := c.M.Entries(c.M.Global(scoptOptions))
	for _, declared := range options {
		if o, ok := declared.(*scoptOption); ok {
			if v := c.M.Option("", c.Whole, o.names...); v != nil {
				given = c.Apply(o.action, c.convertedText(v, o.types), given)
			}
		}
	}
	return c.some(c.rebuild(defaults, func(_ int, param ir.Param, old eval.Value) eval.Value {
		if now := c.M.Field(given, param.Name); now != nil && now != old {
			return now
		}
		if set, _ := c.M.Truth(old); set && old.TypeName() != "Boolean" {
			return c.M.Default(param.Name, old, param.Pos)
		}
		unknown := fromCommandLine(param.Name, param.Pos)
		unknown.Type = param.Type
		return unknown
	}))
}

// scallopOption is an option of Scallop. It acts as an Option whose value is looked up when it is used.
type scallopOption struct {
	lib   *library
	value func() eval.Value
	// present says that it always has a value.
	present bool
}

func (*scallopOption) TypeName() string { return "ScallopOption" }

func newScallopOption(c call) eval.Value {
	name, _ := eval.KnownString(c.Arg(0, "name"))
	if name == "" { // It is named after its val.
		before := strings.TrimRight(c.Whole.Src.Text[:c.Whole.Start], " =\t\r\n")
		name = strings.TrimRight(before[strings.LastIndexAny(before, " \t\n")+1:], ":")
	}
	var fallback, value eval.Value
	if usual := c.Arg(-1, "default"); usual != nil {
		if items := c.contentOf(usual).items; len(items) == 1 {
			fallback = items[0]
		}
	}
	_, given := c.M.Command.Option(name)
	return &scallopOption{lib: c.lib, present: given || fallback != nil || c.Arg(-1, "required") == eval.Bool(true), value: func() eval.Value {
		if value == nil {
			value = c.convertedText(c.orDefault(name, fallback, name), c.Types)
		}
		return value
	}}
}

// Invoke implements eval.Native.
func (o *scallopOption) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, o.lib}
	switch {
	case c.Operator || c.Name == "isSupplied" || c.Name == "supplied":
		return nil, false
	case c.Name == "apply":
		return o.value(), true
	}
	option := c.some(o.value())
	if unknown, ok := o.value().(*eval.Unknown); ok && !o.present {
		if c.Name == "getOrElse" {
			return c.Invoke(unknown, c.Name, c.Args...), true
		}
		option = c.branch(unknown.Derive(".isDefined"), func() eval.Value { return option }, func() eval.Value { return c.none() })
	}
	if c.Name == "get" || c.Name == "toOption" {
		return option, true
	}
	return c.M.Invoke(option, c.Call), true
}

// optionValue is getOptionValue of Commons CLI.
func optionValue(c call) eval.Value {
	name := c.text(c.arg(0)).Symbolic()
	if len(c.Args) == 2 {
		if given := c.M.Option("--"+name, c.Whole, name); given != nil {
			return given
		}
		return c.M.Default("--"+name, c.arg(1), c.Whole)
	}
	return c.orDefault("--"+name, nil, name)
}

// givenOptions is getOptions of Commons CLI's CommandLine.
func givenOptions(c call) eval.Value {
	made := c.Recv.(*eval.Unknown)
	if !strings.Contains(made.Maker, ".cli.") && words.Last(made.Type.Name) != "CommandLine" || c.M.Command == nil {
		return nil
	}
	var options []eval.Value
	for _, name := range c.M.Command.Flags() {
		options = append(options, givenOption{c.lib, name})
	}
	return c.M.Seq(options...)
}

type givenOption struct {
	lib  *library
	name string
}

func (givenOption) TypeName() string { return "Option" }

// Invoke implements eval.Native.
func (o givenOption) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "getOpt", "getLongOpt":
		return eval.Plain(o.name), true
	case "getValue":
		return call{c, o.lib}.orDefault("--"+o.name, nil, o.name), true
	}
	return nil, false
}
