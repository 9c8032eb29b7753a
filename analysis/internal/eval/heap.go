package eval

// Cell is a mutable place. All state that a program can change lives in cells,
// so that one branch of a fork never sees the other's writes.
type Cell struct {
	value Value
	// born is the branch in which the cell was made. Writes within that branch
	// need no undoing, since no other branch can reach the cell.
	born int32
	// depth is that of the call whose local variable it is, or 0. made is the step at which it, or its scope, was made.
	depth, made int32
	// mark is that of the latest undo which has met it.
	mark int32
}

// write is an entry of the undo log.
type write struct {
	cell *Cell
	old  Value
}

// NewCell returns a cell that holds v, which may be nil.
func (m *Machine) NewCell(v Value) *Cell { return new(m.cell(v)) }

func (m *Machine) cell(v Value) Cell { return Cell{value: v, born: m.branch, made: int32(m.steps)} }

// Get reads a cell. It is nil if nothing was stored.
func (m *Machine) Get(c *Cell) Value {
	return m.forced(c.value)
}

// forced computes a lazy value, also where branches have left one each, as two imports of one name do.
func (m *Machine) forced(v Value) Value {
	switch v := m.Decide(v).(type) {
	case *thunk:
		return m.force(v)
	case *Choice:
		if then, els := m.forced(v.then), m.forced(v.els); then != m.Decide(v.then) || els != m.Decide(v.els) {
			return m.join(v.cond, then, els)
		}
	}
	return m.Decide(v)
}

// Set writes a cell.
func (m *Machine) Set(c *Cell, v Value) {
	if c.born < m.branch {
		m.trail = append(m.trail, write{c, c.value})
	}
	if c.value = v; c != m.exit {
		m.noteWrite(c)
	}
}

func (m *Machine) noteWrite(c *Cell) { m.oldestWrite = min(m.oldestWrite, int(c.made)) }

// undo takes back the writes since the log had length mark, and returns the
// cells with the values that they had reached.
func (m *Machine) undo(mark int) []write {
	if mark == len(m.trail) {
		return nil
	}
	reached := make([]write, 0, min(len(m.trail)-mark, 8))
	m.lastMark++
	for _, w := range m.trail[mark:] {
		if w.cell.mark != m.lastMark {
			w.cell.mark = m.lastMark
			reached = append(reached, write{w.cell, m.Decide(w.cell.value)})
			w.cell.value = w.old
		}
	}
	m.trail = m.trail[:mark]
	return reached
}

// thunk is a value that is computed when it is first read.
type thunk struct {
	compute func() Value
	value   Value
}

func (*thunk) TypeName() string { return "" }

func (m *Machine) force(t *thunk) Value {
	if compute := t.compute; compute != nil {
		// A definition in terms of itself meets this value.
		t.compute, t.value = nil, &Unknown{Reason: "it is defined in terms of itself"}
		m.once(func() { t.value = compute() })
	}
	return m.Decide(t.value)
}

// once runs an initialiser that holds for every branch, whichever one happens
// to need it first.
func (m *Machine) once(initialise func()) {
	branch, forks, tries, exit, oldest := m.branch, m.forks, m.tries, m.exit, m.oldestWrite
	m.branch, m.forks, m.tries, m.exit = 0, nil, nil, &Cell{value: running{}}
	initialise()
	m.branch, m.forks, m.tries, m.exit, m.oldestWrite = branch, forks, tries, exit, oldest
}
