package jvm

import (
	"slices"

	"faultline/analysis/internal/eval"
)

func listSlices() table {
	return table{
		"take limit":    span(func(n, _, _ int) (int, int) { return 0, n }),
		"drop skip":     span(func(n, _, size int) (int, int) { return n, size }),
		"takeRight":     span(func(n, _, size int) (int, int) { return size - n, size }),
		"dropRight":     span(func(n, _, size int) (int, int) { return 0, size - n }),
		"init":          span(func(_, _, size int) (int, int) { return 0, size - 1 }),
		"slice subList": span(func(from, to, _ int) (int, int) { return from, to }),
		"splitAt": func(c call) eval.Value {
			return c.M.Tuple(c.Invoke(c.Recv, "take", c.arg(0)), c.Invoke(c.Recv, "drop", c.arg(0)))
		},
		"tail":                              span(func(_, _, size int) (int, int) { return 1, size }),
		"by":                                stepped,
		"reverse reversed":                  func(c call) eval.Value { return c.like(reversed(c.content())) },
		"distinct":                          func(c call) eval.Value { all := c.content(); return c.like(content{c.M.Distinct(all.items), all.rest}) },
		"++ union concat appendedAll :++ |": func(c call) eval.Value { return c.grown(c.content().plus(c.contentOf(c.arg(0)))) },
		"::: ++: prependedAll":              func(c call) eval.Value { return c.grown(c.contentOf(c.arg(0)).plus(c.content())) },
		":+ appended incl +":                appended,
		":: +: #:: prepended":               func(c call) eval.Value { return c.grown(spread(c.Args).plus(c.content())) },
		"- excl":                            func(c call) eval.Value { return c.like(c.subtract(c.content(), spread(c.Args))) },
		"-- diff &~ removedAll":             func(c call) eval.Value { return c.like(c.subtract(c.content(), c.contentOf(c.arg(0)))) },
		"intersect &":                       func(c call) eval.Value { return c.like(c.sift(c.content(), c.contentOf(c.arg(0)), true)) },
		"updated": func(c call) eval.Value {
			copied := c.seq(c.content())
			c.operate("[]=", copied, c.arg(0), c.arg(1))
			return copied
		},
		"flatten":     func(c call) eval.Value { all := c.content(); return c.flatten(all.items, all.rest) },
		"zip lazyZip": func(c call) eval.Value { return c.zip(c.content(), c.contentOf(c.arg(0))) },
		"zipWithIndex": func(c call) eval.Value {
			return c.zip(c.content(), c.contentOf(c.count(eval.Int(0), size(c), null, false)))
		},
		"unzip":           func(c call) eval.Value { return c.M.Tuple(c.column(0), c.column(1)) },
		"grouped sliding": closed(windows),
		"combinations":    closed(pairings),
	}
}

func appended(c call) eval.Value {
	more := spread(c.Args)
	if entries, ok := c.Recv.(*eval.Map); ok && len(more.items) == 1 {
		if _, _, isPair := c.pair(more.items[0]); isPair {
			return c.putAll(c.M.CopyMap(entries), more)
		}
	}
	return c.grown(c.content().plus(more))
}

// grown is like, but an Option that is added to gives a list.
func (c call) grown(all content) eval.Value {
	if c.Recv.TypeName() == "Option" {
		return c.seq(all)
	}
	return c.like(all)
}

// span makes a method that keeps the items between two positions.
func span(bounds func(first, second, size int) (from, to int)) func(call) eval.Value {
	return func(c call) eval.Value {
		all := c.content()
		if all.rest != nil || slices.ContainsFunc(c.Args, func(v eval.Value) bool { _, ok := v.(eval.Int); return !ok }) {
			return c.like(content{rest: c.because(c.Values()...)})
		}
		first, _ := c.integer(0)
		second, _ := c.integer(1)
		from, to := bounds(first, second, len(all.items))
		to = max(0, min(to, len(all.items)))
		return c.like(content{items: all.items[max(0, min(from, to)):to]})
	}
}

