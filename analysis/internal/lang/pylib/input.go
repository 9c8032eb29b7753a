package pylib

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// What a program is given at run time takes its default, as an assumption.
var inputFunctions = map[string]function{
	"os.getenv": func(c *eval.Call) eval.Value { return variable(c, c.Arg(0, "key"), c.Arg(1, "default")) },

	"argparse.ArgumentParser": newParser,
	"optparse.OptionParser":   newParser,
	"click.option":            clickOption,
	"typer.Option":            func(c *eval.Call) eval.Value { return c.Arg(0, "default") },
	"typer.Argument":          func(c *eval.Call) eval.Value { return c.Arg(0, "default") },

	"awsglue.utils.getResolvedOptions": glueOptions,

	"dbutils.widgets.text":        newWidget,
	"dbutils.widgets.dropdown":    newWidget,
	"dbutils.widgets.combobox":    newWidget,
	"dbutils.widgets.multiselect": newWidget,
	"dbutils.widgets.get":         widget,
	"dbutils.widgets.getArgument": widget,
	"getArgument":                 widget,
}

// option is a value from outside whose default is not yet assumed, so that only
// those that the program uses are reported.
type option struct {
	label    string
	fallback eval.Value
	at       ir.Pos
	unknown  *eval.Unknown
}

func (*option) TypeName() string { return "" }

func newOption(c *eval.Call, label, reason string, fallback eval.Value) *option {
	return &option{label: label, fallback: fallback, at: c.Whole, unknown: &eval.Unknown{Reason: reason, At: c.Whole, Label: label, Input: true}}
}

// taken is the value of an option. An empty default is a place to be filled in, and no default.
func taken(c *eval.Call, v eval.Value) eval.Value {
	o, ok := v.(*option)
	if !ok {
		return v
	}
	if s, isText := o.fallback.(eval.Str); absent(o.fallback) || isText && s.S == "" {
		return c.M.Default(o.label, o.unknown, o.at)
	}
	if p, isPath := o.fallback.(filePath); isPath {
		return pathOf(text(c, c.M.Default(o.label, p.text, o.at)))
	}
	return c.M.Default(o.label, o.fallback, o.at)
}

func argv(c *eval.Call) eval.Value {
	return setDefaultOf(c, "sys", "argv", c.M.Arguments("sys.argv", c.Whole))
}

// setDefaultOf keeps a value for the rest of the program, unless one is kept already.
func setDefaultOf(c *eval.Call, table, key string, v eval.Value) eval.Value {
	kept := c.M.Global(table)
	if old := c.M.Lookup(kept, eval.Plain(key)); old != nil {
		return old
	}
	c.M.Put(kept, eval.Plain(key), v)
	return v
}

// environment is os.environ.
type environment struct{}

func (environment) TypeName() string { return "Environ" }

// Invoke implements eval.Native.
func (environment) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "get", "setdefault":
		v := variable(c, c.Arg(0, "key"), c.Arg(1, "default"))
		if c.Name == "setdefault" {
			setVariable(c, c.Arg(0), v)
		}
		return v, true
	case "[]":
		return variable(c, c.Arg(1), nil), true
	case "[]=":
		setVariable(c, c.Arg(1), c.Arg(2))
		return eval.Null{}, true
	}
	return c.Unknown("it depends on the environment"), true
}

func setVariable(c *eval.Call, key, v eval.Value) {
	if name, ok := known(key); ok && v != nil {
		c.M.Put(c.M.Global("os.environ"), name, v)
	}
}

func variable(c *eval.Call, key, fallback eval.Value) eval.Value {
	name, ok := known(key)
	if !ok {
		return vague(c)
	}
	if set := c.M.Lookup(c.M.Global("os.environ"), name); set != nil {
		return set
	}
	o := newOption(c, "env["+name.S+"]", "it comes from the environment variable "+name.S, fallback)
	o.unknown = setDefaultOf(c, "unset variables", name.S, o.unknown).(*eval.Unknown)
	return taken(c, o)
}

