package pylib

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
)

var clickFunctions = map[string]function{
	"click.option":              clickOption,
	"click.argument":            clickOption,
	"click.command":             func(c *eval.Call) eval.Value { return commandDecorator(c, nil) },
	"click.group":               func(c *eval.Call) eval.Value { return commandDecorator(c, nil) },
	"click.get_current_context": clickContext,
	"click.pass_context":        passing(clickContext),
	"click.pass_obj":            passing(func(c *eval.Call) eval.Value { return c.M.Invoke(clickContext(c), &eval.Call{Name: "obj", Bare: true}) }),
}

// clickCallback is a function under click's decorators, with the options that they declare.
type clickCallback struct {
	run        eval.Value
	names      []string
	options    []*option
	arguments  []*option
	subcommand bool
}

func (*clickCallback) TypeName() string { return "Function" }

// Invoke implements eval.Native. A command that another calls gets its options all the same.
func (f *clickCallback) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name != "apply" {
		return nil, false
	}
	var named []eval.Named
	for i, o := range f.options {
		if c.Arg(-1, f.names[i]) == nil {
			named = append(named, eval.Named{Name: eval.Plain(f.names[i]), Value: taken(c, o)})
		}
	}
	call := withDefaults(c, nil, named)
	call.Recv = nil
	return c.M.Apply(f.run, call), true
}

func asCallback(v eval.Value) *clickCallback {
	switch v := v.(type) {
	case *clickCallback:
		return v
	case *clickCommand:
		return v.callback
	}
	return &clickCallback{run: v}
}

func clickOption(made *eval.Call) eval.Value {
	return &eval.Builtin{Name: made.Name, Do: func(decorating *eval.Call) eval.Value {
		f := asCallback(orNone(decorating, 0))
		var o *option
		if made.Name == "option" {
			o = declare(made, nil)
		} else {
			o = declare(made, func(command *eval.Command) []string {
				words, at := command.Positionals(), slices.Index(f.arguments, o)
				if f.subcommand {
					at++
				}
				return words[min(at, len(words)):]
			})
			f.arguments = slices.Insert(f.arguments, 0, o)
		}
		f.names, f.options = append(f.names, destination(made)), append(f.options, o)
		if command, ok := decorating.Arg(0).(*clickCommand); ok {
			return command
		}
		return f
	}}
}

// passing makes a decorator that gives a function one more argument in front.
func passing(first function) function {
	return func(decorating *eval.Call) eval.Value {
		f := asCallback(orNone(decorating, 0))
		run := f.run
		f.run = &eval.Builtin{Name: decorating.Name, Do: func(c *eval.Call) eval.Value {
			return c.M.Apply(run, withDefaults(c, []eval.Value{first(c)}, nil))
		}}
		return f
	}
}

// clickContext is the one context that a group shares with its commands.
func clickContext(c *eval.Call) eval.Value {
	context := &record{name: "Context", fields: c.M.NewMap(c.Unknown("it depends on how click is started"))}
	if kept := setDefaultOf(c, "click", "context", context); kept != eval.Value(context) {
		return kept
	}
	c.M.Put(context.fields, eval.Plain("obj"), c.M.NewMap(c.Unknown("it is set before the command runs")))
	c.M.Put(context.fields, eval.Plain("invoke"), &eval.Builtin{Name: "invoke", Do: func(c *eval.Call) eval.Value {
		call := *c
		call.Args = c.Args[min(1, len(c.Args)):]
		return c.M.Apply(asCallback(orNone(c, 0)), &call)
	}})
	return context
}

// clickCommand is a command or a group. With no command line to name one, each of a group's commands is a job of its own.
type clickCommand struct {
	name     string
	callback *clickCallback
	parent   *clickCommand
	commands []*clickCommand
}

func (*clickCommand) TypeName() string { return "Command" }

func commandDecorator(made *eval.Call, parent *clickCommand) eval.Value {
	name, _ := known(made.Arg(0, "name"))
	decorate := func(c *eval.Call) eval.Value {
		command := &clickCommand{name: name.S, callback: asCallback(orNone(c, 0)), parent: parent}
		if name.S == "" {
			command.name = c.Name // A decorator's call has the name of its function.
		}
		if command.callback.subcommand = parent != nil; parent != nil {
			parent.commands = append(parent.commands, command)
		}
		return command
	}
	if made.Arg(0) != nil && made.Arg(0).TypeName() == "Function" {
		return decorate(made)
	}
	return &eval.Builtin{Name: made.Name, Do: decorate}
}

// Invoke implements eval.Native.
func (k *clickCommand) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "command", "group":
		return commandDecorator(c, k), true
	case "add_command":
		if added, ok := c.Arg(0).(*clickCommand); ok {
			name, _ := known(or(c.Arg(1, "name"), eval.Plain(added.name)))
			added.callback.subcommand = true
			k.commands = append(k.commands, &clickCommand{name: name.S, callback: added.callback, commands: added.commands})
		}
		return eval.Null{}, true
	case "callback":
		if c.Bare {
			return k.callback, true
		}
		return c.M.Apply(k.callback, c), true
	case "apply", "main":
		var groups []*clickCommand
		for group := k.parent; group != nil; group = group.parent {
			groups = append(groups, group)
		}
		for _, group := range slices.Backward(groups) {
			c.Apply(group.callback)
		}
		return k.run(c), true
	}
	return nil, false
}

func (k *clickCommand) run(c *eval.Call) eval.Value {
	result := c.Apply(k.callback)
	for _, command := range k.commands {
		if c.M.Command != nil && slices.ContainsFunc(c.M.Command.Args, func(word string) bool {
			return word == command.name || word == strings.ReplaceAll(command.name, "_", "-")
		}) {
			return command.run(c)
		}
	}
	return result
}
