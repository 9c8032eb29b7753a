package scene

// Kind says what sort of thing a Ref names.
type Kind string

// The kinds of thing in a picture.
const (
	Source   Kind = "source"
	Step     Kind = "step"
	Pipeline Kind = "pipeline"
	// Job is all the pipelines of one program. Its id is their Job field.
	Job Kind = "job"
	// Fold is a control that shows or hides detail, such as "12 unused columns".
	Fold Kind = "fold"
)

// Ref names a thing in the picture by its id in the lineage graph, so it stays
// good across a recheck. The zero Ref names nothing.
type Ref struct {
	Kind Kind
	ID   string
	// Column narrows a Source or a Step to one of the columns that it makes.
	Column string
}

// IsZero reports whether the Ref names nothing.
func (r Ref) IsZero() bool { return r == Ref{} }

// whole drops the column.
func (r Ref) whole() Ref { return Ref{Kind: r.Kind, ID: r.ID} }

// Detail says how much is drawn of what the user has not opened or closed.
type Detail string

// The levels of detail.
const (
	// Auto is Columns for a small project and Overview for a large one.
	Auto Detail = ""
	// Columns draws every step, with the columns on its edges.
	Columns Detail = "columns"
	// Modules draws one box for each source and each pipeline.
	Modules Detail = "modules"
	// Overview draws one box for each source, job and output.
	Overview Detail = "overview"
)

// Options choose what a Scene shows. The zero value shows the whole project.
type Options struct {
	Detail Detail
	// AffectedOnly leaves out the pipelines whose verdict is ok.
	AffectedOnly bool
	// Only, unless zero, keeps just the pipelines that touch this thing.
	Only Ref
	// Unfolded shows every unused column and every pass-through step.
	Unfolded bool
	// Open overrides Detail for single sources, jobs, pipelines and folds.
	Open map[Ref]bool
	// Shading, unless nil, colours the nodes by a metric.
	Shading *Shading
	// Marks are the results of policies, by the id of a pipeline or a source.
	Marks map[string]Mark
	// Previous is the scene that this one replaces. What the two share keeps its order.
	Previous *Scene
}

// Shading is a metric to colour nodes by.
type Shading struct {
	// Name titles the legend's scale.
	Name string
	// Values may name sources, their columns, steps and pipelines.
	Values map[Ref]float64
}

// Mark is what a policy decided for a pipeline or a source.
type Mark string

// The marks, as the picture spells them.
const (
	Blocks   Mark = "blocks"
	KeepBoth Mark = "keep both"
)
