// Package spark is Spark's DataFrame and ML APIs as one library for Java, Scala
// and Python. It turns calls into operations of package frame, and groups the
// steps that result into pipelines.
package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Options are the world around a job.
type Options struct {
	Catalog *catalog.Journal
	Shelf   Shelf
	// Major is the major version of Spark that the job runs on.
	Major int
	// Outputs are the columns that opaque steps add, by the step's name or its "file:line".
	Outputs map[string][]string
	// Trained are the models that were saved before the change.
	Trained Models
	// Evidence is what all jobs show of the sources without a schema, and Before the
	// baseline if this run comes after a change. Either may be nil.
	Evidence *evidence.Evidence
	Before   *lineage.Graph
	// Scripts are the project's SQL files, whose tables and views a job may read.
	// They run on ScriptMajor, with ViewChanges made to their views.
	Scripts     *sql.Project
	ScriptMajor int
	ViewChanges []schema.Change
}

// Run is one run of one job. It is the library and the host of the machine that
// evaluates it, and knows of other jobs only through its Options.
type Run struct {
	Options
	rec *frame.Recorder
	job *job

	pipelines []*lineage.Pipeline
	links     []link
	// probes are the findings that a program provokes to learn about a frame.
	probes map[int]bool
	// charged is how much the budget has paid for what is recorded, and for how many steps.
	charged, chargedSteps int
	shelf                 shelf
	tables                tables
}

// job is the state of one entry.
type job struct {
	// name is the job's in pipelines, and file the entry's.
	name, file string
	session    *session
	// frames are all that the job has made, in order.
	frames []*frame.Frame
	fits   []*fit
	// variants are the fits by their id.
	variants map[string][]*fit
	// listed are the Pipeline objects that were given stages.
	listed []*stage
	// shown are the tables that were printed, and cached the frames that are kept whole.
	shown    []shown
	cached   []*frame.Frame
	delivers bool
	// checks and unlisted wait for the end of the job.
	checks   []func()
	unlisted []unlisted
	// openSources says of each source that was read whether it lacks a schema.
	openSources words.Set
	// observed is the frame whose columns the program looked at last.
	observed *frame.Frame
	// adopted are the unknown values that turned out to be Spark's, and derived
	// those that unknown code made of a frame.
	adopted map[*eval.Unknown]eval.Value
	derived map[*eval.Unknown]derivation
	// omitted are the outputs that a model left out because their input is missing.
	omitted map[string]omission
	trained map[string]*stage
	// inner maps the ids of calls within a custom stage to that stage's own.
	inner []rebase
	// calls are those of the API so far.
	calls map[callKey]bool
	// unread are the places where evaluation gave up.
	unread []lineage.Finding
}

// rebase replaces the start of an id.
type rebase struct{ from, to string }

// NewRun starts a job, which pipelines call name, and whose entry is in a file.
func NewRun(name, file string, options Options) *Run {
	r := &Run{Options: options, rec: frame.NewRecorder(frame.Defaults(options.Major)), probes: map[int]bool{}, shelf: shelf{others: options.Shelf}}
	r.job = &job{
		name: name, file: file, adopted: map[*eval.Unknown]eval.Value{}, derived: map[*eval.Unknown]derivation{},
		openSources: words.Set{}, omitted: map[string]omission{}, trained: map[string]*stage{}, calls: map[callKey]bool{}, variants: map[string][]*fit{},
	}
	r.tables.run, r.rec.Evidence, r.rec.Before = r, options.Evidence, options.Before
	return r
}

// Begin readies the run for a machine that has it as its library and host.
func (r *Run) Begin(m *eval.Machine) {
	r.rec.Condition = m.Condition
	r.rec.Guard = func() frame.Guard {
		switch {
		case m.Assumes(func(reason string) bool { return reason == notAllKnown }):
			return frame.TestsColumns
		case m.Swallowed(catcher("AnalysisException")):
			return frame.Catches
		}
		return frame.Unguarded
	}
	r.tables.open()
}

// Finish does what is left when the machine has reached the end of the job.
func (r *Run) Finish(m *eval.Machine) {
	r.checkUnfitted(m)
	r.runChecks()
	r.deliverShown()
}

// id is the id of the step that a call makes.
func (r *Run) id(c *eval.Call) string {
	id := c.ID()
	for _, inner := range slices.Backward(r.job.inner) {
		if rest, ok := strings.CutPrefix(id, inner.from); ok {
			return inner.to + rest
		}
	}
	return id
}

