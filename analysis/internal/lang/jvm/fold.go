package jvm

import (
	"faultline/analysis/internal/eval"
)

func listFolds() table {
	return table{
		"foldLeft fold /:": func(c call) eval.Value {
			return c.curried(func(next call) eval.Value { return next.fold(c.content(), c.arg(0), next.arg(0)) })
		},
		"foldRight": func(c call) eval.Value {
			return c.curried(func(next call) eval.Value {
				return next.fold(reversed(c.content()), c.arg(0), next.flipped(next.arg(0)))
			})
		},
		"reduce reduceLeft":             reduce,
		"reduceRight":                   func(c call) eval.Value { return reduce(c.on(c.seq(reversed(c.content())), c.flipped(c.arg(0)))) },
		"reduceOption reduceLeftOption": optional(reduceFirst),
		"sum": closed(func(c call, items []eval.Value) (sum eval.Value) {
			sum = eval.Int(0)
			for _, item := range items {
				sum = c.operate("+", sum, item)
			}
			return sum
		}),
		"min minBy": extreme(0),
		"max maxBy": extreme(-1),
	}
}

func (c call) flipped(fn eval.Value) eval.Value {
	return c.curried(func(inner call) eval.Value { return inner.run(fn, inner.arg(1), inner.arg(0)) })
}

// fold runs once for an unknown rest, as a loop does. A collection that it
// builds is then open.
func (c call) fold(all content, start, fn eval.Value) eval.Value {
	for _, item := range all.items {
		if c.M.Stopped() {
			return start
		}
		start = c.run(fn, start, item)
	}
	if all.rest == nil {
		return start
	}
	result := c.M.NewCell(start)
	c.M.Repeat(all.rest, func() { c.M.Set(result, c.run(fn, start, all.rest.Derive("[]"))) })
	return c.M.Distribute(c.M.Get(result), func(v eval.Value) eval.Value {
		switch v.(type) {
		case *eval.List, *eval.Map:
			return c.on(v).like(content{rest: all.rest})
		}
		return v
	})
}

func reduce(c call) eval.Value {
	switch {
	case len(c.Args) > 1:
		return c.fold(c.content(), c.arg(0), c.arg(1))
	case c.scala():
		return reduceFirst(c)
	}
	return optional(reduceFirst)(c)
}

func reduceFirst(c call) eval.Value {
	all := c.content()
	if len(all.items) == 0 {
		return c.because(c.Recv)
	}
	return c.fold(content{all.items[1:], all.rest}, all.items[0], c.arg(0))
}

// optional makes a method give None on an empty collection, and else Some.
func optional(do func(call) eval.Value) func(call) eval.Value {
	return func(c call) eval.Value {
		return c.branch(nonEmpty(c), func() eval.Value { return c.some(do(c)) }, c.none)
	}
}
