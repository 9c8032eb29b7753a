package eval

import (
	"cmp"
	"context"
	"slices"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// Config is what the machines of one evaluation share.
type Config struct {
	Project *Project
	// Languages are keyed by ir.File.Language.
	Languages map[string]Language
	Libraries []Library
	// Host may be nil.
	Host Host
	// Supplied gives values that only run time knows, by their label or by the
	// name of the variable that holds them. One string is a string, and any
	// other number of them a list.
	Supplied map[string][]string
	// Command is what the program is started with, or nil if that is not known.
	Command *Command
	// StaysSymbolic says for which labels the command's value is not to be taken. It may be nil.
	StaysSymbolic func(label string) bool
	// Budget is how many steps an entry may take. Zero means MaxSteps.
	Budget int
}

// Machine evaluates one entry. It is not safe for concurrent use.
type Machine struct {
	Config
	ctx  context.Context
	host Host

	callFrame *callFrame
	modules   map[*ir.File]*Module
	// outsiders are the unknowns that names from outside stand for.
	outsiders map[string]*Unknown
	// taken are the labels whose supplied values were used.
	taken map[string]bool
	// Asked are the names, in lower case, that the program has looked for in its command's tables.
	Asked words.Set
	// globals are what the libraries keep between calls.
	globals map[string]*Map
	// injected are the instances made for declared types.
	injected map[*ir.Class]Value
	reached  []*ir.Func
	seen     map[*ir.Func]bool
	stack    []*ir.Func
	// given holds the receiver and the arguments of each call on the stack.
	given     []arguments
	summaries map[callKind]*summary
	// oldestWrite is the step at which the oldest cell was made that the running call has written.
	oldestWrite int
	// summing are the functions whose recursion is being summed up.
	summing  []*ir.Func
	included []*ir.File
	// caller is the scope of the latest call, where implicit arguments are found.
	caller *scope

	// exit holds running, or the jump that is under way.
	exit  *Cell
	tries []*ir.Try

	trail            []write
	branch, branches int32
	lastMark         int32
	forks            []fork
	assumed          []*Cond
	// chosen says that a Choice exists, and decided that the innermost branch
	// was picked by a known condition.
	chosen, decided bool
	observed        int

	// reentries counts the operators and the libraries' calls that are under way.
	reentries int
	// depth counts the objects that are being constructed.
	depth         int
	steps, polled int
	spent         bool
	// progressed and spelled are the steps at which the host, and a string, last had work.
	progressed, spelled int
	// blind counts the steps in turns that stand for an unknown number.
	blind int
	// repeats counts what the host has done again since it last did something new.
	repeats int
	// merging counts the values whose parts are being merged.
	merging int
	// widest is the size of the largest thing that the host has handled.
	widest int
}

// New makes a machine with nothing evaluated yet.
func New(ctx context.Context, config Config) *Machine {
	m := &Machine{
		Config: config, ctx: ctx, host: config.Host, callFrame: &callFrame{}, exit: &Cell{value: running{}},
		modules: map[*ir.File]*Module{}, outsiders: map[string]*Unknown{}, Asked: words.Set{},
		injected: map[*ir.Class]Value{}, seen: map[*ir.Func]bool{}, summaries: map[callKind]*summary{},
	}
	m.Budget = cmp.Or(m.Budget, MaxSteps)
	if m.StaysSymbolic == nil {
		m.StaysSymbolic = func(string) bool { return false }
	}
	if m.host == nil {
		m.host = deaf{}
	}
	return m
}

// deaf is the host that hears nothing.
type deaf struct{}

func (deaf) Unfollowed(*Call) Value         { return nil }
func (deaf) Leaked(*Call)                   {}
func (deaf) GaveUp(ir.Pos, string)          {}
func (deaf) Assumed(ir.Pos, string, string) {}
func (deaf) MayStop(ir.Pos, bool)           {}
func (deaf) Tested(ir.Pos, Basis)           {}
func (deaf) Sought(string)                  {}
func (deaf) Raised(ir.Pos, string, bool)    {}

// Language is the language of the code that is running.
func (m *Machine) Language() Language { return m.callFrame.language }

// File is the file of the code that is running.
func (m *Machine) File() *ir.File { return m.callFrame.file }

// Function is the innermost named function that is running, or nil.
func (m *Machine) Function() *ir.Func {
	for _, fn := range slices.Backward(m.stack) {
		if fn.Name != "" {
			return fn
		}
	}
	return nil
}

// Keywords are the named arguments that the running function was called with.
func (m *Machine) Keywords() []Named { return m.callFrame.named }

// Reached lists the functions that were called, each once.
func (m *Machine) Reached() []*ir.Func { return m.reached }

// Taken are the labels whose supplied values the program has used.
func (m *Machine) Taken() map[string]bool { return m.taken }

// Observe notes that the program looked at something that the host varies,
// such as a schema. A throw that follows from it is reported to the host.
func (m *Machine) Observe() { m.observed++ }

// Observations counts those so far.
func (m *Machine) Observations() int { return m.observed }

// tick charges one step, and reports whether evaluation may go on.
func (m *Machine) tick(node ir.Node) bool {
	m.steps++
	if m.steps-m.polled > 1<<12 {
		m.polled = m.steps
		if m.ctx.Err() != nil {
			m.spent = true
		}
		m.Spend(0, node.Where())
	}
	return !m.spent
}

func (m *Machine) supplied(label string) Value {
	texts, ok := m.Supplied[label]
	if !ok {
		return nil
	}
	if m.taken == nil {
		m.taken = map[string]bool{}
	}
	if m.taken[label] = true; len(texts) == 1 {
		return Plain(texts[0])
	}
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = Plain(text)
	}
	return m.Seq(items...)
}

// supply replaces an unknown with the value that the user gave for it.
func (m *Machine) supply(v Value) Value {
	if unknown, ok := v.(*Unknown); ok && unknown.Label != "" {
		if given := m.supplied(unknown.Label); given != nil {
			return given
		}
	}
	return v
}
