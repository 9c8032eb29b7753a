package syntax

import "faultline/analysis/internal/lang/words"

// keywords are those that tree-sitter lets pass as names, although the language's own compiler does not.
var keywords = map[*Grammar]words.Set{
	Python: words.Of(`False None True and as assert async await break class continue def del elif else except finally for from
		global if import in is lambda nonlocal not or pass raise return try while with yield`),
	Java: words.Of(`abstract assert boolean break byte case catch char class const continue default do double else enum extends
		false final finally float for goto if implements import instanceof int interface long native new null package private
		protected public return short static strictfp super switch synchronized this throw throws transient true try void volatile while _`),
	Scala: words.Of(`abstract case catch class def do else extends false final finally for forSome if implicit import lazy macro match new
		null object override package private protected return sealed super this throw trait true try type val var while with yield _`),
}

// IsKeyword reports whether a word cannot be a name.
func (g *Grammar) IsKeyword(word string) bool { return keywords[g][word] }

// Faults counts the syntax errors of a text, with those that tree-sitter forgives: a keyword
// as a name, and a block of Python with nothing in it. It is for comparing two versions of one text.
func (g *Grammar) Faults(text string) int {
	tree, err := g.Parse(text)
	if err != nil {
		return 1
	}
	faults := len(tree.Errors)
	for pending := []*Node{tree.Root}; len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], node.Children...)
		if node.Is("identifier") && g.IsKeyword(node.Text(text)) || g == Python && node.Is("block") && len(node.Children) == 0 {
			faults++
		}
	}
	return faults
}

// Around lists the nodes that hold a range of the text, the outermost first.
func (t *Tree) Around(start, end int) []*Node {
	nodes := []*Node{t.Root}
	for i := 0; i < len(nodes); i++ {
		for _, child := range nodes[i].Children {
			if child.Start <= start && end <= child.End {
				nodes = append(nodes, child)
				break
			}
		}
	}
	return nodes
}
