// Package listing cuts source text and diffs into coloured lines.
package listing

import (
	"path"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"faultline/analysis/span"
)

const (
	// Beyond these bytes a file is shown plain, and beyond these characters a
	// line is cut: generated code must not stall the window.
	mostColoured = 512 << 10
	longestLine  = 400
	longestMark  = 48
	tab          = "    "
)

// Class is a kind of token that has a colour of its own.
type Class int

// The classes.
const (
	Plain Class = iota
	Keyword
	String
	Number
	Comment
)

// Token is a run of text of one class.
type Token struct {
	Text  string
	Class Class
	// Marked says that it lies within the place being shown.
	Marked bool
}

// Line is one line's tokens, without its end.
type Line []Token

// Colour splits a file's text, or a notebook cell's, into lines of tokens.
func Colour(file, text string) []Line {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	lines := []Line{nil}
	for _, token := range tokens(file, text) {
		for i, part := range strings.Split(token.Value, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = lines[len(lines)-1].with(Token{Text: part, Class: classOf(token.Type)})
		}
	}
	if last := len(lines) - 1; last > 0 && len(lines[last]) == 0 {
		lines = lines[:last]
	}
	return lines
}

var languages = map[string]string{
	".java": "java", ".scala": "scala", ".sc": "scala", ".py": "python", ".ipynb": "python",
	".sql": "sql", ".ddl": "sql", ".hql": "sql", ".json": "json", ".yaml": "yaml", ".yml": "yaml",
}

func tokens(file, text string) []chroma.Token {
	if language, ok := languages[strings.ToLower(path.Ext(file))]; ok && len(text) <= mostColoured {
		if all, err := chroma.Tokenise(lexers.Get(language), nil, text); err == nil {
			return all
		}
	}
	return []chroma.Token{{Type: chroma.Text, Value: text}}
}

func classOf(kind chroma.TokenType) Class {
	switch {
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord:
		return Keyword
	case kind.InCategory(chroma.Comment):
		return Comment
	case kind.InSubCategory(chroma.LiteralString):
		return String
	case kind.InSubCategory(chroma.LiteralNumber):
		return Number
	}
	return Plain
}

// with appends a token, joined to the last one where they look the same.
func (l Line) with(token Token) Line {
	last := len(l) - 1
	switch {
	case token.Text == "":
		return l
	case last >= 0 && l[last].Class == token.Class && l[last].Marked == token.Marked && len(l[last].Text) < longestLine:
		l[last].Text += token.Text
		return l
	}
	return append(l, token)
}

// Shown returns the line with this number as it is drawn: the part within at is
// marked, tabs are spaces, and a very long line is cut down to around the mark.
func (l Line) Shown(number int, at span.Span) Line {
	from, to := markOn(number, at)
	first := 1
	var shown Line
	if from > longestLine/2 {
		first = from - 40
		shown = shown.with(Token{Text: "…", Class: Comment})
	}
	column := 0
	for _, token := range l {
		for _, r := range token.Text {
			if column++; column < first {
				continue
			}
			if column >= first+longestLine {
				return shown.with(Token{Text: "…", Class: Comment})
			}
			text := strings.ReplaceAll(string(r), "\t", tab)
			shown = shown.with(Token{Text: text, Class: token.Class, Marked: column >= from && column < to})
		}
	}
	return shown
}

// markOn gives the marked columns of a line. Only a short place is marked: a
// long one is a whole call, and its first line says enough.
func markOn(number int, at span.Span) (from, to int) {
	if number != at.Line || at.EndLine != at.Line || at.EndCol-at.Col > longestMark {
		return 0, 0
	}
	return at.Col, at.EndCol
}

// Widest returns the number of characters in the longest line, as it is drawn.
func Widest(lines []Line) int {
	widest := 0
	for _, line := range lines {
		width := 0
		for _, token := range line {
			width += utf8.RuneCountInString(token.Text) + strings.Count(token.Text, "\t")*(len(tab)-1)
		}
		widest = max(widest, width)
	}
	return min(widest, longestLine)
}
