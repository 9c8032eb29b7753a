package ir

import "sync/atomic"

// Node is an expression or a statement. Every node has a value; a statement's
// is null.
type Node interface {
	Where() Pos
}

// MaxDepth bounds nesting. A front end lowers anything deeper to Opaque.
const MaxDepth = 1500

// Type is a declared type as written, such as Dataset<Row>. An array is named
// "Array", with its element as the argument.
type Type struct {
	Name string
	Args []Type
}

// Literals.
type (
	// String is a string literal, with its escapes decoded. Its Pos covers the
	// text between the quotes.
	String struct {
		Pos
		Value string
		// Evaluated is where the evaluator keeps its own form of the value, for all jobs.
		Evaluated atomic.Value
	}
	// Int is a whole number.
	Int struct {
		Pos
		Value int64
	}
	// Float is any other number.
	Float struct {
		Pos
		Value float64
	}
	// Bool is true or false.
	Bool struct {
		Pos
		Value bool
	}
	// Null is null, None and the unit value.
	Null struct{ Pos }
	// Template joins the text of its parts: an interpolated string.
	Template struct {
		Pos
		Parts []Node
	}
	// List makes a new collection. An item may be a Spread.
	List struct {
		Pos
		Kind  ListKind
		Items []Node
	}
	// Map makes a new map. A nil key spreads the map in its value.
	Map struct {
		Pos
		Keys, Values []Node
	}
)

// TypeArgs are the type arguments of a call. Few have any, so they take the room of one pointer.
type TypeArgs struct{ all *[]Type }

// TypeArgsOf wraps a list, which may be empty.
func TypeArgsOf(types []Type) TypeArgs {
	if len(types) == 0 {
		return TypeArgs{}
	}
	return TypeArgs{new(types)}
}

// All lists them.
func (t TypeArgs) All() []Type {
	if t.all == nil {
		return nil
	}
	return *t.all
}

// ListKind tells the collections apart that hold items in order.
type ListKind uint8

// The kinds of list.
const (
	Sequence ListKind = iota // arrays, lists, buffers, streams
	Tuple
	Set    // keeps the first of equal items
	Option // holds one item or none
)

// Expressions.
type (
	// Name is a variable, an unqualified member, a class or an import.
	Name struct {
		Pos
		Name string
	}
	// This is the receiver of the enclosing method.
	This struct{ Pos }
	// Super is that receiver, seen from the enclosing class's parents.
	Super struct{ Pos }
	// Get is Of.Name with no arguments: a field, a property, or a method that
	// is called without parentheses. Its Pos covers the name alone.
	Get struct {
		Pos
		Of      Node
		Name    string
		Types   TypeArgs // as in ds.as[Person]
		Ordinal int32
	}
	// Call calls Fn, which is a Get for a method. Its Pos covers the whole call,
	// receiver included. Curried arguments are calls of calls.
	Call struct {
		Pos
		Fn    Node
		Args  []Arg
		Types TypeArgs
		// New marks `new Fn(…)`. Fn is a Class for an anonymous class.
		New     bool
		Ordinal int32
	}
	// MethodRef is Of::Name. Its Name is "new" for a constructor.
	MethodRef struct {
		Pos
		Of   Node
		Name string
	}
	// Spread passes each item of a collection on its own: *xs, xs: _*.
	Spread struct {
		Pos
		Of Node
	}
	// Op applies an operator to its operands. Library values get it first, then
	// the language; the evaluator itself knows, on plain values:
	//
	//	+ - * / % == != < <= > >= & | ^    two operands
	//	neg !                              one
	//	is                                 identity
	//	in                                 item, collection
	//	[]                                 collection, key
	//	[]=                                collection, key, value
	Op struct {
		Pos
		Name string
		Args []Node
	}
	// Logic is `and` or `or`, evaluated from the left as far as needed. If the
	// left is a library value that takes "&&" or "||", it is an Op.
	Logic struct {
		Pos
		Or          bool
		Left, Right Node
	}
	// Cast gives a value that is not known a declared type.
	Cast struct {
		Pos
		Of   Node
		Type Type
	}
	// Opaque is code that could not be lowered. Its parts are evaluated for
	// their effects, and its value is unknown.
	Opaque struct {
		Pos
		Reason string
		Parts  []Node
	}
)

