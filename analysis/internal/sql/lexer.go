package sql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/internal/lang/words"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	// quotedToken is a name in backticks or brackets.
	quotedToken
	// doubleToken is text in double quotes: a string in Spark, a name elsewhere.
	doubleToken
	stringToken
	numberToken
	// paramToken is a bound parameter: ?, :name, $1, @name, %s.
	paramToken
	// holeToken is a word with an interpolated part.
	holeToken
	symbolToken
	// brokenToken is a quote that never closes.
	brokenToken
)

type token struct {
	// key is a word in lower case, or a symbol. Other tokens have none, so that
	// the string 'from' is never taken for the keyword.
	key        string
	start, end int32
	kind       tokenKind
}

type lexer struct {
	text, lower string
	at          int
	// backslashes says that a backslash escapes a quote.
	backslashes bool
	// last is the key of the token before.
	last string
}

// lex splits a text into tokens. Standard SQL reads '\' as a whole string, so a
// text that leaves a quote open is tried that way too.
func lex(text string) []token {
	tokens, closed := (&lexer{text: text, lower: lowerASCII(text), backslashes: true}).all()
	if !closed && strings.Contains(text, `\`) {
		if standard, closed := (&lexer{text: text, lower: lowerASCII(text)}).all(); closed {
			return standard
		}
	}
	return tokens
}

// lowerASCII keeps every byte in its place, which strings.ToLower may not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

func (l *lexer) all() (tokens []token, closed bool) {
	tokens, closed = make([]token, 0, len(l.text)/6+4), true
	for l.skipBlank(); l.at < len(l.text); l.skipBlank() {
		start := l.at
		next := token{kind: l.scan(), start: int32(start)}
		next.end = int32(l.at)
		if next.kind == wordToken || next.kind == symbolToken {
			next.key = l.lower[start:l.at]
		}
		if next.key == "go" && l.aloneOnLine(start) {
			next.kind, next.key = symbolToken, ";"
		}
		closed = closed && next.kind != brokenToken
		tokens, l.last = append(tokens, next), next.key
	}
	return tokens, closed
}

func (l *lexer) aloneOnLine(start int) bool {
	rest := strings.TrimLeft(l.text[l.at:], " \t\r")
	return (start == 0 || l.text[start-1] == '\n') && (rest == "" || rest[0] == '\n')
}

func (l *lexer) peek(ahead int) byte {
	if at := l.at + ahead; at >= 0 && at < len(l.text) {
		return l.lower[at]
	}
	return 0
}

func (l *lexer) skipBlank() {
	for l.at < len(l.text) {
		switch c := l.text[l.at]; {
		case c <= ' ':
			l.at++
		case c == '-' && l.peek(1) == '-', c == '#' && (l.at == 0 || l.peek(-1) == '\n'):
			l.skipPast("\n")
		case c == '/' && l.peek(1) == '*':
			l.skipComment()
		case c == '{' && l.peek(1) == '#':
			l.skipPast("#}")
		case c == '!' && (l.at == 0 || l.peek(-1) == '\n') && isLetter(l.peek(1)) && l.last == ";":
			l.skipPast("\n") // A command for Hive's shell.
		case c == '{':
			length, hole := l.template()
			if length == 0 || hole {
				return
			}
			l.at += length
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(l.text[l.at:])
			if !unicode.IsSpace(r) && r != '\uFEFF' {
				return
			}
			l.at += size
		default:
			return
		}
	}
}

func (l *lexer) skipPast(end string) {
	if n := strings.Index(l.text[l.at:], end); n >= 0 {
		l.at += n + len(end)
	} else {
		l.at = len(l.text)
	}
}

// skipComment lets comments nest as Spark does, unless they then never end.
func (l *lexer) skipComment() {
	const farthest = 1 << 16
	depth := 0
	for i := l.at; i+1 < len(l.text) && (depth < 2 || i-l.at < farthest); i++ {
		switch l.text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				l.at = i + 1
				return
			}
		}
	}
	l.at += 2
	l.skipPast("*/")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || c == '_' || c >= utf8.RuneSelf }

// startsWithSpace is true for the no-break space and its kin, which Spark takes for white space.
func startsWithSpace(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(r)
}

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) }

// afterOperand reports whether the byte before ends a value, as in a[0] or a%s.
func (l *lexer) afterOperand() bool {
	return isWordByte(l.peek(-1)) || strings.IndexByte(")]`", l.peek(-1)) >= 0
}

func (l *lexer) scan() tokenKind {
	if length, _ := l.template(); length > 0 {
		l.at += length
		return holeToken
	}
	switch c, next := l.peek(0), l.peek(1); {
	case c == '\'':
		return l.quoted(stringToken, l.backslashes)
	case c == '"':
		return l.quoted(doubleToken, l.backslashes)
	case c == '`':
		return l.quoted(quotedToken, false)
	case next == '\'' && strings.IndexByte("rxne", c) >= 0, c == 'r' && next == '"':
		l.at++
		return l.quoted(stringToken, c != 'r' && l.backslashes)
	case isDigit(c), c == '.' && isDigit(next) && !l.afterOperand():
		return l.number()
	case isLetter(c), l.placeholder() > 0:
		return l.word()
	case c == '[' && isLetter(next) && !l.afterOperand() && l.bracketed():
		return quotedToken
	case c == '$' && l.dollarQuoted():
		return stringToken
	case c == '?', c == '@' && next != '>', c == '$' && isWordByte(next), c == ':' && isWordByte(next) && !l.afterOperand(),
		c == '%' && (next == 's' || next == 'd') && !isWordByte(l.peek(2)) && !l.afterOperand():
		for l.at++; isWordByte(l.peek(0)) || l.peek(0) == '@'; {
			l.at++
		}
		return paramToken
	}
	return l.symbol()
}

func (l *lexer) quoted(kind tokenKind, backslashes bool) tokenKind {
	start, quote := l.at, l.text[l.at]
	for l.at++; l.at < len(l.text); l.at++ {
		switch c := l.text[l.at]; {
		case c == '\\' && backslashes, c == quote && l.peek(1) == quote:
			l.at++
		case c == quote:
			l.at++
			return kind
		}
	}
	l.at = start + 1
	return brokenToken
}

// bracketed takes a name in SQL Server's [brackets].
func (l *lexer) bracketed() bool {
	const longest = 130
	rest := l.text[l.at:min(l.at+longest, len(l.text))]
	n := strings.IndexAny(rest, "]'\",\n")
	if n < 0 || rest[n] != ']' {
		return false
	}
	l.at += n + 1
	return true
}

// dollarQuoted takes PostgreSQL's $$text$$ or $tag$text$tag$.
func (l *lexer) dollarQuoted() bool {
	n := 1
	for isLetter(l.peek(n)) {
		n++
	}
	if l.peek(n) != '$' {
		return false
	}
	tag := l.text[l.at : l.at+n+1]
	l.at += len(tag)
	l.skipPast(tag)
	return true
}

// placeholder gives the length of a ${name}, {name} or {{ name }} here, or 0.
func (l *lexer) placeholder() int {
	const longest = 400
	rest := l.text[l.at:min(l.at+longest, len(l.text))]
	end := "}"
	switch {
	case strings.HasPrefix(rest, "{{"):
		end = "}}"
	case strings.HasPrefix(rest, "{%"), strings.HasPrefix(rest, "{#"), !strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "${"):
		return 0
	}
	if n := strings.Index(rest, end); n >= 0 {
		return n + len(end)
	}
	return 0
}

