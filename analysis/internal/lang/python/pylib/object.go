package pylib

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/ir"
	"faultline/analysis/internal/lang/python"
)

var reflection = map[string]function{
	"isinstance": isInstance,
	"type":       func(c *eval.Call) eval.Value { return typeOf(c.Arg(0)) },
	"callable":   callable,
	"getattr":    getAttr,
	"hasattr":    func(c *eval.Call) eval.Value { return verdict(hasAttr(c)) },
	"setattr":    setAttr,
	"vars":       func(c *eval.Call) eval.Value { return fieldsOf(c, c.Arg(0)) },

	"object.__setattr__":      setAttr,
	"importlib.import_module": importModule,
	"copy.copy":               func(c *eval.Call) eval.Value { return duplicate(c, c.Arg(0), 1) },
	"copy.deepcopy":           func(c *eval.Call) eval.Value { return duplicate(c, c.Arg(0), maxNesting) },

	"dataclasses.asdict":     func(c *eval.Call) eval.Value { return fieldsOf(c, c.Arg(0)) },
	"dataclasses.astuple":    collection(ir.Tuple),
	"dataclasses.replace":    func(c *eval.Call) eval.Value { return replaceFields(c, c.Arg(0)) },
	"dataclasses.fields":     dataclassFields,
	"collections.namedtuple": namedTuple,
	"types.SimpleNamespace":  newNamespace,
	"argparse.Namespace":     newNamespace,
}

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
	if name, ok := operatorMethods[c.Name]; ok {
		if v := dunder(c, a, "__"+name+"__", c.Args[1:]...); v != nil {
			return v
		}
		if v := dunder(c, b, "__r"+name+"__", a); v != nil {
			return v
		}
	}
	switch x, y := enumText(c, a), enumText(c, b); {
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
		if plain := enumText(c, other); plain != other || item != c.Arg(0) {
			if equal, sure := c.M.Equal(plain, item); equal && sure {
				return eval.Bool(true)
			}
		}
	}
	return nil
}

// enumText is the string that a constant of a string enum also is, or else v.
func enumText(c *eval.Call, v eval.Value) eval.Value {
	if object, ok := v.(*eval.Object); ok {
		return or(c.M.Field(object, python.EnumIsText), v)
	}
	return v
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
		if equal, sure := c.M.Equal(or(c.M.Field(constant, "value"), constant), keyArg(c)); equal && sure || constant == c.Arg(0) {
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
	case "__dict__", "_asdict":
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
	if s, ok := enumText(c, object).(eval.Str); ok {
		return c.M.Invoke(s, c)
	}
	found := dunder(c, object, "__getattr__", eval.Plain(c.Name))
	if found == nil || c.Bare {
		return found
	}
	return c.M.Apply(found, c)
}

func attribute(c *eval.Call, of eval.Value, name string) eval.Value {
	return c.M.Invoke(of, &eval.Call{Name: name, Bare: true, At: c.Whole, Whole: c.Whole})
}

func hasAttr(c *eval.Call) (has, sure bool) {
	name, ok := known(c.Arg(1))
	if !ok {
		return false, false
	}
	switch of := c.Arg(0).(type) {
	case *eval.Object:
		has = c.M.Member(of, name.S) != nil
		return has, has || len(c.M.Outside(of.Class)) == 0 && c.M.Member(of, "__getattr__") == nil
	case *eval.Class, *eval.Module:
		found := c.M.Member(of, name.S)
		_, outside := found.(*eval.Ref)
		return found != nil && !outside, found != nil && !outside
	case *record:
		return c.M.Lookup(of.fields, name) != nil, true
	}
	return false, false
}

func getAttr(c *eval.Call) eval.Value {
	name, ok := known(c.Arg(1))
	if !ok || len(c.Args) < 2 {
		return nil
	}
	if has, sure := hasAttr(c); sure && !has {
		return c.Arg(2)
	}
	return attribute(c, c.Args[0], name.S)
}

func setAttr(c *eval.Call) eval.Value {
	name, ok := known(c.Arg(1))
	if !ok || len(c.Args) != 3 {
		return nil
	}
	c.M.SetField(c.Args[0], name.S, c.Args[2])
	return eval.Null{}
}

func importModule(c *eval.Call) eval.Value {
	if name, ok := known(c.Arg(0)); ok {
		return c.M.Import(strings.Split(name.S, "."), c.Whole)
	}
	return nil
}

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
		v = enumText(c, v)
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

// fieldsOf is vars(): a copy, through which nothing can be set.
func fieldsOf(c *eval.Call, of eval.Value) eval.Value {
	switch of := of.(type) {
	case *record:
		return of.entries(c)
	case *eval.Object:
		return c.M.Fields(of)
	}
	return nil
}

func replaceFields(c *eval.Call, of eval.Value) eval.Value {
	object, ok := of.(*eval.Object)
	if !ok || !object.Class.Decl.Record {
		return nil
	}
	named := slices.Clone(c.Named)
	for i, v := range c.M.RecordValues(object) {
		named = append(named, eval.Named{Name: eval.Plain(object.Class.Decl.Params[i].Name), Value: v})
	}
	return c.M.Apply(object.Class, &eval.Call{Name: c.Name, Named: named, At: c.At, Whole: c.Whole})
}

func dataclassFields(c *eval.Call) eval.Value {
	class, ok := c.Arg(0).(*eval.Class)
	if object, isObject := c.Arg(0).(*eval.Object); isObject {
		class, ok = object.Class, true
	}
	if !ok {
		return nil
	}
	var fields []eval.Value
	for _, param := range class.Decl.Params {
		field := &record{name: "Field", fields: c.M.NewMap(c.Unknown("only a field's name is followed"))}
		c.M.Put(field.fields, eval.Plain("name"), eval.Literal(param.Name, param.Pos))
		fields = append(fields, field)
	}
	return c.M.Tuple(fields...)
}

// duplicate copies collections and objects, down to a depth. A library's value is asked for its copy().
func duplicate(c *eval.Call, v eval.Value, depth int) eval.Value {
	if depth == 0 || !c.M.Spend(1, c.Whole) {
		return v
	}
	all := func(values []eval.Value) []eval.Value {
		copies := make([]eval.Value, len(values))
		for i, item := range values {
			copies[i] = duplicate(c, item, depth-1)
		}
		return copies
	}
	switch v := v.(type) {
	case *eval.List:
		items, rest := c.M.Items(v)
		return c.M.NewList(v.Kind, all(items), rest)
	case *eval.Map:
		keys, values, rest := c.M.Entries(v)
		out := c.M.NewMap(nil)
		c.M.SetEntries(out, keys, all(values), rest)
		return out
	case *record:
		return &record{name: v.name, fields: duplicate(c, v.fields, depth).(*eval.Map)}
	case *eval.Object:
		return c.M.Twin(v, func(field eval.Value) eval.Value { return duplicate(c, field, depth-1) })
	case eval.Holder:
		return c.Invoke(v.(eval.Value), "copy")
	}
	return v
}
