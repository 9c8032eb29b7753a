package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"faultline/analysis/internal/input/files"
)

// repositoryPaths turns the project's paths into those of the git repository around it.
type repositoryPaths struct{ root, repository string }

// newRepositoryPaths takes the nearest folder that holds .git for the repository, or else the project's own.
func newRepositoryPaths(root string) repositoryPaths {
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return repositoryPaths{root, dir}
		}
	}
	return repositoryPaths{root, root}
}

// abs completes a path of the project.
func (p repositoryPaths) abs(file string) string {
	if file = filepath.FromSlash(file); filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(p.root, file)
}

// of takes a path of the project, or an absolute one.
func (p repositoryPaths) of(file string) string {
	if relative, err := filepath.Rel(p.repository, p.abs(file)); err == nil {
		return filepath.ToSlash(relative)
	}
	return file
}

// lineHashes gives each line of a file its primaryLocationLineHash. GitHub's upload action works that out
// too, and objects to any other value: it is a polynomial over the next 100 UTF-16 units that are no blanks,
// with a count of the lines so far that share it. A file that cannot be read counts as empty.
func lineHashes(name string) []string {
	const window, base, end = 100, 37, 0xffff
	data, _ := files.ReadBytes(name)
	text := strings.NewReplacer(" ", "", "\t", "", "\r\n", "\n", "\r", "\n").Replace(string(data))
	units := append(utf16.Encode([]rune(text)), end)
	var hashes []string
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for i := start; i < start+window; i++ {
			if hash *= base; i < len(units) {
				hash += uint64(units[i])
			}
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}
