package scala

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	word tokenKind = iota
	operator
	literal // also a piece of an interpolated string
	opening
	closing
	punctuation
	comment
)

// token is a piece of Scala text. The scanner is only as exact as it takes to
// tell code from strings and comments.
type token struct {
	kind       tokenKind
	text       string
	start, end int
	// breaks counts the line ends since the last token that is no comment.
	breaks int
	// content is the range of a string's characters, without quotes and ${.
	content [2]int
}

type scanner struct {
	text string
	at   int
	// quotes has an entry for each open brace: the quote of the string that
	// goes on after it closes, or "".
	quotes []string
	// resume is the quote of the string that the scanner is in.
	resume  string
	content [2]int
}

// scan calls visit on each token, which that may not keep.
func scan(text string, visit func(*token)) {
	s, breaks := scanner{text: text}, 0
	var t token
	for s.at < len(text) {
		if c := text[s.at]; c <= ' ' && s.resume == "" {
			if s.at++; c == '\n' {
				breaks++
			}
			continue
		}
		t.start, t.breaks = s.at, breaks
		s.content = [2]int{}
		t.kind = s.next()
		t.content = s.content
		s.at = min(s.at, len(text))
		t.end, t.text = s.at, text[t.start:s.at]
		visit(&t)
		if t.kind == comment {
			breaks += strings.Count(t.text, "\n")
		} else {
			breaks = 0
		}
	}
}

func (s *scanner) sees(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *scanner) next() tokenKind {
	if quote := s.resume; quote != "" {
		s.resume = ""
		return s.stringBody(quote, true)
	}
	switch c := s.text[s.at]; c {
	case '"':
		return s.stringStart()
	case '\'':
		return s.character()
	case '`':
		s.at += 2 + max(strings.IndexAny(s.text[s.at+1:], "`\n"), 0)
		return word
	case '(', '[', '{', ')', ']', '}':
		return s.bracket(c)
	case '.', ',', ';':
		s.at++
		return punctuation
	}
	switch {
	case s.letters():
		if s.text[s.at-1] == '_' && s.at > 1 && isLetter(rune(s.text[s.at-2])) {
			s.operatorRun()
		}
		return word
	case s.sees("//"):
		line, _, _ := strings.Cut(s.text[s.at:], "\n")
		line, _, _ = strings.Cut(line, "\r")
		s.at += len(line)
		return comment
	case s.sees("/*"):
		return s.blockComment()
	case s.operatorRun():
		return operator
	}
	_, size := utf8.DecodeRuneInString(s.text[s.at:])
	s.at += size
	return punctuation
}

func (s *scanner) skip(fits func(rune) bool) bool {
	start := s.at
	for s.at < len(s.text) {
		r, size := rune(s.text[s.at]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s.text[s.at:])
		}
		if !fits(r) {
			break
		}
		s.at += size
	}
	return s.at > start
}

// letters is skip(isLetter), and quick for ASCII.
func (s *scanner) letters() bool {
	start, end := s.at, s.at
	for end < len(s.text) && asciiLetters[s.text[end]] {
		end++
	}
	if s.at = end; end < len(s.text) && s.text[end] >= utf8.RuneSelf {
		s.skip(isLetter)
	}
	return s.at > start
}

var asciiLetters = func() (is [256]bool) {
	for c := range rune(utf8.RuneSelf) {
		is[c] = isLetter(c)
	}
	return is
}()

func (s *scanner) operatorRun() bool {
	return s.skip(func(r rune) bool { return isOperator(r) && !s.sees("//") && !s.sees("/*") })
}

func (s *scanner) bracket(c byte) tokenKind {
	s.at++
	switch n := len(s.quotes); {
	case c == '{':
		s.quotes = append(s.quotes, "")
	case c == '}' && n > 0:
		s.resume, s.quotes = s.quotes[n-1], s.quotes[:n-1]
	}
	if c == '(' || c == '[' || c == '{' {
		return opening
	}
	return closing
}

func (s *scanner) blockComment() tokenKind {
	for depth := 0; s.at < len(s.text); {
		switch c := s.text[s.at]; {
		case c != '/' && c != '*':
			s.at++
		case s.sees("/*"):
			s.at, depth = s.at+2, depth+1
		case s.sees("*/"):
			if s.at, depth = s.at+2, depth-1; depth == 0 {
				return comment
			}
		default:
			s.at++
		}
	}
	return comment
}

// character scans 'a' or '\n', or the quote of the symbol 'a.
func (s *scanner) character() tokenKind {
	s.at++
	_, size := utf8.DecodeRuneInString(s.text[s.at:])
	switch {
	case s.sees(`\`):
		s.stringBody("'", false)
		s.content = [2]int{}
		return literal
	case strings.HasPrefix(s.text[s.at+size:], "'"):
		s.at += size + 1
		return literal
	}
	s.letters()
	return literal
}

func (s *scanner) stringStart() tokenKind {
	interpolated := s.at > 0 && s.text[s.at-1] < utf8.RuneSelf && isLetter(rune(s.text[s.at-1]))
	quote := `"`
	if s.sees(`"""`) {
		quote = `"""`
	}
	s.at += len(quote)
	return s.stringBody(quote, interpolated)
}

// stringBody scans up to the closing quote, or into a ${, which opens a brace.
func (s *scanner) stringBody(quote string, interpolated bool) tokenKind {
	for s.content[0] = s.at; s.at < len(s.text); s.at++ {
		s.content[1] = s.at
		switch c := s.text[s.at]; {
		case c == quote[0] && s.sees(quote):
			for s.at += len(quote); len(quote) == 3 && s.sees(`"`); s.at++ {
				s.content[1]++
			}
			return literal
		case c == '\n' && len(quote) == 1:
			return literal
		case c == '\\' && len(quote) == 1 && (!interpolated || !s.sees(`\$`)), interpolated && s.sees("$$"):
			s.at++
		case interpolated && s.sees("${"):
			s.at += 2
			s.quotes = append(s.quotes, quote)
			return opening
		}
	}
	return literal
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_' || r == '$'
	}
	return unicode.IsLetter(r)
}

func isOperator(r rune) bool {
	if r < utf8.RuneSelf {
		return strings.IndexByte(`!#%&*+-/:<=>?@\^|~`, byte(r)) >= 0
	}
	return r != utf8.RuneError && unicode.IsSymbol(r)
}
