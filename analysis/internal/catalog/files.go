package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/schema"
)

// Version is one state of a source's schema.
type Version struct {
	// File is nil if the source's file cannot be read. Err then says why.
	File *schemafile.File
	Err  error
	// Name is what messages call it, and Origin says in words where it comes from.
	Name, Origin string
	// Script is the project's DDL file that defined it, if one did.
	Script string
	// Path is the project's data file or folder that it was read from, if it was.
	Path string
	// Past says that git has given it.
	Past bool
	// Exported is the table's name in the catalog's export that gave it, if one did.
	Exported string
	// defined says that it is what a CREATE TABLE in the project gives.
	defined bool
}

// Described returns the version that has just these columns.
func Described(columns []schema.Column, origin string) *Version {
	return &Version{File: &schemafile.File{Columns: columns}, Name: origin, Origin: origin}
}

// Memory is what a project remembers of its sources, by their ids.
type Memory struct {
	// Snapshot holds the schemas that were saved as the baseline.
	Snapshot map[string]*Version
	// Bindings name the project's file that a source stands for.
	Bindings map[string]string
	// Pinned holds the project's own schemas as they were when it was opened.
	Pinned map[string]*Version
	// Links put tables over paths.
	Links []Link
	// Facts are what the user has said of sources without a schema.
	Facts map[string][]Assumed
	// Then, unless nil, is the commit that the project's files are those of.
	Then *Revision
}

// Files finds and reads a project's data files, each at most once. All checks
// of the project share it.
type Files struct {
	Memory
	tree        *files.Set
	severalJobs bool
	*layout
	// models holds the saved models that were read.
	models sync.Map
	loads  *loads
}

// loads holds the files that were read. It outlasts a reload of the project.
type loads struct {
	mutex  sync.Mutex
	byPath map[string]*load
}

type load struct {
	stamp   string
	version func() *Version
	// checked says that the stamp was compared since the last reload.
	checked bool
}

// NewFiles indexes a project's files. It takes over what previous, which may be
// nil, has read from files that are unchanged.
func NewFiles(project *files.Set, memory Memory, previous *Files) *Files {
	f := &Files{Memory: memory, tree: project, loads: &loads{byPath: map[string]*load{}}}
	if previous != nil {
		previous.loads.mutex.Lock()
		defer previous.loads.mutex.Unlock()
		for key, old := range previous.loads.byPath {
			f.loads.byPath[key] = &load{stamp: old.stamp, version: old.version}
		}
	}
	if f.index(nil); previous != nil && f.locatesAs(previous) {
		f.layout = previous.layout
	}
	return f
}

// including returns a view that knows further names, such as those of files
// that were deleted since some revision.
func (f *Files) including(past []string) *Files {
	wider := &Files{Memory: f.Memory, tree: f.tree, loads: f.loads}
	wider.index(past)
	return wider
}

// own reads the project's file at a place, or returns nil if there is none.
func (f *Files) own(at place) *Version {
	if at.path == "" {
		return nil
	}
	if f.Then != nil {
		if version := f.Then.changed(at); version != nil {
			return version
		}
	}
	key := at.path + "\x00" + strings.Join(at.parts[:min(len(at.parts), 8)], "\x00")
	f.loads.mutex.Lock()
	current := f.loads.byPath[key]
	if current == nil || !current.checked {
		if stamp := f.stamp(at); current == nil || current.stamp != stamp {
			set := f.tree
			current = &load{stamp: stamp, version: sync.OnceValue(func() *Version { return readPlace(set, at) })}
		}
		current.checked, f.loads.byPath[key] = true, current
	}
	f.loads.mutex.Unlock()
	return current.version()
}

// stamp differs when a file, or any listed file of a folder, has changed.
func (f *Files) stamp(at place) string {
	info, err := f.tree.Stat(at.path)
	if err != nil {
		return ""
	}
	size, latest := info.Size(), info.ModTime().UnixNano()
	if info.IsDir() {
		prefix := strings.TrimPrefix(at.path+"/", "./")
		for _, listed := range [][]files.File{f.tree.Files, f.tree.Ignored} {
			i, _ := slices.BinarySearchFunc(listed, prefix, func(file files.File, p string) int { return strings.Compare(file.Path, p) })
			for ; i < len(listed) && strings.HasPrefix(listed[i].Path, prefix); i++ {
				size, latest = size+listed[i].Size, latest+listed[i].ModTime.UnixNano()
			}
		}
	}
	return fmt.Sprint(size, latest)
}

// readPlace reads a place from disk.
func readPlace(set *files.Set, at place) *Version {
	name, shown := set.Abs(at.path), at.path
	if at.parts != nil {
		shown = path.Join(at.path, at.parts[0])
	}
	if _, err := set.Stat(shown); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var file *schemafile.File
	var err error
	if at.parts != nil {
		file, err = schemafile.ReadParts(name, at.parts)
	} else {
		file, err = schemafile.Read(name)
	}
	return &Version{File: file, Err: err, Name: shown, Path: at.path, Origin: "the project's " + shown}
}

// Folders lists the folders that data has been read from.
func (f *Files) Folders() []string {
	f.loads.mutex.Lock()
	defer f.loads.mutex.Unlock()
	var folders []string
	for key := range f.loads.byPath {
		name, _, _ := strings.Cut(key, "\x00")
		for _, folder := range []string{name, path.Dir(name)} {
			if info, err := f.tree.Stat(folder); err == nil && info.IsDir() {
				folders = append(folders, folder)
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}
