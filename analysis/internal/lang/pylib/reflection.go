package pylib

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

var reflection = map[string]function{
	"isinstance": isInstance,
	"type":       func(c *eval.Call) eval.Value { return typeOf(c.Arg(0)) },
	"callable":   callable,
	"getattr":    getAttr,
	"hasattr":    func(c *eval.Call) eval.Value { return verdict(hasAttr(c)) },
	"setattr":    setAttr,
	"vars":       func(c *eval.Call) eval.Value { return ownDict(c, c.Arg(0)) },

	"object.__setattr__":      setAttr,
	"importlib.import_module": importModule,
	"copy.copy":               func(c *eval.Call) eval.Value { return duplicate(c, c.Arg(0), 1) },
	"copy.deepcopy":           func(c *eval.Call) eval.Value { return duplicate(c, c.Arg(0), maxNesting) },

	"dataclasses.asdict":     func(c *eval.Call) eval.Value { return fieldsOf(c, c.Arg(0)) },
	"dataclasses.astuple":    collection(ir.Tuple),
	"dataclasses.replace":    func(c *eval.Call) eval.Value { return replaceFields(c, c.Arg(0)) },
	"dataclasses.fields":     dataclassFields,
	"dacite.from_dict":       func(c *eval.Call) eval.Value { return fromDict(c, c.Arg(0, "data_class"), c.Arg(1, "data")) },
	"collections.namedtuple": namedTuple,
	"types.SimpleNamespace":  newNamespace,
	"argparse.Namespace":     newNamespace,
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
	case eval.Reflective:
		return of.HasMember(c, name.S)
	}
	return false, false
}

func getAttr(c *eval.Call) eval.Value {
	name, ok := known(c.Arg(1))
	if !ok || len(c.Args) < 2 {
		return nil
	}
	if has, sure := hasAttr(c); sure && !has && len(c.Args) > 2 {
		return c.Arg(2)
	}
	return attribute(c, c.Args[0], name.S)
}

func setAttr(c *eval.Call) eval.Value {
	if len(c.Args) != 3 {
		return nil
	}
	name, ok := known(c.Args[1])
	if !ok {
		forgetFields(c, c.Args[0], c.M.Why(c.Args[1], c.Whole))
		return nil
	}
	c.M.SetField(c.Args[0], name.S, c.Args[2])
	return eval.Null{}
}

// forgetFields makes the names that an object holds unknown, since any of its
// fields may have been set. Those of its class count, which it may now hide.
func forgetFields(c *eval.Call, of eval.Value, why *eval.Unknown) {
	object, ok := of.(*eval.Object)
	if !ok {
		return
	}
	forget := func(name string) {
		switch c.M.Field(object, name).(type) {
		case eval.Str, *eval.List, *eval.Map, *eval.Choice:
			c.M.SetField(object, name, &eval.Unknown{Reason: "a field is set whose name is not known, as " + why.Reason, At: c.Whole, Label: name})
		}
	}
	names, _, _ := c.M.Entries(c.M.Fields(object))
	for _, name := range names {
		forget(name.(eval.Str).S)
	}
	for _, class := range c.M.Ancestors(object.Class) {
		for _, statement := range class.Statics {
			if assign, ok := statement.(*ir.Assign); ok {
				forget(assign.Target.Where().Text())
			}
		}
	}
}

func importModule(c *eval.Call) eval.Value {
	if name, ok := known(c.Arg(0)); ok {
		return c.M.Import(strings.Split(name.S, "."), c.Whole)
	}
	return nil
}

// fieldsOf copies an object's fields into a dict.
func fieldsOf(c *eval.Call, of eval.Value) eval.Value {
	switch of := of.(type) {
	case *record:
		return of.entries(c)
	case *eval.Object:
		return c.M.Fields(of)
	}
	return nil
}

// ownedDict is the class of a dict that ownDict has made.
const ownedDict = "__dict__"

// ownDict is vars() and __dict__: a copy of the fields that remembers whose they are.
func ownDict(c *eval.Call, of eval.Value) eval.Value {
	fields := fieldsOf(c, of)
	if d, ok := fields.(*eval.Map); ok {
		d.Class = ownedDict
		c.M.Put(c.M.Global(ownedDict), identity{d}, of)
	}
	return fields
}

// store puts an entry into a dict, and sets the field that it may stand for.
func store(c *eval.Call, d *eval.Map, key, v eval.Value) {
	c.M.Put(d, key, v)
	if d.Class != ownedDict {
		return
	}
	owner := c.M.Lookup(c.M.Global(ownedDict), identity{d})
	if name, ok := known(key); ok {
		c.M.SetField(owner, name.S, v)
	} else {
		forgetFields(c, owner, c.M.Why(key, c.Whole))
	}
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

// fromDict makes a dataclass of a dict. A dict within it stays one, and gives its entries as members.
func fromDict(c *eval.Call, of, data eval.Value) eval.Value {
	class, isClass := of.(*eval.Class)
	entries, isDict := data.(*eval.Map)
	if !isClass || !isDict || !class.Decl.Record {
		return nil
	}
	if _, _, rest := c.M.Entries(entries); rest != nil {
		return nil
	}
	var named []eval.Named
	for _, param := range class.Decl.Params {
		if v := c.M.Lookup(entries, eval.Plain(param.Name)); v != nil {
			named = append(named, eval.Named{Name: eval.Plain(param.Name), Value: v})
		}
	}
	return c.M.Apply(class, &eval.Call{Name: c.Name, Named: named, At: c.At, Whole: c.Whole})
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

// declaredFields maps the names of a record's fields to what is not followed of them. A named tuple has only the names.
func declaredFields(c *eval.Call, class *eval.Class) eval.Value {
	if !class.Decl.Record {
		return nil
	}
	fields := c.M.NewMap(nil)
	for _, param := range class.Decl.Params {
		c.M.Put(fields, eval.Literal(param.Name, param.Pos), c.Unknown("only a field's name is followed"))
	}
	if c.Name == "_fields" {
		return joinLists(c, ir.Tuple, fields)
	}
	return fields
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
