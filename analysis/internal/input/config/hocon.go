package config

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// hoconValue is a value as it is written: pieces side by side, over whatever
// its key held before.
type hoconValue struct {
	pieces   []hoconPiece
	previous *hoconValue
}

// hoconPiece is a scalar, the space between two pieces, a substitution, a list or an object.
type hoconPiece struct {
	scalar   *Node
	space    bool
	path     string
	optional bool
	items    []*hoconValue
	object   *hoconObject
}

type hoconObject struct {
	keys   []*Node
	values map[string]*hoconValue
	open   bool
}

// put stores a value. An object over an object merges with it.
func (o *hoconObject) put(key *Node, value *hoconValue) {
	old := o.values[key.Text]
	if into, from := old.onlyObject(), value.onlyObject(); into != nil && from != nil && value.previous == nil {
		for _, inner := range from.keys {
			into.put(inner, from.values[inner.Text])
		}
		into.open = into.open || from.open
		return
	}
	if old == nil {
		o.keys = append(o.keys, key)
	}
	oldest := value
	for oldest.previous != nil {
		oldest = oldest.previous
	}
	oldest.previous, o.values[key.Text] = old, value
}

func (v *hoconValue) onlyObject() *hoconObject {
	if v == nil || len(v.pieces) != 1 {
		return nil
	}
	return v.pieces[0].object
}

type hoconParser struct {
	src *ir.Source
	at  int
	err error
}

// readHOCON does not follow an include: it leaves the object around it Open.
func readHOCON(src *ir.Source) (*Node, error) {
	p := &hoconParser{src: src}
	p.match(hoconGap())
	closer := ""
	if p.take("{") {
		closer = "}"
	}
	root := p.object(closer, "", 0)
	if p.match(hoconGap()); p.at < len(src.Text) {
		p.fail("more text follows the closing brace")
	}
	if p.err != nil {
		return nil, p.err
	}
	return resolveHOCON(src, root), nil
}

var (
	hoconGap      = lazy.Pattern(`^(\s|,|(#|//).*)*`)
	hoconSpace    = lazy.Pattern(`^[ \t]*`)
	hoconInclude  = lazy.Pattern(`^include[ \t]+("[^"\n]*"|\w+\(.*\))`)
	hoconKey      = lazy.Pattern(`^[^\s$"{}\[\]:=,+#.]+( +[^\s$"{}\[\]:=,+#.]+)*`)
	hoconSign     = lazy.Pattern(`^\s*(\+=|[=:])?\s*`)
	hoconQuoted   = lazy.Pattern(`^("""(?s:.*?)"*"""|"([^"\\\n]|\\.)*")`)
	hoconBare     = lazy.Pattern(`^[^\s$"{}\[\],#]+`)
	hoconVariable = lazy.Pattern(`^\$\{[^}\n]+\}`)
	hoconNumber   = lazy.Pattern(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)
)

func (p *hoconParser) rest() string { return p.src.Text[p.at:] }

func (p *hoconParser) match(pattern *regexp.Regexp) string {
	text := pattern.FindString(p.rest())
	p.at += len(text)
	return text
}

func (p *hoconParser) take(token string) bool {
	found := strings.HasPrefix(p.rest(), token)
	if found {
		p.at += len(token)
	}
	return found
}

// fail keeps the first error, and skips the rest of the text.
func (p *hoconParser) fail(why string) {
	if p.err == nil {
		p.err = fmt.Errorf("line %d: %s", p.src.Pos(p.at, p.at).Span().Line, why)
	}
	p.at = len(p.src.Text)
}

// closed skips to the next member, and reports whether there is none.
func (p *hoconParser) closed(closer string) bool {
	if p.match(hoconGap()); p.rest() != "" {
		return closer != "" && p.take(closer)
	}
	if closer != "" {
		p.fail("a " + closer + " is missing")
	}
	return true
}

func (p *hoconParser) object(closer, path string, depth int) *hoconObject {
	out := &hoconObject{values: map[string]*hoconValue{}}
	for !p.closed(closer) {
		if p.match(hoconInclude()) != "" {
			out.open = true
		} else {
			p.field(out, path, depth)
		}
	}
	return out
}

// field reads `a.b = 1` as `a { b = 1 }`.
func (p *hoconParser) field(into *hoconObject, path string, depth int) {
	start := p.at
	key := p.quoted()
	if key == nil {
		key = textAt(p.src, start, p.match(hoconKey()))
	}
	if p.at == start || depth > maxDepth {
		p.fail("a key is missing, or is nested too deeply")
		return
	}
	if path += key.Text; p.take(".") {
		inner := &hoconObject{values: map[string]*hoconValue{}}
		p.field(inner, path+".", depth+1)
		into.put(key, &hoconValue{pieces: []hoconPiece{{object: inner}}})
		return
	}
	appends := strings.Contains(p.match(hoconSign()), "+=")
	value := p.value(path, depth+1)
	if appends {
		value = &hoconValue{pieces: []hoconPiece{{path: path, optional: true}, {items: []*hoconValue{value}}}}
	}
	into.put(key, value)
}

func (p *hoconParser) value(path string, depth int) *hoconValue {
	out := &hoconValue{}
	for depth <= maxDepth {
		start := p.at
		space := p.match(hoconSpace())
		piece, ok := p.piece(path, depth)
		if !ok {
			break
		}
		if space != "" && len(out.pieces) > 0 {
			out.pieces = append(out.pieces, hoconPiece{scalar: textAt(p.src, start, space), space: true})
		}
		out.pieces = append(out.pieces, piece)
	}
	if len(out.pieces) == 0 {
		p.fail("a value is missing, or is nested too deeply")
	}
	return out
}

func (p *hoconParser) piece(path string, depth int) (hoconPiece, bool) {
	if p.take("{") {
		return hoconPiece{object: p.object("}", path+".", depth)}, true
	}
	if p.take("[") {
		items := []*hoconValue{}
		for !p.closed("]") {
			items = append(items, p.value(path+".[]", depth+1))
		}
		return hoconPiece{items: items}, true
	}
	if text := p.match(hoconVariable()); text != "" {
		name, optional := strings.CutPrefix(text[2:len(text)-1], "?")
		return hoconPiece{path: strings.ReplaceAll(strings.TrimSpace(name), `"`, ""), optional: optional}, true
	}
	scalar := p.quoted()
	if scalar == nil {
		scalar = p.bare()
	}
	return hoconPiece{scalar: scalar}, scalar != nil
}

func (p *hoconParser) quoted() *Node {
	start := p.at
	text := p.match(hoconQuoted())
	if text == "" {
		return nil
	}
	if len(text) >= 6 && strings.HasPrefix(text, `"""`) {
		return textAt(p.src, start+3, text[3:len(text)-3])
	}
	out := &Node{Pos: p.src.Pos(start+1, p.at-1), Kind: String}
	if err := json.Unmarshal([]byte(text), &out.Text); err != nil {
		p.fail(err.Error())
	}
	return out
}

func (p *hoconParser) bare() *Node {
	text, _, _ := strings.Cut(hoconBare().FindString(p.rest()), "//")
	if text == "" {
		return nil
	}
	out := textAt(p.src, p.at, text)
	p.at += len(text)
	switch {
	case text == "true" || text == "false":
		out.Kind = Bool
	case text == "null":
		out.Kind = Null
	case hoconNumber().MatchString(text):
		out.Kind = Number
	}
	return out
}
