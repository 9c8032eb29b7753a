package pylib

import (
	"slices"

	"faultline/analysis/internal/eval"
)

var iteration = map[string]function{
	"range":     numbers,
	"xrange":    numbers,
	"enumerate": enumerate,
	"zip":       func(c *eval.Call) eval.Value { return zip(c, c.Args, nil) },
	"map":       mapItems,
	"filter":    filter(true),
	"sorted":    sortedList,
	"reversed":  reversed,
	"any":       quantifier(true),
	"all":       quantifier(false),
	"sum":       sum,
	"min":       extreme(-1),
	"max":       extreme(1),
	"next":      next,

	"itertools.chain":               func(c *eval.Call) eval.Value { return chain(c, c.Args, nil) },
	"itertools.chain.from_iterable": func(c *eval.Call) eval.Value { parts, rest := each(c, c.Arg(0)); return chain(c, parts, rest) },
	"itertools.izip":                func(c *eval.Call) eval.Value { return zip(c, c.Args, nil) },
	"itertools.zip_longest":         func(c *eval.Call) eval.Value { return zip(c, c.Args, or(c.Arg(-1, "fillvalue"), eval.Null{})) },
	"itertools.filterfalse":         filter(false),
	"itertools.starmap":             starMap,
	"itertools.product":             product,
	"itertools.combinations":        arrangements(true),
	"itertools.permutations":        arrangements(false),
	"itertools.islice":              islice,
	"itertools.repeat":              repeatItem,

	"random.shuffle":       shuffle,
	"numpy.random.shuffle": shuffle,
	"bisect.insort":        shuffle,
	"heapq.heappush":       shuffle,
	"heapq.heappop":        shuffle,
	"heapq.heapify":        shuffle,
}

// maxRange is the longest range that is written out. A longer one counts rows, not columns.
const maxRange = 20_000

func numbers(c *eval.Call) eval.Value {
	args := c.Args
	if len(args) == 1 {
		args = []eval.Value{eval.Int(0), args[0]}
	}
	if len(args) < 2 {
		return nil
	}
	start, a := whole(args[0], 0)
	stop, b := whole(args[1], 0)
	step, ok := whole(c.Arg(2), 1)
	if !a || !b || !ok || step == 0 {
		return list(c, nil, vague(c))
	}
	if (stop-start)/step > maxRange {
		return list(c, nil, c.Unknown(c.Whole.Brief()+" is too long to go through"))
	}
	var items []eval.Value
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		items = append(items, eval.Int(i))
	}
	return list(c, items, nil)
}

func enumerate(c *eval.Call) eval.Value {
	items, rest := each(c, c.Arg(0))
	start, ok := whole(c.Arg(1, "start"), 0)
	pairs := make([]eval.Value, len(items))
	for i, item := range items {
		var position eval.Value = eval.Int(start + i)
		if rest != nil || !ok {
			position = vague(c)
		}
		pairs[i] = c.M.Tuple(position, item)
	}
	return list(c, pairs, rest)
}

// zip stops at the shortest collection, or with a fill value at the longest.
// Beside a collection that is not known, those that are give the length: programs
// zip names with as many computed values.
func zip(c *eval.Call, collections []eval.Value, fill eval.Value) *eval.List {
	columns, rests := make([][]eval.Value, len(collections)), make([]*eval.Unknown, len(collections))
	var rest *eval.Unknown
	size := -1
	for i, collection := range collections {
		columns[i], rests[i] = each(c, collection)
		switch n := len(columns[i]); {
		case rests[i] != nil:
			rest = rests[i]
		case size < 0, fill == nil && n < size, fill != nil && n > size:
			size = n
		}
	}
	rows := make([]eval.Value, max(size, 0))
	if !c.M.Spend(len(rows)*len(columns), c.Whole) {
		return list(c, nil, vague(c))
	}
	for i := range rows {
		row := make([]eval.Value, len(columns))
		for j, column := range columns {
			switch row[j] = fill; {
			case rests[j] != nil:
				row[j] = c.M.ItemAt(column, rests[j], i)
			case i < len(column):
				row[j] = column[i]
			}
		}
		rows[i] = c.M.Tuple(row...)
	}
	if size >= 0 && fill == nil && !slices.ContainsFunc(collections, isMany) {
		rest = nil
	}
	return list(c, rows, rest)
}

