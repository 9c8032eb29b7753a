package jvm

import (
	"cmp"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// javaMap marks a map whose get gives null, not an Option, even in Scala.
const javaMap = "java.util.Map"

// mapMethod falls back on the methods of a list, which see the map's pairs.
func (c call) mapMethod(entries *eval.Map) eval.Value {
	if v := c.first(c.lib.maps[c.Name]); v != nil {
		return v
	}
	v := c.first(c.lib.mapMutators[c.Name])
	if v == nil {
		if v = c.first(c.lib.lists[c.Name]); v != nil || !c.mayMutate() {
			return v
		}
		c.forget(entries)
	}
	c.mirror(entries)
	return v
}

func (c call) entries() *eval.Map { return c.Recv.(*eval.Map) }

func (c call) toMap(pairs content) *eval.Map { return c.putAll(c.M.NewMap(nil), pairs) }

func (c call) refill(entries *eval.Map, pairs content) eval.Value {
	c.M.SetEntries(entries, nil, nil, nil)
	return c.putAll(entries, pairs)
}

func (c call) putAll(entries *eval.Map, pairs content) *eval.Map {
	for _, item := range pairs.items {
		key, value, ok := c.pair(item)
		if !ok {
			key, value = c.because(item), null
		}
		c.M.Put(entries, key, value)
	}
	if pairs.rest != nil {
		c.M.Put(entries, pairs.rest, null)
	}
	return entries
}

// lookup is the value under the first argument, or nil.
func (c call) lookup() eval.Value {
	entries := c.entries()
	if entries.Class == environment || entries.Class == systemProperties {
		return c.variable(entries)
	}
	return c.M.Lookup(entries, c.arg(0))
}

// lookupOr gives a default for an absent key. If that is not known it forks.
func (c call) lookupOr(absent func() eval.Value) eval.Value {
	v := c.lookup()
	if v == nil {
		return absent()
	}
	if found, _ := c.M.Truth(hasKey(c)); found {
		return v
	}
	return c.branch(hasKey(c), func() eval.Value { return v }, absent)
}

// mapDefaults is not empty once the program has given any map a default. Its
// copies inherit that, and are not told apart.
const mapDefaults = "Map.withDefault"

// entry is Scala's map(key).
func entry(c call) eval.Value {
	if v := c.lookup(); v != nil {
		return v
	}
	if c.M.Lookup(c.M.Global(mapDefaults), eval.Bool(true)) == nil {
		if raised := c.lacks(c.entries(), "NoSuchElementException", "key not found: "+c.text(c.arg(0)).Symbolic()); raised != nil {
			return raised
		}
	}
	return c.Unknown(c.Whole.Brief() + " is not there")
}

func hasKey(c call) eval.Value { return c.operate("in", c.arg(0), c.Recv) }

func mapQueries() table {
	withDefault := func(c call) eval.Value { return c.lookupOr(func() eval.Value { return c.force(c.arg(1)) }) }
	keys := func(kind ir.ListKind) func(call) eval.Value {
		return func(c call) eval.Value {
			keys, _, rest := c.M.Entries(c.entries())
			return c.M.NewList(kind, keys, rest)
		}
	}
	return table{
		"apply": entry,
		"get getProperty": func(c call) eval.Value {
			if c.Name == "get" && c.scala() && c.entries().Class != javaMap {
				return c.perhaps(c.lookup())
			} else if v := c.lookup(); v != nil && len(c.Args) == 1 {
				return v
			}
			return withDefault(c)
		},
		"getOrElse getOrDefault":           withDefault,
		"contains containsKey isDefinedAt": hasKey,
		"containsValue":                    func(c call) eval.Value { return c.operate("in", c.arg(0), c.column(1)) },
		"keySet stringPropertyNames":       keys(ir.Set),
		"keys keysIterator":                keys(ir.Sequence),
		"values valuesIterator":            func(c call) eval.Value { return c.column(1) },
		"entrySet":                         func(c call) eval.Value { return c.seq(c.content()) },
		"head":                             func(c call) eval.Value { return c.M.Index(c.seq(c.content()), eval.Int(0), c.Whole) },
		"withDefaultValue withDefault": func(c call) eval.Value {
			c.M.Put(c.M.Global(mapDefaults), eval.Bool(true), null)
			return c.Recv
		},
		"asScala": func(c call) eval.Value { return c.view("") },
		"asJava":  func(c call) eval.Value { return c.view(javaMap) },
	}
}

func (c call) javaMap(pairs content) *eval.Map {
	entries := c.toMap(pairs)
	entries.Class = javaMap
	return entries
}

func mapTransforms() table {
	// onPairs lets a function of a key and a value take their pair.
	onPairs := func(c call, do func(inner call, key, value eval.Value) eval.Value) eval.Value {
		return c.curried(func(inner call) eval.Value {
			return do(inner, c.M.Index(inner.arg(0), eval.Int(0), c.Whole), c.M.Index(inner.arg(0), eval.Int(1), c.Whole))
		})
	}
	return table{
		"updated":       func(c call) eval.Value { return c.toMap(c.content().plus(c.onePair())) },
		"- removed":     func(c call) eval.Value { return c.toMap(c.without(spread(c.Args))) },
		"-- removedAll": func(c call) eval.Value { return c.toMap(c.without(c.contentOf(c.arg(0)))) },
		"forEach": func(c call) eval.Value {
			c.each(c.content(), onPairs(c, func(inner call, key, value eval.Value) eval.Value { return inner.run(c.arg(0), key, value) }))
			return null
		},
		"mapValues": func(c call) eval.Value {
			return mapped(c.on(c.Recv, onPairs(c, func(inner call, key, value eval.Value) eval.Value { return c.M.Tuple(key, inner.run(c.arg(0), value)) })))
		},
		"transform": func(c call) eval.Value {
			return mapped(c.on(c.Recv, onPairs(c, func(inner call, key, value eval.Value) eval.Value {
				return c.M.Tuple(key, inner.run(c.arg(0), key, value))
			})))
		},
		"filterKeys": func(c call) eval.Value {
			return c.Invoke(c.Recv, "filter", onPairs(c, func(inner call, key, _ eval.Value) eval.Value { return inner.run(c.arg(0), key) }))
		},
	}
}

func (c call) onePair() content { return content{items: []eval.Value{c.M.Tuple(c.arg(0), c.arg(1))}} }

// without lists the receiver's pairs, except for some keys.
func (c call) without(keys content) content {
	kept := c.sift(c.contentOf(c.column(0)), keys, false)
	for i, key := range kept.items {
		kept.items[i] = c.M.Tuple(key, c.M.Index(c.Recv, key, c.Whole))
	}
	return kept
}

// mapBuilder marks one of Guava's builders.
const mapBuilder = "ImmutableMap.Builder"

// put gives the value that it replaces. A builder's gives the builder.
func put(c call) eval.Value {
	entries := c.entries()
	old := c.M.Lookup(entries, c.arg(0))
	c.putAll(entries, c.onePair())
	switch {
	case entries.Class == mapBuilder:
		return entries
	case c.scala() && entries.Class != javaMap:
		return c.perhaps(old)
	}
	return cmp.Or(old, null)
}

func mapMutators() table {
	ifAbsent := func(compute func(call) eval.Value) func(call) eval.Value {
		return func(c call) eval.Value {
			return c.lookupOr(func() eval.Value {
				v := compute(c)
				c.M.Put(c.entries(), c.arg(0), v)
				return v
			})
		}
	}
	return table{
		"put setProperty":             put,
		"update":                      func(c call) eval.Value { return c.putAll(c.entries(), c.onePair()) },
		"+= addOne":                   func(c call) eval.Value { return c.putAll(c.entries(), spread(c.Args)) },
		"++= putAll addAll":           func(c call) eval.Value { return c.putAll(c.entries(), c.contentOf(c.arg(0))) },
		"putIfAbsent getOrElseUpdate": ifAbsent(func(c call) eval.Value { return c.force(c.arg(1)) }),
		"computeIfAbsent":             ifAbsent(func(c call) eval.Value { return c.run(c.arg(1), c.arg(0)) }),
		"-=":                          inPlace("-"),
		"--=":                         inPlace("--"),
		"clear":                       func(c call) eval.Value { return c.refill(c.entries(), content{}) },
		"load":                        loadProperties,
		"remove": func(c call) eval.Value {
			old := c.Invoke(c.Recv, "get", c.arg(0))
			inPlace("-")(c)
			return old
		},
	}
}
