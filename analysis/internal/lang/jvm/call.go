package jvm

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// call is a call, with the shorthands that the tables are written in.
type call struct {
	*eval.Call
	lib *library
}

var null eval.Value = eval.Null{}

func (c call) scala() bool { return c.lib.dialect == Scala }

// first runs the first of some table entries that exists and knows the call.
func (c call) first(entries ...func(call) eval.Value) eval.Value {
	for _, do := range entries {
		if do != nil {
			if v := do(c); v != nil {
				return v
			}
		}
	}
	return nil
}

// arg is the argument at a position, counted from the end if negative, or null.
func (c call) arg(i int) eval.Value {
	if i < 0 {
		i += len(c.Args)
	}
	if i < 0 || i >= len(c.Args) {
		return null
	}
	return c.Args[i]
}

// from lists the arguments from a position on.
func (c call) from(i int) []eval.Value { return c.Args[min(i, len(c.Args)):] }

// on is the same call with another receiver and arguments.
func (c call) on(recv eval.Value, args ...eval.Value) call {
	inner := *c.Call
	inner.Recv, inner.Args, inner.Operator = recv, args, false
	return call{&inner, c.lib}
}

// shifted makes a static function of a method: its first argument is the receiver.
func shifted(method string) func(call) eval.Value {
	return func(c call) eval.Value { return c.Invoke(c.arg(0), method, c.from(1)...) }
}

func receiver(c call) eval.Value { return c.Recv }
func argument(c call) eval.Value { return c.arg(0) }
func nothing(call) eval.Value    { return null }

// curried is the function that takes a call's next list of arguments.
func (c call) curried(next func(call) eval.Value) eval.Value {
	return &eval.Builtin{Name: c.Name, Do: func(inner *eval.Call) eval.Value { return next(call{inner, c.lib}) }}
}

// force evaluates an argument that Scala passes by name.
func (c call) force(v eval.Value) eval.Value {
	if delayed, ok := v.(*eval.Closure); ok && delayed.Decl.Getter {
		return c.Apply(delayed)
	}
	return v
}

func (c call) notFollowed() *eval.Unknown {
	return c.Unknown("it is the result of " + c.Name + "(), which is not followed")
}

// lacks raises the error for an item that is not among a schema's names. For any
// other collection it gives nil: it is likelier that we missed what put the item there.
func (c call) lacks(among eval.Value, exception, message string) eval.Value {
	if !c.M.ListsSchema(among) {
		return nil
	}
	if c.M.Swallowed(func(class string) bool {
		return strings.HasSuffix(class, exception) || class == "RuntimeException"
	}) {
		c.M.Fail()
		return c.Unknown(c.Whole.Brief() + " raises " + exception)
	}
	return c.M.Throw(c.Whole, exception+": "+message)
}

// because is a new unknown that is caused by the first value that is not fully known.
func (c call) because(values ...eval.Value) *eval.Unknown {
	for _, v := range values {
		if why := c.doubt(v); why != nil && why.Besides != nil {
			return &eval.Unknown{Reason: why.Reason, At: why.At} // It depends on a schema's known names too.
		} else if why != nil {
			return &eval.Unknown{Reason: why.Reason, At: why.At, Maker: why.Maker}
		}
	}
	return c.notFollowed()
}

// doubt is the unknown in a value, or nil.
func (c call) doubt(v eval.Value) *eval.Unknown {
	switch v := v.(type) {
	case eval.Str:
		return v.Hole()
	case *eval.List:
		_, rest := c.M.Items(v)
		return rest
	case *eval.Unknown:
		return v
	}
	if eval.IsUnknown(v) {
		return c.M.Why(v, c.Whole)
	}
	return nil
}

// undecided is the result of a call whose operands are not known well enough.
func (c call) undecided() eval.Value { return c.because(c.Values()...) }

func (c call) text(v eval.Value) eval.Str { return c.M.Text(v, c.Whole) }
func (c call) self() eval.Str             { return c.text(c.Recv) }

func (c call) integer(i int) (int, bool) {
	n, ok := c.arg(i).(eval.Int)
	return int(max(min(n, 1<<31), -1<<31)), ok
}

func (c call) not(v eval.Value) eval.Value { return c.M.Not(v, c.Whole) }

func (c call) operate(name string, operands ...eval.Value) eval.Value {
	return c.M.Operate(name, c.Whole, operands...)
}

func (c call) branch(test eval.Value, then, els func() eval.Value) eval.Value {
	// What a library's method tests, such as whether an Option is empty, is no decision of the program's.
	if truth, isBool := c.M.Decide(test).(eval.Bool); isBool && bool(truth) {
		return then()
	} else if isBool {
		return els()
	}
	return c.M.Branch(test, c.Whole, then, els)
}

