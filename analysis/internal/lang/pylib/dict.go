package pylib

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
)

var dictMethods = methods[*eval.Map]{
	"keys": keysOf, "iterkeys": keysOf,
	"values": valuesOf, "itervalues": valuesOf,
	"items": itemsOf, "iteritems": itemsOf,
	"get": func(c *eval.Call, d *eval.Map) eval.Value {
		fallback := orNone(c, 1)
		return or(eachEntry(c, d, orNone(c, 0), fallback), or(c.M.Lookup(d, orNone(c, 0)), fallback))
	},
	"has_key":    func(c *eval.Call, d *eval.Map) eval.Value { return c.M.Operate("in", c.Whole, orNone(c, 0), d) },
	"copy":       func(c *eval.Call, d *eval.Map) eval.Value { return copyDict(c, d) },
	"pop":        func(c *eval.Call, d *eval.Map) eval.Value { return removeKey(c, d, orNone(c, 0), c.Arg(1)) },
	"setdefault": setDefault,
	"update": func(c *eval.Call, d *eval.Map) eval.Value {
		fill(c, d, c.Arg(0))
		return eval.Null{}
	},
	"clear": func(c *eval.Call, d *eval.Map) eval.Value {
		c.M.SetEntries(d, nil, nil, nil)
		return eval.Null{}
	},
}

func keysOf(c *eval.Call, d *eval.Map) eval.Value {
	keys, _, rest := c.M.Entries(d)
	return list(c, keys, rest)
}

func valuesOf(c *eval.Call, d *eval.Map) eval.Value {
	_, values, rest := c.M.Entries(d)
	return list(c, values, rest)
}

func itemsOf(c *eval.Call, d *eval.Map) eval.Value {
	keys, values, rest := c.M.Entries(d)
	pairs := make([]eval.Value, len(keys))
	for i, key := range keys {
		pairs[i] = c.M.Tuple(key, values[i])
	}
	return list(c, pairs, rest)
}

func setDefault(c *eval.Call, d *eval.Map) eval.Value {
	v := or(c.M.Lookup(d, orNone(c, 0)), orNone(c, 1))
	store(c, d, orNone(c, 0), v)
	return v
}

func newDict(c *eval.Call) eval.Value { return fill(c, c.M.NewMap(nil), c.Arg(0)) }

// fill puts a dict or a list of pairs, which may be nil, and then the named arguments into d.
func fill(c *eval.Call, d *eval.Map, from eval.Value) *eval.Map {
	merge(c, d, from)
	for _, arg := range c.Named {
		store(c, d, arg.Name, arg.Value)
	}
	return d
}

func merge(c *eval.Call, d *eval.Map, from eval.Value) {
	switch other := from.(type) {
	case *eval.Map:
		from = itemsOf(c, other)
	case mapping:
		from = itemsOf(c, other.entries(c))
	}
	pairs, rest := each(c, from)
	for _, pair := range pairs {
		if parts, open := each(c, pair); len(parts) == 2 && open == nil {
			store(c, d, parts[0], parts[1])
		} else {
			rest = cmp.Or(rest, open, vague(c))
		}
	}
	if rest != nil {
		store(c, d, rest, eval.Null{})
	}
}

// mapping is one of our values that dict() takes.
type mapping interface {
	entries(c *eval.Call) *eval.Map
}

func copyDict(c *eval.Call, d *eval.Map) *eval.Map {
	out := c.M.NewMap(nil)
	merge(c, out, d)
	return out
}

func fromKeys(c *eval.Call) eval.Value {
	keys, rest := each(c, c.Arg(0))
	out := c.M.NewMap(rest)
	for _, key := range keys {
		c.M.Put(out, key, orNone(c, 1))
	}
	return out
}

