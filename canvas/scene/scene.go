// Package scene turns the result of a check into a picture. The same shapes feed
// the screen, PNG and SVG, and none of it needs a display.
package scene

import (
	"faultline/analysis"
	"faultline/canvas/internal/diagram"
)

// DrawsFolders reports whether a project is so large that its picture at the Detail Auto is a map of its folders.
func DrawsFolders(result *analysis.Result) bool { return diagram.DrawsFolders(result) }

// Search lists the columns, steps, pipelines and sources whose name or file
// contains a query, in any case. Exact names come first.
func Search(result *analysis.Result, query string) []Ref { return diagram.Search(result, query) }