// begin starts the step of a call, named as the code names it.
func (r *Run) begin(c *eval.Call) *frame.Op { return r.step(r.id(c), c.Name, c.At.Span()) }

// stepCost is what a recorded step takes from the budget, which so bounds their number.
const stepCost = 40

// charge has the machine pay for what a call has recorded.
func (r *Run) charge(c *eval.Call, result eval.Value) {
	cost := stepCost*len(r.rec.Steps()) + r.rec.Work()
	width := 0
	if d, ok := result.(*dataset); ok && d.Frame != nil {
		width = d.Len()
	}
	if _, names := result.(*column); names || cost > r.charged {
		c.M.Progress(cost-r.charged, width, c.At)
		r.noteRepeat(c, len(r.rec.Steps()) > r.chargedSteps)
	}
	r.charged, r.chargedSteps = cost, len(r.rec.Steps())
}

// guarded runs a call of the API, and settles what becomes of its failures in
// the branch and the try that it stands in.
func (r *Run) guarded(c *eval.Call, do func() eval.Value) (eval.Value, bool) {
	first := len(r.rec.Findings())
	v := do()
	if v != nil {
		r.charge(c, v)
	}
	findings := r.rec.Findings()
	for i := first; i < len(findings); i++ {
		finding := &findings[i]
		if finding.Status == lineage.Broken && finding.Rule == rule.MissingColumn && c.M.Assumes(isFromData) {
			r.atEnd(func() { r.doubtIfAlsoFound(i) })
		}
		if finding.Status != lineage.Broken || !c.M.Swallowed(catcher(finding.Raises)) {
			continue
		}
		if c.M.Probing() && (c.Name == "select" || c.Operator || c.Bare) {
			r.probes[i] = true
			c.M.Fail()
			continue
		}
		finding.Status, finding.Caught = lineage.Changed, true
	}
	return v, v != nil
}

// parentClasses are the classes that a handler may name to take an error of Spark's.
var parentClasses = map[string][]string{
	"SparkIllegalArgumentException": {"IllegalArgumentException", "RuntimeException"},
	"IllegalArgumentException":      {"RuntimeException"},
	"ClassCastException":            {"RuntimeException"},
	"IndexOutOfBoundsException":     {"RuntimeException"},
	"PySparkAttributeError":         {"AttributeError"},
}

// catcher says which exception classes take an error, given as Finding.Raises lists it:
// its classes, and Spark's name for the condition.
func catcher(raises string) func(class string) bool {
	return func(class string) bool {
		return class == "PySparkException" || class == "Py4JJavaError" || slices.ContainsFunc(strings.Fields(raises), func(raised string) bool {
			return raised == class || slices.Contains(parentClasses[raised], class)
		})
	}
}

// Assumed implements eval.Host.
func (r *Run) Assumed(at ir.Pos, label, value string) {
	r.rec.Assume(lineage.Assumption{At: at.Span(), Message: fmt.Sprintf("%s is taken to be its default, %q", cmp.Or(label, "an argument"), value)})
}

// GaveUp implements eval.Host: no pipeline of this job can be called sound.
func (r *Run) GaveUp(at ir.Pos, reason string) {
	const most = 8
	finding := lineage.Finding{Rule: rule.BlindSpot, Status: lineage.Unknown, At: at.Span(), Reason: reason}
	if finding.At.IsZero() {
		finding.At.File = r.job.file
	}
	if len(r.job.unread) < most && !slices.ContainsFunc(r.job.unread, func(f lineage.Finding) bool { return f.Key() == finding.Key() }) {
		r.job.unread = append(r.job.unread, finding)
	}
}

// Raised implements eval.Host: the columns lead the program to its own throw.
func (r *Run) Raised(at ir.Pos, message string, caught bool) {
	if r.job.observed == nil || r.job.observed.Open() {
		return
	}
	finding := lineage.Finding{
		Rule: rule.Raises, Status: lineage.Broken, Step: r.job.observed.Step.ID, At: at.Span(),
		Message: "with these columns the program stops at " + message,
	}
	if caught {
		finding.Status, finding.Caught, finding.Message = lineage.Changed, true, "with these columns the program reaches "+message
	}
	r.rec.Report(finding)
}

// observe notes that the program looks at a frame's columns.
func (r *Run) observe(c *eval.Call, f *frame.Frame) {
	r.job.observed = f
	c.M.Observe()
}
