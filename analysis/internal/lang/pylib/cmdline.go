package pylib

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
)

// The parsers of a command line. An option has the value that the job is started with, or else its default.
var commandLineFunctions = map[string]function{
	"argparse.ArgumentParser": newParser,
	"optparse.OptionParser":   newParser,
	"typer.Option":            func(c *eval.Call) eval.Value { return c.Arg(0, "default") },
	"typer.Argument":          func(c *eval.Call) eval.Value { return c.Arg(0, "default") },

	"awsglue.utils.getResolvedOptions": glueOptions,
}

func argument(c *eval.Call, name string, fallback eval.Value) *option {
	return newOption(c, "args."+name, "it comes from the command line", fallback)
}

func glueOptions(c *eval.Call) eval.Value {
	names, rest := each(c, c.Arg(1, "options"))
	out := c.M.NewMap(rest)
	for _, name := range names {
		o := argument(c, text(c, name).S, nil)
		o.given = func(c *eval.Call) eval.Value { return c.M.Option(o.label, o.at, text(c, name).S) }
		c.M.Put(out, name, taken(c, o))
	}
	return out
}

// destination is the name under which an option's value is stored: its first long spelling.
func destination(c *eval.Call) string {
	if dest, ok := known(c.Arg(-1, "dest")); ok {
		return dest.S
	}
	name := ""
	for _, s := range spellings(c) {
		if name == "" || !strings.HasPrefix(s, "-") || strings.HasPrefix(s, "--") && !strings.HasPrefix(name, "--") {
			name = s
		}
	}
	name, _, _ = strings.Cut(name, "/")
	return strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_")
}

func spellings(c *eval.Call) (all []string) {
	for _, arg := range c.Args {
		all = append(all, text(c, arg).S)
	}
	return all
}

// usual is an option's default. A switch has none, so that both of its branches are checked.
func usual(c *eval.Call) eval.Value {
	fallback := c.Arg(-1, "default")
	if _, isSwitch := fallback.(eval.Bool); isSwitch {
		return nil
	}
	if s, isText := fallback.(eval.Str); isText && s.S != "" {
		return converted(c, c.Arg(-1, "type"), s)
	}
	return fallback
}

// converted passes an option's text through its type, if that is one which is followed.
func converted(c *eval.Call, convert eval.Value, s eval.Str) eval.Value {
	switch convert.(type) {
	case *eval.Closure, *eval.Class:
		return c.Apply(convert, s)
	}
	if s.Known() && slices.Contains([]string{"int", "float"}, className(convert)) || className(convert) == "Path" {
		return c.Apply(convert, s)
	}
	return s
}

func isSwitch(declared *eval.Call) bool {
	action, _ := known(declared.Arg(-1, "action"))
	return strings.HasPrefix(action.S, "store_") || action.S == "count" || declared.Arg(-1, "is_flag") != nil
}

// declare makes the option that a call of add_argument, or one of click's decorators, describes.
// positional gives the words from its place on, and is nil for one that has a flag.
func declare(declared *eval.Call, positional func(*eval.Command) []string) *option {
	o := argument(declared, destination(declared), usual(declared))
	count, convert, flags := declared.Arg(-1, "nargs"), declared.Arg(-1, "type"), spellings(declared)
	action, _ := known(declared.Arg(-1, "action"))
	many := count != nil && count != eval.Int(1) && text(declared, count).S != "?"
	if isSwitch(declared) || action.S != "" && action.S != "store" || declared.Arg(-1, "multiple") != nil {
		return o
	}
	o.given = func(c *eval.Call) eval.Value {
		words, _ := c.M.Command.Option(flags...)
		if positional != nil {
			words = positional(c.M.Command)
		}
		var values []eval.Value
		for i := 0; i < len(words) && (many || i == 0); i++ {
			values = append(values, converted(c, convert, c.M.Expand(words[i], o.at)))
		}
		switch {
		case values == nil:
			return nil
		case many:
			return list(c, values, nil)
		}
		return values[0]
	}
	return o
}

// parser is a command line's parser, or one of its groups or subcommands.
type parser struct {
	options *eval.Map
	// switches are the flags that take no value, and positions counts the positional arguments so far.
	switches  *[]string
	positions int
	// paired says that parse_args returns the other arguments too, as optparse's does.
	paired bool
}

func (*parser) TypeName() string { return "ArgumentParser" }

func newParser(c *eval.Call) eval.Value {
	rest := &eval.Unknown{Reason: "it comes from the command line", At: c.Whole, Label: "args", Input: true}
	return &parser{options: c.M.NewMap(rest), switches: new([]string), paired: c.Name == "OptionParser"}
}

func (p *parser) add(c *eval.Call) {
	var positional func(*eval.Command) []string
	if flags := spellings(c); isSwitch(c) {
		*p.switches = append(*p.switches, flags...)
	} else if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
		at := p.positions
		p.positions++
		positional = func(command *eval.Command) []string {
			words := command.Positionals(*p.switches...)
			return words[min(at, len(words)):]
		}
	}
	c.M.Put(p.options, eval.Plain(destination(c)), declare(c, positional))
}

// Invoke implements eval.Native.
func (p *parser) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "add_argument", "add_option":
		p.add(c)
	case "add_parser":
		return &parser{options: p.options, switches: p.switches, positions: p.positions + 1}, true
	case "set_defaults":
		for _, arg := range c.Named {
			// Each subcommand sets its own function, and any of them may run.
			if _, isFunction := arg.Value.(*eval.Closure); !isFunction {
				o := argument(c, arg.Name.S, arg.Value)
				if earlier, ok := c.M.Lookup(p.options, arg.Name).(*option); ok {
					o.given = earlier.given
				}
				c.M.Put(p.options, arg.Name, o)
			}
		}
	case "parse_args", "parse_known_args":
		parsed := &record{name: "Namespace", fields: copyDict(c, p.options)}
		if p.paired || c.Name == "parse_known_args" {
			rest := &eval.Unknown{Reason: "it comes from the command line", At: c.Whole, Label: "args", Input: true}
			return c.M.Tuple(parsed, list(c, nil, rest)), true
		}
		return parsed, true
	case "error", "exit":
		return c.M.Exit(c.Whole, nil), true
	}
	return p, !c.Operator
}
