package streams

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// element is an XML element, whose attributes know where each piece is written.
type element struct {
	at         ir.Pos
	tag        string
	attributes []attribute
	children   []*element
	text       string
}

type attribute struct {
	name  string
	value eval.Str
}

// is compares a structural tag, whose case does not matter.
func (e *element) is(tag string) bool { return strings.EqualFold(e.tag, tag) }

// get returns the first of some attributes that is there, or the empty string.
func (e *element) get(names ...string) eval.Str {
	for _, name := range names {
		for _, a := range e.attributes {
			if a.name == name {
				return a.value
			}
		}
	}
	return eval.Str{}
}

// class is the simple name of a processor's or a stream's class.
func (e *element) class() string {
	name := e.qualifiedClass()
	return name[strings.LastIndexByte(name, '.')+1:]
}

// core is the class's simple name if it may be the framework's own, and else
// empty: com.acme.Sum has nothing to do with stream.statistics.Sum.
func (e *element) core() string {
	if name := e.qualifiedClass(); strings.Contains(name, ".") && !strings.HasPrefix(name, "stream.") && !strings.HasPrefix(name, "streams.") {
		return ""
	}
	return e.class()
}

func (e *element) qualifiedClass() string {
	if class := e.get("class"); class.S != "" {
		return class.Symbolic()
	}
	return e.tag
}

// walk visits the elements below e.
func (e *element) walk(visit func(*element)) {
	for _, child := range e.children {
		visit(child)
		child.walk(visit)
	}
}

const maxDepth = 100

// newDecoder never resolves an external entity: encoding/xml has no means to.
func newDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}

func parseXML(src *ir.Source) (*element, error) {
	decoder := newDecoder(src.Text)
	open := []*element{{}}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(open[0].children) > 0 {
			return open[0].children[0], nil
		} else if errors.Is(err, io.EOF) {
			return nil, errors.New("it holds no XML element")
		} else if err != nil {
			return nil, err
		}
		switch parent := open[len(open)-1]; t := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return nil, fmt.Errorf("its elements are nested more than %d deep", maxDepth)
			}
			e := &element{at: src.Pos(start+1, start+1+len(t.Name.Local)), tag: t.Name.Local}
			e.attributes = attributesIn(src, start, int(decoder.InputOffset()))
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text += strings.TrimSpace(string(t))
		}
	}
}

var (
	attributeText = lazy.Pattern(`([^\s<=]+)\s*=\s*("[^"]*"|'[^']*')`)
	entity        = lazy.Pattern(`&#?\w+;`)
)

// attributesIn reads a start tag again, since the decoder does not say where its attributes are.
func attributesIn(src *ir.Source, start, end int) []attribute {
	var attributes []attribute
	for _, m := range attributeText().FindAllStringSubmatchIndex(src.Text[start:end], -1) {
		at := src.Pos(start+m[4]+1, start+m[5]-1)
		value := replaceAll(eval.Literal(at.Text(), at), entity(), func(s eval.Str) eval.Str { return eval.Plain(html.UnescapeString(s.S)) })
		attributes = append(attributes, attribute{src.Text[start+m[2] : start+m[3]], value})
	}
	return attributes
}

func replaceAll(s eval.Str, pattern *regexp.Regexp, with func(match eval.Str) eval.Str) eval.Str {
	var pieces []eval.Str
	done := 0
	for _, m := range pattern.FindAllStringIndex(s.S, -1) {
		pieces, done = append(pieces, s.Slice(done, m[0]), with(s.Slice(m[0], m[1]))), m[1]
	}
	if pieces == nil {
		return s
	}
	return eval.Concat(append(pieces, s.Slice(done, len(s.S)))...)
}

var listItem = lazy.Pattern(`[^,\s]([^,]*[^,\s])?`)

// commaList splits a list of names.
func commaList(s eval.Str) []eval.Str {
	var items []eval.Str
	for _, m := range listItem().FindAllStringIndex(s.S, -1) {
		items = append(items, s.Slice(m[0], m[1]))
	}
	return items
}
