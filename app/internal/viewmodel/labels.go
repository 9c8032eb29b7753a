package viewmodel

import (
	"path"
	"strings"

	"faultline/analysis/lineage"
)

// namesakes counts the pipelines that have each name, the jobs that have each file name, and the sources that have each name in lower case.
type namesakes struct{ pipelines, jobs, datasets map[string]int }

func countNamesakes(pipelines []*lineage.Pipeline) namesakes {
	counts, seen := namesakes{map[string]int{}, map[string]int{}, map[string]int{}}, map[string]bool{}
	for _, p := range pipelines {
		if counts.pipelines[p.Name]++; !seen[p.Job] {
			seen[p.Job] = true
			counts.jobs[path.Base(p.Job)]++
		}
	}
	return counts
}

// JobLabel names a job in a narrow list: without its folder, if that tells it from the others.
func (d *Digest) JobLabel(job string) string {
	if name := path.Base(job); d.namesakes.jobs[name] == 1 {
		return name
	}
	return job
}

// Label names a pipeline in a narrow list. Under its job's title it leaves the job
// out. Elsewhere a name that others have too, such as Q1, gives way to the job's.
func (d *Digest) Label(p *lineage.Pipeline, underJob bool) string {
	if part := d.parts[p.ID]; part != "" && underJob {
		return part
	}
	if !underJob && d.namesakes.pipelines[p.Name] > 1 {
		return d.JobLabel(p.Job)
	}
	for _, joint := range []string{".", ": "} {
		if short, ok := strings.CutPrefix(p.Name, p.Job+joint); ok && underJob {
			return short
		}
	}
	return p.Name
}
