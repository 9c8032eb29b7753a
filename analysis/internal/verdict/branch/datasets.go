// Package branch compares two revisions of a project's code. Their steps do not correspond, so it goes
// by what outlasts an edit: the datasets that each writes or defines, and the faults that each has.
package branch

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
)

// Dataset is a table, a folder or a view, as one revision has it.
type Dataset struct {
	ID string
	// Source is nil if nothing reads or declares it.
	Source *lineage.Source
	// Writers are the steps that write it, or the last of a view's.
	Writers []*lineage.Step
	IsView  bool
}

// Datasets lists those of a graph, by id.
func Datasets(g *lineage.Graph) map[string]*Dataset {
	all := map[string]*Dataset{}
	add := func(id string, writer *lineage.Step) *Dataset {
		if all[id] == nil {
			all[id] = &Dataset{ID: id, Source: g.Source(id)}
		}
		if writer != nil && writer.Result != nil && !writer.Stage && !slices.Contains(all[id].Writers, writer) {
			all[id].Writers = append(all[id].Writers, writer)
		}
		return all[id]
	}
	for _, step := range g.Steps {
		if step.Target != "" && step.Result != nil {
			add(step.Target, step)
		}
	}
	for _, source := range g.Sources {
		add(source.ID, nil)
		for _, writer := range source.Writers {
			add(source.ID, g.Step(writer))
		}
	}
	for _, pipeline := range g.Pipelines {
		if id := catalog.TableID(pipeline.Name); pipeline.Kind == lineage.View && len(pipeline.Steps) > 0 && (all[id] == nil || all[id].IsView) {
			add(id, pipeline.Steps[len(pipeline.Steps)-1]).IsView = true
		}
	}
	return all
}

// Name is what people call it.
func (d *Dataset) Name() dataset.Name {
	if d.IsView || d.Source != nil && d.Source.Format == "table" {
		return dataset.Table(d.ID)
	}
	return dataset.Written(d.ID)
}

// hasSchema reports whether a file or a definition gives its columns.
func (d *Dataset) hasSchema() bool { return d.Source != nil && !d.Source.Open }

var variablePart = lazy.Pattern(`^[^$]*\.(?:py|scala|java|ipynb|sql|hql|json):|\$\{[^}]*\}`)

// counterparts gives each dataset that was written its later self, where it has one. Its id may have changed with
// the name of a variable or of a file, or with the name under which it is read.
func counterparts(was, now map[string]*Dataset) map[*Dataset]*Dataset {
	pairs, taken := map[*Dataset]*Dataset{}, map[*Dataset]bool{}
	for id, old := range was {
		if d := now[id]; d != nil && (len(d.Writers) > 0 || len(old.Writers) == 0) {
			pairs[old], taken[d] = d, len(old.Writers) > 0
		}
	}
	lost, found := maps.Clone(was), maps.Clone(now)
	maps.DeleteFunc(lost, func(_ string, d *Dataset) bool { return len(d.Writers) == 0 || pairs[d] != nil })
	maps.DeleteFunc(found, func(_ string, d *Dataset) bool { return len(d.Writers) == 0 || taken[d] })
	blanked := func(d *Dataset) string { return variablePart().ReplaceAllString(d.ID, "") }
	for _, key := range []func(*Dataset) string{
		func(d *Dataset) string { return d.Writers[0].ID + "\x00" + d.Name().Short() },
		blanked,
		func(d *Dataset) string {
			if !strings.Contains(d.ID, "${") {
				return ""
			}
			return d.Name().Short()
		},
	} {
		waiting := map[string][]*Dataset{}
		for _, d := range sorted(found) {
			if !taken[d] {
				waiting[key(d)] = append(waiting[key(d)], d)
			}
		}
		for _, old := range sorted(lost) {
			if k := key(old); pairs[old] == nil && hasLetter.MatchString(k) && len(waiting[k]) > 0 {
				pairs[old], taken[waiting[k][0]], waiting[k] = waiting[k][0], true, waiting[k][1:]
			}
		}
	}
	return pairs
}

var hasLetter = regexp.MustCompile(`\pL`)

func sorted(all map[string]*Dataset) []*Dataset {
	return slices.SortedFunc(maps.Values(all), func(a, b *Dataset) int { return strings.Compare(a.ID, b.ID) })
}

// behind lists a step and those whose rows flow into it, and the ids of the sources that they read.
func behind(g *lineage.Graph, last *lineage.Step) (steps []*lineage.Step, sources []string) {
	seen := map[string]bool{last.ID: true}
	steps = []*lineage.Step{last}
	for i := 0; i < len(steps); i++ {
		for _, parent := range steps[i].Parents {
			if seen[parent] {
				continue
			}
			seen[parent] = true
			if step := g.Step(parent); step != nil {
				steps = append(steps, step)
			} else {
				sources = append(sources, parent)
			}
		}
	}
	return steps, sources
}
