package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

func takesEscapes(terminal *os.File) bool {
	console := windows.Handle(terminal.Fd())
	return enableEscapes(func(mode *uint32) error { return windows.GetConsoleMode(console, mode) }, func(mode uint32) error { return windows.SetConsoleMode(console, mode) })
}
