package syntax

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/lang/ir"
)

// Error is the Kind of text that did not parse, or that is nested deeper than
// ir.MaxDepth. Its Children are the pieces that did parse.
const Error = "ERROR"

// Tree is a parsed text.
type Tree struct {
	Root *Node
	// Errors are the syntax errors in order, without those inside another.
	Errors []SyntaxError

	// nodes are all its own, and links holds their lists of children.
	nodes []Node
	links []*Node
}

// released are trees whose memory may serve again. A tree is far larger than its IR, and is done with at once.
var released = sync.Pool{New: func() any { return new(Tree) }}

func newTree(size int) *Tree {
	old := released.Get().(*Tree)
	tree := &Tree{nodes: slices.Grow(old.nodes[:0], size)[:size], links: slices.Grow(old.links[:0], size)[:size]}
	clear(tree.nodes)
	tree.Root = &tree.nodes[0]
	return tree
}

// Release says that none of the tree's nodes is used any more. It need not be called.
func (t *Tree) Release() { released.Put(t) }

// SyntaxError is a place where the text does not parse.
type SyntaxError struct {
	Start, End int
	Message    string
}

// Problems gives the syntax errors their place in a source.
func (t *Tree) Problems(source *ir.Source) []ir.Problem {
	var problems []ir.Problem
	for _, fault := range t.Errors {
		problems = append(problems, ir.Problem{Pos: source.Pos(fault.Start, fault.End), Message: fault.Message})
	}
	return problems
}

func (t *Tree) report(node *Node, tooDeep bool) {
	if n := len(t.Errors); n > 0 && node.Start < t.Errors[n-1].End {
		return
	}
	message := "syntax error"
	if tooDeep {
		message = "nested too deeply"
	} else if node.Missing {
		message = fmt.Sprintf("syntax error: missing %q", node.Kind)
	}
	t.Errors = append(t.Errors, SyntaxError{Start: node.Start, End: node.End, Message: message})
}

// Node is a piece of syntax. Comments and line continuations are left out.
// The methods that look for a child accept a nil Node, so they can be chained.
type Node struct {
	// Kind is the grammar's name for the node; a token's is its text.
	Kind string
	// Role is the name of the field that the node fills in its parent, if any.
	Role string
	// Children are the named nodes below, and Tokens the keywords, operators
	// and punctuation between them.
	Children, Tokens []*Node
	// Start and End are byte offsets.
	Start, End int
	// Missing marks an empty node that the parser made up in order to go on.
	Missing bool
	// HasError says that the node, or one below it, is an Error or Missing.
	HasError bool
}

func (n *Node) adopt(child *Node, named bool) {
	if named {
		n.Children = append(n.Children, child)
	} else {
		n.Tokens = append(n.Tokens, child)
	}
}

// Is reports whether there is a node, and of that kind.
func (n *Node) Is(kind string) bool { return n != nil && n.Kind == kind }

// Text is the node's part of the source, or "" for nil.
func (n *Node) Text(source string) string {
	if n == nil {
		return ""
	}
	return source[n.Start:n.End]
}

// Field is the first child, or else token, in a role. It is nil if there is none.
func (n *Node) Field(role string) *Node {
	if n == nil {
		return nil
	}
	for _, nodes := range [...][]*Node{n.Children, n.Tokens} {
		for _, node := range nodes {
			if node.Role == role {
				return node
			}
		}
	}
	return nil
}

// Fields are all the children in a role.
func (n *Node) Fields(role string) []*Node {
	var found []*Node
	for _, child := range n.All() {
		if child.Role == role {
			found = append(found, child)
		}
	}
	return found
}

// All is Children, or nothing for nil.
func (n *Node) All() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Child is the child at an index, counted from the end if negative, or nil.
func (n *Node) Child(index int) *Node {
	children := n.All()
	if index < 0 {
		index += len(children)
	}
	if index < 0 || index >= len(children) {
		return nil
	}
	return children[index]
}

// Find is the first child of a kind, or nil.
func (n *Node) Find(kind string) *Node {
	for _, child := range n.All() {
		if child.Kind == kind {
			return child
		}
	}
	return nil
}

// Has reports whether one of the node's own tokens is that text.
func (n *Node) Has(token string) bool {
	if n == nil {
		return false
	}
	for _, own := range n.Tokens {
		if own.Kind == token {
			return true
		}
	}
	return false
}

// String shows the kinds and roles below the node, as tree-sitter's tools do.
func (n *Node) String() string {
	var out strings.Builder
	n.write(&out)
	return out.String()
}

func (n *Node) write(out *strings.Builder) {
	if n.Role != "" {
		out.WriteString(n.Role + ": ")
	}
	out.WriteString("(" + n.Kind)
	for _, child := range n.Children {
		out.WriteByte(' ')
		child.write(out)
	}
	out.WriteByte(')')
}
