package jvm

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// collector is a java.util.stream.Collector.
type collector struct {
	// finish makes the result on behalf of a call of collect.
	finish func(collect call, all content) eval.Value
}

func (*collector) TypeName() string { return "Collector" }

func collect(c call) eval.Value { return c.collect(c.arg(0), c.content()) }

func (c call) collect(how eval.Value, all content) eval.Value {
	if known, ok := how.(*collector); ok {
		return known.finish(c, all)
	}
	if how == null {
		return c.seq(all)
	}
	return c.because(how)
}

// collecting makes a function of Collectors, whose own call is made.
func collecting(finish func(made, c call, all content) eval.Value) func(call) eval.Value {
	return func(made call) eval.Value {
		return &collector{func(c call, all content) eval.Value { return finish(made, c, all) }}
	}
}

func collectors() table {
	return table{
		"Collectors.toList Collectors.toUnmodifiableList ImmutableList.toImmutableList": collecting(func(_, c call, all content) eval.Value { return c.seq(all) }),
		"Collectors.toSet Collectors.toUnmodifiableSet ImmutableSet.toImmutableSet":     collecting(func(_, c call, all content) eval.Value { return c.make(ir.Set, all) }),
		"Collectors.counting": collecting(func(_, c call, all content) eval.Value { return size(c.on(c.seq(all))) }),
		"Collectors.toCollection": collecting(func(made, c call, all content) eval.Value {
			return c.on(c.run(made.arg(0))).extend(all)
		}),
		"Collectors.joining": collecting(func(made, c call, all content) eval.Value {
			if len(made.Args) == 3 {
				return mkString(c.on(c.seq(all), made.arg(1), made.arg(0), made.arg(2)))
			}
			return mkString(c.on(c.seq(all), made.Args...))
		}),
		"Collectors.toMap Collectors.toUnmodifiableMap": collecting(collectMap),
		"Collectors.groupingBy": collecting(func(made, c call, all content) eval.Value {
			return c.group(all, made.arg(0), func(same content) eval.Value { return c.collect(made.arg(max(1, len(made.Args)-1)), same) })
		}),
		"Collectors.partitioningBy": collecting(func(made, c call, all content) eval.Value {
			return tested(func(c call, v verdicts) eval.Value {
				return alternating(c.on(null, eval.Bool(false), c.collect(made.arg(1), v.keep(false)), eval.Bool(true), c.collect(made.arg(1), v.keep(true))))
			})(c.on(c.seq(all), made.arg(0)))
		}),
		"Collectors.mapping": collecting(func(made, c call, all content) eval.Value {
			return c.collect(made.arg(1), content{c.each(all, made.arg(0)), all.rest})
		}),
		"Collectors.collectingAndThen": collecting(func(made, c call, all content) eval.Value {
			return c.run(made.arg(1), c.collect(made.arg(0), all))
		}),
		"Comparator.naturalOrder Comparator.comparing Comparator.comparingInt Comparator.comparingDouble": comparator,
		"Comparator.reverseOrder Collections.reverseOrder":                                                func(c call) eval.Value { return c.when(len(c.Args) == 0, c.flipped(comparator(c))) },
		"Function.identity UnaryOperator.identity":                                                        func(c call) eval.Value { return c.curried(argument) },
		"Predicate.not": shifted("negate"),
	}
}

// collectMap is Collectors.toMap, whose third function merges the values of one key.
func collectMap(made, c call, all content) eval.Value {
	entries := c.javaMap(content{})
	pairs := c.each(all, c.curried(func(inner call) eval.Value {
		return c.M.Tuple(inner.run(made.arg(0), inner.arg(0)), inner.run(made.arg(1), inner.arg(0)))
	}))
	for _, pair := range pairs {
		if key, value, ok := c.pair(pair); ok && len(made.Args) > 2 {
			if found, _ := c.M.Truth(c.operate("in", key, entries)); found {
				pair = c.M.Tuple(key, c.run(made.arg(2), c.M.Lookup(entries, key), value))
			}
		}
		c.putAll(entries, content{items: []eval.Value{pair}})
	}
	return c.putAll(entries, content{rest: all.rest})
}

func functionMethods() table {
	chain := func(c call, first, second eval.Value) eval.Value {
		return c.curried(func(inner call) eval.Value { return inner.run(second, inner.run(first, inner.Args...)) })
	}
	return table{
		"andThen":  func(c call) eval.Value { return chain(c, c.Recv, c.arg(0)) },
		"compose":  func(c call) eval.Value { return chain(c, c.arg(0), c.Recv) },
		"negate":   func(c call) eval.Value { return chain(c, c.Recv, c.curried(negated(argument))) },
		"reversed": func(c call) eval.Value { return c.flipped(c.Recv) },
		"tupled": func(c call) eval.Value {
			return c.when(c.Bare, c.curried(func(inner call) eval.Value { return inner.run(c.Recv, inner.contentOf(inner.arg(0)).items...) }))
		},
		"and or": func(c call) eval.Value {
			return c.curried(func(inner call) eval.Value {
				return inner.operate(map[string]string{"and": "&", "or": "|"}[c.Name], inner.run(c.Recv, inner.Args...), inner.run(c.arg(0), inner.Args...))
			})
		},
		"thenComparing": func(c call) eval.Value { return c.notFollowed() },
	}
}
