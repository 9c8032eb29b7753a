// Package pylib is Python's builtins and as much of its standard library as
// programs use to put column names, paths and stage lists together.
//
// Iterators are lists, made at once. Where a list has an unknown rest, its known
// items are known to be in it, but not where: whatever depends on positions is
// unknown.
package pylib

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// Library returns Python's library. It has no state, so machines may share it.
func Library() eval.Language { return library{} }

type library struct{}

// function is a builtin or a library's function. It returns nil if its result is not known.
type function func(c *eval.Call) eval.Value

// methods are the methods of one type, under the same rule.
type methods[T any] map[string]func(c *eval.Call, recv T) eval.Value

// functions are keyed by dotted path.
var functions = sync.OnceValue(func() map[string]function {
	all := map[string]function{}
	for _, table := range []map[string]function{
		builtins, iteration, reflection, functional, operatorFunctions(), regexFunctions(), pathFunctions, inputFunctions, fileFunctions, dynamicFunctions,
		commandLineFunctions, clickFunctions, resourceFunctions,
	} {
		maps.Copy(all, table)
	}
	return all
})

func (library) Traits() eval.Traits { return eval.Traits{NoExtensions: true} }

func (library) Static(c *eval.Call) (eval.Value, bool) {
	path := strings.TrimPrefix(strings.TrimPrefix(c.Path, "builtins."), "__builtin__.")
	if c.Bare {
		if constant, ok := constants[path]; ok {
			return constant(c), true
		}
		return nil, false
	}
	if path == "numpy.array" {
		names := namesArray(c)
		return names, names != nil
	}
	if fn, ok := functions()[path]; ok {
		return outcome(c, fn(c))
	}
	class, method, _ := strings.Cut(path, ".")
	switch {
	case slices.Contains([]string{"str", "list", "set", "dict"}, class) && method != "" && len(c.Args) > 0:
		return c.M.Invoke(c.Args[0], &eval.Call{Name: method, Args: c.Args[1:], Named: c.Named, At: c.At, Whole: c.Whole}), true
	case class == "logging" && method == "getLogger":
		return logger{}, true
	case class == "logging" || class == "warnings":
		return vague(c), true
	}
	return nil, false
}

func (library) Method(c *eval.Call) (eval.Value, bool) {
	if c.Operator {
		v := operate(c)
		return v, v != nil
	}
	switch recv := c.Recv.(type) {
	case eval.Str:
		return strMethods.call(c, recv)
	case *eval.List:
		return listMethods.callOrForget(c, recv)
	case *eval.Map:
		if v := attributeOfDict(c, recv); v != nil {
			return v, true
		}
		return dictMethods.callOrForget(c, recv)
	case *eval.Unknown:
		// dbutils is often a parameter, or made by hand.
		if fn, ok := inputFunctions["dbutils.widgets."+c.Name]; ok && !c.Bare && strings.HasSuffix(recv.Label, ".widgets") {
			return outcome(c, fn(c))
		}
		return nil, false
	}
	v := special(c)
	return v, v != nil
}

// call runs a method, or binds it to its receiver, as in map(names.get, columns).
func (table methods[T]) call(c *eval.Call, recv T) (eval.Value, bool) {
	method, ok := table[c.Name]
	switch {
	case !ok || c.Operator:
		return nil, false
	case c.Bare:
		return bound(c.Recv, c.Name), true
	}
	if v := method(c, recv); v != nil {
		return v, true
	}
	return vague(c), true
}

// callOrForget is call for a collection, which a method that is not known may have changed.
func (table methods[T]) callOrForget(c *eval.Call, recv T) (eval.Value, bool) {
	v, ok := table.call(c, recv)
	if !ok && !c.Bare && !strings.HasPrefix(c.Name, "__") {
		forget(c, c.Recv)
	}
	return v, ok
}

func bound(recv eval.Value, name string) eval.Value {
	return &eval.Builtin{Name: name, Do: func(c *eval.Call) eval.Value {
		call := *c
		call.Name = name
		return c.M.Invoke(recv, &call)
	}}
}

// outcome leaves a call that we can't work out to the other libraries, if it has one of their values.
func outcome(c *eval.Call, v eval.Value) (eval.Value, bool) {
	if v != nil {
		return v, true
	}
	if slices.ContainsFunc(c.Values(), func(v eval.Value) bool { _, native := v.(eval.Native); return native }) {
		return nil, false
	}
	return vague(c), true
}

