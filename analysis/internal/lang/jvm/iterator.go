package jvm

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// iterator is Java's, through which a loop may remove items from its collection.
type iterator struct {
	lib  *library
	of   *eval.List
	next *eval.Cell
}

func newIterator(c call) eval.Value {
	list, ok := c.Recv.(*eval.List)
	if !ok || c.scala() {
		return c.seq(c.content())
	}
	return &iterator{c.lib, list, c.M.NewCell(eval.Int(0))}
}

func (*iterator) TypeName() string { return "Iterator" }

func (it *iterator) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) {
	if next := m.Get(it.next); next != eval.Int(0) {
		return nil, m.Why(next, ir.Pos{})
	}
	return m.Items(it.of)
}

func (it *iterator) Invoke(raw *eval.Call) (eval.Value, bool) {
	c, next := call{raw, it.lib}.on(it.of, raw.Args...), raw.M.Get(it.next)
	switch c.Name {
	case "hasNext":
		if at, ok := next.(eval.Int); ok && int(at) < len(c.content().items) {
			return eval.Bool(true), true
		}
		return c.operate("<", next, size(c)), true
	case "next":
		c.M.Set(it.next, c.operate("+", next, eval.Int(1)))
		return c.M.Index(it.of, next, c.Whole), true
	case "remove":
		c.M.Set(it.next, c.operate("-", next, eval.Int(1)))
		return c.removeAt(c.M.Get(it.next)), true
	case "asScala":
		return c.seq(c.contentOf(it)), true
	case "forEachRemaining":
		c.each(c.contentOf(it), c.arg(0))
		return null, true
	}
	return nil, false
}
