package viewmodel

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Dataset is a file or a table that the project reads or writes.
type Dataset struct {
	ID string
	// Name is what people call it, and Within the database or the folder that it lies in.
	Name, Within string
	// apart is the part of its id that tells it from the others of its name, if there are any.
	apart   string
	Columns []schema.Column
	// Writers and Readers hold one pipeline of each job.
	Writers, Readers []*lineage.Pipeline
}

// datasets lists those that link jobs first, and then the others, each with the most read first.
// A dataset is listed once, however many spellings it has; byID has all of them.
func datasets(result *analysis.Result) (all []*Dataset, byID map[string]*Dataset) {
	graph, spellings, byID := result.Graph, result.Spellings(), map[string]*Dataset{}
	add := func(id string) *Dataset {
		if byID[id] = byID[cmp.Or(spellings[id], id)]; byID[id] == nil {
			name, within := analysis.DatasetName(id)
			byID[id] = &Dataset{ID: id, Name: cmp.Or(name, id), Within: within}
			all = append(all, byID[id])
		}
		return byID[id]
	}
	isRead := map[string]bool{}
	for _, source := range graph.Sources {
		d := add(source.ID)
		d.Columns, d.Readers = withNew(d.Columns, source.Columns), ByJob(d.Readers, graph.PipelinesOf(source.ID))
		for _, writer := range source.Writers {
			d.Writers, isRead[writer] = ByJob(d.Writers, graph.PipelinesOf(writer)), true
		}
	}
	for _, step := range graph.Steps {
		if step.Target == "" || isRead[step.ID] || graph.Source(step.Target) != nil {
			continue
		}
		d := add(step.Target)
		if d.Writers = ByJob(d.Writers, graph.PipelinesOf(step.ID)); d.Columns == nil && step.Result != nil {
			for _, column := range step.Result.Columns() {
				d.Columns = append(d.Columns, schema.Column{Name: column.Name, Type: column.Type})
			}
		}
	}
	rank := func(d *Dataset) int {
		if strings.HasSuffix(d.ID, "}") { // Only run time knows its name.
			return -1
		}
		return min(len(d.Readers), 1) * (1 + min(len(d.Writers), 1))
	}
	slices.SortStableFunc(all, func(a, b *Dataset) int {
		return cmp.Or(rank(b)-rank(a), len(b.Readers)-len(a.Readers), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	tellApart(all)
	return all, byID
}

// tellApart gives each of several datasets with one name the last part of its id that not all of them have.
func tellApart(all []*Dataset) {
	type sharing struct{ name, part string }
	namesakes, holders := map[string]int{}, map[sharing]int{}
	partsOf := func(d *Dataset) []string {
		if strings.Contains(d.ID, "/") {
			return strings.Split(d.ID, "/")
		}
		return []string{d.Within}
	}
	for _, d := range all {
		namesakes[d.Name]++
		for _, part := range slices.Compact(slices.Sorted(slices.Values(partsOf(d)))) {
			holders[sharing{d.Name, part}]++
		}
	}
	for _, d := range all {
		for _, part := range partsOf(d) {
			if holders[sharing{d.Name, part}] < namesakes[d.Name] {
				d.apart = part
			}
		}
	}
}

// withNew adds the columns whose names a list lacks.
func withNew(columns, more []schema.Column) []schema.Column {
	if columns == nil {
		return slices.Clip(more)
	}
	for _, c := range more {
		if !slices.ContainsFunc(columns, func(have schema.Column) bool { return strings.EqualFold(have.Name, c.Name) }) {
			columns = append(columns, c)
		}
	}
	return columns
}

// ByJob adds the pipelines of jobs that a list has none of.
func ByJob(list, more []*lineage.Pipeline) []*lineage.Pipeline {
	for _, p := range more {
		if !slices.ContainsFunc(list, func(listed *lineage.Pipeline) bool { return listed.Job == p.Job }) {
			list = append(list, p)
		}
	}
	return list
}

// Dataset returns the one with an id, or nil.
func (d *Digest) Dataset(id string) *Dataset { return d.datasetsByID[id] }

// Use sums up a dataset, as in "12 columns, 1 writer, 3 readers", after what tells it from its namesakes.
func (d *Dataset) Use() string {
	var parts []string
	for i, n := range []int{len(d.Columns), len(d.Writers), len(d.Readers)} {
		if n > 0 {
			parts = append(parts, Count(n, []string{"column", "writer", "reader"}[i]))
		}
	}
	if d.apart != "" {
		return d.apart + " · " + strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ")
}

// Holds reports whether a text has a query in it, in any letter case.
func Holds(text, query string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(query))
}
