package eval

// splitDepth is how deep choices are looked for: a tuner holds a pipeline, which
// holds a list of stages, which hold lists.
const splitDepth = 8

// undecided finds a condition that some choice within the values depends on.
func (m *Machine) undecided(depth int, values ...Value) *Cond {
	if !m.chosen || depth == 0 {
		return nil
	}
	for _, v := range values {
		var cond *Cond
		switch v := m.Decide(v).(type) {
		case *Choice:
			return v.cond
		case *List:
			cond = m.undecided(depth, v.cell.value)
		case *Map:
			cond = m.undecided(depth, v.cell.value)
		case *listState:
			cond = m.undecided(depth-1, v.items...)
		case *mapState:
			cond = m.undecided(depth-1, v.values...)
		case Holder:
			for _, cell := range v.Holds() {
				if cond = m.undecided(depth-1, cell.value); cond != nil {
					break
				}
			}
		}
		if cond != nil {
			return cond
		}
	}
	return nil
}

// Split calls do once for each way in which the choices within values, and
// within the lists and holders among them, can turn out.
func (m *Machine) Split(values []Value, do func() Value) Value { return m.split(values, maxSplits, do) }

func (m *Machine) split(values []Value, left int, do func() Value) Value {
	cond := m.undecided(splitDepth, values...)
	if cond == nil || left == 0 || m.spent {
		return do()
	}
	again := func() Value { return m.split(values, left-1, do) }
	return m.fork(cond, again, again)
}
