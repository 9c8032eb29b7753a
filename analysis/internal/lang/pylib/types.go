package pylib

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
)

// className is the simple name of a value that stands for a class.
func className(v eval.Value) string {
	switch v := v.(type) {
	case *eval.Ref:
		return v.Name()
	case *eval.Class:
		return v.Decl.Name
	case outsideType:
		return string(v)
	case eval.Native:
		return v.TypeName() // A library may answer for a class with its one instance.
	}
	return ""
}

func isInstance(c *eval.Call) eval.Value {
	if len(c.Args) != 2 {
		return nil
	}
	classes, rest := c.Args[1:], (*eval.Unknown)(nil)
	if several, ok := c.Args[1].(*eval.List); ok {
		classes, rest = each(c, several)
	}
	sure := rest == nil
	for _, class := range classes {
		is, known := instanceOf(c, c.Args[0], className(class))
		if is && known {
			return eval.Bool(true)
		}
		sure = sure && known
	}
	return verdict(false, sure)
}

// alsoInstanceOf lists the abstract classes that the plain values belong to.
var alsoInstanceOf = map[string]string{
	"str": "Sequence Iterable Sized", "int": "Number Integral Real", "float": "Number Real", "bool": "int Number",
	"list": "Sized", "tuple": "Sequence Iterable Collection Sized", "dict": "Mapping MutableMapping Iterable Sized", "NoneType": "NoneType",
}

func instanceOf(c *eval.Call, v eval.Value, class string) (is, known bool) {
	if class == "" {
		return false, false
	}
	if class == "str" {
		v = c.M.EnumText(v)
	}
	if slices.Contains(strings.Fields(alsoInstanceOf[plainTypes[v.TypeName()]]), class) {
		return true, true
	}
	return c.M.InstanceOf(v, class)
}

func callable(c *eval.Call) eval.Value {
	switch v := c.Arg(0).(type) {
	case *eval.Closure, *eval.Builtin, *eval.Class:
		return eval.Bool(true)
	case eval.Str, eval.Int, eval.Float, eval.Bool, eval.Null, *eval.List, *eval.Map:
		return eval.Bool(false)
	case *eval.Object:
		return eval.Bool(c.M.Member(v, "__call__") != nil)
	}
	return nil
}

var plainTypes = map[string]string{
	"String": "str", "Int": "int", "Double": "float", "Boolean": "bool", "Null": "NoneType", "List": "list", "Tuple": "tuple", "Set": "set", "Map": "dict",
}

// outsideType is what type() gives for a value whose class is not the project's.
type outsideType string

func typeOf(v eval.Value) eval.Value {
	if object, ok := v.(*eval.Object); ok {
		return object.Class
	}
	if v == nil || eval.IsUnknown(v) {
		return nil
	}
	if name, ok := plainTypes[v.TypeName()]; ok {
		return outsideType(name)
	}
	return outsideType(v.TypeName())
}

func (outsideType) TypeName() string { return "type" }

// Invoke implements eval.Native.
func (t outsideType) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "__name__":
		return eval.Plain(string(t)), true
	case "==", "is", "!=":
		a, b := className(c.Arg(0)), className(c.Arg(1))
		return eval.Bool((a == b) != (c.Name == "!=")), a != "" && b != ""
	case "in":
		classes, rest := each(c, c.Arg(1))
		found := slices.ContainsFunc(classes, func(class eval.Value) bool { return className(class) == string(t) })
		return eval.Bool(found), found || rest == nil
	}
	return nil, false
}
