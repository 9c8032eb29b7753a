package jvm

import (
	"slices"

	"faultline/analysis/internal/eval"
)

func listMutators() table {
	return table{
		"add":                                    add,
		"addAll":                                 addAll,
		"append addOne += addLast offer enqueue": func(c call) eval.Value { return c.extend(spread(c.Args)) },
		"appendAll ++=":                          func(c call) eval.Value { return c.extend(c.contentOf(c.arg(0))) },
		"prepend +=: addFirst push":              func(c call) eval.Value { return c.insert(eval.Int(0), spread(c.Args)) },
		"prependAll ++=:":                        func(c call) eval.Value { return c.insert(eval.Int(0), c.contentOf(c.arg(0))) },
		"insert":                                 func(c call) eval.Value { return c.insert(c.arg(0), spread(c.from(1))) },
		"insertAll":                              func(c call) eval.Value { return c.insert(c.arg(0), c.contentOf(c.arg(1))) },
		"set update":                             func(c call) eval.Value { return c.operate("[]=", c.Recv, c.arg(0), c.arg(1)) },
		"clear":                                  func(c call) eval.Value { return c.become(content{}) },
		"remove":                                 remove,
		"next pop poll dequeue removeFirst":      func(c call) eval.Value { return c.removeAt(eval.Int(0)) },
		"removeLast":                             func(c call) eval.Value { return c.removeAt(c.operate("-", size(c), eval.Int(1))) },
		"-= subtractOne":                         inPlace("-"),
		"--= subtractAll":                        inPlace("--"),
		"removeIf":                               inPlace("filterNot"),
		"filterInPlace retain":                   inPlace("filter"),
		"replaceAll mapInPlace":                  inPlace("map"),
		"sort sortInPlace":                       inPlace("sorted"),
		"removeAll": func(c call) eval.Value {
			c.become(c.sift(c.content(), c.contentOf(c.arg(0)), false))
			return c.notFollowed()
		},
		"retainAll":   inPlace("intersect"),
		"copyToArray": func(c call) eval.Value { c.forget(c.arg(0)); return null },
		"ensureCapacity sizeHint trimToSize close": nothing,
	}
}

// become replaces the receiver's content.
func (c call) become(all content) eval.Value {
	if list, ok := c.Recv.(*eval.List); ok {
		c.M.SetItems(list, all.items, all.rest)
	}
	return c.Recv
}

// inPlace makes a method that changes its collection to what another gives.
func inPlace(method string) func(call) eval.Value {
	return func(c call) eval.Value {
		return c.M.Split([]eval.Value{c.Recv}, func() eval.Value {
			return c.M.Distribute(c.Invoke(c.Recv, method, c.Args...), func(result eval.Value) eval.Value {
				if entries, ok := c.Recv.(*eval.Map); ok {
					return c.refill(entries, c.contentOf(result))
				}
				return c.become(c.contentOf(result))
			})
		})
	}
}

func (c call) extend(more content) eval.Value {
	list, ok := c.Recv.(*eval.List)
	if !ok || more.rest != nil {
		return c.become(c.content().plus(more))
	}
	c.M.Append(list, more.items...)
	return list
}

// add gives the list back, as the builders of Guava and of streams do. That is
// true where a list's add is, but a set's tells whether the item is new.
func add(c call) eval.Value {
	if _, positional := c.arg(0).(eval.Int); len(c.Args) == 2 && (positional || eval.IsUnknown(c.arg(0))) {
		return c.insert(c.arg(0), spread(c.from(1)))
	}
	if c.Recv.TypeName() != "Set" {
		return c.extend(spread(c.Args))
	}
	absent := c.not(contains(c))
	c.extend(spread(c.Args))
	return absent
}

func addAll(c call) eval.Value {
	if len(c.Args) == 2 {
		return c.insert(c.arg(0), c.contentOf(c.arg(1)))
	}
	return c.extend(c.contentOf(c.arg(0)))
}

func (c call) insert(position eval.Value, more content) eval.Value {
	all := c.content()
	at, known := position.(eval.Int)
	if !known || at < 0 || int(at) > len(all.items) {
		return c.become(all.plus(more).plus(content{rest: c.because(position)}))
	}
	return c.become(content{slices.Concat(all.items[:at], more.items, all.items[at:]), all.plus(more).rest})
}

func remove(c call) eval.Value {
	if _, positional := c.arg(0).(eval.Int); positional && c.Recv.TypeName() != "Set" {
		if len(c.Args) > 1 {
			return nil
		}
		return c.removeAt(c.arg(0))
	}
	present := contains(c)
	c.become(c.subtract(c.content(), spread(c.Args)))
	return present
}

func (c call) removeAt(position eval.Value) eval.Value {
	all := c.content()
	at, known := position.(eval.Int)
	if !known || all.rest != nil || at < 0 || int(at) >= len(all.items) {
		c.become(content{rest: c.because(position, c.Recv)})
		return c.because(position, c.Recv)
	}
	c.become(content{items: slices.Concat(all.items[:at], all.items[at+1:])})
	return all.items[at]
}
