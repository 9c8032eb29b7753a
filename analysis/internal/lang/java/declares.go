package java

import "strings"

// Declares lists the top-level types of a file without parsing it.
func Declares(text string) []string {
	var names []string
	depth, previous := 0, ""
	for i := 0; i < len(text); {
		end := tokenEnd(text, i)
		switch token := text[i:end]; {
		case token == "{":
			end = bodyEnd(text, end)
		case token == "(":
			depth++
		case token == ")":
			depth = max(depth-1, 0)
		case depth == 0 && isLetter(token[0]):
			if previous == "class" || previous == "interface" || previous == "enum" || previous == "record" {
				names = append(names, token)
			}
			previous = token
		case token == "." || token == ";":
			previous = ""
		}
		i = end
	}
	return names
}

// bodyEnd finds the end of the braces that are open at from.
func bodyEnd(text string, from int) int {
	for i, depth := from, 1; i < len(text); i++ {
		if !matterInBodies[text[i]] {
			continue
		}
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		default:
			i = tokenEnd(text, i) - 1
		}
	}
	return len(text)
}

// matterInBodies are the braces, and what may start a text in which those do not count.
var matterInBodies = [256]bool{'{': true, '}': true, '/': true, '"': true, '\'': true}

// tokenEnd passes over a word, a comment, a literal or else one byte.
func tokenEnd(text string, start int) int {
	switch c := text[start]; {
	case isLetter(c):
		end := start
		for end < len(text) && isLetter(text[end]) {
			end++
		}
		return end
	case c == '/' && strings.HasPrefix(text[start:], "//"):
		return closedBy(text, start+2, "\n", false)
	case c == '/' && strings.HasPrefix(text[start:], "/*"):
		if length := strings.Index(text[start+2:], "*/"); length >= 0 {
			return start + 2 + length + 2
		}
		return len(text)
	case c == '"' && strings.HasPrefix(text[start:], `"""`):
		return closedBy(text, start+3, `"""`, true)
	case c == '"' || c == '\'':
		return closedBy(text, start+1, text[start:start+1], true)
	}
	return start + 1
}

func closedBy(text string, from int, closer string, escapes bool) int {
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && escapes:
			i++
		case (c == '\n' || c == '\r') && len(closer) == 1:
			return i + 1
		case c == closer[0] && strings.HasPrefix(text[i:], closer):
			return i + len(closer)
		}
	}
	return len(text)
}

func isLetter(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}