// content is what a collection holds: known items, and maybe an unknown rest.
// With a rest, the items are members, but their positions are not known.
type content struct {
	items []eval.Value
	rest  *eval.Unknown
}

// contentOf takes a collection apart. A map gives its pairs, and a string its characters.
func (c call) contentOf(v eval.Value) content {
	switch v := c.M.Decide(v).(type) {
	case *eval.Map:
		keys, values, rest := c.M.Entries(v)
		pairs := make([]eval.Value, len(keys))
		for i, key := range keys {
			pairs[i] = c.M.Tuple(key, values[i])
		}
		return content{pairs, rest}
	case *eval.List:
		if c.failure(v) != nil {
			return content{}
		}
	case eval.Str:
		return characters(v)
	}
	items, rest := c.M.Iterate(v, c.Whole)
	c.M.Spend(len(items)/16, c.Whole)
	return content{items, rest}
}

func (c call) content() content { return c.contentOf(c.Recv) }

// spread is the content of arguments, of which the last may stand for many.
func spread(args []eval.Value) content {
	if n := len(args); n > 0 {
		if last, ok := args[n-1].(*eval.Unknown); ok && last.Many {
			return content{args[:n-1], &eval.Unknown{Reason: last.Reason, At: last.At, Label: last.Label}}
		}
	}
	return content{items: args}
}

// varargs is the content of Java's `T...`, for which one array may stand.
func (c call) varargs(args []eval.Value) content {
	if len(args) != 1 {
		return spread(args)
	}
	switch v := args[0].(type) {
	case *eval.List:
		if v.Kind == ir.Sequence && !c.scala() {
			return c.contentOf(v)
		}
	case *eval.Unknown:
		if !c.scala() && (v.Type.Name == "" || v.Type.Name == "Array") {
			return content{rest: v}
		}
	}
	return spread(args)
}

func (a content) plus(b content) content {
	if a.rest == nil {
		a.rest = b.rest
	}
	return content{slices.Concat(a.items, b.items), a.rest}
}

func (c call) make(kind ir.ListKind, of content) *eval.List {
	return c.M.NewList(kind, of.items, of.rest)
}

func (c call) seq(of content) eval.Value { return c.make(ir.Sequence, of) }

// like makes a collection of the receiver's kind.
func (c call) like(of content) eval.Value {
	switch recv := c.Recv.(type) {
	case *eval.List:
		if recv.Kind == ir.Set || recv.Kind == ir.Option && len(of.items) < 2 {
			return c.make(recv.Kind, of)
		}
	case *eval.Map:
		if !slices.ContainsFunc(of.items, func(v eval.Value) bool { _, _, ok := c.pair(v); return !ok }) {
			return c.toMap(of)
		}
	}
	return c.seq(of)
}

func (c call) pair(v eval.Value) (first, second eval.Value, ok bool) {
	if list, isList := c.M.Decide(v).(*eval.List); isList && list.Kind == ir.Tuple {
		if items, _ := c.M.Items(list); len(items) == 2 {
			return items[0], items[1], true
		}
	}
	return nil, nil, false
}

func isFunction(v eval.Value) bool {
	switch v.(type) {
	case *eval.Closure, *eval.Builtin:
		return true
	}
	return false
}

// functional are the methods by which Java's and Spark's interfaces are called.
var functional = []string{"apply", "test", "accept", "call", "compare", "get"}

// run calls a lambda, or an object that implements a functional interface.
func (c call) run(fn eval.Value, args ...eval.Value) eval.Value {
	if object, ok := fn.(*eval.Object); ok {
		for _, name := range functional {
			if c.M.Member(object, name) != nil {
				return c.Apply(c.M.Member(object, name), args...)
			}
		}
	}
	return c.Apply(fn, args...)
}

// each runs a function on the known items, and once more for all the unknown
// ones, so that what it does to them is seen.
func (c call) each(of content, fn eval.Value) []eval.Value {
	results := make([]eval.Value, 0, len(of.items))
	for _, item := range of.items {
		if c.M.Stopped() {
			return results
		}
		results = append(results, c.run(fn, item))
	}
	if of.rest != nil && !c.M.Stopped() {
		c.M.Repeat(of.rest, func() { c.run(fn, of.rest.Derive("[]")) })
	}
	return results
}

// when gives a value if a call has the expected form.
func (c call) when(fits bool, v eval.Value) eval.Value {
	if !fits {
		return nil
	}
	return v
}

func negated(test func(call) eval.Value) func(call) eval.Value {
	return func(c call) eval.Value {
		if v := test(c); v != nil {
			return c.M.Distribute(v, c.not)
		}
		return nil
	}
}
