package eval

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// Index reads a list's item, counted from the end if key is negative, or a
// map's entry. What is not there is unknown, as is any item of a list with a rest.
func (m *Machine) Index(of, key Value, at ir.Pos) Value {
	switch of := of.(type) {
	case *Map:
		if IsUnknown(key) && m.mapState(of).rest == nil {
			if v := m.OneOf(m.mapState(of).values, at); v != nil {
				return v
			}
		}
		if v := m.Lookup(of, key); v != nil {
			return v
		}
	case *List:
		items, rest := m.Items(of)
		i, ok := key.(Int)
		if rest != nil && rest.Like != nil && len(items) == 1 && items[0] == rest.Like && (ok || IsUnknown(key)) {
			return rest.Like
		}
		if !ok {
			if v := m.OneOf(items, at); v != nil && rest == nil && IsUnknown(key) {
				return v
			}
			return &Unknown{Reason: m.Why(key, at).Reason, At: at}
		}
		if i < 0 && rest == nil {
			i += Int(len(items))
		}
		if i >= 0 && int(i) < len(items) && rest == nil {
			return items[i]
		}
		if rest != nil {
			return m.ItemAt(items, rest, int(i))
		}
	case *Unknown, *Ref:
		item := m.Why(of, at).Derive("[" + m.Text(key, at).Symbolic() + "]")
		item.Provenance = cmp.Or(item.Provenance, provenanceUnder(key))
		return m.supply(item)
	}
	return &Unknown{Reason: at.Brief() + " is not there", At: at}
}

func (m *Machine) setIndex(of, key, v Value, at ir.Pos) Value {
	switch of := of.(type) {
	case *Map:
		m.Put(of, key, v)
	case *List:
		items, rest := m.Items(of)
		i, known := key.(Int)
		if known && i < 0 && rest == nil {
			i += Int(len(items))
		}
		if !known || i < 0 || int(i) >= len(items) {
			m.SetItems(of, nil, m.Why(key, at))
			break
		}
		items = slices.Clone(items)
		items[i] = v
		m.SetItems(of, items, rest)
	}
	return v
}
