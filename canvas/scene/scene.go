// Package scene turns the result of a check into a picture. One Scene feeds the
// screen, PNG, SVG, DOT and Mermaid, and none of it needs a display.
package scene

import (
	"faultline/analysis"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/picture"
)

// Scene is a laid-out picture. It never changes, so goroutines may share it.
type Scene picture.Opaque

// Build lays out a result. It may run on any goroutine.
func Build(result *analysis.Result, options Options) *Scene {
	return (*Scene)(picture.Seal(picture.New(diagram.New(result, diagram.Options(options), nil), nil)))
}

func (s *Scene) picture() *picture.Picture { return (*picture.Opaque)(s).Open() }

// Search lists the columns, steps, pipelines and sources whose name or file
// contains a query, in any case. Exact names come first.
func Search(result *analysis.Result, query string) []Ref { return diagram.Search(result, query) }
