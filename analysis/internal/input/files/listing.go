package files

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// folder is one that waits to be listed.
type folder struct {
	path    string
	rules   *ignoreRules
	ignored bool
	// inSource says that it lies in a source root or in a Python package.
	inSource bool
	// besideBuild says that a build file stands beside it.
	besideBuild bool
	// linked says that it is a symbolic link.
	linked bool
}

// listing is what one folder holds.
type listing struct {
	files, ignored []File
	folders        []folder
	// entries counts all, listed or not.
	entries   int
	generated bool
	isClone   bool
	err       error
}

// list reads a folder. It changes nothing, so several may be read at once.
func (t *Set) list(at folder) (found listing) {
	native := t.Abs(at.path)
	entries, err := os.ReadDir(native)
	found.entries, found.err, found.isClone = len(entries), err, at.path != "." && holds(entries, ".git")
	if found.generated = at.path != "." && isGenerated(at, entries); found.generated {
		return found
	}
	if !at.ignored && holds(entries, ".gitignore") {
		at.rules = at.rules.with(t, at.path)
	}
	hasBuild := holds(entries, buildFiles...)
	inSource := at.inSource && !hasBuild || path.Base(at.path) == "src" || holds(entries, "__init__.py")
	prefix := strings.TrimPrefix(at.path+"/", "./")
	for _, entry := range entries {
		if toolFolders[entry.Name()] {
			continue
		}
		file, isFolder := File{Path: prefix + entry.Name()}, entry.IsDir()
		if !isFolder {
			info, err := os.Stat(native + string(filepath.Separator) + entry.Name())
			if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
				continue
			}
			file.Size, file.ModTime, isFolder = info.Size(), info.ModTime(), info.IsDir()
		}
		switch ignored := at.ignored || at.rules.match(file.Path, isFolder); {
		case isFolder:
			found.folders = append(found.folders, folder{file.Path, at.rules, ignored, inSource, hasBuild, !entry.IsDir()})
		case ignored:
			found.ignored = append(found.ignored, file)
		default:
			found.files = append(found.files, file)
		}
	}
	return found
}

func holds(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		return found
	})
}
