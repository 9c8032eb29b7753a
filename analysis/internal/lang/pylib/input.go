package pylib

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// What a program is given at run time has the orchestrator's value, or else its default, as an assumption.
var inputFunctions = map[string]function{
	"os.getenv": func(c *eval.Call) eval.Value { return variable(c, c.Arg(0, "key"), c.Arg(1, "default")) },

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
	// given, unless nil, returns what the job is started with, or nil.
	given function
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
	if supplied := c.M.Default(o.label, nil, o.at); supplied == nil && o.given != nil && !c.M.StaysSymbolic(o.label) {
		if given := o.given(c); given != nil {
			return given
		}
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
	return setDefaultOf(c, "sys", "argv", c.M.Arguments("sys.argv", c.Whole, eval.Plain(c.M.File().Path)))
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
	o.given = func(c *eval.Call) eval.Value { return c.M.Given(eval.Environment, name.S, o.label, o.at) }
	o.unknown = setDefaultOf(c, "unset variables", name.S, o.unknown).(*eval.Unknown)
	return taken(c, o)
}

func newWidget(c *eval.Call) eval.Value {
	if name, ok := known(c.Arg(0, "name")); ok {
		widgetNamed(c, name.S, c.Arg(1, "defaultValue"))
	}
	return eval.Null{}
}

func widget(c *eval.Call) eval.Value {
	name, ok := known(c.Arg(0, "name"))
	if !ok {
		return nil
	}
	return taken(c, widgetNamed(c, name.S, c.Arg(1)))
}

func widgetNamed(c *eval.Call, name string, fallback eval.Value) eval.Value {
	o := newOption(c, name, "it comes from the widget "+name, fallback)
	o.given = func(c *eval.Call) eval.Value { return c.M.Given(eval.Parameters, name, name, o.at) }
	return setDefaultOf(c, "widgets", name, o)
}
