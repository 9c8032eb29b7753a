package eval

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// A program may test a schema's names in a way whose outcome is not known:
//
//	assert len(df.columns) == 12      # not all are listed
//	if not acme.conforms(df.columns): # the function is not followed
//
// Such an unknown keeps a digest of the known names that went into it. A test whose
// digest differs between two evaluations may come out otherwise.

// Basis is that digest, or zero. It only means something within one process.
type Basis uint64

// someNames is the basis of what hangs on single names, and not on the others.
const someNames Basis = 1

var basisSeed = maphash.MakeSeed()

func (b Basis) with(texts ...string) Basis {
	for _, text := range texts {
		b = b.and(Basis(maphash.String(basisSeed, text)))
	}
	return b
}

func (b Basis) and(other Basis) Basis {
	if other == 0 {
		return b
	}
	return Basis(maphash.Comparable(basisSeed, [2]Basis{b, other}))
}

func basisOfCount(known int) Basis { return someNames.with(strconv.Itoa(known)) }

// BasisOf is that of the partly listed schemas which went into a value.
func (m *Machine) BasisOf(v Value) Basis { return digest{m, false}.of([]Value{v}, digestDepth) }

// Describing makes u a text that spells a schema, whose fields a value lists.
func (m *Machine) Describing(u *Unknown, fields Value) *Unknown {
	u.basis, u.unseen = digest{m, true}.of([]Value{fields}, digestDepth), true
	return u
}

// digest works out a basis. complete says that the schemas whose names are all known count too.
type digest struct {
	m        *Machine
	complete bool
}

// digestDepth is how far a digest looks into collections, and digestWidth into how long ones, unless they list a schema.
const digestDepth, digestWidth = 2, 64

func (d digest) of(values []Value, depth int) (basis Basis) {
	if d.m.observed == 0 {
		return 0
	}
	for _, v := range values {
		switch v := d.m.Decide(v).(type) {
		case nil, Int, Bool, Null:
		case *Unknown:
			basis = basis.and(v.basis)
		case Str:
			basis = basis.and(d.ofText(v))
		case *List:
			if state, plain := d.m.Decide(v.cell.value).(*listState); plain {
				basis = basis.and(d.ofItems(state.items, state.rest, v.Kind == ir.Set, depth))
			}
		case *Map:
			if state, plain := d.m.Decide(v.cell.value).(*mapState); plain {
				basis = basis.and(d.ofItems(state.keys, state.rest, true, 0)).and(d.ofItems(state.values, state.rest, true, depth))
			}
		case Holder:
			if depth > 0 {
				basis = basis.and(d.of([]Value{v.Holds().value}, depth-1))
			}
		}
	}
	return basis
}

func (d digest) ofOperands(c *Call) Basis {
	basis := d.of([]Value{c.Recv}, digestDepth).and(d.of(c.Args, digestDepth))
	for _, arg := range c.Named {
		basis = basis.and(d.of([]Value{arg.Value}, digestDepth))
	}
	return basis
}

func (d digest) ofText(s Str) (basis Basis) {
	names := 0
	for _, part := range s.parts() {
		switch {
		case part.carried:
			names++
		case part.hole != nil && part.hole.Besides != nil:
			return someNames.with(s.S)
		case part.hole != nil:
			basis = basis.and(part.hole.basis)
		}
	}
	if d.complete && names > 1 {
		return basis.with(s.S)
	}
	return basis
}

func (d digest) ofItems(items []Value, rest *Unknown, unordered bool, depth int) (basis Basis) {
	switch {
	case rest != nil && rest.Reason == PartlyListed:
		basis = someNames.and(rest.basis)
	case d.complete && len(items) > 0 && d.m.namesColumn(items[0]):
		basis = someNames
	case depth > 0 && len(items) <= digestWidth:
		basis = d.of(items, depth-1)
	}
	if basis == 0 {
		return 0
	}
	texts := d.m.spell(items, 1)
	if unordered {
		slices.Sort(texts)
	}
	return basis.with(texts...)
}

// Field is a Native that is one column of a schema.
type Field interface {
	fmt.Stringer
	FieldName() Str
}

