package watch

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
)

// poll looks at the folders that the system does not watch, and notes a change in any.
func (w *Watcher) poll() {
	for folder, was := range w.polled {
		if w.polled[folder] = w.digest(folder); w.polled[folder] != was {
			w.note()
		}
	}
}

// digest sums up the names, sizes and times of what matters in a folder.
func (w *Watcher) digest(folder string) uint64 {
	hash := fnv.New64a()
	entries, _ := os.ReadDir(folder) // One that has gone has the digest of an empty one.
	for _, entry := range entries {
		if !w.matters(filepath.Join(folder, entry.Name())) {
			continue
		}
		// A folder's own time moves with the scratch files in it.
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
		}
		fmt.Fprintln(hash, entry.Name())
	}
	return hash.Sum64()
}

// descriptors counts those that kqueue opens to watch a folder: one for itself, and one for each entry.
func descriptors(folder string) int {
	entries, _ := os.ReadDir(folder)
	return 1 + len(entries)
}
