package sql

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/span"
)

// maxDepth bounds the nesting of expressions, queries and types.
const maxDepth = 250

// SyntaxError says where and why a text could not be read.
type SyntaxError struct {
	At      span.Span
	Message string
}

func (e *SyntaxError) Error() string {
	if e.At.IsZero() {
		return e.Message
	}
	return e.At.String() + ": " + e.Message
}

// parser descends through the tokens of one statement. After its first error it
// sees only the end, so no rule needs to check for one.
type parser struct {
	text   Text
	tokens []token
	at     int
	depth  int
	err    *SyntaxError
	context

	// steps and subqueries number the statement's parts as they are met.
	steps, subqueries int
	// aggregates counts the aggregate calls met.
	aggregates int
	// namedWindows are the OVER w that wait for their SELECT's WINDOW clause.
	namedWindows []namedWindow
	// tables are the names of all tables that the statement mentions.
	tables []string
	// view is the id of the view that the statement creates.
	view string
	// inRoutine says that the statement is the start of a body that is not read.
	inRoutine bool
}

// context is what the statements of one script are read with.
type context struct {
	dialect dialect
	// settings are the values that SET has given so far. asked, unless nil, gets the keys that are looked for there.
	settings  map[string]string
	asked     words.Set
	databases *databases
}

func newParser(text Text) *parser { return &parser{text: text, tokens: lex(text.Value)} }

func (p *parser) ahead(n int) token {
	if p.at+n < len(p.tokens) {
		return p.tokens[p.at+n]
	}
	var end int32
	if len(p.tokens) > 0 {
		end = p.tokens[len(p.tokens)-1].end
	}
	return token{start: end, end: end}
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) key() string {
	if p.at < len(p.tokens) {
		return p.tokens[p.at].key
	}
	return ""
}

func (p *parser) done() bool { return p.at >= len(p.tokens) }

func (p *parser) next() token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens))
	return t
}

// sees reports whether these words or symbols come next, in this order.
func (p *parser) sees(keys ...string) bool {
	if p.at+len(keys) > len(p.tokens) {
		return false
	}
	for i, key := range keys {
		if p.tokens[p.at+i].key != key {
			return false
		}
	}
	return true
}

// accept takes the sequence if it comes next.
func (p *parser) accept(keys ...string) bool {
	if !p.sees(keys...) {
		return false
	}
	p.at += len(keys)
	return true
}

// acceptAny takes one of the words or symbols if it comes next.
func (p *parser) acceptAny(keys ...string) bool {
	if p.done() || !slices.Contains(keys, p.key()) {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(key string) {
	if !p.accept(key) {
		p.expected(fmt.Sprintf("%q", strings.ToUpper(key)))
	}
}

func (p *parser) expected(what string) {
	const longest = 40
	found := "the end"
	switch t := p.peek(); {
	case t.kind == brokenToken:
		found = "a quote that is never closed"
	case t.kind == holeToken:
		found = "text that only run time knows"
	case !p.done():
		found = fmt.Sprintf("%.*q", longest, p.raw(t))
	}
	p.fail(fmt.Sprintf("expected %s, found %s", what, found))
}

func (p *parser) fail(message string) {
	if p.err == nil {
		p.err = &SyntaxError{At: p.place(p.peek()), Message: message}
	}
	p.at = len(p.tokens)
}

func (p *parser) expectEnd() {
	if !p.done() {
		p.expected("the end")
	}
}

// descend counts one level of nesting; ascend must follow.
func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail(fmt.Sprintf("it is nested more than %d deep", maxDepth))
	}
}

func (p *parser) ascend() { p.depth-- }

func (p *parser) raw(t token) string { return p.text.Value[t.start:t.end] }

func (p *parser) place(t token) span.Span {
	at, _ := p.text.place(int(t.start), int(t.end))
	return at
}

// list parses items with commas between them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// enclosed parses a list in parentheses, which may be empty.
func enclosed[T any](p *parser, item func() T) []T {
	p.expect("(")
	if p.accept(")") {
		return nil
	}
	items := list(p, item)
	p.expect(")")
	return items
}