// vague is the result of a call that can't be worked out, for the reason of
// the first of its values that is not known.
func vague(c *eval.Call) *eval.Unknown {
	for _, v := range c.Values() {
		if why := doubt(c, v, 2); why != nil {
			return &eval.Unknown{Reason: why.Reason, At: why.At, Input: why.Input, Maker: why.Maker}
		}
	}
	return c.Unknown("the value of " + c.Whole.Brief() + " is not understood")
}

// doubt finds what is not known of a value, or returns nil.
func doubt(c *eval.Call, v eval.Value, depth int) *eval.Unknown {
	switch v := v.(type) {
	case eval.Str:
		return v.Hole()
	case *eval.Unknown, *eval.Choice:
		return c.M.Why(v, c.Whole)
	case *eval.List, *eval.Map:
		items, rest := c.M.Iterate(v, c.Whole)
		for i := 0; i < len(items) && rest == nil && depth > 0; i++ {
			rest = doubt(c, items[i], depth-1)
		}
		return rest
	}
	return nil
}

// each takes a collection apart. An argument that was left out is empty.
func each(c *eval.Call, v eval.Value) ([]eval.Value, *eval.Unknown) {
	if v == nil {
		return nil, nil
	}
	items, rest := c.M.Iterate(v, c.Whole)
	c.M.Spend(len(items)/4, c.Whole)
	return items, rest
}

// applyToRest calls a function once for all the items that are not known, as a
// loop does, so that what it does besides giving a result is seen.
func applyToRest(c *eval.Call, fn eval.Value, rest *eval.Unknown, spread bool) {
	if _, outside := fn.(*eval.Ref); rest == nil || absent(fn) || outside || c.M.Stopped() {
		return
	}
	item := rest.Derive("[]")
	if spread {
		item = &eval.Unknown{Reason: rest.Reason, At: rest.At, Input: rest.Input, Maker: rest.Maker, Many: true}
	}
	c.M.Repeat(rest, func() { c.Apply(fn, item) })
}

func list(c *eval.Call, items []eval.Value, rest *eval.Unknown) *eval.List {
	return c.M.NewList(ir.Sequence, items, rest)
}

// absent reports whether an argument was left out or is None.
func absent(v eval.Value) bool { return v == nil || v == (eval.Null{}) }

// or gives an argument its default.
func or(v, fallback eval.Value) eval.Value {
	if v == nil {
		return fallback
	}
	return v
}

// orNone is the argument at a position, or None.
func orNone(c *eval.Call, position int) eval.Value { return or(c.Arg(position), eval.Null{}) }

// whole reads an argument that is a whole number, and has a default.
func whole(v eval.Value, fallback int) (int, bool) {
	if absent(v) {
		return fallback, true
	}
	const most = 1 << 40 // far beyond any collection, and safe to add up
	n, ok := v.(eval.Int)
	return int(max(-most, min(n, most))), ok
}

// flag reads an argument that is false unless it is given.
func flag(c *eval.Call, v eval.Value) (truth, known bool) {
	return c.M.Truth(or(v, eval.Bool(false)))
}

// known is a string with no holes.
func known(v eval.Value) (eval.Str, bool) {
	s, ok := v.(eval.Str)
	return s, ok && s.Known()
}

// text converts an argument as str() does.
func text(c *eval.Call, v eval.Value) eval.Str {
	s := c.M.Text(or(v, eval.Plain("")), c.Whole)
	c.M.Spend(len(s.S)/256, c.Whole)
	return s
}

func verdict(truth, known bool) eval.Value {
	if !known {
		return nil
	}
	return eval.Bool(truth)
}

// fail is where Python would raise an exception for an item that a collection
// lacks. It counts as the job's failure only if the collection holds a schema's
// names: in any other case it is likelier that we missed what put the item there.
func fail(c *eval.Call, exception string, in eval.Value, message string) eval.Value {
	switch {
	case c.M.Swallowed(func(class string) bool {
		return class == exception || class == "LookupError" && exception != "ValueError"
	}):
		c.M.FailAs(exception)
	case in != nil && c.M.ListsSchema(in):
		return c.M.Throw(c.Whole, exception+": "+message)
	}
	return c.Unknown(c.Whole.Brief() + " raises " + exception)
}

// logger takes whatever it is given, and does nothing with it.
type logger struct{}

func (logger) TypeName() string { return "Logger" }

func (logger) Invoke(c *eval.Call) (eval.Value, bool) {
	return c.Unknown("it depends on how logging is set up"), !c.Operator
}
