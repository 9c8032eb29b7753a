package jvm

import (
	"faultline/analysis/internal/eval"
)

// builder is a StringBuilder or a StringBuffer.
type builder struct {
	lib  *library
	cell *eval.Cell
}

func newBuilder(c call) eval.Value {
	start := eval.Plain("")
	if _, capacity := c.arg(0).(eval.Int); len(c.Args) > 0 && !capacity {
		start = c.text(c.arg(0))
	}
	return &builder{c.lib, c.M.NewCell(start)}
}

func (*builder) TypeName() string       { return "StringBuilder" }
func (b *builder) Holds() *eval.Cell    { return b.cell }
func (b *builder) text(c call) eval.Str { return c.text(c.M.Get(b.cell)) }

func (b *builder) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, b.lib}
	s := b.text(c)
	part := func(from, to eval.Value) eval.Str { return c.text(substring(c.on(s, from, to))) }
	end := func() eval.Value { return c.Invoke(s, "length") }
	switch c.Name {
	case "append", "+=", "++=":
		s = eval.Concat(s, c.text(c.arg(-1)))
	case "insert":
		s = eval.Concat(part(eval.Int(0), c.arg(0)), c.text(c.arg(1)), part(c.arg(0), end()))
	case "setLength":
		s = part(eval.Int(0), c.arg(0))
	case "deleteCharAt":
		s = eval.Concat(part(eval.Int(0), c.arg(0)), part(c.operate("+", c.arg(0), eval.Int(1)), end()))
	case "delete":
		s = eval.Concat(part(eval.Int(0), c.arg(0)), part(c.arg(1), end()))
	case "clear":
		s = eval.Plain("")
	case "toString", "result", "mkString":
		return s, true
	case "length", "size", "isEmpty", "nonEmpty", "substring", "indexOf", "lastIndexOf", "charAt", "dropRight":
		return c.Invoke(s, c.Name, c.Args...), true
	default:
		if c.Operator {
			return nil, false
		}
		s = eval.HoleFor(c.notFollowed())
	}
	c.M.Spend(len(s.S)/64, c.Whole)
	c.M.Set(b.cell, s)
	return b, true
}

// joiner is Guava's Joiner, or with parts a java.util.StringJoiner.
type joiner struct {
	lib                       *library
	separator, prefix, suffix eval.Str
	parts                     *eval.Cell
}

func newJoiner(c call) eval.Value { return &joiner{lib: c.lib, separator: c.text(c.arg(0))} }

func newStringJoiner(c call) eval.Value {
	j := &joiner{lib: c.lib, separator: c.text(c.arg(0)), parts: c.M.NewCell(c.M.Seq())}
	if len(c.Args) == 3 {
		j.prefix, j.suffix = c.text(c.arg(1)), c.text(c.arg(2))
	}
	return j
}

func (*joiner) TypeName() string { return "Joiner" }

func (j *joiner) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, j.lib}
	switch {
	case c.Name == "skipNulls":
		return j, true
	case c.Name == "join" && len(c.Args) == 1:
		return c.join(c.contentOf(c.arg(0)), j.separator), true
	case c.Name == "join":
		return c.join(spread(c.Args), j.separator), true
	case c.Name == "add" && j.parts != nil:
		c.Invoke(c.M.Get(j.parts), "add", c.arg(0))
		return j, true
	case c.Name == "toString" && j.parts != nil:
		return c.Invoke(c.M.Get(j.parts), "mkString", j.prefix, j.separator, j.suffix), true
	}
	return nil, false
}

// splitter is Guava's Splitter.
type splitter struct {
	lib       *library
	separator eval.Str
	// dense leaves out the empty pieces.
	trims, dense bool
}

func newSplitter(c call) eval.Value { return splitter{lib: c.lib, separator: c.text(c.arg(0))} }

func (splitter) TypeName() string { return "Splitter" }

func (s splitter) Invoke(raw *eval.Call) (eval.Value, bool) {
	switch raw.Name {
	case "trimResults":
		s.trims = true
	case "omitEmptyStrings":
		s.dense = true
	case "split", "splitToList", "splitToStream":
		return s.split(call{raw, s.lib}), true
	default:
		return nil, false
	}
	return s, true
}

func (s splitter) split(c call) eval.Value {
	text := c.text(c.arg(0))
	if !text.Known() || !s.separator.Known() || s.separator.S == "" {
		return c.seq(content{rest: c.because(text, s.separator)})
	}
	var items []eval.Value
	for _, item := range cut(text, s.separator.S).items {
		piece := c.text(item)
		if s.trims {
			piece = trim(piece)
		}
		if piece.S != "" || !s.dense {
			items = append(items, piece)
		}
	}
	return c.M.Seq(items...)
}
