package config

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"faultline/analysis/internal/lang/ir"
)

// readYAML reads the first document.
func readYAML(src *ir.Source) (*Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(src.Text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return &Node{Pos: src.Pos(0, 0)}, nil
	}
	r := &yamlReader{src: src, anchors: map[*yaml.Node]*Node{}, line: 1, column: 1}
	return r.node(document.Content[0]), nil
}

type yamlReader struct {
	src     *ir.Source
	anchors map[*yaml.Node]*Node
	// A cursor that turns lines and columns into offsets. Nodes come in the order of the text.
	line, column, offset int
}

func (r *yamlReader) seek(n *yaml.Node) int {
	for text := r.src.Text; r.offset < len(text) && (r.line < n.Line || r.line == n.Line && r.column < n.Column); {
		c, size := utf8.DecodeRuneInString(text[r.offset:])
		r.offset, r.column = r.offset+size, r.column+1
		if c == '\n' || c == '\r' && !strings.HasPrefix(text[r.offset:], "\n") {
			r.line, r.column = r.line+1, 1
		}
	}
	return r.offset
}

func (r *yamlReader) node(n *yaml.Node) *Node {
	at := r.seek(n)
	out := &Node{Pos: r.src.Pos(at, at)}
	switch {
	case n.Kind == yaml.AliasNode:
		if known := r.anchors[n.Alias]; known != nil {
			return known
		}
		out.Kind, out.Text = Unknown, "*"+n.Value+" holds itself"
	case !strings.HasPrefix(n.ShortTag(), "!!"):
		out.Kind, out.Text = Unknown, "the tag "+n.Tag+" is the program's own"
		// These two are CloudFormation's.
		switch n.Tag {
		case "!Sub":
			out.Spelt = n.Value
		case "!Ref":
			out.Spelt = "${" + n.Value + "}"
		}
	case n.Kind == yaml.SequenceNode:
		out.Kind = List
		for _, item := range n.Content {
			out.Items = append(out.Items, r.node(item))
		}
	case n.Kind == yaml.MappingNode:
		r.mapping(n, out)
	default:
		out = r.scalar(n, at)
	}
	if n.Anchor != "" {
		r.anchors[n] = out
	}
	return out
}

func (r *yamlReader) mapping(n *yaml.Node, out *Node) {
	out.Kind = Map
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := r.node(n.Content[i]), r.node(n.Content[i+1])
		if n.Content[i].ShortTag() != "!!merge" {
			out.set(key, value)
			continue
		}
		bases := []*Node{value}
		if value.Kind == List {
			bases = value.Items
		}
		for _, base := range bases {
			out.Open = out.Open || base.Kind == Unknown
			for j, inherited := range base.Keys {
				if out.Get(inherited.Text) == nil {
					out.set(inherited, base.Items[j])
				}
			}
		}
	}
}

// oldBooleans are those of YAML 1.1, which PyYAML and SnakeYAML read.
var oldBooleans = map[string]bool{"yes": true, "on": true, "true": true, "no": false, "off": false, "false": false}

func (r *yamlReader) scalar(n *yaml.Node, at int) *Node {
	out := textAt(r.src, at, n.Value)
	var whole int64
	var real float64
	truth, isBool := oldBooleans[strings.ToLower(n.Value)]
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		out.Kind, out.Text = Null, ""
	case isBool && (n.Style == 0 || tag == "!!bool"):
		out.Kind, out.Text = Bool, strconv.FormatBool(truth)
	case tag == "!!int" && n.Decode(&whole) == nil:
		out.Kind, out.Text = Number, strconv.FormatInt(whole, 10)
	case tag == "!!float" && n.Decode(&real) == nil:
		out.Kind, out.Text = Number, decimal(real)
	}
	return out
}

// decimal writes a number so that it is not taken for a whole one.
func decimal(real float64) string {
	text := strconv.FormatFloat(real, 'g', -1, 64)
	if !strings.ContainsAny(text, ".eIN") {
		text += ".0"
	}
	return text
}
