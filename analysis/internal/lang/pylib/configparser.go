package pylib

import (
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lazy"
)

// settings is a ConfigParser, or one of its sections.
type settings struct {
	// sections maps names to maps. Its rest stands for a file that could not be read.
	sections *eval.Map
	// section is nil for the parser itself.
	section eval.Value
	// reference finds what is interpolated, with a section and a key. It is nil for a raw parser.
	reference *regexp.Regexp
}

func (settings) TypeName() string { return "ConfigParser" }

var (
	basicReference    = lazy.Pattern(`%%|%\(()([^)]+)\)s`)
	extendedReference = lazy.Pattern(`\$\$|\$\{(?:([^:}]+):)?([^}]+)\}`)
	defaultSection    = eval.Plain("DEFAULT")
)

func newSettings(c *eval.Call) eval.Value {
	s := settings{sections: c.M.NewMap(nil), reference: basicReference()}
	if given := c.Arg(-1, "interpolation"); given == (eval.Null{}) || c.Name == "RawConfigParser" {
		s.reference = nil
	} else if made, ok := given.(*eval.Unknown); ok && strings.HasSuffix(made.Maker, "ExtendedInterpolation") {
		s.reference = extendedReference()
	}
	return s
}

// Invoke implements eval.Native.
func (s settings) Invoke(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Name == "[]" && s.section == nil:
		s.section = c.Arg(1)
		return s, true
	case c.Name == "[]":
		return or(s.lookUp(c, s.section, c.Arg(1), maxNesting), c.Unknown(c.Whole.Brief()+" is not in the file")), true
	case c.Name == "[]=" && s.section != nil:
		s.set(c, s.section, c.Arg(1), c.Arg(2))
		return eval.Null{}, true
	case c.Name == "in" && s.section == nil:
		return c.M.Operate("in", c.Whole, c.Args[0], s.sections), true
	case c.Name == "in":
		return c.M.Operate("in", c.Whole, optionName(c, c.Args[0]), s.entries(c)), true
	case s.section != nil && !c.Operator && !c.Bare:
		// A section's methods are the parser's, with the section in front.
		c = withDefaults(c, []eval.Value{s.section}, nil)
		if len(c.Args) > 2 {
			c.Named = append(c.Named, eval.Named{Name: eval.Plain("fallback"), Value: c.Args[2]})
		}
	}
	return settingsMethods.call(c, s)
}

var settingsMethods = methods[settings]{
	"read": func(c *eval.Call, s settings) eval.Value {
		names := []eval.Value{c.Arg(0, "filenames")}
		if several, ok := names[0].(*eval.List); ok {
			names, _ = each(c, several)
		}
		for _, name := range names {
			s.read(c, openFile(c, text(c, name), nil))
		}
		return nil
	},
	"read_file":   readSettings,
	"readfp":      readSettings,
	"read_string": readSettings,
	"set": func(c *eval.Call, s settings) eval.Value {
		s.set(c, orNone(c, 0), c.Arg(1), c.Arg(2))
		return eval.Null{}
	},
	"get":        setting(first),
	"getint":     setting(toInt),
	"getfloat":   setting(toFloat),
	"getboolean": setting(toSwitch),
	"sections": func(c *eval.Call, s settings) eval.Value {
		return chain(c, []eval.Value{difference(c, s.sections, c.M.Seq(defaultSection))}, nil)
	},
	"items":       func(c *eval.Call, s settings) eval.Value { return itemsOf(c, s.named(c)) },
	"keys":        func(c *eval.Call, s settings) eval.Value { return keysOf(c, s.named(c)) },
	"options":     func(c *eval.Call, s settings) eval.Value { return keysOf(c, s.named(c)) },
	"values":      func(c *eval.Call, s settings) eval.Value { return valuesOf(c, s.named(c)) },
	"has_section": func(c *eval.Call, s settings) eval.Value { return c.M.Operate("in", c.Whole, orNone(c, 0), s.sections) },
	"has_option": func(c *eval.Call, s settings) eval.Value {
		return c.M.Operate("in", c.Whole, optionName(c, c.Arg(1)), s.named(c))
	},
}

func readSettings(c *eval.Call, s settings) eval.Value {
	s.read(c, c.Arg(0))
	return eval.Null{}
}

func (s settings) read(c *eval.Call, from eval.Value) {
	root, why := parse(c, config.INI, from)
	if why != nil {
		c.M.Put(s.sections, why, eval.Null{})
		return
	}
	for i, section := range root.Items {
		for j, key := range section.Keys {
			s.set(c, root.Keys[i].Value(c.M), key.Value(c.M), section.Items[j].Value(c.M))
		}
	}
}

func optionName(c *eval.Call, key eval.Value) eval.Str {
	s := text(c, key)
	return s.Derive(strings.ToLower(s.S))
}

func (s settings) set(c *eval.Call, section, key, v eval.Value) {
	values, ok := c.M.Lookup(s.sections, section).(*eval.Map)
	if !ok {
		values = c.M.NewMap(nil)
		c.M.Put(s.sections, section, values)
	}
	c.M.Put(values, optionName(c, key), or(v, eval.Null{}))
}

// lookUp returns nil for an option that is not there.
func (s settings) lookUp(c *eval.Call, section, key eval.Value, depth int) eval.Value {
	var found eval.Value
	for _, name := range []eval.Value{section, defaultSection} {
		switch values := c.M.Lookup(s.sections, name).(type) {
		case *eval.Map:
			found = or(found, c.M.Lookup(values, optionName(c, key)))
		case *eval.Unknown:
			found = or(found, &eval.Unknown{Reason: values.Reason, At: values.At, Label: text(c, section).S + "." + text(c, key).S})
		}
	}
	raw, ok := found.(eval.Str)
	if !ok || s.reference == nil || depth == 0 {
		return found
	}
	return substitute(c, raw, s.reference, func(groups []eval.Str) eval.Str {
		from := section
		if groups[2].S == "" {
			return groups[0].Slice(0, 1)
		} else if groups[1].S != "" {
			from = groups[1]
		}
		return text(c, or(s.lookUp(c, from, groups[2], depth-1), vague(c)))
	})
}

func setting(convert function) func(*eval.Call, settings) eval.Value {
	return func(c *eval.Call, s settings) eval.Value {
		found := s.lookUp(c, or(c.Arg(0, "section"), eval.Null{}), c.Arg(1, "option"), maxNesting)
		if found == nil {
			return c.Arg(-1, "fallback")
		}
		return convert(&eval.Call{M: c.M, Args: []eval.Value{found}, At: c.At, Whole: c.Whole})
	}
}

func toSwitch(c *eval.Call) eval.Value {
	s, ok := eval.KnownString(c.Arg(0))
	return verdict(slices.Contains([]string{"1", "yes", "true", "on"}, strings.ToLower(s)), ok)
}

// named is the section that a call names.
func (s settings) named(c *eval.Call) *eval.Map {
	s.section = c.Arg(0, "section")
	return s.entries(c)
}

func (s settings) entries(c *eval.Call) *eval.Map {
	if s.section == nil {
		return c.M.NewMap(c.Unknown("the sections of a ConfigParser are not followed as a dict"))
	}
	out := c.M.NewMap(nil)
	for _, name := range []eval.Value{s.section, defaultSection} {
		keys, rest := each(c, c.M.Lookup(s.sections, name))
		for _, key := range keys {
			c.M.Put(out, key, or(s.lookUp(c, s.section, key, maxNesting), eval.Null{}))
		}
		if rest != nil {
			c.M.Put(out, rest, eval.Null{})
		}
	}
	return out
}