func (l *lexer) word() tokenKind {
	start, kind := l.at, wordToken
	for {
		if c := l.peek(0); c >= utf8.RuneSelf && l.at > start && startsWithSpace(l.text[l.at:]) {
			break
		} else if isWordByte(c) || c == '$' && l.peek(1) != '{' {
			l.at++
		} else if n := l.placeholder(); n > 0 {
			l.at, kind = l.at+n, holeToken
		} else {
			break
		}
	}
	if strings.ContainsRune(l.text[start:l.at], Hole) {
		return holeToken
	}
	return kind
}

var numberSuffixes = words.Of("l s y d f bd")

// number also takes the names that begin with a digit, such as 1st.
func (l *lexer) number() tokenKind {
	start := l.at
	l.digits()
	if l.peek(0) == '.' {
		l.at++
		l.digits()
	}
	if sign := l.peek(1) == '-' || l.peek(1) == '+'; l.peek(0) == 'e' && (isDigit(l.peek(1)) || sign && isDigit(l.peek(2))) {
		l.at += 2
		l.digits()
	}
	digitsEnd := l.at
	kind := l.word()
	if suffix := l.lower[digitsEnd:l.at]; suffix == "" || numberSuffixes[suffix] || strings.HasPrefix(l.lower[start:], "0x") {
		return numberToken
	}
	return kind
}

func (l *lexer) digits() {
	for isDigit(l.peek(0)) {
		l.at++
	}
}

// longSymbols lacks >>, which would swallow the end of array<array<int>>.
var longSymbols = []string{"<=>", "->>", "<=", ">=", "<>", "!=", "==", "||", "->", "=>", "::", "<<", "&&", "!<", "!>", "|>", "@>", "<@"}

func (l *lexer) symbol() tokenKind {
	if next := l.peek(1); next > ' ' && !isWordByte(next) {
		for _, symbol := range longSymbols {
			if strings.HasPrefix(l.text[l.at:], symbol) {
				l.at += len(symbol)
				return symbolToken
			}
		}
	}
	l.at++
	return symbolToken
}
