package pylib

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// order compares as Python's < does, or reports that it can't.
func order(c *eval.Call, a, b eval.Value, depth int) (int, bool) {
	if x, ok := number(a); ok {
		y, ok := number(b)
		return cmp.Compare(x, y), ok
	}
	if x, ok := eval.KnownString(a); ok {
		y, ok := eval.KnownString(b)
		return cmp.Compare(x, y), ok
	}
	left, isList := a.(*eval.List)
	right, alsoList := b.(*eval.List)
	if !isList || !alsoList || depth == 0 || left.Kind == ir.Set || !c.M.Spend(1, c.Whole) {
		return 0, false
	}
	xs, xRest := each(c, left)
	ys, yRest := each(c, right)
	if xRest != nil || yRest != nil {
		return 0, false
	}
	for i := range min(len(xs), len(ys)) {
		if result, ok := order(c, xs[i], ys[i], depth-1); !ok || result != 0 {
			return result, ok
		}
	}
	return cmp.Compare(len(xs), len(ys)), true
}

// sortedList is the builtin. Of names that the data picks among, the order is not known in any case.
func sortedList(c *eval.Call) eval.Value {
	if c.M.Candidates(c.Arg(0)) != nil {
		return joinLists(c, ir.Sequence, c.Arg(0))
	}
	items, rest := sorted(c, c.Arg(0))
	return list(c, items, rest)
}

// sorted gives items that it can't order a rest, which says that their positions are not known.
func sorted(c *eval.Call, collection eval.Value) ([]eval.Value, *eval.Unknown) {
	items, rest := each(c, collection)
	type keyed struct{ key, item eval.Value }
	rows := make([]keyed, len(items))
	for i, item := range items {
		rows[i] = keyed{item, item}
		if key := c.Arg(-1, "key"); !absent(key) {
			rows[i].key = c.Apply(key, item)
		}
	}
	applyToRest(c, c.Arg(-1, "key"), rest, false)
	reverse, sure := flag(c, c.Arg(-1, "reverse"))
	slices.SortStableFunc(rows, func(a, b keyed) int {
		if reverse {
			a, b = b, a
		}
		result, ok := order(c, a.key, b.key, maxNesting)
		sure = sure && ok
		return result
	})
	if !sure {
		if shuffled := c.M.Shuffled(items, c.Whole); shuffled != nil {
			return shuffled, rest
		}
		return items, cmp.Or(rest, c.Unknown("the order that "+c.Whole.Brief()+" gives is not known"))
	}
	out := make([]eval.Value, len(rows))
	for i, row := range rows {
		out[i] = row.item
	}
	return out, rest
}

func extreme(sign int) function {
	return func(c *eval.Call) eval.Value {
		items, rest := c.Args, (*eval.Unknown)(nil)
		if len(items) == 1 {
			items, rest = each(c, items[0])
		}
		if rest != nil {
			applyToRest(c, c.Arg(-1, "key"), rest, false)
			return nil
		}
		best, bestKey := c.Arg(-1, "default"), eval.Value(nil)
		for i, item := range items {
			key := item
			if fn := c.Arg(-1, "key"); !absent(fn) {
				key = c.Apply(fn, item)
			}
			result, ok := order(c, key, bestKey, maxNesting)
			if i > 0 && !ok {
				return c.M.OneOf(items, c.Whole)
			}
			if i == 0 || result == sign {
				best, bestKey = item, key
			}
		}
		return best
	}
}
