package eval

import (
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// Library gives meaning to what the project does not declare. Each method
// returns false for a call that it does not know.
type Library interface {
	// Static handles a dotted name from outside, in c.Path. For a name that
	// nothing binds, it is asked with each wildcard import's prefix, and then with
	// the name alone. With c.Bare it should answer only for constants: a function
	// or class stays a Ref, and Static is asked again when that is called.
	Static(c *Call) (Value, bool)
	// Method handles a member or an operator that c.Recv itself does not have.
	// c.Recv is anything but a Ref: a string, a list, an Unknown, a project's
	// object or class with a parent from outside.
	Method(c *Call) (Value, bool)
}

// Language is the library of one language's own strings and collections. It is
// asked before the others. To loop over a value that is no collection, the
// machine asks it for the operator "iterate", and for the truth of an Object
// for the operator "truth".
type Language interface {
	Library
	// Text converts a known value to a string, where the language has its own way.
	Text(m *Machine, v Value, at ir.Pos) (Str, bool)
	Traits() Traits
}

// Traits are the few ways in which languages differ in calling.
type Traits struct {
	// SeparateMethods says that a variable never hides a method, as in
	// `String col = …; col(col)`, and that any method of a lambda calls it.
	SeparateMethods bool
	// ArrayVarargs says that an array given for a Rest parameter is spread.
	ArrayVarargs bool
	// NoExtensions says that no declaration adds a method to another's class.
	NoExtensions bool
}

// Host hears what the machine cannot settle.
type Host interface {
	// Unfollowed is the last resort for a call that no library knows. If it
	// returns nil, the result is unknown.
	Unfollowed(c *Call) Value
	// Leaked says that c.Args go where they cannot be followed, and not by a call: into a field or an
	// entry of an unknown value, to its operator, or back from a function that unknown code calls.
	Leaked(c *Call)
	// GaveUp says that code was skipped: a budget is spent, or it did not parse.
	GaveUp(at ir.Pos, reason string)
	// Assumed says that an argument or variable was taken to have its default.
	Assumed(at ir.Pos, label, value string)
	// Raised says that the program reaches a throw because of what it observed.
	// Evaluation goes on as if it had not. swallowed says that a handler lets the program go on.
	Raised(at ir.Pos, message string, swallowed bool)
	// MayStop reports any throw that is not swallowed, and any exit with a failure. sure says that no unknown condition leads to it.
	MayStop(at ir.Pos, sure bool)
	// Tested reports a test of a schema's names that is not decided.
	Tested(at ir.Pos, basis Basis)
	// Sought reports a name that the program looks for in a partly listed schema, where it may or may not be.
	Sought(name string)
}

// Call is a call, a member access or an operator, as a library sees it. Its
// values hold no choices, unless there are too many to split.
type Call struct {
	M *Machine
	// Path is the dotted name of a static call, and Name its last segment, or
	// the member's or operator's name.
	Path, Name string
	Recv       Value
	// Args end in an Unknown with Many set if a list with a rest was spread.
	Args  []Value
	Named []Named
	Types []ir.Type
	// Bare says that there are no parentheses.
	Bare bool
	// Operator says that Args are the operands, of which Recv is one.
	Operator bool
	New      bool
	// At is the place of the name, and Whole that of the whole expression.
	At, Whole ir.Pos
	// Receiver is the place of the receiver's expression, if there is one.
	Receiver ir.Pos

	// imported says that Path starts at a root package.
	imported bool
	ordinal  int32
	offer    *offer
	turns    *turns
}

// turns are the applications of functions that one call has made.
type turns struct {
	seen  turnCounts
	began loopStart
	// idle stands for the results of those that are no longer made.
	idle *Unknown
}

// Named is a named argument.
type Named struct {
	Name  Str
	Value Value
}

// Arg returns the argument at a position or under one of some names, or nil.
// A position below 0 means that it can only be named.
func (c *Call) Arg(position int, names ...string) Value {
	if position >= 0 && position < len(c.Args) {
		return c.Args[position]
	}
	for _, arg := range c.Named {
		if slices.Contains(names, arg.Name.S) {
			return arg.Value
		}
	}
	return nil
}

// Values lists the receiver and all arguments.
func (c *Call) Values() []Value {
	values := make([]Value, 0, 1+len(c.Args)+len(c.Named))
	if c.Recv != nil {
		values = append(values, c.Recv)
	}
	values = append(values, c.Args...)
	for _, arg := range c.Named {
		values = append(values, arg.Value)
	}
	return values
}

// Unknown returns a result that is not known, for a reason.
func (c *Call) Unknown(reason string) *Unknown {
	return &Unknown{Reason: reason, At: c.Whole}
}

// Apply calls a function that was passed to c. Its result may be a Choice.
// Each application is a turn of its own in ids, named by its first argument.
func (c *Call) Apply(fn Value, args ...Value) Value {
	m := c.M
	if c.turns == nil {
		c.turns = &turns{began: m.beginLoop()}
	}
	var subject Value
	if len(args) > 0 {
		subject = args[len(args)-1]
	}
	apply := func(args []Value) Value {
		defer m.leave(m.enterTurn(c.label(), subject, &c.turns.seen))
		return m.applyOwn(fn, &Call{Name: "apply", Args: args, At: c.At, Whole: c.Whole})
	}
	if _, native := subject.(Native); native || subject == nil || c.turns.seen.kinds() < fewTurns && m.holdsText(subject) {
		return apply(args)
	}
	if c.turns.idle == nil {
		if c.turns.idle = m.idling(c.turns.began, c.Whole); c.turns.idle == nil {
			return apply(args)
		}
		m.Repeat(c.turns.idle, func() { apply(slices.Repeat([]Value{c.turns.idle.Derive("[]")}, len(args))) })
	}
	m.steps++
	return c.turns.idle
}

// Invoke calls a method of recv on behalf of c.
func (c *Call) Invoke(recv Value, name string, args ...Value) Value {
	return c.Forward(recv, &Call{Name: name, Args: args})
}

// Forward is Invoke with the name and the arguments of another call, also its named ones.
func (c *Call) Forward(recv Value, like *Call) Value {
	defer c.M.leave(c.M.enter(c.label()))
	return c.M.Invoke(recv, &Call{Name: like.Name, Args: like.Args, Named: like.Named, At: c.At, Whole: c.Whole})
}
