package pylib

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/python"
)

// dynamicFunctions run code that is not called where it is written. Threads take turns, in order.
var dynamicFunctions = map[string]function{
	"eval":             execute,
	"exec":             execute,
	"ast.literal_eval": literalEval,
	"locals":           func(c *eval.Call) eval.Value { return variables{c.M.Variables(false)}.entries(c) },
	"globals":          func(c *eval.Call) eval.Value { return variables{c.M.Variables(true)} },

	"concurrent.futures.ThreadPoolExecutor":  constant(pool{}),
	"concurrent.futures.ProcessPoolExecutor": constant(pool{}),
	"multiprocessing.Pool":                   constant(pool{}),
	"multiprocessing.dummy.Pool":             constant(pool{}),
	"multiprocessing.pool.ThreadPool":        constant(pool{}),
	"concurrent.futures.as_completed":        collection(ir.Sequence),
	"threading.Thread":                       newThread,
	"joblib.delayed":                         first,
	"joblib.Parallel":                        constant(&eval.Builtin{Name: "Parallel", Do: collection(ir.Sequence)}),
}

// literalEval runs no code, so a text that is not known hides none.
func literalEval(c *eval.Call) eval.Value {
	if _, ok := known(c.Arg(0)); !ok {
		return nil
	}
	return execute(c)
}

// execute lowers a string. Unless it is one literal, its places are only near the truth.
func execute(c *eval.Call) eval.Value {
	code, ok := known(c.Arg(0))
	if !ok || len(c.Args) > 1 {
		return c.M.Skip(c.Whole, "the code that "+c.Name+" runs is not known")
	}
	at, _ := code.Locate(0, len(code.S))
	if at.Src == nil {
		at = c.Whole
	}
	if !c.M.Spend(100+len(code.S), c.Whole) || at.Src == nil {
		return nil
	}
	body, problems := python.Cell(at.Src, int(at.Start), code.S)
	if len(problems) > 0 {
		return c.M.Skip(c.Whole, "the code that "+c.Name+" runs does not parse")
	}
	if len(body) == 0 && strings.TrimSpace(code.S) != "" {
		return nil // A lone string is lowered as a docstring.
	}
	ir.Finish(&ir.File{Path: c.M.File().Path, Language: python.Name, Body: body})
	return c.M.Execute(body, c)
}

// variables is what globals() gives: a dict through which variables can be set.
type variables struct{ of eval.Variables }

func (variables) TypeName() string { return "Map" }

func (v variables) entries(c *eval.Call) *eval.Map {
	return v.of.Snapshot(c.M, c.Unknown("it is not among the variables that are known"))
}

// Invoke implements eval.Native.
func (v variables) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "[]=":
		name, ok := known(c.Arg(1))
		if !ok {
			return c.M.Skip(c.Whole, "the name of the variable that is set is not known"), true
		}
		v.of.Set(c.M, name.S, c.Args[len(c.Args)-1])
		return eval.Null{}, true
	case "update":
		names, values, _ := c.M.Entries(newDict(c).(*eval.Map))
		for i, name := range names {
			v.of.Set(c.M, text(c, name).S, values[i])
		}
		return eval.Null{}, true
	case "[]":
		return index(c, v.entries(c), orNone(c, 1)), c.Args[0] == eval.Value(v)
	case "in":
		return c.M.Operate("in", c.Whole, c.Args[0], v.entries(c)), c.Args[0] != eval.Value(v)
	}
	return dictMethods.call(c, v.entries(c))
}

// pool is an executor or a pool of workers.
type pool struct{}

func (pool) TypeName() string { return "Executor" }

// Invoke implements eval.Native.
func (p pool) Invoke(c *eval.Call) (eval.Value, bool) { return poolMethods.call(c, p) }

var poolMethods = methods[pool]{
	"map": pooled(mapItems), "imap": pooled(mapItems), "imap_unordered": pooled(mapItems), "starmap": pooled(starMap),
	"close": pooled(nothing), "join": pooled(nothing), "shutdown": pooled(nothing),
	"submit": pooled(func(c *eval.Call) eval.Value {
		if len(c.Args) == 0 {
			return nil
		}
		call := *c
		call.Args = c.Args[1:]
		return callback(c, "result", constant(c.M.Apply(c.Args[0], &call)))
	}),
}

func pooled(do function) func(*eval.Call, pool) eval.Value {
	return func(c *eval.Call, _ pool) eval.Value { return do(c) }
}

// callback makes an object of which one method is known.
func callback(c *eval.Call, method string, do function) eval.Value {
	out := &record{name: c.Name, fields: c.M.NewMap(c.Unknown("it depends on another thread"))}
	c.M.Put(out.fields, eval.Plain(method), &eval.Builtin{Name: method, Do: do})
	return out
}

func newThread(made *eval.Call) eval.Value {
	target := made.Arg(1, "target")
	if target == nil {
		return nil
	}
	return callback(made, "start", func(c *eval.Call) eval.Value {
		args, _ := each(c, made.Arg(3, "args"))
		names, values, _ := c.M.Entries(fill(c, c.M.NewMap(nil), made.Arg(4, "kwargs")))
		call := withDefaults(c, args, nil)
		for i, name := range names {
			call.Named = append(call.Named, eval.Named{Name: text(c, name), Value: values[i]})
		}
		return c.M.Apply(target, call)
	})
}
