package python

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

// The decorators and parents that make a constructor of annotated fields, and
// the parents that make an enum. Matching names is enough: they are hardly
// ever imported under others.
var (
	recordDecorators = []string{"dataclass", "define", "frozen"}
	recordParents    = []string{"NamedTuple", "BaseModel", "BaseSettings"}
	enumParents      = []string{"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}
	// emptyParents add nothing that a program could call.
	emptyParents = []string{"object", "ABC", "Generic", "Protocol"}
)

// classLowerer lowers the body of one class.
type classLowerer struct {
	*lowerer
	out *ir.Class
	// enum is the parent that makes it one.
	enum   string
	fields []*syntax.Node
}

func (l *lowerer) class(n *syntax.Node, decorators []*syntax.Node) ir.Node {
	name := n.Field("name")
	c := &classLowerer{lowerer: l, out: &ir.Class{Pos: l.pos(name), Name: l.text(name), Explicit: true, Static: true}}
	c.out.Record = slices.ContainsFunc(decorators, func(d *syntax.Node) bool { return slices.Contains(recordDecorators, l.lastName(d)) })
	for _, parent := range n.Field("superclasses").All() {
		c.parent(parent)
	}
	outer := l.scope
	l.scope = &scope{}
	for _, member := range n.Field("body").All() {
		c.member(member)
	}
	if c.out.Record {
		c.finishRecord()
	} else if c.enum != "" {
		c.finishEnum()
	}
	l.scope = outer
	// A decorator may register the class, and is taken to return it as it is.
	statements := []ir.Node{c.out}
	for _, decorator := range decorators {
		if at := l.pos(decorator); !c.out.Record {
			statements = append(statements, call(at, l.expr(decorator), &ir.Name{Pos: at, Name: c.out.Name}))
		}
	}
	return l.several(n, statements)
}

func (c *classLowerer) parent(n *syntax.Node) {
	if n.Is("subscript") { // Base[T]
		n = n.Field("value")
	}
	switch name := c.lastName(n); {
	case n.Is("keyword_argument") || slices.Contains(emptyParents, name):
	case slices.Contains(recordParents, name) && !n.Is("call"):
		c.out.Record = true
	case slices.Contains(enumParents, name):
		c.enum = name
	default:
		c.out.Parents = append(c.out.Parents, ir.Parent{Class: c.expr(n)})
		c.fields = slices.Concat(c.records[name], c.fields)
	}
}

func (c *classLowerer) member(n *syntax.Node) {
	definition, decorators := decorated(n)
	assignment := n.Find("assignment")
	if n.HasError || !assignment.Field("left").Is("identifier") {
		assignment = nil
	}
	switch {
	case definition.Is("function_definition"):
		c.method(definition, decorators)
		return
	case assignment == nil:
	case c.enum != "" && assignment.Field("right") != nil && !strings.HasPrefix(c.text(assignment), "_"):
		c.constant(assignment)
		return
	case c.out.Record && assignment.Field("type") != nil && !strings.Contains(c.text(assignment.Field("type")), "ClassVar"):
		c.fields = append(c.fields, assignment)
		if c.isFieldCall(assignment.Field("right")) {
			return
		}
	}
	if node := c.statement(n); node != nil {
		c.out.Statics = append(c.out.Statics, node)
	}
}

func (c *classLowerer) method(n *syntax.Node, decorators []*syntax.Node) {
	fn := c.function(n)
	fn.Self, fn.Constructor = true, fn.Name == "__init__"
	for _, decorator := range decorators {
		switch c.lastName(decorator) {
		case "staticmethod":
			fn.Static, fn.Self = true, false
		case "classmethod":
			fn.Static = true
		case "property", "cached_property", "abstractproperty":
			fn.Getter = true
		case "abstractmethod":
			c.out.Abstract = true
			if onlyStubs(n.Field("body")) {
				fn.Body = nil
			}
		case "setter", "deleter", "overload":
			return
		case "override":
			fn.Override = true
		case "final":
		default:
			fn.Decorators = append(fn.Decorators, c.expr(decorator))
		}
	}
	// Python has no overloads: a later def takes the place of an earlier one.
	c.out.Methods = append(slices.DeleteFunc(c.out.Methods, func(m *ir.Func) bool { return m.Name == fn.Name }), fn)
}

// onlyStubs reports whether a body holds nothing but a docstring, pass, ... or a raise.
func onlyStubs(body *syntax.Node) bool {
	return !slices.ContainsFunc(body.All(), func(n *syntax.Node) bool {
		return !n.Is("pass_statement") && !n.Is("raise_statement") &&
			(!n.Is("expression_statement") || !n.Child(0).Is("string") && !n.Child(0).Is("ellipsis"))
	})
}

func (c *classLowerer) isFieldCall(n *syntax.Node) bool {
	return n.Is("call") && strings.EqualFold(c.lastName(n), "field")
}

// finishRecord makes parameters of the fields. One that is declared again keeps its first place.
func (c *classLowerer) finishRecord() {
	c.records[c.out.Name] = c.fields
	for _, field := range c.fields {
		name := field.Field("left")
		param := ir.Param{Pos: c.pos(name), Name: c.text(name), Type: c.annotation(field.Field("type")), Default: c.fieldDefault(field.Field("right"))}
		if i := slices.IndexFunc(c.out.Params, func(p ir.Param) bool { return p.Name == param.Name }); i >= 0 {
			c.out.Params[i] = param
		} else {
			c.out.Params = append(c.out.Params, param)
		}
	}
	if slices.ContainsFunc(c.out.Methods, func(m *ir.Func) bool { return m.Name == "__post_init__" }) {
		at := c.out.Pos
		c.out.Init = append(c.out.Init, call(at, &ir.Get{Pos: at, Of: &ir.This{Pos: at}, Name: "__post_init__"}))
	}
}

func (c *classLowerer) fieldDefault(n *syntax.Node) ir.Node {
	if n == nil {
		return nil
	}
	if !c.isFieldCall(n) {
		return c.expr(n)
	}
	for _, arg := range c.arguments(n.Field("arguments")) {
		switch arg.Name {
		case "", "default":
			return arg.Value
		case "default_factory", "factory":
			return call(c.pos(n), arg.Value)
		}
	}
	return nil
}

func (c *classLowerer) constant(assignment *syntax.Node) {
	name, right := assignment.Field("left"), assignment.Field("right")
	at, value := c.pos(name), c.expr(right)
	if right.Is("call") && c.lastName(right) == "auto" {
		value = &ir.Int{Pos: at, Value: int64(len(c.out.Constants) + 1)}
		if c.enum == "StrEnum" {
			value = &ir.String{Pos: at, Value: strings.ToLower(c.text(name))}
		}
	}
	c.out.Constants = append(c.out.Constants, ir.Constant{Pos: at, Name: c.text(name), Args: []ir.Arg{{Value: value}}})
}

// finishEnum gives each constant a name and a value. An __init__ gets the value's items.
func (c *classLowerer) finishEnum() {
	at := c.out.Pos
	member := func(name string) ir.Node { return &ir.Get{Pos: at, Of: &ir.This{Pos: at}, Name: name} }
	c.out.Params = []ir.Param{{Pos: at, Name: "value"}}
	c.out.Init = []ir.Node{declare(&ir.Name{Pos: at, Name: "name"}, member(ir.EnumName))}
	isText := c.enum == "StrEnum"
	c.out.Parents = slices.DeleteFunc(c.out.Parents, func(p ir.Parent) bool {
		mixin := p.Class.Where().Text()
		isText = isText || mixin == "str"
		return mixin == "str" || mixin == "int"
	})
	if isText {
		c.out.Init = append(c.out.Init, declare(&ir.Name{Pos: at, Name: ir.EnumText}, member("value")))
	}
	for _, method := range c.out.Methods {
		if method.Constructor {
			method.Constructor = false
			value := member("value")
			if len(method.Params) > 2 {
				value = &ir.Spread{Pos: at, Of: value}
			}
			c.out.Init = append(c.out.Init, call(at, member(method.Name), value))
		}
	}
}
