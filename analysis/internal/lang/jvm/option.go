package jvm

import (
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

func (c call) some(v eval.Value) eval.Value { return c.M.NewList(ir.Option, []eval.Value{v}, nil) }
func (c call) none() eval.Value             { return c.M.NewList(ir.Option, nil, nil) }

// perhaps is an Option of a value that may be null or absent. For an unknown
// it forks, so that a default for an argument or a variable is assumed.
func (c call) perhaps(v eval.Value) eval.Value {
	if v == nil {
		return c.none()
	}
	return c.branch(c.operate("==", v, null), c.none, func() eval.Value { return c.some(v) })
}

// failure is the error in a Failure or a Left, or nil.
func (c call) failure(v eval.Value) eval.Value {
	if first, second, ok := c.pair(v); ok {
		if tag, _ := eval.KnownString(first); tag == TagFailure || tag == TagLeft {
			return second
		}
	}
	return nil
}

// either takes one of two ways, by whether the receiver holds a value.
func (c call) either(present func(eval.Value) eval.Value, absent func() eval.Value) eval.Value {
	return c.branch(nonEmpty(c), func() eval.Value { return present(c.M.Index(c.Recv, eval.Int(0), c.Whole)) }, absent)
}

func itself(v eval.Value) eval.Value { return v }

// optionMethods serve Optional, Option, Try and Either. What they lack is the list's.
func optionMethods() table {
	stay := func(c call) func() eval.Value { return func() eval.Value { return c.Recv } }
	return table{
		"orElseThrow": func(c call) eval.Value {
			return c.either(itself, func() eval.Value { return c.M.Throw(c.Whole, "orElseThrow") })
		},
		"get getAsInt getAsDouble join":         func(c call) eval.Value { return c.M.Index(c.seq(c.content()), eval.Int(0), c.Whole) },
		"isDefined isPresent isSuccess isRight": nonEmpty,
		"isFailure isLeft":                      negated(nonEmpty),
		"getOrElse":                             getOrElse,
		"orNull":                                func(c call) eval.Value { return getOrElse(c.on(c.Recv)) },
		"orElseGet":                             func(c call) eval.Value { return c.either(itself, func() eval.Value { return c.run(c.arg(0)) }) },
		"toOption":                              func(c call) eval.Value { return c.make(ir.Option, c.content()) },
		"toEither toTry right":                  receiver,
		"orElse": func(c call) eval.Value {
			if c.scala() && (c.arg(0).TypeName() == "Option" || isFunction(c.arg(0))) {
				return c.either(c.some, func() eval.Value { return c.force(c.arg(0)) })
			}
			return getOrElse(c)
		},
		"map thenApply thenApplyAsync": func(c call) eval.Value {
			return c.either(func(v eval.Value) eval.Value { return c.some(c.run(c.arg(0), v)) }, stay(c))
		},
		"flatMap thenCompose": func(c call) eval.Value {
			return c.either(func(v eval.Value) eval.Value { return c.run(c.arg(0), v) }, stay(c))
		},
		"foreach ifPresent ifPresentOrElse thenAccept": func(c call) eval.Value {
			c.either(func(v eval.Value) eval.Value { c.run(c.arg(0), v); return null }, func() eval.Value {
				if len(c.Args) > 1 {
					c.run(c.arg(1))
				}
				return null
			})
			return null
		},
		"fold": foldOption,
		"recover recoverWith": func(c call) eval.Value {
			return c.either(c.some, func() eval.Value {
				v := c.run(c.arg(0), c.notFollowed())
				if c.Name == "recover" {
					return c.some(v)
				}
				return v
			})
		},
	}
}

func getOrElse(c call) eval.Value {
	return c.either(itself, func() eval.Value { return c.force(c.arg(0)) })
}

// foldOption is opt.fold(default)(f), or either.fold(onLeft, onRight).
func foldOption(c call) eval.Value {
	if len(c.Args) == 2 {
		return c.either(func(v eval.Value) eval.Value { return c.run(c.arg(1), v) }, func() eval.Value {
			if failure := c.failure(c.Recv); failure != nil {
				return c.run(c.arg(0), failure)
			}
			return c.run(c.arg(0), c.notFollowed())
		})
	}
	return c.curried(func(next call) eval.Value {
		return c.either(func(v eval.Value) eval.Value { return next.run(next.arg(0), v) }, func() eval.Value { return c.force(c.arg(0)) })
	})
}

// tupleMethods also serve Map.Entry and the Pair of Commons Lang.
func tupleMethods() table {
	part := func(i int) func(call) eval.Value {
		return func(c call) eval.Value { return c.M.Index(c.Recv, eval.Int(i), c.Whole) }
	}
	methods := table{
		"getKey getLeft":    part(0),
		"getValue getRight": part(1),
		"swap":              func(c call) eval.Value { return c.make(ir.Tuple, reversed(c.content())) },
		"productIterator":   func(c call) eval.Value { return c.seq(c.content()) },
		"zipped":            func(c call) eval.Value { return c.zip(c.contentOf(part(0)(c)), c.contentOf(part(1)(c))) },
	}
	const longestTuple = 22
	for i := range longestTuple {
		methods["_"+strconv.Itoa(i+1)] = part(i)
	}
	return methods
}
