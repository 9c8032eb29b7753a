// Package files lists a project's files, reads them as text, and replaces them safely.
package files

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"faultline/analysis/lineage"
)

// File is a regular file of the project.
type File struct {
	// Path is relative to the project's folder, with forward slashes.
	Path    string
	Size    int64
	ModTime time.Time
	// Revision is not zero for a file whose text is overlaid, and differs with
	// the text.
	Revision uint64
}

// Same reports whether two listings of a file show the same content.
func (f File) Same(other File) bool {
	return f.Path == other.Path && f.Size == other.Size && f.ModTime.Equal(other.ModTime) && f.Revision == other.Revision
}

// Set is a project's files at one moment: on disk, at a git commit, or either with some texts overlaid. It never changes.
type Set struct {
	// Root is the project's folder, as an absolute path.
	Root string
	// Only is the one file that was opened in place of a folder, or empty.
	// Files then holds it and what lies around it, which it may import or read.
	Only string
	// Files are sorted by path. Build output and ignored files are not among them.
	Files []File
	// Ignored are the files that git ignores, sorted. They are no source code,
	// but data is often among them.
	Ignored []File
	// Folders are those that Files were looked for in; the root is ".".
	Folders []string
	// Clones are those of them, but for the root, that are a git repository or a submodule.
	Clones []string
	// Problems are the folders and the archives that could not be listed.
	Problems []lineage.Problem

	// Recovered says what became of a fix whose writing was cut short, or is empty.
	Recovered string

	// past is nil for the disk.
	past    *commit
	overlay map[string]string
}

// List lists a folder, or the surroundings of one file.
func List(ctx context.Context, path string) (*Set, error) {
	root, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	info, err := os.Stat(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Cause(err))
	}
	set := &Set{Root: root}
	if !info.IsDir() {
		if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s: %w", path, ErrIrregular)
		}
		set.Root, set.Only = filepath.Dir(root), filepath.Base(root)
	}
	set.Recovered = recoverWrite(set.Root)
	if err := walk(ctx, set); err != nil {
		return nil, err
	}
	if set.Only != "" && !set.has(set.Only) {
		set.Files = append(set.Files, File{Path: set.Only, Size: info.Size(), ModTime: info.ModTime()})
		sortFiles(set.Files)
	}
	set.listArchives()
	return set, nil
}

// Cause strips the operation and the absolute path from an error of the file
// system, since our messages name the file in the user's own terms.
func Cause(err error) error {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		return failure.Err
	}
	return err
}

func sortFiles(files []File) {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

func (t *Set) index(path string) (int, bool) {
	return slices.BinarySearchFunc(t.Files, path, comparePath)
}

func comparePath(f File, path string) int { return strings.Compare(f.Path, path) }

func (t *Set) has(path string) bool {
	_, found := t.index(path)
	return found
}

// Find returns the listed file with this path.
func (t *Set) Find(path string) (File, bool) {
	if i, found := t.index(path); found {
		return t.Files[i], true
	}
	return File{}, false
}

// Abs returns the operating system's name for a path of the project.
func (t *Set) Abs(path string) string {
	if native := filepath.FromSlash(path); filepath.IsAbs(native) {
		return native
	}
	return filepath.Join(t.Root, filepath.FromSlash(path))
}

// Overlay returns a set in which these listed files have other texts, so that
// an edit can be checked before it is written.
func (t *Set) Overlay(texts map[string]string) *Set {
	edited := *t
	edited.Files = slices.Clone(t.Files)
	edited.overlay = make(map[string]string, len(t.overlay)+len(texts))
	maps.Copy(edited.overlay, t.overlay)
	for path, text := range texts {
		if i, found := t.index(path); found {
			edited.overlay[path] = text
			edited.Files[i].Size, edited.Files[i].Revision = int64(len(text)), revision(text)
		}
	}
	return &edited
}

func revision(text string) uint64 {
	hash := fnv.New64a()
	_, _ = io.WriteString(hash, text) // A hash takes any input.
	return hash.Sum64() | 1
}

// Paths lists those of its Files.
func (t *Set) Paths() []string {
	paths := make([]string, len(t.Files))
	for i, file := range t.Files {
		paths[i] = file.Path
	}
	return paths
}

// Stat describes a file or a folder as it is on disk now. It need not be listed.
func (t *Set) Stat(path string) (fs.FileInfo, error) { return os.Stat(t.Abs(path)) }

// Unchanged reports an error if a file on disk is not the one that was listed.
func (t *Set) Unchanged(path string) error {
	if t.InArchive(path) {
		return fmt.Errorf("%s lies in an archive, which is not written: export the notebook as source", path)
	}
	listed, _ := t.Find(path)
	if info, err := t.Stat(path); err != nil || !listed.Same(File{Path: path, Size: info.Size(), ModTime: info.ModTime()}) {
		return fmt.Errorf("%s %w", path, ErrChanged)
	}
	return nil
}
