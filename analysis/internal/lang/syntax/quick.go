package syntax

import "strings"

// quickParser reads the plain statements and chains of calls that most of Spark code is,
// into the nodes that tree-sitter would give, in a fraction of its time. It declines all else.
//
//	val model = new Indexer().setInputCol("city").fit(rows.limit(10 + extra))
//
// A method that reports false may leave nodes on the stack.
type quickParser struct {
	*shapes
	comment  string
	keywords *wordSet
	text     string
	at       int
	// brackets counts those that it has opened, and bracketed says that the text is in some already.
	brackets  int
	bracketed bool
	// links counts those of all its chains and operations.
	links int
	// stack holds the nodes that have no parent yet.
	stack []part
	store *nodeStore
}

type part struct {
	*Node
	named bool
}

// These bound the depth of its nodes, and how often a text that is declined is read.
const maxLinks, maxBrackets = 200, 6

func (p *quickParser) start(at int, bracketed bool) {
	p.at, p.links, p.brackets, p.bracketed, p.stack = at, 0, 0, bracketed, p.stack[:0]
}

func (p *quickParser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *quickParser) sees(text string) bool { return strings.HasPrefix(p.text[p.at:], text) }

// next skips blanks and comments, and gives the byte after them.
func (p *quickParser) next() byte { return p.skip(!p.endsAtLine || p.bracketed || p.brackets > 0) }

// nextOnLine is next, but for Scala stops at the end of a line outside brackets.
func (p *quickParser) nextOnLine() byte { return p.skip(p.terminator != "" || p.brackets > 0) }

func (p *quickParser) skip(lines bool) byte {
	for {
		switch c := p.peek(); {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n' && lines:
			p.at++
		case c == '\\' && p.endsAtLine && p.sees("\\\n"):
			p.at += 2
		case p.comment != "" && c == p.comment[0] && p.sees(p.comment):
			line, _, _ := strings.Cut(p.text[p.at:], "\n")
			p.at += len(line)
		default:
			return c
		}
	}
}

// leaf takes so many bytes as a node.
func (p *quickParser) leaf(kind string, length int, named bool) {
	p.stack = append(p.stack, part{p.store.node(kind, p.at, p.at+length), named})
	p.at += length
}

// token takes a text, if it is here.
func (p *quickParser) token(text string) bool {
	seen := p.sees(text)
	if seen {
		p.leaf(text, len(text), false)
	}
	return seen
}

// operator gives the one that starts here, if any.
func (p *quickParser) operator() string {
	end := p.at
	for end < len(p.text) && strings.IndexByte(p.symbols, p.text[end]) >= 0 {
		end++
	}
	return p.text[p.at:end]
}

// spaced takes an operator or a keyword that follows on the line, and the blanks around it.
func (p *quickParser) spaced(text string) bool {
	if p.nextOnLine(); p.operator() != text && p.word() != text {
		return false
	}
	p.token(text)
	p.nextOnLine()
	return true
}

// wrap puts the nodes of the stack from an index on into one. It always reports true.
func (p *quickParser) wrap(from int, s ...string) bool {
	parts, named := p.stack[from:], 0
	for _, part := range parts {
		if part.named {
			named++
		}
	}
	node := p.store.node(s[0], parts[0].Start, parts[len(parts)-1].End)
	node.Children, node.Tokens = p.store.list(named), p.store.list(len(parts)-named)
	for _, part := range parts {
		if node.adopt(part.Node, part.named); part.named && len(node.Children) < len(s) {
			part.Role = s[len(node.Children)]
		}
	}
	p.stack = append(p.stack[:from], part{node, true})
	return true
}

// word gives the one that starts here, unless more than ASCII letters and digits may belong to it.
func (p *quickParser) word() string {
	end := wordEnd(p.text, p.at)
	if end == p.at || end == len(p.text) || p.text[end] == '$' || p.text[end] > '~' || p.text[end-1] == '_' {
		return ""
	}
	return p.text[p.at:end]
}

// name takes a word that is no keyword.
func (p *quickParser) name(kind string) bool {
	word := p.word()
	if word == "" || word[0] <= '9' || p.keywords.has(word) && (!p.callable[word] || p.text[p.at+len(word)] != '(') {
		return false
	}
	p.leaf(kind, len(word), true)
	return true
}

func (p *quickParser) identifier() bool { return p.name("identifier") }

// items takes some between brackets and commas.
func (p *quickParser) items(opener, closer string, item func(*quickParser) bool) bool {
	if p.brackets == maxBrackets || !p.token(opener) {
		return false
	}
	p.brackets++
	for more := p.next() != closer[0]; more; {
		if !item(p) {
			return false
		}
		// Python allows a comma after the last.
		more = p.next() == ',' && p.token(",") && (p.next() != closer[0] || !p.endsAtLine)
	}
	p.brackets--
	return p.token(closer)
}
