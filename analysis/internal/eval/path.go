package eval

import (
	"strconv"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/span"
)

// callFrame is a segment of the path that ids are made of: a call or a loop's turn.
type callFrame struct {
	parent *callFrame
	label  label
	full   string
	// call is zero for a loop's turn.
	call ir.Pos
	activation
}

// activation is what a function call sets.
type activation struct {
	file     *ir.File
	language Language
	fn       *ir.Func
	named    []Named
	site     ir.Pos
}

func (f *callFrame) path() string {
	if f.parent == nil {
		return f.label.name
	}
	if f.full == "" {
		f.full = f.parent.path() + "/" + f.label.String()
	}
	return f.full
}

// label is one segment of a path, such as fit#2 or for[age]. Few are ever spelled.
type label struct {
	name string
	// subject is what a turn is for, and turn counts from 1 those that have this subject.
	subject       string
	ordinal, turn int32
}

func (l label) String() string {
	text := l.name
	if l.ordinal != 0 {
		text += "#" + strconv.Itoa(int(l.ordinal))
	}
	switch {
	case l.turn == 0:
		return text
	case l.turn == 1 && l.subject != "":
		return text + "[" + l.subject + "]"
	}
	return text + "[" + l.subject + "~" + strconv.Itoa(int(l.turn)) + "]"
}

// ID names the call by its entry, call path and ordinal. The alternatives of a
// split share it.
func (c *Call) ID() string { return c.M.callFrame.path() + "/" + c.label().String() }

func (c *Call) label() label { return label{name: c.Name, ordinal: c.ordinal} }

// CallSites are the calls of the project's own functions that are under way, the innermost first.
func (m *Machine) CallSites() (sites []span.Span) {
	for f := m.callFrame; f.parent != nil; f = f.parent {
		if f.call.Src != nil {
			sites = append(sites, f.call.Span())
		}
	}
	return sites
}

// enter adds a segment to the path of ids, until the result is given to leave.
func (m *Machine) enter(label label) *callFrame {
	outer := m.callFrame
	m.callFrame = &callFrame{parent: outer, label: label, activation: outer.activation}
	return outer
}

func (m *Machine) leave(outer *callFrame) { m.callFrame = outer }

// restart begins a new path of ids, for code that runs once whoever needs it.
func (m *Machine) restart(name string, file *ir.File) *callFrame {
	outer := m.callFrame
	m.callFrame = &callFrame{label: label{name: name}, activation: activation{file: file, language: m.Languages[file.Language]}}
	return outer
}

// turnCounts counts the turns of one loop by their subjects.
type turnCounts struct {
	nameless int32
	named    map[string]int32
}

func (t *turnCounts) kinds() int { return len(t.named) + int(min(t.nameless, 1)) }

// enterTurn names a loop's turn by its element, so that the other turns keep
// their ids when one is added.
func (m *Machine) enterTurn(loop label, item Value, seen *turnCounts) *callFrame {
	if s, ok := m.textIn(item); ok {
		m.spelled = m.steps
		if len(s.S) < maxLabel {
			loop.subject = s.Symbolic()
		}
	}
	if loop.subject == "" {
		seen.nameless++
		loop.turn = seen.nameless
	} else {
		if seen.named == nil {
			seen.named = map[string]int32{}
		}
		seen.named[loop.subject]++
		loop.turn = seen.named[loop.subject]
	}
	return m.enter(loop)
}
