package jvm

import (
	"slices"

	"faultline/analysis/internal/eval"
)

// sorted orders items as the call asks: by themselves, a key, a comparator or a
// less-than. If one comparison is not known, nothing is known of any position.
func (c call) sorted(all content) content {
	keys, fn := all.items, c.arg(0)
	if c.byKey() {
		keys, fn = c.each(all, fn), null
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

// byKey reports whether the call's function gives what to compare, and does not compare itself.
func (c call) byKey() bool { return c.Name == "sortBy" || c.Name == "minBy" || c.Name == "maxBy" }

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

func comparator(made call) eval.Value {
	return made.curried(func(c call) eval.Value {
		a, b := c.arg(0), c.arg(1)
		if len(made.Args) > 0 {
			a, b = c.run(made.arg(0), a), c.run(made.arg(0), b)
		}
		if sign, known := c.order(made.arg(1), a, b); known {
			return eval.Int(sign)
		}
		return c.because(a, b)
	})
}

func extreme(position eval.Int) func(call) eval.Value {
	pick := closed(func(c call, items []eval.Value) eval.Value {
		return c.M.Index(c.seq(c.sorted(content{items: items})), position, c.Whole)
	})
	return func(c call) eval.Value {
		if all := c.content(); all.rest != nil && c.byKey() {
			c.each(all, c.arg(0))
		}
		if c.scala() {
			return pick(c)
		}
		return optional(pick)(c)
	}
}
