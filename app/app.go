// Package app is Faultline's window.
package app

import (
	"cmp"

	"faultline/app/internal/sample"
)

// Run opens the window and returns when it is closed. It must be called from
// the main goroutine.
//
// With no folder it shows the welcome screen. Each schema is a file, or
// SOURCE=FILE. Run fails if there is no display, and always in a build with
// the tag nogui.
func Run(folder string, schemas []string) error {
	return run(folder, schemas)
}

// Sample writes a fresh copy of a built-in example project to a temporary
// folder, and returns that folder. An empty name means the introductory one.
func Sample(name string) (string, error) {
	return sample.Unpack(cmp.Or(name, sample.First))
}
