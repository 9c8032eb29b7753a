package frame

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// JoinKind says which side's rows and columns a join keeps.
type JoinKind int

// The kinds of join. A cross join is an inner one without a condition, and an
// anti join has the columns of a semi join.
const (
	Inner JoinKind = iota
	Left
	Right
	Full
	Semi
)

var joinKinds = map[string]JoinKind{
	"inner": Inner, "cross": Inner, "left": Left, "leftouter": Left, "right": Right, "rightouter": Right,
	"outer": Full, "full": Full, "fullouter": Full, "semi": Semi, "leftsemi": Semi, "anti": Semi, "leftanti": Semi,
}

// ParseJoinKind reads a join type as Dataset.join takes it, such as "left_outer".
func ParseJoinKind(name string) (JoinKind, bool) {
	kind, ok := joinKinds[strings.ToLower(strings.ReplaceAll(name, "_", ""))]
	return kind, ok
}

// Join says how two frames are joined: by Using, Natural, On, or none of them.
type Join struct {
	Kind    JoinKind
	Using   []Name
	Natural bool
	On      Expr
}

// lacking returns those of more that are not among have. A frame that is joined
// with its own aggregate in a loop would otherwise double them at every turn.
func lacking(have, more []*Attr) []*Attr {
	if len(have) == 0 || len(more) == 0 {
		return more
	}
	seen := make(map[*Attr]bool, len(have))
	for _, attr := range have {
		seen[attr] = true
	}
	return slices.DeleteFunc(slices.Clone(more), func(attr *Attr) bool { return seen[attr] })
}

// Join puts two frames side by side. Names may repeat until they are used.
func (op *Op) Join(left, right *Frame, join Join) *Frame {
	if left.Len()+right.Len() > maxColumns {
		joined := op.Create(nil, false, left, right)
		return op.Opaque(joined, tooWide, op.Step.At)
	}
	op.rec.work += (left.Len() + right.Len()) / 8
	if join.Natural && (left.Open() || right.Open()) {
		// A column of one side is a key if the other has it too.
		op.Expose(left)
		op.Expose(right)
	}
	if join.Natural {
		for _, attr := range left.Attrs() {
			if right.Has(attr.Name, op.exactCase()) {
				join.Using = append(join.Using, Name{Text: attr.Name, Carried: true})
			}
		}
	}
	keys := make([][2]*Attr, len(join.Using))
	for i, name := range join.Using {
		keys[i] = op.joinKey(left, right, name)
	}
	both := op.begin(left, right)
	both.passthroughs = mergePassthroughs(left.passthroughs, right.passthroughs)
	both.placeholders = op.placeholdersOf(left).appended(lacking(op.placeholdersOf(left).all(), op.placeholdersOf(right).all())...)
	both.hidden = slices.Concat(left.hidden, lacking(left.hidden, right.hidden))
	op.pair(both, keys, join.Kind)
	s := op.scope(both, lineage.UseJoin)
	if join.On != nil {
		s.condition(join.On, "AnalysisException JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE")
		both.placeholders = op.placeholdersOf(both)
	}
	if join.Kind == Semi {
		both.passthroughs, both.hidden = left.passthroughs, left.hidden
		both.attrs = listOf(slices.Concat(side(keys, 0), withoutKeys(left, keys, 0)))
	}
	return s.finish(both)
}

func (op *Op) joinKey(left, right *Frame, name Name) (key [2]*Attr) {
	for i, f := range [...]*Frame{left, right} {
		found := op.findAnywhere(f, []Name{name})
		if found.attr == nil {
			found = op.missing(f, []Name{name}, "AnalysisException UNRESOLVED_USING_COLUMN_FOR_JOIN")
		}
		op.read(found.attr, name, lineage.UseJoin, false)
		key[i] = found.attr
	}
	op.pairTypes(key[0].operand(), key[1].operand())
	op.compareColumns(key[0].operand(), key[1].operand())
	if !canCompare(key[0].Type, key[1].Type, true, op.Settings()) {
		ref := Exactly(name)
		op.scope(left, lineage.UseJoin).mismatch("=", operand{ref, key[0].Type, key[0].Value}, operand{ref, key[1].Type, key[1].Value})
	}
	return key
}

// pair lays out a join's columns: the merged keys, then the rest of each side.
func (op *Op) pair(both *Frame, keys [][2]*Attr, kind JoinKind) {
	left, right := both.Parents[0], both.Parents[1]
	attrs := make([]*Attr, 0, left.Len()+right.Len())
	for _, key := range keys {
		switch kind {
		case Right:
			attrs = append(attrs, key[1])
		case Full:
			typ, _ := widen(key[0].Type, key[1].Type, op.Settings())
			attrs = append(attrs, op.compute(key[0].Name, typ, []*Value{key[0].Value, key[1].Value}))
		default:
			attrs = append(attrs, key[0])
		}
		both.hidden = append(both.hidden, key[0], key[1])
	}
	attrs = append(attrs, withoutKeys(left, keys, 0)...)
	mark := op.rec.newMark()
	for _, attr := range attrs {
		attr.mark = mark
	}
	for _, attr := range withoutKeys(right, keys, 1) {
		if attr.mark == mark {
			// In a self-join the two copies of a column are different columns.
			twin := *attr.Value
			twin.ID = op.rec.newID()
			attr = &Attr{Name: attr.Name, Qualifier: attr.Qualifier, Value: &twin, via: attr.via}
		}
		attrs = append(attrs, attr)
	}
	both.attrs = listOf(attrs)
}

func side(keys [][2]*Attr, which int) []*Attr {
	attrs := make([]*Attr, len(keys))
	for i, key := range keys {
		attrs[i] = key[which]
	}
	return attrs
}

func withoutKeys(f *Frame, keys [][2]*Attr, which int) []*Attr {
	if len(keys) == 0 {
		return f.Attrs()
	}
	own := side(keys, which)
	return slices.DeleteFunc(slices.Clone(f.Attrs()), func(attr *Attr) bool { return slices.Contains(own, attr) })
}
