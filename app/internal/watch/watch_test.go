package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(t *testing.T, path string) {
	t.Helper()
	if err := os.WriteFile(path, []byte("x"), 0o644); err != nil {
		t.Fatal(err)
	}
}

// watching returns a function that waits for the next report.
func watching(t *testing.T, paths ...string) (reported func(what string)) {
	t.Helper()
	reports := make(chan struct{}, 100)
	w, err := New(func() { reports <- struct{}{} }, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	w.Set(paths, time.Time{})
	return func(what string) {
		t.Helper()
		select {
		case <-reports:
		case <-time.After(30 * time.Second):
			t.Fatal("no report of " + what)
		}
	}
}

func TestSavingByRenameIsSeenEveryTime(t *testing.T) {
	folder := t.TempDir()
	file, draft := filepath.Join(folder, "new.csv"), filepath.Join(folder, "draft")
	write(t, file)
	reported := watching(t, file)
	reported("a change from before the watch began")
	for range 2 {
		write(t, draft)
		if err := os.Rename(draft, file); err != nil {
			t.Fatal(err)
		}
		reported("a save")
	}
}

func TestWhatMatters(t *testing.T) {
	w := Watcher{wanted: map[string]bool{filepath.FromSlash("/p/src"): true, filepath.FromSlash("/downloads/new.csv"): true}}
	for path, want := range map[string]bool{
		"/p/src/A.java": true, "/p/src/.gitignore": true, "/p/src": true, "/downloads/new.csv": true,
		"/p/src/.A.java.swp": false, "/p/src/A.java~": false, "/p/src/derby.log": false, "/downloads/film.mp4": false,
	} {
		if got := w.matters(filepath.FromSlash(path)); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
