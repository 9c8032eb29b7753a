package notebook

import (
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// runPath finds the path among the arguments of %run, after options such as -i.
var runPath = lazy.Pattern(`^\s*(?:-\w+\s+)*(?:"([^"\n]+)"|'([^'\n]+)'|((?:\\ |\S)+))`)

func includeOf(c cell, start, end int) []ir.Node {
	m := runPath().FindStringSubmatchIndex(c.code[start:end])
	for i := 2; i < len(m); i += 2 {
		if m[i] >= 0 {
			from, to := start+m[i], start+m[i+1]
			return []ir.Node{&ir.Include{Pos: c.pos(from, to), Path: strings.ReplaceAll(c.code[from:to], `\ `, " ")}}
		}
	}
	return nil
}

// fabricContent follows a notebook's name in the path at which Fabric keeps it.
const fabricContent = ".Notebook/notebook-content"

// Name is the one under which a notebook, or any other file, is run.
func Name(file string) string {
	return path.Base(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), fabricContent))
}

// Resolve finds the project's file that the notebook from runs as target.
// Databricks leaves the extension out. Its absolute paths start in a workspace
// that we can't see, so the file that shares the longest ending with them wins,
// unless several do.
func Resolve(from, target string, paths []string) (string, bool) {
	endings := []string{"", path.Ext(from), ".py", ".ipynb", ".scala", ".sql", ".json", fabricContent + ".py", fabricContent + ".scala", fabricContent + ".sql"}
	if !path.IsAbs(target) {
		for _, ending := range endings {
			if near := path.Join(path.Dir(from), target) + ending; slices.Contains(paths, near) {
				return near, true
			}
		}
	}
	segments := strings.Split(strings.TrimLeft(path.Clean(target), "./"), "/")
	var namesakes []string
	for _, p := range paths {
		if strings.Contains(p, segments[len(segments)-1]) {
			namesakes = append(namesakes, p)
		}
	}
	for i := range segments {
		for _, ending := range endings {
			suffix := "/" + strings.Join(segments[i:], "/") + ending
			var found []string
			for _, p := range namesakes {
				if p != from && strings.HasSuffix("/"+p, suffix) {
					found = append(found, p)
				}
			}
			if len(found) == 1 {
				return found[0], true
			}
			if len(found) > 1 {
				return "", false
			}
		}
	}
	return "", false
}
