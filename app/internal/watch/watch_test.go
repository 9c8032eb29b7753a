package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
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
	w, err := New(func() { reports <- struct{}{} })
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

// windowsLike answers Add only once an event has been taken, as Windows does when its channel is full.
type windowsLike struct {
	events chan fsnotify.Event
	added  chan string
}

func (n windowsLike) Add(folder string) error {
	n.events <- fsnotify.Event{Name: filepath.Join(folder, ".swap"), Op: fsnotify.Write}
	n.added <- folder
	return nil
}

func (windowsLike) Remove(string) error { return nil }
func (windowsLike) WatchList() []string { return nil }
func (n windowsLike) Close() error      { close(n.events); return nil }

func await[T any](t *testing.T, from chan T, what string) (got T) {
	t.Helper()
	select {
	case got = <-from:
	case <-time.After(30 * time.Second):
		t.Fatal(what)
	}
	return got
}

func TestAddingGoesOnWhileEventsCome(t *testing.T) {
	n := windowsLike{make(chan fsnotify.Event), make(chan string)}
	w := start(system{notifier: n, events: n.events, interval: time.Hour}, func() {})
	defer w.Close()
	w.Set([]string{t.TempDir()}, time.Now())
	await(t, n.added, "Add waits for ever")
	await(t, n.added, "the folder above is not watched")
}

func TestFoldersPastTheLimitArePolled(t *testing.T) {
	folder, reports := t.TempDir(), make(chan struct{}, 100)
	for _, name := range []string{"a.py", "b.py", "c.py"} {
		write(t, filepath.Join(folder, name))
	}
	n := windowsLike{make(chan fsnotify.Event), make(chan string, 2)}
	w := start(system{notifier: n, events: n.events, mostOpen: 3, interval: time.Millisecond}, func() { reports <- struct{}{} })
	defer w.Close()
	w.Set([]string{folder}, time.Time{})
	await(t, reports, "a change from before is not reported")
	write(t, filepath.Join(folder, "d.py"))
	await(t, reports, "a new file is not reported")
	if added := await(t, n.added, "nothing is watched"); added != filepath.Dir(folder) || len(n.added) > 0 {
		t.Errorf("%s is watched, and %d more", added, len(n.added))
	}
}
