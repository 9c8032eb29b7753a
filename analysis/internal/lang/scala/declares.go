package scala

import "strings"

// Declares lists the top-level names of a file without parsing it. The members
// of a package object are among them, as is its own.
func Declares(text string) []string {
	d := declarations{text: text}
	scan(text, d.visit)
	return d.names
}

type declarations struct {
	text     string
	names    []string
	previous string
	depth    int
	// inPackage says that the next brace or colon opens a package's body.
	inPackage bool
	// indented says that the tokens are in a body that has no braces.
	indented bool
}

var definers = set("class object trait enum def val var given")

func (d *declarations) visit(t *token) {
	if t.kind == comment {
		return
	}
	if t.breaks > 0 && d.depth == 0 {
		d.indented = d.text[t.start-1] != '\n' && (d.indented || d.previous == ":" && !d.inPackage)
		d.inPackage = d.inPackage && t.text == "{"
	}
	switch {
	case t.text == "{" && d.inPackage:
		d.inPackage = false
	case t.kind == opening:
		d.depth++
	case t.kind == closing:
		d.depth = max(d.depth-1, 0)
	case d.depth > 0 || d.indented:
	case t.text == "package":
		d.inPackage = true
	case t.kind == word && definers[d.previous]:
		d.names = append(d.names, strings.Trim(t.text, "`"))
	}
	d.previous = t.text
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for member := range strings.FieldsSeq(words) {
		members[member] = true
	}
	return members
}
