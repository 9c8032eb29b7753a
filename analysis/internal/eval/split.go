package eval

import "slices"

// splitDepth is how deep choices are looked for: a tuner holds a pipeline, which
// holds a list of stages, which hold lists.
const splitDepth = 8

// findChoice gives the first choice within the values that is wanted, or nil.
func (m *Machine) findChoice(depth int, wanted func(*Choice) bool, values ...Value) *Choice {
	if !m.chosen || depth == 0 {
		return nil
	}
	for _, v := range values {
		var found *Choice
		switch v := m.Decide(v).(type) {
		case nil, Str, *Unknown, Int, Bool, Null: // Asking whether a value is a Holder takes far longer.
		case *Choice:
			if wanted(v) {
				return v
			}
		case *List:
			found = m.findChoice(depth, wanted, v.cell.value)
		case *Map:
			found = m.findChoice(depth, wanted, v.cell.value)
		case *listState:
			found = m.findChoice(depth-1, wanted, v.items...)
		case *mapState:
			found = m.findChoice(depth-1, wanted, v.values...)
		case Holder:
			found = m.findChoice(depth-1, wanted, v.Holds().value)
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// undecided finds a condition that some choice within the values depends on.
func (m *Machine) undecided(depth int, values ...Value) *Cond {
	if choice := m.findChoice(depth, func(*Choice) bool { return true }, values...); choice != nil {
		return choice.cond
	}
	return nil
}

// hasChoices reports whether the values hold so many choices, each on a condition of its own.
func (m *Machine) hasChoices(count int, values []Value) bool {
	conds := make([]*Cond, 0, 2*maxSplits)
	return m.findChoice(splitDepth, func(choice *Choice) bool {
		if !slices.Contains(conds, choice.cond) {
			conds = append(conds, choice.cond)
		}
		return len(conds) >= count
	}, values...) != nil
}

// Split calls do once for each way in which the choices within values, and within the lists and
// holders among them, can turn out. Where most would stay undecided all the same, it calls it once.
func (m *Machine) Split(values []Value, do func() Value) Value {
	if m.undecided(splitDepth, values...) == nil || m.hasChoices(2*maxSplits, values) {
		return do()
	}
	return m.split(values, maxSplits, do)
}

func (m *Machine) split(values []Value, left int, do func() Value) Value {
	cond := m.undecided(splitDepth, values...)
	if cond == nil || left == 0 || m.spent {
		return do()
	}
	again := func() Value { return m.split(values, left-1, do) }
	return m.fork(cond, again, again)
}

// isTangled reports whether a text made of some values would have too many alternatives to keep.
func (m *Machine) isTangled(values []Value) bool {
	ways := 1
	var conds []*Cond
	for _, v := range values {
		if choice, several := m.Decide(v).(*Choice); several && !slices.Contains(conds, choice.cond) {
			ways, conds = min(ways*len(m.Alternatives(choice)), MaxItems), append(conds, choice.cond)
		}
	}
	return ways > 2*maxAlternatives
}
