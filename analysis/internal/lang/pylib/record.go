package pylib

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// record is an object of named fields that no class of the project declares: a
// named tuple, or a namespace such as argparse's.
type record struct {
	name   string
	fields *eval.Map
}

func (r *record) TypeName() string { return r.name }

func newNamespace(c *eval.Call) eval.Value {
	return &record{name: c.Name, fields: fill(c, c.M.NewMap(nil), nil)}
}

func namedTuple(made *eval.Call) eval.Value {
	spelt := made.Arg(1, "field_names")
	if s, ok := spelt.(eval.Str); ok {
		spelt = made.Invoke(made.Invoke(s, "replace", eval.Plain(","), eval.Plain(" ")), "split")
	}
	names, rest := each(made, spelt)
	defaults, open := each(made, made.Arg(-1, "defaults"))
	if rest != nil || open != nil {
		return nil
	}
	name := text(made, made.Arg(0)).S
	return &eval.Builtin{Name: name, Do: func(c *eval.Call) eval.Value {
		out := &record{name: name, fields: c.M.NewMap(nil)}
		for i, field := range names {
			v := c.Arg(i, text(c, field).S)
			if at := i - len(names) + len(defaults); v == nil && at >= 0 {
				v = defaults[at]
			}
			c.M.Put(out.fields, field, or(v, vague(c)))
		}
		return out
	}}
}

// entries takes each option's default.
func (r *record) entries(c *eval.Call) *eval.Map {
	keys, values, rest := c.M.Entries(r.fields)
	for i, v := range values {
		values[i] = taken(c, v)
	}
	out := c.M.NewMap(nil)
	c.M.SetEntries(out, keys, values, rest)
	return out
}

// Fields implements eval.Fielded.
func (r *record) Fields() *eval.Map { return r.fields }

// Iterate implements eval.Iterable.
func (r *record) Iterate(m *eval.Machine) ([]eval.Value, *eval.Unknown) {
	_, values, rest := m.Entries(r.fields)
	return values, rest
}

// Invoke implements eval.Native.
func (r *record) Invoke(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Name == ".=":
		c.M.Put(r.fields, c.Args[1], c.Args[2])
		return eval.Null{}, true
	case c.Name == "[]" && len(c.Args) == 2 && c.Args[0] == eval.Value(r):
		return c.M.Operate("[]", c.Whole, joinLists(c, ir.Tuple, r), c.Args[1]), true
	case c.Operator:
		return nil, false
	case c.Name == "__dict__":
		return ownDict(c, r), true
	case c.Name == "_asdict":
		return r.entries(c), true
	case c.Name == "_fields":
		return joinLists(c, ir.Tuple, r.fields), true
	case c.Name == "_replace":
		return &record{name: r.name, fields: fill(c, copyDict(c, r.fields), nil)}, true
	}
	v := c.M.Lookup(r.fields, eval.Plain(c.Name))
	if v == nil || c.Bare {
		return taken(c, v), v != nil
	}
	return c.M.Apply(v, c), true
}