// oneOrEnclosed parses one item, or a list in parentheses.
func oneOrEnclosed[T any](p *parser, item func() T) []T {
	if p.sees("(") {
		return enclosed(p, item)
	}
	return []T{item()}
}

// listOrEnclosed parses a list, with or without parentheses.
func listOrEnclosed[T any](p *parser, item func() T) []T {
	if p.sees("(") {
		return enclosed(p, item)
	}
	return list(p, item)
}

// skip passes one token, or a whole group in parentheses.
func (p *parser) skip() {
	if p.sees("(") {
		p.at = p.closing(p.at)
	}
	p.next()
}

// closing finds the parenthesis that closes the one at an index, or the end.
func (p *parser) closing(at int) int {
	for depth := 0; at < len(p.tokens); at++ {
		switch p.tokens[at].key {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return at
}

// skipItem passes everything up to the next comma or closing parenthesis.
func (p *parser) skipItem() {
	for !p.done() && !p.sees(",") && !p.sees(")") {
		p.skip()
	}
}

func isName(t token) bool {
	return t.kind == wordToken || t.kind == quotedToken || t.kind == doubleToken || t.kind == holeToken
}

// name parses one identifier. Any keyword passes for one.
func (p *parser) name() frame.Name {
	if !isName(p.peek()) {
		p.expected("a name")
		return frame.Name{}
	}
	return p.nameOf(p.next())
}

func (p *parser) nameOf(t token) frame.Name {
	start, end := int(t.start), int(t.end)
	if t.kind == quotedToken || t.kind == doubleToken {
		start, end = start+1, end-1
	}
	name := frame.Name{Text: p.text.Value[start:end]}
	name.At, name.Literal = p.text.place(start, end)
	switch t.kind {
	case quotedToken:
		name.Text = strings.ReplaceAll(name.Text, "``", "`")
	case doubleToken:
		name.Text = strings.ReplaceAll(name.Text, `""`, `"`)
	}
	form := anyValue
	if t.kind == holeToken {
		form = plainWord
	}
	if filled := p.expand(name.Text, form()); filled != name.Text {
		name.Text, name.Literal = filled, false
	}
	return name
}

func (p *parser) nameText() string { return p.name().Text }

// hasHole reports whether a part of a name is only known at run time.
func hasHole(name string) bool {
	if strings.IndexByte(name, '{') < 0 && strings.IndexByte(name, '}') < 0 {
		return strings.ContainsRune(name, Hole)
	}
	return strings.ContainsRune(name, Hole) || strings.Contains(name, "${") || strings.Contains(name, "{{") ||
		strings.HasPrefix(name, "{") && strings.HasSuffix(name, "}") || strings.Contains(name, "_{") || strings.Contains(name, "}_")
}

// unquote gives the value of a string token.
func (p *parser) unquote(t token) string {
	raw := p.raw(t)
	open := strings.IndexAny(raw, `'"`)
	if raw[0] == '$' || open < 0 {
		return strings.Trim(raw, "$")
	}
	value := raw[open+1 : len(raw)-1]
	if !strings.ContainsAny(value, `\'"`) || raw[0] == 'r' || raw[0] == 'R' {
		return value
	}
	return unescaper.Replace(value)
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `''`, `'`)

func isString(t token) bool { return t.kind == stringToken || t.kind == doubleToken }

func (p *parser) stringValue() string {
	if !isString(p.peek()) {
		p.expected("a string")
		return ""
	}
	return p.expand(p.unquote(p.next()), anyValue())
}

// spelt parses a path or a name in quotes, and gives each hole in it as ${name}, as the DataFrame API would.
func (p *parser) spelt(parse func() string) string {
	quoted := p.peek()
	text := parse()
	if p.text.Spell == nil || !strings.ContainsRune(text, Hole) || isLetter(p.raw(quoted)[0]) {
		return text
	}
	return p.text.Spell(int(quoted.start)+1, int(quoted.end)-1)
}
