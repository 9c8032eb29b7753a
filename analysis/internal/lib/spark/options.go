package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
)

// options are a reader's or a writer's settings, under lower-case keys.
type options struct {
	values *eval.Map
	cell   *eval.Cell
}

// The keys under which the format and the schema are kept with the options.
const (
	formatKey = "\x00format"
	schemaKey = "\x00schema"
)

func newOptions(m *eval.Machine) options {
	values := m.NewMap(nil)
	return options{values, m.NewCell(values)}
}

// Holds implements eval.Holder.
func (o options) Holds() []*eval.Cell { return []*eval.Cell{o.cell} }

func (o options) put(c *eval.Call, key, v eval.Value) {
	if name, ok := eval.KnownString(key); ok && v != nil && v != (eval.Null{}) {
		c.M.Put(o.values, eval.Plain(strings.ToLower(name)), v)
	} else if !ok {
		c.M.Put(o.values, c.M.Why(key, c.Whole), eval.Null{})
	}
}

// get returns the first of some options that is set, or nil.
func (o options) get(c *eval.Call, keys ...string) eval.Value {
	names, values, _ := c.M.Entries(o.values)
	for i, name := range names {
		if slices.Contains(keys, name.(eval.Str).S) {
			return values[i]
		}
	}
	return nil
}

// configure handles the calls that readers and writers share.
func (o options) configure(c *eval.Call) bool {
	switch c.Name {
	case "format", "using":
		o.put(c, eval.Plain(formatKey), c.Arg(0, "source"))
	case "schema":
		o.put(c, eval.Plain(schemaKey), c.Arg(0, "schema"))
	case "option":
		o.put(c, c.Arg(0, "key"), c.Arg(1, "value"))
	case "options":
		keys, values, rest := entriesOf(c, c.Args...)
		for i, key := range keys {
			o.put(c, key, values[i])
		}
		if rest != nil {
			o.put(c, rest, nil)
		}
		o.takeNamed(c)
	default:
		return false
	}
	return true
}

// takeNamed sets the options that Python passes as keywords.
func (o options) takeNamed(c *eval.Call) {
	special := map[string]string{"format": formatKey, "source": formatKey, "schema": schemaKey}
	for _, arg := range c.Named {
		if key, ok := special[arg.Name.S]; ok {
			arg.Name = eval.Plain(key)
		}
		o.put(c, arg.Name, arg.Value)
	}
}

// format is the short name of the format that is set, or else fallback.
func (o options) format(c *eval.Call, fallback string) string {
	v := o.get(c, formatKey)
	if v == nil {
		return fallback
	}
	name, _ := eval.KnownString(v)
	name = strings.ToLower(name)
	for _, short := range []string{"csv", "avro", "json", "parquet", "libsvm", "xml", "excel"} {
		if strings.Contains(name, short) {
			return short
		}
	}
	return name
}
