// Package spark is the DataFrame API as one library for Java, Scala and Python: sessions, readers,
// frames, columns and rows. It turns calls into operations of package frame.
package spark

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// Run is Spark's API in one job.
type Run struct {
	*job.Job
	// extensions are asked before Spark's own API.
	extensions []eval.Library
	// Pandas is nil unless an extension sets it.
	Pandas Pandas
	// missing is what a missing column raises in the call that is under way.
	missing string
	own     *Session
	// shown are the tables that were printed. delivers says that the job writes one.
	shown    []shown
	delivers bool
	// Declarative says that the job is a file of a declarative pipeline.
	Declarative bool
	// generatedViews are the names of the views that run time decides.
	generatedViews []eval.Str
	// cells are the unknown values that come out of rows. inUDF says that the body of a function of the user's is being followed.
	cells map[*eval.Unknown]*cell
	inUDF bool
	// outer are the columns that outer() has named, and that no subquery has taken yet.
	outer []frame.Expr
	// Declared, if an extension sets it, makes the tables that a text names, if they are yet to be made.
	Declared func(text string)
	// calls are those of the API so far.
	calls map[callKey]bool
	// charged is how much the budget has paid for what is recorded, and for how many steps.
	charged, chargedSteps int
}

func newRun(j *job.Job, m *eval.Machine) *Run {
	r := &Run{Job: j, calls: map[callKey]bool{}, cells: map[*eval.Unknown]*cell{}}
	j.Recorder.Guard = func() frame.Guard {
		switch {
		case m.Assumes(func(reason string) bool { return reason == eval.PartlyListed }):
			return frame.TestsColumns
		case m.Swallowed(catcher(cmp.Or(r.missing, "AnalysisException"))):
			return frame.Catches
		}
		return frame.Unguarded
	}
	return r
}

// Finish implements job.Finisher.
func (r *Run) Finish(*eval.Machine) {
	r.AtEnd(r.deliverShown)
}

// Begin starts the step of a call, named as the code names it.
func (r *Run) Begin(c *eval.Call) *frame.Op { return r.Step(r.ID(c), c.Name, c.At.Span()) }

// stepCost is what a recorded step takes from the budget, which so bounds their number.
const stepCost = 40

// charge has the machine pay for what a call has recorded.
func (r *Run) charge(c *eval.Call, result eval.Value) {
	cost := stepCost*len(r.Recorder.Steps()) + r.Recorder.Work()
	width := 0
	if d, ok := result.(*Dataset); ok && d.Frame != nil {
		width = d.Len()
	}
	if _, names := result.(*column); names || cost > r.charged {
		c.M.Progress(cost-r.charged, width, c.At)
		r.noteRepeat(c, len(r.Recorder.Steps()) > r.chargedSteps)
	}
	r.charged, r.chargedSteps = cost, len(r.Recorder.Steps())
}

// Guarded runs a call of the API, and settles what becomes of its failures in
// the branch and the try that it stands in.
func (r *Run) Guarded(c *eval.Call, do func() eval.Value) (eval.Value, bool) {
	return r.GuardedAs(c, "", do)
}

// GuardedAs is Guarded for a library in which a missing column raises something else.
func (r *Run) GuardedAs(c *eval.Call, missing string, do func() eval.Value) (eval.Value, bool) {
	defer func(outer string) { r.missing = outer }(r.missing)
	r.missing = missing
	convertEnums(c)
	first, recorded := len(r.Recorder.Findings()), len(r.Recorder.Steps())
	v := do()
	if v != nil {
		r.charge(c, v)
	}
	if steps := r.Recorder.Steps(); len(steps) > recorded {
		r.noteSettings(c, steps[len(steps)-1])
	}
	findings := r.Recorder.Findings()
	for i := first; i < len(findings); i++ {
		finding := &findings[i]
		if finding.Status == lineage.Broken && finding.Rule == rule.MissingColumn && c.M.Assumes(isFromData) {
			r.AtEnd(func() { r.doubtIfAlsoFound(i) })
		}
		if finding.Status == lineage.Broken && finding.Rule == rule.WrongType && c.M.AssumesAbout(finding.Column) {
			finding.Status, finding.Reason = lineage.Unknown, PickedByValues
		}
		if finding.Status != lineage.Broken || !c.M.Swallowed(catcher(finding.Raises)) {
			continue
		}
		if c.M.Probing() && (c.Name == "select" || c.Operator || c.Bare) {
			r.Retract(i)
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
	"KeyError":                      {"LookupError"},
	"IndexError":                    {"LookupError"},
	"MergeError":                    {"ValueError"},
	"UndefinedVariableError":        {"NameError"},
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

// PickedByValues is why a column that a step cannot take need not make it fail.
const PickedByValues = "its values decide whether the code takes that column"

// doubtIfAlsoFound takes back the certainty of a missing column that the step does
// find in other branches, when it is the data that chooses between them.
func (r *Run) doubtIfAlsoFound(index int) {
	finding := &r.Recorder.Findings()[index]
	reads := r.Step(finding.Step, "", finding.At).Step.Reads
	if finding.Status == lineage.Broken && slices.ContainsFunc(reads, func(read lineage.Read) bool { return read.Name == finding.Column && !read.Missing }) {
		finding.Status = lineage.Unknown
	}
}
