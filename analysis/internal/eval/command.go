package eval

import (
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// Command is what an orchestrator starts a program with. In its texts, ${name} stands
// for what only run time knows. It never changes, so machines may share it.
type Command struct {
	// Args is the command line, without the program's name. Open says that a run may add to it.
	Args []string
	Open bool
	// Parameters are a notebook's widgets, Environment the variables, and Settings those of Spark.
	Parameters, Environment, Settings map[string]string
}

var symbol = lazy.Pattern(`\$\{((?:[^{}]|\{[^{}]*\})*)\}`)

// PipelineSchema is the setting that holds the catalog and the schema of a declarative pipeline's tables.
const PipelineSchema = "pipelines.schema"

// MapSymbols replaces each ${name} in a command's text.
func MapSymbols(text string, with func(name string) string) string {
	return symbol().ReplaceAllStringFunc(text, func(whole string) string { return with(whole[2 : len(whole)-1]) })
}

// WithHoles puts a Hole for each ${name}.
func WithHoles(text string) string { return symbol().ReplaceAllLiteralString(text, Hole) }

// Substitute puts in the values of those ${names} that have one, and of the names in those values.
func Substitute(text string, lookUp func(name string) (value string, found bool)) string {
	const depth, longest = 8, 1 << 16
	for range depth {
		changed := false
		next := MapSymbols(text, func(name string) string {
			if value, found := lookUp(name); found {
				changed = true
				return value
			}
			return "${" + name + "}"
		})
		if !changed || len(next) > max(longest, len(text)) {
			break
		}
		text = next
	}
	return text
}

// Spelt is the reverse of Expand: it gives a string with each hole as ${label}.
func (s Str) Spelt() string {
	if s.S == Hole && s.Hole().Folder != "" {
		return s.Hole().Folder
	} else if s.S == Hole {
		return "${" + s.Symbolic() + "}"
	}
	return s.Symbolic()
}

// Expand makes a string of a command's text, with a hole for each ${name}.
func (m *Machine) Expand(text string, at ir.Pos) Str {
	var pieces []Str
	done := 0
	for _, match := range symbol().FindAllStringSubmatchIndex(text, -1) {
		label := text[match[2]:match[3]]
		key := "${" + label
		if m.outsiders[key] == nil {
			m.outsiders[key] = &Unknown{Reason: "it is " + label + ", which the orchestrator fills in at run time", At: at, Label: label, Input: true}
		}
		piece := HoleFor(m.outsiders[key])
		if supplied, ok := m.supplied(label).(Str); ok {
			piece = supplied
		}
		pieces, done = append(pieces, Plain(text[done:match[0]]), piece), match[1]
	}
	return Concat(append(pieces, Plain(text[done:]))...)
}

// Arguments returns the program's command line, after some first items. With no Command nothing is known of it.
func (m *Machine) Arguments(label string, at ir.Pos, first ...Value) *List {
	rest := &Unknown{Reason: "it comes from the command line", At: at, Label: label, Input: true}
	if m.Command == nil || len(m.Command.Args) == 0 {
		return m.NewList(ir.Sequence, nil, rest)
	}
	items := first
	for _, arg := range m.Command.Args {
		index := "[" + strconv.Itoa(len(items)) + "]"
		item := m.supplied(label + index)
		if item == nil && m.StaysSymbolic(label+index) {
			item = rest.Derive(index)
		} else if item == nil {
			item = m.Expand(arg, at)
		}
		items = append(items, item)
	}
	if !m.Command.Open {
		rest = nil
	}
	return m.NewList(ir.Sequence, items, rest)
}

// sameOption lets --input-path, --input_path and inputPath be one, as the parsers that derive
// one spelling from another do. Single letters keep their case.
func sameOption(a, b string) bool {
	plain := strings.NewReplacer("-", "", "_", "").Replace
	a, b = plain(a), plain(b)
	return a == b || len(a) > 1 && strings.EqualFold(a, b)
}

func isFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && (arg[1] < '0' || arg[1] > '9')
}

// Option returns the words that follow the last use of an option, under any of its names, and whether there is one.
func (c *Command) Option(names ...string) (values []string, given bool) {
	if c == nil {
		return nil, false
	}
	for i, arg := range slices.Backward(c.Args) {
		flag, value, joined := strings.Cut(arg, "=")
		if !isFlag(flag) || !slices.ContainsFunc(names, func(name string) bool { return sameOption(name, flag) }) {
			continue
		}
		if joined {
			return []string{value}, true
		}
		values = c.Args[i+1:]
		if end := slices.IndexFunc(values, isFlag); end >= 0 {
			values = values[:end]
		}
		return values, true
	}
	return nil, false
}

// Flags lists the options that are given, without their dashes.
func (c *Command) Flags() (names []string) {
	for i := 0; c != nil && i < len(c.Args); i++ {
		if flag, _, _ := strings.Cut(c.Args[i], "="); isFlag(flag) {
			names = append(names, strings.TrimLeft(flag, "-"))
		}
	}
	return names
}

// Positionals lists the arguments that belong to no option. Each option takes one word, but for the switches.
func (c *Command) Positionals(switches ...string) (words []string) {
	for i := 0; c != nil && i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case !isFlag(arg):
			words = append(words, arg)
		case !strings.Contains(arg, "=") && !slices.Contains(switches, arg) && i+1 < len(c.Args) && !isFlag(c.Args[i+1]):
			i++
		}
	}
	return words
}

// Option returns what the command line gives an option, or nil. The user's value for the label comes first.
func (m *Machine) Option(label string, at ir.Pos, names ...string) Value {
	if supplied := m.supplied(label); supplied != nil {
		return supplied
	}
	if values, _ := m.Command.Option(names...); len(values) > 0 && !m.StaysSymbolic(label) {
		return m.Expand(values[0], at)
	}
	return nil
}

// The tables of a command, for Given.
var (
	Parameters  = func(c *Command) map[string]string { return c.Parameters }
	Environment = func(c *Command) map[string]string { return c.Environment }
	Settings    = func(c *Command) map[string]string { return c.Settings }
)

// Given returns what one of the command's tables has under a name, or nil. The user's value for the label comes first.
func (m *Machine) Given(table func(*Command) map[string]string, name, label string, at ir.Pos) Value {
	if supplied := m.supplied(label); supplied != nil || m.Command == nil {
		return supplied
	}
	m.Asked[words.Fold(name)] = true
	if text, ok := table(m.Command)[name]; ok && !m.StaysSymbolic(label) {
		return m.Expand(text, at)
	}
	return nil
}

// parameter is the value of a variable in a notebook's cell of parameters. An empty default is a place to be filled in.
func (m *Machine) parameter(c *Call) Value {
	name, _ := KnownString(c.Arg(0))
	if given := m.Given(Parameters, name, name, c.Whole); given != nil {
		return given
	}
	if text, isText := c.Arg(1).(Str); isText && text.S == "" || c.Arg(1) == (Null{}) {
		return &Unknown{Reason: "it is a parameter of the notebook", At: c.Whole, Label: name, Input: true}
	}
	return m.Default(name, c.Arg(1), c.Whole)
}
