package syntax

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
)

// graft is what the quick parser has read: a chain, or some statements.
type graft struct {
	// at is the offset of its stand-in in the abridged text.
	at         int
	nodes      []*Node
	statements bool
	// parent holds the stand-in, once that is found in a fitting place.
	parent, standIn *Node
}

// miss is what an earlier try has found out about an offset.
type miss uint8

const (
	noStatement miss = iota + 1
	noChain
)

// takeQuickly has the quick parser read what starts here, and leaves a stand-in if it has.
func (a *abridged) takeQuickly() bool {
	if a.inPattern {
		return false
	}
	before, newLine := a.before()
	missed := a.misses[a.at]
	g, from := graft{at: len(a.text)}, len(a.read)
	if missed == 0 && a.expectsStatement(before, newLine) {
		a.read = a.quick.statements(a.at, a.read)
	}
	if g.statements = len(a.read) > from; !g.statements && missed != noChain && a.expectsExpression(before, newLine) {
		if node := a.quick.chain(a.at, len(a.open) > 0); node != nil {
			a.read = append(a.read, node)
		}
	}
	if g.nodes = a.read[from:]; len(g.nodes) == 0 {
		return false
	}
	a.grafts = append(a.grafts, g)
	end := g.nodes[len(g.nodes)-1].End
	a.insert(a.quick.standIn, a.at, end)
	if a.at = end; g.statements {
		a.insert(a.quick.terminator, end-1, end)
	} else {
		a.insert(" ", end, end) // A word may follow the bracket at once.
	}
	return true
}

// before gives the abridged text without its last blanks, and whether a line ends in those.
func (a *abridged) before() (text []byte, newLine bool) {
	end := len(a.text)
	for ; end > 0 && a.text[end-1] <= ' '; end-- {
		newLine = newLine || a.text[end-1] == '\n'
	}
	return a.text[:end], newLine || end == 0
}

func last(bytes []byte) byte {
	if len(bytes) == 0 {
		return 0
	}
	return bytes[len(bytes)-1]
}

// expectsStatement and expectsExpression guess from the text before. Where they err, attach finds out.
func (a *abridged) expectsStatement(before []byte, newLine bool) bool {
	switch c, bracket := last(before), last(a.open); {
	case a.quick.endsAtLine:
		return newLine && bracket == 0 && c != '\\'
	case a.quick.terminator != "":
		return newLine && (c == ';' || c == '}' || c == '{') && bracket != '(' && len(a.open) != 1
	default:
		return (newLine && c != '.' && c != ',' || c == '{') && (bracket == '{' || bracket == 0)
	}
}

// leaders are the words that an expression may follow on their line.
var leaders = words.Of("return else throw raise if elif while in not and or with assert")

func (a *abridged) expectsExpression(before []byte, newLine bool) bool {
	switch c := last(before); {
	case c == '\\':
		return false
	case newLine:
		return c != '.'
	case c == '>':
		return last(before[:len(before)-1]) == '=' || last(before[:len(before)-1]) == '-'
	case wordBytes[c]:
		start := len(before)
		for start > 0 && wordBytes[before[start-1]] {
			start--
		}
		return leaders[string(before[start:])] && (string(before[start:]) != "with" || a.quick.endsAtLine)
	default:
		return strings.IndexByte("=(,{[;+-*/!&|?:", c) >= 0
	}
}

// attach gives the nodes of the abridged text their places in the whole, and puts the grafts
// among them. It reports false, and notes the misses, if some stand-ins are in no fitting place.
func (a *abridged) attach(tree *Tree) bool {
	for i := range tree.nodes {
		a.findStandIns(&tree.nodes[i])
	}
	for i := range tree.nodes {
		node := &tree.nodes[i]
		node.Start, node.End = a.locate(node.Start, node.End)
	}
	whole := true
	for _, g := range a.grafts {
		if g.parent != nil {
			continue
		}
		if whole, a.misses[g.nodes[0].Start] = false, noChain; g.statements {
			a.misses[g.nodes[0].Start] = noStatement
		}
	}
	for i, g := range a.grafts {
		if whole && g.parent != nil {
			g.parent.Children = a.spliced(g.parent.Children, a.grafts[i:])
		}
	}
	return whole
}

// spliced returns siblings with their grafts in the place of stand-ins, and marks those as done.
func (a *abridged) spliced(siblings []*Node, grafts []graft) []*Node {
	from := len(a.read)
	for _, sibling := range siblings {
		at, found := slices.BinarySearchFunc(grafts, sibling.Start, func(g graft, start int) int { return g.nodes[0].Start - start })
		if !found || grafts[at].standIn != sibling {
			a.read = append(a.read, sibling)
			continue
		}
		for _, node := range grafts[at].nodes {
			node.Role = sibling.Role
		}
		a.read, grafts[at].parent = append(a.read, grafts[at].nodes...), nil
	}
	return append(a.quick.store.list(len(a.read)-from), a.read[from:]...)
}

// findStandIns looks among a node's children.
func (a *abridged) findStandIns(parent *Node) {
	for _, child := range parent.Children {
		if length := child.End - child.Start; length < len(a.quick.standIn) || length > len(a.quick.standIn)+1 || a.text[child.Start] != a.quick.standIn[0] {
			continue
		}
		at, found := slices.BinarySearchFunc(a.grafts, child.Start, func(g graft, at int) int { return g.at - at })
		if found && a.fits(&a.grafts[at], parent, child) {
			a.grafts[at].parent, a.grafts[at].standIn = parent, child
		}
	}
}

// fits is false where the literal is a part of a statement, or a pattern or a type.
func (a *abridged) fits(g *graft, parent, child *Node) bool {
	literal := a.quick.constants[a.quick.standIn]
	switch {
	case child.Role == "pattern":
		return false
	case g.statements:
		return a.quick.containers[parent.Kind] && (child.Is(literal) || child.Is("expression_statement") && child.Child(0).Is(literal))
	}
	return child.Is(literal) && (!strings.HasSuffix(parent.Kind, "pattern") || parent.Kind == "as_pattern") &&
		parent.Kind != "literal_type" && (parent.Kind != "enumerator" || child != parent.Children[0])
}
