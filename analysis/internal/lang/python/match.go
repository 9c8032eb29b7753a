package python

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) match(n *syntax.Node) ir.Node {
	match := &ir.Match{Pos: l.pos(n), Subject: l.oneOrTuple(n, n.Fields("subject"))}
	for _, clause := range n.Field("body").All() {
		if !clause.Is("case_clause") {
			continue
		}
		c := &caseLowerer{lowerer: l}
		pattern := c.sequence(clause)
		if guard := clause.Field("guard"); guard != nil {
			c.require(l.expr(guard.Child(0)))
		}
		match.Cases = append(match.Cases, ir.Case{Pattern: pattern, Guard: c.guard, Body: l.suite(clause.Field("consequence"))})
	}
	return match
}

// caseLowerer lowers one case. What a Pattern can't say, such as the keys of a
// mapping, goes into the guard.
type caseLowerer struct {
	*lowerer
	guard ir.Node
}

func (c *caseLowerer) require(condition ir.Node) {
	if c.guard != nil {
		condition = &ir.Logic{Pos: condition.Where(), Left: c.guard, Right: condition}
	}
	c.guard = condition
}

// sequence lowers patterns that are listed with commas, or one in parentheses.
func (c *caseLowerer) sequence(n *syntax.Node) *ir.Pattern {
	out := &ir.Pattern{Pos: c.pos(n), Unpack: true}
	for _, part := range n.Children {
		if part.Is("case_pattern") {
			out.Parts = append(out.Parts, c.pattern(part))
		}
	}
	if len(out.Parts) == 1 && !n.Has(",") && !n.Is("list_pattern") {
		return out.Parts[0]
	}
	out.AnyOf = []*ir.Pattern{{Type: ir.Type{Name: "list"}}, {Type: ir.Type{Name: "tuple"}}}
	return out
}

func (c *caseLowerer) pattern(n *syntax.Node) *ir.Pattern {
	at := c.pos(n)
	if n == nil {
		return &ir.Pattern{Pos: at}
	}
	switch n.Kind {
	case "case_pattern":
		return c.pattern(n.Child(0))
	case "list_pattern", "tuple_pattern":
		return c.sequence(n)
	case "splat_pattern":
		return &ir.Pattern{Pos: at, Rest: true, Bind: c.text(n.Child(0))}
	case "as_pattern":
		return &ir.Pattern{Pos: at, Bind: c.text(n.Child(1)), AnyOf: []*ir.Pattern{c.pattern(n.Child(0))}}
	case "union_pattern":
		return c.union(n)
	case "class_pattern":
		return c.class(n)
	case "dict_pattern":
		return c.mapping(n)
	case "dotted_name":
		if len(n.Children) == 1 {
			return &ir.Pattern{Pos: at, Bind: c.text(n)}
		}
	}
	return &ir.Pattern{Pos: at, Equal: c.constant(n)}
}

// constant is a literal or a dotted name. The grammar leaves a number's sign outside it.
func (c *caseLowerer) constant(n *syntax.Node) ir.Node {
	if n.Is("dotted_name") {
		value := c.expr(n.Child(0))
		for _, name := range n.Children[1:] {
			value = &ir.Get{Pos: c.pos(name), Of: value, Name: c.text(name)}
		}
		return value
	}
	if strings.HasSuffix(strings.TrimRight(c.code[:n.Start], " "), "-") {
		return op(c.pos(n), "neg", c.expr(n))
	}
	return c.expr(n)
}

func (c *caseLowerer) union(n *syntax.Node) *ir.Pattern {
	out, inner := &ir.Pattern{Pos: c.pos(n)}, &caseLowerer{lowerer: c.lowerer}
	for _, alternative := range n.Children {
		out.AnyOf = append(out.AnyOf, inner.pattern(alternative))
	}
	if n.Has("_") {
		out.AnyOf = append(out.AnyOf, &ir.Pattern{Pos: out.Pos})
	}
	if inner.guard != nil {
		c.require(&ir.Opaque{Pos: out.Pos, Reason: "alternatives that take objects or mappings apart"})
	}
	return out
}

// fits requires a value to match a pattern.
func (c *caseLowerer) fits(value ir.Node, n *syntax.Node) {
	at, inner := c.pos(n), &caseLowerer{lowerer: c.lowerer}
	pattern := inner.pattern(n)
	if pattern.Bind != "" && len(pattern.AnyOf) == 0 && inner.guard == nil && pattern.Type.Name == "" {
		c.require(block(at, declare(&ir.Name{Pos: at, Name: pattern.Bind}, value), &ir.Bool{Pos: at, Value: true}))
		return
	}
	c.require(&ir.Match{Pos: at, Subject: value, Cases: []ir.Case{
		{Pattern: pattern, Guard: inner.guard, Body: &ir.Bool{Pos: at, Value: true}},
		{Pattern: &ir.Pattern{Pos: at}, Body: &ir.Bool{Pos: at}},
	}})
}

// selfMatching are the classes whose one positional pattern is the whole value, as in str(name).
var selfMatching = map[string]bool{"str": true, "int": true, "float": true, "bool": true, "list": true, "tuple": true, "dict": true, "set": true}

func (c *caseLowerer) class(n *syntax.Node) *ir.Pattern {
	whole := c.temp(c.pos(n))
	out := &ir.Pattern{Pos: whole.Pos, Bind: whole.Name, Type: ir.Type{Name: c.text(n.Child(0).Child(-1))}}
	for _, part := range n.Children[1:] {
		switch keyword := part.Child(0); {
		case keyword.Is("keyword_pattern"):
			c.fits(&ir.Get{Pos: c.pos(keyword), Of: whole, Name: c.text(keyword.Child(0))}, keyword.Child(1))
		case selfMatching[out.Type.Name]:
			c.fits(whole, part)
		default:
			out.Unpack, out.Parts = true, append(out.Parts, c.pattern(part))
		}
	}
	if out.Unpack {
		out.Parts = append(out.Parts, &ir.Pattern{Pos: out.Pos, Rest: true})
	}
	return out
}

func (c *caseLowerer) mapping(n *syntax.Node) *ir.Pattern {
	whole := c.temp(c.pos(n))
	for i, part := range n.Children {
		at := c.pos(part)
		switch {
		case part.Role == "key":
			c.require(op(at, "in", c.constant(part), whole))
			c.fits(op(at, "[]", whole, c.constant(part)), n.Child(i+1))
		case part.Is("splat_pattern") && part.Child(0) != nil:
			rest := &ir.Opaque{Pos: at, Reason: "the rest of a mapping pattern"}
			c.require(block(at, declare(&ir.Name{Pos: at, Name: c.text(part.Child(0))}, rest), &ir.Bool{Pos: at, Value: true}))
		}
	}
	return &ir.Pattern{Pos: whole.Pos, Bind: whole.Name, Type: ir.Type{Name: "dict"}}
}
