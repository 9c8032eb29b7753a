package job

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/eval"
	"faultline/analysis/lineage"
)

// detailOf tells a pipeline from the others of its job: by its sources if it has one or two, or else by what it writes.
func (j *Job) detailOf(sources []string, steps []*lineage.Step) string {
	var named, unnamed, written []string
	for _, id := range sources {
		if name, isSpelt := j.shown(id); isSpelt {
			named = append(named, name)
		} else {
			unnamed = append(unnamed, name)
		}
	}
	for _, step := range steps {
		if name, isSpelt := j.shown(step.Target); isSpelt && !slices.Contains(written, name) {
			written = append(written, name)
		}
	}
	const most = 2
	names := slices.Concat(named, unnamed)
	switch {
	case len(written) > 0 && (len(names) > most || len(named) == 0 && len(names) > 0):
		names = written
		names[0] = "writes " + names[0]
	case len(names) == 0:
		return inMemory
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return strings.Join(names, ", ")
}

const inMemory = "rows in memory"

// shown is the short name of a dataset, and says whether the code spells it. If not, it is that of the variable that holds it.
func (j *Job) shown(id string) (name string, isSpelt bool) {
	if id == "" {
		return "", false
	}
	if !strings.ContainsAny(id, "${[=:") || strings.Contains(id, "://") && !strings.ContainsAny(id, "${=") {
		return path.Base(id), true
	}
	if _, inStore, _ := strings.Cut(eval.WithHoles(id), "://"); strings.HasSuffix(inStore, "/"+eval.Hole) && strings.Count(inStore, "/") == 1 {
		return dataset.Variable(id), false // Only its bucket is spelt.
	}
	parsed := dataset.Path(id)
	if j.tables[id] {
		parsed = dataset.Table(id)
	}
	return cmp.Or(parsed.Short(), dataset.Variable(id)), parsed.Short() != ""
}
