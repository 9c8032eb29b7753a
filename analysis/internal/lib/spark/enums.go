package spark

import (
	"slices"

	"faultline/analysis/internal/eval"
)

// Python programs name their columns with the constants of a StrEnum, which are strings too.

// holdsEnum reports whether a value is one, or a dict with one.
func holdsEnum(c *eval.Call, v eval.Value) bool {
	switch v := v.(type) {
	case *eval.Object:
		return c.M.EnumText(v) != eval.Value(v)
	case *eval.Map:
		keys, values, _ := c.M.Entries(v)
		return slices.ContainsFunc(append(values, keys...), func(part eval.Value) bool { _, object := part.(*eval.Object); return object && holdsEnum(c, part) })
	}
	return false
}

func withoutEnums(c *eval.Call, v eval.Value) eval.Value {
	entries, isDict := v.(*eval.Map)
	if !isDict || !holdsEnum(c, v) {
		return c.M.EnumText(v)
	}
	keys, values, rest := c.M.Entries(entries)
	converted := c.M.NewMap(rest)
	for i, key := range keys {
		c.M.Put(converted, c.M.EnumText(key), c.M.EnumText(values[i]))
	}
	return converted
}

// convertEnums converts a call's arguments, unless they may be meant for a function of the program's.
func convertEnums(c *eval.Call) {
	if !slices.ContainsFunc(c.Args, func(v eval.Value) bool { return holdsEnum(c, v) }) &&
		!slices.ContainsFunc(c.Named, func(arg eval.Named) bool { return holdsEnum(c, arg.Value) }) || slices.ContainsFunc(c.Values(), IsFunction) {
		return
	}
	c.Args, c.Named = slices.Clone(c.Args), slices.Clone(c.Named)
	for i, arg := range c.Args {
		c.Args[i] = withoutEnums(c, arg)
	}
	for i, arg := range c.Named {
		c.Named[i].Value = withoutEnums(c, arg.Value)
	}
}