func newWidget(c *eval.Call) eval.Value {
	if name, ok := known(c.Arg(0, "name")); ok {
		setDefaultOf(c, "widgets", name.S, newOption(c, name.S, "it comes from the widget "+name.S, c.Arg(1, "defaultValue")))
	}
	return eval.Null{}
}

func widget(c *eval.Call) eval.Value {
	name, ok := known(c.Arg(0, "name"))
	if !ok {
		return nil
	}
	return taken(c, setDefaultOf(c, "widgets", name.S, newOption(c, name.S, "it comes from the widget "+name.S, c.Arg(1))))
}

func argument(c *eval.Call, name string, fallback eval.Value) *option {
	return newOption(c, "args."+name, "it comes from the command line", fallback)
}

func glueOptions(c *eval.Call) eval.Value {
	names, rest := each(c, c.Arg(1, "options"))
	out := c.M.NewMap(rest)
	for _, name := range names {
		c.M.Put(out, name, taken(c, argument(c, text(c, name).S, nil)))
	}
	return out
}

// destination is the name under which an option's value is stored: its first long spelling.
func destination(c *eval.Call) string {
	if dest, ok := known(c.Arg(-1, "dest")); ok {
		return dest.S
	}
	name := ""
	for _, arg := range c.Args {
		s := text(c, arg).S
		if name == "" || !strings.HasPrefix(s, "-") || strings.HasPrefix(s, "--") && !strings.HasPrefix(name, "--") {
			name = s
		}
	}
	name, _, _ = strings.Cut(name, "/")
	return strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_")
}

// usual is an option's default. A switch has none, so that both of its branches are checked.
func usual(c *eval.Call) eval.Value {
	fallback := c.Arg(-1, "default")
	if _, isSwitch := fallback.(eval.Bool); isSwitch {
		return nil
	}
	convert := c.Arg(-1, "type")
	_, own := convert.(*eval.Closure)
	if s, isText := fallback.(eval.Str); isText && s.S != "" && (own || strings.Contains(" int float Path ", " "+className(convert)+" ")) {
		return c.Apply(convert, s)
	}
	return fallback
}

func clickOption(made *eval.Call) eval.Value {
	name := destination(made)
	o := argument(made, name, usual(made))
	return &eval.Builtin{Name: "option", Do: func(decorating *eval.Call) eval.Value {
		return &eval.Builtin{Name: "command", Do: func(c *eval.Call) eval.Value {
			return c.M.Apply(orNone(decorating, 0), withDefaults(c, nil, []eval.Named{{Name: eval.Plain(name), Value: taken(c, o)}}))
		}}
	}}
}

// parser is a command line's parser, and stands for its groups and subcommands too.
type parser struct {
	options *eval.Map
	// paired says that parse_args returns the other arguments too, as optparse's does.
	paired bool
}

func (*parser) TypeName() string { return "ArgumentParser" }

func newParser(c *eval.Call) eval.Value {
	rest := &eval.Unknown{Reason: "it comes from the command line", At: c.Whole, Label: "args", Input: true}
	return &parser{options: c.M.NewMap(rest), paired: c.Name == "OptionParser"}
}

// Invoke implements eval.Native.
func (p *parser) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "add_argument", "add_option":
		name := destination(c)
		c.M.Put(p.options, eval.Plain(name), argument(c, name, usual(c)))
	case "set_defaults":
		for _, arg := range c.Named {
			// Each subcommand sets its own function, and any of them may run.
			if _, isFunction := arg.Value.(*eval.Closure); !isFunction {
				c.M.Put(p.options, arg.Name, argument(c, arg.Name.S, arg.Value))
			}
		}
	case "parse_args", "parse_known_args":
		parsed := &record{name: "Namespace", fields: copyDict(c, p.options)}
		if p.paired || c.Name == "parse_known_args" {
			return c.M.Tuple(parsed, c.M.Arguments("args", c.Whole)), true
		}
		return parsed, true
	case "error", "exit":
		return c.M.Exit(c.Whole, nil), true
	}
	return p, !c.Operator
}
