// Package assets holds the files that are built into the program.
package assets

import "embed"

// Icon is the program's icon, as a PNG drawn from icon.svg.
//
//go:embed icon.png
var Icon []byte

// Samples holds one small project in each folder under "samples". The first
// heading and paragraph of its README.md describe it, and its "incoming"
// folder holds the changed schema files.
//
//go:embed all:samples
var Samples embed.FS
