package frame

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// attrList is a persistent list of attributes. A thousand withColumn calls on a
// wide frame must not copy it a thousand times, so lists share one growing
// store and keep their replacements and removals beside it.
type attrList struct {
	store *attrStore
	// size is how much of the store belongs to this list.
	size  int
	edits []attrEdit // by position
}

type attrStore struct {
	attrs []*Attr
	// index maps lower-case names to positions, for attrs[:indexed].
	index   map[string][]int
	indexed int
}

// attrEdit replaces the attribute at a position, or removes it if attr is nil.
type attrEdit struct {
	at   int
	attr *Attr
}

const (
	// scanLimit is the width up to which a scan beats building an index.
	scanLimit = 64
	// editLimit is how many edits a list carries before it gets its own store.
	editLimit = 128
)

func listOf(attrs []*Attr) attrList {
	if len(attrs) == 0 {
		return attrList{}
	}
	return attrList{store: &attrStore{attrs: slices.Clip(attrs)}, size: len(attrs)}
}

func (l attrList) len() int {
	n := l.size
	for _, edit := range l.edits {
		if edit.attr == nil {
			n--
		}
	}
	return n
}

func (l attrList) all() []*Attr {
	if l.size == 0 {
		return nil
	}
	attrs := l.store.attrs[:l.size:l.size]
	if len(l.edits) == 0 {
		return attrs
	}
	attrs = slices.Clone(attrs)
	for _, edit := range l.edits {
		attrs[edit.at] = edit.attr
	}
	return slices.DeleteFunc(attrs, func(attr *Attr) bool { return attr == nil })
}

func (l attrList) editAt(at int) (int, bool) {
	return slices.BinarySearchFunc(l.edits, at, func(edit attrEdit, at int) int { return cmp.Compare(edit.at, at) })
}

// at returns the attribute at a position that find gave.
func (l attrList) at(at int) *Attr {
	if i, edited := l.editAt(at); edited {
		return l.edits[i].attr
	}
	return l.store.attrs[at]
}

// find returns the positions of the attributes of this name, in order.
func (l attrList) find(name string, exactCase bool) []int { return l.appendFound(nil, name, exactCase) }

func (l attrList) appendFound(found []int, name string, exactCase bool) []int {
	consider := func(at int) {
		if _, edited := l.editAt(at); !edited {
			found = append(found, at)
		}
	}
	if l.size > scanLimit {
		for _, at := range l.store.positions(name) {
			if at < l.size && sameName(l.store.attrs[at].Name, name, exactCase) {
				consider(at)
			}
		}
	} else {
		for at := range l.size {
			if have := l.store.attrs[at].Name; len(have) == len(name) && sameName(have, name, exactCase) {
				consider(at)
			}
		}
	}
	for _, edit := range l.edits {
		if edit.attr != nil && sameName(edit.attr.Name, name, exactCase) {
			found = append(found, edit.at)
		}
	}
	slices.Sort(found)
	return found
}

func (s *attrStore) positions(name string) []int {
	if s.index == nil {
		s.index = make(map[string][]int, len(s.attrs))
	}
	for ; s.indexed < len(s.attrs); s.indexed++ {
		key := strings.ToLower(s.attrs[s.indexed].Name)
		s.index[key] = append(s.index[key], s.indexed)
	}
	return s.index[strings.ToLower(name)]
}

func (l attrList) appended(attrs ...*Attr) attrList {
	if len(attrs) == 0 {
		return l
	}
	if l.store == nil || l.size < len(l.store.attrs) {
		return listOf(slices.Concat(l.all(), attrs))
	}
	l.store.attrs = append(l.store.attrs, attrs...)
	l.size += len(attrs)
	return l
}

// replaced puts attr at each of the positions; nil removes them. Positions
// found earlier do not hold for the result.
func (l attrList) replaced(positions []int, attr func(old *Attr) *Attr) attrList {
	if len(positions) == 0 {
		return l
	}
	l.edits = slices.Clone(l.edits)
	for _, at := range positions {
		edit := attrEdit{at, attr(l.at(at))}
		if i, edited := l.editAt(at); edited {
			l.edits[i] = edit
		} else {
			l.edits = slices.Insert(l.edits, i, edit)
		}
	}
	if len(l.edits) > editLimit {
		return listOf(l.all())
	}
	return l
}

func (l attrList) without(positions []int) attrList {
	slices.Sort(positions)
	return l.replaced(slices.Compact(positions), func(*Attr) *Attr { return nil })
}

func sameName(a, b string, exactCase bool) bool {
	if exactCase {
		return a == b
	}
	// Names that are numbered differ at the end.
	last := len(a) - 1
	return len(a) == len(b) && (last < 0 || a[last]|0x20 == b[last]|0x20 || a[last] >= utf8.RuneSelf) && strings.EqualFold(a, b)
}
