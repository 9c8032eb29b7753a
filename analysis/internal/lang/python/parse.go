// Package python lowers Python 2 and 3 to the IR, and finds the files that
// imports name. It knows nothing of Spark. The builtins and the standard
// library are in the package below it.
package python

import (
	"slices"
	"strconv"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
)

// Name is the front end's name in ir.File.Language.
const Name = "python"

// The operators that lowering uses beside the evaluator's own and Python's
// plain symbols, such as // and ~.
const (
	OpSlice  = "slice"  // start, stop, step
	OpFormat = "format" // value, conversion, specification: a field of an f-string
	OpDict   = "dict"   // a list of pairs
	OpDelete = "del"    // collection, key
	OpForget = "forget" // a value that code which does not parse may have changed
	OpEnter  = "with"   // a context manager
)

// Parse lowers a file. A statement that does not parse becomes a Problem and an
// Opaque, and the rest goes on.
func Parse(path, text string) *ir.File {
	file := &ir.File{Path: path, Language: Name, Script: true}
	file.Body, file.Problems = Cell(ir.NewSource(path, text), 0, text)
	return ir.Finish(file)
}

// Cell lowers code that stands at offset in src. The code may differ from the
// source's text there, as long as its length is the same.
func Cell(src *ir.Source, offset int, code string) ([]ir.Node, []ir.Problem) {
	l := &lowerer{src: src, offset: offset, code: withLineFeeds(code), scope: &scope{}, records: map[string][]*syntax.Node{}, libraryNames: map[string]string{}}
	tree, err := syntax.Python.Parse(l.code)
	if err == nil && tree.Root.HasError {
		l.code, l.holes = repair(l.code)
		tree, err = syntax.Python.Parse(l.code)
	}
	if err != nil {
		whole := src.Pos(offset, offset+len(code))
		return []ir.Node{&ir.Opaque{Pos: whole, Reason: err.Error()}}, []ir.Problem{{Pos: whole, Message: err.Error()}}
	}
	defer tree.Release()
	var problems []ir.Problem
	for _, h := range l.holes {
		problems = append(problems, ir.Problem{Pos: l.between(h.start, h.start+len(h.text)), Message: h.reason})
	}
	for _, fault := range tree.Errors {
		problems = append(problems, ir.Problem{Pos: l.between(fault.Start, fault.End), Message: fault.Message})
	}
	slices.SortStableFunc(problems, func(a, b ir.Problem) int { return int(a.Start - b.Start) })
	return l.statements(tree.Root), problems
}

// withLineFeeds replaces the bare carriage returns that Python takes for line
// ends and the grammar does not.
func withLineFeeds(code string) string {
	var out []byte
	for i := range len(code) {
		if code[i] == '\r' && (i+1 == len(code) || code[i+1] != '\n') {
			if out == nil {
				out = []byte(code)
			}
			out[i] = '\n'
		}
	}
	if out == nil {
		return code
	}
	return string(out)
}

// lowerer holds the state of lowering one file or cell.
type lowerer struct {
	src    *ir.Source
	offset int
	code   string
	holes  []hole
	scope  *scope
	// records are the fields of the dataclasses so far, for those that extend them.
	records map[string][]*syntax.Node
	// libraryNames are the dotted paths of the names that were imported from installed libraries.
	libraryNames map[string]string
	temps        int
}

// scope is the function, or the module, that is being lowered.
type scope struct {
	// outer are the names declared global or nonlocal.
	outer []string
	// generator says that yields are collected in the variable named by yielded.
	generator bool
	// broke is the variable that a break sets, in a loop that has an else.
	broke string
	// caught is the variable that holds the exception being handled.
	caught string
}

func (l *lowerer) between(start, end int) ir.Pos { return l.src.Pos(l.offset+start, l.offset+end) }

func (l *lowerer) pos(n *syntax.Node) ir.Pos {
	if n == nil {
		return l.between(0, 0)
	}
	return l.between(n.Start, n.End)
}

func (l *lowerer) text(n *syntax.Node) string { return n.Text(l.code) }

// temp makes a variable that no program can name.
func (l *lowerer) temp(at ir.Pos) *ir.Name {
	l.temps++
	return &ir.Name{Pos: at, Name: "$" + strconv.Itoa(l.temps)}
}

func declare(name *ir.Name, value ir.Node) ir.Node {
	return &ir.Assign{Pos: name.Pos, Target: name, Value: value, Declare: true}
}

func block(at ir.Pos, body ...ir.Node) *ir.Block { return &ir.Block{Pos: at, Body: body} }

func op(at ir.Pos, name string, args ...ir.Node) ir.Node {
	return &ir.Op{Pos: at, Name: name, Args: args}
}

func call(at ir.Pos, fn ir.Node, args ...ir.Node) *ir.Call {
	c := &ir.Call{Pos: at, Fn: fn}
	for _, arg := range args {
		c.Args = append(c.Args, ir.Arg{Value: arg})
	}
	return c
}

// contains reports whether a node of that kind is at or below n, in the same function.
func contains(n *syntax.Node, kind string) bool {
	if n == nil || n.Is("function_definition") || n.Is("lambda") || n.Is("class_definition") {
		return false
	}
	return n.Is(kind) || slices.ContainsFunc(n.Children, func(child *syntax.Node) bool { return contains(child, kind) })
}
