package analysis

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// Folder is a part of a project, with the jobs whose code is mostly there.
type Folder struct {
	// Path is "." for the project's own.
	Path      string
	Jobs      int
	Pipelines []*lineage.Pipeline
}

// Parts gives better titles to the pipelines of a job that runs one of many files, as a main class that picks
// a step by its argument does: the names of their main files, by the pipelines' ids.
func (r *Result) Parts() map[string]string {
	const many = 5
	parts, files := map[string]string{}, map[string][]string{}
	for _, p := range r.Graph.Pipelines {
		file := p.MainFile()
		if parts[p.ID] = strings.TrimSuffix(path.Base(file), path.Ext(file)); !slices.Contains(files[p.Job], file) && len(files[p.Job]) < many {
			files[p.Job] = append(files[p.Job], file)
		}
	}
	for _, p := range r.Graph.Pipelines {
		if len(files[p.Job]) < many || p.Kind != lineage.DataFrame {
			delete(parts, p.ID)
		}
	}
	return parts
}

// homes gives each job the folder of the file that it shares with the fewest others, which is seldom a helper's.
func (r *Result) homes() map[string]string {
	files, users := map[string][]string{}, map[string]int{}
	for _, p := range r.Graph.Pipelines {
		for _, step := range slices.Backward(p.Steps) {
			if !slices.Contains(files[p.Job], step.At.File) {
				files[p.Job] = append(files[p.Job], step.At.File)
				users[step.At.File]++
			}
		}
	}
	homes := map[string]string{}
	for _, p := range r.Graph.Pipelines {
		own := slices.MinFunc(append(files[p.Job], p.At.File), func(a, b string) int { return users[a] - users[b] })
		homes[p.Job] = cmp.Or(homes[p.Job], path.Dir(own))
	}
	return homes
}

// Folders parts the project's jobs by where they are, as finely as a map of them can show. The largest part comes first.
func (r *Result) Folders() []Folder {
	const most = 32
	homes := r.homes()
	cut := func(folder string, depth int) string {
		parts := strings.Split(folder, "/")
		return path.Join(parts[:min(depth, len(parts))]...)
	}
	var jobs map[string]int
	depth := 0
	for deeper := true; deeper; depth++ {
		finer := map[string]int{}
		deeper = false
		for _, home := range homes {
			finer[cut(home, depth+1)]++
			deeper = deeper || cut(home, depth+1) != home
		}
		if len(finer) > most && depth > 0 {
			break
		}
		jobs = finer
	}
	pipelines := map[string][]*lineage.Pipeline{}
	for _, p := range r.Graph.Pipelines {
		pipelines[cut(homes[p.Job], depth)] = append(pipelines[cut(homes[p.Job], depth)], p)
	}
	folders := converted(slices.Sorted(maps.Keys(jobs)), func(name string) Folder { return Folder{name, jobs[name], pipelines[name]} })
	slices.SortStableFunc(folders, func(a, b Folder) int { return b.Jobs - a.Jobs })
	return folders
}
