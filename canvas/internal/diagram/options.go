package diagram

import "faultline/analysis"

// Kind says what sort of thing a Ref names.
type Kind string

// The kinds of thing.
const (
	Source   Kind = "source"
	Step     Kind = "step"
	Pipeline Kind = "pipeline"
	Job      Kind = "job"
	// Shared is the lane of steps that several pipelines have, by its first step.
	Shared Kind = "shared"
	// Run is a folded run of steps, by its first.
	Run Kind = "run"
	// Folder is the jobs in one, by its path. Inputs and Outputs are the datasets that come to it from outside, and that it writes.
	Folder  Kind = "folder"
	Inputs  Kind = "inputs"
	Outputs Kind = "outputs"
)

// Ref names a thing by its id in the lineage graph.
type Ref struct {
	Kind Kind
	ID   string
	// Column narrows a Source or a Step to one of the columns that it makes.
	Column string
}

// IsZero reports whether the Ref names nothing.
func (r Ref) IsZero() bool { return r == Ref{} }

// Whole drops a Ref's column.
func Whole(r Ref) Ref { return Ref{Kind: r.Kind, ID: r.ID} }

// Detail says how much is drawn of what the user has not opened or closed.
type Detail string

// The levels of detail.
const (
	Auto     Detail = ""
	Columns  Detail = "columns"
	Modules  Detail = "modules"
	Overview Detail = "overview"
	// Folders is what Auto comes to for a large platform.
	Folders Detail = "folders"
)

// Options choose what a diagram holds. Package scene explains them.
type Options struct {
	Detail       Detail
	AffectedOnly bool
	Only         Ref
	Unfolded     bool
	Shading      *Shading
	Trail        *analysis.Trail
}

// Shading is a metric to colour nodes by.
type Shading struct {
	// Name titles the legend's scale.
	Name string
	// Values may name sources, their columns, steps and pipelines.
	Values map[Ref]float64
}
