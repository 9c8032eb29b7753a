// Package job is one run of one entry: its reads, outputs, escapes, blind spots and pipelines. It
// stands between the engine, which knows no library, and the libraries, which know no other job.
package job

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Options are the world around a job.
type Options struct {
	Catalog *catalog.ReadLog
	// Upstream is what the jobs before this one have left.
	Upstream Outputs
	// Values are what the user has supplied for names that only run time knows.
	Values map[string][]string
	// Uncalled says that nothing is known to call the entry, so that its arguments may be any.
	Uncalled bool
	// IsNotebook tells of a file of the project.
	IsNotebook func(file string) bool
	// Major is the major version of Spark that the job runs on.
	Major int
	// Added are the columns that opaque steps add, by the step's name or its "file:line".
	Added map[string][]string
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

// Job is one run of one entry. It knows of other jobs only through its Options, and
// serves one goroutine.
type Job struct {
	Options
	// Name is the job's in pipelines, and file that of its entry.
	Name, File string
	Recorder   *frame.Recorder
	Exchange   exchange
	Tables     tables
	// Fits are the ML pipelines that the job has trained or loaded.
	Fits []*Fit
	// IsLearner reports whether the stages of a kind predict, so that a pipeline is named after them.
	IsLearner func(kind string) bool
	// Cached are the frames that are kept whole.
	Cached []*frame.Frame
	// Recognised are the unknown values that a library has recognised by their use, and
	// derived those that unknown code has made of a frame.
	Recognised map[*eval.Unknown]eval.Value
	Derived    map[*eval.Unknown]Derivation

	libraries []eval.Library
	// frames are all that the job has made, in order.
	frames    []*frame.Frame
	pipelines []*lineage.Pipeline
	// added is what libraries have built without frames, and needs what that asks of sources.
	added lineage.Graph
	needs []evidence.Need
	links []link
	// retracted are the indexes of the findings that do not count.
	retracted map[int]bool
	// checks and unlisted wait for the end of the job.
	checks         []func()
	unknownOutputs []unknownOutput
	// openSources says of each source that was read whether it lacks a schema.
	openSources words.Set
	// changing are the names, in lower case, of their columns that a change is about.
	changing words.Set
	// guesses are by the source. described has the sources whose columns are known from more than
	// code, and observedOpen says of each step whose columns the program has asked for whether some are not known.
	guesses                 map[string]frame.Guess
	described, observedOpen words.Set
	// inferred are the columns of the CSV files, with the types that their values have.
	inferred map[string][]schema.Column
	// tables are the ids that it has read or written as tables.
	tables words.Set
	// suppliedSteps are the keys of Added that were used.
	suppliedSteps words.Set
	// observed are the frames whose columns the program has looked at lately, the latest last.
	observed []*frame.Frame
	// rendered are the unknown values that show all of a frame's columns.
	rendered map[*eval.Unknown]*frame.Frame
	inner    []rebase
	passages []sql.Passage
	// unread are the places where evaluation gave up, and raised those where the program
	// throws because of columns that are in no frame.
	unread, raised []lineage.Finding
}

// New starts a job, which pipelines call name, and whose entry is in a file.
func New(name, file string, options Options) *Job {
	j := &Job{
		Options: options, Name: name, File: file, Recorder: frame.NewRecorder(frame.Defaults(options.Major)), Exchange: exchange{others: options.Upstream},
		Recognised: map[*eval.Unknown]eval.Value{}, Derived: map[*eval.Unknown]Derivation{}, retracted: map[int]bool{}, openSources: words.Set{}, suppliedSteps: words.Set{},
		changing: words.Set{}, guesses: map[string]frame.Guess{}, observedOpen: words.Set{}, tables: words.Set{}, described: words.Set{}, inferred: map[string][]schema.Column{},
		rendered: map[*eval.Unknown]*frame.Frame{},
	}
	j.Tables.run, j.Recorder.Evidence, j.Recorder.Before = j, options.Evidence, options.Before
	return j
}

// Start gives the libraries to a machine whose host the job is.
func (j *Job) Start(m *eval.Machine, libraries []Library) {
	j.Recorder.Condition = m.Condition
	j.Tables.open()
	if m.Command != nil {
		for name, value := range m.Command.Parameters {
			j.Tables.Session.Set(name, value)
		}
	}
	for _, library := range libraries {
		j.libraries = append(j.libraries, library.Start(j, m)...)
	}
	m.Libraries = j.libraries
}

// Conclude does what is left when the machine has reached the end of the program.
func (j *Job) Conclude(m *eval.Machine) {
	for _, library := range j.libraries {
		if finisher, ok := library.(Finisher); ok {
			finisher.Finish(m)
		}
	}
	for _, check := range j.checks {
		check()
	}
	j.ReportUnknownOutputs(false)
}

// AtEnd puts off a check that depends on what the job goes on to do.
func (j *Job) AtEnd(check func()) { j.checks = append(j.checks, check) }

// Keep notes a frame that the program has been handed. Only such frames become pipelines.
func (j *Job) Keep(f *frame.Frame) { j.frames = append(j.frames, f) }

// HasFrames reports whether the job has kept any.
func (j *Job) HasFrames() bool { return len(j.frames) > 0 }

// Retract takes back the finding at an index, which the program has provoked to learn about a frame.
func (j *Job) Retract(index int) { j.retracted[index] = true }

// beginStep starts a step of no particular operation, or enters it again.
func (j *Job) beginStep(id, kind string, at span.Span) *frame.Op {
	return j.Recorder.Begin(id, kind, lineage.OpOther, at)
}

// rebase replaces the start of an id.
type rebase struct{ from, to string }

// ID is the id of the step that a call makes.
func (j *Job) ID(c *eval.Call) string {
	id := c.ID()
	for _, inner := range slices.Backward(j.inner) {
		if rest, ok := strings.CutPrefix(id, inner.from); ok {
			return inner.to + rest
		}
	}
	return id
}

// Within has the ids that start with from start with to instead, until the result is called.
func (j *Job) Within(from, to string) (leave func()) {
	j.inner = append(j.inner, rebase{from, to})
	return func() { j.inner = j.inner[:len(j.inner)-1] }
}
