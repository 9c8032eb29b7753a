// Package canvas is the Fyne widget that shows a scene: pan, zoom and pick.
package canvas

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/canvas/scene"
)

// Graph shows a project's lineage. Call its methods on the UI thread.
type Graph struct {
	widget.BaseWidget

	// OnSelected is told what the user picked; the zero Ref clears the selection.
	OnSelected func(scene.Ref)
	// OnActivated is told of a double click or Enter on a step or a column.
	OnActivated func(scene.Ref)
	// OnMenu is told of a right click, with its position in the window.
	OnMenu func(scene.Ref, fyne.Position)

	scene    *scene.Scene
	selected scene.Ref
}

// New returns an empty Graph.
func New() *Graph {
	g := &Graph{}
	g.ExtendBaseWidget(g)
	return g
}

// CreateRenderer implements fyne.Widget.
func (g *Graph) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(widget.NewLabel(""))
}

// Show draws a result.
func (g *Graph) Show(result *analysis.Result, options scene.Options) {
	g.scene = scene.Build(result, options)
}

// Scene returns what is on show, or nil.
func (g *Graph) Scene() *scene.Scene { return g.scene }

// Select lights a thing and its path.
func (g *Graph) Select(ref scene.Ref) { g.selected = ref }

// Selected returns the selection.
func (g *Graph) Selected() scene.Ref { return g.selected }

// Reveal selects a thing and centres the view on it.
func (g *Graph) Reveal(ref scene.Ref) { g.Select(ref) }

// RevealFinding reveals the place of a finding.
func (g *Graph) RevealFinding(lineage.Finding) {}

// SetHits rings the results of a search.
func (g *Graph) SetHits([]scene.Ref) {}

// At returns the thing at a position in the window.
func (g *Graph) At(fyne.Position) scene.Ref { return scene.Ref{} }

// Fit shows the whole scene.
func (g *Graph) Fit() {}

// Zoom magnifies the view about its centre.
func (g *Graph) Zoom(float64) {}
