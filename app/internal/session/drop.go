package session

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/app/internal/argument"
)

var (
	programFiles = []string{".java", ".scala", ".sc", ".py", ".ipynb"}
	sqlFiles     = []string{".sql", ".ddl", ".hql"}
)

// dropped is a drop, sorted by what each path is.
type dropped struct {
	project, policy string
	schemas         []analysis.Input
}

// Drop takes files and folders: a project, schemas, a policy, or all at once. Source is
// the id of the source that they were dropped on, if any.
func (s *Session) Drop(paths []string, source string) {
	hasProject := s.project != nil || s.running != nil
	sort := func() (dropped, error) { return sortDrop(paths, source, hasProject), nil }
	attempt(s, sort, func(drop dropped) {
		switch {
		case drop.project != "":
			s.Open(drop.project, drop.schemas...)
		case len(drop.schemas) > 0:
			s.AddSchemas(drop.schemas...)
		}
		if drop.policy != "" {
			s.LoadPolicy(drop.policy)
		}
	})
}

func sortDrop(paths []string, source string, hasProject bool) dropped {
	var drop dropped
	for _, path := range paths {
		switch {
		case hasExtension(path, []string{".plc"}):
			drop.policy = path
		case drop.project == "" && isProject(path, hasProject):
			drop.project = path
		default:
			drop.schemas = append(drop.schemas, analysis.Input{Path: path})
		}
	}
	// Several files cannot all be the one source's schema: each finds its own.
	if len(paths) == 1 && len(drop.schemas) == 1 {
		drop.schemas[0].Source = source
	}
	return drop
}

// isProject tells code from data. Beside an open project, a DDL file is a new
// version of its tables, and a folder with no code in it is a dataset.
func isProject(path string, hasProject bool) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return !hasProject || !isDataset(path) || analysis.IsSavedModel(path)
	}
	return isProgram(path) || !hasProject && hasExtension(path, sqlFiles)
}

func isProgram(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return hasExtension(path, programFiles) || strings.HasPrefix(name, "stages") && strings.HasSuffix(name, ".txt")
}

func hasExtension(path string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func isDataset(folder string) bool {
	const enough = 5000 // entries; a dataset may have millions
	seen, code := 0, false
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // reading it will report what cannot be listed
		seen++
		code = isProgram(path) || hasExtension(path, sqlFiles) || filepath.Base(path) == ".git"
		if code || seen > enough {
			return fs.SkipAll
		}
		return nil
	})
	return !code
}

// ParseSchemas reads the command line's schemas, each FILE or SOURCE=FILE.
func ParseSchemas(arguments []string) []analysis.Input {
	var inputs []analysis.Input
	for _, text := range arguments {
		source, path := argument.Split(text)
		inputs = append(inputs, analysis.Input{Source: source, Path: path})
	}
	return inputs
}
