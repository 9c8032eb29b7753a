package syntax

import "strings"

func (p *quickParser) pythonStatement() bool {
	var ok bool
	switch p.word() {
	case "import":
		ok = p.spaced("import") && p.importedNames() && p.wrapNames("import_statement")
	case "from":
		ok = p.importFrom()
	case "return":
		ok = p.spaced("return") && p.expression() && p.wrap(0, "return_statement")
	default:
		ok = p.expression() && (!p.spaced("=") || p.assignable() && p.expression() && p.wrap(0, "assignment", "left", "right")) && p.wrap(0, "expression_statement")
	}
	return ok && p.nextOnLine() == '\n'
}

func (p *quickParser) importFrom() bool {
	if !p.spaced("from") || !p.dottedName() || !p.spaced("import") {
		return false
	}
	if p.token("*") {
		return p.wrap(3, "wildcard_import") && p.wrap(0, "import_from_statement", "module_name")
	}
	return (p.items("(", ")", (*quickParser).importedName) && !p.stack[4].Is(")") || len(p.stack) == 3 && p.importedNames()) && p.wrapNames("import_from_statement", "module_name")
}

// wrapNames wraps a statement whose other children are what it imports.
func (p *quickParser) wrapNames(s ...string) bool {
	for _, part := range p.stack {
		if part.named {
			part.Role = "name"
		}
	}
	return p.wrap(0, s...)
}

func (p *quickParser) importedNames() bool {
	for p.importedName() {
		if p.nextOnLine(); !p.token(",") {
			return true
		}
		p.nextOnLine()
	}
	return false
}

func (p *quickParser) importedName() bool {
	from := len(p.stack)
	return p.dottedName() && (!p.spaced("as") || p.identifier() && p.wrap(from, "aliased_import", "name", "alias"))
}

func (p *quickParser) dottedName() bool {
	from := len(p.stack)
	for p.identifier() {
		if !p.token(".") {
			return p.wrap(from, "dotted_name")
		}
	}
	return false
}

// pythonLambda takes one whose parameters are names alone.
func (p *quickParser) pythonLambda() bool {
	from := len(p.stack)
	for ok := p.spaced("lambda"); ok; ok = p.token(",") && p.next() != 0 {
		if !p.identifier() {
			return false
		}
		if p.next() == ':' {
			return p.wrap(from+1, "lambda_parameters") && p.token(":") && p.next() != 0 && p.expression() && p.wrap(from, "lambda", "parameters", "body")
		}
	}
	return false
}

func (p *quickParser) pair() bool {
	from := len(p.stack)
	return p.expression() && p.next() == ':' && !p.sees(":=") && p.token(":") && p.next() != 0 && p.expression() && p.wrap(from, "pair", "key", "value")
}

// pythonString takes one that has no escapes. Its only prefix may be f.
func (p *quickParser) pythonString() bool {
	from, prefix := len(p.stack), 0
	if p.peek() == 'f' {
		prefix++
	}
	quote := p.text[p.at+prefix:][:1]
	if triple := p.text[p.at+prefix:]; len(triple) > 2 && triple[1] == quote[0] && triple[2] == quote[0] {
		quote = triple[:3]
	}
	p.leaf("string_start", prefix+len(quote), true)
	for end := p.at; end < len(p.text); end++ {
		c := p.text[end]
		closes := c == quote[0] && strings.HasPrefix(p.text[end:], quote)
		if c == '\\' || c == 0 || c < ' ' && len(quote) == 1 || c == '}' && prefix > 0 {
			return false
		}
		if !closes && (c != '{' || prefix == 0) {
			continue
		}
		if end > p.at {
			p.leaf("string_content", end-p.at, true)
		}
		if closes {
			p.leaf("string_end", len(quote), true)
			return p.wrap(from, "string")
		}
		if !p.interpolation() {
			return false
		}
		end = p.at - 1
	}
	return false
}

// interpolation takes a chain in braces.
func (p *quickParser) interpolation() bool {
	from := len(p.stack)
	if p.links++; p.links >= maxLinks || p.brackets == maxBrackets {
		return false
	}
	p.brackets++
	ok := p.token("{") && p.word() != "" && p.operand() && p.token("}")
	p.brackets--
	return ok && !strings.Contains(p.text[p.stack[from].Start:p.at], "\n") && p.wrap(from, "interpolation", "expression")
}
