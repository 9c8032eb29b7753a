package eval

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/lang/ir"
)

// A program may pick names by a test of the data:
//
//	sparse = [name for name in df.columns if df[name].isna().mean() > 0.5]
//
// Which of them the list holds is not known, but it holds no others. Such a list keeps them as its candidates.

// DependsOnData is the reason of a value that only the rows decide.
const DependsOnData = "it depends on the data"

// Candidate is a name that a collection holds, unless it is Unsure and the data has left it out.
type Candidate struct {
	Name   Str
	Unsure bool
}

// Subset is a Native that may hold some of a few names.
type Subset interface {
	// Candidates returns nil if it does not.
	Candidates() []Candidate
}

// Candidates gives all that a collection may hold, in order. It is nil unless the data picks among known names.
func (m *Machine) Candidates(v Value) []Candidate {
	switch v := m.Decide(v).(type) {
	case *List:
		return slices.Clip(m.listState(v).candidates)
	case Subset:
		return v.Candidates()
	}
	return nil
}

// Some makes a list of candidates.
func (m *Machine) Some(candidates []Candidate, at ir.Pos) *List {
	return &List{Kind: ir.Sequence, cell: m.cell(stateOf(candidates, at))}
}

func stateOf(candidates []Candidate, at ir.Pos) *listState {
	state := &listState{owner: shared}
	for _, candidate := range candidates {
		if !candidate.Unsure {
			state.items = append(state.items, candidate.Name)
		}
	}
	if len(state.items) < len(candidates) {
		state.candidates, state.rest = candidates, &Unknown{Reason: DependsOnData, At: at}
	}
	return state
}

func hasCandidates(state Value) bool {
	list, ok := state.(*listState)
	return ok && list.candidates != nil
}

// asCandidates reads any list of known names, and returns false for another.
func (s *listState) asCandidates() ([]Candidate, bool) {
	if s.rest != nil {
		return s.candidates, s.candidates != nil
	}
	return CandidatesOf(s.items, false)
}

// CandidatesOf makes a candidate of each of some names. It reports false if one is not known.
func CandidatesOf(items []Value, unsure bool) (candidates []Candidate, ok bool) {
	for _, item := range items {
		name, isText := item.(Str)
		if !isText || !name.Known() {
			return nil, false
		}
		candidates = append(candidates, Candidate{Name: name, Unsure: unsure})
	}
	return candidates, true
}

// extendCandidates appends to a list of known names. It reports false, and does nothing, for another list.
func (m *Machine) extendCandidates(l *List, more []Candidate, at ir.Pos) bool {
	own, ok := m.listState(l).asCandidates()
	if ok {
		if l.Kind == ir.Set {
			more = slices.DeleteFunc(slices.Clone(more), func(c Candidate) bool { return hasCandidate(own, c.Name.S) })
		}
		m.steps += len(own) / 8
		m.Set(&l.cell, stateOf(slices.Concat(own, more), at))
	}
	return ok
}

func hasCandidate(candidates []Candidate, name string) bool {
	return slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Name.S == name })
}

func namesOf(candidates []Candidate) []Value {
	names := make([]Value, len(candidates))
	for i, candidate := range candidates {
		names[i] = candidate.Name
	}
	return names
}

// ifHeld gives the turn of a loop over a collection's candidates, which is taken for those that it holds.
func (m *Machine) ifHeld(in Value, at ir.Pos, turn func(Value) Value) func(Value) Value {
	items, rest := m.Iterate(in, at)
	return func(name Value) Value {
		if slices.Contains(items, name) {
			return turn(name)
		}
		held := rest.Derive(hasSuffix + m.Text(name, at).Symbolic())
		held.cond = cmp.Or(held.cond, &Cond{})
		held.cond.ofCandidate = true
		return m.Branch(held, at, func() Value { return turn(name) }, func() Value { return nil })
	}
}

// eitherList makes one list of the lists of names that the data chooses among, or returns nil.
func (m *Machine) eitherList(v Value) *listState {
	choice, several := m.Decide(v).(*Choice)
	if !several {
		state, _ := m.Decide(v).(*listState)
		return state
	}
	if choice.cond.reason != DependsOnData {
		return nil
	}
	var sides [2][]Candidate
	for i, side := range [...]Value{choice.then, choice.els} {
		state, ok := m.eitherList(side), false
		if state != nil {
			sides[i], ok = state.asCandidates()
		}
		if !ok {
			return nil
		}
	}
	m.steps += len(sides[0]) / 4
	return stateOf(unite(sides[0], sides[1]), choice.cond.At)
}

// unite keeps the order of the longer. A name is sure if it is so in both.
func unite(a, b []Candidate) []Candidate {
	if len(a) < len(b) {
		a, b = b, a
	}
	united, sure := slices.Clone(a), make(map[string]bool, len(b))
	for _, c := range b {
		sure[c.Name.S] = !c.Unsure
	}
	for i, c := range united {
		united[i].Unsure = c.Unsure || !sure[c.Name.S]
		delete(sure, c.Name.S)
	}
	for _, c := range b {
		if _, alone := sure[c.Name.S]; alone {
			united = append(united, Candidate{c.Name, true})
		}
	}
	return united
}

// AssumesAbout reports whether the current code runs under a condition that the data decides, and that a
// loop has tested in its turn for a name. The program may then be keeping the column of that name from it.
func (m *Machine) AssumesAbout(name string) bool {
	return name != "" && slices.ContainsFunc(m.forks, func(f fork) bool { return f.cond.about == name })
}

// turnSubject is that of the innermost turn of a loop which has one, or empty.
func (m *Machine) turnSubject() string {
	for f := m.callFrame; f != nil; f = f.parent {
		if f.label.subject != "" {
			return f.label.subject
		}
	}
	return ""
}
