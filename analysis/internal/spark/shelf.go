package spark

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// shelf holds what jobs have written or saved, for the jobs that read it.
type shelf struct {
	// job counts the jobs that have begun, from 1.
	job       int
	published map[string][]publication
	// readers are the jobs that asked for each id.
	readers map[string][]int
}

// publication is a frame that was written, or a model that was saved.
type publication struct {
	job   int
	step  *lineage.Step
	frame *frame.Frame
	// partitions are the columns that a reader finds last, in the folders' names.
	partitions []string
	model      *savedStage
}

func newShelf() shelf {
	return shelf{published: map[string][]publication{}, readers: map[string][]int{}}
}

// publish replaces what the running job wrote under the id before.
func (s *shelf) publish(id string, p publication) {
	p.job = s.job
	others := slices.DeleteFunc(s.published[id], func(old publication) bool { return old.job == s.job })
	s.published[id] = append(others, p)
}

// lookup returns the running job's own publication, or else those of the others.
func (s *shelf) lookup(id string) []publication {
	found := s.published[id]
	if last := len(found) - 1; last >= 0 && found[last].job == s.job {
		return found[last:]
	}
	if readers := s.readers[id]; len(readers) == 0 || readers[len(readers)-1] != s.job {
		s.readers[id] = append(readers, s.job)
	}
	return found
}

// Dependency says that one job reads what another writes. Jobs count from 0, in
// the order in which they ran.
type Dependency struct{ Writer, Reader int }

// Dependencies lists which job must run before which.
func (r *Run) Dependencies() []Dependency {
	var all []Dependency
	for id, readers := range r.shelf.readers {
		for _, p := range r.shelf.published[id] {
			for _, reader := range readers {
				if reader != p.job && p.job > 0 && reader > 0 {
					all = append(all, Dependency{p.job - 1, reader - 1})
				}
			}
		}
	}
	return all
}

// written is what a reader finds where these writers have written.
func written(writers []publication) *catalog.Written {
	last := writers[len(writers)-1]
	if last.frame == nil {
		return nil
	}
	var columns, partitions []schema.Column
	all := last.frame.Schema()
	for _, name := range last.partitions {
		if at := catalog.Index(all, name); at >= 0 {
			partitions = append(partitions, all[at])
		}
	}
	for _, column := range all {
		if catalog.Index(partitions, column.Name) < 0 {
			columns = append(columns, column)
		}
	}
	return &catalog.Written{Columns: append(columns, partitions...), Open: last.frame.Open() || conflict(writers)}
}

// conflict reports whether writers disagree on the columns.
func conflict(writers []publication) bool {
	return slices.ContainsFunc(writers, func(p publication) bool {
		first := writers[0].frame
		return p.frame != nil && first != nil && !slices.Equal(p.frame.Names(), first.Names())
	})
}
