package pylib

import (
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/python"
)

// dunder calls one of an object's own methods, or returns nil if it has no such.
func dunder(c *eval.Call, object eval.Value, name string, args ...eval.Value) eval.Value {
	if _, ok := object.(*eval.Object); !ok || c.M.Member(object, name) == nil {
		return nil
	}
	return c.Invoke(object, name, args...)
}

var operatorMethods = map[string]string{
	"+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod", "|": "or", "&": "and", "^": "xor", ">>": "rshift", "<<": "lshift",
	"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "~": "invert", "neg": "neg", "truth": "bool",
	"[]": "getitem", "[]=": "setitem", python.OpDelete: "delitem", python.OpEnter: "enter",
}

// objectOperator lets the project's classes define operators.
func objectOperator(c *eval.Call) eval.Value {
	a, b := c.Arg(0), c.Arg(1)
	_, first := a.(*eval.Object)
	_, second := b.(*eval.Object)
	if name, ok := operatorMethods[c.Name]; ok && (first || second) {
		if v := dunder(c, a, "__"+name+"__", c.Args[1:]...); v != nil {
			return v
		}
		if v := dunder(c, b, "__r"+name+"__", a); v != nil {
			return v
		}
	}
	switch x, y := c.M.EnumText(a), c.M.EnumText(b); {
	case c.Name == "truth":
		return dunder(c, a, "__len__")
	case c.Name == "in":
		return contains(c, x, b)
	case len(c.Args) == 2 && (x != a) != (y != b) && slices.Contains([]string{"==", "!=", "+"}, c.Name):
		return c.M.Operate(c.Name, c.Whole, x, y)
	}
	return nil
}

// contains answers for a class that defines it, and finds a string among string enums.
func contains(c *eval.Call, item, in eval.Value) eval.Value {
	l, ok := in.(*eval.List)
	if !ok {
		return dunder(c, in, "__contains__", item)
	}
	items, _ := c.M.Items(l)
	for _, other := range items {
		if plain := c.M.EnumText(other); plain != other || item != c.Arg(0) {
			if equal, sure := c.M.Equal(plain, item); equal && sure {
				return eval.Bool(true)
			}
		}
	}
	return nil
}

func enumConstant(c *eval.Call, class *eval.Class, key eval.Value) eval.Value {
	if len(class.Decl.Constants) == 0 {
		return class // Base[T]
	}
	if name, ok := known(key); ok {
		return c.M.Field(class, name.S)
	}
	return nil
}

func enumByValue(c *eval.Call, class *eval.Class) eval.Value {
	for _, constant := range c.M.Constants(class) {
		if equal, sure := c.M.Equal(or(c.M.Field(constant, "value"), constant), orNone(c, 0)); equal && sure || constant == c.Arg(0) {
			return constant
		}
	}
	return vague(c)
}

// special is a member that Python gives to objects, classes and functions.
func special(c *eval.Call) eval.Value {
	switch recv := c.Recv.(type) {
	case *eval.Object:
		return objectMember(c, recv)
	case *eval.Closure:
		if c.Name == "__name__" {
			return eval.Plain(recv.Decl.Name)
		}
	case *eval.Class:
		switch c.Name {
		case "__name__", "__qualname__":
			return eval.Plain(recv.Decl.Name)
		case "apply":
			return enumByValue(c, recv)
		case "model_fields", "__fields__", "__dataclass_fields__", "_fields":
			return declaredFields(c, recv)
		case "__members__":
			members := c.M.NewMap(nil)
			for i, constant := range c.M.Constants(recv) {
				c.M.Put(members, eval.Plain(recv.Decl.Constants[i].Name), constant)
			}
			return members
		}
	}
	if c.Name == "__class__" {
		return typeOf(c.Recv)
	}
	return nil
}

func objectMember(c *eval.Call, object *eval.Object) eval.Value {
	switch c.Name {
	case "__class__":
		return object.Class
	case "__dict__":
		return ownDict(c, object)
	case "_asdict":
		return fieldsOf(c, object)
	case "_replace":
		return replaceFields(c, object)
	case "__init__":
		if len(c.M.Outside(object.Class)) == 0 {
			return eval.Null{}
		}
	case "apply":
		if method := c.M.Member(object, "__call__"); method != nil {
			return c.M.Apply(method, c)
		}
	}
	if s, ok := c.M.EnumText(object).(eval.Str); ok {
		return c.M.Invoke(s, c)
	}
	found := dunder(c, object, "__getattr__", eval.Plain(c.Name))
	if found == nil || c.Bare {
		return found
	}
	return c.M.Apply(found, c)
}