func isMany(v eval.Value) bool {
	unknown, ok := v.(*eval.Unknown)
	return ok && unknown.Many
}

func mapItems(c *eval.Call) eval.Value {
	if len(c.Args) < 2 {
		return nil
	}
	if len(c.Args) > 2 {
		return applyEach(c, zip(c, c.Args[1:], nil), true)
	}
	return applyEach(c, c.Args[1], false)
}

func starMap(c *eval.Call) eval.Value {
	if len(c.Args) != 2 {
		return nil
	}
	return applyEach(c, c.Args[1], true)
}

// applyEach applies the call's first argument to each item, or to each item's parts.
func applyEach(c *eval.Call, collection eval.Value, spread bool) eval.Value {
	items, rest := each(c, collection)
	var results []eval.Value
	for _, item := range items {
		args := []eval.Value{item}
		if spread {
			var open *eval.Unknown
			if args, open = each(c, item); open != nil {
				rest = open
				continue
			}
		}
		results = append(results, c.Apply(c.Args[0], args...))
	}
	applyToRest(c, c.Args[0], rest, spread)
	return list(c, results, rest)
}

func filter(keep bool) function {
	return func(c *eval.Call) eval.Value {
		items, rest := each(c, c.Arg(1))
		applyToRest(c, c.Arg(0), rest, false)
		var kept []eval.Value
		for _, item := range items {
			test := item
			if !absent(c.Arg(0)) {
				test = c.Apply(c.Arg(0), item)
			}
			if truth, known := c.M.Truth(test); !known {
				rest = c.M.Why(test, c.Whole)
			} else if truth == keep {
				kept = append(kept, item)
			}
		}
		return list(c, kept, rest)
	}
}

func reversed(c *eval.Call) eval.Value {
	items, rest := each(c, c.Arg(0))
	return list(c, backwards(items), rest)
}

func backwards(items []eval.Value) []eval.Value {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// quantifier makes any, which one true item decides, and all, which a false one does.
func quantifier(decisive bool) function {
	return func(c *eval.Call) eval.Value {
		items, rest := each(c, c.Arg(0))
		sure := rest == nil
		for _, item := range items {
			truth, known := c.M.Truth(item)
			if known && truth == decisive {
				return eval.Bool(decisive)
			}
			sure = sure && known
		}
		if rest != nil && rest.Reason == eval.DependsOnData {
			return c.Unknown(rest.Reason)
		}
		return verdict(!decisive, sure)
	}
}

// sum also adds up lists, and a library's values such as columns.
func sum(c *eval.Call) eval.Value {
	items, rest := each(c, c.Arg(0))
	return fold(c, or(c.Arg(1, "start"), eval.Int(0)), items, rest, func(total, item eval.Value) eval.Value {
		return c.M.Operate("+", c.Whole, total, item)
	})
}

// fold takes one more step for an unknown rest, as a loop does. Only a library's
// value outlives that step, since the library has seen the unknown.
func fold(c *eval.Call, total eval.Value, items []eval.Value, rest *eval.Unknown, step func(total, item eval.Value) eval.Value) eval.Value {
	for _, item := range items {
		total = step(total, item)
	}
	if rest == nil {
		return total
	}
	return c.M.Distribute(step(total, rest.Derive("[]")), func(total eval.Value) eval.Value {
		switch total := total.(type) {
		case eval.Native:
			return total
		case *eval.List:
			members, _ := c.M.Items(total)
			return c.M.NewList(total.Kind, slices.DeleteFunc(slices.Clone(members), eval.IsUnknown), rest)
		}
		return rest.Derive("")
	})
}

func next(c *eval.Call) eval.Value {
	from, ok := c.Arg(0).(*eval.List)
	if !ok {
		return nil
	}
	items, rest := c.M.Items(from)
	switch {
	case rest != nil:
		c.M.SetItems(from, nil, rest)
		if rest.Besides != nil {
			return c.M.ItemAt(items, rest, 0)
		}
		return nil
	case len(items) == 0 && c.Arg(1) == nil:
		return c.RuleOut()
	case len(items) == 0:
		return c.Arg(1)
	}
	c.M.SetItems(from, items[1:], nil)
	return items[0]
}

// shuffle stands for the functions that change a list in a way that we don't follow.
func shuffle(c *eval.Call) eval.Value {
	forget(c, c.Arg(0))
	return nil
}
