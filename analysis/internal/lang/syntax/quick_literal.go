package syntax

import "strings"

// constant takes a word such as true, if one is here.
func (p *quickParser) constant() bool {
	word := p.word()
	if word == "" || !p.keywords.has(word) || p.constants[word] == "" {
		return false
	}
	if kind := p.constants[word]; kind != boolean {
		p.leaf(kind, len(word), true)
		return true
	}
	return p.token(word) && p.wrap(len(p.stack)-1, boolean)
}

// negative takes a minus and a number.
func (p *quickParser) negative() bool {
	from, start := len(p.stack), p.at
	if p.negation == nil {
		p.at++
	} else if p.token("-") {
		p.stack[from].Role = "operator"
	}
	if c := p.peek(); c < '0' || c > '9' || !p.number() {
		return false
	}
	if p.negation == nil {
		p.stack[from].Start = start
		return true
	}
	return p.wrap(from, p.negation...)
}

// number takes decimal digits, and perhaps a point and more.
func (p *quickParser) number() bool {
	digitsEnd := func(at int) int {
		for at < len(p.text) && p.text[at] >= '0' && p.text[at] <= '9' {
			at++
		}
		return at
	}
	end, kind := digitsEnd(p.at), p.integer
	if p.peek() == '0' && end > p.at+1 {
		return false
	}
	if strings.HasPrefix(p.text[end:], ".") && digitsEnd(end+1) > end+1 {
		end, kind = digitsEnd(end+1), p.float
	}
	p.leaf(kind, end-p.at, true)
	return true
}

// contentLength measures the string that starts here, if it lies on one line and has no escapes.
func (p *quickParser) contentLength() (length int, ok bool) {
	quote, rest := p.peek(), p.text[p.at+1:]
	for i := range len(rest) {
		switch c := rest[i]; {
		case c == quote:
			return i, i+1 < len(rest) && rest[i+1] != quote
		case c < ' ' || c == '\\' || c == '$' && p.interpolated != nil:
			return 0, false
		}
	}
	return 0, false
}

func (p *quickParser) stringLiteral() bool {
	from, kinds := len(p.stack), &p.stringKinds
	length, ok := p.contentLength()
	if !ok {
		return false
	}
	if kinds[1] == "" {
		p.leaf(kinds[0], length+2, true)
		return true
	}
	if p.token(`"`); length > 0 {
		p.leaf(kinds[1], length, true)
	}
	return p.token(`"`) && p.wrap(from, kinds[0])
}

// interpolatedString takes Scala's after its prefix. The grammar shows only its last quote.
func (p *quickParser) interpolatedString() bool {
	from, start := len(p.stack), p.at
	length, ok := p.contentLength()
	if !ok {
		return false
	}
	p.at += length + 1
	p.token(`"`)
	p.wrap(from, "interpolated_string")
	p.stack[from].Start = start
	return true
}
