// Package scene turns the result of a check into a picture. One Scene feeds the
// screen, PNG, SVG, DOT and Mermaid, and none of it needs a display.
package scene

import (
	"errors"
	"io"

	"faultline/analysis"
)

// Scene is a laid-out picture. It never changes, so goroutines may share it.
type Scene struct{ result *analysis.Result }

// Build lays out a result. It may run on any goroutine.
func Build(result *analysis.Result, _ Options) *Scene { return &Scene{result} }

// Format is a kind of picture file, named by its extension.
type Format string

// The formats.
const (
	PNG     Format = ".png"
	SVG     Format = ".svg"
	DOT     Format = ".dot"
	Mermaid Format = ".mmd"
)

// ErrTooLarge says that a PNG small enough to open would be unreadable.
var ErrTooLarge = errors.New("the picture is too large for PNG")

// Style is the look of an exported picture. The zero value is light, at 2x.
type Style struct {
	Dark bool
	// Scale is a PNG's pixels for each unit of the scene.
	Scale float64
}

// Export writes the whole scene. The note is for the user, and is usually empty.
func (s *Scene) Export(io.Writer, Format, Style) (note string, err error) {
	return "", errors.ErrUnsupported
}

// Search lists the columns, steps, pipelines and sources that match a query.
func Search(*analysis.Result, string) []Ref { return nil }
