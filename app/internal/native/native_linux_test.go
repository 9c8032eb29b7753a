//go:build !nogui

package native

import (
	"syscall"
	"testing"
)

// COM must be initialised on the very thread that shows a dialog.
func TestDialogsRunOnThePreparedThread(t *testing.T) {
	prepared, shown, posted := 0, 0, make(chan func())
	d := start(func(do func()) { posted <- do }, func() { prepared = syscall.Gettid() })
	for range 3 {
		d.ask(func() (string, error) { shown = syscall.Gettid(); return "", nil }, func(string, error) {})
		if (<-posted)(); prepared == 0 || shown != prepared {
			t.Fatalf("thread %d was prepared, and %d shows the dialog", prepared, shown)
		}
	}
}
