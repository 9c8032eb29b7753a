package pylib

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/eval"
)

func chain(c *eval.Call, parts []eval.Value, rest *eval.Unknown) *eval.List {
	out := list(c, nil, rest)
	for _, part := range parts {
		c.M.Extend(out, part, c.Whole)
	}
	return out
}

func product(c *eval.Call) eval.Value {
	times, ok := whole(c.Arg(-1, "repeat"), 1)
	if !ok || times < 0 || times > maxNesting {
		return nil
	}
	rows := [][]eval.Value{nil}
	var rest *eval.Unknown
	for _, factor := range slices.Repeat(c.Args, times) {
		items, open := each(c, factor)
		if rest = cmp.Or(rest, open); len(rows)*len(items) > maxRange {
			return nil
		}
		var longer [][]eval.Value
		for _, row := range rows {
			for _, item := range items {
				longer = append(longer, append(slices.Clip(row), item))
			}
		}
		rows = longer
	}
	return tuples(c, rows, rest)
}

func tuples(c *eval.Call, rows [][]eval.Value, rest *eval.Unknown) eval.Value {
	items := make([]eval.Value, len(rows))
	for i, row := range rows {
		items[i] = c.M.Tuple(row...)
	}
	return list(c, items, rest)
}

// arrangements makes combinations, whose positions ascend, and permutations.
func arrangements(ascending bool) function {
	return func(c *eval.Call) eval.Value {
		items, rest := each(c, c.Arg(0))
		size, ok := whole(c.Arg(1, "r"), len(items))
		if !ok || rest != nil || size > maxNesting {
			return nil
		}
		picks := [][]int{nil}
		for range size {
			if len(picks)*len(items) > 4*maxRange {
				return nil
			}
			var longer [][]int
			for _, pick := range picks {
				for i := range items {
					if !slices.ContainsFunc(pick, func(j int) bool { return j == i || ascending && j > i }) {
						longer = append(longer, append(slices.Clip(pick), i))
					}
				}
			}
			picks = longer
		}
		rows := make([][]eval.Value, len(picks))
		for i, pick := range picks {
			rows[i] = picked(items, pick)
		}
		return tuples(c, rows, nil)
	}
}

func islice(c *eval.Call) eval.Value {
	if len(c.Args) < 2 {
		return nil
	}
	return sliceList(c, chain(c, c.Args[:1], nil), sliceOf(c.Args[1:]))
}

func repeatItem(c *eval.Call) eval.Value {
	if len(c.Args) != 2 {
		return nil
	}
	return repeat(c, c.M.Seq(c.Args[0]), c.Args[1])
}
