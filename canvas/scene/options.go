package scene

import (
	"faultline/analysis"
	"faultline/canvas/internal/diagram"
)

// Ref names a thing in the picture by its Kind and by its ID in the lineage
// graph, so it stays good across a recheck. Its Column narrows a source or a step
// to one of the columns that it makes. The zero Ref names nothing.
type Ref = diagram.Ref

// Kind says what sort of thing a Ref names.
type Kind = diagram.Kind

// The kinds of thing in a picture.
const (
	Source   = diagram.Source
	Step     = diagram.Step
	Pipeline = diagram.Pipeline
	// Job is all the pipelines of one program. Its ID is their Job field.
	Job = diagram.Job
	// Shared is the lane of steps that several pipelines have, and Run a folded
	// run of steps. Each goes by the ID of its first step.
	Shared = diagram.Shared
	Run    = diagram.Run
	// Folder is the jobs in one of analysis.Result.Folders, by its path.
	Folder = diagram.Folder
)

// Detail says how much is drawn of what the user has not opened or closed.
type Detail = diagram.Detail

// The levels of detail.
const (
	// Auto is Columns for a small project, and coarser for a large one. For the largest it is a map of the folders.
	Auto = diagram.Auto
	// Columns draws every step, with the columns on its edges.
	Columns = diagram.Columns
	// Modules draws one box for each source and each pipeline.
	Modules = diagram.Modules
	// Overview draws one box for each source, job and output.
	Overview = diagram.Overview
)

// Options choose what a picture shows. The zero value shows the whole project.
type Options struct {
	Detail Detail
	// AffectedOnly leaves out the pipelines whose verdict is ok. After a change, at the Detail Auto, it draws the change's trail alone.
	AffectedOnly bool
	// Only, unless zero, keeps just the pipelines that touch this thing.
	Only Ref
	// Unfolded shows every unused column and every pass-through step.
	Unfolded bool
	// Shading, unless nil, colours the nodes by a metric.
	Shading *Shading
	// Trail, unless nil, is all that is drawn. It must be one of the same result.
	Trail *analysis.Trail
}

// Shading is a metric to colour nodes by: its Name for the legend, and its Values
// for any sources, source columns, steps and pipelines.
type Shading = diagram.Shading
