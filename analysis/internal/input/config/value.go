package config

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lazy"
)

// Value converts a tree to lists, maps and strings that know their place. Each
// call makes new lists and maps, which the program may change.
func (n *Node) Value(m *eval.Machine) eval.Value {
	return n.value(m, map[*Node]eval.Value{})
}

// value converts a node that YAML's aliases share just once, as a loader does.
func (n *Node) value(m *eval.Machine, made map[*Node]eval.Value) eval.Value {
	if v, ok := made[n]; ok {
		return v
	}
	switch n.Kind {
	case List:
		items := make([]eval.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.value(m, made)
		}
		made[n] = m.Seq(items...)
	case Map:
		var rest *eval.Unknown
		if n.Open {
			rest = &eval.Unknown{Reason: "it may come from a file that the configuration includes", At: n.Pos}
		}
		entries := m.NewMap(rest)
		for i, key := range n.Keys {
			m.Put(entries, key.value(m, made), n.Items[i].value(m, made))
		}
		made[n] = entries
	default:
		if n.Spelt != "" {
			return m.Expand(n.Spelt, n.Pos)
		}
		return n.scalar()
	}
	return made[n]
}

// toBeFilledIn is a note to the reader in place of a value, such as <path to your data>.
var toBeFilledIn = lazy.Pattern(`^<\pL+([ _-]\pL+)+>$`)

func (n *Node) scalar() eval.Value {
	switch n.Kind {
	case String:
		if strings.HasPrefix(n.Text, "<") && n.Src != nil && toBeFilledIn().MatchString(n.Text) {
			// Two keys with the same such text are not the same file.
			at := n.Span()
			return &eval.Unknown{Reason: "the configuration holds only the placeholder " + n.Text, At: n.Pos, Label: fmt.Sprintf("%s:%d", path.Base(at.File), at.Line)}
		}
		return eval.Literal(n.Text, n.Pos)
	case Bool:
		return eval.Bool(n.Text == "true")
	case Unknown:
		return &eval.Unknown{Reason: n.Text, At: n.Pos}
	case Number:
		if whole, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			return eval.Int(whole)
		}
		real, _ := strconv.ParseFloat(n.Text, 64) // One that is out of range is infinite.
		return eval.Float(real)
	}
	return eval.Null{}
}

// Relocate moves the places in a tree that was parsed from a program's string to
// where that string's pieces are written.
func (n *Node) Relocate(parsed eval.Str) { n.relocate(parsed, map[*Node]bool{}) }

func (n *Node) relocate(parsed eval.Str, done map[*Node]bool) {
	if done[n] {
		return
	}
	done[n] = true
	n.Pos, _ = parsed.Locate(int(n.Start), int(n.End))
	for _, inner := range slices.Concat(n.Keys, n.Items) {
		inner.relocate(parsed, done)
	}
}
