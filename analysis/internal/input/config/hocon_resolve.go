package config

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// resolver fills in HOCON's substitutions. The environment is taken to be
// empty, so that `a = 1, a = ${?A}` keeps its default.
type resolver struct {
	src  *ir.Source
	root *hoconValue
	done map[*hoconValue]*Node
	// busy values are being resolved. A reference to one means what its key held before.
	busy map[*hoconValue]bool
	// budget bounds what substitutions may copy, since each can double a value.
	budget int
}

func resolveHOCON(src *ir.Source, root *hoconObject) *Node {
	r := &resolver{src: src, done: map[*hoconValue]*Node{}, busy: map[*hoconValue]bool{}, budget: 2 * maxSize}
	r.root = &hoconValue{pieces: []hoconPiece{{object: root}}}
	return r.value(r.root)
}

func (r *resolver) unknown(why string) *Node {
	return &Node{Pos: r.src.Pos(0, 0), Kind: Unknown, Text: why}
}

func (r *resolver) unset(path string) *Node {
	out := r.unknown("${" + path + "} is not set in " + r.src.File)
	out.Spelt = "${" + path + "}"
	return out
}

// spelt is the text of a string or a number, with any unknown parts. It is empty for another node.
func spelt(n *Node) string {
	if n.Kind == Unknown {
		return n.Spelt
	}
	return n.Text
}

// value is nil where nothing is set.
func (r *resolver) value(v *hoconValue) *Node {
	for v != nil && r.busy[v] {
		v = v.previous
	}
	if out, ok := r.done[v]; ok || v == nil {
		return out
	}
	r.busy[v] = true
	var out *Node
	for _, piece := range v.pieces {
		if !piece.space || out != nil && out.Kind != List && out.Kind != Map {
			out = r.join(out, r.piece(piece))
		}
	}
	if out == nil || out.Kind == Map {
		if before := r.value(v.previous); out == nil || before != nil && before.Kind == Map {
			out = r.join(before, out)
		}
	}
	if len(v.pieces) == 1 && v.pieces[0].optional && (out == nil || out.Kind == Null || out.Kind == String && out.Text == "") {
		out = r.unset(v.pieces[0].path) // With no default, it is there to be given.
	}
	r.busy[v], r.done[v] = false, out
	return out
}

func (r *resolver) piece(piece hoconPiece) *Node {
	out := &Node{Pos: r.src.Pos(0, 0), Kind: List}
	switch {
	case piece.scalar != nil:
		return piece.scalar
	case piece.object != nil:
		out.Kind, out.Open = Map, piece.object.open
		for _, key := range piece.object.keys {
			if value := r.value(piece.object.values[key.Text]); value != nil {
				out.set(key, value)
			}
		}
	case piece.items != nil:
		for _, item := range piece.items {
			if value := r.value(item); value != nil {
				out.Items = append(out.Items, value)
			}
		}
	default:
		if out = r.lookUp(r.root, piece.path); out == nil && !piece.optional {
			return r.unset(piece.path)
		}
	}
	return out
}

// lookUp walks down objects as they are written, so that one member can refer to its sibling.
func (r *resolver) lookUp(v *hoconValue, path string) *Node {
	first, rest, deeper := strings.Cut(path, ".")
	for older := v; older != nil; older = older.previous {
		for _, piece := range slices.Backward(older.pieces) {
			var found *Node
			switch {
			case piece.object != nil && deeper:
				found = r.lookUp(piece.object.values[first], rest)
			case piece.object != nil:
				found = r.value(piece.object.values[first])
			case piece.path != "" && !r.busy[older]:
				return r.value(older).At(path)
			}
			if found != nil {
				return found
			}
		}
	}
	return nil
}

// maxSpelt bounds a string with unknown parts, which is of use only as a path or a name.
const maxSpelt = 1000

// join puts two values side by side: lists and strings are appended, and maps merged.
func (r *resolver) join(a, b *Node) *Node {
	switch {
	case a != nil && b != nil && a.Spelt+b.Spelt != "" && spelt(a) != "" && spelt(b) != "" && len(spelt(a)+spelt(b)) < maxSpelt:
		out := *a
		if a.Spelt == "" {
			out = *b
		}
		out.Spelt = spelt(a) + spelt(b)
		return &out
	case a == nil || b != nil && b.Kind == Unknown:
		return b
	case b == nil || a.Kind == Unknown:
		return a
	}
	if r.budget -= len(a.Text) + len(b.Text) + len(a.Items) + len(b.Items); r.budget < 0 {
		return r.unknown("the substitutions in " + r.src.File + " grow too large")
	}
	switch {
	case a.Kind == List && b.Kind == List:
		return &Node{Pos: a.Pos, Kind: List, Items: slices.Concat(a.Items, b.Items)}
	case a.Kind == Map && b.Kind == Map:
		return r.merge(a, b)
	case a.Kind == List || a.Kind == Map || b.Kind == List || b.Kind == Map:
		return r.unknown("values of different kinds are joined in " + r.src.File)
	}
	return textAt(r.src, int(a.Start), a.Text+b.Text)
}

func (r *resolver) merge(a, b *Node) *Node {
	out := &Node{Pos: a.Pos, Kind: Map, Open: a.Open || b.Open}
	for i, key := range a.Keys {
		out.set(key, a.Items[i])
	}
	for i, key := range b.Keys {
		value := b.Items[i]
		if old := out.Get(key.Text); old != nil && old.Kind == Map && value.Kind == Map {
			value = r.join(old, value)
		}
		out.set(key, value)
	}
	return out
}
