// Package quietlog keeps Fyne quiet while the program starts. Under the locale C,
// which most containers have, Fyne's init logs three lines before any command runs.
//
// Of the packages that are ready, Go initialises the first by import path. So this
// one runs as soon as package log has, and ahead of all of Fyne's that use it.
package quietlog

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End lets messages through again. Call it from the init of a package that imports Fyne.
func End() { log.SetOutput(os.Stderr) }
