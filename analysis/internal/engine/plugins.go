package engine

import (
	"slices"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
)

// Plugins are the kinds of pipeline that the engine looks for.
type Plugins struct {
	Libraries []job.Library
	Formats   []job.Format
}

func (p Plugins) showColumns(text string) bool {
	return slices.ContainsFunc(p.Libraries, func(library job.Library) bool { return library.ShowsColumns(text) })
}

// documents finds the pipelines that are no code, by rank.
func (p Plugins) documents(set *files.Set) (map[job.Rank][]*job.Document, error) {
	ranked := map[job.Rank][]*job.Document{}
	for _, format := range p.Formats {
		found, err := format(set)
		if err != nil {
			return nil, err
		}
		for _, document := range found {
			ranked[document.Rank] = append(ranked[document.Rank], document)
		}
	}
	return ranked, nil
}

// usedBy gives the libraries that some file mentions, or all if none is, by their positions.
func (p Plugins) usedBy(units []*unit) (positions []int) {
	for _, u := range units {
		positions = append(positions, u.libraries...)
	}
	if positions == nil {
		for i := range p.Libraries {
			positions = append(positions, i)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(positions)))
}

// libraries are those that its jobs run with.
func (p *Program) libraries() (used []job.Library) {
	for _, at := range p.used {
		used = append(used, p.plugins.Libraries[at])
	}
	return used
}

// hints returns the test of whether some library gives a name a hint.
func (p *Program) hints(hint job.Hint) func(name string) bool {
	libraries := p.libraries()
	return func(name string) bool {
		return slices.ContainsFunc(libraries, func(library job.Library) bool { return library.Hint(name)&hint != 0 })
	}
}

// addDocuments makes a job of each.
func (p *Program) addDocuments(documents []*job.Document) {
	for _, document := range documents {
		p.documents = append(p.documents, document)
		p.entries.Programs = append(p.entries.Programs, entry.Entry{Name: document.Name, File: &ir.File{Path: document.Path}, Document: document, Budget: eval.MaxSteps})
		for _, problem := range document.Problems {
			if !slices.Contains(p.Problems, problem) {
				p.Problems = append(p.Problems, problem)
			}
		}
	}
}
