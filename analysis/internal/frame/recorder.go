package frame

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Settings are the parts of Spark's configuration that decide what resolves.
type Settings struct {
	// CaseSensitive is spark.sql.caseSensitive.
	CaseSensitive bool
	// ANSI is spark.sql.ansi.enabled.
	ANSI bool
	// AutoMerge says that Delta's tables take new columns, and ColumnMapping that new ones store any name.
	AutoMerge, ColumnMapping bool
	// MergesFiles says that all Parquet and ORC files give columns, and NanosAsLong that Parquet may hold nanoseconds.
	MergesFiles, NanosAsLong bool
	// Major is Spark's major version.
	Major int
	// Foreign says that the SQL is another database's, which Spark's rules on
	// types and grouping do not bind.
	Foreign bool
}

// Set follows one of Spark's settings, if it is among these.
func (s *Settings) Set(key, value string) {
	on := strings.EqualFold(value, "true")
	switch strings.ToLower(key) {
	case "spark.sql.casesensitive":
		s.CaseSensitive = on
	case "spark.sql.ansi.enabled":
		s.ANSI = on
	case "spark.databricks.delta.schema.automerge.enabled", "spark.microsoft.delta.schema.automerge.enabled":
		s.AutoMerge = on
	case "spark.databricks.delta.properties.defaults.columnmapping.mode":
		s.ColumnMapping = true
	case "spark.sql.parquet.mergeschema", "spark.sql.orc.mergeschema":
		s.MergesFiles = on
	case "spark.sql.legacy.parquet.nanosaslong":
		s.NanosAsLong = on
	}
}

// Defaults are the settings that a major version of Spark starts with.
func Defaults(major int) Settings { return Settings{ANSI: major >= 4, Major: major} }

// Recorder collects what one evaluation finds. It serves one goroutine.
type Recorder struct {
	// Settings may change between operations, as spark.conf.set changes them.
	Settings Settings
	// Condition, if set, spells the branch that is being evaluated; findings carry it.
	Condition func() string
	// RunQuery evaluates a subquery, with outer as the Outer of its ops.
	RunQuery func(query Query, outer *Scope) *Frame
	// Variables are the declared SQL variables, by lower-case name. A name that
	// no column has may mean one.
	Variables map[string]schema.Type
	// Evidence, if set, is what all jobs show of the sources that have no schema.
	Evidence *evidence.Evidence
	// Before, if set, is the baseline, and this the evaluation after a change.
	Before *lineage.Graph
	// Guard, if set, says what protects the code that is being evaluated.
	Guard func() Guard
	// Observed says that the program has looked at some frame's columns.
	Observed bool

	steps    []*lineage.Step
	ops      map[string]*Op
	findings []lineage.Finding
	reported map[lineage.FindingKey]int
	losses   map[lineage.FindingKey]Loss
	// noted finds the needs.
	needs []asking
	noted map[needKey]int
	// spellings are keyed by the source and the name in lower case.
	spellings   map[lineage.Port]string
	assumptions []lineage.Assumption
	// fieldsTaken are the names, in lower case, of the fields that are taken out of each struct.
	fieldsTaken map[*Value]words.Set
	// only is a buffer for the name that is being looked up.
	only     [1]Name
	work     int
	lastID   int32
	lastMark int32
}

// NewRecorder starts an evaluation.
func NewRecorder(settings Settings) *Recorder {
	return &Recorder{
		Settings: settings, ops: map[string]*Op{}, reported: map[lineage.FindingKey]int{},
		losses: map[lineage.FindingKey]Loss{}, noted: map[needKey]int{}, spellings: map[lineage.Port]string{}, fieldsTaken: map[*Value]words.Set{},
	}
}

// Begin starts the step of this id, or re-enters it.
func (r *Recorder) Begin(id, kind string, operation lineage.Operation, at span.Span) *Op {
	if op := r.ops[id]; op != nil {
		return op
	}
	op := &Op{Step: &lineage.Step{ID: id, Kind: kind, Op: operation, At: at}, record: &record{rec: r}}
	r.ops[id] = op
	r.steps = append(r.steps, op.Step)
	return op
}

// Steps are all steps, in the order in which they began.
func (r *Recorder) Steps() []*lineage.Step { return r.steps }

// Step is the one of this id, or nil.
func (r *Recorder) Step(id string) *lineage.Step {
	if op := r.ops[id]; op != nil {
		return op.Step
	}
	return nil
}

// AppendStepsBehind adds the steps of a frame and of all that it is made from to an empty list. Some may repeat.
func (r *Recorder) AppendStepsBehind(steps []*lineage.Step, result *Frame) []*lineage.Step {
	result.mark = r.newMark()
	for pending := []*Frame{result}; len(pending) > 0; {
		f := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if len(steps) == 0 || steps[len(steps)-1] != f.Step {
			steps = append(steps, f.Step)
		}
		for _, parent := range f.Parents {
			if parent.mark != result.mark {
				parent.mark, pending = result.mark, append(pending, parent)
			}
		}
	}
	return steps
}

// Close ends the recording. The steps stay, and the recorder lets go of all else.
func (r *Recorder) Close() {
	for _, op := range r.ops {
		step := op.Step
		step.Reads, step.Effects = exact(step.Reads), op.usedEffects()
		if len(step.Writes) < cap(step.Writes) {
			step.Writes = exact(step.Writes)
		}
		if f, ok := step.Result.(*Frame); ok {
			if op.blind {
				op.Expose(f)
			}
			step.Result = op.resultOf(f)
		}
	}
	*r = Recorder{}
}

func exact[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return append(make([]T, 0, len(items)), items...)
}

// Findings are all findings, in the order in which they were made.
func (r *Recorder) Findings() []lineage.Finding { return r.findings }

// Report adds a finding, unless the same one is there. One that is reached both
// under a condition and without any loses its condition.
func (r *Recorder) Report(finding lineage.Finding) {
	if finding.Condition == "" && r.Condition != nil {
		finding.Condition = r.Condition()
	}
	key := finding.Key()
	if at, seen := r.reported[key]; seen {
		if finding.Condition == "" {
			r.findings[at].Condition = ""
		}
		return
	}
	r.reported[key] = len(r.findings)
	r.findings = append(r.findings, finding)
}

// FieldsTaken are the fields of a struct that the code has named, at any depth and in lower case.
func (r *Recorder) FieldsTaken(of *Value) words.Set { return r.fieldsTaken[of] }

func (r *Recorder) noteField(of *Value, name string) {
	if r.fieldsTaken[of] == nil {
		r.fieldsTaken[of] = words.Set{}
	}
	r.fieldsTaken[of][words.Fold(name)] = true
}

// Assume notes what is taken on trust, once.
func (r *Recorder) Assume(assumption lineage.Assumption) {
	if !slices.Contains(r.assumptions, assumption) {
		r.assumptions = append(r.assumptions, assumption)
	}
}

// Assumptions are all that were noted, in order.
func (r *Recorder) Assumptions() []lineage.Assumption { return r.assumptions }

func (r *Recorder) newID() int32 {
	r.lastID++
	return r.lastID
}

// newMark returns a number that no value or frame has for its mark yet. Marking them is a
// set that costs no allocation.
func (r *Recorder) newMark() int32 {
	r.lastMark++
	return r.lastMark
}

func (r *Recorder) sourceValue(source string, column schema.Column) *Value {
	port := lineage.Port{Node: source, Column: column.Name}
	return &Value{ID: r.newID(), Type: column.Type, From: port, Origins: []lineage.Port{port}}
}
