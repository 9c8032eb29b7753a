package pylib

import (
	"slices"

	"faultline/analysis/internal/eval"
)

var functional = map[string]function{
	"reduce":                    reduce,
	"functools.reduce":          reduce,
	"functools.partial":         partial,
	"functools.wraps":           unchanged,
	"functools.lru_cache":       unchanged,
	"functools.cache":           first,
	"staticmethod":              first,
	"contextlib.closing":        first,
	"contextlib.contextmanager": contextManager,
}

func reduce(c *eval.Call) eval.Value {
	items, rest := each(c, c.Arg(1))
	total := c.Arg(2)
	if total == nil && len(items) > 0 {
		total, items = items[0], items[1:]
	}
	if total == nil {
		return nil
	}
	return fold(c, total, items, rest, func(total, item eval.Value) eval.Value { return c.Apply(c.Args[0], total, item) })
}

func partial(made *eval.Call) eval.Value {
	if len(made.Args) == 0 {
		return nil
	}
	return &eval.Builtin{Name: "partial", Do: func(c *eval.Call) eval.Value {
		return c.M.Apply(made.Args[0], withDefaults(c, made.Args[1:], made.Named))
	}}
}

// withDefaults copies a call, with more arguments in front and the named ones that it lacks.
func withDefaults(c *eval.Call, front []eval.Value, named []eval.Named) *eval.Call {
	call := *c
	call.Args, call.Named = slices.Concat(front, c.Args), slices.Clone(c.Named)
	for _, arg := range named {
		if c.Arg(-1, arg.Name.S) == nil {
			call.Named = append(call.Named, arg)
		}
	}
	return &call
}

// unchanged makes a decorator that leaves a function as it is.
func unchanged(c *eval.Call) eval.Value {
	if fn, bare := c.Arg(0).(*eval.Closure); bare && c.Name != "wraps" {
		return fn
	}
	return &eval.Builtin{Name: c.Name, Do: first}
}

// contextManager gives `with` what the generator yields.
func contextManager(made *eval.Call) eval.Value {
	return &eval.Builtin{Name: made.Name, Do: func(c *eval.Call) eval.Value {
		return c.M.Operate("[]", c.Whole, c.M.Apply(orNone(made, 0), c), eval.Int(0))
	}}
}