func reversed(all content) content {
	all.items = slices.Clone(all.items)
	slices.Reverse(all.items)
	return all
}

// sift keeps the items that are among others, or those that are not.
func (c call) sift(all, others content, among bool) content {
	kept := content{rest: all.rest}
	for _, item := range all.items {
		if found, known := c.M.Contains(others.items, others.rest, item); !known && among && others.rest.StandsFor(item) && (kept.rest == nil || kept.rest == others.rest) {
			kept.rest = others.rest
		} else if !known {
			kept.rest = c.because(append([]eval.Value{item, c.seq(others)}, others.items...)...)
			kept.rest.Maker = "" // It stands for this item too, which others did not make.
		} else if found == among {
			kept.items = append(kept.items, item)
		}
		if !c.M.Spend(0, c.Whole) {
			break
		}
	}
	return kept
}

// subtract takes away one occurrence of an item for each in others.
func (c call) subtract(all, others content) content {
	for _, other := range others.items {
		at, known := indexOf(c.on(null, other), all.items).(eval.Int)
		if !known || !c.M.Spend(len(all.items)/8, c.Whole) {
			return c.sift(all, others, false)
		} else if at >= 0 {
			all.items = slices.Concat(all.items[:at], all.items[at+1:])
		}
	}
	if others.rest != nil {
		lacked := slices.DeleteFunc(slices.Clone(all.items), func(item eval.Value) bool { return !others.rest.Lacks(item) })
		return content{lacked, c.because(others.rest)}
	}
	return all
}

func (c call) flatten(parts []eval.Value, rest *eval.Unknown) eval.Value {
	return c.M.Split(parts, func() eval.Value {
		flat := content{rest: rest}
		for _, part := range parts {
			inner := c.contentOf(part)
			if flat.items = append(flat.items, inner.items...); flat.rest == nil {
				flat.rest = inner.rest
			}
			if len(flat.items) > eval.MaxItems {
				break
			}
		}
		return c.like(flat)
	})
}

func (c call) zip(left, right content) eval.Value {
	if left.rest != nil || right.rest != nil {
		return c.seq(content{rest: left.plus(right).rest})
	}
	pairs := make([]eval.Value, min(len(left.items), len(right.items)))
	for i := range pairs {
		pairs[i] = c.M.Tuple(left.items[i], right.items[i])
	}
	return c.M.Seq(pairs...)
}

// column lists one part of each tuple.
func (c call) column(i eval.Int) eval.Value {
	all := c.content()
	parts := make([]eval.Value, len(all.items))
	for j, item := range all.items {
		parts[j] = c.M.Index(item, i, c.Whole)
	}
	return c.seq(content{parts, all.rest})
}

func windows(c call, items []eval.Value) eval.Value {
	width, ok := c.integer(0)
	step, stepped := c.integer(1)
	if c.Name == "grouped" {
		step = width
	} else if !stepped {
		step = 1
	}
	if !ok || width < 1 || step < 1 {
		return nil
	}
	var found []eval.Value
	for start, end := 0, 0; start < len(items) && end < len(items); start += step {
		end = min(start+width, len(items))
		found = append(found, c.M.Seq(items[start:end]...))
	}
	return c.M.Seq(found...)
}

// pairings lists the combinations of two, as for the interactions of features.
func pairings(c call, items []eval.Value) eval.Value {
	if c.arg(0) != eval.Int(2) || len(items)*len(items) > eval.MaxItems {
		return nil
	}
	var found []eval.Value
	for i, first := range items {
		for _, second := range items[i+1:] {
			found = append(found, c.M.Seq(first, second))
		}
	}
	return c.M.Seq(found...)
}

func copies(n int, item eval.Value) content {
	return content{items: slices.Repeat([]eval.Value{item}, max(0, min(n, eval.MaxItems+1)))}
}
