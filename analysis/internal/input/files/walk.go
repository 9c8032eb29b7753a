package files

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"faultline/analysis/internal/parallel"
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
	tree *Set
	// seen holds the real paths of the folders that links were followed into.
	seen           []string
	entries, aside int
}

// walk goes breadth first, so that a spent budget costs the deepest files.
func walk(ctx context.Context, tree *Set) error {
	w := &walker{tree: tree}
	if real, err := filepath.EvalSymlinks(tree.Root); err == nil {
		w.seen = []string{real}
	}
	const batch = 256
	for queue := []folder{{path: "."}}; len(queue) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		listings := make([]listing, min(len(queue), batch))
		parallel.Each(len(listings), func(i int) {
			if !w.isSpent(queue[i]) {
				listings[i] = tree.list(queue[i])
			}
		})
		for i, found := range listings {
			inner, err := w.take(queue[i], found)
			if err != nil {
				return err
			}
			queue = append(queue, inner...)
		}
		queue = queue[len(listings):]
	}
	sortFiles(tree.Files)
	sortFiles(tree.Ignored)
	slices.Sort(tree.Folders)
	slices.Sort(tree.Clones)
	return nil
}

func (w *walker) report(at folder, err error) {
	if w.isAside(at) || os.IsNotExist(err) {
		return
	}
	w.tree.Problems = append(w.tree.Problems, lineage.Problem{
		At: span.Span{File: at.path}, Message: "the folder cannot be listed: " + Cause(err).Error(),
	})
}

// isAside reports whether a folder is listed only as far as is cheap.
func (w *walker) isAside(at folder) bool { return at.ignored || w.tree.Only != "" }

func (w *walker) isSpent(at folder) bool { return w.aside > maxAside && w.isAside(at) }

// take records a folder's files, and returns its folders.
func (w *walker) take(at folder, found listing) (inner []folder, err error) {
	switch {
	case w.isSpent(at):
		return nil, nil
	case found.err != nil && at.path == "." && w.tree.Only == "":
		return nil, fmt.Errorf("%s: %w", w.tree.Root, Cause(found.err))
	case found.err != nil:
		w.report(at, found.err)
	}
	if w.entries += found.entries; w.entries > maxEntries {
		return nil, fmt.Errorf("%s: holds more than %d files: open a folder inside it", w.tree.Root, maxEntries)
	}
	if found.generated {
		return nil, nil
	}
	if w.isAside(at) {
		w.aside += found.entries
	}
	if !at.ignored {
		w.tree.Folders = append(w.tree.Folders, at.path)
	}
	if found.isClone && !at.ignored {
		w.tree.Clones = append(w.tree.Clones, at.path)
	}
	w.tree.Files, w.tree.Ignored = append(w.tree.Files, found.files...), append(w.tree.Ignored, found.ignored...)
	return slices.DeleteFunc(found.folders, func(inner folder) bool { return inner.linked && !w.leadsSomewhereNew(inner.path) }), nil
}

// leadsSomewhereNew decides whether a link to a folder is followed, which rules out loops and doubles.
func (w *walker) leadsSomewhereNew(link string) bool {
	real, err := filepath.EvalSymlinks(w.tree.Abs(link))
	if err != nil || slices.ContainsFunc(w.seen, func(seen string) bool { return within(real, seen) || within(seen, real) }) {
		return false
	}
	w.seen = append(w.seen, real)
	return true
}

func within(inner, outer string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}
