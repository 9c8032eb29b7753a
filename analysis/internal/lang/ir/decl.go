package ir

// File is one source file or notebook. Call Finish on it once it is built.
type File struct {
	Path string
	// Language names the front end whose library gives its strings and
	// collections their methods.
	Language string
	// Package is the dotted package of a JVM file.
	Package string
	// Body holds imports, classes, functions and statements, in order.
	Body []Node
	// Hoisted makes the classes and functions of every block visible from the
	// block's start, with equal names as overloads.
	Hoisted bool
	// Script says that running Body is a program in its own right.
	Script   bool
	Problems []Problem
	Aliases  []Alias

	// Funcs and Classes list every named function and class at any depth, except
	// those inside functions. Finish fills them.
	Funcs   []*Func
	Classes []*Class
}

// Alias is another name for a type.
type Alias struct {
	Name string
	Type Type
}

// Problem is a part of a file that could not be parsed.
type Problem struct {
	Pos
	Message string
}

// Foreign is a notebook's cell in another language than the notebook's. It
// runs in a scope that all cells of that language share.
type Foreign struct {
	Pos
	Language string
	Body     []Node
}

// Func is a function, method or lambda. As a node it yields a closure, and
// declares its name if it has one. Its value is that of a Return, or else of
// its Body if Expression is set. Its Pos covers the name, if there is one.
type Func struct {
	Pos
	Name   string
	Params []Param
	// Body is nil for an abstract method.
	Body       Node
	Expression bool
	Result     Type
	// Decorators wrap the function, the last one first.
	Decorators []Node

	// Static marks a method that needs no instance.
	Static bool
	// Self passes the receiver as the first parameter (the class, if Static).
	Self bool
	// Getter marks a function that is called when it is named: a Python property,
	// a Scala def with no parameters or an empty list of them.
	Getter bool
	// Constructor marks a method that `new` calls. One constructor calls another
	// as a method of This or Super, under this Name.
	Constructor bool
	// Extension marks a function that can be called as a method of its first argument.
	Extension bool
	// Override marks a method that is declared to override a parent's.
	Override bool
	// Main marks a program's entry point.
	Main bool

	// File, Class and Mentions are filled by Finish. Class is nil outside one.
	// Mentions are the names that the body calls or gets, sorted. Its own variables are not among them.
	File     *File
	Class    *Class
	Mentions []string
}

// Param is a parameter.
type Param struct {
	Pos
	Name    string
	Type    Type
	Default Node
	// Rest collects the remaining arguments, and Keywords the remaining named ones.
	Rest, Keywords bool
	// Implicit marks a parameter that is found in scope by its name or type.
	Implicit bool
}

// Parameter names the function that gives a variable in a notebook's cell of parameters
// its value. It takes the variable's name and its default.
const Parameter = "$parameter"

// ImplicitPrefix starts the second name under which an implicit value is
// declared. Implicit parameters are looked for among those.
const ImplicitPrefix = "$implicit "

// Class declares a class, interface, trait, enum or singleton object. As a
// node it declares its name. Its Pos covers the name.
type Class struct {
	Pos
	Name    string
	Parents []Parent
	// Params are the primary constructor's, and become fields.
	Params []Param
	// Init runs for each new instance, after its parents' Init and before any
	// Constructor. Statics runs once, on the class's first use. What they
	// declare are fields.
	Init, Statics []Node
	Methods       []*Func
	Nested        []*Class
	// byName indexes the methods of a class that has many.
	byName map[string][]*Func
	// Constants are an enum's instances, in order. Each has the fields named by
	// EnumName and EnumOrdinal.
	Constants []Constant

	Abstract bool
	// Singleton marks an object: its name stands for its one instance.
	Singleton bool
	// Record marks a case class, record or dataclass: instances with equal
	// Params are equal, and patterns unpack them.
	Record bool
	// Static marks a nested class that needs no enclosing instance.
	Static bool
	// Extension marks an implicit class: its methods can be called on the value
	// that its first parameter would take.
	Extension bool
	// Explicit says that methods reach members only through their receiver, as in Python.
	Explicit bool
	// Main marks a singleton whose Init is a program, as with Scala's App.
	Main bool

	// File, Outer and Companion are filled by Finish. Companion is the
	// singleton of the same name beside a class.
	File      *File
	Outer     *Class
	Companion *Class
}

// The hidden fields of an enum constant.
const (
	EnumName    = "$name"
	EnumOrdinal = "$ordinal"
	// EnumText is only there if the constant is a string too, as it may be in Python.
	EnumText = "$text"
)

// Parent is a class that another extends. Of two parents, the first one's
// members win. Args go to its primary constructor.
type Parent struct {
	Class Node
	Args  []Arg
}

// Constant is an enum's instance. Body is set if it has methods of its own.
type Constant struct {
	Pos
	Name string
	Args []Arg
	Body *Class
}

// QualifiedName is the class's name after those of the classes around it.
func (c *Class) QualifiedName() string {
	if c.Outer == nil {
		return c.Name
	}
	return c.Outer.QualifiedName() + "." + c.Name
}
