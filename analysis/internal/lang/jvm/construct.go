package jvm

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// The names of collection classes.
const (
	scalaSequences = "Seq List Array Vector IndexedSeq Iterable Iterator Stream LazyList Buffer ArrayBuffer ListBuffer ArraySeq WrappedArray Queue Stack MutableList"
	scalaSets      = "Set HashSet LinkedHashSet ListSet"
	sortedSets     = "SortedSet TreeSet"
	scalaMaps      = "Map HashMap LinkedHashMap ListMap"
	sortedMaps     = "SortedMap TreeMap"
)

// initial is what a constructor is given: Scala's items, or with new a
// collection to copy. A capacity is nothing.
func (c call) initial() content {
	_, capacity := c.arg(0).(eval.Int)
	switch {
	case !c.New:
		return spread(c.Args)
	case len(c.Args) == 0 || capacity:
		return content{}
	}
	if size, ok := c.arg(0).(*eval.Unknown); ok && (strings.HasSuffix(size.Label, ".length") || strings.EqualFold(size.Type.Name, "int")) {
		return content{}
	}
	return c.contentOf(c.arg(0))
}

func newMap(pairs func(call) content) func(call) eval.Value {
	return func(c call) eval.Value {
		switch owner := SimpleName(strings.TrimSuffix(c.Path, "."+c.Name)); {
		case owner == "util" || owner == "concurrent" || !c.scala():
			return c.javaMap(pairs(c))
		case !c.New || owner == c.Name || strings.HasSuffix(owner, "mutable"):
			return c.toMap(pairs(c))
		}
		return nil // another wildcard import will tell whose map it is
	}
}

func constructors() table {
	inOrder := func(c call) content { return c.on(null).sorted(c.initial()) }
	return table{
		scalaSequences + " ArrayList LinkedList ArrayDeque CopyOnWriteArrayList": func(c call) eval.Value {
			if c.New && c.Name == "Array" {
				return c.array(c.arg(0), null)
			}
			if c.Name == "Stack" && (!c.scala() || strings.HasSuffix(c.Path, "util.Stack")) {
				return c.javaStack()
			}
			return c.seq(c.initial())
		},
		scalaSets:  func(c call) eval.Value { return c.make(ir.Set, c.initial()) },
		sortedSets: func(c call) eval.Value { return c.make(ir.Set, inOrder(c)) },
		scalaMaps + " ConcurrentHashMap Hashtable Properties": newMap(call.initial),
		sortedMaps:                       newMap(inOrder),
		"EnumMap":                        newMap(func(call) content { return content{} }),
		"Some Success Right Optional.of": func(c call) eval.Value { return c.some(c.arg(0)) },
		"Option Optional.ofNullable Optional.fromNullable": func(c call) eval.Value { return c.perhaps(c.arg(0)) },
		"Optional.empty Optional.absent":                   call.none,
		"Left":                                             func(c call) eval.Value { return c.M.Tuple(eval.Plain(TagLeft), c.arg(0)) },
		"Failure":                                          func(c call) eval.Value { return c.M.Tuple(eval.Plain(TagFailure), c.arg(0)) },
		"Tuple1 Tuple2 Tuple3 Tuple4 Tuple5 SimpleEntry SimpleImmutableEntry ImmutablePair Map.entry Pair.of ImmutablePair.of": func(c call) eval.Value {
			return c.M.Tuple(c.Args...)
		},
		members(scalaSequences, "fill tabulate"): func(c call) eval.Value {
			return c.curried(func(next call) eval.Value { return next.fill(c) })
		},
		members(scalaSequences, "concat") + "ArrayUtils.addAll Iterables.concat ListUtils.union ObjectArrays.concat": concatenate,
		"Array.ofDim":       func(c call) eval.Value { return c.when(len(c.Args) == 1, c.array(c.arg(0), null)) },
		"Array.newInstance": func(c call) eval.Value { return c.array(c.arg(1), null) },
	}
}

// array makes an array of a size. Each item is a copy of its own if it is an array too.
func (c call) array(size, item eval.Value) eval.Value {
	n, known := size.(eval.Int)
	inner, nested := item.(*eval.List)
	if !known || n > longestRange || nested && n*eval.Int(len(c.contentOf(inner).items)) > longestRange {
		return c.seq(content{rest: c.because(size)})
	}
	all := copies(int(n), item)
	for i := 0; nested && i < len(all.items); i++ {
		all.items[i] = c.seq(c.contentOf(inner))
	}
	return c.seq(all)
}

// fill carries out the second list of Array.fill(n)(item) or tabulate(n)(f).
func (c call) fill(first call) eval.Value {
	if len(first.Args) != 1 {
		return first.notFollowed()
	}
	item := c.arg(0)
	if first.Name == "fill" {
		item = c.curried(func(inner call) eval.Value { return inner.force(c.arg(0)) })
	}
	return mapped(c.on(c.count(eval.Int(0), first.arg(0), null, false), item))
}

// concatenate joins collections. What is no collection is an item.
func concatenate(c call) eval.Value {
	var all content
	for _, arg := range c.Args {
		if _, class := arg.(*eval.Ref); class {
			continue
		} else if _, list := arg.(*eval.List); list || eval.IsUnknown(arg) {
			all = all.plus(c.contentOf(arg))
		} else {
			all.items = append(all.items, arg)
		}
	}
	return c.seq(all)
}

func constants() table {
	empty := func(kind ir.ListKind) func(call) eval.Value {
		return func(c call) eval.Value { return c.make(kind, content{}) }
	}
	text := func(s string) func(call) eval.Value { return func(call) eval.Value { return eval.Plain(s) } }
	return table{
		members(scalaSequences, "empty newBuilder") + "Nil Collections.EMPTY_LIST ArrayUtils.EMPTY_STRING_ARRAY": empty(ir.Sequence),
		members(scalaSets+" "+sortedSets, "empty newBuilder"):                                                    empty(ir.Set),
		"Option.empty": empty(ir.Option),
		members(scalaMaps+" "+sortedMaps, "empty newBuilder"): func(c call) eval.Value { return c.M.NewMap(nil) },
		"StringBuilder.newBuilder":                            newBuilder,
		"File.separator File.separatorChar Path.SEPARATOR":    text("/"),
		"StringUtils.EMPTY":                                   text(""),
		"StringUtils.SPACE":                                   text(" "),
		"System.lineSeparator":                                text("\n"),
		"Boolean.TRUE":                                        func(call) eval.Value { return eval.Bool(true) },
		"Boolean.FALSE":                                       func(call) eval.Value { return eval.Bool(false) },
		"sys.env":                                             variables(environment),
		"sys.props":                                           variables(systemProperties),
		"ConfigFactory.load ConfigSource.default":             loadConfig,
	}
}
