// Package eval runs IR on what can be known without data. It knows no language
// and nothing of Spark: both plug in as libraries.
//
// A condition that is not known forks. Both branches run, on a heap whose
// writes can be undone, and what differs afterwards becomes a Choice. Before a
// library is called, the choices in its receiver and arguments are split again,
// so library code sees one plain alternative at a time.
package eval

import (
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// Value is anything that a program computes. Values must be comparable with ==,
// so a library's own are pointers or plain structs.
type Value interface {
	// TypeName is the simple name of the value's class, for overloads, patterns
	// and messages.
	TypeName() string
}

// The plain values.
type (
	// Int is any whole number.
	Int int64
	// Float is any other number.
	Float float64
	// Bool is true or false.
	Bool bool
	// Null is null, None and the unit value.
	Null struct{}
)

func (Int) TypeName() string   { return "Int" }
func (Float) TypeName() string { return "Double" }
func (Bool) TypeName() string  { return "Boolean" }
func (Null) TypeName() string  { return "Null" }

// Unknown is a value that cannot be read from the source. Its identity counts:
// testing the same Unknown twice takes the same branch twice.
type Unknown struct {
	// Reason completes "…cannot be known: ", as in "it is the result of fetch()".
	Reason string
	At     ir.Pos
	// Label is a short symbolic name such as args[0]. It stands for the value in
	// a path, and faultline.toml supplies values by it.
	Label string
	// Type is the declared type, if any.
	Type ir.Type
	// Input marks an argument or environment variable. Where the program has a
	// default for one, the default is assumed.
	Input bool
	// Many marks an argument that stands for any number of arguments.
	Many bool
	// Imported says that it is the very result of a function that an import names, which is Maker.
	Imported bool
	// Numeric says that it is one of some known numbers, and Fractional that not all of them are whole.
	Numeric, Fractional bool
	// negated says that it is true where cond is false.
	negated bool
	// atLeast is a lower bound of a count, where it is positive.
	atLeast int
	// basis digests the names of the schemas that it is computed from. unseen says that code which is not followed did so.
	basis  Basis
	unseen bool
	// Besides, if it is the rest of a schema's names, has the known ones, of which it is none.
	Besides Listing
	// Like, if it is the rest of a list, stands for any of the list's items.
	Like Value
	// Maker is the dotted path of the outside function or class that made it.
	Maker string
	Provenance

	cond *Cond
	// first is the first unknown that was derived from it, and derived holds any others.
	first   *Unknown
	derived map[string]*Unknown
	parent  *Unknown
	suffix  string
}

func (u *Unknown) TypeName() string { return u.Type.Name }

// Derive returns the unknown that results from applying suffix, such as ".name"
// or "[0]", to u. The same suffix gives the same unknown.
func (u *Unknown) Derive(suffix string) *Unknown {
	if u.first != nil && u.first.suffix == suffix {
		return u.first
	}
	if known := u.derived[suffix]; known != nil {
		return known
	}
	next := &Unknown{Reason: u.Reason, At: u.At, Input: u.Input, Maker: u.Maker, Provenance: u.Provenance, parent: u, suffix: suffix}
	next.basis, next.unseen = u.basis, u.unseen
	if u.Besides != nil && suffix != "[]" {
		next.Maker = "" // A length or a slice depends on the known names too, unlike an item of the rest.
	}
	if u.Label != "" && len(u.Label) < maxLabel {
		next.Label = u.Label + suffix
	}
	switch {
	case u.first == nil:
		u.first = next
	case u.derived == nil:
		u.derived = map[string]*Unknown{suffix: next}
	default:
		u.derived[suffix] = next
	}
	return next
}

// From returns what u was derived from, which may be nil, and by what suffix.
func (u *Unknown) From() (parent *Unknown, suffix string) { return u.parent, u.suffix }

// Native is a library's own value.
type Native interface {
	Value
	// Invoke handles a member, an operator, or a call of the value itself, whose
	// Name is then "apply". It returns false for what it does not know.
	Invoke(c *Call) (Value, bool)
}

// Tabular is a Native that holds rows. Its length is their number, whatever a loop over it sees.
type Tabular interface {
	Length(c *Call) Value
	Print(c *Call)
}

// Holder is a Native that keeps a value, which may be a choice or hold some, in a cell.
type Holder interface {
	Holds() *Cell
}

// Joiner is a Native that can stand for itself and another at once, which
// spares a choice between them.
type Joiner interface {
	Join(other Value) (Value, bool)
}

// Uniter is a Joiner for the two ways of a test that the data decides in a loop's turn, which would soon make too many alternatives.
type Uniter interface {
	// Unite returns nil if it cannot. at is the test's place.
	Unite(m *Machine, other Value, at ir.Pos) Value
}

// Widener is a Native that can stand for more alternatives than a choice keeps.
type Widener interface {
	// Widen returns nil if it cannot. why says what the alternatives depend on.
	Widen(m *Machine, others []Value, why *Unknown) Value
}

// Iterable is a Native that loops, spreads and patterns can take apart.
type Iterable interface {
	Iterate(m *Machine) (items []Value, rest *Unknown)
}

// Fielded is a Native whose parts have names and an order, as a named tuple's do.
type Fielded interface {
	Fields() *Map
}

// Reflective is a Native that a program can ask whether it has a member.
type Reflective interface {
	HasMember(c *Call, name string) (has, sure bool)
}

// Unpacker is a Native that a pattern which names its class takes apart.
type Unpacker interface {
	Parts(m *Machine) []Value
}

// Typed is a Native that is an instance of more classes than its TypeName.
type Typed interface {
	InstanceOf(class string) bool
}

// Builtin is a function written in Go.
type Builtin struct {
	Name string
	Do   func(c *Call) Value
}

func (*Builtin) TypeName() string { return "Function" }

// Ref is a dotted name that the project does not declare: a package, or a
// class, function or constant of some library.
type Ref struct {
	Path string
	// Imported says that Path starts at a root package. Otherwise it starts with
	// a name that nothing binds, and one of Via, the wildcard imports in scope
	// with the latest first, may supply it.
	Imported bool
	Via      []string
	At       ir.Pos

	file *ir.File
	// host is the object or class around an unqualified name, which may inherit
	// it from outside the project.
	host Value
}

func (*Ref) TypeName() string { return "" }

// Name is the last segment of the path.
func (r *Ref) Name() string { return words.Last(r.Path) }

// Why returns the unknown behind a value that is not fully known: an Unknown
// itself, the first hole in a string, the rest of a list. For any other value
// it makes one, which says that the value is not what was expected at the place.
func (m *Machine) Why(v Value, at ir.Pos) *Unknown {
	switch v := m.Decide(v).(type) {
	case *Unknown:
		return v
	case Str:
		if hole := v.Hole(); hole != nil {
			return hole
		}
	case *List:
		if _, rest := m.Items(v); rest != nil {
			return rest
		}
	case *Ref:
		return m.outside(v)
	case *Choice:
		return &Unknown{Reason: "it depends on " + v.cond.At.Brief(), At: v.cond.At}
	}
	return &Unknown{Reason: "the value of " + at.Brief() + " is not understood", At: at}
}

// outside is the unknown that a name from outside the project stands for.
func (m *Machine) outside(ref *Ref) *Unknown {
	if m.outsiders[ref.Path] == nil {
		m.outsiders[ref.Path] = &Unknown{Reason: ref.Path + " is not defined in the project", At: ref.At, Label: ref.Path, Maker: ref.Path}
	}
	return m.outsiders[ref.Path]
}

// IsUnknown reports whether nothing is known of a value.
func IsUnknown(v Value) bool {
	switch v.(type) {
	case *Unknown, *Ref, *Choice:
		return true
	}
	return false
}
