package engine

import (
	"maps"
	"strings"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/lang/words"
)

// Supplied is what the user has told of the things that only run time knows.
type Supplied struct {
	// Values are for all jobs, and Jobs for one, by its name or its file.
	Values map[string][]string
	Jobs   map[string]map[string][]string
	// Outputs are the columns that opaque steps add.
	Outputs map[string][]string
	// Stored are the ids of the sources of which something is saved.
	Stored []string
}

func (s Supplied) valuesOf(e entry.Entry) map[string][]string {
	if s.Jobs[e.File.Path] == nil && s.Jobs[e.Name] == nil {
		return s.Values
	}
	values := maps.Collect(maps.All(s.Values))
	maps.Copy(values, s.Jobs[e.File.Path])
	maps.Copy(values, s.Jobs[e.Name])
	return values
}

// storedUnder reports whether a stored id is made with a label of a job. An orchestrator's
// value for it would give the source another id, under which nothing is stored.
func (s Supplied) storedUnder(e entry.Entry, label string) bool {
	for _, id := range s.Stored {
		owner, _, qualified := strings.Cut(id, ":${")
		if qualified && !strings.Contains(owner, "$") && !strings.EqualFold(owner, e.File.Path) {
			continue
		}
		if strings.Contains(strings.ToLower(id), "${"+strings.ToLower(label)+"}") || strings.HasSuffix(label, "]") && (id == label || id == e.File.Path+":"+label) {
			return true
		}
	}
	return false
}

// Taken says which keys of a Supplied some job has used.
type Taken struct {
	Values, Outputs words.Set
	// ByJob has the values that each job has used, under its name and its file.
	ByJob map[string]words.Set
}

// Taken is that of its own inputs.
func (e *Evaluation) Taken() Taken {
	taken := Taken{words.Set{}, words.Set{}, map[string]words.Set{}}
	for ran, j := range e.jobs {
		maps.Copy(taken.Values, j.values)
		maps.Copy(taken.Outputs, j.SuppliedSteps)
		for _, key := range []string{ran.Name, ran.File.Path} {
			if taken.ByJob[key] == nil {
				taken.ByJob[key] = words.Set{}
			}
			maps.Copy(taken.ByJob[key], j.values)
		}
	}
	return taken
}
