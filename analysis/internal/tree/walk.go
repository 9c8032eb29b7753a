package tree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Limits on a listing. Ignored folders and the surroundings of a single file
// are listed only as far as is cheap, since a path can still be tried directly.
const (
	maxEntries = 2_000_000
	maxAside   = 20_000
)

type walker struct {
	tree *Tree
	// seen holds the real paths of the folders that links were followed into.
	seen           []string
	entries, aside int
}

// folder is one that waits to be listed.
type folder struct {
	path    string
	rules   *ignoreRules
	ignored bool
	// inSource says that it lies in a source root or in a Python package.
	inSource bool
	// besideBuild says that a build file stands beside it.
	besideBuild bool
}

// walk goes breadth first, so that a spent budget costs the deepest files.
func walk(ctx context.Context, tree *Tree) error {
	w := &walker{tree: tree}
	if real, err := filepath.EvalSymlinks(tree.Root); err == nil {
		w.seen = []string{real}
	}
	for queue := []folder{{path: "."}}; len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		at := queue[0]
		if w.aside > maxAside && (at.ignored || tree.Only != "") {
			continue
		}
		entries, err := os.ReadDir(tree.Abs(at.path))
		if err != nil {
			if at.path == "." && tree.Only == "" {
				return fmt.Errorf("%s: %w", tree.Root, Cause(err))
			}
			w.report(at, err)
		}
		if w.entries += len(entries); w.entries > maxEntries {
			return fmt.Errorf("%s: holds more than %d files: open a folder inside it", tree.Root, maxEntries)
		}
		queue = append(queue, w.list(at, entries)...)
	}
	sortFiles(tree.Files)
	sortFiles(tree.Ignored)
	slices.Sort(tree.Folders)
	return nil
}

func (w *walker) report(at folder, err error) {
	if at.ignored || w.tree.Only != "" || os.IsNotExist(err) {
		return
	}
	w.tree.Problems = append(w.tree.Problems, lineage.Problem{
		At: span.Span{File: at.path}, Message: "the folder cannot be listed: " + Cause(err).Error(),
	})
}

// list records a folder's files, and returns its folders.
func (w *walker) list(at folder, entries []fs.DirEntry) (inner []folder) {
	if at.path != "." && isGenerated(at, entries) {
		return nil
	}
	if at.ignored || w.tree.Only != "" {
		w.aside += len(entries)
	}
	if !at.ignored {
		w.tree.Folders = append(w.tree.Folders, at.path)
		if holds(entries, ".gitignore") {
			at.rules = at.rules.with(w.tree, at.path)
		}
	}
	hasBuild := holds(entries, buildFiles...)
	inSource := at.inSource && !hasBuild || path.Base(at.path) == "src" || holds(entries, "__init__.py")
	for _, entry := range entries {
		name := path.Join(at.path, entry.Name())
		info, ok := w.stat(name, entry)
		if !ok {
			continue
		}
		ignored := at.ignored || at.rules.match(name, info.IsDir())
		switch file := (File{Path: name, Size: info.Size(), ModTime: info.ModTime()}); {
		case info.IsDir():
			inner = append(inner, folder{name, at.rules, ignored, inSource, hasBuild})
		case ignored:
			w.tree.Ignored = append(w.tree.Ignored, file)
		default:
			w.tree.Files = append(w.tree.Files, file)
		}
	}
	return inner
}

// stat describes a file or a folder that is worth listing. A link to a folder
// is followed only if it leads somewhere new, which rules out loops and doubles.
func (w *walker) stat(name string, entry fs.DirEntry) (fs.FileInfo, bool) {
	if toolFolders[entry.Name()] {
		return nil, false
	}
	info, err := os.Stat(w.tree.Abs(name))
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil, false
	}
	if entry.Type()&fs.ModeSymlink == 0 || !info.IsDir() {
		return info, true
	}
	real, err := filepath.EvalSymlinks(w.tree.Abs(name))
	if err != nil || slices.ContainsFunc(w.seen, func(seen string) bool { return within(real, seen) || within(seen, real) }) {
		return nil, false
	}
	w.seen = append(w.seen, real)
	return info, true
}

func within(inner, outer string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}

func holds(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		return found
	})
}
