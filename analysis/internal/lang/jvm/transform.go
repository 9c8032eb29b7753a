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
		"peek tapEach": func(c call) eval.Value {
			if len(c.Args) == 0 { // A queue's, and not a stream's.
				return c.M.Index(c.Recv, eval.Int(0), c.Whole)
			}
			c.each(c.content(), c.arg(0))
			return c.Recv
		},
		"filter withFilter": tested(func(c call, v verdicts) eval.Value { return c.like(v.keep(true)) }),
		"filterNot":         tested(func(c call, v verdicts) eval.Value { return c.like(v.keep(false)) }),
		"partition":         tested(func(c call, v verdicts) eval.Value { return c.M.Tuple(c.like(v.keep(true)), c.like(v.keep(false))) }),
		"takeWhile":         tested(func(c call, v verdicts) eval.Value { return c.like(v.around(false, true)) }),
		"dropWhile":         tested(func(c call, v verdicts) eval.Value { return c.like(v.around(false, false)) }),
		"span": tested(func(c call, v verdicts) eval.Value {
			return c.M.Tuple(c.like(v.around(false, true)), c.like(v.around(false, false)))
		}),
		"find":                   tested(find),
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
	// standIn, unless nil, stands for all those items among the ones that pass, since each is looked for in one schema.
	standIn *eval.Unknown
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
					continue
				}
				standIn := c.M.Why(answer, c.Whole).StandIn(all.items[i])
				if v.doubt == nil {
					v.doubt, v.standIn = c.because(answer), standIn
				} else if standIn == nil || v.standIn != nil && standIn.Besides != v.standIn.Besides {
					v.standIn = nil
				}
			}
			return conclude(c, v)
		})
	}
}

// keep gives the items with one answer. Those that may have it are a part of the rest.
func (v verdicts) keep(answer eval.Bool) content {
	kept := v.plus(content{rest: v.doubt})
	if kept.items = nil; answer && v.rest == nil && v.standIn != nil {
		kept.rest = v.standIn
	}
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

func find(c call, v verdicts) eval.Value {
	if v.rest != nil && v.rest.Besides != nil {
		return c.on(c.seq(v.keep(true))).optionAt(0)
	}
	return c.on(c.seq(v.around(true, false))).optionAt(0)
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
