package eval

// borrow returns a blank call. Calls are large and many, so those that have surely
// not been kept are given back. A library that declines a call keeps nothing of it.
func (m *Machine) borrow() *Call {
	if len(m.idle) == 0 {
		return &m.fresh.calls.take(1)[0]
	}
	c := m.idle[len(m.idle)-1]
	m.idle = m.idle[:len(m.idle)-1]
	return c
}

func (m *Machine) borrowCopy(c *Call) *Call {
	twin := m.borrow()
	*twin = *c
	twin.spent = false
	return twin
}

func (m *Machine) giveBack(c *Call) {
	*c = Call{}
	m.idle = append(m.idle, c)
}

// isPassive reports whether a value has no code of its own and holds none, so that
// it cannot refer to the call that has made it.
func isPassive(v Value) bool {
	switch v.(type) {
	case Int, Float, Bool, Null, Str, *Unknown:
		return true
	}
	return false
}

// done passes on the result of a borrowed call, which it gives back if that is spent.
func (m *Machine) done(c *Call, result Value) Value {
	if c.spent {
		m.giveBack(c)
	}
	return result
}
