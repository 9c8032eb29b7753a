package jvm

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

func collectionStatics() table {
	listOf := func(c call) eval.Value { return c.seq(c.varargs(c.Args)) }
	copyOf := func(c call) eval.Value { return c.seq(c.contentOf(c.arg(0))) }
	return table{
		members("List ImmutableList Stream IntStream", "of builder") + "Lists.newArrayList Lists.newLinkedList Collections.emptyList Stream.empty": listOf,
		members("Set ImmutableSet EnumSet", "of") + "Sets.newHashSet Sets.newLinkedHashSet Collections.emptySet Collections.singleton": func(c call) eval.Value {
			return c.make(ir.Set, c.varargs(c.Args))
		},
		members("Map ImmutableMap", "of") + "Collections.emptyMap Collections.singletonMap": alternating,
		"ImmutableMap.builder": func(c call) eval.Value {
			builder := c.M.NewMap(nil)
			builder.Class = mapBuilder
			return builder
		},
		"Map.ofEntries Maps.newHashMap Maps.newLinkedHashMap":                                      func(c call) eval.Value { return c.javaMap(spread(c.Args)) },
		"Map.copyOf ImmutableMap.copyOf":                                                           func(c call) eval.Value { return c.javaMap(c.contentOf(c.arg(0))) },
		"Set.copyOf ImmutableSet.copyOf":                                                           shifted("toSet"),
		"List.copyOf ImmutableList.copyOf Iterables.toArray StreamSupport.stream ArrayUtils.clone": copyOf,
		"Collections.singletonList":                                                                func(c call) eval.Value { return c.M.Seq(c.Args...) },
		"Collections.nCopies":                                                                      func(c call) eval.Value { return c.array(c.arg(0), c.arg(1)) },
		"EnumSet.allOf":                                                                            shifted("values"),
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
		"Collections.disjoint":                                        func(c call) eval.Value { return c.Invoke(c.Invoke(c.arg(0), "intersect", c.arg(1)), "isEmpty") },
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