// removeKey returns the value that it removed. otherwise is nil if the key must be there.
func removeKey(c *eval.Call, d *eval.Map, key, otherwise eval.Value) eval.Value {
	found := or(c.M.Lookup(d, key), otherwise)
	if found == nil {
		return noSuchKey(c, d, key)
	}
	keys, values, rest := c.M.Entries(d)
	c.M.Spend(len(keys), c.Whole)
	if why := doubt(c, key, 1); why != nil {
		c.M.SetEntries(d, nil, nil, why)
	} else if at := slices.IndexFunc(keys, func(other eval.Value) bool { equal, _ := c.M.Equal(other, key); return equal }); at >= 0 {
		c.M.SetEntries(d, slices.Delete(slices.Clone(keys), at, at+1), slices.Delete(values, at, at+1), rest)
	}
	return found
}

// factories holds each defaultdict's factory, so that it can be a dict like any other.
func factories(c *eval.Call) *eval.Map { return c.M.Global("collections.defaultdict") }

func newDefaultDict(c *eval.Call) eval.Value {
	d := fill(c, c.M.NewMap(nil), c.Arg(1))
	if !absent(c.Arg(0)) {
		c.M.Put(factories(c), identity{d}, c.Arg(0))
	}
	return d
}

// identity makes a key of a dict, whatever it holds.
type identity struct{ of *eval.Map }

func (identity) TypeName() string { return "" }

// maxCases is the size of the largest dict whose entries are each tried for a key that is not known.
const maxCases = 6

// eachEntry forks over a small table that is picked from at run time, as in
// MODELS[args.model]. otherwise is nil if the key must be there. It returns nil
// for any other lookup, and for a key that comes from the data.
func eachEntry(c *eval.Call, d *eval.Map, key, otherwise eval.Value) eval.Value {
	unknown, ok := key.(*eval.Unknown)
	if !ok || unknown.Maker != "" || unknown.Label == "" {
		return nil
	}
	keys, values, rest := c.M.Entries(d)
	if len(keys) == 0 || len(keys) > maxCases || rest != nil {
		return nil
	}
	var from func(i int) eval.Value
	from = func(i int) eval.Value {
		switch {
		case i == len(keys):
			return otherwise
		case i == len(keys)-1 && otherwise == nil:
			return values[i]
		}
		return c.M.Branch(c.M.Operate("==", c.Whole, key, keys[i]), c.Whole, func() eval.Value { return values[i] }, func() eval.Value { return from(i + 1) })
	}
	return from(0)
}

func indexDict(c *eval.Call, d *eval.Map, key eval.Value) eval.Value {
	if v := eachEntry(c, d, key, nil); v != nil && c.M.Lookup(factories(c), identity{d}) == nil {
		return v
	}
	if v := c.M.Lookup(d, key); v != nil {
		if factory := c.M.Lookup(factories(c), identity{d}); factory != nil && doubt(c, key, 1) != nil {
			c.M.Put(d, key, v)
		}
		return v
	}
	if factory := c.M.Lookup(factories(c), identity{d}); factory != nil {
		v := c.Apply(factory)
		c.M.Put(d, key, v)
		return v
	}
	return noSuchKey(c, d, key)
}

func noSuchKey(c *eval.Call, d *eval.Map, key eval.Value) eval.Value {
	return fail(c, "KeyError", d, repr(c, key, maxNesting).Symbolic())
}

func equalDicts(c *eval.Call, a, b eval.Value) (equal, known bool) {
	left, isDict := a.(*eval.Map)
	right, alsoDict := b.(*eval.Map)
	if !isDict || !alsoDict {
		return false, false
	}
	return c.M.Equal(union(c, itemsOf(c, left), nil), union(c, itemsOf(c, right), nil))
}

// attributeOfDict is settings.features. Only the dicts of configuration libraries
// have it, but a program would not ask a plain one.
func attributeOfDict(c *eval.Call, d *eval.Map) eval.Value {
	if !c.Bare || dictMethods[c.Name] != nil || strings.HasPrefix(c.Name, "__") {
		return nil
	}
	return c.M.Lookup(d, eval.Plain(c.Name))
}
