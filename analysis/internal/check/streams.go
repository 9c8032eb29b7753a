package check

import (
	"context"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lib/streams"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// withStreams is a project's code, and the streams containers beside it.
type withStreams struct {
	program
	containers []*streams.Container
}

// maxContainer is the size of the largest XML file that is not taken for data.
const maxContainer = 1 << 20

// addStreams returns code as it is if the project has no container.
func addStreams(set *files.Set, code program) program {
	project := streams.Files{Paths: make([]string, len(set.Files)), Read: set.Read}
	for i, file := range set.Files {
		project.Paths[i] = file.Path
	}
	var containers []*streams.Container
	for _, file := range set.Files {
		if !strings.EqualFold(path.Ext(file.Path), ".xml") || file.Size > maxContainer || set.Only != "" && set.Only != file.Path {
			continue
		}
		if text, err := set.Read(file.Path); err == nil && streams.Is(text) {
			containers = append(containers, streams.Load(file.Path, project))
		}
	}
	if containers == nil {
		return code
	}
	return withStreams{code, containers}
}

// withoutStreams is the program that addStreams was given.
func withoutStreams(p program) program {
	if both, ok := p.(withStreams); ok {
		return both.program
	}
	return p
}

func (w withStreams) evaluate(ctx context.Context, in inputs) (*evaluation, error) {
	done, err := w.program.evaluate(ctx, in)
	if err != nil {
		return nil, err
	}
	supplied := map[string]string{}
	for name, values := range in.settings.Values {
		supplied[name] = strings.Join(values, ",")
	}
	for _, container := range w.containers {
		container.AddTo(done.graph, in.sources, supplied)
	}
	done.graph.Sources = in.sources.Sources()
	lineage.Link(done.graph)
	return done, ctx.Err()
}

func (w withStreams) problems() []lineage.Problem {
	problems := slices.Clone(w.program.problems())
	for _, container := range w.containers {
		for _, problem := range container.Problems {
			if !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

func (w withStreams) text(at span.Span) (string, error) {
	for _, container := range w.containers {
		if text, ok := container.Texts[at.File]; ok {
			return text, nil
		}
	}
	return w.program.text(at)
}
