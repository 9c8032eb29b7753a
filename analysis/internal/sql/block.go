package sql

import (
	"strings"

	"faultline/analysis/internal/lang/words"
)

// Block is what an edit needs to know of one SELECT, or of a statement that
// changes rows. It is found by tokens alone, so the text may be a program that
// holds the SQL in a string.
type Block struct {
	// Star says that its select list has one.
	Star bool
	// Selected holds the offsets of the names that are selected as they are, with no alias.
	Selected map[int]bool
	// Tables are the places where it takes rows from the table that was asked for.
	Tables []TableUse
}

// TableUse is a table's name in a FROM clause, with its qualifiers.
type TableUse struct {
	Start, End int
	Aliased    bool
}

// BlockAt outlines the block that begins at an offset.
func BlockAt(text string, start int, table string) Block {
	const longest = 1 << 16
	text = text[start:min(start+longest, len(text))]
	e := &editor{parser: newParser(Text{Value: text})}
	b := Block{Selected: map[int]bool{}}
	word := e.key()
	for _, i := range e.outside(extent{0, len(e.tokens)}) {
		e.at = i
		switch key := e.key(); {
		case i == 0:
		case key == ";" || key == ")" || key == "select" || setOperators[key] && e.tokens[i-1].key != "*":
			return b
		case word == "select" && key != "from":
			b.noteItem(e, start)
		case key == "from" && word != "delete", key == "join", key == "using", key == "," && word == "from":
			word = "from"
			b.noteTable(e, start, table)
		case clauseStarts[key] || key == "group" || key == "order":
			word = key
		}
	}
	return b
}

var beforeItem = words.Of("select distinct all , .")

func (b *Block) noteItem(e *editor, offset int) {
	t, before, after := e.peek(), e.tokens[e.at-1], e.ahead(1)
	// In a program, a string's end and the next one's start look like text in quotes.
	if !beforeItem[before.key] && !isString(before) {
		return
	}
	b.Star = b.Star || t.key == "*"
	first := e.at
	for first > 1 && e.tokens[first-1].key == "." {
		first -= 2
	}
	whole := first > 0 && (beforeItem[e.tokens[first-1].key] || isString(e.tokens[first-1]))
	if isName(t) && whole && (after.key == "," || after.key == "from" || isString(after)) {
		b.Selected[offset+nameStart(t)] = true
	}
}

func (b *Block) noteTable(e *editor, offset int, table string) {
	if e.next(); !isName(e.peek()) || e.atCall() {
		return
	}
	first := e.peek()
	if name := e.tableName(); e.err == nil && strings.EqualFold(lastPart(name.id()), table) {
		next := e.peek()
		aliased := next.key == "as" || (next.kind == wordToken || next.kind == quotedToken) && !clauseWords[next.key]
		b.Tables = append(b.Tables, TableUse{offset + int(first.start), offset + e.endOf(e.at), aliased})
	}
}
