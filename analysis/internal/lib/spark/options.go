package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
)

// Options are a reader's or a writer's settings, under lower-case keys.
type Options struct {
	Values *eval.Map
	cell   *eval.Cell
}

// The keys under which the format and the schema are kept with the options.
const (
	FormatKey = "\x00format"
	schemaKey = "\x00schema"
)

// NewOptions returns an empty set.
func NewOptions(m *eval.Machine) Options {
	values := m.NewMap(nil)
	return Options{values, m.NewCell(values)}
}

// Holds implements eval.Holder.
func (o Options) Holds() *eval.Cell { return o.cell }

// Put sets an option, unless the value is null. A key that is not known may be any.
func (o Options) Put(c *eval.Call, key, v eval.Value) {
	if name, ok := eval.KnownString(key); ok && v != nil && v != (eval.Null{}) {
		c.M.Put(o.Values, eval.Plain(strings.ToLower(name)), v)
	} else if !ok {
		c.M.Put(o.Values, c.M.Why(key, c.Whole), eval.Null{})
	}
}

// Get returns the first of some options that is set, or nil.
func (o Options) Get(c *eval.Call, keys ...string) eval.Value {
	names, values, _ := c.M.Entries(o.Values)
	for i, name := range names {
		if slices.Contains(keys, name.(eval.Str).S) {
			return values[i]
		}
	}
	return nil
}

// Configure handles the calls that readers and writers share.
func (o Options) Configure(c *eval.Call) bool {
	switch c.Name {
	case "format", "using":
		o.Put(c, eval.Plain(FormatKey), c.Arg(0, "source"))
	case "schema":
		o.Put(c, eval.Plain(schemaKey), c.Arg(0, "schema"))
	case "option":
		o.Put(c, c.Arg(0, "key"), c.Arg(1, "value"))
	case "options":
		keys, values, rest := EntriesOf(c, c.Args...)
		for i, key := range keys {
			o.Put(c, key, values[i])
		}
		if rest != nil {
			o.Put(c, rest, nil)
		}
		o.TakeNamed(c)
	default:
		return false
	}
	return true
}

// TakeNamed sets the options that Python passes as keywords.
func (o Options) TakeNamed(c *eval.Call) {
	special := map[string]string{"format": FormatKey, "source": FormatKey, "schema": schemaKey}
	for _, arg := range c.Named {
		if key, ok := special[arg.Name.S]; ok {
			arg.Name = eval.Plain(key)
		}
		o.Put(c, arg.Name, arg.Value)
	}
}

// Format is the short name of the format that is set, or else fallback.
func (o Options) Format(c *eval.Call, fallback string) string {
	v := o.Get(c, FormatKey)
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
