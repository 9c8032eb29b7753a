package jvm

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/ir"
)

// The names of collection classes.
const (
	scalaSequences = "Seq List Array Vector IndexedSeq Iterable Iterator Stream LazyList Buffer ArrayBuffer ListBuffer ArraySeq WrappedArray Queue Stack MutableList"
	scalaSets      = "Set HashSet LinkedHashSet ListSet"
	sortedSets     = "SortedSet TreeSet"
	scalaMaps      = "Map HashMap LinkedHashMap ListMap"
	sortedMaps     = "SortedMap TreeMap"
)

// members spells each of some members of each of some classes.
func members(classes, names string) string {
	var all []string
	for class := range strings.FieldsSeq(classes) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, class+"."+name)
		}
	}
	return strings.Join(all, " ") + " "
}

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

func collectionStatics() table {
	listOf := func(c call) eval.Value { return c.seq(c.varargs(c.Args)) }
	copyOf := func(c call) eval.Value { return c.seq(c.contentOf(c.arg(0))) }
	return table{
		members("List ImmutableList Stream IntStream", "of builder") + "Lists.newArrayList Lists.newLinkedList Collections.emptyList Stream.empty": listOf,
		members("Set ImmutableSet EnumSet", "of") + "Sets.newHashSet Sets.newLinkedHashSet Collections.emptySet Collections.singleton": func(c call) eval.Value {
			return c.make(ir.Set, c.varargs(c.Args))
		},
		members("Map ImmutableMap", "of builder") + "Collections.emptyMap Collections.singletonMap": alternating,
		"Map.ofEntries Maps.newHashMap Maps.newLinkedHashMap":                                       func(c call) eval.Value { return c.javaMap(spread(c.Args)) },
		"Map.copyOf ImmutableMap.copyOf":                                                            func(c call) eval.Value { return c.javaMap(c.contentOf(c.arg(0))) },
		"Set.copyOf ImmutableSet.copyOf":                                                            shifted("toSet"),
		"List.copyOf ImmutableList.copyOf Iterables.toArray StreamSupport.stream ArrayUtils.clone":  copyOf,
		"Collections.singletonList":                                                                 func(c call) eval.Value { return c.M.Seq(c.Args...) },
		"Collections.nCopies":                                                                       func(c call) eval.Value { return c.array(c.arg(0), c.arg(1)) },
		"EnumSet.allOf":                                                                             shifted("values"),
		"Arrays.asList": func(c call) eval.Value {
			if array, ok := c.arg(0).(*eval.List); ok && len(c.Args) == 1 && array.Kind == ir.Sequence && !c.scala() {
				return array
			}
			return listOf(c)
		},
		"Arrays.stream Arrays.copyOfRange ArrayUtils.subarray": func(c call) eval.Value {
			if len(c.Args) == 1 {
				return copyOf(c)
			}
			return shifted("slice")(c)
		},
		"Arrays.copyOf": func(c call) eval.Value {
			array := c.array(c.arg(1), null)
			return c.copyInto(c.contentOf(c.Invoke(c.arg(0), "take", c.arg(1))), array, eval.Int(0))
		},
		"System.arraycopy Array.copy": func(c call) eval.Value {
			part := c.Invoke(c.arg(0), "slice", c.arg(1), c.operate("+", c.arg(1), c.arg(4)))
			if c.arg(1) == eval.Int(0) && c.arg(4) == size(c.on(c.arg(0))) {
				part = c.arg(0)
			}
			c.copyInto(c.contentOf(part), c.arg(2), c.arg(3))
			return null
		},
		"Arrays.fill": func(c call) eval.Value {
			if len(c.Args) != 2 {
				return nil
			}
			return c.on(c.arg(0)).become(c.contentOf(c.array(size(c.on(c.arg(0))), c.arg(1))))
		},
		"Arrays.setAll": func(c call) eval.Value {
			return c.on(c.arg(0)).become(c.contentOf(c.Invoke(c.Invoke(c.arg(0), "indices"), "map", c.arg(1))))
		},
		"Arrays.toString": func(c call) eval.Value {
			return mkString(c.on(c.arg(0), eval.Plain("["), eval.Plain(", "), eval.Plain("]")))
		},
		"Collections.addAll":           func(c call) eval.Value { return c.on(c.arg(0)).extend(c.varargs(c.from(1))) },
		"Collections.reverse":          func(c call) eval.Value { return c.on(c.arg(0)).become(reversed(c.contentOf(c.arg(0)))) },
		"Collections.sort Arrays.sort": shifted("sort"),
		"Lists.reverse":                shifted("reverse"),
		"Lists.transform Iterables.transform Collections2.transform":  shifted("map"),
		"Iterables.filter Collections2.filter":                        shifted("filter"),
		"Sets.union":                                                  shifted("union"),
		"Sets.intersection":                                           shifted("intersect"),
		"Sets.difference ListUtils.subtract CollectionUtils.subtract": shifted("diff"),
		"ArrayUtils.contains":                                         shifted("contains"),
		"ArrayUtils.indexOf":                                          shifted("indexOf"),
		"Array.getLength":                                             shifted("size"),
		"ArrayUtils.add":                                              func(c call) eval.Value { return c.when(len(c.Args) == 2, shifted(":+")(c)) },
		"ArrayUtils.removeElement ArrayUtils.removeElements":          func(c call) eval.Value { return c.seq(c.subtract(c.contentOf(c.arg(0)), c.varargs(c.from(1)))) },
		"ArrayUtils.remove": func(c call) eval.Value {
			array := copyOf(c)
			c.on(array).removeAt(c.arg(1))
			return array
		},
		members("Collections", "unmodifiableList unmodifiableSet unmodifiableMap unmodifiableCollection synchronizedList") +
			members("JavaConverters JavaConversions CollectionConverters", converters): argument,
	}
}

const converters = "asScala asJava asScalaBuffer asScalaSet asScalaIterator asScalaBufferConverter asScalaIteratorConverter asScalaSetConverter " +
	"collectionAsScalaIterable collectionAsScalaIterableConverter iterableAsScalaIterable iterableAsScalaIterableConverter " +
	"mapAsScalaMap mapAsScalaMapConverter mapAsJavaMap mapAsJavaMapConverter seqAsJavaList seqAsJavaListConverter " +
	"bufferAsJavaList asJavaCollection asJavaIterable asJavaIterator"

// alternating makes a map of arguments that are keys and values in turn.
func alternating(c call) eval.Value {
	var pairs content
	for i := 0; i+1 < len(c.Args); i += 2 {
		pairs.items = append(pairs.items, c.M.Tuple(c.Args[i], c.Args[i+1]))
	}
	return c.javaMap(pairs)
}

// copyInto overwrites a part of an array. Where the positions are not known,
// the items are still among its members.
func (c call) copyInto(part content, array, position eval.Value) eval.Value {
	target := c.on(array)
	all := target.content()
	at, known := position.(eval.Int)
	switch {
	case all.rest != nil:
		return target.become(all.plus(part))
	case !known || part.rest != nil || at < 0 || at > eval.Int(len(all.items)-len(part.items)):
		return target.become(content{rest: c.because(position, c.seq(part))})
	}
	all = all.plus(content{})
	copy(all.items[at:], part.items)
	return target.become(all)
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
