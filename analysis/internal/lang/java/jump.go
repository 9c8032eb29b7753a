package java

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

// The IR's Break leaves only the innermost loop or switch. A jump that goes
// further raises a flag and breaks, and each statement on its way out is
// followed by a test of that flag.

type exitKind uint8

const (
	loopExit exitKind = iota
	switchExit
	valueExit // a switch whose arms yield
	blockExit
)

// yielded is the variable that holds the value of a switch.
const yielded = "$yield"

// exit is a statement that a jump can leave.
type exit struct {
	label string
	kind  exitKind
	// flags are declared before the statement, and passing are tested after it.
	flags   []string
	passing []farJump
}

// farJump is a jump on its way to the exit at a depth.
type farJump struct {
	depth int
	kind  ir.JumpKind
}

func (j farJump) flag() string { return fmt.Sprintf("$jump%d_%d", j.depth, j.kind) }

// within lowers a statement that jumps can leave.
func (l *lowerer) within(e *exit, at ir.Pos, lower func() ir.Node) ir.Node {
	depth := len(l.exits)
	l.exits = append(l.exits, e)
	statement := lower()
	l.exits = l.exits[:depth]
	if len(e.flags)+len(e.passing) == 0 {
		return statement
	}
	block := &ir.Block{Pos: at, Scoped: true}
	for _, flag := range e.flags {
		block.Body = append(block.Body, jvm.Declare(at, flag, &ir.Bool{Pos: at}))
	}
	block.Body = append(block.Body, statement)
	for _, far := range e.passing {
		var onward ir.Node = &ir.Jump{Pos: at, Kind: ir.Break}
		if far.depth == depth-1 {
			onward = &ir.Block{Pos: at, Body: []ir.Node{jvm.Store(at, far.flag(), &ir.Bool{Pos: at}), &ir.Jump{Pos: at, Kind: far.kind}}}
		}
		block.Body = append(block.Body, &ir.If{Pos: at, Cond: &ir.Name{Pos: at, Name: far.flag()}, Then: onward})
	}
	return block
}

// leave lowers a jump to the innermost exit that fits.
func (l *lowerer) leave(at ir.Pos, kind ir.JumpKind, fits func(*exit) bool) ir.Node {
	depth := len(l.exits) - 1
	for depth >= 0 && !fits(l.exits[depth]) {
		depth--
	}
	if depth < 0 {
		return &ir.Opaque{Pos: at, Reason: "a jump with no target"}
	}
	crossed := l.exits[depth+1:]
	crossesLoop := slices.ContainsFunc(crossed, func(e *exit) bool { return e.kind == loopExit })
	if len(crossed) == 0 || kind == ir.Continue && !crossesLoop {
		return &ir.Jump{Pos: at, Kind: kind}
	}
	far := farJump{depth, kind}
	if target := l.exits[depth]; !slices.Contains(target.flags, far.flag()) {
		target.flags = append(target.flags, far.flag())
	}
	for _, e := range crossed {
		if !slices.Contains(e.passing, far) {
			e.passing = append(e.passing, far)
		}
	}
	return &ir.Block{Pos: at, Body: []ir.Node{jvm.Store(at, far.flag(), &ir.Bool{Pos: at, Value: true}), &ir.Jump{Pos: at, Kind: ir.Break}}}
}

func (l *lowerer) breakStatement(n *syntax.Node) ir.Node {
	label := l.text(n.Child(0))
	return l.leave(l.at(n), ir.Break, func(e *exit) bool {
		return label == "" && e.kind != blockExit || label != "" && e.label == label
	})
}

func (l *lowerer) continueStatement(n *syntax.Node) ir.Node {
	label := l.text(n.Child(0))
	return l.leave(l.at(n), ir.Continue, func(e *exit) bool {
		return e.kind == loopExit && (label == "" || e.label == label)
	})
}

func (l *lowerer) yieldStatement(n *syntax.Node) ir.Node {
	at := l.at(n)
	return &ir.Block{Pos: at, Body: []ir.Node{
		jvm.Store(at, yielded, l.lower(n.Child(0))),
		l.leave(at, ir.Break, func(e *exit) bool { return e.kind == valueExit }),
	}}
}

// breakable wraps a statement so that a Break leaves it.
func breakable(at ir.Pos, body ir.Node) ir.Node {
	return &ir.Match{Pos: at, Subject: &ir.Null{Pos: at}, Breakable: true, Cases: []ir.Case{{Pattern: &ir.Pattern{Pos: at}, Body: body}}}
}

// functionBody lowers code that no jump can leave for a statement around it.
func (l *lowerer) functionBody(n *syntax.Node) ir.Node {
	outer := l.exits
	l.exits = nil
	defer func() { l.exits = outer }()
	return l.optional(n)
}
