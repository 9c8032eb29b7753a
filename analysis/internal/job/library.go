package job

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/lineage"
)

// Library is an API that programs build pipelines with. It is all that the engine knows of one.
type Library interface {
	// Keywords are words of which a file that uses the library has at least one.
	Keywords() []string
	// Use tells from a file's text alone whether it is worth parsing.
	Use(text string) Use
	// ShowsColumns reports whether a text may have columns, if a file that it imports gives it the library.
	ShowsColumns(text string) bool
	// Hint says what a name shows of the function that mentions it.
	Hint(name string) Hint
	// Start returns what answers one job's calls. Each may also be a Finisher and a Guesser.
	Start(*Job, *eval.Machine) []eval.Library
}

// Use is what a file has to do with a library, from the least on.
type Use int

const (
	// Unrelated is a file that does not mention it.
	Unrelated Use = iota
	// Mentions says that the file has no columns, unless another gives it some. It is parsed when a job needs it.
	Mentions
	// Uses says that the file is parsed from the start.
	Uses
	// Implements says that the file is a copy of the library's own source, which is not to be followed.
	Implements
)

// Hint is a set of the bits below.
type Hint int

const (
	// StartsWork says that the function reads data or builds a stage, and so is worth running though nothing calls it.
	StartsWork Hint = 1 << iota
	// NamesColumns says that it is listed as left out if no job reaches it.
	NamesColumns
	// BuildsPipeline says that it is worth running even in a test.
	BuildsPipeline
	// Transforms says that it works on a frame, and so has needs even if only a framework calls it.
	Transforms
)

// Finisher is a library that has work left when the program has ended.
type Finisher interface{ Finish(*eval.Machine) }

// Guesser is a library that can make something of a call which no library knows. Any
// frames among its arguments have escaped by then. It returns nil if it cannot.
type Guesser interface {
	Guess(c *eval.Call, hasFrames bool) eval.Value
}

// Framed is a value that holds a frame, so that the frame can escape with it.
type Framed interface {
	// HandOver returns the frame that unknown code gets, or nil if the value has let it escape itself.
	HandOver(*eval.Call) *frame.Frame
}

// Format finds the pipelines that are written down in some other form than code. An error ends the opening of the project.
type Format func(*files.Set) ([]*Document, error)

// Document is one such file or folder. It runs as a job of its own.
type Document struct {
	Name, Path string
	Rank       Rank
	// Major, unless 0, is the major version of Spark that it was made with.
	Major    int
	Problems []lineage.Problem
	// Texts are those of the files that it was read from, by their paths.
	Texts map[string]string
	// Run does the job. The machine has all libraries, and no program.
	Run func(*Job, *eval.Machine)
}

// Rank says how a document stands to the project's code.
type Rank int

const (
	// Beside adds it to the code's jobs.
	Beside Rank = iota
	// Instead makes it the whole project.
	Instead
	// Otherwise counts it only in a project that has nothing else.
	Otherwise
)

// Graph is where a library adds the steps, pipelines and findings that it makes itself, without frames.
func (j *Job) Graph() *lineage.Graph { return &j.added }

// ReportOnAll adds a finding that stops the program, and so holds for every pipeline in Graph.
func (j *Job) ReportOnAll(finding lineage.Finding) {
	if !slices.ContainsFunc(j.raised, func(f lineage.Finding) bool { return f.Key() == finding.Key() }) {
		j.raised = append(j.raised, finding)
	}
}

// Sources is the catalog for such a library.
func (j *Job) Sources() catalog.Reader { return sourceReader{j.Catalog, j} }

type sourceReader struct {
	*catalog.ReadLog
	job *Job
}

func (r sourceReader) Need(source, column string) string {
	only := []string{source}
	r.job.needs = append(r.job.needs, evidence.Need{Column: column, Sources: only, Choice: evidence.Choice{Sources: only, Decided: true}})
	return column
}
