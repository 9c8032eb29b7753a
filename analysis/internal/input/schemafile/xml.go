package schemafile

import (
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

var (
	webPage  = lazy.Pattern(`^\s*<(!(?i:doctype\s+html)|(?i:html)\b)`)
	xmlStart = lazy.Pattern(`^\s*<(\?xml|!--|!DOCTYPE|[\pL_][\w:.-]*(\s[^<>]*)?>\s*<)`)
)

// element is all that the elements of one name show, under parents of one name.
type element struct {
	children map[string]*element
	// seen counts them, and repeats says that one parent has several.
	seen    int
	repeats bool
	text    guess
}

// readXML takes the commonest elements under the root for the rows, and infers their columns as Spark does.
func readXML(s sample) (*File, error) {
	if webPage().MatchString(s.head()) {
		return nil, errors.New("is a web page, which has no schema to read")
	}
	if !xmlStart().MatchString(s.head()) {
		return nil, nil
	}
	decoder := xml.NewDecoder(strings.NewReader(s.text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var rows element
	if err := rows.scan(decoder, 0); !errors.Is(err, io.EOF) && (!s.partial || errors.Is(err, errTooDeep)) {
		return nil, damaged(err)
	}
	name, row := "", &rows
	for !row.repeats && len(row.children) > 0 {
		next := slices.MaxFunc(slices.Sorted(maps.Keys(row.children)), func(a, b string) int { return row.children[a].weight() - row.children[b].weight() })
		if len(row.children[next].children) == 0 {
			break
		}
		name, row = next, row.children[next]
	}
	file := &File{Format: XML, HasRows: true, Columns: row.columns()}
	file.note("each <%s> is taken for a row", name)
	return file, nil
}

func (e *element) weight() int { return e.seen * len(e.children) }

func (e *element) child(name string) *element {
	if e.children == nil {
		e.children = map[string]*element{}
	}
	if e.children[name] == nil {
		e.children[name] = &element{}
	}
	e.children[name].seen++
	return e.children[name]
}

// scan takes in what stands up to the end of the element.
func (e *element) scan(decoder *xml.Decoder, depth int) error {
	met := map[*element]bool{}
	for depth <= maxDepth {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			child := e.child(token.Name.Local)
			child.repeats, met[child] = child.repeats || met[child], true
			for _, attribute := range token.Attr {
				child.child("_"+attribute.Name.Local).text.add(attribute.Value, 0, &spelling{})
			}
			err = child.scan(decoder, depth+1)
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" {
				e.text.add(text, 0, &spelling{})
			}
		case xml.EndElement:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return errTooDeep
}

func (e *element) columns() (columns []schema.Column) {
	for name, child := range e.children {
		t := child.textType()
		if len(child.children) > 0 {
			t = schema.StructOf(child.columns())
		}
		if child.repeats {
			t = schema.ArrayOf(t)
		}
		columns = append(columns, schema.Column{Name: name, Type: t})
	}
	if e.text.values > 0 {
		columns = append(columns, schema.Column{Name: "_VALUE", Type: e.textType()})
	}
	slices.SortFunc(columns, func(a, b schema.Column) int { return strings.Compare(a.Name, b.Name) })
	return columns
}

func (e *element) textType() schema.Type {
	if t := e.text.result(); t.Kind != schema.Int {
		return t
	}
	return schema.Of(schema.Long)
}
