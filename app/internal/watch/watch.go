// Package watch tells when a project's files, or schema files, have changed.
package watch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet gathers the many events of one save or one branch switch.
	quiet = 150 * time.Millisecond
	// patience keeps a file that never rests from putting the news off for ever.
	patience = 2 * time.Second
)

// notifier is what is used of fsnotify's watcher.
type notifier interface {
	Add(folder string) error
	Remove(folder string) error
	WatchList() []string
	Close() error
}

// system is how changes are heard of.
type system struct {
	notifier
	events <-chan fsnotify.Event
	errors <-chan error
	// mostOpen, unless zero, says that a watch holds every file of its folder open, and how many may be.
	mostOpen int
	// interval is how often the folders are polled that cannot be watched.
	interval time.Duration
}

// Watcher watches folders, never files: an editor that saves by renaming a new
// file over the old would end a watch on the file itself.
type Watcher struct {
	system
	orders  chan order
	changed func()
	// mutex guards wanted, timer and first, which the goroutine that drains the events uses too.
	mutex sync.Mutex
	// wanted holds the folders in which all changes count, and single files.
	wanted map[string]bool
	// folders are those that are watched, as they were then. A watch stays with a folder that is moved away.
	folders map[string]fs.FileInfo
	// polled are the others, each with its latest digest.
	polled map[string]uint64
	timer  *time.Timer
	// first is when the oldest change not yet reported came.
	first time.Time
}

type order struct {
	paths []string
	since time.Time
}

// New returns a watcher that calls changed on a goroutine of its own.
func New(changed func()) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watching for changes: %w", err)
	}
	s := system{notifier: events, events: events.Events, errors: events.Errors, interval: patience}
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		s.mostOpen = 2000
	}
	return start(s, changed), nil
}

func start(s system, changed func()) *Watcher {
	w := &Watcher{system: s, orders: make(chan order, 1), changed: changed, timer: time.NewTimer(quiet)}
	w.timer.Stop()
	closed := make(chan struct{})
	go w.drain(closed)
	go w.run(closed)
	return w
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

// drain never calls Add or Remove. On Windows those wait for the goroutine that sends the events.
func (w *Watcher) drain(closed chan<- struct{}) {
	defer close(closed)
	for {
		select {
		case event, open := <-w.events:
			if !open {
				return
			}
			if event.Op != fsnotify.Chmod && w.matters(event.Name) {
				w.note()
			}
		case <-w.errors:
			w.note() // events were lost, so anything may have changed
		}
	}
}

func (w *Watcher) run(closed <-chan struct{}) {
	ticks := time.NewTicker(w.interval)
	defer ticks.Stop()
	for {
		select {
		case <-closed:
			return
		case next := <-w.orders:
			w.follow(next)
		case <-ticks.C:
			w.poll()
		case <-w.timer.C:
			w.mutex.Lock()
			w.first = time.Time{}
			w.mutex.Unlock()
			w.changed()
		}
	}
}

func (w *Watcher) note() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.first.IsZero() {
		w.first = time.Now()
	}
	w.timer.Reset(min(quiet, patience-time.Since(w.first)))
}

func (w *Watcher) matters(path string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.wanted[path] || w.wanted[filepath.Dir(path)] && !isScratch(filepath.Base(path))
}

// isScratch knows the files that editors and tools keep beside the real ones.
func isScratch(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".gitignore" || strings.HasPrefix(name, "#") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".log")
}

func (w *Watcher) follow(next order) {
	w.poll() // What has changed since the last look would be lost.
	known, wanted, fresh := w.folders, map[string]bool{}, map[string]bool{}
	w.folders, w.polled = map[string]fs.FileInfo{}, map[string]uint64{}
	for _, path := range next.paths {
		wanted[path] = true
		// The folder above tells when this one is replaced.
		for _, folder := range []string{path, filepath.Dir(path)} {
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				w.folders[folder], fresh[folder] = info, fresh[folder] || !w.wanted[path]
			}
		}
	}
	w.mutex.Lock()
	w.wanted = wanted
	w.mutex.Unlock()
	affordable, watched := w.affordable(), map[string]bool{}
	for _, folder := range w.WatchList() {
		if watched[folder] = affordable[folder] && os.SameFile(known[folder], w.folders[folder]); !watched[folder] {
			_ = w.Remove(folder) // it fails only if the watch has gone already
		}
	}
	for folder := range w.folders {
		if watched[folder] && !fresh[folder] {
			continue
		}
		// Linux refuses a watch past its own limit.
		if !affordable[folder] || w.Add(folder) != nil {
			w.polled[folder] = w.digest(folder)
		}
		if (fresh[folder] || !os.SameFile(known[folder], w.folders[folder])) && w.touched(folder, next.since) {
			w.note()
		}
	}
}

// affordable picks the folders that can be watched.
func (w *Watcher) affordable() map[string]bool {
	picked, left := map[string]bool{}, w.mostOpen
	for _, folder := range slices.Sorted(maps.Keys(w.folders)) {
		if w.mostOpen == 0 {
			picked[folder] = true
		} else if cost := descriptors(folder); cost <= left {
			picked[folder], left = true, left-cost
		}
	}
	return picked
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
