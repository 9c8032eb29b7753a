package scala

import (
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/lazy"
)

// rewriter makes the copy of a text that the parser gets. The grammar rejects
// or misreads some common Scala, and each such thing is changed to something
// of the same length that it reads well. So offsets hold, and names and
// literals are read from the original.
type rewriter struct {
	text   string
	out    []byte
	tokens []token
	// braces says that indentation means nothing in this text, as in Scala 2.
	braces bool
	// headers holds the indices of the brackets that end `if (…)` and the like.
	headers map[int]bool
}

// shellLines are commands to the REPL, such as :paste, and a script's first line.
var shellLines = lazy.Pattern(`(?m)^(?:[ \t]*:(?:paste|pa|load|quit|q|require|silent|reset|sh|cp)\b|#!|!#|%[a-z]+).*`)

func rewrite(text string) string {
	r := &rewriter{text: text, out: []byte(text), headers: map[int]bool{}, tokens: make([]token, 0, min(len(text)/6, 1<<18))}
	if strings.ContainsAny(text, "\r") {
		r.text = r.endLines()
	}
	scan(r.text, func(t *token) {
		switch {
		case t.kind == comment || t.text == `\` && r.endsLine(t):
			r.blank(t.start, t.end)
		case t.start < r.skipped():
		default:
			r.tokens = append(r.tokens, *r.whole(t))
		}
	})
	r.braces = !r.usesIndentation()
	for i := range r.tokens {
		r.mend(i)
		r.untypeParameter(i)
		if r.tokens[i].breaks > 0 && i > 0 {
			r.join(i)
		}
		if r.braces && isArrow(*r.token(i - 1)) && statementStarts[r.tokens[i].text] {
			r.padLambda(i)
		}
	}
	return string(r.out)
}

// endLines turns each bare carriage return into a line feed.
func (r *rewriter) endLines() string {
	for i, c := range r.out {
		if c == '\r' && !strings.HasPrefix(r.text[i+1:], "\n") {
			r.out[i] = '\n'
		}
	}
	return string(r.out)
}

func (r *rewriter) endsLine(t *token) bool {
	rest := strings.TrimLeft(r.text[t.end:], " \t\r")
	return rest == "" || rest[0] == '\n'
}

func (r *rewriter) skipped() int { return r.token(len(r.tokens) - 1).end }

// nowhere is the token before the first and after the last.
var nowhere = token{kind: punctuation}

func (r *rewriter) token(i int) *token {
	if i < 0 || i >= len(r.tokens) {
		return &nowhere
	}
	return &r.tokens[i]
}

func (r *rewriter) blank(start, end int) { r.fill(start, end, ' ') }

// fill overwrites a range, except for its line ends.
func (r *rewriter) fill(start, end int, with byte) {
	for i := start; i < end; i++ {
		if r.out[i] != '\n' {
			r.out[i] = with
		}
	}
}

// whole stretches a token over a shell command or an XML literal that it starts.
func (r *rewriter) whole(t *token) *token {
	if t.kind != operator {
		return t
	}
	if rest := r.text[t.start:]; t.breaks > 0 || len(r.tokens) == 0 {
		line, _, _ := strings.Cut(rest, "\n")
		if command := shellLines().FindString(line); command != "" {
			r.blank(t.start, t.start+len(command))
			return &token{kind: punctuation, start: t.start, end: t.start + len(command)}
		}
	}
	previous := r.token(len(r.tokens) - 1)
	if t.text == "<" && (!endsOperand(previous) || t.breaks > 0 || previous.text == ")" && previous.end < t.start) {
		if size := xmlLength(r.text[t.start:]); size > 0 {
			copy(r.out[t.start:], "x"+strings.Repeat(" ", size-1))
			t.kind, t.end = literal, t.start+size
		}
	}
	return t
}

var xmlStart = lazy.Pattern(`^<([A-Za-z][\w:.-]*)(?:\s+[\w:.-]+=(?:"[^"]*"|'[^']*'|\{[^{}]*\}))*\s*(/?)>`)

// xmlLength measures the XML element at the start of text, or gives 0.
func xmlLength(text string) int {
	tag := xmlStart().FindStringSubmatch(text)
	if tag == nil {
		return 0
	}
	size, closer := len(tag[0]), "</"+tag[1]+">"
	for open := 1; open > 0 && tag[2] == ""; {
		inside, _, found := strings.Cut(text[size:], closer)
		if !found {
			return 0
		}
		open += strings.Count(inside, "<"+tag[1]+">") + strings.Count(inside, "<"+tag[1]+" ") - 1
		size += len(inside) + len(closer)
	}
	return size
}

var arrows = map[string]string{"⇒": "=> ", "←": "<- ", "→": "-> "}

// mend changes what the grammar rejects at one token.
func (r *rewriter) mend(i int) {
	switch t := &r.tokens[i]; {
	case t.content[0] < t.content[1]: // the grammar sees escapes in raw strings
		r.fill(t.content[0], t.content[1], 'x')
	case t.text == "if" || t.text == "while" || t.text == "for":
		r.noteHeader(i)
	case t.text == "class" || t.text == "def":
		r.joinParameters(i + 2)
	case t.kind == word && t.text[0] == '$': // $"column", $(param)
		r.out[t.start] = 'd'
	case t.kind == operator && t.text[0] >= utf8.RuneSelf && arrows[t.text] != "":
		copy(r.out[t.start:], arrows[t.text])
	case t.text == "forSome" && r.token(i+1).text == "{":
		r.blank(t.start, r.token(r.after(i+1)-1).end)
	case t.text == "{" || t.text == "implicit":
		r.dropParameterType(i + 1)
	case t.text == "_" && (r.token(i+1).text == "andThen" || r.token(i+1).text == "compose") && endsOperand(r.token(i-1)):
		r.blank(t.start, t.end) // f(a) _ andThen g
	case t.text == "extends":
		r.mergeArgumentLists(i + 1)
	case t.kind == word && isSoftKeyword(t.text) && r.usedAsName(i):
		r.out[t.start] = 'x'
	}
}

// isSoftKeyword knows the names that Scala 3 gives a meaning in some places, and the
// grammar in too many.
func isSoftKeyword(name string) bool {
	switch name {
	case "given", "enum", "export", "extension", "end", "inline", "infix", "open", "opaque", "transparent", "using", "derives", "then", "macro":
		return true
	}
	return false
}

func (r *rewriter) usedAsName(i int) bool {
	before, after := r.token(i-1), r.token(i+1)
	if before.text == "." {
		return r.tokens[i].text != "given"
	}
	return definers[before.text] || after.text == "." || after.text == "," || after.text == ")" ||
		after.kind == operator && after.breaks == 0 && r.tokens[i].text != "then"
}

// after gives the index of the token that follows the brackets opened at i.
func (r *rewriter) after(i int) int {
	const furthest = 2000 // keeps text full of unclosed brackets from being quadratic
	for depth, j := 0, i; j < min(len(r.tokens), i+furthest); j++ {
		if kind := r.tokens[j].kind; kind == opening {
			depth++
		} else if kind == closing {
			depth--
		}
		if depth <= 0 {
			return j + 1
		}
	}
	return i + 1
}

// dropParameterType turns `{ s: String => …` into `{ s => …`.
func (r *rewriter) dropParameterType(name int) {
	if r.token(name).kind != word || r.token(name+1).text != ":" || r.token(name).text == "this" {
		return
	}
	for i := name + 2; i < len(r.tokens) && r.tokens[i].breaks == 0; i = r.after(i) {
		switch t := &r.tokens[i]; {
		case t.text == "=>" || t.text == "⇒":
			r.blank(r.tokens[name+1].start, t.start)
			return
		case t.kind != word && t.kind != opening && t.text != ".":
			return
		}
	}
}

// mergeArgumentLists turns `extends A(b)(c)` into `extends A(b, c)`. The
// parameter lists of a class are lowered as one, too.
func (r *rewriter) mergeArgumentLists(i int) {
	for i++; r.token(i).text == "."; {
		i += 2
	}
	if r.token(i).text == "[" {
		i = r.after(i)
	}
	for empty := true; r.token(i).text == "("; {
		next := r.after(i)
		if r.token(next).text != "(" || r.token(next).breaks > 0 {
			return
		}
		empty = empty && next == i+2
		r.out[r.tokens[next-1].start], r.out[r.tokens[next].start] = ',', ' '
		if empty {
			r.out[r.tokens[next-1].start] = ' '
		}
		i = next
	}
}
