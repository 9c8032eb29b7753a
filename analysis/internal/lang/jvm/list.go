package jvm

import (
	"fmt"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

func listQueries() table {
	return table{
		"size length":                  size,
		"isEmpty":                      negated(nonEmpty),
		"nonEmpty hasNext":             nonEmpty,
		"contains":                     contains,
		"containsAll":                  func(c call) eval.Value { return c.includes(c.Recv, c.arg(0)) },
		"subsetOf":                     func(c call) eval.Value { return c.includes(c.arg(0), c.Recv) },
		"sameElements":                 func(c call) eval.Value { return c.operate("==", c.Recv, c.arg(0)) },
		"apply get":                    element,
		"head getFirst first":          func(c call) eval.Value { return c.M.Index(c.Recv, eval.Int(0), c.Whole) },
		"last getLast":                 func(c call) eval.Value { return c.M.Index(c.Recv, eval.Int(-1), c.Whole) },
		"headOption findFirst findAny": func(c call) eval.Value { return c.optionAt(0) },
		"lastOption":                   closed(func(c call, items []eval.Value) eval.Value { return c.optionAt(len(items) - 1) }),
		"lift":                         lift,
		"indices":                      func(c call) eval.Value { return c.count(eval.Int(0), size(c), null, false) },
		"indexOf":                      closed(indexOf),
		"mkString":                     mkString,
	}
}

func size(c call) eval.Value {
	if all := c.content(); all.rest == nil {
		return eval.Int(len(all.items))
	}
	return c.M.Len(c.Recv, c.Whole)
}

func nonEmpty(c call) eval.Value {
	all := c.content()
	if all.rest == nil || len(all.items) > 0 {
		return eval.Bool(len(all.items) > 0)
	}
	if list, ok := c.Recv.(*eval.List); ok {
		if _, filled := c.M.Truth(list); filled {
			return eval.Bool(true)
		}
	}
	return all.rest.Derive(".nonEmpty")
}

func contains(c call) eval.Value { return c.operate("in", c.arg(0), c.Recv) }

func (c call) includes(all, some eval.Value) eval.Value {
	return c.not(nonEmpty(c.on(c.seq(c.sift(c.contentOf(some), c.contentOf(all), false)))))
}

func element(c call) eval.Value {
	if c.Recv.TypeName() == "Set" {
		return contains(c)
	}
	if raised := c.outOfBounds(c.Recv, c.arg(0)); raised != nil {
		return raised
	}
	return c.M.Index(c.Recv, c.arg(0), c.Whole)
}

// outOfBounds raises the error for a position that a list lacks, or gives nil.
func (c call) outOfBounds(of, position eval.Value) eval.Value {
	list, isList := of.(*eval.List)
	at, known := position.(eval.Int)
	if !isList || !known {
		return nil
	}
	items, rest := c.M.Items(list)
	if rest != nil || at >= 0 && at < eval.Int(len(items)) {
		return nil
	}
	return c.lacks(list, "IndexOutOfBoundsException", fmt.Sprintf("index %d, length %d", at, len(items)))
}

func lift(c call) eval.Value {
	if i, ok := c.integer(0); ok {
		return c.optionAt(i)
	}
	return c.undecided()
}

func (c call) optionAt(i int) eval.Value {
	all := c.content()
	switch {
	case all.rest != nil && all.rest.Besides != nil && i >= 0 && i < len(all.items):
		return c.some(c.M.ItemAt(all.items, all.rest, i))
	case all.rest != nil:
		return c.perhaps(c.M.Index(c.seq(all), eval.Int(i), c.Whole))
	case i >= 0 && i < len(all.items):
		return c.some(all.items[i])
	}
	return c.none()
}

// closed makes a method of a function that needs every item, in order.
func closed(do func(c call, items []eval.Value) eval.Value) func(call) eval.Value {
	return func(c call) eval.Value {
		if all := c.content(); all.rest != nil {
			return c.because(all.rest)
		} else if v := do(c, all.items); v != nil {
			return v
		}
		return c.because(c.Args...)
	}
}

func indexOf(c call, items []eval.Value) eval.Value {
	from, known := c.integer(1)
	if len(c.Args) > 1 && !known {
		return nil
	}
	for i := max(from, 0); i < len(items); i++ {
		if equal, known := c.M.Equal(items[i], c.arg(0)); !known {
			return nil
		} else if equal {
			return eval.Int(i)
		}
	}
	return eval.Int(-1)
}

func mkString(c call) eval.Value {
	switch len(c.Args) {
	case 0:
		return c.join(c.content(), eval.Plain(""))
	case 3:
		return eval.Concat(c.text(c.arg(0)), c.join(c.content(), c.text(c.arg(1))), c.text(c.arg(2)))
	}
	return c.join(c.content(), c.text(c.arg(0)))
}

func listConversions() table {
	return table{
		// These are views, so a change to one is a change to the other.
		"asScala asJava asJavaCollection seq par view boxed sequential parallel " + MethodItems: receiver,
		"toList toSeq toVector toBuffer toIndexedSeq toIterable toIterator toStream toTraversable stream parallelStream asList": func(c call) eval.Value {
			return c.seq(c.content())
		},
		"clone result build": func(c call) eval.Value { return c.like(c.content()) },
		"toSet":              func(c call) eval.Value { return c.make(ir.Set, c.content()) },
		"toMap":              func(c call) eval.Value { return c.toMap(c.content()) },
		"toArray":            toArray,
		"iterator":           newIterator,
		"collect":            collect,
		"to": func(c call) eval.Value {
			if into, ok := c.arg(0).(*eval.Ref); ok && into.Name() == "Set" || len(c.Types) > 0 && c.Types[0].Name == "Set" {
				return c.make(ir.Set, c.content())
			}
			return c.seq(c.content())
		},
	}
}

// toArray also fills the array that Java passes to it, if that has room.
func toArray(c call) eval.Value {
	all := c.content()
	if array, ok := c.arg(0).(*eval.List); ok {
		if room := c.contentOf(array); room.rest != nil || len(room.items) > 0 && len(room.items) >= len(all.items) {
			all = all.plus(content{items: room.items[min(len(all.items), len(room.items)):]})
			c.M.SetItems(array, all.items, all.rest)
			return array
		}
	}
	return c.seq(all)
}
