package frame

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Op records one step. It may serve several operations, and may be applied to
// another frame later: what it has recorded once is not recorded again.
type Op struct {
	Step *lineage.Step
	// Subject names the step in messages. The default is the step's kind.
	Subject string
	// Outer is the scope around a correlated subquery.
	Outer *Scope
	// Library names the one that runs the step, unless that is Spark. ExactCase says that it heeds letter case, whatever Spark's settings.
	Library   string
	ExactCase bool

	*record
}

// record is what the ops of one step share.
type record struct {
	rec   *Recorder
	reads map[readKey]bool
	// writes finds the step's writes by name, once there are more than a few.
	writes map[string]int
	// failed holds the names that were not found in each input frame.
	failed map[*Frame]attrList
	// blind says that the step's result is to be exposed, and exposed are the frames that have been.
	blind   bool
	exposed map[*Frame]bool
	// delivered is the frame that the step has output or let escape, if any.
	delivered *Frame
	// after are frames that must be sound for the step to run, although it takes nothing from them.
	after   []*Frame
	effects []effect
	// constants and reactions are nil until there are some.
	constants Constants
	reactions Reactions
	// query is the text, in lower case, of one that is not read and names every column that it uses.
	query string
}

// Finish moves the step behind those that began after it: a query's step
// begins before its subqueries' do, and runs after them.
func (op *Op) Finish() {
	steps := op.rec.steps
	for i, step := range slices.Backward(steps) {
		if step == op.Step {
			op.rec.steps = append(slices.Delete(steps, i, i+1), step)
			return
		}
	}
}

// Nested returns an op that records on the same step, and may have another Outer.
func (op *Op) Nested() *Op { return &Op{Step: op.Step, Subject: op.Subject, record: op.record} }

// Settings are those of the op's recorder.
func (op *Op) Settings() Settings { return op.rec.Settings }

func (op *Op) subject() string { return cmp.Or(op.Subject, op.Step.Kind) }

func (op *Op) exactCase() bool { return op.ExactCase || op.rec.Settings.CaseSensitive }

// Report adds a finding about this step. Its status is broken and its place the
// step's, unless it says otherwise.
func (op *Op) Report(finding lineage.Finding) {
	finding.Step, finding.Subject = op.Step.ID, cmp.Or(finding.Subject, op.subject())
	finding.Status = cmp.Or(finding.Status, lineage.Broken)
	finding.At, finding.Library = op.place(finding.At), op.Library
	op.rec.Report(finding)
}

// BlindSpot reports that something about this step cannot be read from source.
// The reason is a clause, such as "the list comes from a database".
func (op *Op) BlindSpot(reason string, at span.Span) { op.Depends(&Unknown{Reason: reason, At: at}) }

// Depends reports that the step depends on a value that is not known.
func (op *Op) Depends(on *Unknown) {
	op.blind = op.blind || !on.OtherColumns
	if op.Step.Role == lineage.Transform {
		op.Step.Role = lineage.Opaque
	}
	op.Report(lineage.Finding{
		Rule: rule.BlindSpot, Status: lineage.Unknown, At: on.At, Reason: on.Reason, Redundant: on.FromOpenFrame,
		Hint: "supply the value, or the step's outputs, in faultline.toml",
	})
}

func (op *Op) place(at span.Span) span.Span {
	if at.IsZero() {
		return op.Step.At
	}
	return at
}

// compute makes a column of this step from other values.
func (op *Op) compute(name string, typ schema.Type, inputs []*Value) *Attr {
	typ = op.bounded(typ)
	value := &Value{
		ID: op.rec.newID(), Type: typ, From: lineage.Port{Node: op.Step.ID, Column: name},
		Origins: originsOf(inputs), inputs: inputs, maker: op.Step,
	}
	op.rec.work += len(value.Origins) / 8
	value.write = op.addWrite(lineage.Write{Name: name, Type: typ, From: op.portsOf(inputs), Origins: value.Origins})
	return &Attr{Name: name, Value: value}
}

// copyOf makes a column of this step that holds what another does.
func (op *Op) copyOf(name string, old *Value) *Attr {
	attr := op.compute(name, old.Type, []*Value{old})
	attr.Tag = old.Tag
	return attr
}

// addWrite returns the write's index. A port is a step and a name, so writes of
// one name are merged.
func (op *Op) addWrite(write lineage.Write) int {
	const few = 8
	writes := op.Step.Writes
	at, seen := op.writes[write.Name]
	if op.writes == nil {
		at = slices.IndexFunc(writes, func(have lineage.Write) bool { return have.Name == write.Name })
		seen = at >= 0
	}
	if seen {
		have := &writes[at]
		have.From, have.Origins = united(have.From, write.From), united(have.Origins, write.Origins)
		return at
	}
	op.Step.Writes = append(writes, write)
	if op.writes == nil && len(writes) >= few {
		op.writes = map[string]int{}
		for i := range writes {
			op.writes[writes[i].Name] = i
		}
	}
	if op.writes != nil {
		op.writes[write.Name] = len(writes)
	}
	return len(writes)
}

// Follow notes that rows flow into the step from a step or source.
func (op *Op) Follow(id string) {
	if id != op.Step.ID && !slices.Contains(op.Step.Parents, id) {
		op.Step.Parents = append(op.Step.Parents, id)
	}
}

// begin starts the step's result, with no columns yet.
func (op *Op) begin(parents ...*Frame) *Frame {
	parents = append(slices.Clip(parents), op.after...)
	out := &Frame{Step: op.Step, Parents: parents}
	for _, parent := range parents {
		op.Follow(parent.Step.ID)
	}
	op.Step.Result = out
	return out
}

// derive starts a result that has the columns of f. Call it after resolving
// names, so that it takes over the placeholders of those that failed.
func (op *Op) derive(f *Frame) *Frame {
	out := op.begin(f)
	out.attrs, out.hidden, out.passthroughs, out.ungrouped = f.attrs, f.hidden, f.passthroughs, f.ungrouped
	out.placeholders = op.placeholdersOf(f)
	out.under = f.under
	return out
}

func (op *Op) placeholdersOf(f *Frame) attrList {
	return f.placeholders.appended(op.failed[f].all()...)
}
