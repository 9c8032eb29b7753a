package jvm

import (
	"slices"

	"faultline/analysis/internal/eval"
)

func listTransforms() table {
	return table{
		"map mapToObj mapToInt mapToLong mapToDouble": mapped,
		"flatMap": func(c call) eval.Value { all := c.content(); return c.flatten(c.each(all, c.arg(0)), all.rest) },
		"foreach forEach forEachOrdered forEachRemaining": func(c call) eval.Value { c.each(c.content(), c.arg(0)); return null },
		"peek tapEach":      func(c call) eval.Value { c.each(c.content(), c.arg(0)); return c.Recv },
		"filter withFilter": tested(func(c call, v verdicts) eval.Value { return c.like(v.keep(true)) }),
		"filterNot":         tested(func(c call, v verdicts) eval.Value { return c.like(v.keep(false)) }),
		"partition":         tested(func(c call, v verdicts) eval.Value { return c.M.Tuple(c.like(v.keep(true)), c.like(v.keep(false))) }),
		"takeWhile":         tested(func(c call, v verdicts) eval.Value { return c.like(v.around(false, true)) }),
		"dropWhile":         tested(func(c call, v verdicts) eval.Value { return c.like(v.around(false, false)) }),
		"span": tested(func(c call, v verdicts) eval.Value {
			return c.M.Tuple(c.like(v.around(false, true)), c.like(v.around(false, false)))
		}),
		"find":                   tested(func(c call, v verdicts) eval.Value { return c.on(c.seq(v.around(true, false))).optionAt(0) }),
		"indexWhere":             tested(indexWhere),
		"exists anyMatch":        anyIs(true),
		"noneMatch":              negated(anyIs(true)),
		"forall allMatch":        negated(anyIs(false)),
		"count":                  count,
		"groupBy":                func(c call) eval.Value { return c.group(c.content(), c.arg(0), c.seq) },
		"sorted sortBy sortWith": func(c call) eval.Value { return c.seq(c.sorted(c.content())) },
		"distinctBy": func(c call) eval.Value {
			return c.Invoke(c.group(c.content(), c.arg(0), func(same content) eval.Value { return c.M.Index(c.seq(same), eval.Int(0), c.Whole) }), "values")
		},
	}
}

func mapped(c call) eval.Value {
	all := c.content()
	return c.like(content{c.each(all, c.arg(0)), all.rest})
}

// verdicts are what a predicate said of each item.
type verdicts struct {
	content
	// truths has nil for an item where the answer is not known, and doubt says why.
	truths []eval.Value
	doubt  *eval.Unknown
}

// tested makes a method that applies a predicate to each item first.
func tested(conclude func(call, verdicts) eval.Value) func(call) eval.Value {
	return func(c call) eval.Value {
		all := c.content()
		answers := c.each(all, c.arg(0))
		return c.M.Split(answers, func() eval.Value {
			v := verdicts{content: all, truths: make([]eval.Value, len(all.items))}
			for i := range all.items {
				var answer eval.Value = c.notFollowed()
				if i < len(answers) {
					answer = answers[i]
				}
				if truth, known := c.M.Truth(answer); known {
					v.truths[i] = eval.Bool(truth)
				} else if v.doubt == nil {
					v.doubt = c.because(answer)
				}
			}
			return conclude(c, v)
		})
	}
}

// keep gives the items with one answer. Those that may have it are a part of the rest.
func (v verdicts) keep(answer eval.Bool) content {
	kept := v.plus(content{rest: v.doubt})
	kept.items = nil
	for i, truth := range v.truths {
		if truth == answer {
			kept.items = append(kept.items, v.items[i])
		}
	}
	return kept
}

