package files

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/lineage"

	"github.com/bmatcuk/doublestar/v4"
)

// Without returns the set less the files that some globs match, and those files by the first glob that does.
// A glob that matches a folder takes all in it, and one with no slash matches a name at any depth.
func (t *Set) Without(globs []string) (*Set, map[string][]string, error) {
	excluded, rest := map[string][]string{}, *t
	for _, glob := range globs {
		pattern := strings.TrimPrefix(strings.TrimSuffix(strings.ReplaceAll(glob, `\`, "/"), "/"), "./")
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return nil, nil, fmt.Errorf("%q cannot be excluded: it is no valid glob", glob)
		}
		if !strings.Contains(pattern, "/") && !strings.HasPrefix(glob, "./") {
			pattern = "**/" + pattern
		}
		pattern = path.Clean(strings.TrimPrefix(pattern, "/"))
		matches := func(file File) bool {
			return doublestar.MatchUnvalidated(pattern, file.Path) || doublestar.MatchUnvalidated(pattern+"/**", file.Path)
		}
		for _, file := range t.Files {
			if matches(file) {
				excluded[glob] = append(excluded[glob], file.Path)
			}
		}
		rest.Problems = slices.DeleteFunc(slices.Clone(rest.Problems), func(p lineage.Problem) bool { return matches(File{Path: p.At.File}) })
		rest.Files, rest.Ignored = slices.DeleteFunc(slices.Clone(rest.Files), matches), slices.DeleteFunc(slices.Clone(rest.Ignored), matches)
	}
	return &rest, excluded, nil
}
