// Package watch tells when a project's files, or schema files, have changed.
package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet gathers the many events of one save or one branch switch.
	quiet = 150 * time.Millisecond
	// patience keeps a file that never rests from putting the news off for ever.
	patience = 2 * time.Second
)

// Watcher watches folders, never files: an editor that saves by renaming a new
// file over the old would end a watch on the file itself.
type Watcher struct {
	events  *fsnotify.Watcher
	orders  chan order
	changed func()
	failed  func(error)
	// wanted holds the folders in which all changes count, and single files.
	wanted map[string]bool
	// folders are those that are watched, as they were then. A watch stays with a folder that is moved away.
	folders map[string]fs.FileInfo
	timer   *time.Timer
	// first is when the oldest change not yet reported came.
	first time.Time
}

type order struct {
	paths []string
	since time.Time
}

// New returns a watcher that calls changed and failed on a goroutine of its own.
func New(changed func(), failed func(error)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watching for changes: %w", err)
	}
	w := &Watcher{events: events, orders: make(chan order, 1), changed: changed, failed: failed, timer: time.NewTimer(quiet)}
	w.timer.Stop()
	go w.run()
	return w, nil
}

// Set replaces the folders and files to watch. They were read at the time
// since, so what has changed between then and now is reported too. Set never
// blocks, and must not be called from two goroutines.
func (w *Watcher) Set(paths []string, since time.Time) {
	select {
	case <-w.orders:
	default:
	}
	w.orders <- order{paths, since}
}

// Close stops the watcher.
func (w *Watcher) Close() error { return w.events.Close() }

func (w *Watcher) run() {
	for {
		select {
		case next := <-w.orders:
			w.follow(next)
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if event.Op != fsnotify.Chmod && w.matters(event.Name) {
				w.note()
			}
		case <-w.events.Errors:
			w.note() // events were lost, so anything may have changed
		case <-w.timer.C:
			w.first = time.Time{}
			w.changed()
		}
	}
}

func (w *Watcher) note() {
	if w.first.IsZero() {
		w.first = time.Now()
	}
	w.timer.Reset(min(quiet, patience-time.Since(w.first)))
}

func (w *Watcher) matters(path string) bool {
	return w.wanted[path] || w.wanted[filepath.Dir(path)] && !isScratch(filepath.Base(path))
}

// isScratch knows the files that editors and tools keep beside the real ones.
func isScratch(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".gitignore" || strings.HasPrefix(name, "#") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".log")
}

func (w *Watcher) follow(next order) {
	before, known := w.wanted, w.folders
	w.wanted, w.folders = map[string]bool{}, map[string]fs.FileInfo{}
	fresh := map[string]bool{}
	for _, path := range next.paths {
		w.wanted[path] = true
		// The folder above tells when this one is replaced.
		for _, folder := range []string{path, filepath.Dir(path)} {
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				w.folders[folder], fresh[folder] = info, fresh[folder] || !before[path]
			}
		}
	}
	watched := map[string]bool{}
	for _, folder := range w.events.WatchList() {
		if watched[folder] = os.SameFile(known[folder], w.folders[folder]); !watched[folder] {
			_ = w.events.Remove(folder) // it fails only if the watch has gone already
		}
	}
	var failure error
	for folder := range w.folders {
		if watched[folder] && !fresh[folder] {
			continue
		}
		switch err := w.events.Add(folder); {
		case err == nil && w.touched(folder, next.since):
			w.note()
		case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, fsnotify.ErrClosed), errors.Is(err, fs.ErrPermission) && !w.wanted[folder]:
		default:
			failure = fmt.Errorf("watching %s: %w", folder, err)
		}
	}
	if failure != nil {
		w.failed(failure)
	}
}

func (w *Watcher) touched(folder string, since time.Time) bool {
	entries, _ := os.ReadDir(folder) // a folder that has gone is news from its parent
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !w.matters(filepath.Join(folder, entry.Name())) {
			return false
		}
		info, err := entry.Info()
		return err == nil && info.ModTime().After(since)
	})
}
