package frame

import (
	"strings"
	"unicode/utf8"

	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Name is a column's name as the code gives it.
type Name struct {
	Text string
	// At and the flags mean what they do in lineage.Read.
	At                        span.Span
	Literal, Carried, AnyType bool
}

// Expr is a column expression, from the DataFrame API or from SQL. It is not
// resolved until an operation uses it, and may be used any number of times.
type Expr interface {
	// eval resolves the names in the expression and returns its type.
	eval(s *Scope) schema.Type
	// spell writes the name that Spark gives the expression's result.
	spell(n *namer)
}

// Ref names a column, with any qualifier before it and any fields after it.
type Ref struct {
	Parts []Name
	// In is the frame that df("x") was taken from.
	In *Frame
	// Fallback, if set, stands in when no column has the name.
	Fallback Expr
	// malformed says that the backticks in Parts[0] do not pair up.
	malformed bool
}

// Star is `*`, `t.*` or `s.*` for a struct.
type Star struct {
	Qualifier []Name
	Except    []*Ref
	// Without are left out too, and need not be there.
	Without []string
	// In is the frame that df("*") was taken from.
	In *Frame
}

// Literal is a constant. Text is how it shows in an automatic name.
type Literal struct {
	Text string
	Type schema.Type
	// After, unless nil, is the result of a failed lookup that it stands in for. A step that uses it fails with that.
	After *Frame
}

// Alias names a result. Only a generator takes more than one name.
type Alias struct {
	X     Expr
	Names []string
}

// Cast converts a value. Try makes it try_cast, and Store refuses to parse a string.
type Cast struct {
	X          Expr
	To         schema.Type
	Try, Store bool
}

// Call applies a function, by its SQL name in any case. Operators are calls too:
// + - * / % div & | ^ ~ = != <=> < <= > >= and or not, "negative", "isnull",
// "isnotnull", "in" and "between" (the tested value first), "like", "rlike".
// "withField" takes a struct, a literal name and a value; "dropFields" a struct
// and literal names.
type Call struct {
	Name     string
	Args     []Expr
	Distinct bool
	// Also are read without being arguments, as in FILTER (WHERE …).
	Also []Expr
	// Type is the result's, where an argument spells it, as from_json's schema does.
	Type schema.Type
	At   span.Span
}

// Case is CASE WHEN, or when().otherwise(). Else may be nil.
type Case struct {
	Branches []When
	Else     Expr
}

// When is one branch of a Case.
type When struct {
	If, Then Expr
}

// Field takes a struct's field, or a map's value, by name.
type Field struct {
	X    Expr
	Name Name
}

// Index is x[key]: an array's element, a map's value or a struct's field.
type Index struct {
	X, Key Expr
}

// Window applies a function over a window.
type Window struct {
	X                    Expr
	PartitionBy, OrderBy []Expr
	// Range says that its frame reaches a number of units from the row's key.
	Range bool
}

// Order is a sort key with its direction.
type Order struct {
	X          Expr
	Descending bool
}

// Lambda is the function that transform, filter and their kin take. A Ref in
// its body finds the parameters first.
type Lambda struct {
	Params []string
	Body   Expr
}

// UDF calls a function of the user's, whose result type may be unknown.
type UDF struct {
	Name    string
	Args    []Expr
	Returns schema.Type
	// Body, unless nil, is told what the function gets.
	Body func(*Op, []Argument)
}

// NotFollowed is the Body of a function whose code is not known.
func NotFollowed(op *Op, args []Argument) {
	for _, arg := range args {
		op.ExposeValue(arg.Column)
	}
}

// Query is a parsed query, which only Recorder.RunQuery understands.
type Query interface {
	// At is where the query begins.
	At() span.Span
}

// Subquery is a query inside an expression.
type Subquery struct {
	Query Query
	// Exists says that only its rows matter, not its columns.
	Exists bool
	// Width is the number of columns that it must have, or 0 for any.
	Width int
}

// Unknown is an expression that cannot be read from source. It is a blind spot
// and, unless an Alias names it, may stand for any number of columns. Args are
// the parts of it that are known.
type Unknown struct {
	Reason string
	At     span.Span
	Args   []Expr
	// FromOpenFrame says that it is unknown only because a frame's columns are not all known.
	FromOpenFrame bool
	// OtherColumns says that it stands for just those columns, and has no bearing on the known ones.
	OtherColumns bool
}

// Col reads a name as functions.col does: dots separate parts, backticks quote,
// and a last `*` makes a Star.
func Col(name Name) Expr { return ColIn(nil, name) }

// ColIn is df("x"): the column that this very frame has under the name.
func ColIn(f *Frame, name Name) Expr {
	if name.Text == "*" {
		return &Star{In: f}
	}
	if prefix, isStar := strings.CutSuffix(name.Text, ".*"); isStar {
		if parts, ok := splitName(name.slice(0, len(prefix))); ok {
			return &Star{Qualifier: parts, In: f}
		}
	}
	ref := refTo(name)
	ref.In = f
	return ref
}

func refTo(name Name) *Ref {
	if strings.IndexByte(name.Text, '.') < 0 && strings.IndexByte(name.Text, '`') < 0 {
		both := &struct {
			Ref
			only [1]Name
		}{only: [1]Name{name}}
		both.Parts = both.only[:]
		return &both.Ref
	}
	parts, ok := splitName(name)
	if !ok {
		return &Ref{Parts: []Name{name}, malformed: true}
	}
	return &Ref{Parts: parts}
}

// Exactly refers to the column of this name, whatever dots it holds.
func Exactly(name Name) *Ref { return &Ref{Parts: []Name{name}} }

// As names an expression.
func As(x Expr, name string) *Alias { return &Alias{X: x, Names: []string{name}} }

// Fn calls a function or an operator.
func Fn(name string, args ...Expr) *Call { return &Call{Name: name, Args: args} }

// Lit is a constant of a simple type.
func Lit(text string, kind schema.Kind) *Literal { return &Literal{Text: text, Type: schema.Of(kind)} }

// splitName follows Spark's parseAttributeName.
func splitName(name Name) ([]Name, bool) {
	text := name.Text
	if !strings.ContainsAny(text, ".`") {
		return []Name{name}, true
	}
	var parts []Name
	for start := 0; ; {
		part, end, ok := namePart(name, start)
		if !ok {
			return nil, false
		}
		parts = append(parts, part)
		if end == len(text) {
			return parts, true
		}
		if text[end] != '.' {
			return nil, false
		}
		start = end + 1
	}
}

// namePart reads the part that begins at start and returns where it ends.
func namePart(name Name, start int) (part Name, end int, ok bool) {
	text := name.Text
	if !strings.HasPrefix(text[start:], "`") {
		end = len(text)
		if n := strings.IndexAny(text[start:], ".`"); n >= 0 {
			end = start + n
		}
		return name.slice(start, end), end, end > start
	}
	for end = start + 1; end < len(text); end++ {
		if strings.HasPrefix(text[end:], "``") {
			end++
		} else if text[end] == '`' {
			part = name.slice(start+1, end)
			part.Text = strings.ReplaceAll(part.Text, "``", "`")
			return part, end + 1, true
		}
	}
	return Name{}, end, false
}

// slice narrows a name, and its span too where that holds the very same text.
func (n Name) slice(start, end int) Name {
	whole := n.Text
	n.Text = whole[start:end]
	if !n.Literal || n.At.End-n.At.Start != len(whole) || n.At.Line != n.At.EndLine {
		n.Literal = false
		return n
	}
	n.At.Col += utf8.RuneCountInString(whole[:start])
	n.At.EndCol = n.At.Col + utf8.RuneCountInString(n.Text)
	n.At.Start, n.At.End = n.At.Start+start, n.At.Start+end
	return n
}

func joinNames(parts []Name) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
	}
	return strings.Join(texts, ".")
}