// namesColumn reports whether an item is a schema's name, a pair that starts with one, or its field.
func (m *Machine) namesColumn(item Value) bool {
	name, _ := m.textIn(item)
	if field, ok := item.(Field); ok {
		name = field.FieldName()
	}
	return name.S != "" && name.IsCarried(0, len(name.S))
}

// spell gives a text for each item, without running any code of the program's.
func (m *Machine) spell(items []Value, depth int) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		switch item := m.Decide(item).(type) {
		case Str:
			texts[i] = item.S
		case Int, Bool:
			texts[i] = fmt.Sprint(item)
		case *List:
			if parts, _ := m.Items(item); depth > 0 {
				texts[i] = strings.Join(m.spell(parts, depth-1), ":")
			}
		case fmt.Stringer:
			texts[i] = item.String()
		}
	}
	return texts
}

// based gives the result of a call the basis of its operands, if they have left it unknown.
func (m *Machine) based(result Value, c *Call) Value {
	if m.observed == 0 {
		return result
	}
	unknown := m.wholeUnknown(result)
	if unknown == nil || unknown.Besides != nil || unknown.basis != 0 {
		return result
	}
	_, looksUp := c.Recv.(*Map)
	switch byName := looksUp || c.Name == "in"; {
	case unknown.Reason == PartlyListed && byName:
		unknown.basis = someNames
	case unknown.Reason == PartlyListed:
		if unknown.basis = (digest{m, false}).ofOperands(c); unknown.basis != 0 && c.Operator {
			unknown.basis = unknown.basis.with(m.spell(c.Args, 0)...) // A sum of tests has the outcomes of the known ones.
		}
	case !byName && unknown.Reason != DependsOnData && (unknown.At == c.Whole || isUnseen(c.Recv)):
		unknown.basis = digest{m, !c.Operator}.ofOperands(c)
		unknown.unseen = unknown.basis != 0 && (!c.Operator || isUnseen(c.Recv))
	}
	return result
}

// wholeUnknown is the unknown that a value is, or the rest of a list with no known item. It may be nil.
func (m *Machine) wholeUnknown(v Value) *Unknown {
	if list, ok := v.(*List); ok {
		if state, plain := m.Decide(list.cell.value).(*listState); plain && len(state.items) == 0 {
			return state.rest
		}
	}
	unknown, _ := v.(*Unknown)
	return unknown
}

func isUnseen(v Value) bool {
	unknown, ok := v.(*Unknown)
	return ok && unknown.unseen
}

// noteComparison tells the host of one that has a basis and is not decided.
func (m *Machine) noteComparison(c *Call) {
	if _, sets := c.Args[0].(*List); sets && (c.Name[0] == '<' || c.Name[0] == '>') {
		return // That is a test of each name.
	}
	if basis := (digest{m, false}).of(c.Args, digestDepth); basis != 0 {
		m.host.Tested(c.Whole, basis)
	}
}

// noteUnpacking tells the host that a partly listed schema's names are dealt out to some variables.
func (m *Machine) noteUnpacking(v Value, at ir.Pos) {
	if list, ok := m.Decide(v).(*List); ok && m.observed > 0 {
		if state := m.listState(list); state.rest != nil && state.rest.Besides != nil {
			m.host.Tested(at, m.BasisOf(list))
		}
	}
}

// asserts matches the name of a function that is there to throw.
var asserts = lazy.Pattern(`(?i)^_?(assert|check|ensure|expect|require|validate|verify)`)

// noteAssertion tells the host of such a call that is not followed.
func (m *Machine) noteAssertion(result *Unknown, c *Call) {
	if result.unseen && asserts().MatchString(c.Name) {
		m.host.Tested(c.Whole, result.basis)
	}
}

// conditionOf returns an unknown's, now that the program tests it at a place.
func (m *Machine) conditionOf(u *Unknown, at ir.Pos) *Cond {
	if u.cond == nil {
		if u.cond = new(Cond); u.testsSchema() {
			u.cond.schemaTest = u
		}
		if u.unseen {
			m.host.Tested(at, u.basis)
		}
	}
	return u.cond
}
