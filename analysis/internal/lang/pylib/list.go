package pylib

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// listMethods serve lists, tuples and sets.
var listMethods = methods[*eval.List]{
	"append": appendItem,
	"add":    appendItem,
	"extend": extend,
	"update": extend,
	"insert": func(c *eval.Call, l *eval.List) eval.Value { return insert(c, l, c.Arg(0), c.Arg(1)) },
	"remove": remove,
	"pop":    func(c *eval.Call, l *eval.List) eval.Value { return pop(c, l, or(c.Arg(0), eval.Int(-1))) },
	"index":  indexOf,
	"count":  count,
	"copy":   func(c *eval.Call, l *eval.List) eval.Value { return joinLists(c, l.Kind, l) },
	"tolist": func(c *eval.Call, l *eval.List) eval.Value { return joinLists(c, ir.Sequence, l) },
	"clear":  func(c *eval.Call, l *eval.List) eval.Value { return replaceItems(c, l, nil, nil) },
	"sort": func(c *eval.Call, l *eval.List) eval.Value {
		items, rest := sorted(c, l)
		return replaceItems(c, l, items, rest)
	},
	"reverse": func(c *eval.Call, l *eval.List) eval.Value {
		items, rest := each(c, l)
		return replaceItems(c, l, backwards(items), rest)
	},

	"appendleft": func(c *eval.Call, l *eval.List) eval.Value { return insert(c, l, eval.Int(0), c.Arg(0)) },
	"popleft":    func(c *eval.Call, l *eval.List) eval.Value { return pop(c, l, eval.Int(0)) },

	"discard":                     remove,
	"union":                       combined(union, false),
	"intersection":                combined(intersection, false),
	"difference":                  combined(difference, false),
	"symmetric_difference":        combined(symmetricDifference, false),
	"intersection_update":         combined(intersection, true),
	"difference_update":           combined(difference, true),
	"symmetric_difference_update": combined(symmetricDifference, true),
	"issubset":                    func(c *eval.Call, l *eval.List) eval.Value { return verdict(isEmpty(c, difference(c, l, c.Arg(0)))) },
	"issuperset":                  func(c *eval.Call, l *eval.List) eval.Value { return verdict(isEmpty(c, difference(c, c.Arg(0), l))) },
	"isdisjoint":                  func(c *eval.Call, l *eval.List) eval.Value { return verdict(isEmpty(c, intersection(c, l, c.Arg(0)))) },
}

func replaceItems(c *eval.Call, l *eval.List, items []eval.Value, rest *eval.Unknown) eval.Value {
	c.M.SetItems(l, items, rest)
	return eval.Null{}
}

func appendItem(c *eval.Call, l *eval.List) eval.Value {
	c.M.Append(l, c.Args...)
	return eval.Null{}
}

func extend(c *eval.Call, l *eval.List) eval.Value {
	for _, from := range c.Args {
		c.M.Extend(l, from, c.Whole)
	}
	return eval.Null{}
}

func insert(c *eval.Call, l *eval.List, where, item eval.Value) eval.Value {
	items, rest := each(c, l)
	at, _, _, ok := slice{start: where}.bounds(len(items))
	if !ok {
		rest = vague(c)
	}
	return replaceItems(c, l, slices.Insert(slices.Clone(items), at, or(item, eval.Null{})), rest)
}

// search finds the first item that is sure to equal the call's argument, and
// reports whether none before it might.
func search(c *eval.Call, items []eval.Value) (at int, sure bool) {
	sure = true
	for i, item := range items {
		equal, known := c.M.Equal(item, orNone(c, 0))
		if equal && known {
			return i, sure
		}
		sure = sure && known
	}
	return -1, sure
}

func notIn(c *eval.Call, l *eval.List) eval.Value {
	exception := "ValueError"
	if l.Kind == ir.Set {
		exception = "KeyError"
	}
	return fail(c, exception, l, repr(c, orNone(c, 0), maxNesting).Symbolic()+" is not in "+c.Receiver.Brief())
}

