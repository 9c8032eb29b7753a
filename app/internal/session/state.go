// Package session is the window without its widgets: one State, and the intents
// that change it. Whatever takes time runs in the background.
package session

import (
	"maps"

	"faultline/analysis"
	"faultline/analysis/span"
	"faultline/app/internal/listing"
	"faultline/app/internal/prefs"
	"faultline/app/internal/viewmodel"
	"faultline/canvas/scene"
)

// State is all that the window shows. What it points to never changes, so a
// panel can tell by comparing whether it must draw again.
type State struct {
	// Folder is what was opened, and Digest its last good result. On the
	// welcome screen they are empty.
	Folder string
	Digest *viewmodel.Digest
	// Scenario is what Digest answers.
	Scenario         *Scenario
	CanUndo, CanRedo bool
	// Suggested are the changed schemas that come with a sample.
	Suggested []string
	// Branches are those of the git repository around the project, the latest first.
	Branches []string

	Work   Work
	Notice *Notice
	// Question asks which source a schema or a change is for.
	Question   *Question
	Preview    *Preview
	CanUndoFix bool
	Contracts  *Contracts
	Ranking    *Ranking
	PolicyFile PolicyFile
	// Unwatched says why saving a file will not recheck, if it will not.
	Unwatched string

	Selection Selection
	// Story is that of the selected column, once it has been traced.
	Story *Story
	Code  *Code
	View  View
	Prefs prefs.Prefs
}

// Title returns the window's title, which states the result.
func (s State) Title() string {
	if s.Digest == nil {
		return "Faultline"
	}
	return s.Digest.Name + ": " + s.Digest.Headline() + " - Faultline"
}

// Work is what is going on in the background. The zero Work is nothing.
type Work struct {
	Label, Phase string
	// Done and Total count the parts of it; Total is zero if that is not known.
	Done, Total int
}

// Notice is a message over the foot of the window.
type Notice struct {
	Text   string
	Failed bool
	// Action names a way on, and Act takes it.
	Action string
	Act    func()
	// passing marks a failed reload, which the next good one takes back.
	passing bool
}

// Question is a check that waits for the user to choose a source.
type Question struct {
	*analysis.BindingError
	job job
}

// Selection is what the user is looking at.
type Selection struct {
	Ref     scene.Ref
	Finding viewmodel.FindingKey
	// Reveals counts the times that the graph was asked to centre on it.
	Reveals int
}

// Code is the source text around the selection.
type Code struct {
	At    span.Span
	Lines []listing.Line
	// Widest is the length of the longest line.
	Widest int
	// Failure says why there are no lines.
	Failure string
}

// Tab is a page of the middle or of the side of the window.
type Tab string

// The tabs.
const (
	Graph    Tab = "Graph"
	Contract Tab = "Contract"
	Risk     Tab = "Risk"

	Findings Tab = "Findings"
	Schema   Tab = "Schema"
	Details  Tab = "Details"
	Policy   Tab = "Policy"
)

// View is how the user has chosen to look at the project.
type View struct {
	Middle, Side Tab
	Detail       scene.Detail
	AffectedOnly bool
	Unfolded     bool
	// Story, unless nil, is all that the graph shows.
	Story *Story
	// Around, unless zero, is the thing whose surroundings the graph shows, in place of a large project's map.
	Around scene.Ref
	// Filter narrows the list of datasets and jobs.
	Filter string
	// Shade names the metric that colours the graph, if one does.
	Shade string
	// RiskOfModules chooses between the two tables of risk.
	RiskOfModules            bool
	columnOrder, moduleOrder viewmodel.Order
	Folds                    *Folds
}

func firstView() View {
	return View{Middle: Graph, Side: Findings, columnOrder: viewmodel.Order{By: viewmodel.Breaks}, moduleOrder: viewmodel.Order{By: "Transitive degree in"}}
}

// Order returns the order of the table of risk that is on show.
func (v *View) Order() *viewmodel.Order {
	if v.RiskOfModules {
		return &v.moduleOrder
	}
	return &v.columnOrder
}

// Folds holds the groups in the panels that the user has opened or closed.
type Folds struct{ open map[string]bool }

// Open reports whether a group is open, given how it is at first.
func (f *Folds) Open(key string, atFirst bool) bool {
	if f != nil {
		if open, ok := f.open[key]; ok {
			return open
		}
	}
	return atFirst
}

func (f *Folds) with(key string, open bool) *Folds {
	next := &Folds{open: map[string]bool{}}
	if f != nil {
		maps.Copy(next.open, f.open)
	}
	next.open[key] = open
	return next
}