// around gives the items before the first with an answer, or those from it on.
func (v verdicts) around(answer eval.Bool, before bool) content {
	at := slices.IndexFunc(v.truths, func(truth eval.Value) bool { return truth != !answer })
	switch {
	case v.rest != nil:
		return content{rest: v.rest}
	case at < 0:
		at = len(v.items)
	case v.truths[at] == nil:
		return content{rest: v.doubt}
	}
	if before {
		return content{items: v.items[:at]}
	}
	return content{items: v.items[at:]}
}

func indexWhere(c call, v verdicts) eval.Value {
	before := v.around(true, true)
	if before.rest == nil && len(before.items) == len(v.items) {
		return eval.Int(-1)
	}
	return size(c.on(c.seq(before)))
}

func anyIs(answer eval.Bool) func(call) eval.Value {
	return tested(func(c call, v verdicts) eval.Value {
		kept := v.keep(answer)
		if len(kept.items) == 0 && kept.rest != nil {
			return c.because(kept.rest)
		}
		return eval.Bool(len(kept.items) > 0)
	})
}

func count(c call) eval.Value {
	if len(c.Args) == 0 {
		return size(c)
	}
	return c.Invoke(c.Invoke(c.Recv, "filter", c.arg(0)), "size")
}

// group makes a map from each key that a function gives to what finish makes of its items.
func (c call) group(all content, key eval.Value, finish func(content) eval.Value) eval.Value {
	keys := c.each(all, key)
	for _, key := range keys {
		if all.rest == nil {
			all.rest = c.doubt(key)
		}
	}
	groups := c.M.NewMap(all.rest)
	for _, key := range c.M.Distinct(keys) {
		if !c.M.Spend(len(keys)/4, c.Whole) {
			break
		}
		same := content{rest: all.rest}
		for i, other := range keys {
			if equal, known := c.M.Equal(key, other); equal && known {
				same.items = append(same.items, all.items[i])
			}
		}
		c.M.Put(groups, key, finish(same))
	}
	return groups
}

// sorted orders items as the call asks: by themselves, a key, a comparator or a
// less-than. If one comparison is not known, nothing is known of any position.
func (c call) sorted(all content) content {
	keys, fn := all.items, c.arg(0)
	if byKey := c.Name == "sortBy" || c.Name == "minBy" || c.Name == "maxBy"; byKey {
		keys, fn = c.each(content{items: all.items}, fn), null
	}
	order, known := make([]int, len(keys)), len(keys) == len(all.items)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) (sign int) {
		if known = known && c.M.Spend(1, c.Whole); known {
			sign, known = c.order(fn, keys[i], keys[j])
		}
		return sign
	})
	if !known {
		if shuffled := c.M.Shuffled(all.items, c.Whole); shuffled != nil {
			return content{shuffled, all.rest}
		}
		return content{rest: c.because(keys...)}
	}
	items := make([]eval.Value, len(order))
	for i, from := range order {
		items[i] = all.items[from]
	}
	return content{items, all.rest}
}

// order compares two values by a function, or naturally if that is null.
func (c call) order(fn, a, b eval.Value) (sign int, known bool) {
	if fn != null {
		switch answer := c.run(fn, a, b).(type) {
		case eval.Int:
			return int(max(-1, min(answer, 1))), true
		case eval.Bool:
			// A stable sort only asks whether the result is below zero.
			return map[eval.Bool]int{true: -1}[answer], true
		}
		return 0, false
	}
	a1, a2, isPair := c.pair(a)
	b1, b2, alsoPair := c.pair(b)
	if !isPair || !alsoPair {
		return compare(a, b)
	}
	if sign, known = compare(a1, b1); sign == 0 && known {
		return compare(a2, b2)
	}
	return sign, known
}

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

func extreme(position eval.Int) func(call) eval.Value {
	pick := closed(func(c call, items []eval.Value) eval.Value {
		return c.M.Index(c.seq(c.sorted(content{items: items})), position, c.Whole)
	})
	return func(c call) eval.Value {
		if c.scala() {
			return pick(c)
		}
		return optional(pick)(c)
	}
}