// Arg is an argument. Its Value may be a Spread; the Name "**" spreads a map
// into named arguments.
type Arg struct {
	Name  string
	Value Node
}

// Statements.
type (
	// Block has the value of its last node.
	Block struct {
		Pos
		Body []Node
		// Scoped gives it variables of its own.
		Scoped bool
	}
	// Assign stores Value in a Name, a Get, an Op "[]" or a Pattern, and has that
	// value. A nil Value declares a variable that something else must fill in:
	// it is unknown until then, or an instance if Type is a project's class.
	Assign struct {
		Pos
		Target, Value Node
		Type          Type
		// Declare binds names in the innermost scope (in a class's Init and
		// Statics: as fields). Otherwise the nearest existing one is set.
		Declare bool
		// Lazy delays the evaluation of Value until the name is read.
		Lazy bool
	}
	// If is a statement or a conditional expression. Else may be nil.
	If struct {
		Pos
		Cond, Then, Else Node
	}
	// For runs Body for each item of In, or each key of a map, in the current
	// scope. Target is a Name or a Pattern; an item that does not fit is skipped.
	For struct {
		Pos
		Target, In, Body Node
	}
	// Collect is a comprehension: a new list of what the Yields in Body give.
	// Body runs in a scope of its own.
	Collect struct {
		Pos
		Kind ListKind
		Body Node
	}
	// Yield adds to the innermost Collect. Its Value may be a Spread.
	Yield struct {
		Pos
		Value Node
	}
	// While runs Body, then Next (which may be nil), as long as Cond holds.
	While struct {
		Pos
		Cond, Body, Next Node
	}
	// Match has the value of the first case that fits. Cases do not fall through.
	Match struct {
		Pos
		Subject Node
		Cases   []Case
		// Breakable says that a Break in a case leaves the Match.
		Breakable bool
	}
	// Try runs Body, a Catch if Body throws, and then Finally (which may be nil).
	Try struct {
		Pos
		Body    Node
		Catches []Catch
		Finally Node
	}
	// Jump leaves the normal order. Value may be nil.
	Jump struct {
		Pos
		Kind  JumpKind
		Value Node
	}
	// Import binds the thing at Path to Alias, or with no Alias makes its members
	// visible. Python's `import a.b` has Path [a] and Alias a.
	Import struct {
		Pos
		// Path starts with one empty segment for each dot of a relative import.
		Path  []string
		Alias string
		// Lexical lets the first segment be a name in scope, as in Scala.
		Lexical bool
	}
	// Include runs another notebook or script in the current scope, as %run does.
	Include struct {
		Pos
		Path string
	}
)

// JumpKind says where a Jump goes.
type JumpKind uint8

// The kinds of jump.
const (
	Return JumpKind = iota + 1
	Break
	Continue
	Throw
	Exit // ends the program
)

// Case is one arm of a Match. Guard may be nil.
type Case struct {
	Pattern     *Pattern
	Guard, Body Node
}

// Catch handles the named exception types, or all if there are none.
type Catch struct {
	Types []string
	Name  string
	Body  Node
}

// Pattern tests a value and takes it apart. The zero Pattern fits anything.
// As the Target of an Assign it only binds.
type Pattern struct {
	Pos
	// Bind, if not empty, is declared with the value.
	Bind string
	// Store, if set, is an assignment target that gets the value: `self.a, b = …`.
	Store Node
	// Equal, if set, must equal the value. A bare Name also fits the enum
	// constant of that name.
	Equal Node
	// Type, if it has a name, is a class that the value must be of.
	Type Type
	// Unpack matches Parts against the items of a list or tuple, or the fields
	// of a record. One part may be Rest, which takes all that is left over.
	Unpack bool
	Parts  []*Pattern
	Rest   bool
	// AnyOf, if not empty, are alternatives of which one must fit.
	AnyOf []*Pattern
}
