// Package config reads a project's configuration files into one kind of tree,
// whose strings remember where they are written.
package config

import (
	"fmt"
	"path"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// Kind says what a Node holds.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
	// Unknown is a value that only run time has, such as ${HOME}. Text says why.
	Unknown
)

// Node is a value in a configuration file. A tree may hold a node more than
// once.
type Node struct {
	// Pos covers a string's text between the quotes.
	ir.Pos
	Kind Kind
	// Text is a string's value, a number in decimal, or "true" or "false".
	Text string
	// Items are a list's items, or a map's values beside its Keys.
	Keys, Items []*Node
	// Open marks a map that may have more keys, from a file that it includes.
	Open bool
	// Spelt, unless empty, is an Unknown string as far as it is known: "${HOME}/orders".
	Spelt string

	index map[string]int
}

// Get returns the value under a key, or nil. The node may be nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if i, ok := n.index[key]; ok {
		return n.Items[i]
	}
	return nil
}

// At follows a dotted path such as "model.features", or returns nil. A key may
// hold dots itself, as those of a properties file do.
func (n *Node) At(dotted string) *Node {
	if found := n.Get(dotted); found != nil || n == nil {
		return found
	}
	for i := range len(dotted) {
		if dotted[i] == '.' {
			if found := n.Get(dotted[:i]).At(dotted[i+1:]); found != nil {
				return found
			}
		}
	}
	return nil
}

// Layered merges some maps, of which the first wins. It is nil if that one is.
func Layered(layers []*Node) *Node {
	if len(layers) == 1 || layers[0] == nil || layers[0].Kind != Map {
		return layers[0]
	}
	under := map[string][]*Node{}
	var keys []*Node
	for _, layer := range layers {
		for i := 0; layer != nil && i < len(layer.Keys); i++ {
			key := layer.Keys[i]
			if under[key.Text] == nil {
				keys = append(keys, key)
			}
			under[key.Text] = append(under[key.Text], layer.Items[i])
		}
	}
	merged := &Node{Pos: layers[0].Pos, Kind: Map, Open: layers[0].Open}
	for _, key := range keys {
		merged.set(key, Layered(under[key.Text]))
	}
	return merged
}

// Put sets the value under a key of a map that is being built.
func (n *Node) Put(key string, value *Node) {
	n.set(&Node{Pos: value.Pos, Kind: String, Text: key}, value)
}

// MoveTo gives one place to all of a tree that holds no node twice.
func (n *Node) MoveTo(at ir.Pos) {
	n.Pos = at
	for _, item := range n.Items {
		item.MoveTo(at)
	}
}

func (n *Node) set(key, value *Node) {
	if i, ok := n.index[key.Text]; ok {
		n.Items[i] = value
		return
	}
	if n.index == nil {
		n.index = map[string]int{}
	}
	n.index[key.Text] = len(n.Keys)
	n.Keys, n.Items = append(n.Keys, key), append(n.Items, value)
}

// Format is a syntax for configuration.
type Format string

// The formats. An INI file is a map of sections.
const (
	YAML       Format = "YAML"
	JSON       Format = "JSON"
	HOCON      Format = "HOCON"
	Properties Format = "properties"
	INI        Format = "INI"
	TOML       Format = "TOML"
)

var extensions = map[string]Format{
	".yaml": YAML, ".yml": YAML, ".json": JSON, ".conf": HOCON, ".hocon": HOCON,
	".properties": Properties, ".ini": INI, ".cfg": INI, ".toml": TOML,
}

var readers = map[Format]func(*ir.Source) (*Node, error){
	YAML: readYAML, JSON: readJSON, HOCON: readHOCON, Properties: readProperties, INI: readINI, TOML: readTOML,
}

// The bounds on a file. Larger ones are data, not configuration.
const (
	maxSize  = 2 << 20
	maxDepth = 100
)

var errDepth = fmt.Errorf("it is nested more than %d deep", maxDepth)

// FormatOf tells a file's format by its name.
func FormatOf(file string) (Format, bool) {
	format, ok := extensions[strings.ToLower(path.Ext(file))]
	return format, ok
}

// Parse reads a file in this format, whatever its name implies.
func (f Format) Parse(file, text string) (*Node, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s is larger than %d MB, too large for configuration", file, maxSize>>20)
	}
	root, err := readers[f](ir.NewSource(file, text))
	if err != nil {
		return nil, fmt.Errorf("%s is not valid %s: %w", file, f, err)
	}
	return root, nil
}

// textAt makes a string that is written at or soon after an offset, in the same
// line. One that is written in another way, such as with escapes, gets an empty place.
func textAt(src *ir.Source, offset int, text string) *Node {
	const reach = 256
	offset = min(offset, len(src.Text))
	window := src.Text[offset:min(offset+len(text)+reach, len(src.Text))]
	if i := strings.Index(window, text); i >= 0 && !strings.Contains(window[:i], "\n") {
		return &Node{Pos: src.Pos(offset+i, offset+i+len(text)), Kind: String, Text: text}
	}
	return &Node{Pos: src.Pos(offset, offset), Kind: String, Text: text}
}