func remove(c *eval.Call, l *eval.List) eval.Value {
	items, rest := each(c, l)
	switch at, sure := search(c, items); {
	case at >= 0:
		return replaceItems(c, l, slices.Delete(slices.Clone(items), at, at+1), rest)
	case !sure:
		// Any item that might be the one is no longer sure to be there.
		kept := slices.DeleteFunc(slices.Clone(items), func(item eval.Value) bool { _, known := c.M.Equal(item, c.Arg(0)); return !known })
		return replaceItems(c, l, kept, vague(c))
	case (rest == nil || rest.Lacks(c.Arg(0))) && c.Name != "discard":
		return notIn(c, l)
	}
	return eval.Null{}
}

func pop(c *eval.Call, l *eval.List, where eval.Value) eval.Value {
	item := indexList(c, l, where)
	deleteIndex(c, l, where)
	return item
}

func indexOf(c *eval.Call, l *eval.List) eval.Value {
	items, rest := each(c, l)
	switch at, sure := search(c, items); {
	case !sure || rest != nil && (at >= 0 || !rest.Lacks(c.Arg(0))) || len(c.Args) != 1:
		return nil
	case at >= 0:
		return eval.Int(at)
	}
	return notIn(c, l)
}

func count(c *eval.Call, l *eval.List) eval.Value {
	items, rest := each(c, l)
	total := 0
	for i := range items {
		at, sure := search(c, items[i:i+1])
		if !sure {
			return nil
		}
		total += at + 1
	}
	if rest != nil {
		return nil
	}
	return eval.Int(total)
}

// setOperation makes a new set of two collections. Sets keep the order of
// insertion, which Python's don't promise.
type setOperation func(c *eval.Call, a, b eval.Value) *eval.List

var setOperators = map[string]setOperation{"|": union, "&": intersection, "-": difference, "^": symmetricDifference}

func combined(operation setOperation, inPlace bool) func(*eval.Call, *eval.List) eval.Value {
	return func(c *eval.Call, l *eval.List) eval.Value {
		result := union(c, l, nil)
		for _, other := range c.Args {
			result = operation(c, result, other)
		}
		if !inPlace {
			return result
		}
		items, rest := c.M.Items(result)
		return replaceItems(c, l, items, rest)
	}
}

func union(c *eval.Call, a, b eval.Value) *eval.List {
	left, leftRest := each(c, a)
	right, rightRest := each(c, b)
	return c.M.NewList(ir.Set, slices.Concat(left, right), cmp.Or(leftRest, rightRest))
}

func intersection(c *eval.Call, a, b eval.Value) *eval.List { return sift(c, a, b, true) }

func difference(c *eval.Call, a, b eval.Value) *eval.List { return sift(c, a, b, false) }

func symmetricDifference(c *eval.Call, a, b eval.Value) *eval.List {
	return union(c, difference(c, a, b), difference(c, b, a))
}

// sift keeps the items of a that are in b, or those that are not. One that may be either joins the rest.
func sift(c *eval.Call, a, b eval.Value, inside bool) *eval.List {
	items, rest := each(c, a)
	others, open := each(c, b)
	var kept []eval.Value
	for _, item := range items {
		found, known := c.M.Contains(others, open, item)
		if !known && inside && open.StandsFor(item) && (rest == nil || rest == open) {
			rest = open
		} else if !known || !c.M.Spend(0, c.Whole) {
			// The rest now stands for this item too, and no longer for what it was made as.
			why := cmp.Or(rest, open, vague(c))
			rest = &eval.Unknown{Reason: why.Reason, At: why.At, Label: why.Label, Input: why.Input}
		} else if found == inside {
			kept = append(kept, item)
		}
	}
	return c.M.NewList(ir.Set, kept, rest)
}

func isEmpty(c *eval.Call, l *eval.List) (empty, known bool) {
	truth, known := c.M.Truth(l)
	return !truth, known
}

func compareSets(c *eval.Call, a, b eval.Value) eval.Value {
	if c.Name[0] == '>' {
		a, b = b, a
	}
	within, known := isEmpty(c, difference(c, a, b))
	if !known || !within || len(c.Name) == 2 {
		return verdict(within, known)
	}
	equal, known := isEmpty(c, difference(c, b, a))
	return verdict(!equal, known)
}
